"""The catalogue's engines on games that they bring along: faults caught, and false alarms.

Positions are found once for each game and seed, and each engine is checked in a fork.
"""

import os
import pickle
import sys
from random import Random

import catalogue
from catalogue.one_game import target_of

from calibration.common import name_of, page, share, table
from mctscheck.adapters.engines import Source, load_engine
from mctscheck.infer.subject import Subject
from mctscheck.observe.harness import Harness
from mctscheck.options import Options
from mctscheck.running.task_handlers import perform
from mctscheck.running.tasks import Judge, Load
from mctscheck.running.worker import WorkerHost
from mctscheck.subgames import LOADED
from mctscheck_spec.rules import RULES

GAMES = ("Othello", "Gomoku", "Hex")
MUST = [rule.id for rule in RULES.values() if rule.level == "must" and rule.id[:5] != "game."]

_EVERYWHERE = {"SharedActionCache": "equal states have equal actions"}
_IN_A_ROW = {"LastMoverWins": "whoever moves last does win"}
_DRAWS = "DrawIsNan CountsWinsOnly DrawGoesToSecondSeat DrawIsLoss DrawIsWin"
_DRAWS += " OneDrawProves ProvesDrawsLost"
CANNOT_SHOW = {
    "Othello": _EVERYWHERE,
    "Gomoku": _EVERYWHERE | _IN_A_ROW,
    "Hex": _EVERYWHERE | _IN_A_ROW | dict.fromkeys(_DRAWS.split(), "there are no draws"),
}
"""Faults that change nothing in a game. The labels are model-labelled."""


def measure_faults(_):
    rows, met = [], True
    for game in GAMES:
        entries = [
            entry
            for entry in catalogue.FAULTY
            if entry.kind == "function" and entry.rule in MUST and not entry.hangs
            if name_of(entry) not in CANNOT_SHOW[game]
        ]
        verdicts = dict(zip(entries, verdicts_on(game, entries), strict=True))
        caught = [verdict == "fail" for verdict in verdicts.values()]
        named = [
            ", ".join(name_of(entry) for entry in entries if verdicts[entry] == kind)
            for kind in ("question", "pass")
        ]
        rows.append([game, share(caught), *named])
        met &= sum(caught) >= 0.9 * len(caught)
    lead = "Must-faults of function engines, on 8x8 Othello, 9x9 Gomoku and 11x11 Hex, with seed 0."
    lead += " The probes were improved on these. Left out, as they cannot show: "
    lead += "; ".join(f"in {game}, {', '.join(names)}" for game, names in CANNOT_SHOW.items())
    header = ["Game", "Caught", "A question instead", "Missed"]
    return page("Faults on an own game", "own-faults", f"{lead}.", table(header, rows)), met


def measure_false_alarms(_, runs=300):
    rows = []
    for seed, game in enumerate(GAMES, 1):
        # An engine that knows no draws is sound only in a game without them.
        sound = [e for e in catalogue.SOUND if e.kind == "function" and _fits(e, game)]
        entries = Random(seed).sample(sound, min(len(sound), runs // len(GAMES)))
        verdicts = zip(entries, verdicts_on(game, entries, seed), strict=True)
        accused = [f"{name_of(e)} ({verdict})" for e, verdict in verdicts if verdict != "pass"]
        rows.append([game, seed, len(entries), ", ".join(accused) or "none"])
    lead = "Every must-rule but `game.*`, on sound function engines of the catalogue."
    header = ["Game", "Seed", "Runs", "Not passed"]
    text = page("False alarms on an own game", "own-false-alarms", lead, table(header, rows))
    return text, all(row[-1] == "none" for row in rows)


def verdicts_on(game, entries, seed=0):
    found = _subject(entries[0], game, seed)
    for prospector in found.probes.prospectors:
        _ = prospector.endgames, prospector.middles
    for entry in entries:
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            try:
                subject = _subject(entry, game, seed)
                [book], [own] = found.harness.engine.books, subject.harness.engine.books
                book.supplies_evaluator, LOADED[game] = own.supplies_evaluator, book
                subject.probes.prospectors = found.probes.prospectors
                os.write(writing, pickle.dumps(_verdict(subject, entry.rule)))
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading, "rb") as pipe:
            verdict, said = pickle.loads(pipe.read())
        os.waitpid(child, 0)
        print(game, name_of(entry), verdict, said, flush=True)
        yield verdict


def _verdict(subject, expected):
    """It stops at the first failure, so the likeliest rule goes first."""
    asked = None
    for rule in sorted(MUST, key=lambda rule: (rule != expected, rule == "replay.isolated")):
        outcome = perform(subject, Judge(rule))
        if outcome.failure and outcome.failure.rule in MUST:
            return "fail", f"{outcome.failure.rule}: {outcome.failure.finding.summary}"
        asked = asked or outcome.question
    return ("question", asked.observed) if asked else ("pass", "")


def _subject(entry, game, seed):
    source = Source("named", target_of(entry, game), search_path=tuple(sys.path))
    options = Options(seed=seed)
    host = WorkerHost(Load(source, options))
    return Subject(Harness(load_engine(source, options.timeout), options, host))


def _fits(entry, game):
    return game == "Hex" or _subject(entry, game, 0).declared.draws
