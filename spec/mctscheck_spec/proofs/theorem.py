"""What a theorem is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import z3

from mctscheck_spec.model.logic import Term, all_of, choose


@choose.register(z3.BoolRef)
def _choose_symbolically(condition: Term, then: Term, otherwise: Term) -> Term:
    if then is otherwise:
        return then
    if isinstance(then, tuple):
        fields = zip(then, otherwise, strict=True)
        return type(then)(*(_choose_symbolically(condition, *pair) for pair in fields))
    return z3.If(condition, then, otherwise)


@dataclass(frozen=True)
class Claim:
    """The theorem's statement, or a case of it: wherever all of `given` holds, so does `then`."""

    given: Sequence[Term]
    then: Term
    story: str
    """How a counterexample reads. Its format fields are the keys of `shown`."""
    shown: Mapping[str, Term] = field(default_factory=dict)
    natural: Sequence[Term] = ()
    """Wishes for a counterexample, so that it looks like a real case. No proof assumes them."""


class Breach(NamedTuple):
    """A run on plain numbers, from the start, that breaks the theorem's statement."""

    story: str


class Lemma(NamedTuple):
    """A step of an induction. Its failure refutes nothing: no run may reach the case."""

    given: Sequence[Term]
    then: Term
    subject: str


type Argument = Iterable[Claim | Breach | Lemma]
"""Everything that must be shown of a model, the lemmas last."""


class Named(NamedTuple):
    """A term that a story shows as a word."""

    term: Term
    words: Mapping[Any, str]


class Theorem(NamedTuple):
    name: str
    statement: str
    argument: Callable[[Any], Argument]
    model: type
    broken: tuple[type, ...]
    """Subclasses of `model`, each with one `mistake` that must break the statement itself."""
    bound: str | None
    """The sizes to which the theorem is limited, if any."""


def theorem[Model](
    name: str,
    statement: str,
    model: type[Model],
    *broken: type[Model],
    bound: str | None = None,
) -> Callable[[Callable[[Model], Argument]], Theorem]:
    return lambda argument: Theorem(name, statement, argument, model, broken, bound)


def one_of(term: Term, values: Iterable[Term]) -> Term:
    return z3.Or(*(term == value for value in values))


def is_sign(term: Term) -> Term:
    return one_of(term, (1, -1))


def between(low: Term, term: Term, high: Term) -> Term:
    return all_of(low <= term, term <= high)


def same(first: Term, second: Term) -> Term:
    """Equality, of records too."""
    if isinstance(first, tuple):
        return all_of(*(same(a, b) for a, b in zip(first, second, strict=True)))
    return first == second
