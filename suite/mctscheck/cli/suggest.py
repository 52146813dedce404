"""`mctscheck suggest`."""

import sys
from typing import Any

import click

_POSITIVE = click.FloatRange(min=0, min_open=True)


@click.command()
@click.argument("engine", metavar="FILE.py:NAME | MODULE:NAME")
@click.option("--strict", is_flag=True, help="Mend broken should-rules too.")
@click.option("--seed", default=0, show_default=True, help="Chooses the games and seeds.")
@click.option("--jobs", type=click.IntRange(1, 256), help="Worker processes.  [default: all cores]")
@click.option(
    "--time-limit",
    type=_POSITIVE,
    default=60.0,
    show_default=True,
    metavar="S",
    help="Seconds in all, after which it gives up.",
)
@click.option(
    "--timeout",
    type=_POSITIVE,
    default=5.0,
    show_default=True,
    metavar="S",
    help="Seconds for one search, beyond what the engine's speed predicts.",
)
@click.option(
    "--memory",
    type=click.IntRange(1),
    default=4096,
    show_default=True,
    metavar="MIB",
    help="Memory for each of the engine's processes.",
)
def suggest(engine: str, **options: Any) -> None:
    """Search for a small edit after which a failing engine passes, and print it as a diff.

    It runs edited copies of your code, and never writes to your files. Exits with 0 and a patch,
    1 if it found none, and 2 if there is nothing to mend or to check.
    """
    from mctscheck.cli.suggesting import run_suggestion

    sys.exit(run_suggestion(engine, options))
