"""Engines that find an easy move, and play far worse than sound ones where it is hard."""

from catalogue.bases.engine import MoveOnly
from catalogue.bases.uct import Uct
from catalogue.function.sound_bandits import Rave
from catalogue.labels import faulty


@faulty(
    "play.strength", "c-too-large", "The constant suits scores in tens, so c is near 20.", c=None
)
class HugeC(Uct):
    c = 20.0


@faulty("play.strength", "c-too-large", "The constant is near 20, and no tree is shown.", c=None)
class HugeCMoveOnly(MoveOnly, HugeC.engine):
    pass


@faulty("play.strength", "slow-to-refute", "RAVE credits a player with the opponent's moves too.")
class RaveCountsOpponent(Rave.engine):
    def credited(self, node):
        return {action for _, action in self.played}


@faulty(
    "play.strength", "slow-to-refute", "RAVE counts the opponent's moves too, and no tree is shown."
)
class RaveCountsOpponentMoveOnly(MoveOnly, RaveCountsOpponent.engine):
    pass


@faulty(
    "play.strength",
    "outcome-for-last-mover",
    "A playout never flips its sign, so its last mover's result goes to whoever chose the leaf.",
)
class PlayoutNeverFlips(Uct):
    def simulate(self, leaf):
        end = self.play_out(leaf.state)
        return leaf.player * self.game.player(end) * self.reward(end)


@faulty(
    "play.strength",
    "outcome-for-last-mover",
    "A playout never flips its sign, and no tree is shown.",
)
class PlayoutNeverFlipsMoveOnly(MoveOnly, PlayoutNeverFlips.engine):
    pass
