"""Calls on the real game from two threads, held to the same calls made one at a time."""

from collections.abc import Iterator, Sequence
from itertools import combinations, count, permutations
from typing import Any, Literal, NamedTuple

from mctscheck.adapters.engines import state_of
from mctscheck.cases import Position, Step
from mctscheck.live.interleaving import in_every_schedule, race
from mctscheck.live.moving import elsewhere, picked_action
from mctscheck.live.session import Session
from mctscheck.live.versions import PLAY, as_position, real_position
from mctscheck.observe.failures import RuleBroken, Symptom, broken
from mctscheck.schedules import Run
from mctscheck_spec.model import sequential

_PREEMPTIONS = {"quick": 1, "full": 2, "deep": 3}


class Call(NamedTuple):
    method: Literal["commit", "overwrite", "position"]
    argument: Any = None
    """A commit's action, or an overwrite's Position. A commit is for the first version."""


class Done(NamedTuple):
    """A call that has returned. Its times are places in the order of all calls and returns."""

    thread: str
    call: Call
    result: Any
    began: int
    ended: int


def _races(session: Session) -> list[tuple[list[Call], list[Call]]]:
    """The calls of threads A and B. Saved cases name a race by its place here."""
    start, action = session.position, picked_action(session, 0)
    commit, read = Call("commit", action), Call("position")
    stay = Call("overwrite", start)
    leave = Call("overwrite", elsewhere(session, 1, start.after(action)))
    return [
        ([commit], [Call("commit", picked_action(session, 1))]),
        ([commit], [stay]),
        ([commit], [leave]),
        ([commit], [read]),
        ([stay], [leave, read]),
    ]


def interleave_commits(session: Session, step: Step) -> None:
    races = _races(session)
    pick = step.pick % len(races)
    rule = "commit.stale" if pick else "commit.once"
    threads = dict(zip("AB", races[pick], strict=True))

    def trial(fresh: Session, run: Run) -> None:
        first, clock = fresh.versions[0], count()
        history: list[Done] = []

        def make(thread: str) -> None:
            for call in threads[thread]:
                began, arguments = next(clock), _arguments(call, first)
                result = getattr(fresh.live, call.method)(*arguments)
                history.append(Done(thread, call, result, began, next(clock)))

        plans = (
            f"{thread} calls {' and then '.join(_in_words(call, first) for call in calls)}"
            for thread, calls in threads.items()
        )
        began_at = f"At state {state_of(fresh.position)} and version {first}"
        fresh.story.append(f"{began_at}, thread {', while '.join(plans)}.")
        try:
            race(fresh, run, {"A": lambda: make("A"), "B": lambda: make("B")}, rule)
            last = Done(
                "afterwards", Call("position"), real_position(fresh), next(clock), next(clock)
            )
            require_some_order(fresh.position, first, [*history, last], rule)
        except RuleBroken as error:
            if not run.preemptions or error.failure.symptom is Symptom.DEADLOCK:
                raise
            # The calls did no harm one after the other, whatever has gone wrong now.
            raise error.amended(rule=rule, symptom=Symptom.CALLS_OVERLAP) from None

    in_every_schedule(session, trial, _PREEMPTIONS[session.subject.options.effort])
    session.arose[rule] += 1


def require_some_order(start: Position, version: int, history: Sequence[Done], rule: str) -> None:
    """The model must give the same results for some order of the calls, in which none comes after
    a call that began only once it had returned."""
    for order in permutations(history):
        keeps_time = not any(
            later.ended < earlier.began for earlier, later in combinations(order, 2)
        )
        if keeps_time and _explains(start, version, order):
            return
    results = "; ".join(_results(history, version))
    raise broken(f"no order of the calls, one at a time, gives this: {results}", rule=rule)


def _explains(start: Position, version: int, order: Sequence[Done]) -> bool:
    # An engine numbers its versions as it likes, so they need only pair off with the model's.
    real, pairs = sequential.Versioned(start, 0), {(0, version)}
    for _, (method, argument), result, _, _ in order:
        if method == "overwrite":
            real = sequential.overwrite(real, argument)
        elif method == "commit":
            real, landed = sequential.commit(PLAY, real, argument, 0)
            if landed != bool(result):
                return False
        else:
            state, shown = as_position(result)
            pairs.add((real.version, shown))
            if state != state_of(real.state):
                return False
    return all(len(set(side)) == len(pairs) for side in zip(*pairs, strict=True))


def _arguments(call: Call, version: int) -> tuple[Any, ...]:
    if call.method == "commit":
        return call.argument, version
    return (state_of(call.argument),) if call.method == "overwrite" else ()


def _in_words(call: Call, version: int) -> str:
    return f"{call.method}({', '.join(map(repr, _arguments(call, version)))})"


def _results(history: Sequence[Done], version: int) -> Iterator[str]:
    for thread, call, result, _, _ in history:
        whose = f"{thread}'s" if len(thread) == 1 else thread
        if call.method == "commit":
            yield f"{whose} {_in_words(call, version)} is {'played' if result else 'rejected'}"
        elif call.method == "position":
            yield f"{whose} position() gives {as_position(result)}"
