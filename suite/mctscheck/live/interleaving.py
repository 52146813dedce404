"""Running one race under every schedule, each time on a new engine at the case's start.

The schedules come in a fixed order, so a case need not store the one that failed: its replay meets
that one again. After an edit that only moves lines, the replay still finds the race.
"""

from collections.abc import Callable, Mapping

from mctscheck.adapters.watched import Hook
from mctscheck.live.opening import open_engine
from mctscheck.live.session import Abandoned, Session
from mctscheck.observe.failures import RuleBroken, Symptom, broken
from mctscheck.schedules import Deadlock, Run, explore, line_by_line
from mctscheck.text import counted

_MOST_SCHEDULES = {"quick": 200, "full": 500, "deep": 30_000}
"""For one race."""
_PATIENCE = 0.8
"""The share of the time-out after which a deadlock is reported, while its lines can be told."""


def in_every_schedule(
    session: Session, trial: Callable[[Session, Run], None], preemptions: int
) -> None:
    """`trial` races some calls of the session's engine, and judges what came of them."""
    subject = session.subject

    def on_a_new_engine(run: Run) -> None:
        fresh = Session(subject, session.start)
        fresh.steps = session.steps
        try:
            with run:
                open_engine(fresh)
                trial(fresh, run)
        except Abandoned:
            return
        except RuleBroken:
            session.story += fresh.story
            if run.lines:
                session.tell(f"The lines ran so, with {counted(run.preemptions, 'preemption')}:")
                session.story += line_by_line(run.lines)
            raise

    coverage = explore(
        on_a_new_engine,
        session.live.__class__,
        preemptions=preemptions,
        most_schedules=_MOST_SCHEDULES[subject.options.effort],
        patience=subject.options.timeout * _PATIENCE,
    )
    effects = subject.harness.effects
    effects["schedules of two threads"] += coverage.schedules
    depth = f"up to {counted(coverage.preemptions, 'preemption')}"
    effects[f"races explored {depth if coverage.preemptions >= 0 else 'in part'}"] += 1


def race(
    session: Session,
    run: Run,
    calls: Mapping[str, Callable[[], object]],
    rule: str,
    hook: Hook | None = None,
    iterations: int = 0,
) -> None:
    """An exception on any thread, or a deadlock, breaks `rule`."""
    with session.calling(rule, iterations, hook):
        try:
            run.race(calls)
        except Deadlock:
            if not run.errors:
                summary = "every thread waits, and none is left to wake another"
                raise broken(summary, Symptom.DEADLOCK, rule=rule) from None
        if run.errors:
            raise run.errors[0]
