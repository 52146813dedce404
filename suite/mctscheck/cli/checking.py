"""Running the checks of one command, down to the exit status."""

import re
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path

from mctscheck.adapters.engines import Source
from mctscheck.cli import INTERRUPTED, NOTHING_CHECKED
from mctscheck.cli.progress import showing_progress
from mctscheck.library import check_and_save
from mctscheck.options import Options, options_from
from mctscheck.reports.files import prepare
from mctscheck.reports.records import Report
from mctscheck.reports.terminal import show, show_summary
from mctscheck.running.saving import unchecked
from mctscheck.suggest.cases import can_be_searched
from mctscheck.system import join_command
from mctscheck_spec.game import InputError


def run_checks(sources: Sequence[Source], given: Mapping[str, object], folder: Path | None) -> int:
    several = len(sources) > 1
    subfolders = [_folder_name(place, source.text) for place, source in enumerate(sources, 1)]
    if folder:
        prepare(folder, subfolders if several else ())
    options = options_from(given)
    interrupt_on_termination()
    reports = []
    for index, source in enumerate(sources or [None]):
        home = folder / subfolders[index] if folder and several else folder
        try:
            with showing_progress(source.text if source else "the reference engine") as progress:
                report, interrupted = check_and_save(source, options, home, progress)
        except InputError as error:
            if not several:
                raise
            report, interrupted = unchecked(source, options, error), False
        reports.append(report)
        show(report, advice=_advice(report, source, options))
        if several:
            print()
        if interrupted:
            return INTERRUPTED
    if several:
        show_summary(reports)
    verdicts = {report.verdict for report in reports}
    return 1 if "fail" in verdicts else NOTHING_CHECKED if "error" in verdicts else 0


def interrupt_on_termination() -> None:
    """A CI job that is cancelled should leave a report, and no process."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
            signal.signal(number, signal.default_int_handler)


def _advice(report: Report, source: Source | None, options: Options) -> str:
    """Only Python can be edited, and only where there is a case to try the edits on."""
    if not (source and source.kind == "named" and can_be_searched(report)):
        return ""
    shared = Options(strict=options.strict, seed=options.seed).arguments
    return f"To search for a patch: {join_command(['mctscheck', 'suggest', source.text, *shared])}"


def _folder_name(place: int, engine: str) -> str:
    return f"{place}-" + re.sub(r"\W+", "-", engine).strip("-")[-60:]
