"""Edits of whole statements that are there: one too many, of the wrong kind, or out of place."""

import re
from collections.abc import Iterator, Sequence

import libcst as cst

from mctscheck.suggest.scope import Scope
from mctscheck.suggest.site import site_at
from mctscheck.suggest.source import Edit, SourceFile, called, dotted, words

_FARTHEST = 4


def misplaced_in(scope: Scope, block: cst.IndentedBlock) -> Iterator[Edit]:
    file, body = scope.file, block.body
    for index, statement in enumerate(body):
        if isinstance(statement, cst.FunctionDef | cst.ClassDef) or is_remark(statement):
            continue
        yield from _one_too_many(file, statement, alone=len(body) == 1)
        yield from _out_of_order(file, body, index)
        yield from _in_the_wrong_block(file, body, index)
        if isinstance(statement, cst.SimpleStatementLine):
            yield from _unguarded(scope, statement)
        yield from _wrong_keyword(scope, statement)


def is_remark(statement: cst.CSTNode) -> bool:
    """A docstring, or a line that only tells somebody something."""
    if not isinstance(statement, cst.SimpleStatementLine):
        return False
    first = statement.body[0]
    return isinstance(first, cst.Assert | cst.Raise | cst.Import | cst.ImportFrom) or (
        isinstance(first, cst.Expr)
        and called(first.value) in ("", "print", "debug", "info", "warning", "write")
    )


def _blocks_of(statement: cst.CSTNode) -> Iterator[cst.IndentedBlock]:
    if isinstance(body := getattr(statement, "body", None), cst.IndentedBlock):
        yield body
    if orelse := getattr(statement, "orelse", None):
        yield from _blocks_of(orelse)


def _one_too_many(file: SourceFile, statement: cst.BaseStatement, alone: bool) -> Iterator[Edit]:
    lines, indent = file.lines_of(statement), file.indent_of(statement)
    jumps = re.search(r"\b(break|continue)\s*$", file.code(statement))
    nothing = f"{indent}pass{file.newline}" if alone else ""
    yield file.replacing_lines(lines, nothing, (1.5 if jumps else 2.5) + alone + (len(lines) > 2))
    if isinstance(statement, cst.If | cst.For | cst.While):
        for block in _blocks_of(statement):
            inner = file.block(file.lines_of(block), file.indent_of(block.body[0]), indent)
            yield file.replacing_lines(lines, inner, 2.8 if isinstance(statement, cst.If) else 4)


def _out_of_order(
    file: SourceFile, body: Sequence[cst.BaseStatement], index: int
) -> Iterator[Edit]:
    own = file.lines_of(body[index])
    for other in range(max(0, index - _FARTHEST), min(len(body), index + _FARTHEST + 1)):
        theirs = file.lines_of(body[other])
        if other == index or other == index - 1 or is_remark(body[other]):
            continue
        related = set(words(file.code(body[index]))) & set(words(file.code(body[other])))
        cost = (2 if related else 4) + 0.6 * abs(other - index)
        yield _moved(file, own, theirs.stop if other > index else theirs.start, "", "", cost)


def _in_the_wrong_block(
    file: SourceFile, body: Sequence[cst.BaseStatement], index: int
) -> Iterator[Edit]:
    statement = body[index]
    lines, outer = file.lines_of(statement), file.indent_of(statement)
    if isinstance(statement, cst.FunctionDef | cst.ClassDef):
        return
    for block in _blocks_of(statement):
        inside, inner = file.lines_of(block), file.indent_of(block.body[0])
        for place, each in enumerate(block.body if len(block.body) > 1 else ()):
            own, is_last = file.lines_of(each), each is block.body[-1]
            yield _moved(file, own, lines.stop, inner, outer, 1.5 if is_last else 3)
            yield _moved(file, own, lines.start, inner, outer, 3.5 if place else 2.2)
            if place and not is_last:
                yield _moved(file, range(own.start, inside.stop), lines.stop, inner, outer, 2.5)
        after, before = body[index + 1 : index + 4], body[max(0, index - 3) : index]
        for gap, each in enumerate(after):
            own = file.lines_of(each)
            yield _moved(file, own, inside.stop, outer, inner, 1.5 + 1.5 * gap)
            yield _moved(file, own, inside.start, outer, inner, 3.5 + gap)
            if gap:
                several = range(file.line_of(after[0]), own.stop)
                yield _moved(file, several, inside.stop, outer, inner, 2.5 + 0.5 * gap)
        for gap, each in enumerate(reversed(before)):
            if not is_remark(each):
                yield _moved(file, file.lines_of(each), inside.start, outer, inner, 2 + 0.5 * gap)
                yield _moved(file, file.lines_of(each), inside.stop, outer, inner, 3.5 + gap)


