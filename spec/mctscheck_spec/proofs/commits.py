"""Theorems on commits and overwrites, for any number of threads in any interleaving.

They speak only of what a caller can see: the real game's position, and each call's answer.
"""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

import z3

from mctscheck_spec.model import sequential
from mctscheck_spec.model.commits import (
    COMPARING,
    LANDED,
    LOCKING,
    READING,
    REJECTED,
    RETURNED,
    UNDECIDED,
    UNLOCKING,
    WRITING,
    Call,
    Caller,
    Commits,
)
from mctscheck_spec.model.logic import Term, all_of, any_of, choose, implies, negation
from mctscheck_spec.model.sequential import Outcome, Play, Versioned
from mctscheck_spec.proofs.runs import shortest_breach
from mctscheck_spec.proofs.theorem import Argument, Breach, Lemma, between, same, theorem


class NoLock(Commits):
    mistake = "the lock is left out"

    def lock(self, caller: Caller) -> Term:
        return caller._replace(stage=COMPARING)


class ComparesOnlyBeforeLocking(Commits):
    mistake = "the version is compared before the lock is taken, and not again"

    def is_unchanged(self, caller: Caller) -> Term:
        return True


class ComparesStates(Commits):
    mistake = "under the lock the states are compared, in place of the versions"

    def is_unchanged(self, caller: Caller) -> Term:
        return caller.position.state == caller.seen.state


class TakesAnyVersion(Commits):
    mistake = "the result's own version is never looked at"

    def is_current(self, seen: Versioned, call: Call) -> Term:
        return True


class TrustsTheSearch(Commits):
    mistake = "legality is not checked again"

    def is_legal(self, play: Play, seen: Versioned, call: Call) -> Term:
        return True


class SilentOverwrite(Commits):
    mistake = "a change from outside keeps the version"

    def next_version(self, seen: Versioned, call: Call) -> Term:
        return seen.version + choose(call.overwrites, 0, 1)


class SilentMove(Commits):
    mistake = "a move keeps the version"

    def next_version(self, seen: Versioned, call: Call) -> Term:
        return seen.version + choose(call.overwrites, 1, 0)


class Thread(NamedTuple):
    call: Call
    caller: Caller
    moved: Term
    """Whether a step of this thread has changed the position. The proof watches that itself."""

    def beside(self, other: Thread) -> Thread:
        """This thread, sharing the real game as `other` has left it."""
        position, locked = other.caller.position, other.caller.locked
        return self._replace(caller=self.caller._replace(position=position, locked=locked))


Safety = Callable[[Play, Thread, Thread, Thread], Term]
"""What must be true of a step: of the thread before, the thread after, and any other thread."""


def _stepped(model: Commits, play: Play, thread: Thread) -> Thread:
    after = model.step(play, thread.caller, thread.call)
    changed = negation(same(after.position, thread.caller.position))
    return Thread(thread.call, after, any_of(thread.moved, changed))


def _keeps_position(before: Thread, after: Thread) -> Term:
    return same(before.caller.position, after.caller.position)


_STONES = Play(lambda pile, taken: taken <= 2, lambda pile, taken: pile - taken)
_CALLS = {
    "commit(1, 1)": Call(False, 1, 1, 0),
    "commit(2, 1)": Call(False, 2, 1, 0),
    "commit(1, 0)": Call(False, 1, 0, 0),
    "the illegal commit(3, 1)": Call(False, 3, 1, 0),
    "overwrite(9)": Call(True, 0, 0, 9),
}
_VERBS = {
    READING: "reads",
    LOCKING: "locks",
    COMPARING: "compares",
    WRITING: "writes",
    UNLOCKING: "unlocks",
}
_ANSWERS = {UNDECIDED: "is undecided", LANDED: "has landed", REJECTED: "is rejected"}


def _breaches(model: Commits, safe: Safety) -> Iterator[Breach]:
    """Each two of the calls, in every interleaving."""
    Pair = tuple[Thread, ...]

    def steps(pair: Pair) -> Iterator[tuple[str, int, Pair]]:
        for turn, thread in enumerate(pair):
            if verb := _VERBS.get(thread.caller.stage):
                after = _stepped(model, _STONES, thread)
                both = tuple(after if at == turn else t.beside(after) for at, t in enumerate(pair))
                yield f"{'AB'[turn]} {verb}.", turn, both

    def fault(before: Pair, turn: int, after: Pair) -> str | None:
        if safe(_STONES, before[turn], after[turn], after[1 - turn]):
            return None
        pile, version = after[turn].caller.position
        first, second = (_ANSWERS[thread.caller.answer] for thread in after)
        return f"A {first}, B {second}, and {pile} stones are left at version {version}."

    for names in combinations_with_replacement(_CALLS, 2):
        calls = [_CALLS[name] for name in names]
        start = tuple(Thread(c, model.begin(Versioned(9, 1), False, c), False) for c in calls)
        opening = f"With 9 stones at version 1, A calls {names[0]} and B {names[1]}."
        yield from shortest_breach(opening, start, steps, fault, most_steps=10)


_INT = z3.IntSort()
_PLAY = Play(
    z3.Function("legal", _INT, _INT, z3.BoolSort()), z3.Function("apply", _INT, _INT, _INT)
)


