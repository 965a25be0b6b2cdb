#!/usr/bin/env python3
"""Print the table of docs/accuracy.md, or check that a few packages still score what that table says."""

from __future__ import annotations

import argparse
import json
import re
import shlex
import sys
from pathlib import Path
from statistics import fmean

import get
import manifest
from all import build_graph
from manifest import Package
from score import Scoring
from truth import Truth

DOC = manifest.HERE.parent.parent / "docs" / "accuracy.md"
# Small, and served by registries that any machine can reach.
QUICK = ["flask", "query-core", "ignore", "zlib"]
PEERS: dict[str, dict[str, list[float]]] = json.loads((manifest.HERE / "peers.json").read_text())

# Percentages: precision, recall, precision of EXTRACTED edges, definition recall, then each peer's first two.
Row = list[float]


def measure(package: Package, driver: Path) -> tuple[int, Row]:
    truth, tree = Truth(manifest.HERE, package.name), get.ensure(package)
    manifest.check_tree(package, tree, truth.sha256)
    graph = build_graph(tree, f"{shlex.quote(str(driver))} build", "graphify-out/graph.json")
    score = Scoring(truth, graph).score()
    ours = [score.headline.precision, score.headline.recall, score.by_label["EXTRACTED"].precision]
    peers = [figure for peer in PEERS.values() for figure in peer[package.name]]
    return score.pairs, [100 * share for share in [*ours, score.definition_recall]] + peers


def line(labels: list[str], row: Row) -> str:
    precision, recall, extracted, definitions, *peers = (f"{figure:.1f}" for figure in row)
    pairs = [f"{a} / {b}" for a, b in zip(peers[::2], peers[1::2], strict=True)]
    return f"| {' | '.join([*labels, f'**{precision} / {recall}**', extracted, definitions, *pairs])} |"


def mean(rows: list[Row]) -> Row:
    return [fmean(column) for column in zip(*rows, strict=True)]


def print_table(driver: Path) -> None:
    heads = ["Package", "Language", "Pairs", "graphify", "`EXTRACTED` precision", "Definitions", *PEERS]
    print(f"| {' | '.join(heads)} |\n|---|---|{'---:|' * (len(heads) - 2)}")
    by_language: dict[str, list[Row]] = {}
    for package in manifest.load(manifest.HERE):
        if package.truth:
            pairs, row = measure(package, driver)
            by_language.setdefault(package.language, []).append(row)
            print(line([package.name, package.language, f"{pairs:,}"], row), flush=True)
    print(line(["**Mean of languages**", "", ""], mean([mean(rows) for rows in by_language.values()])))


def check_quick(driver: Path) -> bool:
    """Whether no figure of the quick packages is below the documented one."""
    holds = True
    for package in manifest.load(manifest.HERE, QUICK):
        documented = next(text for text in DOC.read_text().splitlines() if text.startswith(f"| {package.name} |"))
        floors = [float(figure) for figure in re.findall(r"\d+\.\d", documented)]
        pairs, row = measure(package, driver)
        dropped = any(round(figure, 1) < floor for figure, floor in zip(row, floors, strict=True))
        print("FAIL" if dropped else "ok  ", line([package.name, package.language, f"{pairs:,}"], row), flush=True)
        if dropped:
            print(f"was  {documented}", file=sys.stderr)
            holds = False
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", type=Path, help="the graphify-driver to score")
    parser.add_argument("--quick", action="store_true", help=f"check {', '.join(QUICK)} against the table")
    args = parser.parse_args()
    if args.quick:
        return 0 if check_quick(args.driver.resolve()) else 1
    print_table(args.driver.resolve())
    return 0


if __name__ == "__main__":
    manifest.run_main(main)
