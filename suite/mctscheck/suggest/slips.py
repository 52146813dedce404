"""Edits that undo a slip within an expression: a wrong operator, constant, name or index."""

import ast
import re
from collections.abc import Iterator

import libcst as cst

from mctscheck.suggest.calls import wrong_call
from mctscheck.suggest.expression import Binds, Expression, binds
from mctscheck.suggest.scope import is_count
from mctscheck.suggest.source import Edit, dotted, is_constant

_OPERATORS: dict[str, dict[str, float]] = {
    "+": {"-": 1, "*": 2.5},
    "-": {"+": 1, "*": 3},
    "*": {"/": 2, "+": 2.5, "**": 4},
    "/": {"*": 2},
    "//": {"/": 0},
    "%": {"/": 3, "//": 3},
    "**": {"*": 2.5},
    "^": {"**": 1},
    "==": {"!=": 1, ">=": 3, "<=": 3, ">": 3, "<": 3},
    "!=": {"==": 1, ">": 3, "<": 3},
    "<": {">": 1, "<=": 1.5, ">=": 2, "==": 3, "!=": 3},
    ">": {"<": 1, ">=": 1.5, "<=": 2, "==": 3, "!=": 3},
    "<=": {">=": 1, "<": 1, ">": 1.5, "==": 2.5},
    ">=": {"<=": 1, ">": 1, "<": 1.5, "==": 2.5},
    "is": {"is not": 1.5, "==": 2},
    "is not": {"is": 1.5, "!=": 2},
    "in": {"not in": 1.5},
    "not in": {"in": 1.5},
    "and": {"or": 1.5},
    "or": {"and": 1.5},
    "+=": {"-=": 1.5, "=": 3},
    "-=": {"+=": 1, "=": 3},
    "*=": {"+=": 2, "=": 3},
    "/=": {"*=": 2, "+=": 3},
    "//=": {"/=": 0},
}
_NUMBERS = {"0": 1.5, "1": 1.5, "-1": 2, "0.5": 2, "2": 3, "1.4": 3.5}
_INFINITIES = ('float("-inf")', 'float("inf")')


def wrong_operator(operator: cst.CSTNode, at: Expression, more: float = 0) -> Iterator[Edit]:
    file = at.file
    start, end = file.span(operator)
    written = file.text[start:end]
    for meant, cost in _OPERATORS.get(" ".join(written.split()), {}).items():
        text = written.replace(written.strip(), meant)
        yield Edit(start, end, text, cost + more, file.line_of(operator))


def slips_in(at: Expression) -> Iterator[Edit]:
    node = at.node
    if is_constant(node) or re.fullmatch(r"-?(float\(.-?inf.\)|(\w+\.)?inf)", at.code, re.I):
        yield from _wrong_constant(at)
    elif at.name:
        yield from wrong_name(at)
    match node:
        case cst.BinaryOperation():
            yield from wrong_operator(node.operator, at)
            yield from _extra_operand(at, node)
            yield from _wrong_grouping(at, node)
        case cst.BooleanOperation():
            yield from wrong_operator(node.operator, at)
            yield from (at.becomes_part(part, 2.5) for part in (node.left, node.right))
        case cst.Comparison():
            for comparison in node.comparisons:
                yield from wrong_operator(comparison.operator, at)
        case cst.UnaryOperation() if not is_constant(node):
            yield at.becomes_part(node.expression, 0.7)
            if isinstance(node.operator, cst.Minus):
                yield at.becomes(f"1 - {at.within(Binds.PRODUCT, node.expression)}", 2, Binds.SUM)
        case cst.IfExp():
            yes, no = (at.within(Binds.OR, part) for part in (node.body, node.orelse))
            test = at.within(Binds.OR, node.test)
            yield at.becomes(f"{no} if {test} else {yes}", 1.3, Binds.CHOICE)
            yield from (at.becomes_part(part, 3) for part in (node.body, node.orelse))
        case cst.Subscript():
            yield from _wrong_index(at, node)
        case cst.Call():
            yield from wrong_call(at, node)
        case cst.Attribute() if not at.name:
            yield from _wrong_attribute(at, node)
        case cst.ListComp() | cst.GeneratorExp() | cst.DictComp() | cst.SetComp():
            for condition in node.for_in.ifs:
                start, end = at.file.span(node.for_in.iter)[1], at.file.span(condition)[1]
                yield Edit(start, end, "", 2.5, at.file.line_of(condition))
        case cst.Lambda():
            yield from _wrong_key(at)
        case cst.Tuple() | cst.List():
            yield from at.swapping([element.value for element in node.elements], 3)


def wrong_name(at: Expression) -> Iterator[Edit]:
    assert at.name
    parent = at.parent
    if isinstance(parent, cst.Call) or at.name == "None":
        return
    # The longer name is tried as a whole, unless it ends in a method.
    if isinstance(parent, cst.Attribute) and at.site.traits(dotted(parent)):
        return
    if at.traits:
        for other, cost in at.site.like(at.name):
            yield at.becomes(other, 1.5 + cost)
    elif isinstance(at.node, cst.Attribute):
        yield from _wrong_attribute(at, at.node)
    if "function" in at.traits or not at.traits:
        yield from _wrong_key(at)
    if "number" in at.traits and at.is_whole and not isinstance(parent, cst.AssignTarget):
        yield from (at.becomes(number, 4) for number in ("0", "1"))


def _wrong_key(at: Expression) -> Iterator[Edit]:
    keyword = at.parent.keyword if isinstance(at.parent, cst.Arg) else None
    if keyword and keyword.value == "key":
        for name in at.site.scope.project.counters:
            yield at.becomes(f"lambda child: child.{name}", 2.5, Binds.CHOICE)


