#!/usr/bin/env python3
"""Run a command in a fresh copy of every package that has a truth, and print one table."""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import get
import graphs
import manifest
from manifest import CorpusError, Package
from score import Scoring
from truth import Truth

COLUMNS = ("precision", "recall", "F1", "cross-file", "lenient R", "defs", "all P", "all R")
Row = list[float]


@contextmanager
def built(tree: Path, command: str) -> Iterator[Path]:
    """A fresh copy of the tree, in which the command has run."""
    with tempfile.TemporaryDirectory(prefix="corpus-") as temp:
        copy = shutil.copytree(tree, Path(temp) / tree.name, ignore=shutil.ignore_patterns(".*", "graphify-out"))
        done = subprocess.run(
            command, shell=True, cwd=copy, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
        if done.returncode:
            raise CorpusError(f"the command exited with {done.returncode}: {done.stderr.strip()[-500:]}")
        yield copy


def build_graph(tree: Path, command: str, output: str) -> graphs.Graph:
    with built(tree, command) as copy:
        return graphs.read(copy / output)


def measure(package: Package, args: argparse.Namespace) -> Row:
    truth = Truth(args.corpus, package.name, args.exact_overloads)
    tree = get.ensure(package)
    manifest.check_tree(package, tree, truth.sha256)
    graph = graphs.name_match(truth) if args.baseline else build_graph(tree, args.run, args.graph)
    s = Scoring(truth, graph).score()
    h = s.headline
    recalls = [s.cross_file_recall, s.lenient_recall, s.definition_recall]
    return [h.precision, h.recall, h.f1, *recalls, s.all.precision, s.all.recall]


def mean(rows: list[Row]) -> Row:
    return [fmean(column) for column in zip(*rows, strict=False)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: every package with a truth")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--run", metavar="CMD", help="shell command, run at the top of each copy")
    what.add_argument("--baseline", action="store_true", help="score the unique-name-match baseline")
    parser.add_argument("--graph", default="graphify-out/graph.json", help="what CMD writes")
    parser.add_argument("--corpus", type=Path, default=manifest.HERE, help="folder with corpus.json and truth/")
    parser.add_argument("--exact-overloads", action="store_true")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    packages = [p for p in manifest.load(args.corpus, args.names) if p.truth or args.names]
    rows: dict[str, Row] = {}
    failed = []
    for package in packages:
        try:
            rows[package.name] = measure(package, args)
        except CorpusError as error:  # counts as zero, so that a crash never raises a mean
            print(f"error: {package.name}: {error}", file=sys.stderr)
            rows[package.name] = [0.0] * len(COLUMNS)
            failed.append(package.name)
    languages = {
        language: mean([rows[p.name] for p in packages if p.language == language])
        for language in dict.fromkeys(p.language for p in packages)
    }
    sections = {"packages": rows, "languages": languages, "mean": {"mean": mean(list(languages.values()))}}
    if args.json:
        named = {
            k: {name: dict(zip(COLUMNS, row, strict=False)) for name, row in v.items()} for k, v in sections.items()
        }
        print(json.dumps({**named, "mean": named["mean"]["mean"], "failed": failed}, indent=1))
    else:
        print(" " * 14 + "".join(f"{c:>11}" for c in COLUMNS))
        for section in sections.values():
            print("-" * (14 + 11 * len(COLUMNS)))
            for name, row in section.items():
                print(f"{name:14}" + "".join(f"{v:11.1%}" for v in row) + ("  FAILED" if name in failed else ""))
    return 1 if failed else 0


if __name__ == "__main__":
    manifest.run_main(main)
