#!/usr/bin/env python3
"""Ask `graphify-driver find` plain questions, and print hit@5 and the median reply size. See README.md."""

from __future__ import annotations

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from statistics import median
from typing import Any

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "accuracy"))
import get  # noqa: E402
import manifest  # noqa: E402

SETS = ["first", "tuning", "held-out"]
PLACES = 5
ATTEMPTS = 20


@dataclass(frozen=True)
class Release:
    registry: str
    package: str
    version: str
    subfolder: str

    def tree(self) -> Path:
        name = f"{self.registry}-{self.package.replace('/', '-')}-{self.version}"
        return get.ensure(manifest.Package(name, "", self.registry, self.package, self.version)) / self.subfolder


@dataclass(frozen=True)
class Answer:
    file: str
    name: str
    container: str | None
    line: int

    def is_at(self, file: str, symbol: str) -> bool:
        *owners, name = re.split(r"\.|::", symbol.split("(")[0])
        return (file, name) == (self.file, self.name) and self.container in (None, *owners)


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    answers: list[Answer]


@dataclass(frozen=True)
class Outcome:
    question: Question
    is_hit: bool
    size: int


def from_sdist(p: manifest.Package, work: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", p.package]
    get.run([*pip, f"{p.package}=={p.version}"], work)
    return next(get.unpack(next(work.glob("*.tar.gz")), work / "x").iterdir())


def load(name: str) -> dict[Release, list[Question]]:
    questions = defaultdict(list)
    for entry in json.loads((HERE / f"{name}.json").read_text()):
        release = Release(entry["registry"], entry["package"], entry["version"], entry["subfolder"])
        questions[release].append(Question(entry["id"], entry["question"], [Answer(**a) for a in entry["answers"]]))
    return questions


def find(driver: str, tree: Path, text: str) -> Any:
    """Asks again while a busy machine leaves the model too little time."""
    for _ in range(ATTEMPTS):
        reply = json.loads(get.run([driver, "find", text, "--json"], tree))
        if not any("ask again" in notice for notice in reply.get("notices", [])):
            return reply
    sys.exit(f"{ATTEMPTS} calls left too little time to answer: {text}")


def ask(driver: str, release: Release, questions: list[Question]) -> Iterator[Outcome]:
    with tempfile.TemporaryDirectory(prefix="questions-") as temp:
        tree = Path(shutil.copytree(release.tree(), Path(temp) / "repo"))
        get.run([driver, "build"], tree)
        for question in questions:
            reply = find(driver, tree, question.text)
            is_hit = any(
                answer.is_at(str(PurePosixPath(release.subfolder, row["at"].rsplit(":", 1)[0])), row["symbol"])
                for row in reply["results"][:PLACES]
                for answer in question.answers
            )
            yield Outcome(question, is_hit, len(json.dumps(reply, separators=(",", ":"), ensure_ascii=False).encode()))


def figures(outcomes: list[Outcome]) -> str:
    hits, size = sum(outcome.is_hit for outcome in outcomes), median(outcome.size for outcome in outcomes)
    return f"hit@{PLACES} {hits}/{len(outcomes)} ({hits / len(outcomes):.0%}), median {size:.0f} bytes"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--misses", action="store_true", help="list the missed questions, except held-out ones")
    args = parser.parse_args()
    driver = str(Path(shutil.which(args.driver) or args.driver).resolve())
    get.FETCH["sdist"] = from_sdist
    for name in args.sets:
        everything: list[Outcome] = []
        for release, questions in load(name).items():
            outcomes = list(ask(driver, release, questions))
            everything += outcomes
            print(f"  {release.package}: {figures(outcomes)}", flush=True)
            for outcome in outcomes:
                if args.misses and name != "held-out" and not outcome.is_hit:
                    print(f"    missed {outcome.question.id}: {outcome.question.text}")
        print(f"{name}: {figures(everything)}")
    return 0


if __name__ == "__main__":
    manifest.run_main(main)
