"""A live engine, beside the suite's own record of its game, versions and tree."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mctscheck.adapters.watched import Hook, WatchedGame
from mctscheck.cases import Case, Position, Search, Step
from mctscheck.checks.bench import Bench
from mctscheck.checks.shown import Reading, Shown
from mctscheck.checks.violation import Violation
from mctscheck_spec.needs import Need

_CAUSES = {
    "cancel.atomic": "An abandoned iteration leaves a trace. Change nothing, the untried actions "
    "included, until the outcome is known; then back up the whole path without a check.",
    "budget.deadline": "An iteration that runs out of time leaves a trace. Finish it, or drop it.",
    "reroot.keep": "The new root must be the played move's child, with all that lies below it.",
    "reroot.view": "Totals and player marks must change view together, at every depth, and only "
    "if W belongs to the root player and that player has changed.",
    "reroot.mismatch": "Reuse a child only if it exists and holds the real state. Otherwise make "
    "a new root, for the player to move there.",
}


class Abandoned(Exception):
    """The engine did what a should-rule forbids, and its state is now unknown."""


class Session:
    def __init__(self, bench: Bench, start: Search) -> None:
        self.bench, self.start = bench, start
        # A game of its own, since a faulty engine's thread may outlive the session.
        self.game = WatchedGame(start.position.game)
        self.position: Position = start.position
        self.steps: list[Step] = []
        self.story: list[str] = []
        self.arose: Counter[str] = Counter()
        """By rule, how often its situation really came about."""
        self.exact_budget = False
        """Whether stopping early is held against the engine, as only a should-rule does."""
        self.looks = True
        """Whether trees are read."""
        self.tree: Shown | None = None
        """What the root must hold; None for nothing."""
        self.knows_tree = True
        self.rerooted = False
        """A subtree was kept, and has not been searched since."""
        self.suspect: str | None = None
        """The rule of the last operation that could have spoilt the tree."""
        self.versions: list[int] = []
        """All that the real game has had, the current one last."""
        self.move: int | None = None
        """The last answer, while it is for the current position."""
        self.answers: list[object] = []
        """Of the last background search."""
        self.live: Any = None

    def offers(self, need: Need) -> bool:
        return need in self.bench.engine.offers

    def note(self, rule: str, effect: str) -> None:
        self.arose[rule] += 1
        self.bench.effects[effect] += 1

    def tell(self, more: str) -> None:
        """Add what came of the current step to its line of the story."""
        self.story[-1] += f" {more}"

    def case(self, rule: str) -> Case:
        return Case(rule, (self.start,), tuple(self.steps))

    @contextmanager
    def calling(self, rule: str, iterations: int = 0, hook: Hook | None = None) -> Iterator[None]:
        """Around the engine's code. An exception or a hang there breaks `rule`."""
        self.game.hook = hook
        try:
            with self.bench.guard(self.case(rule), self.game, iterations):
                yield
        finally:
            self.game.hook = None

    @contextmanager
    def aftermath(self, rule: str) -> Iterator[None]:
        """Around a check of `rule`, which any tree meets: a suspect operation is blamed."""
        try:
            yield
        except Violation as violation:
            violation.rule = violation.rule or rule
            if suspect := self.suspect:
                if suspect == "reroot.view" and violation.rule != "tree.values":
                    suspect = "reroot.keep"
                violation.rule, violation.cause = suspect, _CAUSES[suspect]
                violation.signature = "aftermath"
            raise

    def look(self, returned: object = None) -> Shown | None:
        """The engine's tree, as `tree()` shows it, or else the last answer."""
        if not self.looks or self.game.hidden:
            return None
        with self.aftermath("tree.shape"):
            with self.calling("engine.answers"):
                shows = hasattr(self.live, "tree")
                exported = self.live.tree() if shows else getattr(returned, "tree", None)
            return None if exported is None else Reading(self.position, exported).root


def cause_of(rule: str) -> str | None:
    return _CAUSES.get(rule)
