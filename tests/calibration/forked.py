"""Checking many engines on one own game: its positions are found once, and each check is a fork.

Verdicts go into a journal as they come, so a run that was interrupted goes on where it stopped.
Any change of the code starts a new journal.
"""

import gc
import hashlib
import json
import os
import sys
import time
from functools import cache
from typing import NamedTuple

from catalogue.one_game import target_of

from calibration.common import ROOT, name_of
from mctscheck.adapters.engines import Source, load_engine
from mctscheck.infer.subject import Subject
from mctscheck.observe.harness import Harness
from mctscheck.options import Options
from mctscheck.running.task_handlers import perform
from mctscheck.running.tasks import Judge, Load
from mctscheck.running.worker import WorkerHost
from mctscheck.subgames import LOADED
from mctscheck_spec.rules import RULES

MUST = [rule.id for rule in RULES.values() if rule.level == "must" and rule.id[:5] != "game."]
_CODE = ("spec", "oracle", "engine", "suite", "tests/catalogue")


class Verdict(NamedTuple):
    kind: str
    """The check's: pass, question or fail."""
    said: str
    seconds: float


def verdicts_on(game, entries, seed=0):
    """By entry."""
    path = _journal_folder() / f"{game}-{seed}.jsonl"
    lines = path.read_text().splitlines() if path.exists() else []
    known = {target: Verdict(*verdict) for target, verdict in map(json.loads, lines)}
    pending = [entry for entry in entries if entry.target not in known]
    for entry, verdict in _checked(game, pending, seed) if pending else ():
        print(game, seed, name_of(entry), *verdict, flush=True)
        known[entry.target] = verdict
        with path.open("a") as journal:
            print(json.dumps([entry.target, verdict]), file=journal)
    return {entry: known[entry.target] for entry in entries}


def _checked(game, entries, seed):
    found = _subject(entries[0], game, seed)
    [book], [prospector] = found.harness.engine.books, found.probes.prospectors
    for rule in MUST:
        found.probes.play(rule)
    _ = prospector.middles
    gc.freeze()
    for entry in entries:
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            with open(writing, "w") as pipe:
                try:
                    gc.set_threshold(20_000)
                    subject = _subject(entry, game, seed)
                    [own] = subject.harness.engine.books
                    book.supplies_evaluator, LOADED[game] = own.supplies_evaluator, book
                    subject.probes.prospectors = [prospector]
                    verdict = _verdict(subject, entry.rule)
                    json.dump([*verdict, round(time.process_time(), 1)], pipe)
                except BaseException:
                    sys.excepthook(*sys.exc_info())
            os._exit(0)
        os.close(writing)
        with open(reading) as pipe:
            yield entry, Verdict(*json.load(pipe))
        os.waitpid(child, 0)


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


@cache
def _journal_folder():
    files = sorted(file for folder in _CODE for file in (ROOT / folder).rglob("*.py"))
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    folder = ROOT / ".calibration_cache" / digest[:16]
    folder.mkdir(parents=True, exist_ok=True)
    return folder
