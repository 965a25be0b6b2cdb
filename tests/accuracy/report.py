#!/usr/bin/env python3
"""Print the tables of docs/accuracy.md, or check that a few packages still score what those tables say."""

from __future__ import annotations

import argparse
import json
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import get
import manifest
import traced
from all import build_graph
from manifest import Package
from score import Scoring
from truth import Truth

DOC = manifest.HERE.parent.parent / "docs" / "accuracy.md"
PEERS: dict[str, dict[str, list[float]]] = json.loads((manifest.HERE / "peers.json").read_text())
HARD = manifest.HERE / "hard"

# Percentages: precision, recall, then whatever else the table has.
Row = list[float]


@dataclass(frozen=True)
class Table:
    corpus: Path
    # The number of true pairs, and the figures, for a package and the command that builds its graph.
    measure: Callable[[Package, str], tuple[int, Row]]
    # The columns after precision and recall: those of one figure, then those of two.
    singles: list[str]
    peers: list[str]
    # Small, and served by registries that any machine can reach.
    quick: list[str]

    def line(self, labels: list[str], row: Row) -> str:
        precision, recall, *rest = (f"{figure:.1f}" for figure in row)
        singles, peers = rest[: len(self.singles)], rest[len(self.singles) :]
        pairs = [f"{a} / {b}" for a, b in zip(peers[::2], peers[1::2], strict=True)]
        return f"| {' | '.join([*labels, f'**{precision} / {recall}**', *singles, *pairs])} |"


def against_compiler(corpus: Path, package: Package, command: str) -> tuple[int, Row]:
    truth, tree = Truth(corpus, package.name), get.ensure(package)
    manifest.check_tree(package, tree, truth.sha256)
    score = Scoring(truth, build_graph(tree, command, "graphify-out/graph.json")).score()
    ours = [score.headline.precision, score.headline.recall, score.by_label["EXTRACTED"].precision]
    peers = [figure for peer in PEERS.values() for figure in peer.get(package.name, [])]
    return score.pairs, [100 * share for share in [*ours, score.definition_recall]] + peers


def against_run(package: Package, command: str) -> tuple[int, Row]:
    figures = traced.score(package, command).figures()
    return int(figures["pairs"]), [100 * figures["precision"], 100 * figures["recall"]]


DETAILS = ["`EXTRACTED` precision", "Definitions"]
TABLES = [
    Table(
        manifest.HERE,
        lambda package, command: against_compiler(manifest.HERE, package, command),
        DETAILS,
        list(PEERS),
        ["flask", "query-core", "ignore", "zlib"],
    ),
    Table(HARD, lambda package, command: against_compiler(HARD, package, command), DETAILS, [], ["dua-cli"]),
    Table(traced.CORPUS, against_run, [], [], ["mocha"]),
]


def mean(rows: list[Row]) -> Row:
    return [fmean(column) for column in zip(*rows, strict=True)]


def print_table(table: Table, command: str) -> None:
    heads = ["Package", "Language", "Pairs", "graphify", *table.singles, *table.peers]
    print(f"| {' | '.join(heads)} |\n|---|---|{'---:|' * (len(heads) - 2)}")
    by_language: dict[str, list[Row]] = {}
    for package in manifest.load(table.corpus):
        if package.truth:
            pairs, row = table.measure(package, command)
            by_language.setdefault(package.language, []).append(row)
            print(table.line([package.name, package.language, f"{pairs:,}"], row), flush=True)
    overall = mean([mean(rows) for rows in by_language.values()])
    print(table.line(["**Mean of languages**", "", ""], overall), end="\n\n")


def check_quick(table: Table, command: str) -> bool:
    """Whether no figure of the quick packages is below the documented one."""
    holds = True
    for package in manifest.load(table.corpus, table.quick):
        documented = next(text for text in DOC.read_text().splitlines() if text.startswith(f"| {package.name} |"))
        floors = [float(figure) for figure in re.findall(r"\d+\.\d", documented)]
        pairs, row = table.measure(package, command)
        dropped = any(round(figure, 1) < floor for figure, floor in zip(row, floors, strict=True))
        measured = table.line([package.name, package.language, f"{pairs:,}"], row)
        print("FAIL" if dropped else "ok  ", measured, flush=True)
        if dropped:
            print(f"was  {documented}", file=sys.stderr)
            holds = False
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", type=Path, help="the graphify-driver to score")
    parser.add_argument("--quick", action="store_true", help="check a few packages against the tables")
    args = parser.parse_args()
    command = f"{shlex.quote(str(args.driver.resolve()))} build"
    if args.quick:
        failed = [table for table in TABLES if not check_quick(table, command)]
        return 1 if failed else 0
    for table in TABLES:
        print_table(table, command)
    return 0


if __name__ == "__main__":
    manifest.run_main(main)
