"""What random steps can still judge on an engine that is known to break some rules.

A failure is blamed on the last operation that could have spoilt the tree. So the operations that a
known fault spoils are left out, or a sound one would take the blame.
"""

from collections.abc import Iterable
from typing import NamedTuple

from mctscheck.cases import Operation
from mctscheck_spec.rules import RULES


class Blocked(NamedTuple):
    rules: frozenset[str] = frozenset()
    """Their failures are passed over."""
    operations: frozenset[Operation] = frozenset()


_MOVING: set[Operation] = {"play", "move", "surprise", "jump", "overtake", "race"}
_SEARCHING: set[Operation] = {"search", "cancel", "deadline", "converge", "overtake"}
_CHOOSING = (
    *("play.", "chance.", "hidden.", "solo.", "noise.", "parallel.spread"),
    *("reward.sum", "reward.owner", "reward.now-or-later", "scale."),
    *("select.formula", "select.puct", "move.final", "solver.move"),
)

_FAMILIES: dict[tuple[str, ...], set[Operation]] = {
    ("commit.",): {"stale", "illegal", "overtake", "race"},
    ("cancel.",): {"cancel"},
    ("budget.deadline",): {"deadline"},
    ("reroot.",): _MOVING,
    _CHOOSING: {"converge"},
    ("game.",): set(),
}
"""The beginnings of some rules' ids, and the operations that a fault in one of them spoils."""


def blocked_by(broken: Iterable[str]) -> Blocked:
    rules, operations = set(broken), set[Operation]()
    for rule in [rule for rule in rules if RULES[rule].level == "must"]:
        if family := next((each for each in _FAMILIES if rule.startswith(each)), None):
            rules |= {each for each in RULES if each.startswith(family)}
            operations |= _FAMILIES[family]
        else:
            # Any other fault may spoil every search, which leaves the real game to be judged.
            rules |= {each for each in RULES if not each.startswith("commit.")}
            operations |= _SEARCHING
    return Blocked(frozenset(rules), frozenset(operations))
