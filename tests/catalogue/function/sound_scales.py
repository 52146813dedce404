"""Sound UCT whose values or whose c are not those of the contract."""

from math import inf, log, sqrt

from catalogue.bases.uct import Uct
from catalogue.labels import sound


@sound()
class SelectsOnUnitScale(Uct):
    """Totals stay on -1..1. The declared c belongs to selection's 0..1."""

    c = 1.0

    def value(self, node, child):
        return (super().value(node, child) + 1) / 2


@sound(c=None)
class CGrowsWithVisits(Uct):
    c, base = 1.0, 500

    def bonus(self, node, child):
        c = self.c + log((node.visits + self.base + 1) / self.base)
        return c * sqrt(log(node.visits) / child.visits)


@sound()
class ScalesByRange(Uct):
    """Selection maps the least and the greatest mean seen so far to 0 and 1."""

    c = 0.8
    least, greatest = inf, -inf

    def update(self, node, outcome):
        super().update(node, outcome)
        self.least = min(self.least, self.mean(node))
        self.greatest = max(self.greatest, self.mean(node))

    def value(self, node, child):
        if self.greatest <= self.least:
            return 0.5
        share = (self.mean(child) - self.least) / (self.greatest - self.least)
        return share if node.player == self.me else 1 - share


@sound(draws=False)
class KnowsNoDraws(Uct):
    """Whatever player +1 has not won, player -1 has."""

    def reward(self, end):
        return self.me if self.game.payoff(end) > 0 else -self.me
