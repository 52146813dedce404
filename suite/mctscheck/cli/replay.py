"""`mctscheck replay`."""

import sys
from pathlib import Path

import click


@click.command()
@click.argument("path", metavar="CASE", type=click.Path(path_type=Path))
@click.argument("engine", required=False)
@click.option("--exec", "command", metavar="COMMAND", help="Replay on a program.")
@click.option("--seed", default=0, show_default=True, help="The seed of the check that saved it.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=30.0,
    show_default=True,
    metavar="S",
    help="Seconds for one search. Off under a debugger.",
)
def replay(path: Path, engine: str | None, command: str | None, seed: int, timeout: float) -> None:
    """Run a saved case on ENGINE (FILE.py:NAME or MODULE:NAME).

    It runs in this process, so breakpoints work. Exits with 1 while the case still fails.
    """
    import faulthandler

    from mctscheck.adapters.sources import source_of
    from mctscheck.cases import read_case
    from mctscheck.options import options_from
    from mctscheck.reports.screen import Screen
    from mctscheck.reports.terminal import explain
    from mctscheck.running.replay import replay

    if engine is None and command is None:
        raise click.UsageError("Name the engine, as FILE.py:NAME or with --exec COMMAND.")
    case = read_case(path)
    faulthandler.enable(2)
    options = options_from({"seed": seed, "timeout": timeout})
    result = replay(case, source_of(engine, command), options)
    unbroken = {
        "pass": f"PASS {case.rule} holds in this case.",
        "skip": f"SKIP Nothing fails, but the situation of {case.rule} no longer arises here.",
    }
    Screen().line(unbroken.get(result.status) or explain(result))
    sys.exit(1 if result.status == "fail" else 0)
