"""The design of an engine's selection, and the searches from which it is read."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import groupby, pairwise

from msgspec.structs import replace

from mctscheck.cases import Search
from mctscheck.declarations import Declarations
from mctscheck.infer.choices import Choice, choices_between
from mctscheck.infer.first_play import describe_first_play
from mctscheck.infer.formulas import plain
from mctscheck.infer.habits import Habits
from mctscheck.infer.selection import (
    FAMILIES,
    Claim,
    Recognised,
    Selection,
    recognise,
    sound_design,
)
from mctscheck.observe.limit import Limit
from mctscheck.observe.observer import Observer
from mctscheck.observe.tree_diff import continues
from mctscheck.probes.source import ProbeSource


class Design:
    def __init__(
        self,
        declared: Declarations,
        observer: Observer,
        probes: ProbeSource,
        habits: Habits,
        limit: Limit,
    ) -> None:
        self._declared, self._observer = declared, observer
        self._probes, self._habits, self._limit = probes, habits, limit
        self._family = None if declared.selection == "other" else declared.selection
        self._choices_in = cache(self._read_choices)

    @cached_property
    def searches(self) -> list[Search]:
        """Leaves in flight blur single choices, so there only long searches tell anything."""
        if self._habits.batches:
            return self._probes.long_bandits(fresh=False)
        short = self._probes.bandits + (self._probes.sweeps if self._habits.extends else [])
        families = (self._family,) if self._family else FAMILIES
        design = sound_design(self.choices(short), families, self.claim)
        # At small counts, a mistake can pass for a variant that has more constants.
        if design is None or not design.formula.notes:
            return short
        return short + self._probes.more_bandits() + self._probes.long_bandits(fresh=False)

    @property
    def claim(self) -> Claim:
        # Trees that are grown side by side and then added up look like one with another c.
        c = None if self._habits.batches else self._declared.c
        return Claim(c, self._habits.shows_totals, "evaluator" in self._declared.supports)

    def choices(self, searches: Sequence[Search]) -> list[Choice]:
        series = groupby(
            dict.fromkeys(self._limit.fitting(searches)),
            key=lambda search: (search.position, search.seed),
        )
        return [choice for _, budgets in series for choice in self._choices_in(tuple(budgets))]

    def _read_choices(self, series: Sequence[Search]) -> list[Choice]:
        """`series` is one search at growing budgets."""
        habits, found = self._habits, list[Choice]()
        convention = next(iter(habits.conventions), None)
        exact = not habits.batches and habits.extends
        # Two searches that went differently do not say which of a node's actions came first.
        comparable = habits.tries_all_first or habits.repeats or habits.counts_repeat
        before = None
        for after in filter(None, (self._observer.answer(each).root for each in series)):
            if before and comparable and continues(before, after):
                found += choices_between(before, after, convention, exact=exact)
            elif habits.tries_all_first and not habits.batches:
                found += choices_between(None, after, convention, exact=False)
            before = after
        if habits.batches:
            found = [c.with_leaves_in_flight() for c in found if c.taken.mean != c.passed.mean]
        return [choice for choice in found if choice.node.parent or not habits.noisy_root]

    @cached_property
    def selection(self) -> Selection:
        declared = self._family
        found = recognise(self.choices(self.searches), self._fresh_choices, declared, self.claim)
        # Blurred choices are too weak a ground on which to call an undeclared formula a mistake.
        return (
            Selection(None) if self._habits.batches and not declared and found.mistakes else found
        )

    def describe(self) -> dict[str, str]:
        if not self._habits.shows_tree or self._declared.selection == "other":
            return {}
        design, kept = self.selection.design, self._habits.conventions
        if (
            design is None
            or self.selection.mistakes
            or not (design.fit.floor or design.fit.ceiling)
        ):
            return {}
        extras = [] if self._habits.tries_all_first else [self._first_play(design)]
        extras += ["noise at the root"] * self._habits.noisy_root
        extras += ["several leaves in flight"] * self._habits.batches
        scale = 0.5 if kept and kept[0].scale == "0..1" else 1.0
        return {"selection": ", ".join([design.describe(scale), *extras])}

    def _first_play(self, design: Recognised) -> str:
        habits, formula, told = self._habits, design.formula, None
        is_plain_puct = formula == plain("puct") and design.fit.ceiling
        if is_plain_puct and habits.conventions and not habits.batches and habits.extends:
            pairs = pairwise(self._limit.fitting(self._probes.sweeps))
            stepped = (a for a, b in pairs if b == replace(a, iterations=a.iterations + 1))
            steps = filter(None, map(self._observer.next_iteration, stepped))
            told = describe_first_play(steps, habits.conventions[0], design.fit)
        return told or "unvisited children have a finite score"

    def _fresh_choices(self) -> list[Choice]:
        advised = self._probes.uneven_priors() if self.claim.has_priors else []
        return self.choices(self._probes.long_bandits(fresh=True) + advised)
