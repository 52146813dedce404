"""Any number of threads committing moves to one real game, a small step at a time."""

from collections.abc import Callable
from typing import NamedTuple

from mctscheck_spec.model.logic import Map, Term, all_of, any_of, choose, negation, updated

NOBODY = -1
WAITING, HOLDING, APPROVED, PLAYED, REJECTED = range(5)


class Play(NamedTuple):
    """The game's rules, each a function of a position and an action."""

    legal: Callable[[Term, Term], Term]
    apply: Callable[[Term, Term], Term]


class Ticket(NamedTuple):
    """A search's result, in the hands of a thread. Threads are numbered from 0."""

    thread: Term
    action: Term
    version: Term
    position: Term
    """The position that was searched."""


class RealGame(NamedTuple):
    position: Term
    version: Term
    lock: Term
    """The thread that holds it, or NOBODY."""
    stage: Map
    """How far each thread's commit has come."""
    consumed: Map
    """For each version, how many results of that version were played."""


class Commits:
    def start(self, position: Term, version: Term) -> RealGame:
        return RealGame(position, version, NOBODY, lambda thread: WAITING, lambda version: 0)

    def step(self, play: Play, game: RealGame, ticket: Ticket) -> RealGame:
        """The thread takes the lock, or compares, or moves: whichever is next for it."""
        stage = game.stage(ticket.thread)
        enters = all_of(stage == WAITING, game.lock == NOBODY)
        compares, moves = stage == HOLDING, stage == APPROVED
        approved = all_of(self.is_current(game, ticket), self.is_legal(play, game, ticket))
        leaves = any_of(moves, all_of(compares, self.unlocks_after_comparing(approved)))
        verdict = choose(approved, APPROVED, REJECTED)
        stage = choose(enters, HOLDING, choose(compares, verdict, choose(moves, PLAYED, stage)))
        times = game.consumed(ticket.version) + choose(moves, 1, 0)
        return RealGame(
            position=choose(moves, play.apply(game.position, ticket.action), game.position),
            version=choose(moves, game.version + 1, game.version),
            lock=choose(enters, ticket.thread, choose(leaves, NOBODY, game.lock)),
            stage=updated(game.stage, ticket.thread, stage),
            consumed=updated(game.consumed, ticket.version, times),
        )

    def is_current(self, game: RealGame, ticket: Ticket) -> Term:
        return ticket.version == game.version

    def is_legal(self, play: Play, game: RealGame, ticket: Ticket) -> Term:
        return play.legal(game.position, ticket.action)

    def unlocks_after_comparing(self, approved: Term) -> Term:
        """An approved commit keeps the lock until it has moved."""
        return negation(approved)

    def overwrite(self, game: RealGame, position: Term) -> RealGame:
        """A change from outside. It waits for the lock, so nothing happens while that is held."""
        free = game.lock == NOBODY
        return game._replace(
            position=choose(free, position, game.position),
            version=choose(free, game.version + 1, game.version),
        )
