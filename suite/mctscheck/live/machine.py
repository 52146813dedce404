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
from mctscheck.infer.subject import Subject
from mctscheck.live.blocking import Blocked, blocked_by
from mctscheck.live.driver import open_session, possible, take
from mctscheck.live.scripted import judge_steps
from mctscheck.live.session import Abandoned, Session
from mctscheck.observe.failures import RuleBroken
from mctscheck.observe.limit import OverLimit
from mctscheck.probes.source import SEEDS, without_opponent
from mctscheck.rules.registry import load_checks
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
    """Carries a failure past Hypothesis, which would rerun the steps. We shrink them."""


def starts(subject: Subject) -> strategies.SearchStrategy[Position]:
    """Stone games and generated games, with each feature that the engine declares."""
    supports = subject.declared.supports
    if subject.declared.own_games:
        return strategies.sampled_from([search.position for search in subject.probes.trees])
    shapes: list[dict[str, Any]] = [{"payoffs": (-1, 1)}, {}]
    names = ["stones:7", "stones:8:1,2,3", "nim:1,2,2"]
    if "chance" in supports:
        shapes.append({"chance": 0.4})
    if "extra_turns" in supports:
        shapes.append({"again": 0.4})
    if "rewards" in supports:
        shapes += [subject.planning.probes.shape] * 2
    games = [tables(**shape) for shape in shapes]
    if "single_agent" in supports:
        games.append(tables().map(without_opponent))
    if not subject.habits.merges_lines:
        games.insert(0, strategies.sampled_from([tabulate(load_game(name)) for name in names]))
    return strategies.one_of(games).map(Position)


def _step(operation: Operation, **numbers: strategies.SearchStrategy[int]) -> Callable[..., None]:
    def step(self: LiveMachine, **drawn: int) -> None:
        self.take(Step(operation, **drawn))

    allowed = precondition(lambda self: self.can_take(operation))
    ruled: Callable[..., None] = allowed(rule(**numbers)(step))  # type: ignore[call-overload]
    return ruled


class LiveMachine(RuleBasedStateMachine):
    """`machine_for` gives it an engine."""

    subject: Subject
    cases: Counter[str]
    blocked = Blocked()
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

    def can_take(self, operation: Operation) -> bool:
        if self.session is None or operation in self.blocked.operations:
            return False
        return possible(self.session, operation)

    def open(self, start: Search) -> None:
        self.teardown()
        self.session = open_session(self.subject, self.subject.observer.as_played(start))

    def take(self, step: Step) -> None:
        session = self.session
        assert session
        self.subject.harness.effects[STEPS] += 1
        try:
            take(session, self.subject.harness.limit.shortened_step(step))
        except Abandoned, OverLimit:
            self.open(session.start)
        except RuleBroken as error:
            if error.failure.rule not in self.blocked.rules:
                if not error.failure.statistical or error.failure.case is None:
                    raise
                judge_steps(self.subject, error.failure.case)
            self.open(session.start)

    def teardown(self) -> None:
        if self.session:
            judged = LIVE_RULES - self.blocked.rules
            self.cases.update({r: n for r, n in self.session.arose.items() if r in judged})


def machine_for(subject: Subject, cases: Counter[str]) -> type[LiveMachine]:
    """A machine that raises RuleBroken, and adds to `cases` how often each rule was judged."""

    class Machine(LiveMachine):
        @initialize(position=starts(subject), seed=strategies.integers(0, SEEDS - 1))
        def begin(self, position: Position, seed: int) -> None:
            self.open(Search(position, 0, seed))

    Machine.subject, Machine.cases = subject, cases
    return Machine


def drive(subject: Subject, share: int, cases: Counter[str], broken: frozenset[str]) -> None:
    # Hypothesis draws constants from imported modules, so they must not depend on earlier tasks.
    load_checks()

    class Machine(machine_for(subject, cases)):  # type: ignore[misc]
        blocked = blocked_by(broken)

        def take(self, step: Step) -> None:
            try:
                super().take(step)
            except RuleBroken as error:
                raise _Broken(error) from None

    rng, quota = subject.probes.rng(f"machine {share}"), _STEPS_A_SHARE[subject.options.effort]
    with tempfile.TemporaryDirectory(prefix="mctscheck-") as home:
        set_hypothesis_home_dir(home)
        while (left := quota - subject.harness.effects[STEPS]) > 0:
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
            except _Broken as carrier:
                raise carrier.args[0] from None
            except hypothesis.errors.Flaky:
                continue  # An engine that ignores its seed can make other steps possible.
