"""Judging a case that has steps."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from mctscheck.cases import Case, Position, Search, Step
from mctscheck.checks.bench import Bench
from mctscheck.checks.probes import SEEDS
from mctscheck.checks.registry import Judge, on_cases
from mctscheck.checks.statistics import MISSES_TO_FAIL
from mctscheck.checks.trials import failures
from mctscheck.checks.violation import Unjudged, Violation

Script = tuple[Position, Sequence[Step]]
Scripts = Callable[[Bench], Iterable[Script]]


def judge_steps(bench: Bench, case: Case) -> int:
    if not bench.engine.offers:
        raise Unjudged("the case has steps, which need a live engine")
    arose: Counter[str] = Counter()
    try:
        _run(bench, case, case.searches[0], arose)
    except Violation as violation:
        if violation.signature != "statistical" or _recurs(bench, case, violation):
            raise
    return arose[case.rule]


def on_steps(rule: str, scripts: Scripts, judge: Judge = judge_steps, shrinks: bool = True) -> None:
    def cases(bench: Bench) -> Iterable[Case]:
        rng = bench.rng(rule)
        for position, steps in scripts(bench):
            yield Case(rule, (Search(position, 0, rng.randrange(SEEDS)),), tuple(steps))

    on_cases(rule, cases, shrinks=shrinks)(judge)


def _run(bench: Bench, case: Case, start: Search, arose: Counter[str]) -> None:
    from mctscheck.checks.live.driver import open_session, take
    from mctscheck.checks.live.session import Abandoned

    session = open_session(bench, start)
    session.exact_budget = case.rule == "tree.conservation"
    with suppress(Abandoned):
        for step in case.steps:
            take(session, step)
    arose += session.arose


def _recurs(bench: Bench, case: Case, first: Violation) -> bool:
    """One wrong move proves nothing: the same steps must lead to it with other seeds."""
    start, rng = case.searches[0], Random(case.searches[0].seed)

    def trial() -> Violation | None:
        try:
            _run(bench, case, replace(start, seed=rng.randrange(SEEDS)), Counter())
        except Violation as violation:
            if violation.signature != "statistical":
                raise
            return violation
        return None

    wrong, trials = failures(trial)
    first.evidence = (
        f"The same steps led to a wrong move in {len(wrong)} of {trials} more seeds.",
    )
    return len(wrong) == MISSES_TO_FAIL
