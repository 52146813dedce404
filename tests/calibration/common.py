"""Checking a catalogue entry, and writing a table."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from mctscheck.adapters.sources import source_of
from mctscheck.options import options_from
from mctscheck.running.examination import Examination
from mctscheck_spec.rules import RULES

ROOT = Path(__file__).parents[2]
REPORTS = ROOT / "reports"
HANG_TIMEOUT = 3


def examine(target, *, measure=False, **options):
    chosen = options_from({"jobs": 1} | options)
    with closing(Examination(source_of(target), chosen)) as examination:
        return examination.report(chosen.selected, measure=measure)


def examine_faulty(entry, target=None, **options):
    """A broken should-rule fails only under --strict."""
    if entry.hangs:
        options["timeout"] = HANG_TIMEOUT
    return examine(target or entry.target, strict=RULES[entry.rule].level == "should", **options)


def failures(report):
    return {result.id: result for result in report.rules if result.status == "fail"}


def first_cause(report):
    """The id of the cause that is printed first; None if that names only a phase."""
    cause = report.fix_first and failures(report)[report.fix_first].finding.cause_id
    return None if not cause or cause.startswith("somewhere-in-") else cause


def name_of(entry):
    return entry.target.partition(":")[2]


def each(work, items, jobs):
    """`work` on every item, printing each result as it comes."""
    with ThreadPoolExecutor(jobs) as threads:
        for item, result in zip(items, threads.map(work, items), strict=True):
            print(getattr(item, "target", item), result, flush=True)
            yield result


def share(flags):
    flags = list(flags)
    return f"{sum(flags):,} of {len(flags):,} ({sum(flags) / len(flags):.1%})"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    cells = ([str(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def page(title, part, *blocks):
    made = f"Written by `python tests/calibrate.py {part}`."
    method = "[Method](../docs/calibration.md)."
    return "\n".join([f"# {title}\n", f"{made} {method}\n", *(b.rstrip() + "\n" for b in blocks)])
