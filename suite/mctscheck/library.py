"""`mctscheck.check`: a check from Python."""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from mctscheck.adapters.sources import source_of
from mctscheck.options import options_from
from mctscheck.reports.files import prepare
from mctscheck.reports.records import Report
from mctscheck.running.examination import Examination
from mctscheck.running.reference import check_reference
from mctscheck.running.saving import save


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
    chosen, folder = options_from(options), Path(report) if report else None
    if folder:
        prepare(folder)
    if engine is None and command is None:
        (result, interrupted), arguments = check_reference(chosen), []
    else:
        source = source_of(engine, command)
        with closing(Examination(source, chosen)) as examination:
            result = examination.report(chosen.selected)
        interrupted, arguments = examination.interrupted, source.arguments
    result = save(result, arguments, folder)
    if interrupted:
        raise KeyboardInterrupt
    return result
