"""The reference engine's optimistic commit, one access to shared memory at a time.

A commit reads the position without the lock, and works out its move from that copy. It then takes
the lock, and writes only if the position is still the one that it read.
"""

from typing import NamedTuple

from mctscheck_spec.model.logic import Term, all_of, any_of, choose, select
from mctscheck_spec.model.sequential import Play, Versioned

READING, LOCKING, COMPARING, WRITING, UNLOCKING, RETURNED = range(6)
UNDECIDED, LANDED, REJECTED = range(3)


class Call(NamedTuple):
    """Either commit(action, version), or overwrite(state)."""

    overwrites: Term
    action: Term
    version: Term
    state: Term


class Caller(NamedTuple):
    """One thread. The first two fields are the real game's, which all threads share."""

    position: Versioned
    locked: Term
    stage: Term
    seen: Versioned
    """The position as this thread last read it."""
    answer: Term


class Commits:
    def begin(self, position: Versioned, locked: Term, call: Call) -> Caller:
        stage = choose(call.overwrites, LOCKING, READING)
        return Caller(position, locked, stage, position, UNDECIDED)

    def step(self, play: Play, caller: Caller, call: Call) -> Caller:
        following = {
            READING: self.read(play, caller, call),
            LOCKING: self.lock(caller),
            COMPARING: self.compare(caller, call),
            WRITING: self.write(play, caller, call),
            UNLOCKING: self.unlock(caller),
        }
        after: Caller = select(caller.stage, following, caller)
        return after

    def read(self, play: Play, caller: Caller, call: Call) -> Term:
        seen = caller.position
        return choose(
            all_of(self.is_current(seen, call), self.is_legal(play, seen, call)),
            caller._replace(stage=LOCKING, seen=seen),
            caller._replace(stage=RETURNED, answer=REJECTED),
        )

    def is_current(self, seen: Versioned, call: Call) -> Term:
        return call.version == seen.version

    def is_legal(self, play: Play, seen: Versioned, call: Call) -> Term:
        return play.legal(seen.state, call.action)

    def lock(self, caller: Caller) -> Term:
        return choose(caller.locked, caller, caller._replace(stage=COMPARING, locked=True))

    def compare(self, caller: Caller, call: Call) -> Term:
        return choose(
            any_of(call.overwrites, self.is_unchanged(caller)),
            caller._replace(stage=WRITING, seen=caller.position),
            caller._replace(stage=UNLOCKING, answer=REJECTED),
        )

    def is_unchanged(self, caller: Caller) -> Term:
        return caller.position.version == caller.seen.version

    def write(self, play: Play, caller: Caller, call: Call) -> Caller:
        state = choose(call.overwrites, call.state, play.apply(caller.seen.state, call.action))
        position = Versioned(state, self.next_version(caller.seen, call))
        return caller._replace(stage=UNLOCKING, position=position, answer=LANDED)

    def next_version(self, seen: Versioned, call: Call) -> Term:
        return seen.version + 1

    def unlock(self, caller: Caller) -> Caller:
        return caller._replace(stage=RETURNED, locked=False)
