"""`mctscheck suggest`."""

import sys
from typing import Any

import click

from mctscheck.cli.limits import POSITIVE, jobs_option, memory_option, seed_option, timeout_option


@click.command()
@click.argument("engine", metavar="FILE.py:NAME | MODULE:NAME")
@click.option("--strict", is_flag=True, help="Mend broken should-rules too.")
@seed_option
@jobs_option
@click.option(
    "--time-limit",
    type=POSITIVE,
    default=60.0,
    show_default=True,
    metavar="S",
    help="Seconds in all, after which it gives up.",
)
@timeout_option(5.0)
@memory_option
def suggest(engine: str, **options: Any) -> None:
    """Search for a small edit after which a failing engine passes, and print it as a diff.

    It runs edited copies of your code, and never writes to your files. Exits with 0 and a patch,
    1 if it found none, and 2 if there is nothing to mend or to check.
    """
    from mctscheck.cli.suggesting import run_suggestion

    sys.exit(run_suggestion(engine, options))
