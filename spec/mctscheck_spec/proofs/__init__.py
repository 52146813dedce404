"""Theorems about the model, proved by z3. Importing this package imports z3."""

from mctscheck_spec.proofs import cancels, commits, conservation, reuse, signs, solving
from mctscheck_spec.proofs.prover import Proof, prove_each
from mctscheck_spec.proofs.theorem import Theorem

__all__ = ["THEOREMS", "Proof", "prove_all", "prove_each"]

THEOREMS: dict[str, Theorem] = {
    value.name: value
    for module in (signs, conservation, reuse, commits, cancels, solving)
    for value in vars(module).values()
    if isinstance(value, Theorem)
}


def prove_all() -> list[Proof]:
    return prove_each(THEOREMS.values())
