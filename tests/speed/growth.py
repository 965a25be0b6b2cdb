#!/usr/bin/env python3
"""Time the driver on awkward shapes of repo, and on the same shapes ten times as large.

Times are of the processor, so that a busy machine changes them little. The exit status is 1 if the time or the size of
the graph grew more than fifteenfold for any shape.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from compare import timed

Files = dict[str, str]
MOST_GROWTH = 15
# A run this short is mostly the start of a process.
NOISE_SECONDS = 0.2


@dataclass(frozen=True)
class Shape:
    name: str
    files: Callable[[int], Files]
    size: int
    # The command that is timed, after a build. Its answer must hold `expected`.
    question: tuple[str, ...]
    expected: str
    times_build: bool = True
    options: tuple[str, ...] = ()


def each(count: int, files: Callable[[int], Files]) -> Files:
    return {path: text for n in range(count) for path, text in files(n).items()}


def lines(count: int, line: str) -> str:
    return "".join(line.replace("NUMBER", str(n)) + "\n" for n in range(count))


def python_barrel(count: int) -> Files:
    return {"lib/__init__.py": lines(count, "from .mNUMBER import *")} | each(
        count,
        lambda n: {
            f"lib/m{n}.py": f"def f{n}(): pass\n",
            f"u{n}.py": f"from lib import *\ndef user{n}():\n    print(f{n}())\n",
        },
    )


def typescript_barrel(count: int) -> Files:
    return {"lib/index.ts": lines(count, 'export * from "./mNUMBER";')} | each(
        count,
        lambda n: {
            f"lib/m{n}.ts": f"export function f{n}() {{}}\n",
            f"u{n}.ts": f'import {{ f{n} }} from "./lib";\nexport function user{n}() {{ f{n}(); }}\n',
        },
    )


def rust_barrel(count: int) -> Files:
    return {
        "Cargo.toml": '[package]\nname = "barrel"\nedition = "2021"\n',
        "src/lib.rs": "mod all;\n" + lines(count, "mod uNUMBER;"),
        "src/all/mod.rs": lines(count, "mod mNUMBER;\npub use mNUMBER::*;"),
    } | each(
        count,
        lambda n: {
            f"src/all/m{n}.rs": f"pub fn f{n}() {{}}\n",
            f"src/u{n}.rs": f"use crate::all::*;\nfn user{n}() {{ drop(f{n}()); }}\n",
        },
    )


def dart_barrel(count: int) -> Files:
    return {"pubspec.yaml": "name: barrel\n", "lib/all.dart": lines(count, "export 'mNUMBER.dart';")} | each(
        count,
        lambda n: {
            f"lib/m{n}.dart": f"void f{n}() {{}}\n",
            f"lib/u{n}.dart": f"import 'all.dart';\nvoid user{n}() {{ f{n}(); }}\n",
        },
    )


def umbrella_header(count: int) -> Files:
    return {"include/all.h": lines(count, '#include "mNUMBER.h"')} | each(
        count,
        lambda n: {
            f"include/m{n}.h": f"static inline void f{n}(void) {{}}\n",
            f"u{n}.c": f'#include "all.h"\nvoid user{n}(void) {{ f{n}(); }}\n',
        },
    )


def namesakes(count: int) -> Files:
    classes = lines(20, "class CNUMBER:\n    def run(self, other):\n        other.run()")
    return each(count // 20, lambda n: {f"m{n}.py": classes})


def overrides(count: int) -> Files:
    heir = "from base import Base\nclass C{}(Base):\n    def go(self):\n        super().go()\n"
    return {"base.py": "class Base:\n    def go(self): pass\n"} | each(count, lambda n: {f"m{n}.py": heir.format(n)})


def routes_and_requests(count: int) -> Files:
    return {"app.py": "from flask import Flask\napp = Flask(__name__)\n"} | each(
        count,
        lambda n: {
            f"views/v{n}.py": f'from app import app\n@app.post("/things{n}/<key>/edit")\ndef edit{n}(key): pass\n',
            f"clients/c{n}.py": f'import requests\ndef user{n}(key):\n    requests.post(f"/things{n}/{{key}}/edit")\n',
        },
    )


def requests_of_one_wrapper(count: int) -> Files:
    wrapper = "import requests\ndef send(url):\n    return requests.get(url)\n"
    routes = lines(20, '@app.get("/things/NUMBER")\ndef showNUMBER(): pass')
    client = 'from api import send\ndef user{}():\n    send("/things/{}")\n'
    return {"api.py": wrapper, "app.py": "from flask import Flask\napp = Flask(__name__)\n" + routes} | each(
        count, lambda n: {f"c{n}.py": client.format(n, n % 20)}
    )


def callers_of_one_parameter(count: int) -> Files:
    caller = "from store import keep\nclass C{0}:\n    def save(self): pass\ndef user{0}():\n    keep(C{0}()).save()\n"
    store = "def keep(row):\n    row.save()\n    return row\n"
    return {"store.py": store} | each(count, lambda n: {f"m{n}.py": caller.format(n)})


def mentions(count: int) -> Files:
    return {"filters.py": "def shorten(text): pass\n"} | each(
        count, lambda n: {f"templates/t{n}.html": "{{ title|shorten }}\n", f"m{n}.py": 'FILTER = "shorten"\n'}
    )


def sibling_repos(count: int) -> Files:
    project = '[project]\nname = "{}"\ndependencies = [{}]\n'
    library = {"lib/pyproject.toml": project.format("ledger", ""), "lib/ledger/__init__.py": "def post(row): pass\n"}
    return (library | {"lib/.git/HEAD": "ref: refs/heads/main\n"}) | each(
        count,
        lambda n: {
            f"app{n}/.git/HEAD": "ref: refs/heads/main\n",
            f"app{n}/pyproject.toml": project.format(f"app{n}", '"ledger"'),
            f"app{n}/main.py": f"from ledger import post\ndef user{n}():\n    post(1)\n",
        },
    )


SHAPES = [
    Shape("python-barrel", python_barrel, 200, ("explain", "f7"), "user7"),
    Shape("typescript-barrel", typescript_barrel, 200, ("explain", "f7"), "user7"),
    Shape("rust-barrel", rust_barrel, 200, ("explain", "f7"), "user7"),
    Shape("dart-barrel", dart_barrel, 200, ("explain", "f7"), "user7"),
    Shape("umbrella-header", umbrella_header, 200, ("explain", "f7"), "user7"),
    Shape("namesakes", namesakes, 2_000, ("explain", "m0.py::C7.run"), "C7.run"),
    Shape("overrides", overrides, 100, ("impact", "Base.go"), "C0.go", times_build=False),
    Shape("routes", routes_and_requests, 200, ("path", "user7", "edit7"), "/things7/"),
    Shape("requests", requests_of_one_wrapper, 200, ("path", "user7", "show7"), "/things/7"),
    Shape("one-parameter", callers_of_one_parameter, 200, ("explain", "C7.save"), "user7"),
    Shape("mentions", mentions, 200, ("explain", "shorten"), "templates/t0.html", times_build=False),
    Shape("siblings", sibling_repos, 10, ("explain", "post"), "user1", options=("--all",)),
]


def measure(driver: str, shape: Shape, size: int) -> tuple[float, int]:
    """The seconds that it takes, and the bytes of its graph."""
    with tempfile.TemporaryDirectory(prefix="growth-") as temporary:
        tree = Path(temporary) / "repo"
        for path, text in shape.files(size).items():
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_text(text)
        build = timed([[driver, "build", *shape.options]], tree)
        answer = timed([[driver, *shape.question, *shape.options]], tree, shape.expected)
        stored = sum(database.stat().st_size for database in tree.rglob("*.db"))
        return answer["cpu"] + (build["cpu"] if shape.times_build else 0), stored


def report(driver: str, shape: Shape) -> bool:
    """Prints one line, and says whether the shape grows no faster than its input."""
    (small, small_bytes), (large, large_bytes) = (measure(driver, shape, shape.size * times) for times in (1, 10))
    keeps_pace = large < MOST_GROWTH * small + NOISE_SECONDS and large_bytes <= MOST_GROWTH * small_bytes
    figures = f"{small:8.3f} s cpu{large:8.3f} s at ten times{large_bytes / small_bytes:6.1f}x the bytes"
    print(f"{shape.name:20}{shape.size:6}{figures}{'' if keeps_pace else '   grows too fast'}", flush=True)
    return keeps_pace


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("driver", type=Path)
    parser.add_argument("shapes", nargs="*", help=", ".join(shape.name for shape in SHAPES))
    args = parser.parse_args()
    if unknown := set(args.shapes) - {shape.name for shape in SHAPES}:
        parser.error(f"there is no shape named {min(unknown)}")
    chosen = [shape for shape in SHAPES if not args.shapes or shape.name in args.shapes]
    results = [report(str(args.driver.resolve()), shape) for shape in chosen]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
