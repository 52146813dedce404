"""Leaves scored by `game.evaluate`, under PUCT and at a depth cap."""

from math import sqrt

from catalogue.bases.puct import Puct
from catalogue.bases.uct import Uct
from catalogue.labels import faulty, sound


class Guided(Puct):
    @classmethod
    def declarations(cls):
        return super().declarations() | {"supports": {"evaluator"}}

    def assess(self, state, actions):
        value, weights = self.game.evaluate(state)
        return self.leaf_value(state, value), self.priors(weights, actions)

    def leaf_value(self, state, value):
        """For player +1, as the estimate is."""
        return value

    def priors(self, weights, actions):
        mass = sum(weights.get(action, 0) for action in actions)
        return {a: weights.get(a, 0) / mass if mass else 1 / len(actions) for a in actions}


class Capped(Uct):
    """A playout of at most two plies, then an estimate."""

    @classmethod
    def declarations(cls):
        return super().declarations() | {"supports": {"evaluator"}}

    def simulate(self, leaf):
        state = leaf.state
        for _ in range(2):
            if actions := self.game.actions(state):
                state = self.game.apply(state, self.pick(state, actions))
        return self.estimate(state) if self.game.actions(state) else self.reward(state)

    def estimate(self, state):
        return self.me * self.game.evaluate(state).value


@sound()
class ValueAlone(Guided):
    pass


@sound()
class ValueMixedWithPlayout(Guided):
    def leaf_value(self, state, value):
        return (value + self.game.payoff(self.play_out(state))) / 2


@sound()
class DepthCap(Capped):
    pass


@faulty(
    "evaluator.view",
    "leaf-value-in-wrong-view",
    "The estimate is read as the value for the player to move.",
)
class EstimateInMoversView(Guided):
    def leaf_value(self, state, value):
        return self.game.player(state) * value


@faulty("evaluator.view", "leaf-value-wrong", "Estimates enter on 0..1, and payoffs on -1..1.")
class EstimateOnUnitScale(Guided):
    def leaf_value(self, state, value):
        return (value + 1) / 2


@faulty("evaluator.view", "end-scored-by-evaluator", "A finished game is scored by the evaluator.")
class EvaluatesTheEnd(Guided):
    def final_value(self, state):
        return self.game.evaluate(state).value


@faulty(
    "evaluator.view",
    "leaf-value-in-wrong-view",
    "At the depth cap the estimate stays in player +1's view.",
)
class CapInFirstPlayersView(Capped):
    def estimate(self, state):
        return self.game.evaluate(state).value


@faulty("evaluator.view", "leaf-value-wrong", "At the depth cap the estimate enters in hundredths.")
class CapOnOtherScale(Capped):
    def estimate(self, state):
        return 100 * super().estimate(state)


@faulty("evaluator.prior", "priors-ignored", "The priors are ignored.")
class IgnoresPriors(Guided):
    def priors(self, weights, actions):
        return dict.fromkeys(actions, 1 / len(actions))


@faulty(
    "evaluator.first-descent",
    "root-of-zero",
    "On a node's first descent sqrt(0) erases the priors.",
)
class FirstDescentIgnoresPriors(Guided):
    def u(self, node, child):
        return self.c * child.prior * sqrt(node.visits - 1) / (1 + child.visits)


@faulty(
    "evaluator.normalised",
    "priors-not-normalised",
    "The priors are masked, and not normalised again.",
)
class MasksWithoutNormalising(Guided):
    def priors(self, weights, actions):
        return {action: weights.get(action, 0) / sum(weights.values()) for action in actions}


@faulty("evaluator.prior", "priors-not-masked", "Illegal actions keep their priors.")
class Unmasked(Guided):
    def priors(self, weights, actions):
        return super().priors(weights, sorted(weights))


@faulty(
    "evaluator.prior",
    "action-never-tried",
    "Actions with under a tenth of the best prior are pruned for good.",
)
class PrunesByPrior(Guided):
    def priors(self, weights, actions):
        priors = super().priors(weights, actions)
        return {a: prior for a, prior in priors.items() if prior >= max(priors.values()) / 10}


@sound()
class PlaysTheBestMean(Guided):
    """Among moves of equal value it plays the first, whatever their priors and visits."""

    def move(self):
        visited = [child for child in self.root.children if child.visits]
        return max(visited, key=self.q).action if visited else super().move()
