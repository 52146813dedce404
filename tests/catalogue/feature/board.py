"""Engines that make and unmake moves on the board that they were handed."""

from catalogue.bases.live import Cancel, Cancelled, Live
from catalogue.bases.unmake import MakeUnmake
from catalogue.labels import faulty, sound


class LiveOnBoard(Cancel, Live, MakeUnmake):
    def simulate(self, leaf):
        while actions := self.board.actions():
            self.checkpoint()
            self.make(self.rng.choice(actions))
        return self.me * self.board.payoff()

    def iterate(self):
        super().iterate()
        self.unmake_all()


@sound()
class RestoresAfterCancel(LiveOnBoard):
    def iterate(self):
        try:
            super().iterate()
        except Cancelled:
            self.unmake_all()
            raise


@sound()
class PlaysOutOnCopy(MakeUnmake):
    def simulate(self, leaf):
        board = self.board.copy()
        while actions := board.actions():
            board.push(self.rng.choice(actions))
        return self.me * board.payoff()


@faulty("rollout.restores", "missed-undo", "A cancel leaves the playout's moves on the board.")
class CancelSkipsUndo(LiveOnBoard):
    pass


@faulty(
    "rollout.restores",
    "missed-undo",
    "Moves are unmade before the next iteration, so the last ones stay.",
)
class UndoesLate(MakeUnmake):
    def iterate(self):
        self.unmake_all()
        path = self.descend()
        self.back_up(path, self.simulate(path[-1]))


@faulty("rollout.restores", "missed-undo", "The chosen move is made on the caller's board.")
class PlaysTheMove(MakeUnmake):
    def move(self):
        action = super().move()
        if action is not None:
            self.board.push(action)
        return action


@faulty("rollout.restores", "missed-undo", "The move into a new node is never unmade.")
class MissesOneUndo(MakeUnmake):
    def new_child(self, node, action):
        child = super().new_child(node, action)
        self.made -= 1
        return child
