"""The failures of a report on which edits can be tried."""

from mctscheck.cases import Case
from mctscheck.reports.records import Report


def can_be_searched(report: Report) -> bool:
    """A game's fault has no case. Of those, only a changed state can be mended: by a copy."""
    has_a_case = any(case.rule == report.fix_first for case in cases_of(report))
    return has_a_case or report.fix_first == "game.pure"


def cases_of(report: Report) -> list[Case]:
    """Those of its failures, starting with the one to fix first."""
    failed = [result for result in report.rules if result.status == "fail"]
    failed.sort(key=lambda result: result.id != report.fix_first)
    return [each.finding.case for each in failed if each.finding and each.finding.case]