def _moved(file: SourceFile, lines: range, to: int, old: str, new: str, cost: float) -> Edit:
    """Those lines, indented anew, in front of the line `to`."""
    moved = file.block(lines, old, new)
    if to >= lines.stop:
        text = file.block(range(lines.stop, to)) + moved
        return file.replacing_lines(range(lines.start, to), text, cost)
    text = moved + file.block(range(to, lines.start))
    return file.replacing_lines(range(to, lines.stop), text, cost, at=lines.start)


def _unguarded(scope: Scope, statement: cst.SimpleStatementLine) -> Iterator[Edit]:
    file = scope.file
    lines, indent = file.lines_of(statement), file.indent_of(statement)
    site, inner = site_at(scope, lines), file.block(lines, indent, indent + file.step)
    tests = [(f"{sign}{test}", cost) for test, cost in site.conditions for sign in ("", "not ")]
    if any(name in file.code(statement) for name in site.values):
        for same, cost in site.same_player:
            tests += [(same, cost - 1), (same.replace("==", "!="), cost - 1)]
    for test, cost in tests:
        yield file.replacing_lines(lines, f"{indent}if {test}:{file.newline}{inner}", 5 + cost)


def _wrong_keyword(scope: Scope, statement: cst.BaseStatement) -> Iterator[Edit]:
    file, start = scope.file, scope.file.span(statement)[0]
    line, code = file.line_of(statement), file.code(statement)
    for written, meant, cost in (
        ("if", "while", 1.8),
        ("while", "if", 2.5),
        ("break", "continue", 2),
        ("continue", "break", 2),
        ("break", "return", 2),
        ("continue", "return", 2.5),
        ("return", "break", 3),
    ):
        if re.match(rf"{written}\b", code):
            yield Edit(start, start + len(written), meant, cost, line)
    if isinstance(statement, cst.For):
        # A loop that stops after so many steps, where it should go on to the end.
        end = file.outer_span(statement.iter)[1]
        if called(statement.iter) == "range":
            yield Edit(start, end, "while True", 4, line)
    if isinstance(statement, cst.If) and isinstance(branch := statement.orelse, cst.If | cst.Else):
        begin = file.offset(file.line_of(branch)) + len(file.indent_of(statement))
        if file.text.startswith("elif", begin):
            yield Edit(begin, begin + 4, "if", 3, file.line_of(branch))
    if isinstance(statement, cst.If) and not statement.orelse:
        yield Edit(start, start, "el", 3.5, line)


def wrong_effect(scope: Scope, small: cst.BaseSmallStatement) -> Iterator[Edit]:
    """A value that is overwritten and should be added to, or that is thrown away."""
    file, code = scope.file, scope.file.code(small)
    site = site_at(scope, file.lines_of(small))
    if isinstance(small, cst.Assign) and len(small.targets) == 1:
        target = small.targets[0].target
        traits = site.traits(dotted(target))
        if "number" in traits or not traits:
            start, end = file.span(target)[1], file.outer_span(small.value)[0]
            stays = not isinstance(target, cst.Name) and scope.function.name.value != "__init__"
            for operator, cost in (("+=", 1 if stays else 3.5), ("-=", 3.5), ("*=", 3.5)):
                yield Edit(start, end, f" {operator} ", cost, file.line_of(small))
    if isinstance(small, cst.Expr) and isinstance(small.value, cst.Call):
        yield file.replacing(small, f"return {code}", 3)
        for name in site.names:
            if "." not in name and "function" not in site.traits(name):
                yield file.replacing(small, f"{name} = {code}", 2.5 if name in words(code) else 4.5)
