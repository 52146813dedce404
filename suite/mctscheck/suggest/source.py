"""One of the user's files: its syntax tree, and edits that leave all its other text as it is."""

import io
import re
import tokenize
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, cast

import libcst as cst
from libcst.metadata import MetadataWrapper, ParentNodeProvider, PositionProvider


class Edit(NamedTuple):
    """`text` in place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str
    cost: float
    """How far-fetched it is: each unit makes it about half as likely to be the mend."""
    line: int


class SourceFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self.original = Path(path).read_bytes()
        self._encoding, _ = tokenize.detect_encoding(io.BytesIO(self.original).readline)
        self.text = self.original.decode(self._encoding)
        self.lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", self.text)
        self._offsets = [0, *accumulate(map(len, self.lines))]
        wrapper = MetadataWrapper(cst.parse_module(self.text), unsafe_skip_copy=True)
        self.module = wrapper.module
        self.newline, self.step = self.module.default_newline, self.module.default_indent
        self._ranges = wrapper.resolve(PositionProvider)
        self._parents = wrapper.resolve(ParentNodeProvider)

    def edited(self, edit: Edit) -> bytes:
        text = self.text[: edit.start] + edit.text + self.text[edit.end :]
        return text.encode(self._encoding)

    @cached_property
    def outside_functions(self) -> list[cst.Assign]:
        """The assignments of the module and of its classes."""
        classes = [each.body for each in self.module.body if isinstance(each, cst.ClassDef)]
        return [each for holder in (self.module, *classes) for each in find(holder, cst.Assign)]

    def parent(self, node: cst.CSTNode) -> cst.CSTNode:
        return self._parents[node]

    def above(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node is not self.module:
            node = self._parents[node]
            yield node

    def class_of(self, function: cst.FunctionDef) -> cst.ClassDef | None:
        holder = self._parents.get(self._parents[function])
        return holder if isinstance(holder, cst.ClassDef) else None

    def line_of(self, node: cst.CSTNode) -> int:
        return self._ranges[node].start.line

    def lines_of(self, node: cst.CSTNode) -> range:
        return range(self.line_of(node), self._ranges[node].end.line + 1)

    def offset(self, line: int) -> int:
        """Where that line starts."""
        return self._offsets[min(line, len(self._offsets)) - 1]

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        """Without the parentheses around it."""
        start, end = self._ranges[node].start, self._ranges[node].end
        return self.offset(start.line) + start.column, self.offset(end.line) + end.column

    def outer_span(self, node: cst.BaseExpression) -> tuple[int, int]:
        if not node.lpar:
            return self.span(node)
        return self.span(node.lpar[0])[0], self.span(node.rpar[-1])[1]

    def code(self, node: cst.CSTNode) -> str:
        return self.text[slice(*self.span(node))]

    def indent_of(self, node: cst.CSTNode) -> str:
        return self.text[self.offset(self.line_of(node)) : self.span(node)[0]]

    def replacing(self, node: cst.CSTNode, text: str, cost: float) -> Edit:
        return Edit(*self.span(node), text, cost, self.line_of(node))

    def replacing_lines(self, lines: range, text: str, cost: float, at: int | None = None) -> Edit:
        """`text` is whole lines. With an empty range, they go before the line where it starts."""
        start, end = self.offset(lines.start), self.offset(lines.stop)
        if start and self.text[start - 1] not in "\r\n":
            text = self.newline + text
        return Edit(start, end, text, cost, at or lines.start)

    def block(self, lines: range, old: str = "", new: str = "") -> str:
        """Those lines, with the indentation `old` changed to `new`."""
        ended = (
            line if line[-1] in "\r\n" else line + self.newline
            for line in self.lines[lines.start - 1 : lines.stop - 1]
        )
        return "".join(
            new + line[len(old) :] if line.startswith(old) and line.strip() else line
            for line in ended
        )


def find[Kind: cst.CSTNode](node: cst.CSTNode, kind: Callable[..., Kind]) -> Iterator[Kind]:
    """The nodes of that kind at or below `node`, but none in the functions that it holds."""
    if isinstance(node, cast(type, kind)):  # mypy takes no abstract class for a `type[Kind]`.
        yield cast(Kind, node)
    for child in node.children:
        if not isinstance(child, cst.FunctionDef | cst.ClassDef):
            yield from find(child, kind)


def functions_in(node: cst.CSTNode) -> Iterator[cst.FunctionDef]:
    for child in node.children:
        if isinstance(child, cst.FunctionDef):
            yield child
        if not isinstance(child, cst.BaseExpression | cst.SimpleStatementLine):
            yield from functions_in(child)


def dotted(node: cst.CSTNode) -> str | None:
    """`node.parent.visits` as text; None for anything but a name and its attributes."""
    if isinstance(node, cst.Attribute):
        owner = dotted(node.value)
        return owner and f"{owner}.{node.attr.value}"
    return node.value if isinstance(node, cst.Name) else None


def called(node: cst.CSTNode) -> str:
    """The last name of what a call calls; empty if `node` is no call."""
    if not isinstance(node, cst.Call):
        return ""
    last = node.func.attr if isinstance(node.func, cst.Attribute) else node.func
    return last.value if isinstance(last, cst.Name) else ""


def words(code: str) -> list[str]:
    return re.findall(r"[^\W\d]\w*", code)


def is_target(file: SourceFile, node: cst.CSTNode) -> bool:
    """Whether the expression is given a value there."""
    parent = file.parent(node)
    if isinstance(parent, cst.Element):
        return is_target(file, file.parent(parent))
    return getattr(parent, "target", None) is node


def is_constant(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.UnaryOperation) and isinstance(node.operator, cst.Minus):
        node = node.expression
    is_flag = isinstance(node, cst.Name) and node.value in ("True", "False")
    return is_flag or isinstance(node, cst.Integer | cst.Float | cst.SimpleString)
