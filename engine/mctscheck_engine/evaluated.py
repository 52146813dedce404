"""Leaves that an outside evaluator scores: a heuristic, a network or a language model."""

from collections.abc import Sequence
from itertools import repeat
from math import inf
from typing import Any, NamedTuple

from mctscheck_engine.leaves import Playout
from mctscheck_engine.loop import expand
from mctscheck_engine.parts import BatchEvaluator, Generator
from mctscheck_engine.returns import VALUE_LIMIT
from mctscheck_engine.tree import UNEXPANDED, Tree
from mctscheck_spec.compiling.vocabulary import Flag, stopped
from mctscheck_spec.game import CHANCE, Game, InputError

NO_WEIGHT = repeat(0.0)


class Evaluated(NamedTuple):
    """`(1 - mix) * estimate + mix * playout`. The end of the game has its true payoff."""

    evaluator: BatchEvaluator
    playout: Playout
    mix: float
    needs_priors: bool

    def evaluate(
        self, game: Game[Any], tree: Tree, node: int, state: Any, rng: Generator, flag: Flag, /
    ) -> float:
        if tree.first[node] == UNEXPANDED:
            expand(game, tree, node, state)
        return self.evaluate_all(game, tree, [node], [state], rng, flag)[0]

    def evaluate_all(
        self,
        game: Game[Any],
        tree: Tree,
        leaves: Sequence[int],
        states: list[Any],
        rng: Generator,
        flag: Flag,
    ) -> list[float]:
        """A value for player +1 for each of `states`, whose expanded slots `leaves` starts with."""
        values, unfinished, to_ask, width = [0.0] * len(states), [], [], tree.width
        for index, state in enumerate(states):
            if width[leaves[index]]:
                unfinished.append(index)
                to_ask.append(state)
            else:
                values[index] = float(game.payoff(state))
        mix = self.mix
        if mix < 1 or self.needs_priors:
            for place, answer in enumerate(self.ask(to_ask, flag)):
                index = unfinished[place]
                values[index] = (1 - mix) * read_estimate(answer, tree, leaves[index])
        if mix > 0:
            played = self._play_out(game, tree, [states[index] for index in unfinished], rng, flag)
            for index, value in zip(unfinished, played, strict=True):
                values[index] += mix * value
        return values

    def _play_out(
        self, game: Game[Any], tree: Tree, states: list[Any], rng: Generator, flag: Flag
    ) -> list[float]:
        """A return for player +1 from each state. The evaluator scores what the cap cuts off."""
        lines = [self.playout.play(game, state, tree.layout, rng, flag) for state in states]
        values, capped = [], []
        for index, (end, gathered, last_weight, _) in enumerate(lines):
            if game.actions(end):
                capped.append(index)
                values.append(gathered)
            else:
                values.append(gathered + last_weight * float(game.payoff(end)))
        for place, answer in enumerate(self.ask([lines[index][0] for index in capped], flag)):
            next_weight = lines[capped[place]][3]
            values[capped[place]] += next_weight * read_estimate(answer, tree, None)
        return values

    def ask(self, states: list[Any], flag: Flag) -> list[Any]:
        """The evaluator's answer for each state; none once the search has been stopped."""
        if not states or stopped(flag):
            return []
        asked, answers = len(states), list(self.evaluator(states))
        if len(answers) != asked:
            raise InputError(f"the evaluator gave {len(answers)} answers for {asked} states")
        return answers


def read_estimate(answer: Any, tree: Tree, node: int | None) -> float:
    """The value in an evaluator's answer, for player +1. Its priors go to `node`'s children.

    The weight is shared among the legal actions alone. If they have none, they stay equal.
    """
    first = end = 0
    if node is not None and tree.mover[node] != CHANCE:
        first = tree.first[node]
        end = first + tree.width[node]
    try:
        value, priors = answer
        value = float(value)
        weights = list(map(float, map(priors.get, tree.action[first:end], NO_WEIGHT)))
    except TypeError, ValueError, AttributeError:
        raise InputError(
            f"an evaluator must return Estimate(value, {{action: weight}}), not {answer!r:.80}"
        ) from None
    if not -VALUE_LIMIT <= value <= VALUE_LIMIT and not tree.layout.any_scale:
        raise InputError(f"the evaluator's value {value} is not in [-1, 1]")
    total, column = sum(weights), tree.prior
    if weights and not (total < inf and min(weights) >= 0):
        raise InputError(f"priors must be finite and not negative, not {weights}")
    if total:
        for weight in weights:
            column[first] = weight / total
            first += 1
    return float(value)
