"""The rules: is one edge right, wrong or neutral? docs/accuracy.md states them in words."""

from __future__ import annotations

from dataclasses import dataclass

from graphs import Edge
from truth import CALLABLE, Pair, Site, Truth


@dataclass(frozen=True)
class Verdict:
    outcome: str  # right | wrong | neutral
    reason: str
    key: object  # edges with the same key count once; the Pair when right
    site: Site | None = None


def judge(truth: Truth, edge: Edge) -> Verdict:
    def neutral(reason: str, site: Site | None = None) -> Verdict:
        return Verdict("neutral", reason, (edge.caller, edge.callee), site)

    if edge.callee.file not in truth.files or edge.caller.file not in truth.files:
        return neutral("outside the compiled files")
    caller = truth.locate(edge.caller.file, edge.caller.name, edge.caller.line)
    if caller is None or truth.defs[caller].kind not in CALLABLE:
        caller = enclosing_function(truth, edge)
    if caller is None or truth.defs[caller].dark:
        return neutral("caller is not a compiled function")
    sites = truth.sites_in[truth.group[caller]]
    named = [s for s in sites if s.name == edge.callee.name]
    target = truth.locate(edge.callee.file, edge.callee.name, edge.callee.line)

    if target is None or truth.defs[target].dark:  # a variable, field, macro, variant; cfg'd-out code
        if target is None and named and all(s.status in ("call", "external") for s in named):
            return Verdict("wrong", "not a function or type", (truth.outermost(caller), edge.callee), named[0])
        return neutral("callee is not a compiled function or type")

    callee = truth.callee(target)
    pair: Pair = (truth.outermost(caller), callee)
    for site in sites:
        if site.targets and truth.required_pair(site) == pair:
            return Verdict("right", "", pair, site)
    overriders = {truth.group[i] for i in truth.defs[callee].overriders}
    for site in sites:
        if site.targets and any(truth.callee(t) == callee for t in site.maybe):
            return neutral("override of the target", site)
        if truth.defs[callee].abstract and any(truth.group[t] in overriders for t in site.targets):
            return neutral("abstract declaration of the target", site)
    if reason := excuse(truth, caller, callee, sites):
        return neutral(reason)
    named = [s for s in sites if s.name == truth.defs[callee].name]
    statuses = {s.status for s in named}
    reason = (
        "no such call"
        if not named
        else "another definition of that name"
        if "call" in statuses
        else "the call leaves the package"
        if "external" in statuses
        else "the name means something else here"
    )
    return Verdict("wrong", reason, pair, named[0] if named else None)


def enclosing_function(truth: Truth, edge: Edge) -> int | None:
    """For a caller node the truth has no function for (a closure, a local): the one around it."""
    file, line = edge.caller.file, edge.caller.line
    around = [i for i, d in enumerate(truth.defs) if d.file == file and d.kind in CALLABLE and d.start < line < d.end]
    return min(around, key=lambda i: truth.defs[i].start, default=None)


def excuse(truth: Truth, caller: int, callee: int, sites: list[Site]) -> str:
    """Why an edge that is not a required pair is still not wrong; empty if it is wrong."""
    name = truth.defs[callee].name
    for site in sites:
        if any(truth.callee(t) == callee for t in site.targets):
            return "recursion, closure or union"
        if any(truth.callee(t) == callee for t in site.maybe):
            return "reference, literal, macro or override of an outside target"
    if any(truth.group[i] == callee for i in truth.defs[caller].overriders):
        return "dispatch to an override"
    named = [s for s in sites if s.name == name]
    if any(s.status == "unknown" for s in named):
        return "the oracle cannot tell"
    if truth.defs[callee].kind == "method" and any(s.status == "indirect" for s in named):
        return "may be called through a value"  # a field filled in by a mixin, say
    if callee in truth.address_taken and any(s.status in ("indirect", "unknown") for s in named or sites):
        return "may be called through a value"
    if not named and name.startswith("__") and name.endswith("__"):
        return "implicit special method"
    return ""
