"""Writes the repos of the cases and of the tests into a folder, as first inputs for the targets that take a repo."""

import hashlib
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# A Rust string that starts with a file's header: raw, or with escapes.
REPO_LITERAL = re.compile(r'r#"\s*(//- .*?)"#|"\s*(//- (?:[^"\\]|\\.)*)"', re.DOTALL)
# A file as the tests that write to disk give it: `("jest.config.js", "module.exports = {};\n")`.
FILE_PAIR = re.compile(r'"([\w./@-]*\.\w+)",\s*(?:r#"(.*?)"#|"((?:[^"\\]|\\.)*)")', re.DOTALL)


def unescape(literal: str) -> str:
    return re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], literal)


def repos() -> Iterator[str]:
    for case in (ROOT / "tests/cases").glob("*.toml"):
        files = tomllib.loads(case.read_text(encoding="utf-8")).get("files", {})
        yield "".join(f"//- {path}\n{text}" for path, text in files.items() if isinstance(text, str))
    for tests in (ROOT / "driver").glob("**/tests/**/*.rs"):
        source = tests.read_text(encoding="utf-8")
        for raw, escaped in REPO_LITERAL.findall(source):
            yield raw or unescape(escaped)
        for test in source.split("#[test]"):
            if files := FILE_PAIR.findall(test):
                yield "".join(f"//- {path}\n{raw or unescape(escaped)}\n" for path, raw, escaped in files)


def main() -> None:
    folder = Path(sys.argv[1])
    for repo in repos():
        (folder / hashlib.sha256(repo.encode()).hexdigest()).write_text(repo, encoding="utf-8")


if __name__ == "__main__":
    main()
