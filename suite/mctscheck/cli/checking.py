"""Running the checks of one command, with a progress display, down to the exit status."""

import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from mctscheck.adapters.engines import Source
from mctscheck.cli import INTERRUPTED, NOTHING_CHECKED
from mctscheck.options import Options
from mctscheck.reports.files import prepare
from mctscheck.reports.records import Report
from mctscheck.reports.terminal import show, show_summary
from mctscheck.reports.text import one_line
from mctscheck.running.examination import Examination, Progress, run_record
from mctscheck.running.reference import check_reference
from mctscheck.running.saving import save
from mctscheck_spec.game import InputError


def run_checks(sources: Sequence[Source], options: Options, folder: Path | None) -> int:
    if folder:
        prepare(folder)
    # A CI job that is cancelled should leave a report, and no process.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    several = len(sources) > 1
    reports = []
    for place, source in enumerate(sources or [None], 1):
        try:
            report, interrupted = _check(source, options)
        except InputError as error:
            if not (several and source):
                raise
            report, interrupted = _unloadable(source, options, error), False
        home = folder / _folder_name(place, report.engine) if folder and several else folder
        reports.append(save(report, source.arguments if source else [], home))
        show(reports[-1])
        if several:
            print()
        if interrupted:
            return INTERRUPTED
    if several:
        show_summary(reports)
    verdicts = {report.verdict for report in reports}
    return 1 if "fail" in verdicts else NOTHING_CHECKED if "error" in verdicts else 0


def _check(source: Source | None, options: Options) -> tuple[Report, bool]:
    with _progress(source.text if source else "the reference engine") as progress:
        if source is None:
            return check_reference(options, progress)
        with closing(Examination(source, options, progress)) as examination:
            return examination.report(options.selected), examination.interrupted


def _unloadable(source: Source, options: Options, error: InputError) -> Report:
    return Report(
        verdict="error",
        engine=source.text,
        complete=False,
        message=f"No verdict: {error}",
        fix_first=None,
        rules=(),
        declared={},
        inferred={},
        run=run_record(source.arguments, options, 0),
    )


def _folder_name(place: int, engine: str) -> str:
    return f"{place}-" + re.sub(r"\W+", "-", engine).strip("-")[-60:]


@contextmanager
def _progress(name: str) -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("Checking {task.description}", markup=False)
    columns = label, progress.BarColumn(), progress.MofNCompleteColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        bar = display.add_task(one_line(name), total=None)
        yield lambda done, total: display.update(bar, completed=done, total=total)
