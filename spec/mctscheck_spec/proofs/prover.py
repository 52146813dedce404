"""Asking z3 about a theorem, and about its broken variants."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, Literal

import z3
from msgspec import Struct

from mctscheck_spec.model.logic import Term
from mctscheck_spec.proofs.theorem import Argument, Breach, Claim, Lemma, Named, Theorem

Status = Literal["proved", "refuted", "unknown"]

TIMEOUT_MS = 20_000
"""For each question. The slowest takes a fraction of a second."""


class Variant(Struct, frozen=True):
    mistake: str
    counterexample: str | None
    """None if none was found."""


class Proof(Struct, frozen=True):
    name: str
    status: Status
    bounded: bool
    broken_variants_refuted: int
    statement: str
    bound: str | None
    problem: str | None
    """Why the status is not "proved"."""
    broken_variants: tuple[Variant, ...]


def prove_each(theorems: Iterable[Theorem]) -> list[Proof]:
    proofs = []
    for theorem in theorems:
        with _interrupt_held_back():
            proofs.append(prove(theorem))
    return proofs


def prove(theorem: Theorem) -> Proof:
    """Proved means: the whole argument holds, and every broken variant breaks the statement."""
    status, problem = _judge(theorem.argument(theorem.model()))
    variants = tuple(_try_variant(theorem, broken()) for broken in theorem.broken)
    if status == "proved" and (problem := _toothless(variants)):
        status = "unknown"
    return Proof(
        name=theorem.name,
        status=status,
        bounded=theorem.bound is not None,
        broken_variants_refuted=sum(variant.counterexample is not None for variant in variants),
        statement=theorem.statement,
        bound=theorem.bound,
        problem=problem,
        broken_variants=variants,
    )


def _judge(argument: Argument) -> tuple[Status, str | None]:
    for part in argument:
        if isinstance(part, Breach):
            return "refuted", part.story
        answer, solver = _ask(*part.given, z3.Not(part.then))
        if answer == z3.sat and isinstance(part, Lemma):
            return "unknown", f"the induction fails for {part.subject}"
        if answer == z3.sat and isinstance(part, Claim):
            return "refuted", _tell(part, _natural_example(part, solver))
        if answer != z3.unsat:
            return "unknown", f"z3 gave up: {solver.reason_unknown()}"
        if _ask(*part.given)[0] != z3.sat:
            return "unknown", "z3 found no case that meets the hypotheses"
    return "proved", None


def _try_variant(theorem: Theorem, model: Any) -> Variant:
    statement = takewhile(lambda part: not isinstance(part, Lemma), theorem.argument(model))
    status, story = _judge(statement)
    return Variant(model.mistake, story if status == "refuted" else None)


def _toothless(variants: tuple[Variant, ...]) -> str | None:
    if not variants:
        return "no broken variant shows that the theorem could fail"
    survivors = (variant.mistake for variant in variants if variant.counterexample is None)
    return next((f"this broken variant was not refuted: {mistake}" for mistake in survivors), None)


def _ask(*formulas: Term) -> tuple[Any, Any]:
    solver = z3.SimpleSolver()
    # Left to itself, z3 would take Ctrl-C and answer "unknown".
    solver.set(timeout=TIMEOUT_MS, ctrl_c=False)
    solver.add(*formulas)
    return solver.check(), solver


def _natural_example(claim: Claim, solver: Any) -> Any:
    example = solver.model()
    for wish in claim.natural:
        solver.push()
        solver.add(wish)
        if solver.check() == z3.sat:
            example = solver.model()
        else:
            solver.pop()
    return example


def _tell(claim: Claim, example: Any) -> str:
    def spell(term: Term) -> str:
        if isinstance(term, Named):
            return term.words[evaluate(term.term)]
        if isinstance(term, list):
            return f"[{', '.join(map(spell, term))}]"
        return f"{evaluate(term):g}"

    def evaluate(term: Term) -> float:
        if not z3.is_expr(term):
            return float(term)
        value = example.eval(term, model_completion=True)
        if z3.is_bool(value):
            return bool(z3.is_true(value))
        return float(value.as_long() if z3.is_int(value) else value.as_decimal(6).rstrip("?"))

    return claim.story.format_map({name: spell(term) for name, term in claim.shown.items()})


@contextmanager
def _interrupt_held_back() -> Iterator[None]:
    """Inside z3's bindings a KeyboardInterrupt is lost in a destructor, or becomes a type error."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupted = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupted.is_set():
            signal.raise_signal(signal.SIGINT)
