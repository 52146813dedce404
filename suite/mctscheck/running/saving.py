"""Saving a report and its cases, with the command that replays each."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from mctscheck.adapters.engines import Source
from mctscheck.options import Options
from mctscheck.reports.files import case_path, write_cases, write_report
from mctscheck.reports.records import Report, RuleResult
from mctscheck.running.examination import run_record
from mctscheck.system import join_command
from mctscheck_spec.game import InputError


def save(report: Report, engine: Sequence[str], folder: Path | None) -> Report:
    """Without a folder, only the cases of failures are saved, in a temporary one."""
    failures = [result.finding for result in report.rules if result.status == "fail"]
    if folder is None and not any(finding and finding.case for finding in failures):
        return report
    home = folder or Path(tempfile.mkdtemp(prefix="mctscheck-"))

    def replayable(result: RuleResult) -> RuleResult:
        if result.finding is None or result.finding.case is None:
            return result
        command = ["mctscheck", "replay", str(case_path(home, result.id)), *engine]
        if report.run.seed:
            command += ["--seed", str(report.run.seed)]
        return replace(result, finding=replace(result.finding, replay=join_command(command)))

    report = replace(report, rules=tuple(map(replayable, report.rules)))
    write_cases(report, home)
    if folder:
        write_report(report, folder)
    return report


def unchecked(source: Source | None, options: Options, error: InputError) -> Report:
    """The report of a run that `error` kept from checking anything."""
    return Report(
        verdict="error",
        engine=source.text if source else "the reference engine",
        complete=False,
        message=f"No verdict: {error}",
        fix_first=None,
        rules=(),
        declared={},
        inferred={},
        run=run_record(source.arguments if source else [], options, 0),
    )
