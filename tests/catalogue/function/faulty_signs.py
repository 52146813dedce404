"""Mistakes about whose view a value takes."""

from math import log, sqrt

from catalogue.bases.eager import Eager
from catalogue.bases.engine import MoveOnly
from catalogue.bases.negamax import Negamax
from catalogue.bases.puct import Puct
from catalogue.bases.recursive import Recursive
from catalogue.bases.uct import Uct
from catalogue.labels import faulty


@faulty("play.opponent", "cooperative-opponent", "The opponent's sign is left at +1.")
class Cooperative(Uct):
    def sign(self, node):
        return 1


@faulty(
    "play.opponent",
    "cooperative-opponent",
    "The opponent's sign is left at +1, and no tree is shown.",
)
class CooperativeMoveOnly(MoveOnly, Cooperative.engine):
    pass


@faulty(
    "play.opponent", "cooperative-opponent", "Every node is credited with the root player's wins."
)
class CooperativeCredit(Negamax):
    def credit(self, node, payoff):
        return super().credit(self.root.children[0] if self.root.children else node, payoff)


@faulty(
    "play.opponent",
    "cooperative-opponent",
    "PUCT backs the root player's value up unchanged at every level.",
)
class CooperativePuct(Puct):
    def back_up(self, path, value):
        for node in path:
            node.visits += 1
            node.total -= self.root.mover * value


@faulty(
    "play.opponent",
    "first-seat-cooperates",
    "Only player -1 counts as an opponent, so player +1 helps it.",
)
class CooperativeForSecondSeat(Uct):
    def sign(self, node):
        return -1 if node.player == -1 and node.player != self.me else 1


@faulty(
    "play.opponent", "cooperative-below-first-reply", "Only the opponent's first reply minimises."
)
class CooperativeBelowFirstReply(Uct):
    def sign(self, node):
        return -1 if node.depth == 1 else 1


@faulty(
    "play.opponent",
    "cooperative-below-first-reply",
    "Only the opponent's first reply minimises, and no tree is shown.",
)
class CooperativeBelowFirstReplyMoveOnly(MoveOnly, CooperativeBelowFirstReply.engine):
    pass


@faulty(
    "play.opponent",
    "cooperative-opponent",
    "W is flipped at each level, and the selection sign is kept too.",
)
class FlippedTwice(Uct):
    def update(self, node, outcome):
        super().update(node, outcome if node.depth % 2 else -outcome)


@faulty("play.opponent", "random-opponent", "The opponent's replies are drawn at random.")
class RandomOpponent(Uct):
    def choose(self, node):
        return super().choose(node) if node.player == self.me else self.rng.choice(node.children)


@faulty(
    "select.formula",
    "own-moves-minimised",
    "Every node below the root minimises, the root player's own too.",
    selection="uct",
)
class MinimisesBelowRoot(Uct):
    def sign(self, node):
        return 1 if node is self.root else -1


@faulty("play.win", "wrong-in-one-seat", "The payoff for player +1 is taken as the root player's.")
class AlwaysPlaysForFirstSeat(Uct):
    def reward(self, end):
        return self.game.payoff(end)


@faulty(
    "play.win",
    "wrong-in-one-seat",
    "The payoff for player +1 is taken as the root player's; no tree is shown.",
)
class AlwaysPlaysForFirstSeatMoveOnly(MoveOnly, AlwaysPlaysForFirstSeat.engine):
    pass


@faulty("play.win", "both-play-for-first-seat", "Both seats maximise the total of player +1.")
class EveryoneHelpsFirstSeat(Eager):
    def choose(self, node, player):
        return super().choose(node, 1)


@faulty("play.win", "both-minimise", "Wins go to the player to move, not to the one who moved.")
class CreditsWrongPlayer(Negamax):
    def credit(self, node, payoff):
        return 1 - super().credit(node, payoff)


@faulty("play.win", "both-minimise", "A child's mean is not negated for its parent.")
class ChoosesForTheChild(Recursive):
    def score(self, node, child):
        return child.total / child.visits + self.c * sqrt(2 * log(node.visits) / child.visits)


@faulty("play.win", "last-mover-wins", "Whoever moved last is taken to have won a decided game.")
class LastMoverWins(Uct):
    def reward(self, end):
        return -self.me * self.game.player(end) * abs(self.game.payoff(end))


@faulty("tree.values", "never-negated", "The recursion returns a value without negating it.")
class NeverNegates(Recursive):
    def for_parent(self, value):
        return value


@faulty(
    "tree.values",
    "never-negated",
    "The playout scores for the leaf's mover, the backup for the root player.",
)
class PlayoutInLeafsView(Uct):
    def simulate(self, leaf):
        return -leaf.player * self.game.payoff(self.play_out(leaf.state))


@faulty(
    "tree.values",
    "outcome-for-last-mover",
    "The playout scores for whoever would move at its end, not at its start.",
)
class PlayoutInEndsView(Recursive):
    def estimate(self, state):
        end = self.play_out(state)
        return self.game.player(end) * self.game.payoff(end)


@faulty(
    "tree.values",
    "flipped-on-other-scale",
    "A win on 0..1 is flipped by negation, not by subtraction from 1.",
)
class NegatesUnitScale(Negamax):
    def back_up(self, node, payoff):
        wins = self.credit(node, payoff)
        while node is not None:
            node.visits += 1
            node.wins += wins
            node, wins = node.parent, -wins


@faulty("play.draw", "draw-as-loss", "A draw counts as a loss for the root player.")
class DrawIsLoss(Uct):
    def reward(self, end):
        return 1 if super().reward(end) > 0 else -1


@faulty("play.draw", "draw-as-win", "A draw counts as a win for the root player.")
class DrawIsWin(Uct):
    def reward(self, end):
        return -1 if super().reward(end) < 0 else 1


@faulty(
    "play.draw",
    "draw-as-loss",
    "Only wins are counted, so a draw is a loss for both; no tree is shown.",
)
class CountsWinsOnly(MoveOnly, Negamax):
    def credit(self, node, payoff):
        return float(node.mover * payoff > 0)


@faulty("play.draw", "draw-to-one-side", "Any game that player +1 has not won goes to player -1.")
class DrawGoesToSecondSeat(Eager):
    def back_up(self, path, payoff):
        super().back_up(path, payoff or -1)


@faulty(
    "select.formula",
    "cooperative-opponent",
    "The opponent helps, in an engine whose bonus counts all the iterations.",
)
class CooperativeWithRootCount(Uct):
    def sign(self, node):
        return 1

    def bonus(self, node, child):
        return super().bonus(self.root, child)
