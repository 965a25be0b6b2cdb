#!/usr/bin/env python3
"""Break functions of flask one at a time, and compare the tests that fail with those that `impact` picks.

The functions are a seeded draw from all of flask's that have a body. Each is broken by raising an exception on entry.
A test is a function, whatever its parameters. The release and its virtual environment are kept in the work folder.
"""

from __future__ import annotations

import argparse
import ast
import json
import os
import random
import shlex
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

VERSION = "3.1.0"
# The versions of flask's dependencies that were current at its release.
PACKAGES = ["pytest==8.3.3", "werkzeug==3.1.3", "click==8.1.7", "asgiref==3.8.1", "python-dotenv==1.0.1"]
SELECTIONS = ["named", "named or possible", "run", "run_with_possible"]

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Victim:
    path: str
    name: str
    line: int
    body_line: int
    indent: int


@dataclass(frozen=True)
class Release:
    root: Path
    venv: Path

    def run(self, command: str) -> str:
        """What a shell command prints when it runs in the release, with the virtual environment active."""
        path = f"{self.venv / 'bin'}{os.pathsep}{os.environ['PATH']}"
        env = {**os.environ, "PATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run(command, shell=True, cwd=self.root, env=env, capture_output=True, text=True).stdout

    def collected(self, commands: list[str]) -> set[str]:
        """The tests that `commands` run."""
        output = "".join(self.run(f"export PYTEST_ADDOPTS='--collect-only -q'; {command}") for command in commands)
        return {line.split("[")[0] for line in output.splitlines() if line.startswith("tests/") and "::" in line}

    def failures(self, suite: set[str]) -> set[str]:
        """The tests of `suite` that fail, or whose file cannot be imported."""
        report = self.venv / "report.xml"
        report.unlink(missing_ok=True)
        options = "--tb=no --continue-on-collection-errors -p no:cacheprovider -o junit_family=xunit1"
        self.run(f"python -m pytest {options} --junit-xml={shlex.quote(str(report))}")
        if not report.exists():
            return suite
        failed: set[str] = set()
        for case in ElementTree.parse(report).iter("testcase"):
            if case.find("failure") is not None or case.find("error") is not None:
                path, owner = case.attrib["file"], case.attrib["classname"]
                dotted = f"{owner}.{case.attrib['name'].split('[')[0]}"
                failed |= {test for test in suite if as_dotted(test) == dotted} if owner else within(suite, path)
        return failed


def as_dotted(test: str) -> str:
    return test.replace(".py::", ".").replace("::", ".").replace("/", ".")


def within(suite: set[str], scope: str) -> set[str]:
    return {test for test in suite if test == scope or test.startswith(f"{scope}::")}


def fetch(work: Path) -> Release:
    release = Release(work / f"flask-{VERSION}", work / "venv")
    if not release.root.is_dir():
        subprocess.run([sys.executable, "-m", "venv", str(release.venv)], check=True)
        pip = [str(release.venv / "bin" / "pip"), "--quiet"]
        source = ["--no-deps", "--no-binary", "flask", f"flask=={VERSION}"]
        subprocess.run([*pip, "download", *source], cwd=work, check=True)
        with tarfile.open(work / f"flask-{VERSION}.tar.gz") as archive:
            archive.extractall(work, filter="data")
        subprocess.run([*pip, "install", *PACKAGES, "--editable", str(release.root)], check=True)
    return release


def first_statement(function: Function) -> ast.stmt | None:
    """The first statement that is neither a docstring nor `...`."""
    return next((s for s in function.body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))), None)


def victims(root: Path) -> Iterator[Victim]:
    for path in sorted((root / "src").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, Function) and (first := first_statement(node)):
                start = min(part.lineno for part in [first, *getattr(first, "decorator_list", [])])
                yield Victim(path.relative_to(root).as_posix(), node.name, node.lineno, start, first.col_offset)


@contextmanager
def broken(root: Path, victim: Victim) -> Iterator[None]:
    path = root / victim.path
    original = path.read_text()
    lines = original.splitlines(keepends=True)
    lines.insert(victim.body_line - 1, " " * victim.indent + "raise RuntimeError('broken')\n")
    path.write_text("".join(lines))
    try:
        yield
    finally:
        path.write_text(original)


def selections(driver: Path, release: Release, victim: Victim, suite: set[str]) -> tuple[list[set[str]], bool]:
    """The tests of each of `SELECTIONS`, and whether the reply says to run the whole suite."""
    command = [str(driver), "impact", f"{victim.path}:{victim.line}", "--limit", "500", "--json"]
    tests = json.loads(subprocess.run(command, cwd=release.root, capture_output=True, check=True).stdout)["tests"]

    def listed(field: str) -> set[str]:
        found: set[str] = set()
        for row in tests.get(field, []):
            path, symbol = row["at"].rsplit(":", 1)[0], row["symbol"]
            found |= within(suite, path if symbol == path else f"{path}::{symbol.replace('.', '::')}")
        return found

    named, run = listed("nearest"), release.collected(tests.get("run", []))
    wider = release.collected(tests["run_with_possible"]) if "run_with_possible" in tests else run
    warns = any("whole suite" in note for note in tests.get("notes", []))
    return [named, named | listed("possible"), run, wider], warns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", type=Path, help="the built graphify-driver")
    parser.add_argument("work", type=Path, help="a folder outside any repository")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=10, help="how many functions to break")
    args = parser.parse_args()
    driver, work = args.driver.resolve(), args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    release = fetch(work)
    subprocess.run([str(driver), "build", "--full"], cwd=release.root, capture_output=True, check=True)
    suite = release.collected(["python -m pytest"])
    suite -= release.failures(suite)
    if not suite:
        sys.exit(f"No test passes in {release.root}. Delete {work} and run this again.")

    print(f"{len(suite)} tests pass. Each cell is: failing tests picked / tests picked.\n")
    print(f"| function | failing | {' | '.join(SELECTIONS)} | warns |\n|{'---|' * (len(SELECTIONS) + 3)}")
    trials: list[tuple[set[str], list[set[str]]]] = []
    for victim in random.Random(args.seed).sample(list(victims(release.root)), args.count):
        picks, warns = selections(driver, release, victim, suite)
        picks = [picked & suite for picked in picks]
        with broken(release.root, victim):
            failed = release.failures(suite)
        trials.append((failed, picks))
        cells = " | ".join(f"{len(failed & picked)} / {len(picked)}" for picked in picks)
        print(f"| {victim.path}:{victim.line} {victim.name} | {len(failed)} | {cells} | {warns} |", flush=True)

    print()
    for index, name in enumerate(SELECTIONS):
        caught = [(len(failed & picks[index]), len(failed)) for failed, picks in trials if failed]
        hits, total = sum(hit for hit, _ in caught), sum(count for _, count in caught)
        mean = sum(hit / count for hit, count in caught) / max(len(caught), 1)
        share = sum(len(picks[index]) for _, picks in trials) / (len(trials) * len(suite))
        print(f"{name}: recall {hits}/{total}, {mean:.0%} per function, picking {share:.0%} of the suite")


if __name__ == "__main__":
    main()
