"""Edits that undo a slip in a call: the wrong function, or the wrong arguments."""

import re
from collections.abc import Iterator
from itertools import pairwise

import libcst as cst

from mctscheck.suggest.expression import Expression
from mctscheck.suggest.source import Edit, called, is_constant, words

_CONFUSED = (
    ("max", "min", "sum"),
    ("argmax", "argmin"),
    ("maximum", "minimum"),
    ("any", "all"),
    ("log", "sqrt", "exp", "log2", "log10"),
    ("append", "extend"),
    ("pop", "popleft"),
    ("keys", "values"),
    ("copy", "deepcopy"),
    ("sorted", "reversed"),
    ("set", "clear"),
)
# They keep a value's sort, so a call of one is easily one too many.
_NEEDLESS = ("abs", "int", "round", "floor", "bool", "max", "min", "reversed", "sorted", "sign")


def wrong_call(at: Expression, node: cst.Call) -> Iterator[Edit]:
    file, name = at.file, called(node)
    last = node.func.attr if isinstance(node.func, cst.Attribute) else node.func
    for family in (family for family in _CONFUSED if name in family):
        for other in family:
            # Of each family, the first two are what engines mostly mean.
            cost = (0.8 if name != family[0] else 1.5) if other in family[:2] else 4
            cost += 2.0 * (name in ("log", "sqrt", "append", "sorted", "reversed"))
            yield file.replacing(last, other, cost)
    for other in at.site.scope.project.functions_like(name):
        yield file.replacing(last, other, 3)
    arguments = [argument.value for argument in node.args if not argument.keyword]
    if len(arguments) <= 2 and not isinstance(at.parent, cst.Expr):
        for argument in (each for each in arguments if not is_constant(each)):
            yield at.becomes_part(argument, 1.5 if name in _NEEDLESS else 3.5)
    if name == "pop" and isinstance(node.func, cst.Attribute):
        yield at.becomes(f"{file.code(node.func)}({'' if arguments else '0'})", 3)
    yield from at.swapping(arguments, 3)
    for before, extra in pairwise(node.args):
        start, end = file.outer_span(before.value)[1], file.outer_span(extra.value)[1]
        if extra.keyword or extra is node.args[-1]:
            yield Edit(start, end, "", 2 if name == "range" else 3.5, file.line_of(extra))
    if name == "range" and len(arguments) == 2:
        yield at.becomes(f"range({file.code(arguments[1])})", 1)
    if name in ("choice", "choices") and len(node.args) == 1:
        yield from _by_chance(at, node)
    if at.is_whole and re.search("best|select|choose|pick", name, re.I):
        yield from _most_visited(at)


def _by_chance(at: Expression, node: cst.Call) -> Iterator[Edit]:
    """An even draw, where the outcomes have odds."""
    site, among = at.site, at.file.code(node.args[0].value)
    odds = [(name, site.distance(name)) for name in site.having("of:number") if name != among]
    for game in site.games if "chance" in at.file.text.lower() else ():
        odds += [
            (f"[{game}.chance({s}, a) for a in {among}]", site.distance(s)) for s in site.states
        ]
    function, first = at.file.code(node.func), "[0]" * (called(node) == "choice")
    for weights, cost in odds:
        yield at.becomes(f"{function.removesuffix('s')}s({among}, {weights}){first}", 3.5 + cost)


def _most_visited(at: Expression) -> Iterator[Edit]:
    """Selection's own choice, bonus and all, where the final move was meant."""
    site = at.site
    for name in site.having("collection"):
        if name.rpartition(".")[0] in words(at.code) + re.findall(r"[\w.]+", at.code):
            children = f"{name}.values()" if "type:dict" in site.traits(name) else name
            for counter in site.scope.project.counters:
                yield at.becomes(f"max({children}, key=lambda child: child.{counter})", 3.5)
