"""A program that answers for its own game over the wire. With an argument, its sign is wrong."""

import json
import sys
from functools import reduce

from catalogue.bases.engine import subtree
from catalogue.bases.uct import Uct


class Stones:
    """Whoever takes the last of 15 stones wins."""

    def actions(self, state):
        return ["one", "two", "three"][: state[0]]

    def apply(self, state, action):
        return state[0] - 1 - self.actions(state).index(action), -state[1]

    def player(self, state):
        return state[1]

    def payoff(self, state):
        return -state[1]


class Cooperative(Uct):
    def sign(self, node):
        return 1


def reply(request, game=Stones()):  # noqa: B008
    state = reduce(game.apply, request["moves"], (15, 1))
    if request["op"] == "rules":
        ending = {} if state[0] else {"payoff": game.payoff(state)}
        return {"player": state[1], "actions": game.actions(state), "text": "o" * state[0]} | ending
    engine = (Cooperative if sys.argv[1:] else Uct)(game, state, request["seed"])
    engine.think(request["iterations"])
    nodes = subtree(engine.root)
    places = {id(node): place for place, node in enumerate(nodes)}
    tree = [
        {"action": n.action, "n": n.visits, "w": n.total}
        | {"children": [places[id(child)] for child in n.children]}
        for n in nodes
    ]
    return {"action": engine.move(), "tree": tree}


if __name__ == "__main__":
    print(json.dumps({"protocol": 1, "declarations": {"game": "stones"}}), flush=True)
    for line in sys.stdin:
        print(json.dumps(reply(json.loads(line))), flush=True)
