"""What the real game does when its calls come one at a time.

This is the specification of commits. The proofs hold the model's threads to it, and the suite
holds every engine's threads to it.
"""

from collections.abc import Callable
from typing import NamedTuple

from mctscheck_spec.model.logic import Term, all_of, choose


class Play(NamedTuple):
    """The game's rules, each a function of a state and an action."""

    legal: Callable[[Term, Term], Term]
    apply: Callable[[Term, Term], Term]
    """It is also asked about illegal actions, and may then return anything."""


class Versioned(NamedTuple):
    state: Term
    version: Term


class Outcome(NamedTuple):
    position: Versioned
    landed: Term


def commit(play: Play, before: Versioned, action: Term, version: Term) -> Outcome:
    landed = all_of(version == before.version, play.legal(before.state, action))
    moved = overwrite(before, play.apply(before.state, action))
    return Outcome(choose(landed, moved, before), landed)


def overwrite(before: Versioned, state: Term) -> Versioned:
    return Versioned(state, before.version + 1)
