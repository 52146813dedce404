"""What a theorem is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import z3

from mctscheck_spec.model.logic import Term, choose

Model = TypeVar("Model")

choose.register(z3.BoolRef, z3.If)


@dataclass(frozen=True)
class Claim:
    """Whatever values its symbols take, if all of `given` holds then so does `then`."""

    given: Sequence[Term]
    then: Term
    story: str
    """How a counterexample reads. Its format fields are the keys of `shown`."""
    shown: Mapping[str, Term] = field(default_factory=dict)
    natural: Sequence[Term] = ()
    """Wishes for a counterexample, so that it looks like a real case. No proof assumes them."""


class Named(NamedTuple):
    """A term that a story shows as a word."""

    term: Term
    words: Mapping[Any, str]


class Theorem(NamedTuple):
    name: str
    statement: str
    claims: Callable[[Any], Iterable[Claim]]
    """From a model to everything that must be shown of it."""
    model: type
    broken: tuple[type, ...]
    """Subclasses of `model`, each with one `mistake` that must make a claim false."""
    bound: str | None
    """The sizes to which the theorem is limited, if any."""


def theorem(
    name: str,
    statement: str,
    model: type[Model],
    *broken: type[Model],
    bound: str | None = None,
) -> Callable[[Callable[[Model], Iterable[Claim]]], Theorem]:
    return lambda claims: Theorem(name, statement, claims, model, broken, bound)


def one_of(term: Term, values: Iterable[Term]) -> Term:
    return z3.Or(*(term == value for value in values))


def is_sign(term: Term) -> Term:
    return one_of(term, (1, -1))


def between(low: Term, term: Term, high: Term) -> Term:
    return z3.And(low <= term, term <= high)
