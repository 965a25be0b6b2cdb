#!/usr/bin/env python3
"""Time the driver against parsing alone, on inputs ten times as large, through the plugin, and on Linux."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import urljoin
from urllib.request import Request, urlopen

from compare import Command, Figures, timed

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "accuracy"))
import get
import manifest


def source(name: str) -> Path:
    return get.ensure(manifest.load(manifest.HERE, [name])[0])


def linked_copy(name: str, to: Path) -> Path:
    """The files are hard links, so one must be replaced before it is edited."""
    return shutil.copytree(source(name), to, copy_function=os.link, ignore=shutil.ignore_patterns("graphify-out"))


def typical(command: Command, tree: Path, runs: int = 3) -> Figures:
    rounds = [timed([command], tree) for _ in range(runs)]
    return {key: median(figures[key] for figures in rounds) for key in rounds[0]}


def show(what: str, figures: Figures) -> None:
    print(f"{what:36}{figures['wall']:9.3f} s wall{figures['cpu']:9.3f} s cpu{figures['mb']:7.0f} MB", flush=True)


def floors(parse_only: str, work: Path) -> None:
    for name in ("django", "tokio", "effect"):
        show(f"{name}, parsing alone", typical([parse_only, str(source(name))], work))


def growth(driver: str, work: Path) -> None:
    for copies in (1, 10):
        tree = work / f"django-{copies}"
        for copy in range(copies):
            linked_copy("django", tree / f"copy{copy}")
        show(f"django x {copies}", typical([driver, "build", "--full"], tree))


def through_plugin(driver: str, host: str, work: Path) -> None:
    """`tools` loads the plugin and runs no driver, which gives the harness's own start-up."""
    tree = linked_copy("flask", work / "flask")
    harness = [host, "--data-dir", str(work / "host"), "--folder", str(tree)]
    timed([[*harness, "on"], [*harness, "build"]], tree)
    ends = {"source": "Flask.wsgi_app", "target": "SessionInterface.save_session"}
    call = [*harness, "call", "graphify_path", json.dumps(ends), "--png", str(work / "path.png")]
    show("path, driver alone", typical([driver, "path", *ends.values()], tree, 9))
    show("harness start-up", typical([*harness, "tools"], tree, 9))
    show("path with PNG, harness and plugin", typical(call, tree, 9))


def page_overview(host: str, tree: Path, work: Path) -> float:
    """How long the request takes that the page opens a graph with."""
    harness = [host, "--data-dir", str(work / "host"), "--folder", str(tree)]
    timed([[*harness, "on"]], tree)
    with subprocess.Popen(
        [*harness, "serve", "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            page, _, header = (server.stdout.readline().split(maxsplit=1)[1].strip() for _ in range(3))
            name, value = header.split(": ")
            request = Request(urljoin(page, "/api/plugin-ui/graphify/slice"), headers={name: value})
            start = time.perf_counter()
            with urlopen(request) as response:
                if not json.load(response).get("nodes"):
                    raise manifest.CorpusError("the page's overview is empty")
            return time.perf_counter() - start
        finally:
            server.terminate()


def linux_commands(driver: str, tree: Path) -> None:
    show("linux, cold build", timed([[driver, "build"]], tree))
    for name in ("graph.db", "graph.json"):
        print(f"{'linux, ' + name:36}{(tree / 'graphify-out' / name).stat().st_size / 1e9:9.3f} GB")
    ask = [driver, "explain", "nonseekable_open", "--limit", "500"]
    show("linux, query", typical(ask, tree))
    edited = tree / "fs" / "open.c"
    text = edited.read_text()
    edited.unlink()
    edited.write_text(text + "int added_caller(void) { return nonseekable_open(0, 0); }\n")
    show("linux, edit and query", timed([ask], tree, "added_caller"))
    for query in (["map"], ["impact", "nonseekable_open"], ["path", "ksys_read", "rw_verify_area"]):
        show(f"linux, {query[0]}", typical([driver, *query], tree))
    search = [driver, "find", "allocate a socket buffer"]
    show("linux, first find", timed([search], tree))
    show("linux, second find", timed([search], tree))


def linux(driver: str, host: str, parse_only: str, work: Path) -> None:
    tree = linked_copy("linux", work / "linux")
    show("linux, parsing alone", timed([[parse_only, "."]], tree))
    linux_commands(driver, tree)
    print(f"{'linux, overview for the page':36}{page_overview(host, tree, work):9.3f} s wall")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dist", type=Path, help="the folder with graphify-driver, graphify-host and plugin.wasm")
    parser.add_argument("parse_only", type=Path, help="the driver's parse_only example")
    parser.add_argument("--linux", action="store_true", help="also the kernel, which needs 6 GB of disk")
    args = parser.parse_args()
    driver, host = (str(args.dist.resolve() / name) for name in ("graphify-driver", "graphify-host"))
    parse_only = str(args.parse_only.resolve())
    with tempfile.TemporaryDirectory(prefix=".scale-", dir=source("flask").parent) as temporary:
        work = Path(temporary)
        floors(parse_only, work)
        growth(driver, work)
        through_plugin(driver, host, work)
        if args.linux:
            linux(driver, host, parse_only, work)
    return 0


if __name__ == "__main__":
    manifest.run_main(main)
