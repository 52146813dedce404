"""Each faulty engine against the rule that catches it, and the cause that is printed first."""

from pkgutil import resolve_name
from typing import NamedTuple

import catalogue

from calibration.common import (
    each,
    examine_faulty,
    failures,
    first_cause,
    name_of,
    page,
    share,
    table,
)
from calibration.random_player import beats_random
from mctscheck.declarations import declarations_of
from mctscheck_spec.rules import RULES


class Row(NamedTuple):
    caught: bool
    cause: str | None
    caught_quickly: bool
    by_random_player: bool | None
    """None for an engine that is not meant for tic-tac-toe."""


def measure(jobs):
    return summarise(catalogue.FAULTY, list(each(row_of, catalogue.FAULTY, jobs)))


def row_of(entry):
    report = examine_faulty(entry)
    quick = examine_faulty(entry, effort="quick", only=entry.rule)
    if entry.rule not in failures(quick):
        quick = examine_faulty(entry, effort="quick")
    # Under --strict, any habit fails too, so there only the fault's own rule counts.
    is_must = RULES[entry.rule].level == "must"
    quickly = quick.verdict == "fail" if is_must else entry.rule in failures(quick)
    declared, unbeaten = declarations_of(resolve_name(entry.target)), None
    if not (declared.sampled or declared.players == 1 or "rewards" in declared.supports):
        unbeaten = (entry.hangs and entry.kind == "function") or not beats_random(entry.target)
    return Row(entry.rule in failures(report), first_cause(report), quickly, unbeaten)


def summarise(entries, rows):
    pairs = list(zip(entries, rows, strict=True))
    other = [bool(row.cause) and row.cause != entry.cause for entry, row in pairs]
    true = [bool(row.cause) and row.cause == entry.cause for entry, row in pairs]
    played = [row.by_random_player for row in rows if row.by_random_player is not None]
    totals = [
        ["Caught on the right rule", share(row.caught for row in rows)],
        ["Caught by `--effort quick`", share(row.caught_quickly for row in rows)],
        ['Caught by "beats a random player"', share(played)],
        ["The first cause is the fault's own", share(true)],
        ["No cause is named, or only the phase", share(not row.cause for row in rows)],
        ["The first cause is another", share(other)],
    ]
    words = {True: "caught", False: "missed", None: ""}
    lines = [
        [
            entry.rule,
            f"{name_of(entry)}: {entry.mistake}",
            entry.cause or "",
            "the same" if row.cause and row.cause == entry.cause else row.cause or "none",
            *(words[each] for each in (row.caught, row.caught_quickly, row.by_random_player)),
        ]
        for entry, row in sorted(pairs, key=lambda pair: list(RULES).index(pair[0].rule))
    ]
    header = ["Rule", "Fault", "True cause", "Printed first", "Default", "Quick", "Random player"]
    text = page(
        "Faults and what catches them",
        "faults",
        "The engines, their rules and their true causes are model-written and model-labelled, and "
        "the suite was tuned on them. A fault with no true cause is one that the suite has no "
        "words for.",
        table(["", "Faulty engines"], totals),
        table(header, lines),
    )
    return text, sum(true) >= 0.85 * len(rows) and all(row.caught for row in rows)
