"""Whether an engine that fails may only be one that does not look far ahead."""

from contextlib import suppress
from functools import cached_property

from mctscheck.cases import Position, Search
from mctscheck.observe.failures import Failure, RuleBroken, Unjudged
from mctscheck.observe.harness import Harness
from mctscheck.observe.observer import Observer
from mctscheck.probes.facts import facts_of
from mctscheck.probes.sketches import after
from mctscheck.questions import Question, Reading
from mctscheck_spec.build import from_sketch

_NEAR, _FAR = 1, 29
_BUDGET = 9
"""It is odd, so that the better of two moves gets more visits however little better it is."""
_SEEDS = 16
_QUARTER_OF_THE_SEARCHES = _SEEDS // 2
_RULES_THAT_NEED_SIGHT = (
    *("play.", "solo.", "reward.", "plan.", "scale.", "chance.", "select.", "backup."),
    *("tree.values", "rollout.uniform", "move.final"),
)
_HOW_FAR = Question(
    f"The engine tells a win from a loss {_NEAR + 1} moves ahead, but not {_FAR + 1} moves ahead.",
    (
        Reading("horizon=10", "Its playouts stop after some moves. Write how many in place of 10."),
        Reading("horizon=0", "It has no playouts, and a new leaf counts as 0."),
        Reading("horizon=100", "It is meant to play every game to its end, and this is a bug."),
    ),
)


class Sight:
    def __init__(self, harness: Harness, observer: Observer) -> None:
        self._harness, self._observer = harness, observer

    def question_behind(self, failure: Failure) -> Question | None:
        declared = self._harness.engine.declarations
        if declared.horizon is not None or declared.own_games or declared.sampled:
            return None
        if "evaluator" in declared.supports:
            return None
        explains = (failure.rule or "").startswith(_RULES_THAT_NEED_SIGHT)
        return _HOW_FAR if explains and self._is_short else None

    @cached_property
    def _is_short(self) -> bool:
        """An engine with a wrong sign still sees a far outcome: it always picks the loss."""
        with suppress(RuleBroken, Unjudged):
            far = self._observer.run(Search(_win_or_loss(_FAR, 1), _BUDGET, 0))
            if self._harness.watch(far.position.game).paid:
                return False  # It gets to the end, so what it makes of that is a mistake.
            wins = losses = 0
            for seed in range(_SEEDS):
                found = self._wins_found(_FAR, seed)
                wins, losses = wins + found, losses + 2 - found
                if min(wins, losses) >= _QUARTER_OF_THE_SEARCHES:
                    return all(self._wins_found(_NEAR, seed) == 2 for seed in range(_SEEDS // 2))
                if max(wins, losses) >= _QUARTER_OF_THE_SEARCHES and not min(wins, losses):
                    break
        return False

    def _wins_found(self, plies: int, seed: int) -> int:
        """Of two searches, with the winning move first and then second."""
        found = 0
        for first in (1, -1):
            position = _win_or_loss(plies, first)
            answer = self._observer.run(Search(position, _BUDGET, 2 * seed + (first > 0)))
            found += answer.action in facts_of(position.game).best(position.state)
        return found


def _win_or_loss(plies: int, first: int) -> Position:
    return Position(from_sketch([after(plies, first), after(plies, -first)]))
