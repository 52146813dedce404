"""Default checks of sound engines, each with another seed. None may fail."""

import catalogue

from calibration.common import each, examine, failures, page, table

RUNS = 2000
_ONE_LISTED_IN = 10
_MIXERS = {3: "mixed_planners:planner", 5: "mixed_samplers:sampler"}
"""By the seed's last digit. The rest are board-game engines."""


def runs():
    """(target, seed): mostly generated combinations, and every listed engine several times."""
    listed = [entry.target for entry in catalogue.SOUND]
    return [
        (f"catalogue.{_MIXERS.get(seed % _ONE_LISTED_IN, 'mixed:engine')}_{seed}", seed)
        if seed % _ONE_LISTED_IN
        else (listed[seed // _ONE_LISTED_IN % len(listed)], seed)
        for seed in range(1, RUNS + 1)
    ]


def alarm(run):
    """What was wrongly said of the engine; nothing if it passed."""
    target, seed = run
    report = examine(target, seed=seed, measure=True)
    return "" if report.verdict == "pass" else ", ".join(failures(report)) or report.message


def measure(jobs):
    planned = runs()
    return summarise(planned, each(alarm, planned, jobs))


def summarise(planned, results):
    alarms = [(*run, said) for run, said in zip(planned, results, strict=True) if said]
    mixed = sum("mixed" in target for target, _ in planned)
    counts = (
        f"{len(alarms)} false alarms in {RUNS:,} default checks: {mixed:,} of generated "
        f"combinations of sound variations (UCT with c from 0.7 to 4, PUCT with c from 1 to 5, "
        f"samplers and other designs), and {RUNS - mixed} of the "
        f"{len(catalogue.SOUND)} listed sound engines."
    )
    caveat = "The suite was tuned on these engines, so this is no rate for an engine that is new."
    detail = table(["Engine", "Seed", "Failed"], alarms) if alarms else caveat
    return page("False alarms", "false-alarms", counts, detail), not alarms
