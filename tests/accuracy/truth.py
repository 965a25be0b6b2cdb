"""What a compiler front end says about one package (truth/<name>.json.gz)."""

from __future__ import annotations

import gzip
import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from manifest import CorpusError

CALLABLE = {"function", "method", "constructor"}

Pair = tuple[int, int]  # (caller, callee), as indexes into Truth.defs


@dataclass
class Def:
    file: str
    name: str
    kind: str
    line: int  # of the name
    start: int
    end: int
    parent: int | None = None
    owner: str = ""  # receiver type, impl block or module, where that is not the parent
    abstract: bool = False
    dark: bool = False  # not compiled (cfg'd out)
    overriders: list[int] = field(default_factory=list)
    decls: list[tuple[str, int]] = field(default_factory=list)  # C prototypes


@dataclass
class Site:
    file: str
    line: int
    name: str
    status: str  # call | external | unknown | indirect | ref | construct (see docs/accuracy.md)
    caller: int | None = None  # nearest enclosing named definition
    targets: list[int] = field(default_factory=list)
    maybe: list[int] = field(default_factory=list)  # neither right nor wrong


class Truth:
    def __init__(self, folder: Path, name: str, exact_overloads: bool = False) -> None:
        path = folder / "truth" / f"{name}.json.gz"
        if not path.is_file():
            raise CorpusError(f"{name} has no truth file (is it a timing-only package?)")
        raw = json.loads(gzip.decompress(path.read_bytes()))
        self.sha256: str = raw["sha256"]
        self.files: set[str] = set(raw["files"])
        self.defs = [Def(**d) for d in raw["defs"]]
        self.sites = [Site(**s) for s in raw["sites"]]

        first: dict[object, int] = {}
        self.group = [  # overloads share the index of the first of them
            i if exact_overloads else first.setdefault((d.file, d.parent, d.owner, d.name, d.kind), i)
            for i, d in enumerate(self.defs)
        ]
        self.by_name: dict[str, list[int]] = defaultdict(list)
        for i, d in enumerate(self.defs):
            self.by_name[d.name].append(i)
        self.address_taken = {self.callee(t) for s in self.sites if s.status == "ref" for t in s.maybe}

        self.sites_in: dict[int, list[Site]] = defaultdict(list)  # closures' sites included
        self.pairs: dict[Pair, Site] = {}  # the pairs a graph must have
        for site in self.sites:
            callers = self.functions_around(site.caller)
            for caller in callers:
                self.sites_in[self.group[caller]].append(site)
            if callers and (pair := self.required_pair(site)):
                self.pairs.setdefault(pair, site)

    def functions_around(self, index: int | None) -> list[int]:
        """The definition and those enclosing it, if callable, innermost first."""
        chain = []
        while index is not None:
            if self.defs[index].kind in CALLABLE:
                chain.append(index)
            index = self.defs[index].parent
        return chain

    def is_local(self, index: int) -> bool:
        return bool(self.functions_around(self.defs[index].parent))

    def outermost(self, index: int) -> int:
        return self.group[self.functions_around(index)[-1]]

    def callee(self, index: int) -> int:
        """One index for everything that is the same callee: a class and its constructors."""
        d = self.defs[index]
        return self.group[d.parent if d.kind == "constructor" and d.parent is not None else index]

    def required_pair(self, site: Site) -> Pair | None:
        """The pair this site adds to the truth; None for closures, recursion and unions."""
        callees = {self.callee(t) for t in site.targets}
        if len(callees) != 1 or site.caller is None:
            return None
        caller, callee = self.outermost(site.caller), callees.pop()
        if self.is_local(callee) or callee == self.callee(caller):
            return None
        return caller, callee

    def required_defs(self) -> set[int]:
        """Functions, methods and types that a graph should have a node for."""
        return {
            self.group[i]
            for i, d in enumerate(self.defs)
            if not (d.dark or d.kind == "constructor" or d.owner.startswith("{") or self.is_local(i))
        }

    def locate(self, file: str, name: str, line: int) -> int | None:
        """The definition that a graph's node stands for."""
        named = self.by_name.get(name, [])
        here = [i for i in named if self.defs[i].file == file]
        around = [i for i in here if self.defs[i].start <= line <= self.defs[i].end]
        around.sort(key=lambda i: -self.defs[i].start)
        near = [i for i in here if 0 < self.defs[i].start - line <= 3]  # attributes, decorators
        declared = [i for i in named if any(f == file and abs(n - line) <= 2 for f, n in self.defs[i].decls)]
        found = next(iter(around + near + declared), None)
        if found is not None and self.defs[found].dark:  # a cfg'd-out twin stands for the compiled one
            return next((i for i in here if self.group[i] == self.group[found] and not self.defs[i].dark), found)
        return found

    def describe(self, index: int) -> str:
        d = self.defs[index]
        owner = d.owner or (self.defs[d.parent].name if d.parent is not None else "")
        return f"{owner + '.' if owner else ''}{d.name} ({d.file}:{d.line})"
