"""Readers for the graph formats, and the name-match baseline."""

from __future__ import annotations

import json
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from manifest import CorpusError
from truth import Truth

CALL_RELATIONS = ("calls", "instantiates")


@dataclass(frozen=True)
class Node:
    file: str
    name: str
    line: int


@dataclass(frozen=True)
class Edge:
    caller: Node
    callee: Node
    label: str  # the tool's own word for its confidence
    line: int  # of the call, 0 if not given; only shown, never scored


@dataclass
class Graph:
    nodes: list[Node]
    edges: list[Edge]


def bare_name(label: str) -> str:
    """`.wsgi_app()`, `Flask.wsgi_app` and `Flask::wsgi_app<T>` all give `wsgi_app`."""
    return re.split(r"\.|::", re.sub(r"[(<].*", "", label, flags=re.S))[-1].strip()


def line_of(location: object) -> int:
    found = re.search(r"\d+", str(location or ""))
    return int(found[0]) if found else 0


def read_node_link(path: Path) -> Graph:
    data = json.loads(path.read_bytes())
    nodes = {
        n["id"]: Node(
            (n.get("source_file") or "").replace("\\", "/").removeprefix("./"),
            bare_name(n.get("label") or ""),
            line_of(n.get("source_location") or n.get("start_line")),
        )
        for n in data["nodes"]
    }
    edges = [
        Edge(
            nodes[e["source"]], nodes[e["target"]], e.get("confidence", "EXTRACTED"), line_of(e.get("source_location"))
        )
        for e in (data["links"] if "links" in data else data["edges"])
        if e.get("relation") in CALL_RELATIONS and e["source"] in nodes and e["target"] in nodes
    ]
    return Graph(list(nodes.values()), edges)


def read_codegraph(path: Path) -> Graph:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
        rows = db.execute("select id, file_path, name, start_line from nodes where kind != 'import'")
        nodes = {key: Node(file, bare_name(name), line) for key, file, name, line in rows}
        edges = []
        query = "select source, target, metadata, provenance, line from edges where kind in (?, ?)"
        for source, target, metadata, provenance, line in db.execute(query, CALL_RELATIONS):
            if source in nodes and target in nodes:
                how = json.loads(metadata or "{}").get("resolvedBy", "other")
                label = "SYNTHESIZED" if provenance == "heuristic" else how
                edges.append(Edge(nodes[source], nodes[target], label, line or 0))
    return Graph(list(nodes.values()), edges)


def read(path: Path) -> Graph:
    try:
        with path.open("rb") as file:
            is_sqlite = file.read(15) == b"SQLite format 3"
        return read_codegraph(path) if is_sqlite else read_node_link(path)
    except (OSError, ValueError, KeyError, TypeError, sqlite3.Error) as error:
        raise CorpusError(f"cannot read {path} as graph.json or a CodeGraph database: {error!r}") from None


def name_match(truth: Truth) -> Graph:
    """Perfect parsing, no resolution: link a call when exactly one definition has its name."""
    nodes = [Node(d.file, d.name, d.line) for d in truth.defs]
    edges = []
    for site in truth.sites:
        named = truth.by_name.get(site.name, [])
        if site.caller is not None and site.status != "ref" and len({truth.callee(i) for i in named}) == 1:
            edges.append(Edge(nodes[site.caller], nodes[named[0]], "INFERRED", site.line))
    return Graph(nodes, edges)
