"""What is learnt of an engine that draws its children, and whether one does so without saying."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from mctscheck.cases import Position, Search
from mctscheck.infer.backups import fitting_conventions
from mctscheck.infer.conventions import SUMS, Convention, with_totals
from mctscheck.infer.credit import leans_to_best
from mctscheck.infer.habits import Habits
from mctscheck.infer.planning import Planning
from mctscheck.observe.failures import Failure, ProcessFailure, RuleBroken, Symptom, Unjudged
from mctscheck.observe.harness import Harness
from mctscheck.observe.observer import Observer
from mctscheck.observe.reading import tree_at
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.sampled import USUAL_BUDGET, SampledProbes
from mctscheck.probes.sketches import buried
from mctscheck.probes.source import ProbeSource, without_opponent
from mctscheck.questions import Question, Reading
from mctscheck_spec.build import from_sketch

_DRAWS_OR_A_BUG = Question(
    "Some of its nodes have two children for one action.",
    (
        Reading(
            'supports={"sampled"}', "It draws its children, as from a model, and this is right."
        ),
        Reading(
            "repeats=False", "It is meant to make one child for each action, and this is a bug."
        ),
    ),
)
_OF_NO_END = (Symptom.EXCEPTION_BELOW_AN_END, Symptom.ACTION_AFTER_THE_END)
_OUT_OF_REACH = 24
_NO_DRAW = 16
"""So many children for one action, and none below them, were not drawn."""


class Sampling:
    def __init__(
        self,
        harness: Harness,
        observer: Observer,
        source: ProbeSource,
        habits: Habits,
        planning: Planning,
    ) -> None:
        self._harness, self._observer, self._source = harness, observer, source
        self._habits, self._planning = habits, planning
        self._declared = harness.engine.declarations

    @property
    def probes(self) -> SampledProbes:
        """For an engine that declares `sampled`, and plays the suite's games."""
        assert isinstance(self._source, SampledProbes)
        return self._source

    @property
    def discount(self) -> float:
        return self._planning.discount or 1.0

    @cached_property
    def tree_groups(self) -> list[list[Search]]:
        """Searches in which one way of keeping W must fit, a group for each kind of game."""
        if self._declared.own_games:
            return [self._source.trees]
        paid = "rewards" in self._declared.supports
        return self.probes.banded() + (self.probes.banded(self.discount) if paid else [])

    @cached_property
    def knows_no_end(self) -> bool:
        """Whether a lone agent scores a finished game as it does any other, and then either
        breaks down there or never looks whether it could go on.
        """
        if not self._declared.sampled or self._declared.own_games or not self._habits.plays_alone:
            return False
        table = without_opponent(self._source.survey[0].position.table)
        search = self._harness.limit.shortened(Search(Position(table), USUAL_BUDGET, 0))
        asked: set[tuple[str, int]] = set()
        try:
            self._harness.search(search, lambda *call: asked.add(call))
        except RuleBroken as error:
            if isinstance(error.failure, ProcessFailure):  # A program's calls cannot be seen.
                return "evaluator" in self._declared.supports and not error.failure.silent
        else:
            if any(method == "actions" and not table.actions(state) for method, state in asked):
                return False
        game = self._harness.watch(table)
        return game.estimated_an_end and not game.paid

    def plain_conventions(self, roots: Sequence[ObservedNode]) -> list[Convention]:
        """The ways to keep W as a sum of returns, on the kind of game that `roots` are of."""
        if any(root.facts.values.rewarded for root in roots):
            return self._planning.candidates
        return [each._replace(discount=self._declared.discount or 1) for each in SUMS]

    def fitting(self, roots: Sequence[ObservedNode]) -> list[Convention]:
        nodes, plain = with_totals(roots), self.plain_conventions(roots)
        if any(root.facts.values.rewarded for root in roots):
            return fitting_conventions(nodes, plain, least_discount=1)
        exact = [each for each in plain if each.fits(nodes)]
        return exact or fitting_conventions(nodes, SUMS, self._planning.least_discount)

    @cached_property
    def _roots(self) -> list[ObservedNode]:
        groups = [self._source.trees] if self._declared.own_games else self.probes.banded()
        answers = (self._observer.answer(search) for group in groups for search in group)
        return [answer.root for answer in answers if answer.root]

    @cached_property
    def convention(self) -> Convention | None:
        """How W is kept on games without rewards; None if it is not shown, or nothing fits."""
        if not (nodes := with_totals(self._roots)):
            return None
        leaning = (c for c in self.plain_conventions(self._roots) if leans_to_best(nodes, c))
        return next(iter(self.fitting(self._roots)), None) or next(leaning, None)

    @cached_property
    def shows_twins(self) -> bool:
        return any(_most_twins(root) > 1 for root in self._roots)

    def describe(self) -> dict[str, str]:
        traits = ["sampled children"] + ["one agent"] * self._habits.plays_alone
        traits += ["no end states"] * self.knows_no_end
        described = {"selection": ", ".join(traits)}
        described["shows"] = "its tree" if self._habits.shows_tree else "its move only"
        if convention := self.convention:
            leans = not convention.fits(with_totals(self._roots))
            # A sampler's scores are too loose to tell a discount from other ways to shrink a sum.
            shown = convention._replace(discount=self._declared.discount or 1.0)
            shown = shown if shown.discount < 1 else shown._replace(since="the move into the node")
            described["W"] = str(shown) + ", leaning to the best child" * leans
        return described

    def question_behind(self, failure: Failure) -> Question | None:
        """What to ask in place of a failure that may only show that the engine is a sampler."""
        if self._declared.sampled or not self._declared.repeats:
            return None
        of_the_game = (failure.rule or "").startswith("game.")
        silent = isinstance(failure, ProcessFailure) and failure.silent
        return _DRAWS_OR_A_BUG if not (of_the_game or silent) and self._seems_to_draw else None

    @cached_property
    def _seems_to_draw(self) -> bool:
        roots = []
        with suppress(RuleBroken, Unjudged):
            searches = list(self._source.survey)
            if not self._declared.own_games and any(map(self._breaks_down, searches)):
                # One that knows no end breaks down on every game whose ends it can reach.
                deep = Position(from_sketch(buried(0, _OUT_OF_REACH)))
                searches.append(Search(deep, _OUT_OF_REACH // 2, 0))
            roots = list(filter(None, map(self._misshapen, searches)))
        twinned = [root for root in roots if _most_twins(root) > 1]
        return bool(twinned) and not (any(map(_is_stuck, roots)) or all(map(_has_copies, twinned)))

    def _breaks_down(self, search: Search) -> bool:
        try:
            self._observer.answer(search)
        except RuleBroken as error:
            return error.failure.symptom in _OF_NO_END
        return False

    def _misshapen(self, search: Search) -> ObservedNode | None:
        """The tree, if only a sampler can have grown it."""
        with suppress(RuleBroken, Unjudged):
            answer = self._observer.answer(search)
            try:
                _ = answer.root
            except RuleBroken:
                return tree_at(answer.position, answer.exported, sampled=True).root
        return None


def _is_stuck(root: ObservedNode) -> bool:
    """Whether a long search only ever added children to the root. No sampler is meant to."""
    flat = not any(child.children for child in root.children or ())
    return flat and _most_twins(root) >= _NO_DRAW and root.facts.below(root.state).height > 1


def _has_copies(root: ObservedNode) -> bool:
    """Whether each node's children are whole lists of its actions, which draws would not be."""
    lists = [([c.action for c in n.children], n.actions) for n in root.walk() if n.children]
    return all(made == [*actions] * (len(made) // len(actions)) for made, actions in lists)


def _most_twins(root: ObservedNode) -> int:
    """The most children that any node has for one action."""
    lists = ([child.action for child in node.children or ()] for node in root.walk())
    return max((actions.count(action) for actions in lists for action in actions), default=0)
