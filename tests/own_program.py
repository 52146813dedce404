"""A program that answers for its own game over the wire. Its arguments name what else it does.

`live` adds reuse, cancel and versions. Any other argument is a fault.
"""

import json
import sys
from contextlib import suppress
from functools import reduce

from catalogue.bases.engine import subtree
from catalogue.bases.uct import Uct


class Cancelled(Exception):
    pass


class Stones:
    """Whoever takes the last of 15 stones wins."""

    steps, cancel_at = 0, None

    def after(self, moves):
        return reduce(Stones().apply, moves, (15, 1))

    def actions(self, state):
        return ["one", "two", "three"][: state[0]]

    def apply(self, state, action):
        self.steps += 1
        if self.steps == self.cancel_at:
            raise Cancelled
        return state[0] - 1 - self.actions(state).index(action), -state[1]

    def player(self, state):
        return state[1]

    def payoff(self, state):
        return -state[1]


class Engine(Uct):
    def sign(self, node):
        return 1 if "wrong-sign" in sys.argv else super().sign(node)

    def iterate(self):
        """A node joins the tree only with its playout, so that a cancel leaves no trace."""
        path = self.select()
        parent = path[-1] if path[-1].untried else None
        path += [self.new_child(parent, parent.untried[0])] if parent else []
        outcome = self.simulate(path[-1])
        if parent:
            self.attach(parent, path[-1])
        self.back_up(path, outcome)

    def advance(self, action, state):
        kept = [c for c in self.root.children if (c.action, c.state) == (action, state)]
        if not kept:
            self.plant(state)
            return
        self.root, self.me = kept[0], kept[0].player
        for node in [] if "keeps-view" in sys.argv else subtree(self.root):
            node.total = -node.total

    def listed(self):
        nodes = subtree(self.root)
        places = {id(node): place for place, node in enumerate(nodes)}
        return [
            {"action": node.action, "n": node.visits, "w": node.total}
            | {"children": [places[id(child)] for child in node.children]}
            for node in nodes
        ]


class Server:
    """Each method answers the request of its name."""

    game = Stones()

    def rules(self, moves, **_):
        game, state = self.game, self.game.after(moves)
        ending = {} if state[0] else {"payoff": game.payoff(state)}
        return {"player": state[1], "actions": game.actions(state), "text": "o" * state[0]} | ending

    def search(self, moves, iterations, seed, **_):
        engine = Engine(Stones(), self.game.after(moves), seed)
        engine.think(iterations)
        return {"action": engine.move(), "tree": engine.listed()}

    def open(self, moves, seed, **_):
        self.engine, self.moves, self.version = (
            Engine(Stones(), self.game.after(moves), seed),
            moves,
            0,
        )
        return {}

    def resume(self, iterations, cancel_at=None, **_):
        game = self.engine.game
        game.steps, game.cancel_at = 0, cancel_at
        with suppress(Cancelled):
            self.engine.think(iterations)
        return {"action": self.engine.move(), "steps": game.steps, "version": self.version}

    def tree(self, **_):
        return {"tree": self.engine.listed()}

    def advance(self, moves, action=None, **_):
        self.engine.advance(action, self.game.after(moves))
        return {}

    def overwrite(self, moves, **_):
        self.moves, self.version = moves, self.version + 1
        return {}

    def position(self, **_):
        return {"moves": self.moves, "version": self.version}

    def commit(self, action, version, **_):
        is_current = version == self.version or "ignores-version" in sys.argv
        landed = is_current and action in self.rules(self.moves)["actions"]
        if landed:
            self.overwrite([*self.moves, action])
        return {"landed": landed}


if __name__ == "__main__":
    live = ["reuse", "cancel", "versions"] if "live" in sys.argv else []
    print(json.dumps({"protocol": 1, "declarations": {"game": "stones"}, "live": live}), flush=True)
    server = Server()
    for request in map(json.loads, sys.stdin):
        print(json.dumps(getattr(server, request["op"])(**request)), flush=True)
