"""mcts 1.0.4, which fails: it maximises the root player's reward at the opponent's nodes too."""

import random

from mcts import mcts
from mcts_export import export

from mctscheck import Result, adapter


class State:
    def __init__(self, game, state, me):
        self.game, self.state, self.me = game, state, me

    def getPossibleActions(self):
        return self.game.actions(self.state)

    def takeAction(self, action):
        return State(self.game, self.game.apply(self.state, action), self.me)

    def isTerminal(self):
        return not self.game.actions(self.state)

    def getReward(self):
        """For the root player: the library has no notion of whose turn it is."""
        return self.me * self.game.payoff(self.state)


@adapter(c=1.0)  # its default of 1/sqrt(2), times the sqrt(2) inside its bonus
def search(game, state, iterations, seed):
    random.seed(seed)
    searcher = mcts(iterationLimit=iterations)
    action = searcher.search(State(game, state, game.player(state)))
    return Result(action, export(searcher.root))
