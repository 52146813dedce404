"""Each faulty live engine over many seeds: is it caught, in how many steps, and does it replay?"""

import subprocess
import sys
import tempfile
from pathlib import Path

import catalogue

from calibration.common import (
    HANG_TIMEOUT,
    ROOT,
    each,
    examine_faulty,
    failures,
    name_of,
    page,
    table,
)
from mctscheck.reports.files import as_json
from mctscheck_spec.rules import LIVE_RULES

SEEDS = 20
MOST_STEPS = 6


def measure(jobs):
    entries = [entry for entry in catalogue.FAULTY if entry.rule in LIVE_RULES]
    rows = list(each(_row, entries, jobs))
    met = [caught == SEEDS and steps <= MOST_STEPS and replayed for caught, steps, replayed in rows]
    lines = [
        [name_of(entry), entry.rule, f"{caught}/{SEEDS}", steps, "yes" if replayed else "no"]
        for entry, (caught, steps, replayed) in zip(entries, rows, strict=True)
    ]
    text = page(
        "Faulty live engines, over seeds",
        "live-faults",
        f"{sum(met)} of {len(met)} are caught on their rule in every seed, in at most {MOST_STEPS} "
        "steps, with a case that replays.",
        table(["Engine", "Rule", "Seeds caught", "Most steps", "First case replays"], lines),
    )
    return text, all(met)


def _row(entry):
    reports = [examine_faulty(entry, only=entry.rule, seed=seed) for seed in range(SEEDS)]
    found = [failures(report).get(entry.rule) for report in reports]
    cases = [result.finding.case for result in found if result]
    longest = max((len(case.steps) for case in cases), default=0)
    return len(cases), longest, bool(cases) and replays(cases[0], entry.target)


def replays(case, target):
    """Whether `mctscheck replay` fails on the saved case."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.json")
        path.write_text(as_json(case))
        command = [sys.executable, "-m", "mctscheck", "replay", path, target]
        command += ["--timeout", str(HANG_TIMEOUT)]
        done = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True)
    return done.returncode == 1 and (f"FAIL {case.rule}" in done.stdout or "Timeout" in done.stderr)
