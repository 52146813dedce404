"""The options that `check` and `suggest` share."""

from collections.abc import Callable
from typing import Any

import click

POSITIVE = click.FloatRange(min=0, min_open=True)

seed_option = click.option(
    "--seed", default=0, show_default=True, help="Chooses the games and seeds."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), help="Worker processes.  [default: all cores]"
)
memory_option = click.option(
    "--memory",
    type=click.IntRange(1),
    default=4096,
    show_default=True,
    metavar="MIB",
    help="Memory for each of the engine's processes.",
)


def timeout_option[Command: Callable[..., Any]](default: float) -> Callable[[Command], Command]:
    return click.option(
        "--timeout",
        type=POSITIVE,
        default=default,
        show_default=True,
        metavar="S",
        help="Seconds for one search, beyond what the engine's speed predicts.",
    )
