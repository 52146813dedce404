"""Solvers that show their proofs."""

from catalogue.bases.engine import subtree
from catalogue.bases.uct import Uct
from catalogue.function.sound_selection import Solver
from catalogue.labels import faulty, sound
from mctscheck import Node


@sound()
class ShowsProofs(Solver.engine):
    def back_up(self, path, outcome):
        Uct.back_up(self, path, outcome)
        for node in self.to_prove(path):
            self.prove(node)

    def to_prove(self, path):
        return reversed(path[:-1])

    def prove(self, node):
        known = self.known(node)
        if known and self.decides(node, known):
            node.proven = self.sign(node) * max(known)

    def known(self, node):
        """The values of the proven children, for the player who moves at `node`."""
        return [self.sign(node) * c.proven for c in node.children if c.proven is not None]

    def decides(self, node, known):
        return 1 in known or len(known) == len(node.children) + len(node.untried)

    def shown_proof(self, node):
        return None if node.proven is None else self.me * node.proven

    def export(self):
        shown = {}
        for node in reversed(subtree(self.root)):
            children = [shown[child] for child in node.children]
            shown[node] = Node(*self.stats(node), children, proven=self.shown_proof(node))
        return shown[self.root]


Proving = ShowsProofs.engine


@sound()
class ProvesNoDraws(Proving):
    """Only wins and losses are ever proven."""

    def new_node(self, *description):
        node = super().new_node(*description)
        node.proven = node.proven or None
        return node


@sound()
class SpendsBudgetAfterProof(Proving):
    """A proven root goes on being searched."""

    def iterate(self):
        Uct.iterate(self)

    def passes_through(self, node):
        if node is self.root:
            return Uct.passes_through(self, node)
        return super().passes_through(node)

    def may_expand(self, node):
        return bool(node.untried) if node is self.root else super().may_expand(node)


@sound()
class MarksInnerNodesOnly(Proving):
    """A finished game needs no proof, so it shows none."""

    def shown_proof(self, node):
        return super().shown_proof(node) if node.children else None


@faulty(
    "solver.values",
    "proof-ignores-untried",
    "A node is proven while some of its actions are untried.",
)
class ProofForgetsUntried(Proving):
    def decides(self, node, known):
        return 1 in known or len(known) == len(node.children)


@faulty(
    "solver.values", "one-draw-proves", "One drawn child proves a draw, though a sibling may win."
)
class OneDrawProves(Proving):
    def decides(self, node, known):
        return 0 in known or super().decides(node, known)


@faulty(
    "solver.values",
    "proof-misranks-draws",
    "A node without a winning child is lost, also if one draws.",
)
class ProvesDrawsLost(Proving):
    def prove(self, node):
        super().prove(node)
        if node.proven == 0:
            node.proven = -self.sign(node)

    def best(self, children):
        return Uct.best(self, children) if self.root.proven == -1 else super().best(children)


@faulty("solver.values", "one-loss-proves", "One reply that loses proves the opponent lost.")
class OneBadReplyProves(Proving):
    def prove(self, node):
        super().prove(node)
        if any(child.proven == 1 for child in node.children):
            node.proven = 1


@faulty(
    "play.opponent",
    "settles-too-early",
    "One reply that loses proves the opponent lost; no proof is shown.",
)
class OneBadReplyProvesUnseen(OneBadReplyProves.engine):
    def shown_proof(self, node):
        return None


@faulty(
    "solver.climbs", "proofs-stop-climbing", "Only the parent of a finished game is ever proven."
)
class ProofsStopAtParent(Proving):
    def to_prove(self, path):
        return [] if path[-1].children else path[-2:-1]


@faulty(
    "solver.climbs",
    "proofs-stop-climbing",
    "A backup proves one level, so proofs climb late or never.",
)
class ProofsClimbOneLevel(Proving):
    def to_prove(self, path):
        return path[-2:-1]


@faulty(
    "solver.climbs", "proofs-stop-climbing", "A node whose children all lose is never proven lost."
)
class NeverProvesLosses(Proving):
    def decides(self, node, known):
        return max(known) > -1 and super().decides(node, known)


@faulty(
    "solver.move",
    "move-ignores-proofs",
    "A proof ends the search, and the most visited move is played.",
)
class MoveIgnoresProofs(Proving):
    def best(self, children):
        return Uct.best(self, children)


@faulty(
    "solver.move",
    "move-ignores-proofs",
    "A proven win is played, but a proven loss is not avoided.",
)
class MoveIgnoresProvenLosses(Proving):
    def best(self, children):
        return Uct.best(self, [child for child in children if child.proven == 1] or children)
