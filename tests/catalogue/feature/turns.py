"""Games that do not alternate: extra turns, and a single agent."""

from catalogue.bases.eager import Eager
from catalogue.bases.negamax import Negamax
from catalogue.bases.recursive import Recursive
from catalogue.bases.uct import Uct
from catalogue.labels import faulty, sound

EXTRA_TURNS = {"extra_turns"}
SINGLE_AGENT = {"single_agent"}


@sound(supports=EXTRA_TURNS | SINGLE_AGENT)
class SignByMover(Uct):
    pass


@sound(supports=EXTRA_TURNS | SINGLE_AGENT)
class CreditByMover(Negamax):
    pass


@sound(supports=EXTRA_TURNS | SINGLE_AGENT)
class FirstPlayersTotals(Eager):
    pass


@faulty("play.extra-turn", "sign-by-depth", "The sign follows the depth.", supports=EXTRA_TURNS)
class SignByDepth(Uct):
    def sign(self, node):
        return -1 if node.depth % 2 else 1


@faulty(
    "play.extra-turn", "sign-by-depth", "The value is negated at every ply.", supports=EXTRA_TURNS
)
class NegatesEveryPly(Recursive):
    pass


@faulty(
    "play.extra-turn",
    "sign-by-depth",
    "Only the root player's extra turns are recognised.",
    supports=EXTRA_TURNS,
)
class MissesOpponentsExtraTurn(Uct):
    def new_child(self, node, action):
        child = super().new_child(node, action)
        if node.player != self.me:
            child.player = self.me
        return child


@faulty(
    "solo.no-flip",
    "lone-agent-negates",
    "A lone agent minimises at odd depths.",
    supports=SINGLE_AGENT,
)
class SoloSignByDepth(SignByDepth.engine):
    pass


@faulty(
    "solo.no-flip",
    "lone-agent-negates",
    "A lone agent's value is negated at every ply.",
    supports=SINGLE_AGENT,
)
class SoloNegates(Recursive):
    pass
