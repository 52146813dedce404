"""Asking z3 about a theorem, and about its broken variants."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import z3
from msgspec import Struct

from mctscheck_spec.model.logic import Term
from mctscheck_spec.proofs.theorem import Claim, Named, Theorem

TIMEOUT_MS = 20_000
"""For each question. The slowest takes a fraction of a second."""


class Variant(Struct, frozen=True):
    mistake: str
    counterexample: str | None
    """None if z3 found none."""


class Proof(Struct, frozen=True):
    name: str
    status: Literal["proved", "refuted", "unknown"]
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
    """Proved means: every claim holds, none is empty, and every broken variant is refuted."""
    variants = tuple(_try_variant(theorem, broken()) for broken in theorem.broken)
    status, problem = _judge(list(theorem.claims(theorem.model())), variants)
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


def _judge(
    claims: list[Claim], variants: tuple[Variant, ...]
) -> tuple[Literal["proved", "refuted", "unknown"], str | None]:
    for claim in claims:
        answer, solver = _ask(*claim.given, z3.Not(claim.then))
        if answer == z3.sat:
            return "refuted", _tell(claim, _natural_example(claim, solver))
        if answer != z3.unsat:
            return "unknown", f"z3 gave up: {solver.reason_unknown()}"
        if _ask(*claim.given)[0] != z3.sat:
            return "unknown", "z3 found no case that meets the hypotheses"
    if not variants:
        return "unknown", "no broken variant shows that the theorem could fail"
    for variant in variants:
        if variant.counterexample is None:
            return "unknown", f"this broken variant was not refuted: {variant.mistake}"
    return "proved", None


def _try_variant(theorem: Theorem, model: Any) -> Variant:
    for claim in theorem.claims(model):
        answer, solver = _ask(*claim.given, z3.Not(claim.then))
        if answer == z3.sat:
            return Variant(model.mistake, _tell(claim, _natural_example(claim, solver)))
    return Variant(model.mistake, None)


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
