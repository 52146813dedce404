"""The subject: one engine under test, with its probes and all that has been learnt about it."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

from mctscheck.infer.choices import Choice
from mctscheck.infer.design import Design
from mctscheck.infer.formulas import Family, fit, plain
from mctscheck.infer.habits import Habits
from mctscheck.infer.move_limit import knows_the_limit
from mctscheck.infer.planning import Planning
from mctscheck.infer.sampling import Sampling
from mctscheck.infer.selection import contradiction
from mctscheck.infer.sight import Sight
from mctscheck.observe.failures import Failure, Unjudged
from mctscheck.observe.harness import Harness
from mctscheck.observe.observer import Observer
from mctscheck.observe.trials import Trials
from mctscheck.probes.built import BuiltProbes
from mctscheck.probes.found import FoundProbes
from mctscheck.probes.rewarded import RewardProbes
from mctscheck.probes.sampled import SampledProbes
from mctscheck.probes.source import ProbeSource
from mctscheck.questions import Question, Reading
from mctscheck_spec.needs import Need
from mctscheck_spec.rules import FOR_SAMPLERS, RULES

# Gumbel policies look at no more root actions. MuZero's would take hours to try more.
_WIDEST_FOR_A_NARROW_SEARCH = 16
_WHO_PLAYS = Question(
    "The engine never asks who moves, so it plays every move for one side.",
    (
        Reading("players=1", "It is meant for one agent alone, and this is right."),
        Reading("players=2", "It is meant to face an opponent too, and this is a bug."),
    ),
)


def _which_formula(choices: Sequence[Choice], likelier: Family) -> Question:
    seen = " ".join(contradiction(fit(choices, plain(likelier))))
    return Question(
        f"The choices follow neither UCT, nor PUCT, nor a known mistake. "
        f"As {likelier.upper()}: {seen}",
        (
            Reading('selection="uct"', "It is meant to be UCT, and this is a bug."),
            Reading('selection="puct"', "It is meant to be PUCT, and this is a bug."),
            Reading(
                'selection="other"', "It has a formula of its own, such as RAVE, and this is right."
            ),
            Reading(
                'supports={"parallel"}',
                "It searches several leaves at once, which blurs its choices.",
            ),
        ),
    )


class Subject:
    def __init__(self, harness: Harness) -> None:
        self.harness, self.options = harness, harness.options
        self.declared = declared = harness.engine.declarations
        self.observer = Observer(
            harness,
            lambda: self.habits.plays_alone,
            lambda: self.sampling.knows_no_end,
            lambda: self.habits.first_count,
        )
        self.trials = Trials(
            self.observer.run, harness.risk, harness.limit, self._may_wait, samples=declared.samples
        )
        is_narrow = declared.selection == "other" or "any_scale" in declared.supports
        widest = _WIDEST_FOR_A_NARROW_SEARCH if is_narrow else inf
        self.built = BuiltProbes(self.options, self._merges_lines, widest, declared.reach)
        """For the rules that need `any game`, whose probes exist only as built tables."""
        if declared.sampled:
            self.built = SampledProbes(self.options, declared)
        self.probes: ProbeSource = self.built
        if books := harness.engine.books:
            guard, knows = harness.asking_the_game, partial(knows_the_limit, harness)
            self.probes = FoundProbes(self.options, self._merges_lines, books, guard, knows)
        brief = self.observer.shortening()
        self.planning = Planning(
            declared, brief, lambda: self.habits.conventions_by_payoffs, self._reward_probes
        )
        self.habits: Habits = Habits(harness, brief, self.probes, self.planning)
        self.design = Design(declared, brief, self.probes, self.habits, harness.limit)
        self.sampling: Sampling = Sampling(harness, brief, self.probes, self.habits, self.planning)
        self._sight = Sight(harness, brief)

    def question_behind(self, failure: Failure) -> Question | None:
        """What to ask in place of a failure that an undeclared design would explain."""
        return self.sampling.question_behind(failure) or self._sight.question_behind(failure)

    def describe(self) -> dict[str, str]:
        if self.declared.sampled:
            return self.sampling.describe()
        return self.design.describe() | self.habits.describe()

    def require_for(self, rule: str) -> None:
        """Raises Unjudged unless `rule` applies to the engine."""
        if self.declared.sampled and rule not in FOR_SAMPLERS:
            raise Unjudged(Need.LISTED.value)
        self.require(RULES[rule].needs)

    def require(self, needs: Sequence[Need]) -> None:
        """Raises Unjudged unless the engine meets all `needs`."""
        need = self.lacks(needs)
        if need is Need.OPPONENT and self.declared.players is None:
            raise Unjudged(_WHO_PLAYS.observed, question=_WHO_PLAYS)
        if need in (Need.UCT, Need.PUCT, Need.FORMULA) and self._formula_is_in_doubt():
            likelier: Family = "uct" if self.habits.tries_all_first else "puct"
            question = _which_formula(self.design.choices(self.design.searches), likelier)
            raise Unjudged(question.observed, question=question)
        if need:
            raise Unjudged(need.value)

    def lacks(self, needs: Sequence[Need]) -> Need | None:
        """The first need that is not met. What is declared is asked before what takes a search."""
        declared, habits = self.declared, self.habits
        observed: dict[Need, Callable[[], bool]] = {
            Need.TREE: lambda: habits.shows_tree,
            Need.TOTALS: lambda: habits.shows_totals,
            Need.OPPONENT: lambda: not habits.plays_alone,
            Need.ALONE: lambda: habits.plays_alone,
            Need.ENVIRONMENT: lambda: habits.uses_environment,
            Need.STEPS: lambda: habits.extends,
            Need.BOARD: lambda: habits.uses_board,
            Need.PROOFS: lambda: habits.shows_proofs,
            Need.SERIAL: lambda: not habits.batches,
            Need.PARALLEL: lambda: habits.batches,
            Need.UCT: lambda: self.family == "uct",
            Need.PUCT: lambda: self.family == "puct",
            Need.FORMULA: lambda: self.family is not None,
        }
        known = {
            Need.STANDARD: declared.selection != "other",
            Need.FEW_TRIES: declared.sampled or declared.max_iterations is not None,
            Need.DRAWS: declared.draws,
            Need.NOISE: declared.noise,
            Need.DISCOUNT: declared.discount is not None,
            Need.HORIZON: bool(declared.horizon),
            Need.RANGE: self.planning.may_normalise,
            Need.FIXED_MOVE: not declared.samples,
            Need.ANY_GAME: self.probes is self.built,
            Need.OWN_GAME: bool(self.options.game or declared.game),
        }
        met = {need for need, holds in known.items() if holds} | self.harness.engine.offers
        met.update(Need[feature.upper()] for feature in declared.supports - {"transpositions"})
        # No declaration would open a rule that needs the suite's games, so that is said first.
        for need in sorted(needs, key=lambda need: (need in observed, need is not Need.ANY_GAME)):
            if not (observed[need]() if need in observed else need in met):
                return need
        return None

    @property
    def family(self) -> Family | None:
        """The selection formula that the engine declares, or else the one that it follows."""
        if self.declared.selection:
            return None if self.declared.selection == "other" else self.declared.selection
        return self.design.selection.family if self.habits.shows_tree else None

    def _formula_is_in_doubt(self) -> bool:
        """Leaves in flight blur the choices, so there an unknown formula says nothing."""
        undeclared = self.declared.selection is None and self.habits.shows_tree
        return undeclared and self.family is None and not self.habits.batches

    def _may_wait(self) -> bool:
        return not (self.habits.shows_tree and self.habits.tries_all_first)

    def _reward_probes(self, discount: float | None) -> RewardProbes:
        return RewardProbes(self.built, self.declared, discount, alone=self.habits.plays_alone)

    def _merges_lines(self) -> bool:
        return self.habits.merges_lines
