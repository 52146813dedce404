"""Judging a case that has steps."""

import gc
import tracemalloc
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from mctscheck.cases import Case, Search
from mctscheck.infer.subject import Subject
from mctscheck.live.driver import open_session, take
from mctscheck.live.session import Abandoned, Session
from mctscheck.live.story import outline
from mctscheck.observe.failures import RuleBroken, Symptom, Unjudged, amending, broken
from mctscheck.observe.trials import count_misses
from mctscheck.probes.source import SEEDS
from mctscheck.rules import noise
from mctscheck.rules.reroot import TRACED_ROUNDS, WARM_ROUNDS

_BYTES_A_NODE = 24
"""Less than any node takes."""


def judge_steps(subject: Subject, case: Case) -> int:
    """Returns how often the situation of the case's rule arose."""
    if not subject.harness.engine.offers:
        raise Unjudged("the case has steps, which need a live engine")
    if case.rule == "reroot.release":
        return _judge_memory(subject, case)
    if case.rule == "noise.root":
        return _judge_noise(subject, case)
    try:
        return _run(subject, case, case.searches[0]).arose[case.rule]
    except RuleBroken as error:
        if not error.failure.statistical:
            raise
        _require_luck(subject, case, error)
        return 0


def _run(subject: Subject, case: Case, start: Search) -> Session:
    session = open_session(subject, start)
    session.exact_budget = case.rule == "tree.conservation"
    with suppress(Abandoned):
        for step in case.steps:
            take(session, step)
    return session


def _require_luck(subject: Subject, case: Case, first: RuleBroken) -> None:
    """One wrong move proves nothing: the same steps must lead to it with other seeds."""
    start, rng = case.searches[0], Random(case.searches[0].seed)

    def trial() -> RuleBroken | None:
        try:
            _run(subject, case, replace(start, seed=rng.randrange(SEEDS)))
        except RuleBroken as error:
            if not error.failure.statistical:
                raise
            return error
        return None

    if found := count_misses(trial, subject.harness.risk.too_many):
        wrong, trials = found
        seen = f"The same steps led to a wrong move in {len(wrong)} of {trials} more seeds."
        raise first.amended(details=(seen,))


def _judge_noise(subject: Subject, case: Case) -> int:
    """The steps end in a search of a reused root, whose visits the noise must have made uneven."""
    start = case.searches[0]
    roots = noise.until_uneven(lambda seed: _run(subject, case, replace(start, seed=seed)).tree)
    with amending(symptom=Symptom.NO_NOISE_ON_REUSED_ROOT, story=outline(case.steps)):
        return noise.at_the_root(roots)


def _judge_memory(subject: Subject, case: Case) -> int:
    """Repeat the steps, and compare the memory in use before and after."""
    session = open_session(subject, case.searches[0])
    session.looks = False

    def memory_after(rounds: int) -> int:
        for step in case.steps * rounds:
            take(session, step)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before = memory_after(WARM_ROUNDS)
        grown = (memory_after(TRACED_ROUNDS) - before) / TRACED_ROUNDS
    finally:
        tracemalloc.stop()
    if grown > _BYTES_A_NODE * max(100, sum(step.iterations for step in case.steps)):
        last = f"Play a move, and so on, {TRACED_ROUNDS} times."
        story = (*session.story[: len(case.steps) - 1], last)
        raise broken(
            f"each move leaves about {round(grown, -3):,.0f} more bytes in use", story=story
        )
    subject.harness.effects["moves with memory traced"] += TRACED_ROUNDS
    return 1
