"""Several reports side by side, and what changed between two runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mctscheck.reports.outline import by_section, outcome
from mctscheck.reports.records import Report, RuleResult
from mctscheck.text import counted

ABSENT = "not run"
NO_CHANGE = "No rule's result changed."

BROKE, MENDED, EASED = "Broke", "Mended", "Still broken, but no longer failing"
DROPPED, ADDED = "No longer checked", "Newly checked"

_GRAVITY = {"pass": 0, "warn": 1, "fail": 2}
"""The statuses of a rule that was judged."""


class Column(NamedTuple):
    label: str
    report: Report


class Row(NamedTuple):
    id: str
    results: list[RuleResult | None]
    """One for each column; None where that run left the rule out."""

    @property
    def cells(self) -> list[str]:
        return [outcome(result) if result else ABSENT for result in self.results]

    @property
    def latest(self) -> RuleResult:
        return [result for result in self.results if result][-1]

    @property
    def story(self) -> str:
        """For two runs: how the result changed, and why."""
        before, after = self.cells
        now = self.results[1]
        reason = now.waiver or now.message if now and now.status != "pass" else ""
        return f"{before} -> {after}" + (f". {reason}" if reason else "")


@dataclass(frozen=True)
class Comparison:
    columns: Sequence[Column]
    before_and_after: bool
    """Whether the columns are an earlier and a later run of one engine."""

    @property
    def rows(self) -> dict[str, Row]:
        runs = [{result.id: result for result in c.report.rules} for c in self.columns]
        return {id: Row(id, [run.get(id) for run in runs]) for each in runs for id in each}

    @property
    def sections(self) -> dict[str, list[Row]]:
        return by_section(self.rows)

    @property
    def changes(self) -> dict[str, list[Row]]:
        """The rules whose result changed, by kind, gravest first."""
        kinds: dict[str, list[Row]] = {kind: [] for kind in (BROKE, DROPPED, MENDED, EASED, ADDED)}
        for row in self.rows.values() if self.before_and_after else ():
            if kind := _change(*row.results):
                kinds[kind].append(row)
        return {kind: rows for kind, rows in kinds.items() if rows}

    @property
    def headline(self) -> str:
        if self.before_and_after:
            parts = [
                f"{kind}: {counted(len(rows), 'rule')}." for kind, rows in self.changes.items()
            ]
            return " ".join(parts) or NO_CHANGE
        passed = sum(column.report.verdict == "pass" for column in self.columns)
        verb = "conforms" if passed == 1 else "conform"
        return f"{passed} of {counted(len(self.columns), 'engine')} {verb}."


def compare(reports: Sequence[Report], sources: Sequence[str], changes: bool = False) -> Comparison:
    """`sources` tell reports of one engine apart. Two of those are read as before and after."""
    runs = Counter(report.engine for report in reports)
    columns = [
        Column(report.engine if runs[report.engine] == 1 else f"{report.engine} ({source})", report)
        for report, source in zip(reports, sources, strict=True)
    ]
    return Comparison(columns, len(reports) == 2 and (changes or len(runs) == 1))


def _change(before: RuleResult | None, after: RuleResult | None) -> str | None:
    old, new = (_GRAVITY.get(result.status) if result else None for result in (before, after))
    if old == new:
        return None
    if old is None:
        return ADDED
    if new is None:
        return DROPPED
    if new > old:
        return BROKE
    return EASED if new else MENDED
