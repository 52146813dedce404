"""The report as Markdown, fit for a GitHub job summary."""

from collections.abc import Iterator

from mctscheck.reports import picture
from mctscheck.reports.markup import block, bullets, document, name, names, table, text
from mctscheck.reports.outline import (
    HELP_LEAD,
    INCOMPLETE,
    SYMBOLS,
    Outline,
    by_budget,
    cause_of,
    declaration_of,
    finding_of,
    help_for,
    outcome,
    pairs,
    share,
)
from mctscheck.reports.records import Convergence, Report, RuleResult


def render(report: Report) -> str:
    return document(_parts(Outline(report)))


# A notebook shows any object by this method. The record cannot import its own renderer.
Report._repr_markdown_ = render  # type: ignore[attr-defined]


def badge(state: str) -> str:
    word = f"{SYMBOLS[state]} {state}"
    return f"**{word}**" if state == "fail" else word


def _parts(outline: Outline) -> Iterator[str]:
    report = outline.report
    yield f"# {SYMBOLS[report.verdict]} {text(outline.headline)}: {text(report.engine)}"
    if not report.complete:
        yield f"**{INCOMPLETE}**"
    yield text(report.message)
    yield f"Rules: {outline.tally}."
    for result in outline.root_causes:
        yield from _failure(outline, result)
    for question, ids in outline.questions.items():
        readings = (f"{text(each.declaration)}: {text(each.meaning)}" for each in question.readings)
        lead = f"Declare one of these, so that {names(ids)} can be judged:"
        yield from _section("Question", text(question.observed), lead, bullets(readings))
    warnings = [f"{name(r.id)}: {text(r.message)}" for r in outline.having("warn")]
    yield from _section("Warnings", bullets(warnings))
    habits = [f"{name(r.id)}: {text(r.message)}" for r in outline.having("habit")]
    yield from _section("Habits", bullets(habits))
    yield from _section("Not checked", bullets(_unchecked(outline)))
    yield from _section("About the engine", bullets(_facts(outline)))
    yield from _section("Optimal moves by budget", *map(_convergence, report.convergence))
    if report.rules:
        rows = (
            [name(r.id), badge(outcome(r)), r.level, f"{r.cases:,}", text(r.statement)]
            for r in report.rules
        )
        yield from _section("Rules", table(["Rule", "Result", "Level", "Cases", "Statement"], rows))
    if report.theorems:
        yield from _section("Proofs", f"{text(outline.proofs)}.")
    yield from _section("Reproduce", block(report.run.command), text(pairs(outline.reproduction)))


def _section(title: str, *parts: str) -> list[str]:
    return [f"## {title}", *parts] if any(parts) else []


def _failure(outline: Outline, result: RuleResult) -> Iterator[str]:
    finding = finding_of(result)
    lead = "Fix first" if result.id == outline.report.fix_first else "Failed"
    yield f"## {lead}: {name(result.id)}"
    yield f"> {text(result.statement)}"
    yield text(finding.summary)
    yield "\n".join(f"{n}. {text(step)}" for n, step in enumerate(finding.steps, start=1))
    if finding.picture:
        yield block("\n".join(picture.as_text(finding.picture)))
        yield picture.legend(finding.picture)
    yield from (block(line) if "\n" in line else text(line) for line in finding.evidence)
    if result.finding:
        yield text(cause_of(finding))
        yield text(declaration_of(finding))
    if command := help_for(result):
        yield f"{HELP_LEAD} `{command}`"
    if finding.replay:
        yield block(finding.replay)
    if followers := outline.followers(result):
        yield f"{outline.followers_lead(result)}:"
        yield bullets(f"{name(r.id)}: {text(r.message)}" for r in followers)


def _unchecked(outline: Outline) -> Iterator[str]:
    for message, ids in [*outline.unjudged.items(), *outline.skips.items()]:
        yield f"{names(ids)}: {text(message)}"
    for result in outline.having("waived"):
        yield f"{name(result.id)} is waived: {text(result.waiver or '')}"


def _facts(outline: Outline) -> Iterator[str]:
    for label, values in outline.facts.items():
        yield f"**{label}:** {text(pairs(values))}"


def _convergence(curve: Convergence) -> str:
    rows = [[f"{n:,}", share(own), share(other)] for n, own, other in by_budget(curve)]
    rates = table(["Iterations", "This engine", "Reference engine"], rows)
    blocks = f"### {text(curve.game)}", rates if rows else "", text(curve.reading)
    return "\n\n".join(filter(None, blocks))
