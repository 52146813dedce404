"""`mctscheck check`."""

import sys
from pathlib import Path
from typing import Any

import click

from mctscheck.cli.limits import POSITIVE, jobs_option, memory_option, seed_option, timeout_option


class _CheckCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A mistyped option must not leave the last run's report for CI to publish."""
        given = list(args)
        try:
            return super().parse_args(ctx, args)
        except click.UsageError:
            from mctscheck.reports.files import withdraw

            lenient = click.Context(self, resilient_parsing=True, ignore_unknown_options=True)
            folder = self.make_parser(lenient).parse_args(given)[0].get("folder")
            if isinstance(folder, str):
                withdraw(Path(folder))
            raise


@click.command(cls=_CheckCommand)
@click.argument("engines", nargs=-1, metavar="[FILE.py:NAME | MODULE:NAME]...")
@click.option("--exec", "commands", multiple=True, metavar="COMMAND", help="Check a program.")
@click.option("--strict", is_flag=True, help="Fail on should-rules too.")
@click.option("--only", multiple=True, metavar="GLOB", help="Run only these rules.")
@click.option("--require", multiple=True, metavar="GLOB", help="Fail if skipped or waived.")
@click.option("--game", metavar="FILE.py:NAME | FILE.json", help="Check your own game too.")
@seed_option
@click.option(
    "--effort",
    type=click.Choice(["quick", "full", "deep"]),
    default="full",
    show_default=True,
    help="How many cases to run.",
)
@jobs_option
@timeout_option(30.0)
@click.option("--time-limit", type=POSITIVE, metavar="S", help="Seconds for each engine in all.")
@memory_option
@click.option(
    "--report",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write the report, in every format, and the failing cases.",
)
def check(
    engines: tuple[str, ...], commands: tuple[str, ...], folder: Path | None, **options: Any
) -> None:
    """Check engines against the rules.

    With no engine, check the reference engine strictly and run the proofs. Exits with 0 if all
    conform, 1 if a rule failed, 2 if nothing could be checked, and 130 if interrupted.
    """
    from mctscheck.adapters.engines import Source
    from mctscheck.cli.checking import run_checks

    sources = [Source("named", engine) for engine in engines]
    sources += [Source("exec", command) for command in commands]
    sys.exit(run_checks(sources, options, folder))
