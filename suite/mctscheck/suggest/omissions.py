"""Edits that put back what an expression lacks: a sign, a factor, a function, a copy, a test."""

from collections.abc import Iterator
from itertools import permutations, product

import libcst as cst

from mctscheck.suggest.expression import Binds, Expression, binds
from mctscheck.suggest.scope import is_count, last_of
from mctscheck.suggest.site import Site
from mctscheck.suggest.source import Edit, called, find, is_constant

_TRUTHS = (Binds.OR, Binds.AND, Binds.NOT, Binds.COMPARISON)


def omissions_in(at: Expression) -> Iterator[Edit]:
    if isinstance(at.parent, cst.Return | cst.Assign) and (
        is_constant(at.node) or at.may_be_a_value
    ):
        # At the end of the game, something else stands in for its result.
        asked = "payoff(" in at.site.scope.code
        for state in at.site.states:
            cost = 3 + 2 * asked + (not is_constant(at.node)) + at.site.distance(state)
            yield from (at.becomes(each, cost, Binds.PRODUCT) for each in at.site.payoffs(state))
    if is_constant(at.node):
        return
    if at.may_be_a_value:
        yield from _missing_view(at)
        yield from _missing_term(at)
    elif any(at.code == player for player, _ in at.site.players) and not at.is_owner:
        yield at.becomes(f"-{at.code}", 2, Binds.SIGN)
        yield at.becomes(f"1 - {at.code}", 3.5, Binds.SUM)
    if (
        at.is_whole
        and not at.is_test
        and isinstance(at.node, cst.IfExp | cst.Call | cst.Comparison)
    ):
        yield from _missing_draw(at)
    if at.name in at.site.states and at.is_whole:
        for game, action in product(at.site.games, at.site.actions):
            yield at.becomes(f"{game}.apply({at.code}, {action})", 3 + at.site.distance(action))
    answers = isinstance(at.parent, cst.Return) and binds(at.node) in _TRUTHS
    if at.is_test or answers:
        yield from _missing_test(at)
    yield from _missing_function(at)
    yield from missing_copy(at)
    is_bound = isinstance(at.parent, cst.Arg) and called(at.file.parent(at.parent)) == "range"
    if is_bound or at.is_count:
        for sign in "+-":
            yield at.becomes(f"{at.within(Binds.SUM)} {sign} 1", 3, Binds.SUM)
    if isinstance(at.parent, cst.For):
        yield at.becomes(f"reversed({at.code})", 1.8)
        for part in ("1:", ":-1"):
            yield at.becomes(f"{at.within(Binds.ATOM)}[{part}]", 3.5)
    if isinstance(at.node, cst.List) and isinstance(at.parent, cst.Assign):
        inside = at.code[1:-1].strip()
        for name in at.site.having("object"):
            text = f"[{name}, {inside}]" if inside else f"[{name}]"
            yield at.becomes(text, 2.5 + at.site.distance(name) + bool(inside))
    if isinstance(at.node, cst.Call):
        yield from _missing_argument(at, at.node)


def missing_copy(at: Expression) -> Iterator[Edit]:
    """Only for objects and collections that are handed on whole."""
    handed_on = isinstance(at.parent, cst.Assign | cst.Arg | cst.Return | cst.For | cst.Element)
    if handed_on and at.name:
        yield from (at.becomes(copy, cost) for copy, cost in at.site.copies_of(at.name))


def _missing_view(at: Expression) -> Iterator[Edit]:
    """The value is the other player's, or on another scale."""
    more = 0 if at.is_whole else 0.5
    factor, players = at.within(Binds.PRODUCT), at.site.players
    if not isinstance(at.node, cst.UnaryOperation) and not isinstance(
        at.parent, cst.UnaryOperation
    ):
        negated = f"-{factor}"
        yield at.becomes(negated, 1.7 + more, min(binds(at.node), Binds.SIGN) or Binds.SIGN)
        yield at.becomes(f"1 - {factor}", 2.3 + more, Binds.SUM)
    for player, cost in players:
        yield at.becomes(f"{player} * {factor}", 2.3 + more + cost, Binds.PRODUCT)
        yield at.becomes(f"-{player} * {factor}", 3.5 + more + cost, Binds.PRODUCT)
    yield at.becomes(f"({at.within(Binds.SUM)} + 1) / 2", 3.5 + more, Binds.PRODUCT)
    yield at.becomes(f"2 * {factor} - 1", 4.5 + more, Binds.SUM)
    for same, cost in at.site.same_player:
        for test in (same, same.replace("==", "!=")):
            for flipped, rare in ((f"-{factor}", 0), (f"1 - {factor}", 0.7)):
                text = f"{at.within(Binds.OR)} if {test} else {flipped}"
                yield at.becomes(text, 3.3 + more + cost + rare, Binds.CHOICE)


def _missing_draw(at: Expression) -> Iterator[Edit]:
    """A result that knows only a win and a loss."""
    for comparison in find(at.node, cst.Comparison):
        for draw in draws_in(comparison, at.site):
            for half in ("0.5", "0"):
                yield at.becomes(f"{half} if {draw} else {at.code}", 2.2, Binds.CHOICE)


