"""Theorems on committing moves, for any number of threads in any interleaving."""

from collections.abc import Callable, Iterator

import z3

from mctscheck_spec.model.commits import (
    APPROVED,
    HOLDING,
    NOBODY,
    Commits,
    Play,
    RealGame,
    Ticket,
)
from mctscheck_spec.model.logic import Term
from mctscheck_spec.proofs.theorem import Claim, Named, between, theorem

_INT = z3.IntSort()
PLAY = Play(z3.Function("legal", _INT, _INT, z3.BoolSort()), z3.Function("apply", _INT, _INT, _INT))
GAME = RealGame(
    z3.Int("position"),
    z3.Int("version"),
    z3.Int("lock"),
    z3.Function("stage", _INT, _INT),
    z3.Function("consumed", _INT, _INT),
)
_TICKETS = [z3.Function(f"ticket_{name}", _INT, _INT) for name in Ticket._fields[1:]]
ACTOR, BYSTANDER, VERSION, ELSEWHERE = z3.Ints("actor bystander some_version elsewhere")

Safety = Callable[[RealGame, Ticket, RealGame], Term]
"""What must be true of a step: of the game before, the ticket, and the game after."""


class CompareThenQueue(Commits):
    mistake = "the version is compared in one step, and the move made in another"

    def unlocks_after_comparing(self, approved: Term) -> Term:
        return True


class ComparesPositions(Commits):
    mistake = "the position is compared, instead of the version"

    def is_current(self, game: RealGame, ticket: Ticket) -> Term:
        return ticket.position == game.position


class TrustsTheSearch(Commits):
    mistake = "legality is not checked again"

    def is_legal(self, play: Play, game: RealGame, ticket: Ticket) -> Term:
        return True


class SilentOverwrite(Commits):
    mistake = "a change from outside keeps the version"

    def overwrite(self, game: RealGame, position: Term) -> RealGame:
        return super().overwrite(game, position)._replace(version=game.version)


def _ticket(thread: Term) -> Ticket:
    return Ticket(thread, *(column(thread) for column in _TICKETS))


def _invariant(game: RealGame, thread: Term, version: Term) -> Term:
    stage, ticket = game.stage(thread), _ticket(thread)
    still_right = z3.And(ticket.version == game.version, PLAY.legal(game.position, ticket.action))
    return z3.And(
        z3.Implies(z3.Or(stage == HOLDING, stage == APPROVED), game.lock == thread),
        z3.Implies(stage == APPROVED, still_right),
        between(0, game.consumed(version), z3.If(version < game.version, 1, 0)),
    )


def _race(model: Commits, safe: Safety) -> Claim:
    """Two whole commits from the start. The induction covers this; it is here so that a broken
    variant is refuted by a real schedule, and not merely by the loss of our invariant."""
    schedule = z3.Ints([f"turn{step}" for step in range(6)])
    game, steps = model.start(GAME.position, 1), []
    for thread in schedule:
        before, game = game, model.step(PLAY, game, _ticket(thread))
        steps.append(safe(before, _ticket(thread), game))
    tickets = [_ticket(0), _ticket(1)]
    legal = [PLAY.legal(GAME.position, ticket.action) for ticket in tickets]
    return Claim(
        [*(between(0, t, 1) for t in schedule), *(between(0, t.version, 1) for t in tickets)],
        z3.And(*steps),
        "At version 1, threads 0 and 1 hold results of versions {versions}, with actions that are "
        "{legal}. They step in the order {schedule}, and {played} of them moved.",
        {
            "versions": [ticket.version for ticket in tickets],
            "legal": [Named(term, {True: "legal", False: "illegal"}) for term in legal],
            "schedule": schedule,
            "played": game.version - 1,
        },
    )


def _in_every_run(model: Commits, safe: Safety) -> Iterator[Claim]:
    yield _race(model, safe)
    ticket = _ticket(ACTOR)
    threads = [ACTOR > NOBODY, BYSTANDER > NOBODY]
    start = model.start(GAME.position, GAME.version)
    yield Claim(threads, _invariant(start, BYSTANDER, VERSION), "The invariant is false at first.")
    given = [
        *threads,
        _invariant(GAME, BYSTANDER, VERSION),
        _invariant(GAME, ACTOR, ticket.version),
    ]
    stepped = model.step(PLAY, GAME, ticket)
    for name, after in (("commit", stepped), ("overwrite", model.overwrite(GAME, ELSEWHERE))):
        yield Claim(given, _invariant(after, BYSTANDER, VERSION), f"A {name} breaks the invariant.")
    yield Claim(given, safe(GAME, ticket, stepped), "The invariant allows a wrong step.")


def _unchanged(before: RealGame, after: RealGame) -> Term:
    return z3.And(after.position == before.position, after.version == before.version)


@theorem(
    "protocol.consumed-once",
    "At most one result of a version is played.",
    Commits,
    CompareThenQueue,
)
def consumed_once(model: Commits) -> Iterator[Claim]:
    return _in_every_run(model, lambda before, ticket, after: after.consumed(ticket.version) <= 1)


@theorem(
    "protocol.stale-is-harmless",
    "A result of any other version changes nothing, even where the position is the same.",
    Commits,
    ComparesPositions,
    CompareThenQueue,
)
def stale_is_harmless(model: Commits) -> Iterator[Claim]:
    def safe(before: RealGame, ticket: Ticket, after: RealGame) -> Term:
        return z3.Or(ticket.version == before.version, _unchanged(before, after))

    return _in_every_run(model, safe)


@theorem(
    "protocol.legal-moves",
    "A move is played only in a position where it is legal.",
    Commits,
    TrustsTheSearch,
)
def legal_moves(model: Commits) -> Iterator[Claim]:
    def safe(before: RealGame, ticket: Ticket, after: RealGame) -> Term:
        return z3.Or(PLAY.legal(before.position, ticket.action), _unchanged(before, after))

    return _in_every_run(model, safe)


@theorem(
    "protocol.versions-grow",
    "Every change of the position raises the version, so a version names one position for good.",
    Commits,
    SilentOverwrite,
)
def versions_grow(model: Commits) -> Iterator[Claim]:
    for after in (model.step(PLAY, GAME, _ticket(ACTOR)), model.overwrite(GAME, ELSEWHERE)):
        yield Claim(
            [GAME.version >= 0, GAME.position >= 0, ELSEWHERE >= 0],
            z3.Or(after.version > GAME.version, _unchanged(GAME, after)),
            "Position {old} at version {version} becomes position {new} at version {new_version}.",
            {
                "old": GAME.position,
                "version": GAME.version,
                "new": after.position,
                "new_version": after.version,
            },
        )
