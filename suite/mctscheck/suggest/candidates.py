"""Every edit that is worth trying, the likeliest first."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from mctscheck.suggest.expression import Expression
from mctscheck.suggest.insertions import commented_out, missing_in
from mctscheck.suggest.moves import is_remark, misplaced_in, wrong_effect
from mctscheck.suggest.omissions import missing_copy, omissions_in
from mctscheck.suggest.scope import Project, Scope
from mctscheck.suggest.site import Site, site_at
from mctscheck.suggest.slips import slips_in, wrong_name, wrong_operator
from mctscheck.suggest.source import Edit, SourceFile, called, find, is_target, words
from mctscheck.suggest.suspicion import Suspicion

# Work that is done and never used is a strong hint, and an edit that wastes work is a poor mend.
_USES_THE_UNUSED, _LEAVES_UNUSED = -2.0, 1.5


class Candidate(NamedTuple):
    cost: float
    file: SourceFile
    edit: Edit

    @property
    def edited(self) -> bytes:
        return self.file.edited(self.edit)


def candidates(project: Project, suspicion: Suspicion) -> list[Candidate]:
    best: dict[tuple[str, int, int, str], Candidate] = {}
    for scope, edit in _edits(project, mends_the_game=suspicion.blames_the_game):
        file = scope.file
        old = file.text[edit.start : edit.end]
        doubt = suspicion.cost(scope, edit.line)
        if doubt is not None and old != edit.text:
            cost = edit.cost + doubt + _cost_of_use(scope, old, edit.text)
            key = (file.path, edit.start, edit.end, edit.text)
            if key not in best or cost < best[key].cost:
                best[key] = Candidate(cost, file, edit)
    return sorted(best.values(), key=lambda candidate: candidate.cost)


def _edits(project: Project, mends_the_game: bool) -> Iterator[tuple[Scope, Edit]]:
    for scope in project.scopes:
        edits = _copies(scope) if mends_the_game else _edits_of(scope)
        yield from ((scope, edit) for edit in edits)


def _copies(scope: Scope) -> Iterator[Edit]:
    """Any other edit of a game's rules would make it another game."""
    for at in _expressions(scope):
        yield from missing_copy(at)
    for block in find(scope.function.body, cst.IndentedBlock):
        yield from missing_in(scope, block, only_copies=True)


def _edits_of(scope: Scope) -> Iterator[Edit]:
    for at in _expressions(scope):
        if is_target(at.file, at.node):
            yield from wrong_name(at) if at.name else ()
            if isinstance(at.parent, cst.AugAssign):
                yield from wrong_operator(at.parent.operator, at)
        else:
            yield from slips_in(at)
            yield from omissions_in(at)
    for block in find(scope.function.body, cst.IndentedBlock):
        yield from misplaced_in(scope, block)
        yield from missing_in(scope, block)
    for small in find(scope.function.body, cst.BaseSmallStatement):
        yield from wrong_effect(scope, small)
    yield from commented_out(scope)
    for value in scope.settings:
        for node in find(value, cst.BaseExpression):
            yield from slips_in(Expression(scope.file, node, Site(scope, [])))


def _expressions(scope: Scope) -> Iterator[Expression]:
    file = scope.file
    for node in find(scope.function.body, cst.BaseExpression):
        parent = file.parent(node)
        if node is getattr(parent, "attr", None) or node is getattr(parent, "keyword", None):
            continue
        above = list(file.above(node))
        statement = next(each for each in above if isinstance(each, cst.BaseStatement))
        inert = (cst.Annotation, cst.FormattedString, cst.Param, cst.ExceptHandler)
        if isinstance(parent, inert) or is_remark(statement) or "adapter" in map(called, above):
            continue
        lines = file.lines_of(statement)
        if isinstance(body := getattr(statement, "body", None), cst.IndentedBlock):
            lines = range(min(lines.start, file.line_of(node)), file.line_of(body.body[0]))
            lines = lines if file.line_of(node) in lines else file.lines_of(node)
        yield Expression(file, node, site_at(scope, lines))


def _cost_of_use(scope: Scope, old: str, new: str) -> float:
    before, after = Counter(words(old)), Counter(words(re.sub(r"[\w.]+ [-+]?= ", "", new)))
    gains = any(name not in before and scope.is_unread(name) for name in after)
    kept = words(new)
    loses = any(name not in kept and scope.is_read_once(name) for name in before)
    return _USES_THE_UNUSED * gains + _LEAVES_UNUSED * loses
