"""The record of one search."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import Struct

from mctscheck.cases import Case, Position
from mctscheck.observe.failures import RuleBroken, Symptom
from mctscheck.observe.reading import tree_at
from mctscheck.observe.transcripts import Transcript
from mctscheck.observe.trees import ObservedNode


class Digest(Struct, frozen=True):
    """What another process can compare of an answer."""

    action: int | None
    visits: float
    """Of the root's children; 0 without a tree."""
    tree: int
    """A checksum."""


@dataclass(frozen=True)
class Answer:
    position: Position
    action: int | None
    exported: Any
    """The tree as the engine gave it. Reading it takes time, so that waits until a rule asks."""
    calls: int
    """The game calls that the engine made."""
    case: Case
    transcript: Transcript | None = None
    """Kept for an engine that samples its children, and for no other. So are the next two."""
    line: tuple[int, ...] | None = None
    value: float | None = None
    first_count: Callable[[], int] = int
    """What the engine's N starts at. Finding that out takes searches, so it waits too."""

    @cached_property
    def root(self) -> ObservedNode | None:
        if self.exported is None:
            return None
        try:
            tree = tree_at(self.position, self.exported, sampled=bool(self.transcript))
        except RuleBroken as error:
            raise met_in(self.case, error) from None
        return tree.counted_from(self.first_count()).root

    @property
    def digest(self) -> Digest:
        if self.root is None:
            return Digest(self.action, 0, 0)
        # As the engine counts, since a new process knows nothing of its habits.
        first = self.root.tree.first_count
        nodes = [(node.action, float(node.n + first), node.w) for node in self.root.walk()[1:]]
        visits = self.root.passed_down + first * len(self.root.children or ())
        return Digest(self.action, visits, zlib.crc32(repr(nodes).encode()))


def met_in(case: Case, error: RuleBroken) -> RuleBroken:
    """Tie trouble in a call of the engine to the case that made the call.

    An ordinary call is made under engine.answers, and the trouble keeps any rule that it names.
    A call under another rule, such as a budget of 0 under move.fallback, asks for something that
    sound engines need not handle. There, all trouble breaks that rule alone.
    """
    named = error.failure.rule
    rule = named if named and case.rule == "engine.answers" else case.rule
    position = error.failure.position or case.searches[0].position
    if rule == "move.terminal":  # What went wrong at a finished root says nothing about the leaves.
        error = error.amended(symptom=Symptom.PLAIN)
    return error.amended(rule=rule, case=Case(rule, case.searches, case.steps), position=position)
