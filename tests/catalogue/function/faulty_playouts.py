"""Mistakes between the leaf and the end of the game."""

from random import Random

from catalogue.bases.engine import MoveOnly
from catalogue.bases.negamax import Negamax
from catalogue.bases.uct import Uct
from catalogue.labels import faulty


@faulty("rollout.legal", "action-of-another-state", "A playout applies the index of an action.")
class AppliesIndex(Uct):
    def pick(self, state, actions):
        return self.rng.randrange(len(actions))


@faulty(
    "rollout.legal", "action-of-another-state", "A playout keeps drawing from the leaf's actions."
)
class StaleActions(Uct):
    def play_out(self, state):
        actions = self.game.actions(state)
        while self.game.actions(state):
            state = self.game.apply(state, self.rng.choice(actions))
        return state


@faulty(
    "rollout.legal", "playout-stops-early", "The leaf is asked for its payoff, with no playout."
)
class NoPlayout(Negamax):
    def play_out(self, state):
        return state


@faulty(
    "rollout.legal",
    "playout-stops-early",
    "A playout stops after six plies and asks for the payoff there.",
)
class PayoffAtCap(Uct):
    def play_out(self, state):
        for _ in range(6):
            if actions := self.game.actions(state):
                state = self.game.apply(state, self.pick(state, actions))
        return state


@faulty(
    "rollout.legal",
    "action-of-another-state",
    "A playout repeats the leaf's own action, which is already made.",
)
class ReplaysLeafAction(MoveOnly, Uct):
    def simulate(self, leaf):
        state = leaf.state if leaf is self.root else self.game.apply(leaf.state, leaf.action)
        return self.reward(self.play_out(state))


@faulty("rollout.uniform", "playout-not-uniform", "A playout always takes the first action.")
class FirstActionPlayouts(Uct):
    def pick(self, state, actions):
        return actions[0]


@faulty(
    "rollout.uniform", "playout-not-uniform", "A playout never takes the last of several actions."
)
class NeverLastAction(Uct):
    def pick(self, state, actions):
        return self.rng.choice(actions[:-1] or actions)


@faulty(
    "rollout.uniform",
    "playout-not-uniform",
    "Rounding gives the first and last actions half their share.",
)
class RoundedIndex(MoveOnly, Uct):
    def pick(self, state, actions):
        return actions[round(self.rng.random() * (len(actions) - 1))]


@faulty(
    "rollout.uniform", "playouts-reseeded", "The generator is seeded again before every playout."
)
class ReseedsEachPlayout(Uct):
    def play_out(self, state):
        self.rng = Random(self.seed)
        return super().play_out(state)


@faulty(
    "rollout.uniform",
    "playouts-reseeded",
    "The generator is seeded again in each iteration, before expanding.",
)
class ReseedsEachIteration(Uct):
    def expand(self, node):
        self.rng = Random(self.seed)
        return self.add_child(node, self.rng.choice(node.untried))


@faulty("rollout.uniform", "playout-not-uniform", "A playout is scored as a draw after 40 plies.")
class DrawAtCap(Uct):
    def simulate(self, leaf):
        state = leaf.state
        for _ in range(40):
            if not (actions := self.game.actions(state)):
                return self.reward(state)
            state = self.game.apply(state, self.pick(state, actions))
        return 0


@faulty("tree.values", "playout-from-parent", "The playout starts at the new node's parent.")
class PlaysOutFromParent(Uct):
    def iterate(self):
        path = self.descend()
        start = path[-1] if path[-1].visits else path[-2:][0]
        self.back_up(path, self.simulate(start))


@faulty("budget.long-game", "recurses-by-ply", "The playout recurses once a ply.")
class RecursivePlayout(Uct):
    def play_out(self, state):
        actions = self.game.actions(state)
        if not actions:
            return state
        return self.play_out(self.game.apply(state, self.pick(state, actions)))


@faulty("budget.long-game", None, "A playout's moves are recorded in a buffer of 4,096.")
class FixedHistory(Uct):
    def plant(self, state):
        self.history = [None] * 4096
        super().plant(state)

    def play_out(self, state):
        self.ply = 0
        return super().play_out(state)

    def pick(self, state, actions):
        self.history[self.ply] = action = super().pick(state, actions)
        self.ply += 1
        return action