def draws_in(comparison: cst.Comparison, site: Site) -> list[str]:
    """Tests for a draw, made of what is compared to tell a win."""
    sides = [comparison.left, *(each.comparator for each in comparison.comparisons)]
    codes = [site.scope.file.code(side) for side in sides if not is_constant(side)]
    return [f"{c} is None" if "none" in site.traits(c) else f"{c} == 0" for c in codes]


def _missing_term(at: Expression) -> Iterator[Edit]:
    site, factor, term = at.site, at.within(Binds.PRODUCT), at.within(Binds.SUM)
    owner = (at.name or "").rpartition(".")[0]
    for count in site.counts:
        near = 0 if owner and count.rpartition(".")[0] == owner else 1.5 + site.distance(count)
        yield at.becomes(f"{factor} / {count}", 2 + near, Binds.PRODUCT)
        yield at.becomes(f"{factor} / (1 + {count})", 2.8 + near, Binds.PRODUCT)
    for entry, cost in site.entries.items():
        if is_count(entry):
            alike = entry.partition("[")[2] == at.code.partition("[")[2]
            yield at.becomes(f"{factor} / {entry}", 2 if alike else 3.5 + cost, Binds.PRODUCT)
        elif entry not in at.code:
            yield at.becomes(f"{factor} * {entry}", 4.5 + cost, Binds.PRODUCT)
    for name in site.numbers:
        cost = 4.5 + site.distance(name)
        if name != at.name:
            yield at.becomes(f"{factor} * {name}", cost, Binds.PRODUCT)
            yield at.becomes(f"{term} + {name}", cost + 0.3, Binds.SUM)
    for holder in site.having("object") if at.is_whole else ():
        for method in site.methods(holder, 0):
            if site.scope.project.reads[method] == 0:
                yield at.becomes(f"{term} + {holder}.{method}()", 5, Binds.SUM)
    sqrt, log = (site.scope.function_called(name) for name in ("sqrt", "log"))
    if at.is_whole and sqrt and log and "sqrt" not in site.scope.code:
        unused = [name for name in site.values if site.scope.is_unread(last_of(name))]
        for parent, child in permutations(site.counts, 2):
            if child in at.code and last_of(parent) == last_of(child):
                for weight in unused or ["1.4"]:
                    bonus = f"{weight} * {sqrt}({log}({parent}) / {child})"
                    yield at.becomes(f"{term} + {bonus}", 3.5, Binds.SUM)


def _missing_function(at: Expression) -> Iterator[Edit]:
    """Within a formula: a root or a logarithm."""
    in_formula = isinstance(at.parent, cst.BinaryOperation | cst.Assign) or (
        isinstance(at.parent, cst.Arg) and called(at.file.parent(at.parent)) in ("sqrt", "log")
    )
    grows = at.is_count or called(at.node) == "log"
    if in_formula and (grows or at.may_be_a_value):
        for name in ("sqrt", "log"):
            if function := at.site.scope.function_called(name):
                lacking = f"{name}(" not in at.site.scope.code
                fits = grows or (name == "sqrt" and "log" in at.code)
                yield at.becomes(f"{function}({at.code})", 4.5 - lacking - 1.5 * fits)
        parent = at.parent
        # `c * log(N) / n` holds no part that is just the quotient.
        if isinstance(parent, cst.BinaryOperation) and parent.right is at.node:
            outer, root = at.file.parent(parent), at.site.scope.function_called("sqrt")
            if root and isinstance(outer, cst.BinaryOperation) and outer.left is parent:
                start, end = at.file.outer_span(at.node)[0], at.file.span(outer)[1]
                text = f"{root}({at.file.text[start:end]})"
                yield Edit(start, end, text, 3, at.file.line_of(at.node))


def _missing_test(at: Expression) -> Iterator[Edit]:
    if not isinstance(at.node, cst.Comparison | cst.UnaryOperation):
        yield at.becomes(f"not {at.within(Binds.NOT)}", 1.8, Binds.NOT)
    if isinstance(at.parent, cst.BooleanOperation):
        return
    for condition, cost in at.site.conditions:
        if condition not in at.code:
            for test in (condition, f"not {condition}"):
                yield at.becomes(f"{at.within(Binds.AND)} and {test}", 3 + cost, Binds.AND)
                yield at.becomes(f"{at.within(Binds.OR)} or {test}", 4 + cost, Binds.OR)
                yield at.becomes(test, 4 + cost, Binds.NOT)
    for name in at.site.having("collection"):
        for other in (each for each in at.site.having("collection") if each != name):
            if name in at.code and name != other:
                for compared in ("==", "<"):
                    text = f"len({name}) {compared} len({other})"
                    yield at.becomes(text, 4.5 + at.site.distance(other), Binds.COMPARISON)


def _missing_argument(at: Expression, node: cst.Call) -> Iterator[Edit]:
    """For a parameter of one of the user's functions that has a default, such as `parent`."""
    given = {argument.keyword.value for argument in node.args if argument.keyword}
    placed = len(node.args) - len(given)
    end = at.file.outer_span(node.args[-1].value)[1] if node.args else at.file.span(node)[1] - 1
    for parameter in at.site.scope.project.parameters.get(called(node), [])[placed:]:
        if parameter in given:
            continue
        choices = [(name, 2 + cost) for name, cost in at.site.for_parameter(parameter)]
        for value, cost in [*choices, ("0", 3)]:
            text = f"{', ' if node.args else ''}{parameter}={value}"
            yield Edit(end, end, text, cost, at.file.line_of(node))
