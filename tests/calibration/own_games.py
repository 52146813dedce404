"""The catalogue's engines on games that they bring along: faults caught, and false alarms."""

from itertools import cycle, islice
from pkgutil import resolve_name
from random import Random

import catalogue

from calibration.common import name_of, page, share, table
from calibration.forked import MUST, verdicts_on
from mctscheck.declarations import declarations_of

GAMES = {"Othello": "8x8 Othello", "Gomoku": "9x9 Gomoku", "Hex": "11x11 Hex"}
TARGET = 0.9
_ONE_FAULT_IN_ON_CHESS = 4
_SEEDS_A_GAME, _RUNS_A_SEED = 10, 10

_DRAWS = "DrawIsNan CountsWinsOnly DrawGoesToSecondSeat DrawIsLoss DrawIsWin"
CANNOT_SHOW = [
    (GAMES, "SharedActionCache", "There is one game, and equal states have equal actions"),
    (["Gomoku", "Hex"], "LastMoverWins", "Whoever moves last does win"),
    (["Gomoku", "Hex"], "ProofForgetsUntried", "Only a win ends the game while there is a choice"),
    (["Hex"], f"{_DRAWS} OneDrawProves ProvesDrawsLost", "There are no draws"),
]
"""Faults that change no search in some games, and why. The labels are model-labelled."""


def measure_faults(_):
    faults = [
        entry
        for entry in catalogue.FAULTY
        if entry.kind == "function" and entry.rule in MUST and not entry.hangs
    ]
    rows, met = [], True
    for game, title in GAMES.items():
        hidden = [n for games, names, _ in CANNOT_SHOW if game in games for n in names.split()]
        verdicts = verdicts_on(game, [entry for entry in faults if name_of(entry) not in hidden])
        rows.append(_row(title, verdicts))
        met &= sum(each.kind == "fail" for each in verdicts.values()) >= TARGET * len(verdicts)
    # A check on chess is slow. Faults that cannot show there are not left out.
    signs = [entry for entry in faults if "faulty_signs" in entry.target]
    others = [entry for entry in faults if entry not in signs][::_ONE_FAULT_IN_ON_CHESS]
    rows.append(_row("Chess, faults of sign and view", verdicts_on("Chess", signs)))
    title = f"Chess, one in {_ONE_FAULT_IN_ON_CHESS} of the others"
    rows.append(_row(title, verdicts_on("Chess", others)))
    lead = (
        "The must-faults of the catalogue's function engines, on seed 0. The probes were improved "
        "on these faults and games. A question is no pass, but it is not counted as caught."
    )
    left_out = [[", ".join(g), ", ".join(names.split()), why] for g, names, why in CANNOT_SHOW]
    blocks = (
        table(["Game", "Caught", "A question instead", "Missed"], rows),
        "Left out, as they change no search there (model-labelled):",
        table(["Games", "Faults", "Why"], left_out),
    )
    return page("Faults on an own game", "own-faults", lead, *blocks), met


def _row(title, verdicts):
    named = (
        ", ".join(name_of(entry) for entry, verdict in verdicts.items() if verdict.kind == kind)
        for kind in ("question", "pass")
    )
    return [title, share(verdict.kind == "fail" for verdict in verdicts.values()), *named]


def measure_false_alarms(_):
    rows = []
    for number, (game, title) in enumerate(GAMES.items()):
        # An engine that knows no draws is sound only in a game without them.
        sound = [
            entry
            for entry in catalogue.SOUND
            if entry.kind == "function"
            if game == "Hex" or declarations_of(resolve_name(entry.target)).draws
        ]
        Random(game).shuffle(sound)
        engines, first = cycle(sound), 1 + number * _SEEDS_A_GAME
        runs = [
            (name_of(entry), seed, verdict.kind)
            for seed in range(first, first + _SEEDS_A_GAME)
            for entry, verdict in verdicts_on(game, [*islice(engines, _RUNS_A_SEED)], seed).items()
        ]
        accused = [f"{name}, seed {seed}: {kind}" for name, seed, kind in runs if kind != "pass"]
        seeds, names = f"{first} to {first + _SEEDS_A_GAME - 1}", {name for name, _, _ in runs}
        rows.append([title, seeds, len(names), len(runs), "; ".join(accused) or "none"])
    lead = "The catalogue's sound function engines. Each seed gives other positions."
    header = ["Game", "Seeds", "Engines", "Runs", "A failure or a question"]
    text = page("False alarms on an own game", "own-false-alarms", lead, table(header, rows))
    return text, all(row[-1] == "none" for row in rows)
