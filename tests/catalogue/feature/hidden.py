"""Games with hidden information. Only the move is shown."""

from collections import Counter
from random import Random

from catalogue.bases.chance import ChanceUct, Dice
from catalogue.bases.edges import Edge, EdgeTable
from catalogue.bases.engine import MoveOnly
from catalogue.labels import faulty, sound
from mctscheck_spec.game import CHANCE

HIDDEN = {"hidden", "chance"}


def draw_world(game, state, rng):
    states, weights = zip(*game.worlds(state), strict=True)
    return rng.choices(states, weights)[0]


class InformationSets(MoveOnly, Dice, EdgeTable):
    """Each iteration draws a world, and statistics are kept by what the mover knows."""

    @classmethod
    def declarations(cls):
        return {"supports": HIDDEN}

    def key(self, state):
        player = self.game.player(state)
        return player, self.game.observation(state, player)

    def world(self):
        return draw_world(self.game, self.state, self.rng)

    def iterate(self):
        state, taken = self.world(), []
        while actions := self.legal(state):
            player = self.game.player(state)
            if player == CHANCE:
                state = self.game.apply(state, self.roll(state, actions))
                continue
            edges = self.table.setdefault(self.key(state), {})
            action = self.choose(edges, actions)
            edge = edges.setdefault(action, Edge(None))
            taken.append((edge, player))
            state = self.game.apply(state, action)
            if not edge.visits:
                break
        payoff = self.game.payoff(self.play_out(state))
        for edge, player in taken:
            self.update(edge, player * payoff)


@sound()
class Ismcts(InformationSets):
    pass


@faulty(
    "hidden.no-peek", "peeks", "The true state is searched as if all could see it.", supports=HIDDEN
)
class Peeks(MoveOnly, ChanceUct):
    pass


@faulty(
    "hidden.no-peek", "peeks", "Statistics are by information set, but every world is the true one."
)
class NeverResamples(InformationSets):
    def world(self):
        return self.state


@faulty("hidden.no-peek", "peeks", "Every second iteration starts from the true state.")
class PeeksHalfTheTime(InformationSets):
    def world(self):
        return self.state if self.rng.random() < 0.5 else super().world()


@faulty(
    "hidden.no-fusion",
    "strategy-fusion",
    "Each world gets a tree of its own, and the root's visits are summed.",
    supports=HIDDEN,
)
class Determinises(ChanceUct):
    def search(self, iterations):
        trees, visits = {}, Counter()
        for _ in range(iterations):
            world = draw_world(self.game, self.root.state, self.rng)
            if world not in trees:
                trees[world] = ChanceUct(self.game, world, self.rng.getrandbits(31))
            trees[world].iterate()
        for tree in trees.values():
            visits.update({child.action: child.visits for child in tree.root.children})
        return max(visits, key=visits.get, default=self.fallback())


@faulty(
    "hidden.no-fusion", "strategy-fusion", "Below the root, statistics are kept by the true state."
)
class KeysByWorld(InformationSets):
    def key(self, state):
        seen = super().key(state)
        return seen if seen == super().key(self.state) else state


@faulty("hidden.no-fusion", "strategy-fusion", "Every sampled world is the same one.")
class OneWorld(InformationSets):
    def world(self):
        return draw_world(self.game, self.state, Random(self.seed))


@faulty("hidden.weights", "worlds-not-weighted", "Every world is drawn equally often.")
class EvenWorlds(InformationSets):
    def world(self):
        return self.rng.choice(self.game.worlds(self.state))[0]


@faulty("hidden.weights", "worlds-not-weighted", "Only the likeliest world is searched.")
class LikeliestWorld(InformationSets):
    def world(self):
        return max(self.game.worlds(self.state), key=lambda world: world[1])[0]


@faulty("replay.seed", "unseeded-draw", "Worlds are drawn by a generator that ignores the seed.")
class WorldsIgnoreSeed(InformationSets):
    unseeded = Random()

    def world(self):
        return draw_world(self.game, self.state, self.unseeded)
