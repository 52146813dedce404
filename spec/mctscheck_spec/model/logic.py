"""Branching that works on symbols too. All of it rests on `choose`, which the proofs extend."""

from collections.abc import Callable
from functools import reduce, singledispatch
from typing import Any, TypeAlias

Term: TypeAlias = Any
"""A number, a truth value or a node: either a plain one or a z3 expression."""

Map: TypeAlias = Callable[[Term], Term]


@singledispatch
def choose(condition: Term, then: Term, otherwise: Term) -> Term:
    return then if condition else otherwise


def all_of(*conditions: Term) -> Term:
    return reduce(lambda first, second: choose(first, second, False), conditions)


def any_of(*conditions: Term) -> Term:
    return reduce(lambda first, second: choose(first, True, second), conditions)


def negation(condition: Term) -> Term:
    return choose(condition, False, True)


def implies(condition: Term, consequence: Term) -> Term:
    return choose(condition, consequence, True)


def greater(first: Term, second: Term) -> Term:
    return choose(first >= second, first, second)


def updated(old: Map, key: Term, value: Term) -> Map:
    return lambda other: choose(other == key, value, old(other))
