"""What z3 found, in the terminal."""

from collections.abc import Sequence

from rich.console import Console

from mctscheck.reports.outline import proof_tally
from mctscheck.reports.screen import STYLES, Screen
from mctscheck.text import counted
from mctscheck_spec.proofs import Proof

_MARGIN = 9
_STYLES = {"proved": STYLES["pass"], "refuted": STYLES["fail"], "unknown": STYLES["fail"]}


def show(proofs: Sequence[Proof], seconds: float, console: Console | None = None) -> None:
    screen = Screen(console)
    for proof in proofs:
        scope = f"bounded: {proof.bound}" if proof.bounded else "unbounded"
        screen.entry(
            proof.status.upper(), f"{proof.name} ({scope})", _STYLES[proof.status], _MARGIN
        )
        screen.entry("", proof.statement, indent=_MARGIN)
        if proof.problem:
            screen.entry(" " * _MARGIN + "Problem:", proof.problem, STYLES["fail"])
        for variant in proof.broken_variants:
            found = variant.counterexample or "z3 found no counterexample."
            screen.entry(" " * _MARGIN + "Broken:", f"{variant.mistake}. {found}", "dim")
        screen.line()
    refuted = counted(sum(proof.broken_variants_refuted for proof in proofs), "broken variant")
    screen.entry("", f"{proof_tally(proofs)}.\n{refuted} refuted. It took {seconds:.1f} s.")