def _any_thread(name: str) -> Thread:
    def numbers(fields: str) -> list[Term]:
        return [z3.Int(f"{name}_{field}") for field in fields.split()]

    position, seen = Versioned(*z3.Ints("state version")), Versioned(*numbers("seen seen_version"))
    stage, answer = numbers("stage answer")
    return Thread(
        Call(z3.Bool(f"{name}_overwrites"), *numbers("action version state")),
        Caller(position, z3.Bool("locked"), stage, seen, answer),
        z3.Bool(f"{name}_moved"),
    )


_THREADS = _any_thread("actor"), _any_thread("bystander"), _any_thread("third")


def _has_lock(thread: Thread) -> Term:
    return between(COMPARING, thread.caller.stage, UNLOCKING)


def _consumed_one_version(first: Thread, second: Thread) -> Term:
    commits = (all_of(each.moved, negation(each.call.overwrites)) for each in (first, second))
    return all_of(*commits, first.call.version == second.call.version)


def _invariant(*threads: Thread) -> Term:
    def alone(thread: Thread) -> Term:
        call, (position, locked, stage, seen, answer), moved = thread
        approved = z3.And(
            call.version == seen.version,
            _PLAY.legal(seen.state, call.action),
            z3.Or(seen.version < position.version, same(seen, position)),
        )
        return z3.And(
            between(choose(call.overwrites, LOCKING, READING), stage, RETURNED),
            (answer == UNDECIDED) == (stage <= WRITING),
            implies(_has_lock(thread), locked),
            implies(stage == WRITING, same(seen, position)),
            z3.Or(call.overwrites, implies(between(LOCKING, stage, WRITING), approved)),
            z3.Or(call.overwrites, implies(moved, call.version < position.version)),
        )

    clashes = (
        z3.Or(z3.And(_has_lock(a), _has_lock(b)), _consumed_one_version(a, b))
        for a, b in permutations(threads, 2)
    )
    return z3.And(*map(alone, threads), *map(z3.Not, clashes))


def _in_every_run(model: Commits, safe: Safety) -> Argument:
    """The invariant speaks of two threads at a time, so three stand for any number."""
    yield from _breaches(model, safe)
    actor, other, third = _THREADS
    after, given = _stepped(model, _PLAY, actor), [_invariant(*_THREADS)]
    begun = Thread(actor.call, model.begin(*actor.caller[:2], actor.call), False)
    yield Lemma([], _invariant(begun), "the first call")
    yield Lemma(given, _invariant(begun, other.beside(begun)), "a further call")
    yield Lemma(given, _invariant(after, other.beside(after), third.beside(after)), "a step")
    yield Lemma(given, safe(_PLAY, actor, after, other.beside(after)), "the statement")


@theorem(
    "protocol.atomic",
    "Each commit and overwrite takes effect in one step, exactly as it would if the calls came "
    "one at a time. None returns with the lock, and one that runs alone does return.",
    Commits,
    NoLock,
    ComparesOnlyBeforeLocking,
    ComparesStates,
    SilentOverwrite,
)
def atomic(model: Commits) -> Argument:
    def safe(play: Play, before: Thread, after: Thread, other: Thread) -> Term:
        call, old, new = before.call, before.caller, after.caller
        wanted = choose(
            call.overwrites,
            Outcome(sequential.overwrite(old.position, call.state), True),
            sequential.commit(play, old.position, call.action, call.version),
        )
        takes_effect = all_of(
            old.answer == UNDECIDED,
            new.answer == choose(wanted.landed, LANDED, REJECTED),
            same(new.position, wanted.position),
        )
        keeps_the_lock = all_of(_has_lock(before), negation(_has_lock(after)), new.locked)
        return all_of(
            choose(old.answer == new.answer, _keeps_position(before, after), takes_effect),
            negation(keeps_the_lock),
        )

    yield from _in_every_run(model, safe)
    call, position = _THREADS[0].call, _THREADS[0].caller.position
    caller = model.begin(position, z3.BoolVal(False), call)
    for _ in _VERBS:
        caller = model.step(_PLAY, caller, call)
    yield Lemma([], z3.And(caller.stage == RETURNED, z3.Not(caller.locked)), "a call alone")


@theorem(
    "protocol.consumed-once",
    "No two commits of one version both change the real game.",
    Commits,
    NoLock,
    ComparesOnlyBeforeLocking,
    SilentMove,
)
def consumed_once(model: Commits) -> Argument:
    return _in_every_run(
        model, lambda play, before, after, other: negation(_consumed_one_version(after, other))
    )


@theorem(
    "protocol.stale-is-harmless",
    "A commit changes nothing while the game is at another version, even in the same state.",
    Commits,
    TakesAnyVersion,
    ComparesStates,
)
def stale_is_harmless(model: Commits) -> Argument:
    def safe(play: Play, before: Thread, after: Thread, other: Thread) -> Term:
        is_current = before.call.version == before.caller.position.version
        return any_of(before.call.overwrites, is_current, _keeps_position(before, after))

    return _in_every_run(model, safe)


@theorem(
    "protocol.legal-moves",
    "A move is played only in a state where it is legal.",
    Commits,
    TrustsTheSearch,
)
def legal_moves(model: Commits) -> Argument:
    def safe(play: Play, before: Thread, after: Thread, other: Thread) -> Term:
        is_legal = play.legal(before.caller.position.state, before.call.action)
        return any_of(before.call.overwrites, is_legal, _keeps_position(before, after))

    return _in_every_run(model, safe)
