"""monte-carlo-tree-search 2.1.0. Its totals are for player +1, and it draws from `random`."""

import random

from mcts.base.base import BaseState
from mcts.searcher.mcts import MCTS
from mcts_export import export

from mctscheck import Result, adapter


class State(BaseState):
    def __init__(self, game, state):
        self.game, self.state = game, state

    def get_current_player(self):
        return self.game.player(self.state)

    def get_possible_actions(self):
        return self.game.actions(self.state)

    def take_action(self, action):
        return State(self.game, self.game.apply(self.state, action))

    def is_terminal(self):
        return not self.game.actions(self.state)

    def get_reward(self):
        return self.game.payoff(self.state)


@adapter(c=2**0.5, supports={"extra_turns", "graded", "single_agent"})
def search(game, state, iterations, seed):
    random.seed(seed)
    searcher = MCTS(iteration_limit=iterations)
    action = searcher.search(initial_state=State(game, state))
    return Result(action, export(searcher.root))
