"""Theorems about the model, proved by z3. Importing this package imports z3."""

from mctscheck_spec.proofs import (
    cancels,
    commits,
    conservation,
    returns,
    reuse,
    signs,
    solver,
    solving,
    virtual_loss,
)
from mctscheck_spec.proofs.prover import Proof, prove_each
from mctscheck_spec.proofs.theorem import Theorem

__all__ = ["THEOREMS", "Proof", "prove_all", "prove_each"]

_MODULES = signs, returns, conservation, reuse, virtual_loss, commits, cancels, solver, solving

THEOREMS: dict[str, Theorem] = {
    value.name: value
    for module in _MODULES
    for value in vars(module).values()
    if isinstance(value, Theorem)
}


def prove_all() -> list[Proof]:
    return prove_each(THEOREMS.values())
