"""Hints for an engine that is a program, whose author has no use for Python's words."""

import re

from msgspec.structs import replace

from mctscheck.reports.outline import Outline
from mctscheck.reports.records import Report, RuleResult
from mctscheck_spec.needs import Need

WHERE = 'Declarations go into the handshake, under "declarations", or to a starter\'s serve().'

_OUT_OF_REACH = {need.value for need in (Need.BACKGROUND, Need.DEADLINE, Need.THREADS, Need.BOARD)}
_LIVE = 'list "{}" under "live" in the handshake, and answer its requests'
_REWORDED = {
    Need.TREE.value: 'add "tree" to the reply; the root\'s children are enough',
    Need.TOTALS.value: 'give each node its total "w"',
    Need.PROOFS.value: 'give each node that your solver has proven its exact value, as "proven"',
    Need.OWN_GAME.value: 'declare "game", and answer for its rules',
    **{
        need.value: _LIVE.format(need.name.lower())
        for need in (Need.REUSE, Need.CANCEL, Need.VERSIONS)
    },
}


def is_program(report: Report) -> bool:
    return report.run.command.startswith("mctscheck check --exec ")


def as_json(hint: str) -> str:
    """The hint, with each keyword of `@adapter` written as the handshake has it."""
    hint = re.sub(r"=\{(.*?)\}", r"=[\1]", hint)
    hint = re.sub(r"=(True|False)\b", lambda found: found[0].lower(), hint)
    return re.sub(r"\b(\w+)=(?=\S)", r'"\1": ', hint)


def openings(outline: Outline) -> list[tuple[str, int]]:
    """Those that a program can take."""
    return [
        (_REWORDED.get(addition) or as_json(addition), rules)
        for addition, rules in outline.openings
        if addition not in _OUT_OF_REACH
    ]


def reworded(result: RuleResult) -> RuleResult:
    if (finding := result.finding) and finding.declaration:
        result = replace(result, finding=replace(finding, declaration=as_json(finding.declaration)))
    if question := result.question:
        readings = (replace(r, declaration=as_json(r.declaration)) for r in question.readings)
        result = replace(result, question=replace(question, readings=tuple(readings)))
    return result
