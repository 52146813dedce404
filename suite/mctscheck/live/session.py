"""A live engine, beside the suite's own record of its game, versions and tree."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mctscheck.adapters.handed import watch
from mctscheck.adapters.watched import Hook
from mctscheck.cases import Case, Position, Search, Step
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import RuleBroken, Symptom
from mctscheck.observe.reading import tree_at
from mctscheck.observe.trees import ObservedNode
from mctscheck_spec.needs import Need


class Abandoned(Exception):
    """The engine did what a should-rule forbids, and its state is now unknown."""


class Session:
    def __init__(self, subject: Subject, start: Search) -> None:
        self.subject, self.start = subject, start
        # A game of its own, since a faulty engine's thread may outlive the session.
        self.game = watch(start.position.game, subject.declared.discount)
        self.position: Position = start.position
        self.steps: list[Step] = []
        self.story: list[str] = []
        self.arose: Counter[str] = Counter()
        """By rule, how often its situation really came about."""
        self.exact_budget = False
        """Whether stopping early is held against the engine, as only a should-rule does."""
        self.looks = True
        """Whether trees are read."""
        self.tree: ObservedNode | None = None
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
        return need in self.subject.harness.engine.offers

    def note(self, rule: str, effect: str) -> None:
        self.arose[rule] += 1
        self.subject.harness.effects[effect] += 1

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
            with self.subject.harness.guard(self.case(rule), self.game, iterations):
                yield
        finally:
            self.game.hook = None

    @contextmanager
    def blame_last_operation(self, rule: str) -> Iterator[None]:
        """Around a check that fresh trees meet: a cancel or a move must have spoilt this one."""
        try:
            yield
        except RuleBroken as error:
            rule = error.failure.rule or rule
            if self.suspect is None:
                raise error.amended(rule=rule) from error.__cause__
            # A change of view can spoil only the totals.
            lost = self.suspect == "reroot.view" and rule != "tree.values"
            rule = "reroot.keep" if lost else self.suspect
            raise error.amended(rule=rule, symptom=Symptom.AFTER_AN_OPERATION) from error.__cause__

    def look(self, returned: object = None) -> ObservedNode | None:
        """The engine's tree, as `tree()` shows it, or else the last answer."""
        if not self.looks or self.game.hidden:
            return None
        with self.blame_last_operation("tree.shape"):
            with self.calling("engine.answers"):
                shows = hasattr(self.live, "tree")
                exported = self.live.tree() if shows else getattr(returned, "tree", None)
            return None if exported is None else self.read(exported)

    def read(self, exported: object) -> ObservedNode:
        return tree_at(self.position, exported).counted_from(self.subject.habits.first_count).root
