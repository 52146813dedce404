"""Payoffs anywhere in [-1, 1]."""

from catalogue.bases.engine import MoveOnly
from catalogue.bases.negamax import Negamax
from catalogue.bases.uct import Uct
from catalogue.function.sound_selection import NoBonusWhenFinished
from catalogue.labels import faulty, sound

GRADED = {"graded"}


@sound(supports=GRADED)
class RootView(Uct):
    pass


@sound(supports=GRADED)
class UnitScale(Negamax):
    pass


@faulty("play.graded", "payoffs-rounded", "Only the payoff's sign is kept.", supports=GRADED)
class SignOnly(Uct):
    def reward(self, end):
        outcome = super().reward(end)
        return (outcome > 0) - (outcome < 0)


@faulty(
    "play.graded",
    "payoffs-rounded",
    "The payoff is cut to an integer; no tree is shown.",
    supports=GRADED,
)
class Truncates(MoveOnly, Uct):
    def reward(self, end):
        return int(super().reward(end))


@faulty(
    "play.graded",
    "payoffs-rounded",
    "Any sure positive payoff is preferred to a better move that is not yet proven.",
    supports=GRADED,
)
class PrefersProvenGain(NoBonusWhenFinished.engine):
    pass
