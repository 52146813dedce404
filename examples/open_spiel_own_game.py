"""OpenSpiel's MCTS on any of its games: `GAME=othello mctscheck check FILE.py:search`."""

import os

import pyspiel

from mctscheck import Result, adapter, export_tree


class SpielGame:
    def __init__(self, name):
        self.name, self.spiel = name, pyspiel.load_game(name)

    def initial(self):
        return self.spiel.new_initial_state()

    def actions(self, state):
        return state.legal_actions()

    def apply(self, state, action):
        return state.child(action)

    def player(self, state):
        return {0: 1, 1: -1}.get(state.current_player(), 0)

    def payoff(self, state):
        return state.returns()[0] / self.spiel.max_utility()

    def chance(self, state, action):
        return dict(state.chance_outcomes())[action]


@adapter(game=SpielGame(os.environ.get("GAME", "hex(board_size=11)")))
def search(game, state, iterations, seed):
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(game.spiel, playouts, 2.0, iterations, 1000, False, seed, False)
    root, top = bot.mcts_search(state), game.spiel.max_utility()
    tree = export_tree(root, lambda n: (n.action, n.explore_count, n.total_reward / top), kids)
    return Result(root.best_child().action if root.children else None, tree)


def kids(node):
    return node.children
