"""Branching that works on symbols too. All of it rests on `choose`, which the proofs extend."""

from collections.abc import Callable, Mapping
from functools import reduce, singledispatch
from typing import Any

type Term = Any
"""A number, a truth value or a node, plain or as a z3 expression; or a record of those."""

type Map = Callable[[Term], Term]


@singledispatch
def choose(condition: Term, then: Term, otherwise: Term) -> Term:
    return then if condition else otherwise


def select(key: Term, cases: Mapping[Any, Term], otherwise: Term) -> Term:
    return reduce(lambda rest, case: choose(key == case, cases[case], rest), cases, otherwise)


def all_of(*conditions: Term) -> Term:
    return reduce(lambda first, second: choose(first, second, False), conditions)


def any_of(*conditions: Term) -> Term:
    return reduce(lambda first, second: choose(first, True, second), conditions)


def implies(condition: Term, consequence: Term) -> Term:
    return choose(condition, consequence, True)


def negation(condition: Term) -> Term:
    return implies(condition, False)


def greater(first: Term, second: Term) -> Term:
    return choose(first >= second, first, second)
