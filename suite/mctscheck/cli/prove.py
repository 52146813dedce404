"""`mctscheck prove`"""

import sys
from time import perf_counter

import click


@click.command()
@click.argument("globs", nargs=-1, metavar="[GLOB]...")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def prove(globs: tuple[str, ...], as_json: bool) -> None:
    """Prove the theorems behind the rules, with z3.

    Each theorem comes with broken variants of the model, and z3's counterexample to each.
    GLOB picks theorems by name, as in 'protocol.*'. Exits 1 unless every one is proved.
    """
    from mctscheck.reports import files, theorems
    from mctscheck.reports.specification import matching
    from mctscheck_spec.proofs import THEOREMS, prove_each

    started = perf_counter()
    names = matching(list(THEOREMS), globs, "theorem", "prove")
    proofs = prove_each(THEOREMS[name] for name in names)
    if as_json:
        click.echo(files.as_json({"theorems": proofs}, indent=1), nl=False)
    else:
        theorems.show(proofs, perf_counter() - started)
    sys.exit(0 if all(proof.status == "proved" for proof in proofs) else 1)
