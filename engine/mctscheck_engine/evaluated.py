"""Leaves that an outside evaluator scores: a heuristic, a network or a language model."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

from mctscheck_engine.leaves import Playout
from mctscheck_engine.loop import VALUE_LIMIT, expand
from mctscheck_engine.parts import BatchEvaluator, Generator
from mctscheck_engine.tree import UNEXPANDED, Tree, children
from mctscheck_spec.compiling.vocabulary import Flag, stopped
from mctscheck_spec.game import CHANCE, Estimate, Game, InputError


class Evaluated(NamedTuple):
    """`(1 - mix) * estimate + mix * playout`. The end of the game has its true payoff."""

    evaluator: BatchEvaluator
    playout: Playout
    mix: float
    needs_priors: bool

    def evaluate(
        self, game: Game[Any], tree: Tree, node: int, state: Any, rng: Generator, flag: Flag, /
    ) -> float:
        return self.evaluate_all(game, tree, {node: state}, rng, flag)[node]

    def evaluate_all(
        self, game: Game[Any], tree: Tree, leaves: Mapping[int, Any], rng: Generator, flag: Flag
    ) -> dict[int, float]:
        """A value for player +1 for each (slot, state)."""
        for node, state in leaves.items():
            if tree.first[node] == UNEXPANDED:
                expand(game, tree, node, state)
        values = {n: 0.0 if tree.width[n] else float(game.payoff(s)) for n, s in leaves.items()}
        inner = {node: state for node, state in leaves.items() if tree.width[node]}
        if self.mix < 1 or self.needs_priors:
            for node, estimate in self.ask(inner, flag).items():
                values[node] += (1 - self.mix) * estimate.value
                set_priors(tree, node, estimate.priors)
        if self.mix > 0:
            ends = {n: self.playout.play(game, state, rng, flag) for n, state in inner.items()}
            capped = {node: end for node, end in ends.items() if game.actions(end)}
            for node, estimate in self.ask(capped, flag).items():
                values[node] += self.mix * estimate.value
            for node in ends.keys() - capped.keys():
                values[node] += self.mix * float(game.payoff(ends[node]))
        return values

    def ask(self, states: Mapping[int, Any], flag: Flag) -> dict[int, Estimate]:
        """An estimate for each (slot, state); none once the search has been stopped."""
        if not states or stopped(flag):
            return {}
        answers: Sequence[Any] = list(self.evaluator(list(states.values())))
        if len(answers) != len(states):
            raise InputError(f"the evaluator gave {len(answers)} answers for {len(states)} states")
        return dict(zip(states, map(checked, answers), strict=True))


def checked(answer: Any) -> Estimate:
    try:
        value, priors = answer
        estimate = Estimate(float(value), {a: float(weight) for a, weight in priors.items()})
    except (TypeError, ValueError, AttributeError):
        raise InputError(
            f"an evaluator must return Estimate(value, {{action: weight}}), not {answer!r:.80}"
        ) from None
    if not abs(estimate.value) <= VALUE_LIMIT:
        raise InputError(f"the evaluator's value {estimate.value} is not in [-1, 1]")
    return estimate


def set_priors(tree: Tree, node: int, priors: Mapping[int, float]) -> None:
    """Share the weight among the legal actions alone. If they have none, they stay equal."""
    if tree.mover[node] == CHANCE:
        return
    weights = {child: priors.get(tree.action[child], 0.0) for child in children(tree, node)}
    if not all(0 <= weight < inf for weight in weights.values()):
        raise InputError(f"priors must be finite and not negative, not {list(weights.values())}")
    if total := sum(weights.values()):
        for child, weight in weights.items():
            tree.prior[child] = weight / total
