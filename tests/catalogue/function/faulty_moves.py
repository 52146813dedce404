"""Mistakes in turning a good tree into a move."""

from catalogue.bases.eager import Eager
from catalogue.bases.engine import MoveOnly
from catalogue.bases.uct import Uct
from catalogue.labels import faulty


@faulty("move.legal", "move-is-an-index", "The best child's index is returned for its action.")
class ReturnsIndex(Uct):
    def move(self):
        children = self.root.children
        return children.index(self.best(children)) if children else self.fallback()


@faulty(
    "move.legal",
    "move-is-an-index",
    "The last action of the best line is returned; no tree is shown.",
)
class ReturnsDeepestAction(MoveOnly, Uct):
    def move(self):
        node = self.root
        while node.children:
            node = self.best(node.children)
        return node.action


@faulty(
    "move.legal", "no-child-chosen", "The best mean starts at -1, so a lost position gives no move."
)
class NoMoveWhenLost(Uct):
    def move(self):
        if self.root.children and all(self.mean(child) <= -1 for child in self.root.children):
            return None
        return super().move()


@faulty("move.legal", "no-child-chosen", "Action 0 is taken for no action.")
class ZeroIsNoMove(Uct):
    def move(self):
        return super().move() or None


@faulty("play.win", "final-least-visited", "The least visited child is played.")
class LeastVisited(Uct):
    def best(self, children):
        return sorted(children, key=lambda child: child.visits)[0]


@faulty(
    "play.win",
    "final-for-one-seat",
    "The final move has the best mean for player +1, in both seats.",
)
class FinalForFirstSeat(Eager):
    def move(self):
        visited = [child for child in self.root.children if child.visits]
        if not visited:
            return super().move()
        return max(visited, key=lambda child: child.total / child.visits).action


@faulty("move.final", "final-move-by-score", "The final move is chosen with the exploration bonus.")
class FinalWithBonus(Uct):
    def best(self, children):
        return max(children, key=lambda child: self.score(self.root, child))


@faulty("move.final", "final-move-by-score", "The move of the last iteration is played.")
class FinalIsLastTried(Uct):
    def back_up(self, path, outcome):
        super().back_up(path, outcome)
        self.last_path = path

    def best(self, children):
        return self.last_path[1]


@faulty(
    "move.final",
    "final-move-by-score",
    "The move is drawn by visits, and `samples` is not declared.",
)
class SamplesUndeclared(Uct):
    def best(self, children):
        return self.rng.choices(children, [child.visits for child in children])[0]


@faulty("move.terminal", "moves-after-the-end", "A finished game gives action 0.")
class MovesAfterTheEnd(Uct):
    def fallback(self):
        return super().fallback() or 0


@faulty("move.fallback", "another-fallback", "With no iteration the highest action is played.")
class FallsBackOnHighest(Uct):
    def fallback(self):
        return max(self.root.untried, default=None)


@faulty(
    "move.fallback", "no-fallback", "The final choice takes the mean of unvisited children: 0/0."
)
class FinalMeanOfNothing(Eager):
    def move(self):
        if not self.root.children:
            return super().move()
        player = self.game.player(self.state)
        return max(self.root.children, key=lambda c: player * c.total / c.visits).action
