"""What the suite infers about an engine from a few searches."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from mctscheck.cases import Search
from mctscheck.checks.conventions import CONVENTIONS, Convention, with_totals
from mctscheck.checks.shown import Shown
from mctscheck.checks.steps import continues
from mctscheck.checks.violation import Violation

if TYPE_CHECKING:
    from mctscheck.checks.bench import Bench


class Habits:
    """Each habit is found on first use."""

    def __init__(self, bench: "Bench") -> None:
        self.bench = bench

    @cached_property
    def trees(self) -> list[Shown]:
        answers = map(self.bench.recall, self.bench.probes.survey())
        return [answer.tree for answer in answers if answer.tree]

    @cached_property
    def shows_tree(self) -> bool:
        return any(tree.children is not None for tree in self.trees)

    @cached_property
    def shows_totals(self) -> bool:
        return bool(with_totals(self.trees))

    @cached_property
    def uses_board(self) -> bool:
        search = self.bench.probes.survey()[0]
        with suppress(Violation):  # rollout.restores meets it again, and may know why.
            self.bench.search(search)
        return bool(self.bench.watch(self.bench.suited(search).position.game).boards)

    @cached_property
    def calls_game(self) -> bool:
        """False for an engine that reads the table, or has its own board."""
        return self.bench.recall(self.bench.probes.survey()[0]).calls > 0

    @cached_property
    def samples_an_iteration(self) -> int:
        """The payoffs and estimates that one iteration asks for, far from the end of the game."""
        [search] = self.bench.probes.noisy(1)
        calls: list[str] = []
        self.bench.search(search, hook=lambda method, _: calls.append(method))
        return max(1, round((calls.count("payoff") + calls.count("evaluate")) / search.iterations))

    @cached_property
    def conventions(self) -> list[Convention]:
        nodes = with_totals(self.trees)
        return [each for each in CONVENTIONS if each.fits(nodes)] if nodes else []

    @cached_property
    def leaves_empty_children(self) -> bool:
        return any(node.n == 0 for tree in self.trees for node in tree.walk()[1:])

    @cached_property
    def own_samples(self) -> float:
        """The most samples that an unsolved node with children was seen to keep for itself."""
        nodes = [node for tree in self.trees for node in tree.walk()]
        return max((n.own for n in nodes if n.visited and not n.provable), default=1)

    @cached_property
    def transposes(self) -> bool:
        """Whether lines that meet share their statistics."""
        if "transpositions" in self.bench.declared.supports:
            return True
        meeting, apart = self.bench.probes.diamond()
        reading = self.bench.recall(meeting).reading
        if reading is None:
            return False
        return reading.shares or (
            _overdrawn(reading.root) and not _overdrawn(self.bench.tree(apart))
        )

    @cached_property
    def repeats(self) -> bool:
        """Whether the seed fixes the result, within one process."""
        searches = self.bench.probes.noisy(4)
        return all(self.bench.recall(s).digest == self.bench.search(s).digest for s in searches)

    @cached_property
    def extends(self) -> bool:
        """Whether a larger budget continues the very search of a smaller one."""
        if not (self.shows_tree and self.repeats):
            return False
        return all(
            continues(
                self.bench.tree(search),
                self.bench.tree(Search(search.position, search.iterations + 1, search.seed)),
            )
            for search in self.bench.probes.noisy(16)
        )

    def describe(self) -> dict[str, str]:
        described = {"players": "one"} if self.bench.alone else {}
        if not self.shows_tree:
            return described | {"shows": "its move only"}
        nodes = [node for tree in self.trees for node in tree.walk()[1:]]
        deep = any(node.children for node in nodes)
        described["shows"] = "its tree" if deep else "the root's children"
        if self.shows_totals:
            first = self.conventions[0] if self.conventions else None
            described["view"] = first.view if first else "none fits"
            described["scale"] = first.scale if first else "none fits"
        described["expansion"] = self._expansion()
        if self.transposes:
            described["transpositions"] = "lines that meet share their statistics"
        described["seed"] = "fixes the result" if self.repeats else "does not fix the result"
        return described

    def _expansion(self) -> str:
        if self.leaves_empty_children:
            return "all children at once"
        if any(len(tree.walk()) > tree.n + 2 for tree in self.trees):
            return "several nodes an iteration"
        delay = f", after {self.own_samples:g} visits" if self.own_samples > 1 else ""
        return f"one child at a time{delay}"


def _overdrawn(tree: Shown) -> bool:
    return any(node.own < -(node is tree) for node in tree.walk())
