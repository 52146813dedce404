"""What is learnt of a planner: its discount, and which part of a line's return its W holds."""

from collections.abc import Callable
from functools import cached_property

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.declarations import Declarations
from mctscheck.infer.backups import LEAST_DISCOUNT, LINES, fitting_conventions
from mctscheck.infer.conventions import SUMS, Convention, with_totals
from mctscheck.observe.observer import Observer
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.horizons import sight, within
from mctscheck.probes.rewarded import RewardProbes
from mctscheck.probes.sketches import after
from mctscheck_spec.build import Turn, from_sketch

_LEAST_OF_A_PLANNER = 0.2
_ROUNDING = 1e-5


class Planning:
    def __init__(
        self,
        declared: Declarations,
        observer: Observer,
        by_payoffs: Callable[[], list[Convention]],
        probes_for: Callable[[float | None], RewardProbes],
    ) -> None:
        """`by_payoffs` gives the conventions that fit the games without rewards."""
        self._declared, self._observer = declared, observer
        self._by_payoffs, self._probes_for = by_payoffs, probes_for
        self._paid = "rewards" in declared.supports
        self._plans = self._paid or declared.discount is not None
        self.least_discount = LEAST_DISCOUNT
        """The steepest that its W may be found to have."""
        if self._plans:
            self.least_discount = min(_LEAST_OF_A_PLANNER, (declared.discount or 1) / 2)

    @property
    def may_normalise(self) -> bool:
        """It says so, or is built as MuZero is: on an evaluator, for rewards or for one agent."""
        supports = self._declared.supports
        scores_lines = self._paid or (self._declared.players == 1 and "graded" in supports)
        return "any_scale" in supports or ("evaluator" in supports and scores_lines)

    def near_ends(self) -> list[ObservedNode]:
        """Finished games at several depths, whose W no estimate blurs, and so tell the discount."""
        if not self._plans or self._declared.own_games:
            return []
        position = Position(from_sketch([after(1, 1), after(2, 1), after(3, 1)]))
        return list(filter(None, [self._observer.answer(Search(position, 30, 0)).root]))

    @cached_property
    def seen_discount(self) -> float | None:
        """What W shows; None where it shows nothing."""
        convention = next(iter(self._by_payoffs()), None)
        if convention is None:
            return None
        deep = any(child.children for root in self.near_ends() for child in root.visited)
        if convention.in_playouts_only or (deep and not self._paid):
            return convention.discount
        # Totals mix estimates with true returns, and so tell it only roughly. Their gains do not.
        near, far = (self._gain_a_visit(moves, convention) for moves in (2, 3))
        ratio = round(far / near, 6) if near > 0 else 0
        return min(ratio, 1.0) if 0 < ratio <= 1 + _ROUNDING else convention.discount

    def _gain_a_visit(self, moves: int, convention: Convention) -> float:
        """Of a line whose last move pays 1, once the tree holds all of it."""
        # A reward, where it can be: a payoff may fade in an end that absorbs.
        lines = (after(moves - 2, Turn([0], rewards=[1]) if self._paid else [1]) for _ in range(2))
        position = Position(from_sketch(list(lines)))
        early, late = (self._observer.root(Search(position, n, 0)) for n in (16, 32))
        before = max(early.visited, key=lambda child: child.n, default=None)
        now = late.child(before.action) if before else None
        if not (before and now and now.n > before.n):
            return 0.0
        return ((convention.total(now) or 0) - (convention.total(before) or 0)) / (now.n - before.n)

    @cached_property
    def discount(self) -> float | None:
        """None for an engine that takes rewards, and neither declares nor shows its discount."""
        return self._declared.discount or (self.seen_discount if self._paid else 1.0)

    @cached_property
    def probes(self) -> RewardProbes:
        return self._probes_for(self.discount)

    def in_sight(self, search: Search) -> Search:
        """The same search, cut short where the discount would fade the difference between moves."""
        if not self._plans:
            return search
        return replace(search, position=within(search.position, sight(self.discount or 1)))

    @cached_property
    def candidates(self) -> list[Convention]:
        """The ways to keep W that the games without rewards leave open."""
        found = (
            each._replace(
                discount=self.probes.discount, in_playouts_only=False, since=since, payoff=payoff
            )
            for since, payoff in LINES
            for each in self._by_payoffs() or SUMS
        )
        return list(dict.fromkeys(found))

    @cached_property
    def conventions(self) -> list[Convention]:
        """Those that fit the games with rewards; none for an engine that takes no rewards."""
        if not (self._paid and self._by_payoffs()):
            return []
        roots = filter(None, (self._observer.answer(each).root for each in self.probes.trees))
        return fitting_conventions(with_totals(roots), self.candidates, least_discount=1)
