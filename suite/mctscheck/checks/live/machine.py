"""The Hypothesis state machine: random sequences of steps, each judged as it is taken."""

import tempfile
from collections import Counter
from collections.abc import Callable
from typing import Any

import hypothesis
from hypothesis import strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from mctscheck.cases import Operation, Position, Search, Step
from mctscheck.checks.bench import Bench
from mctscheck.checks.live.driver import open_session, possible, take
from mctscheck.checks.live.rules import judge_steps
from mctscheck.checks.live.session import Abandoned, Session
from mctscheck.checks.probes import SEEDS, solo
from mctscheck.checks.registry import load_checks
from mctscheck.checks.violation import Violation
from mctscheck_spec.build import tabulate
from mctscheck_spec.games import load_game
from mctscheck_spec.rules import LIVE_RULES
from mctscheck_spec.strategies import tables

STEPS = "steps of the state machine"
_STEPS_A_SHARE = {"quick": 300, "full": 500, "deep": 50_000}
_STEPS_A_RUN = 30
_MOST_RUNS = 200

_iterations = strategies.integers(1, 24)
_picks = strategies.integers(0, 11)
_calls = strategies.integers(1, 48)


class _Broken(BaseException):
    """Carries a violation past Hypothesis, which would rerun the steps. We shrink them."""


def starts(bench: Bench) -> strategies.SearchStrategy[Position]:
    """Stone games and generated games, with each feature that the engine declares."""
    supports = bench.declared.supports
    if bench.declared.games:
        return strategies.sampled_from([search.position for search in bench.probes.trees])
    shapes: list[dict[str, Any]] = [{"payoffs": (-1, 1)}, {}]
    names = ["stones:7", "stones:8:1,2,3", "nim:1,2,2"]
    if "chance" in supports:
        shapes.append({"chance": 0.4})
    if "extra_turns" in supports:
        shapes.append({"again": 0.4})
    games = [tables(**shape) for shape in shapes]
    if "single_agent" in supports:
        games.append(tables().map(solo))
    if not bench.habits.transposes:
        games.insert(0, strategies.sampled_from([tabulate(load_game(name)) for name in names]))
    return strategies.one_of(games).map(Position)


def _step(operation: Operation, **numbers: strategies.SearchStrategy[int]) -> Callable[..., None]:
    def step(self: "LiveMachine", **drawn: int) -> None:
        self.take(Step(operation, **drawn))

    allowed = precondition(lambda self: self.session and possible(self.session, operation))
    ruled: Callable[..., None] = allowed(rule(**numbers)(step))  # type: ignore[call-overload]
    return ruled


class LiveMachine(RuleBasedStateMachine):
    """`machine_for` gives it an engine."""

    bench: Bench
    cases: Counter[str]
    session: Session | None = None

    search = _step("search", iterations=_iterations)
    search_longer = _step("search", iterations=strategies.integers(8, 48))
    cancel = _step("cancel", iterations=_iterations, call=_calls)
    deadline = _step("deadline", call=strategies.integers(0, 48))
    converge = _step("converge")
    play = _step("play")
    move = _step("move", pick=_picks)
    surprise = _step("surprise", pick=_picks)
    jump = _step("jump", pick=_picks)
    stale = _step("stale", pick=_picks)
    illegal = _step("illegal", pick=_picks)
    overtake = _step("overtake", iterations=_iterations, pick=_picks, call=_calls)
    race = _step("race", pick=_picks, call=strategies.integers(1, 2))

    def open(self, start: Search) -> None:
        self.teardown()
        self.session = open_session(self.bench, self.bench.suited(start))

    def take(self, step: Step) -> None:
        session = self.session
        assert session
        self.bench.effects[STEPS] += 1
        try:
            take(session, step)
        except Abandoned:
            self.open(session.start)
        except Violation as violation:
            if violation.signature != "statistical" or violation.case is None:
                raise
            judge_steps(self.bench, violation.case)
            self.open(session.start)

    def teardown(self) -> None:
        if self.session:
            self.cases.update({r: n for r, n in self.session.arose.items() if r in LIVE_RULES})


def machine_for(bench: Bench, cases: Counter[str]) -> type[LiveMachine]:
    """A machine that raises a Violation, and adds to `cases` how often each rule was judged."""

    class Machine(LiveMachine):
        @initialize(position=starts(bench), seed=strategies.integers(0, SEEDS - 1))
        def begin(self, position: Position, seed: int) -> None:
            self.open(Search(position, 0, seed))

    Machine.bench, Machine.cases = bench, cases
    return Machine


def drive(bench: Bench, share: int, cases: Counter[str]) -> None:
    # Hypothesis draws constants from imported modules, so they must not depend on earlier tasks.
    load_checks()

    class Machine(machine_for(bench, cases)):  # type: ignore[misc]
        def take(self, step: Step) -> None:
            try:
                super().take(step)
            except Violation as violation:
                raise _Broken(violation) from None

    rng, quota = bench.rng(f"machine {share}"), _STEPS_A_SHARE[bench.options.effort]
    with tempfile.TemporaryDirectory(prefix="mctscheck-") as home:
        set_hypothesis_home_dir(home)
        while (left := quota - bench.effects[STEPS]) > 0:
            settings = hypothesis.settings(
                max_examples=min(_MOST_RUNS, left // _STEPS_A_RUN + 4),
                stateful_step_count=_STEPS_A_RUN,
                phases=[hypothesis.Phase.generate],
                database=None,
                deadline=None,
                derandomize=False,
                suppress_health_check=list(hypothesis.HealthCheck),
            )
            try:
                run_state_machine_as_test(hypothesis.seed(rng.random())(Machine), settings=settings)
            except _Broken as broken:
                raise broken.args[0] from None
            except hypothesis.errors.Flaky:
                continue  # An engine that ignores its seed can make other steps possible.
