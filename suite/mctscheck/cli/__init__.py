"""The command line. Command modules hold options only, and import what they run when it runs."""

import io
import sys
from typing import Any

import click

from mctscheck.cli.check import check
from mctscheck.cli.compare import compare
from mctscheck.cli.init import init
from mctscheck.cli.prove import prove
from mctscheck.cli.replay import replay
from mctscheck.cli.rules import rules
from mctscheck.cli.search import search
from mctscheck.cli.solve import solve
from mctscheck.cli.suggest import suggest
from mctscheck_spec.game import InputError

NOTHING_CHECKED = 2
INTERRUPTED = 130


class Commands(click.Group):
    """Gives every command the same streams, and exit status for bad input and for Ctrl-C."""

    def main(self, *arguments: Any, **settings: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # It need not be UTF-8.
        # On Windows, click would turn the rules "play.*" into a file such as play.py.
        return super().main(*arguments, windows_expand_args=False, **settings)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            from mctscheck.text import printable

            click.echo(f"Error: {printable(str(error))}", err=True)
            sys.exit(NOTHING_CHECKED)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(INTERRUPTED)
        except MemoryError:
            pass  # Leaving this block frees the frames that hold what filled the memory.
        click.echo("Error: the memory ran out. Use a smaller game, or a later position", err=True)
        sys.exit(NOTHING_CHECKED)


@click.group(
    cls=Commands,
    commands=[check, suggest, replay, init, rules, prove, compare, solve, search],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mctscheck")
def main() -> None:
    """Check a Monte Carlo tree search engine against its specification."""
