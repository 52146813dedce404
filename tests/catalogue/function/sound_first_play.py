"""UCT in which an unvisited child has a finite score, and still gets its turn in the end."""

from math import log, sqrt

from catalogue.bases.eager import Eager
from catalogue.labels import sound


class FiniteFirstValue(Eager):
    """An unvisited child has the bonus of one visit, which grows until the child is tried."""

    c = sqrt(2)

    def score(self, node, child, player):
        bonus = self.c * sqrt(log(node.visits) / self.count(child))
        return self.value(node, child, player) + bonus

    def count(self, child):
        return max(1, child.visits)

    def value(self, node, child, player):
        """For `player`, who moves at `node`."""
        if child.visits:
            return player * child.total / child.visits
        return self.first_play(node, player)


@sound()
class FirstValueZero(FiniteFirstValue):
    def first_play(self, node, player):
        return 0.0


@sound()
class FirstValueLoss(FiniteFirstValue):
    def first_play(self, node, player):
        return -1.0


@sound()
class FirstValueFromParent(FiniteFirstValue):
    def first_play(self, node, player):
        return player * node.total / node.visits - 0.2


@sound()
class FirstValueZeroOverOneMore(FirstValueZero.engine):
    def count(self, child):
        return 1 + child.visits


@sound()
class FixedUrgency(Eager):
    """An unvisited child scores more than a win, which no sibling's score does for ever."""

    c = 1.0

    def score(self, node, child, player):
        return super().score(node, child, player) if child.visits else 1.5


@sound()
class StartsAtParentsValue(FiniteFirstValue):
    """A child's total starts at its parent's first outcome, and Q = W/(1+N)."""

    def choose(self, node, player):
        if node.visits == 1:
            for child in node.children:
                child.total = node.first_outcome
        return super().choose(node, player)

    def back_up(self, path, payoff):
        path[-1].first_outcome = payoff
        super().back_up(path, payoff)

    def count(self, child):
        return 1 + child.visits

    def value(self, node, child, player):
        return player * child.total / (1 + child.visits)