def _wrong_attribute(at: Expression, node: cst.Attribute) -> Iterator[Edit]:
    """Of an object that has no name of its own, as in `children[move].total`."""
    for other in at.site.scope.project.fields_like(node.attr.value):
        yield at.file.replacing(node.attr, other, 2.5)


def _wrong_constant(at: Expression) -> Iterator[Edit]:
    code = at.code
    if isinstance(at.parent, cst.UnaryOperation) and isinstance(at.parent.operator, cst.Minus):
        return
    if code in ("True", "False"):
        yield at.becomes(str(code == "False"), 1.5)
    elif isinstance(at.node, cst.SimpleString):
        if len(code) < 12 and not isinstance(at.parent, cst.Expr) and "inf" not in code:
            others = re.findall(r"""(?<!\w)(?:"\w{1,9}"|'\w{1,9}')""", at.file.text)
            yield from (at.becomes(other, 3) for other in list(dict.fromkeys(others))[:8])
    elif "inf" in code.lower():
        negated = re.sub("-", "", code) if "-" in code else f"-{code}"
        yield at.becomes(negated, 1, Binds.SIGN)
        yield at.becomes("0", 3)
    else:
        yield from _wrong_number(at)


def _wrong_number(at: Expression) -> Iterator[Edit]:
    value = float(ast.literal_eval(f"({at.code})"))
    costs = {float(number): cost for number, cost in _NUMBERS.items()}
    costs |= {value + 1: 2, value - 1: 2} if value.is_integer() else {}
    costs[-value] = 1.2 if value < 0 else 1.8
    for number, cost in costs.items():
        if number != value:
            text = f"{number + 0.0}" if "." in at.code else f"{number + 0.0:g}"
            yield at.becomes(text, cost, Binds.SIGN)
    if isinstance(at.parent, cst.Assign | cst.Return | cst.IfExp):
        yield from (at.becomes(infinity, 2) for infinity in _INFINITIES)
    for name in at.site.having("number"):
        yield at.becomes(name, 4.2 + at.site.distance(name))
    yield from (at.becomes(player, 3.5 + cost) for player, cost in at.site.players)
    if value == 1 and isinstance(at.parent, cst.Assign):
        for same, cost in at.site.same_player:
            yield at.becomes(f"1 if {same} else -1", 3 + cost, Binds.CHOICE)


def _extra_operand(at: Expression, node: cst.BinaryOperation) -> Iterator[Edit]:
    for kept, dropped in ((node.left, node.right), (node.right, node.left)):
        if not is_constant(kept):
            small = is_constant(dropped) or dotted(dropped)
            yield at.becomes_part(kept, 1.5 if is_constant(dropped) else 2.2 if small else 3)
    if isinstance(node.operator, cst.Subtract) and is_constant(node.left):
        yield at.becomes(f"-{at.within(Binds.SIGN, node.right)}", 2, Binds.SIGN)
    if not isinstance(node.operator, cst.Add | cst.Multiply):
        yield from at.swapping([node.left, node.right], 2.2)


def _wrong_grouping(at: Expression, node: cst.BinaryOperation) -> Iterator[Edit]:
    """A parenthesis that closes too early or too late, or a pair that is missing or needless."""
    file, left = at.file, node.left
    if node.lpar and isinstance(at.parent, cst.BinaryOperation):
        yield Edit(*file.outer_span(node), at.code, 2.5, file.line_of(node))
    middle, end = file.outer_span(left)[1], file.span(node)[1]
    rest = file.text[middle:end]
    if not rest.strip() or "\n" in rest:
        return
    # `a / b + c` for `a / (b + c)`, and `f(a) / b` for `f(a / b)`, however deep `a` lies.
    inner: cst.BaseExpression = left
    while isinstance(inner, cst.BinaryOperation) and not inner.lpar:
        inner = inner.right
        if binds(node) < binds(file.parent(inner)):
            start = file.outer_span(inner)[0]
            yield Edit(start, end, f"({file.text[start:end]})", 2.2, file.line_of(inner))
    if inner.rpar or isinstance(inner, cst.Call):
        yield Edit(middle - 1, end, f"{rest})", 2, file.line_of(inner))
    if isinstance(node.right, cst.BinaryOperation) and binds(node.right) > binds(node):
        start, end = file.span(node)[0], file.outer_span(node.right.left)[1]
        yield Edit(start, end, f"({file.text[start:end]})", 2.5, file.line_of(node))
    closer = file.outer_span(node)[1] - bool(node.rpar)
    if file.text[closer : closer + 1] == ")" and (node.rpar or isinstance(at.parent, cst.Arg)):
        yield Edit(middle, closer + 1, f"){rest}", 2.2, file.line_of(node))


def _wrong_index(at: Expression, node: cst.Subscript) -> Iterator[Edit]:
    index, owner = node.slice[0].slice, at.within(Binds.ATOM, node.value)
    if isinstance(index, cst.Slice):
        yield at.becomes_part(node.value, 1)
        return
    inside = at.file.code(index)
    if at.code in at.site.entries:
        for entry, cost in at.site.entries.items():
            yield at.becomes(entry, 2 + cost + (is_count(entry) != is_count(at.code)) / 2)
    if at.is_whole:
        yield at.becomes(f"{owner}.pop({'' if inside == '-1' else inside})", 2)
    if is_constant(getattr(index, "value", index)):
        choose = at.site.scope.function_called("choice")
        random = [f"{name}.choice" for name in at.site.having("type:Random")]
        for chooser in random or filter(None, [choose]):
            yield at.becomes(f"{chooser}({owner})", 2.5)
