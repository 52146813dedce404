"""Habits: harmless ways in which engines differ, which the suite infers from a few searches.

For example, one engine makes a node's children all at once, and another one at a time.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, partial

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.infer.backups import LEAST_DISCOUNT, fitting_conventions
from mctscheck.infer.conventions import SUMS, Convention, with_totals
from mctscheck.infer.planning import Planning
from mctscheck.observe.failures import RuleBroken
from mctscheck.observe.harness import Harness
from mctscheck.observe.observer import Observer
from mctscheck.observe.reading import tree_at
from mctscheck.observe.tree_diff import continues
from mctscheck.observe.trees import ObservedNode, ObservedTree
from mctscheck.probes.source import ProbeSource, without_opponent
from mctscheck_spec.build import from_sketch

_LONG_ENOUGH = 300
_LONGER_THAN_A_DEADLINE = 24


class Habits:
    """Each habit is found on first use, so that a rule costs only the searches that it needs."""

    def __init__(
        self, harness: Harness, observer: Observer, probes: ProbeSource, planning: Planning
    ) -> None:
        self._harness, self._observer, self._probes = harness, observer, probes
        self._planning = planning
        self._declared = harness.engine.declarations

    @cached_property
    def plays_alone(self) -> bool:
        """Whether the engine knows no opponent: it says so, or never asks who moves.

        A forgotten sign looks just the same, so the rules about the opponent become a question.
        """
        if self._declared.players:
            return self._declared.players == 1
        supports = self._declared.supports
        if "single_agent" not in supports or "extra_turns" in supports or self._declared.own_games:
            return False
        calls: list[str] = []
        position = Position(without_opponent(from_sketch([[1, -1], [0, 0]])))
        search = self._harness.limit.shortened(Search(position, 8, 0))
        # A sampler may know no end, and so break down here. Any other trouble it will meet again.
        with suppress(*[RuleBroken] * self._declared.sampled):
            self._harness.search(search, lambda method, _: calls.append(method))
        # One that makes no moves through the game reads its table, and may read the player too.
        return "apply" in calls and "player" not in calls

    @cached_property
    def roots(self) -> list[ObservedNode]:
        answers = map(self._observer.answer, self._probes.survey)
        return [answer.root for answer in answers if answer.root]

    @cached_property
    def first_count(self) -> int:
        """1 for an engine that starts every N at 1, usually so as never to divide by 0."""
        search = self._probes.counted()
        with suppress(RuleBroken):
            if (answer := self._observer.answer(search)).exported:
                tree = tree_at(answer.position, answer.exported, sampled=self._declared.sampled)
                return _starts_at_one(tree, search.iterations)
        return 0

    @cached_property
    def shows_tree(self) -> bool:
        return any(root.children is not None for root in self.roots)

    @cached_property
    def shows_totals(self) -> bool:
        return bool(with_totals(self.roots))

    @cached_property
    def uses_board(self) -> bool:
        search = self._observer.as_played(self._probes.survey[0])
        with suppress(RuleBroken):  # rollout.restores meets it again, and may know why.
            self._observer.run(search)
        return bool(self._harness.watch(search.position.game).boards)

    @cached_property
    def uses_environment(self) -> bool:
        return self._harness.watch(
            self._observer.answer(self._probes.survey[0]).position.game
        ).stepped

    @cached_property
    def calls_game(self) -> bool:
        """False for an engine that reads the table, or has its own board."""
        return self._observer.answer(self._probes.survey[0]).calls > 0

    @cached_property
    def samples_an_iteration(self) -> int:
        """The payoffs and estimates that one iteration asks for, far from the end of the game."""
        [search] = self._harness.limit.fitting(self._probes.noisy(1))
        calls: list[str] = []
        self._observer.run(search, hook=lambda method, _: calls.append(method))
        return max(1, round((calls.count("payoff") + calls.count("evaluate")) / search.iterations))

    @cached_property
    def samples_evenly(self) -> bool:
        """Whether it always asks for just so many. Playouts that look ahead ask for more."""

        def is_even(position: Position, seed: int) -> bool:
            calls: list[str] = []
            search = Search(position, len(position.actions) + _LONGER_THAN_A_DEADLINE, seed)
            self._observer.run(search, hook=lambda method, _: calls.append(method))
            samples = calls.count("payoff") + calls.count("evaluate")
            # Setting up the root may take one more iteration's worth.
            return samples / self.samples_an_iteration - search.iterations in (0, 1)

        return all(is_even(p, seed) for seed, p in enumerate(self._probes.level()))

    @cached_property
    def conventions(self) -> list[Convention]:
        """The simplest that fit; none for an engine that shows no totals."""
        return self._planning.conventions or self.conventions_by_payoffs

    @cached_property
    def conventions_by_payoffs(self) -> list[Convention]:
        """As far as games without rewards tell."""
        nodes = with_totals([*self.roots, *self._planning.near_ends()]) if self.shows_totals else []
        found = fitting_conventions(nodes, SUMS, self._planning.least_discount) if nodes else []
        if not (found and found[0].is_a_sum):
            return found
        # A blend shows only where outcomes differ, and in long searches. If nothing fits those,
        # tree.values will say so, and the survey still tells the view.
        longer = self._probes.long_noisy()
        roots = filter(None, (self._observer.answer(search).root for search in longer))
        return fitting_conventions([*with_totals(roots), *nodes], found) or found

    @cached_property
    def shows_proofs(self) -> bool:
        roots = (self._observer.answer(search).root for search in self._probes.proofs[:12])
        return any(node.proven is not None for root in roots if root for node in root.walk())

    @cached_property
    def tries_all_first(self) -> bool:
        """Whether every action of a node is tried once before any is tried twice."""
        if any(convention.starts for convention in self.conventions_by_payoffs[:1]):
            return False  # A starting value is an unvisited child's score.
        bandits = self._harness.limit.fitting(self._probes.bandits)
        roots = (self._observer.answer(search).root for search in bandits)
        return not any(repeated_too_soon(root.walk()) for root in roots if root)

    @cached_property
    def batches(self) -> bool:
        """Whether it has several leaves in flight: it says so, or it rounds its budget up."""
        if "parallel" in self._declared.supports:
            return True
        first = self._harness.limit.shortened(self._probes.survey[-1], room=3)
        searches = (replace(first, iterations=first.iterations + more) for more in (1, 2, 3))
        visits = [root.n if (root := self._observer.answer(s).root) else 0 for s in searches]
        beyond = any(n > first.iterations + more + 1 for more, n in enumerate(visits, 1))
        return beyond and len(set(visits)) < len(visits)

    @cached_property
    def noisy_root(self) -> bool:
        """Whether equal moves get unequal visits at the root alone, and differently by seed."""
        if self._declared.noise or (
            self.tries_all_first and "evaluator" not in self._declared.supports
        ):
            return self._declared.noise
        probes = (
            Search(p, _LONG_ENOUGH, seed) for p in self._probes.equal_moves() for seed in (0, 1)
        )
        spreads = set()
        for root in filter(None, (self._observer.answer(search).root for search in probes)):
            if max(map(unevenness, root.visited), default=0) > 2 and not self.batches:
                return False
            spreads.add(unevenness(root))
        return len(spreads) > 1 and max(spreads) > 2

    @cached_property
    def leaves_empty_children(self) -> bool:
        return any(node.n == 0 for root in self.roots for node in root.walk()[1:])

    @cached_property
    def own_samples(self) -> float:
        """The most samples that an unsolved node with children was seen to keep for itself."""
        nodes = [node for root in self.roots for node in root.walk()]
        return max((n.own for n in nodes if n.visited and not n.provable), default=1)

    @cached_property
    def merges_lines(self) -> bool:
        """Whether paths to one position share their statistics."""
        if "transpositions" in self._declared.supports:
            return True
        meeting, apart = self._probes.diamond()
        root = self._observer.answer(meeting).root
        if root is None:
            return False
        shared = partial(self._probes.may_be_shared, meeting.position)
        # A count that is off where no other line leads is a fault, and must not pass for sharing.
        explained = all(
            any(shared(node.state) for node in (child, *child.visited))
            for child in root.visited
            if child.own < 0
        )
        return root.tree.shares or (
            explained and _overdrawn(root) and not _overdrawn(self._observer.root(apart))
        )

    @cached_property
    def repeats(self) -> bool:
        """Whether the seed fixes the result, within one process."""
        observer = self._observer
        return all(
            observer.answer(search).digest == observer.run(search).digest
            for search in self._probes.noisy(4)
        )

    @cached_property
    def counts_repeat(self) -> bool:
        """Whether two runs grow the same tree where playouts make no difference."""
        searches = (Search(position, _LONG_ENOUGH, 0) for position in self._probes.level())
        return all(
            self._observer.answer(s).digest == self._observer.run(s).digest for s in searches
        )

    @cached_property
    def varies(self) -> bool:
        """Whether searches with different seeds differ, in their answers or in their game calls."""

        def trace(search: Search) -> object:
            states: list[int] = []
            answer = self._observer.run(search, hook=lambda _, state: states.append(state))
            return answer.digest, states

        [search] = self._probes.noisy(1)
        first, *others = (trace(Search(search.position, search.iterations, n)) for n in range(4))
        return any(other != first for other in others)

    @cached_property
    def extends(self) -> bool:
        """Whether a larger budget continues the very search of a smaller one."""
        if not (self.shows_tree and self.repeats):
            return False
        root = self._observer.root
        noisy = self._probes.noisy(self._harness.options.scaled(12))
        return all(
            continues(root(each), root(Search(each.position, each.iterations + 1, each.seed)))
            for each in (self._harness.limit.shortened(search, room=1) for search in noisy)
        )

    def describe(self) -> dict[str, str]:
        described = {"players": "one"} if self.plays_alone else {}
        if not self.shows_tree:
            return described | {"shows": "its move only"}
        nodes = [node for root in self.roots for node in root.walk()[1:]]
        deep = any(node.children for node in nodes)
        described["shows"] = "its tree" if deep else "the root's children"
        if self.shows_totals:
            first = self.conventions[0] if self.conventions else None
            described["view"] = first.view if first else "none fits"
            described["scale"] = first.scale if first else "none fits"
            # A node that other paths reach too holds more than its parent's share, like a blend.
            shown = first._replace(blend=0.0) if first and self.merges_lines else first
            described |= {"W": str(shown)} if shown else {}
            described |= (
                {"discount": f"{first.discount:.4g}"} if first and first.discount < 1 else {}
            )
        described["expansion"] = self._expansion()
        if self.merges_lines:
            described["transpositions"] = "paths to one position share their statistics"
        described["seed"] = "fixes the result" if self.repeats else "does not fix the result"
        return described

    def _expansion(self) -> str:
        if self.leaves_empty_children:
            return "all children at once"
        if any(len(root.walk()) > root.n + 2 for root in self.roots):
            return "several nodes an iteration"
        delay = f", after {self.own_samples:g} visits" if self.own_samples > 1 else ""
        return f"one child at a time{delay}"


def repeated_too_soon(nodes: Iterable[ObservedNode]) -> ObservedNode | None:
    """An unsolved child that was chosen again while one of its siblings was still untried."""
    for node in nodes:
        if node.mover and len(node.visited) < len(node.actions) and not node.provable:
            for child in node.visited:
                if child.n >= 2 and not child.provable:
                    return child
    return None


def unevenness(node: ObservedNode) -> float:
    """How many more visits the most visited action has than the least."""
    visits = [child.n for child in node.visited]
    return max(visits, default=0) - (min(visits) if len(visits) == len(node.actions) > 0 else 0)


def _starts_at_one(tree: ObservedTree, budget: int) -> bool:
    """Whether the tree is impossible as it stands, and plainly right with one visit less."""

    def adds_up(least_discount: float) -> bool:
        found = fitting_conventions(with_totals([root]), SUMS, least_discount)
        return not _overdrawn(root) and any(not (each.starts or each.blend) for each in found)

    root, nodes = tree.root, tree.root.walk()[1:]
    if any(node.n < 1 for node in nodes) or adds_up(least_discount=1):
        return False
    # A discount can hide the extra visit, but then the sums must be exact without it.
    least_discount = 1 if adds_up(LEAST_DISCOUNT) else LEAST_DISCOUNT
    tree.counted_from(1)
    if tree.sampled:  # It may score many nodes in an iteration, and one node many times.
        return adds_up(least_discount)
    inner = (node for node in nodes if node.visited and not node.provable)
    return (
        root.passed_down <= budget
        and all(node.own == 1 for node in inner)
        and adds_up(least_discount)
    )


def _overdrawn(root: ObservedNode) -> bool:
    """Whether some node's children have more visits than it has."""
    return any(node.own < -(node is root) for node in root.walk())
