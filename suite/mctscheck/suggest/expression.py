"""One expression in its place, and how to write another there with the right parentheses."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import libcst as cst

from mctscheck.suggest.scope import is_count
from mctscheck.suggest.site import Site
from mctscheck.suggest.source import Edit, SourceFile, called, dotted

_NO_VALUES = {
    *("len", "range", "list", "dict", "set", "tuple", "zip", "enumerate", "reversed", "sorted"),
    *("actions", "apply", "choice", "pop", "copy", "deepcopy", "isinstance", "items", "values"),
    *("keys", "log", "sqrt", "export_tree", "randrange", "randint"),
}


class Binds(IntEnum):
    """How tightly an expression holds together."""

    CHOICE = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    BITS = 5
    SUM = 6
    PRODUCT = 7
    SIGN = 8
    POWER = 9
    ATOM = 10


def binds(node: cst.CSTNode) -> Binds:
    match node:
        case cst.BinaryOperation(operator=cst.Add() | cst.Subtract()):
            return Binds.SUM
        case cst.BinaryOperation(operator=cst.Multiply() | cst.Divide() | cst.FloorDivide()):
            return Binds.PRODUCT
        case cst.BinaryOperation(operator=operator):
            by_operator = {cst.Power: Binds.POWER, cst.Modulo: Binds.PRODUCT}
            return by_operator.get(type(operator), Binds.BITS)
        case cst.UnaryOperation(operator=operator):
            return Binds.NOT if isinstance(operator, cst.Not) else Binds.SIGN
        case cst.BooleanOperation(operator=operator):
            return Binds.AND if isinstance(operator, cst.And) else Binds.OR
        case cst.Comparison():
            return Binds.COMPARISON
        case cst.IfExp() | cst.Lambda() | cst.NamedExpr():
            return Binds.CHOICE
    return Binds.ATOM


class Expression:
    def __init__(self, file: SourceFile, node: cst.BaseExpression, site: Site) -> None:
        self.file, self.node, self.site = file, node, site
        self.parent = file.parent(node)
        self.code = file.code(node)
        self.name = dotted(node)
        self.traits = site.traits(self.name)

    def becomes(self, text: str, cost: float, holds: Binds = Binds.ATOM) -> Edit:
        """`holds` is how tightly `text` holds together."""
        bare = self.node.lpar or holds >= self._must_hold
        return self.file.replacing(self.node, text if bare else f"({text})", cost)

    def becomes_part(self, part: cst.BaseExpression, cost: float) -> Edit:
        return self.becomes(self.file.code(part), cost, binds(part))

    def swapping(self, parts: list[cst.BaseExpression], cost: float) -> Iterator[Edit]:
        text = self.file.text
        for first, second in pairwise(parts[:5]):
            (a, b), (c, d) = self.file.outer_span(first), self.file.outer_span(second)
            yield Edit(a, d, text[c:d] + text[b:c] + text[a:b], cost, self.file.line_of(first))

    def within(self, outer: Binds, part: cst.BaseExpression | None = None) -> str:
        """Its code, or a part's, as an operand of an operator that binds so tightly."""
        node = part or self.node
        code = self.file.code(node)
        return code if binds(node) >= outer else f"({code})"

    @cached_property
    def _must_hold(self) -> int:
        parent = self.parent
        if isinstance(parent, cst.BinaryOperation):
            return binds(parent) + (parent.right is self.node)
        if isinstance(parent, cst.UnaryOperation | cst.BooleanOperation):
            return binds(parent)
        if isinstance(parent, cst.Comparison | cst.ComparisonTarget):
            return Binds.BITS
        if isinstance(parent, cst.IfExp | cst.CompFor | cst.CompIf):
            return Binds.OR
        return Binds.ATOM if self.is_owner else Binds.CHOICE

    @property
    def is_owner(self) -> bool:
        """Whether a dot, an index or a call follows it."""
        return isinstance(self.parent, cst.Attribute | cst.Subscript | cst.Call)

    @property
    def is_test(self) -> bool:
        return getattr(self.parent, "test", None) is self.node or isinstance(
            self.parent, cst.BooleanOperation
        )

    @property
    def is_whole(self) -> bool:
        """Whether it is all that is assigned, returned or passed."""
        return not isinstance(self.parent, cst.BaseExpression) or isinstance(
            self.parent, cst.Lambda
        )

    @property
    def is_count(self) -> bool:
        in_table = self.code in self.site.entries and is_count(self.code)
        return in_table or self.name in self.site.counts or called(self.node) in ("len", "sum")

    @cached_property
    def may_be_a_value(self) -> bool:
        """Whether it may be an outcome, a total or a score: something that has a view."""
        node = self.node
        if self.is_owner or self.is_test or isinstance(self.parent, cst.Expr | cst.Index):
            return False
        if self.name:
            return self.name in self.site.values or ("." in self.name and not self.traits)
        if isinstance(node, cst.Call):
            if called(node) in _NO_VALUES or called(node)[:1].isupper():
                return False
            return "number" in self._held if self._held else True
        if isinstance(node, cst.UnaryOperation):
            return isinstance(node.operator, cst.Minus)
        if isinstance(node, cst.BinaryOperation | cst.Subscript | cst.IfExp | cst.Attribute):
            return "number" in self._held if self._held else True
        return False

    @cached_property
    def _held(self) -> set[str]:
        """The traits of the name that it is assigned to, if any."""
        if isinstance(self.parent, cst.Assign):
            return self.site.traits(dotted(self.parent.targets[0].target))
        return set()
