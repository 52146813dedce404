"""Engines with the interfaces that docs/recipes.md fits to the suite."""

import random
from time import monotonic

from catalogue.bases.uct import TreeNode, Uct
from catalogue.feature.evaluator import Guided


class _OnGlobals(Uct):
    def generator(self, seed):
        return random

    def new_node(self, state, action=None, depth=0):
        return TreeNode(state, self.game.player(state), self.legal(state), action, depth)


def best_move(game, state, iterations):
    return _OnGlobals(game, state, None).search(iterations).action


def think_for(game, state, seconds):
    engine, deadline = _OnGlobals(game, state, None), monotonic() + seconds
    while monotonic() < deadline:
        engine.iterate()
    return engine.move()


def search_dense(game, mask, network, state, iterations):
    class Dense(Guided):
        def assess(self, state, _):
            policy, value = network(state)
            legal = [action for action, allowed in enumerate(mask(state)) if allowed]
            return value, self.priors(dict(enumerate(policy)), legal)

    visits = [0] * len(mask(state))
    for child in Dense(game, state, None).search(iterations).tree.children:
        visits[child.action] = child.n
    return visits


def search_canonical(game, start, iterations):
    """Negamax over tables by edge. Every value is for the player to move."""
    priors, visits, totals = {}, {}, {}

    def visit(state):
        if not (moves := game.moves(state)):
            return game.result(state)
        if state not in priors:
            weights, value = game.predict(state)
            mass = sum(weights.get(move, 0) for move in moves) or 1
            priors[state] = {move: weights.get(move, 0) / mass for move in moves}
            visits[state], totals[state] = dict.fromkeys(moves, 0), dict.fromkeys(moves, 0)
            return value
        n, w = visits[state], totals[state]
        reach = 2 * (1 + sum(n.values())) ** 0.5
        move = max(moves, key=lambda m: w[m] / (n[m] or 1) + reach * priors[state][m] / (1 + n[m]))
        value = -visit(game.next(state, move))
        n[move] += 1
        w[move] += value
        return value

    for _ in range(iterations + 1):
        visit(start)
    return max(game.moves(start), key=lambda move: visits[start][move], default=None)
