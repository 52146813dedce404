"""`mctscheck.check`: a check from Python."""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from mctscheck.adapters.engines import Source
from mctscheck.adapters.sources import source_of
from mctscheck.options import Options, options_from
from mctscheck.reports.files import prepare
from mctscheck.reports.records import Report
from mctscheck.running.examination import Examination
from mctscheck.running.progress import Progress
from mctscheck.running.reference import check_reference
from mctscheck.running.saving import save, unchecked
from mctscheck_spec.game import InputError


def check(
    engine: Callable[..., Any] | str | None = None,
    *,
    command: str | None = None,
    report: Path | str | None = None,
    **options: bool | float | str | Iterable[str] | None,
) -> Report:
    """Check an adapter, the one that "FILE.py:NAME" names, or the program that `command` starts.

    With neither, check the reference engine. The options are those of `mctscheck check`: strict,
    only, require, seed, effort, jobs, timeout, memory, time_limit and game. Raises InputError if
    the engine cannot be loaded.
    """
    folder = Path(report) if report else None
    if folder:
        prepare(folder)
    chosen = options_from(options)
    source = None if engine is None and command is None else source_of(engine, command)
    result, interrupted = check_and_save(source, chosen, folder)
    if interrupted:
        raise KeyboardInterrupt
    return result


def check_and_save(
    source: Source | None, options: Options, folder: Path | None, progress: Progress | None = None
) -> tuple[Report, bool]:
    """The report, and whether the run was interrupted. An InputError leaves a report too."""
    arguments = source.arguments if source else []
    try:
        if source is None:
            report, interrupted = check_reference(options, progress)
        else:
            with closing(Examination(source, options, progress)) as examination:
                report, interrupted = examination.report(options.selected), examination.interrupted
    except InputError as error:
        save(unchecked(source, options, error), arguments, folder)
        raise
    return save(report, arguments, folder), interrupted
