"""Each faulty engine against the rule that catches it."""

from typing import NamedTuple

import catalogue
from catalogue.one_game import target_of

from calibration.common import each, examine_faulty, failures, name_of, page, share, table
from calibration.random_player import beats_random
from mctscheck_spec.rules import RULES


class Row(NamedTuple):
    caught: bool
    first: str | None
    on_tictactoe: bool | None
    """None for an engine that cannot be wired to one game, or that breaks only a should-rule."""
    by_random_player: bool


def measure(jobs):
    entries = catalogue.FAULTY
    rows = list(each(_row, entries, jobs))
    pairs = list(zip(entries, rows, strict=True))
    diagnosed = [row.first in entry.causes for entry, row in pairs]
    wired = [row.on_tictactoe for row in rows if row.on_tictactoe is not None]
    totals = [
        ["Caught on the right rule", share(row.caught for row in rows)],
        ["The first cause printed is a true one", share(diagnosed)],
        ["Must-faults of function engines caught on tic-tac-toe alone", share(wired)],
        ['Caught by "beats a random player"', share(row.by_random_player for row in rows)],
    ]
    words = {True: "caught", False: "missed", None: ""}
    lines = [
        [
            entry.rule,
            f"{name_of(entry)}: {entry.mistake}",
            words[row.caught],
            "yes" if row.first in entry.causes else row.first,
            words[row.on_tictactoe],
            words[row.by_random_player],
        ]
        for entry, row in sorted(pairs, key=lambda pair: list(RULES).index(pair[0].rule))
    ]
    header = ["Rule", "Fault", "mctscheck", "True cause first", "One game", "Random player"]
    text = page(
        "Faults and what catches them",
        "faults",
        "The engines, their rules and their true causes are model-written and model-labelled.",
        table(["", "Faulty engines"], totals),
        table(header, lines),
    )
    enough = sum(diagnosed) >= 0.9 * len(rows) and sum(wired) >= 0.85 * len(wired)
    return text, enough and all(row.caught for row in rows)


def _row(entry):
    report = examine_faulty(entry)
    on_tictactoe = None
    if entry.kind == "function" and RULES[entry.rule].level == "must":
        on_tictactoe = examine_faulty(entry, target_of(entry)).verdict == "fail"
    unbeaten = (entry.hangs and entry.kind == "function") or not beats_random(entry.target)
    return Row(entry.rule in failures(report), report.fix_first, on_tictactoe, unbeaten)
