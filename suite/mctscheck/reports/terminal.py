"""The report in a terminal, and one failure as plain text."""

from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import NamedTuple

from msgspec.structs import replace
from rich.console import Console

from mctscheck.questions import Question
from mctscheck.reports import picture, program_hints
from mctscheck.reports.outline import (
    HELP_LEAD,
    INCOMPLETE,
    SUMMARY_HEADINGS,
    Outline,
    by_budget,
    cause_of,
    declaration_of,
    finding_of,
    help_for,
    share,
    summary_of,
)
from mctscheck.reports.records import Convergence, Report, RuleResult
from mctscheck.reports.screen import STYLES, Screen
from mctscheck.text import counted, one_line, printable

_MARGIN = 9
_MOST_OPENINGS = 2


class _Line(NamedTuple):
    text: str
    style: str = ""
    prose: bool = True
    """Whether it may be wrapped."""


_MOST_LISTED = 8


def explain(result: RuleResult) -> str:
    """One broken rule in full, as plain text; or the question that it waits for."""
    if question := result.question:
        lines = [f"QUESTION {question.observed}", *_readings(question, [result.id])]
        return "\n  ".join(map(one_line, lines))
    body = "\n".join(printable(line.text) for line in _details(result))
    return f"{result.status.upper()} {one_line(_title(result))}\n{indent(body, '  ')}"


def show(report: Report, console: Console | None = None, advice: str = "") -> None:
    if program_hints.is_program(report):
        report = replace(report, rules=tuple(map(program_hints.reworded, report.rules)))
    screen, outline = Screen(console), Outline(report)
    screen.entry("Engine", one_line(report.engine), "bold", _MARGIN)
    for result in outline.root_causes:
        _show_failure(screen, outline, result)
    for question, ids in outline.questions.items():
        screen.line()
        screen.entry("QUESTION", one_line(question.observed), STYLES["question"], _MARGIN)
        for line in _readings(question, ids):
            screen.entry("", one_line(line), indent=_MARGIN)
    if outline.root_causes or outline.questions:
        screen.line()
    for label, text, style in _notes(outline):
        screen.entry(label, one_line(text), style, _MARGIN)
    for curve in report.convergence:
        if not curve.routine:
            _show_convergence(screen, curve)
    if not report.complete:
        screen.entry("", INCOMPLETE)
    if report.fix_first:
        screen.entry("", f"Fix first: {one_line(report.fix_first)}")
    if advice:
        screen.line(one_line(advice))
    screen.entry("Rules", outline.tally, "bold", _MARGIN)
    screen.entry(report.verdict.upper(), report.message, f"bold {STYLES[report.verdict]}", _MARGIN)


def show_summary(reports: Sequence[Report], console: Console | None = None) -> None:
    """One line for each of several engines."""
    Screen(console).table(SUMMARY_HEADINGS, (summary_of(each, each.engine) for each in reports))


def _readings(question: Question, ids: Sequence[str]) -> list[str]:
    lead = f"Declare one of these, so that {', '.join(ids)} can be judged:"
    return [lead, *(f"{each.declaration}   {each.meaning}" for each in question.readings)]


def _title(result: RuleResult) -> str:
    return f"{result.id}   {result.statement}"


def _details(result: RuleResult) -> Iterator[_Line]:
    finding = finding_of(result)
    yield _Line("")
    yield _Line(finding.summary)
    if finding.steps:
        yield _Line("")
        yield from (_Line(f"{n}. {step}") for n, step in enumerate(finding.steps, start=1))
    if finding.picture:
        yield _Line("")
        for row in picture.as_text(finding.picture):
            yield _Line(row, STYLES["fail"] if row.endswith(picture.MARK) else "", prose=False)
        yield _Line(picture.legend(finding.picture), "dim", prose=False)
    yield _Line("")
    for evidence in finding.evidence:
        # Evidence of several lines is a drawing.
        yield from (_Line(row, prose="\n" not in evidence) for row in evidence.split("\n"))
    if result.finding:
        yield _Line(cause_of(finding))
    if finding.declaration:
        yield _Line(declaration_of(finding))
    if command := help_for(result):
        yield _Line(f"{HELP_LEAD} {command}", prose=False)
    if finding.replay:
        yield _Line(f"Replay: {one_line(finding.replay)}", prose=False)


def _show_failure(screen: Screen, outline: Outline, result: RuleResult) -> None:
    screen.line()
    screen.entry("FAIL", one_line(_title(result)), STYLES["fail"])
    for line in _details(result):
        if line.prose:
            screen.entry("", line.text, indent=2)
        else:
            screen.line(f"  {line.text}", line.style)
    if followers := outline.followers(result):
        ids = ", ".join(follower.id for follower in followers)
        screen.entry("", one_line(f"{outline.followers_lead(result)}: {ids}"), indent=2)


def _notes(outline: Outline) -> Iterator[tuple[str, str, str]]:
    """(label, text, style) of everything that takes a line or two."""
    report = outline.report
    for message, ids in outline.unjudged.items():
        which = ", ".join(ids) if len(ids) <= _MOST_LISTED else f"{len(ids)} rules"
        yield "ERROR", f"{which}: {message}", STYLES["error"]
    if design := [report.inferred[key] for key in ("selection", "W") if key in report.inferred]:
        yield (
            "Design",
            "; W in ".join(design) if "selection" in report.inferred else f"W in {design[0]}",
            "bold",
        )
    if habits := dict.fromkeys(
        finding_of(result).habit or "" for result in outline.having("habit")
    ):
        yield "Habits", f"It {'; '.join(habits)}.", STYLES["habit"]
    for result in outline.having("warn"):
        cause = finding_of(result).cause or ""
        yield "WARN", f"{result.id}: {result.message.removesuffix('.')}. {cause}", STYLES["warn"]
    for result in outline.having("waived"):
        yield "WAIVED", f"{result.id}: {result.waiver}", STYLES["waived"]
    yield from _hints(outline)
    if report.verdict == "error" and not outline.openings:
        yield from (
            ("SKIP", f"{', '.join(ids)}: {why}", "")
            for why, ids in outline.skips.items()
            if not outline.counts["pass"]
        )
    if report.theorems:
        yield "Proofs", outline.proofs, "bold"


def _hints(outline: Outline) -> Iterator[tuple[str, str, str]]:
    """What would open more rules and, for a program, where a declaration goes."""
    program = program_hints.is_program(outline.report)
    openings = program_hints.openings(outline) if program else outline.openings
    shown = [] if outline.root_causes else openings[:_MOST_OPENINGS]
    for addition, rules in shown:
        yield "More", f"For {counted(rules, 'more rule')}, {addition}", STYLES["skip"]
    if program and (
        outline.questions
        or any(finding_of(result).declaration for result in outline.root_causes)
        or any(addition.startswith("declare") for addition, _ in shown)
    ):
        yield "", program_hints.WHERE, ""


def _show_convergence(screen: Screen, curve: Convergence) -> None:
    columns = [("iterations", "this engine", "reference")]
    columns += [(f"{n:,}", share(own), share(other)) for n, own, other in by_budget(curve)]
    widths = [max(map(len, column)) for column in columns]
    screen.entry("Optimal", f"moves in {one_line(curve.game)}", "bold", _MARGIN)
    for name, *cells in zip(*columns, strict=True) if len(columns) > 1 else ():
        numbers = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        screen.line(" " * _MARGIN + "  ".join([name.ljust(widths[0]), *numbers]))
    screen.entry("", curve.reading, indent=_MARGIN)
