"""How a check says that a rule is broken, or that it cannot be judged."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from mctscheck.cases import Case, Position

if TYPE_CHECKING:
    from mctscheck.checks.shown import Shown


@dataclass(eq=False)
class Violation(Exception):
    summary: str
    cause: str | None = None
    evidence: tuple[str, ...] = ()
    node: "Shown | None" = None
    """The wrong node; the picture is of its tree."""
    position: Position | None = None
    move: int | None = None
    """Without a node: the picture is of `position`, with this move marked."""
    rule: str | None = None
    """The broken rule, where it is not the one that was being checked."""
    case: Case | None = None
    """What shows it, where that is not the case that was being judged."""
    steps: tuple[str, ...] = ()
    signature: str | None = None
    """A known pattern of evidence, which the diagnosis can weigh."""


class Unjudged(Exception):
    """The rule cannot be judged on this engine. The message says what would open it."""
