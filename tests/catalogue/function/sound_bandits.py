"""Sound selection that follows neither UCT's formula nor PUCT's."""

from math import ceil, log, log2, sqrt

from catalogue.bases.engine import MoveOnly
from catalogue.bases.uct import Uct
from catalogue.labels import sound


class OtherSelection(Uct):
    @classmethod
    def declarations(cls):
        return {"selection": "other"}


@sound()
class Rave(OtherSelection):
    """An action's value leans on every line in which the same player took it, then or later."""

    c, bias = 0.7, 0.002

    def new_node(self, *description):
        node = super().new_node(*description)
        node.later = {}
        return node

    def simulate(self, leaf):
        self.played = set()
        return super().simulate(leaf)

    def pick(self, state, actions):
        action = super().pick(state, actions)
        self.played.add((self.game.player(state), action))
        return action

    def back_up(self, path, outcome):
        super().back_up(path, outcome)
        child = None
        for node in reversed(path):
            if child:
                self.played.add((node.player, child.action))
            for action in self.credited(node):
                visits, total = node.later.get(action, (0, 0))
                node.later[action] = visits + 1, total + outcome
            child = node

    def credited(self, node):
        return [action for player, action in self.played if player == node.player]

    def value(self, node, child):
        visits, total = node.later[child.action]
        trust = visits / (visits + child.visits + self.bias * visits * child.visits)
        return (1 - trust) * super().value(node, child) + trust * self.sign(node) * total / visits


@sound()
class RaveMoveOnly(MoveOnly, Rave.engine):
    pass


@sound()
class Ucb1Tuned(OtherSelection):
    """The bonus shrinks with the variance of a child's outcomes."""

    def new_node(self, *description):
        node = super().new_node(*description)
        node.squares = 0
        return node

    def update(self, node, outcome):
        super().update(node, outcome)
        node.squares += outcome**2

    def bonus(self, node, child):
        doubt = log(node.visits) / child.visits
        # The published formula is for 0..1, where the variance is a quarter and the bonus a half.
        variance = (child.squares / child.visits - self.mean(child) ** 2) / 4
        return 2 * sqrt(doubt * min(1 / 4, variance + sqrt(2 * doubt)))


@sound()
class ThompsonSampling(OtherSelection):
    def score(self, node, child):
        wins = (child.visits + self.sign(node) * child.total) / 2
        return self.rng.betavariate(1 + wins, 1 + child.visits - wins)


@sound()
class SequentialHalving(OtherSelection):
    """The root's actions share each round evenly, and the worse half then drops out."""

    def think(self, iterations):
        first = min(iterations, len(self.root.untried))
        super().think(first)
        self.running = list(self.root.children)
        left = iterations - first
        for rounds in range(ceil(log2(max(2, first))), 0, -1):
            spent = left // rounds
            super().think(spent)
            left -= spent
            self.running.sort(key=lambda child: -self.value(self.root, child))
            del self.running[ceil(len(self.running) / 2) :]

    def choose(self, node):
        if node is self.root:
            return min(self.running, key=lambda child: child.visits)
        return super().choose(node)

    def best(self, children):
        return self.running[0]


@sound()
class ProgressiveWidening(OtherSelection):
    """A node's children grow in number as a power of its visits, in random order."""

    def passes_through(self, node):
        return node.children and not self.may_expand(node)

    def may_expand(self, node):
        return bool(node.untried) and len(node.children) <= 1.5 * node.visits**0.6

    def expand(self, node):
        return self.add_child(node, self.rng.choice(node.untried))


@sound()
class ProgressiveBias(OtherSelection):
    """A liking for moves that leave few replies, which fades with the visits."""

    def score(self, node, child):
        liking = 1 / (1 + len(child.children) + len(child.untried))
        return super().score(node, child) + 2 * liking / (1 + child.visits)
