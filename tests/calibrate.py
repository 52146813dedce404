"""Measure the suite itself, and write the tables in reports/. See docs/calibration.md."""

import os
import sys

import click
from calibration import false_alarms, faults, live_seeds, mutants, own_games, own_mutants, strength
from calibration.common import REPORTS

PARTS = {
    "faults": faults.measure,
    "live-faults": live_seeds.measure,
    "mutants": mutants.measure,
    "strength": strength.measure,
    "model-mutants": own_mutants.measure_model,
    "engine-mutants": own_mutants.measure_engine,
    "false-alarms": false_alarms.measure,
    "own-faults": own_games.measure_faults,
    "own-false-alarms": own_games.measure_false_alarms,
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--jobs", default=os.cpu_count(), help="Checks to run side by side.")
def main(parts, jobs):
    missed = []
    for part in parts or PARTS:
        text, met = PARTS[part](jobs)
        (REPORTS / f"{part}.md").write_text(text)
        missed += [] if met else [part]
    sys.exit(f"Short of the target: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
