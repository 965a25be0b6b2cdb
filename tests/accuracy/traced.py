#!/usr/bin/env python3
"""Score a command's graph against the calls that really ran in some packages, and show what it gets wrong."""

from __future__ import annotations

import argparse
import random
from pathlib import Path

import get
import links
import manifest
import observed
from all import built
from manifest import Package
from verdicts import Scoring

CORPUS = manifest.HERE / "traces"


def score(package: Package, command: str) -> Scoring:
    truth, tree = observed.Truth.read(CORPUS / "truth" / f"{package.name}.json.gz"), get.ensure(package)
    manifest.check_tree(package, tree, truth.sha256)
    with built(tree, command) as copy:
        return Scoring(truth, links.read(copy / "graphify-out/graph.json"))


def show(scoring: Scoring, tree: Path, what: str, count: int) -> None:
    """A sample that is the same on every run: the call, its source line, and where it went."""
    defs = scoring.truth.defs
    cases = []
    if what == "missed":
        cases = [(defs[pair.caller].file, pair.lines[0], f"ran: {defs[pair.callee]}") for pair in scoring.missed()]
    else:
        for verdict in scoring.wrong():
            site = verdict.site
            ran = [str(defs[i]) for i in site.ran[:3]] + ["a library"] * site.library
            cases.append((site.file, site.line, f"graph: {defs[verdict.target]}; ran: {', '.join(ran)}"))
    for file, line, outcome in sorted(random.Random(0).sample(cases, min(count, len(cases)))):
        text = (tree / file).read_bytes().split(b"\n")[line - 1].decode(errors="replace").strip()
        print(f"  {file}:{line}: {text[:140]}\n      {outcome}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: every package")
    parser.add_argument("--run", metavar="CMD", required=True, help="shell command, run at the top of each copy")
    parser.add_argument("--show", choices=("missed", "wrong"), help="print some cases of each package")
    parser.add_argument("--count", type=int, default=20, help="how many cases")
    args = parser.parse_intermixed_args()
    for package in manifest.load(CORPUS, args.names):
        scoring = score(package, args.run)
        figures = scoring.figures()
        print(f"{package.name}: precision {figures['precision']:.1%}, recall {figures['recall']:.1%}")
        if args.show:
            show(scoring, package.tree, args.show, args.count)
    return 0


if __name__ == "__main__":
    manifest.run_main(main)
