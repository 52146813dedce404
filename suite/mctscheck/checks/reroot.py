"""reroot.*: what a tree carries across a move."""

import gc
import tracemalloc
from collections.abc import Iterator

from mctscheck.cases import Case, Position, Step
from mctscheck.checks.bench import Bench
from mctscheck.checks.live.driver import open_session, take
from mctscheck.checks.live.rules import Script, on_steps
from mctscheck.checks.live.scripts import MOVE, level_positions, search
from mctscheck.checks.probes import SEATS, TableProbes
from mctscheck.checks.sketches import after, buried
from mctscheck.checks.violation import Unjudged, Violation
from mctscheck_spec.build import Sketch, from_sketch

_CONVERGE = Step("converge")
_WARM_ROUNDS, _ROUNDS = 4, 12
_BYTES_A_NODE = 24
"""Less than any node takes."""


def _positions(bench: Bench) -> list[Position]:
    return level_positions(bench) + [each.position for each in bench.probes.noisy(2)]


def _kept(bench: Bench) -> Iterator[Script]:
    for position in _positions(bench):
        for pick in range(2):
            move = Step("move", pick=pick)
            yield position, [search(30), move, search(12)]
            yield position, [search(30), Step("play"), move, search(12)]
            yield position, [search(30), move, search(12), move, search(12)]


def _briefly_searched(bench: Bench) -> Iterator[Script]:
    """A short search, whose own visits can go to another child than the reused ones did."""
    yield from _kept(bench)
    if isinstance(probes := bench.probes, TableProbes):
        position = Position(from_sketch([probes.arms(0, 0, 0, -1) for _ in range(2)]))
        for iterations in range(20, 80, 8):
            yield position, [search(iterations), Step("play"), *[search(2)] * 4]


def _counted(bench: Bench) -> Iterator[Script]:
    yield from _kept(bench)
    for position in level_positions(bench):
        yield position, [search(12), MOVE, Step("cancel", 12, call=40), search(4)]


def _viewed(bench: Bench) -> Iterator[Script]:
    yield from _kept(bench)
    if bench.declared.games:
        for position in bench.probes.play("play.converge"):
            yield position, [search(300), Step("play"), _CONVERGE, Step("play"), _CONVERGE]
        return
    rng = bench.rng("reused choices")
    for plies in (1, 2):
        # For the player who moves after `plies`: a win beside a draw, a trap, a buried win.
        win = 1 if plies % 2 == 0 else -1
        choices: list[Sketch] = [
            [after(3, 0), after(3, win)],
            [[win, win, -win], 0],
            [[[win, win, win, win, win, -win]], 0],
        ]
        for choice in choices:
            for seat in SEATS:
                sketch = [after(plies - 1, _copy(choice)) for _ in range(2)]
                position = Position(from_sketch(sketch, seat, rng))
                yield position, [search(300), Step("play"), *[MOVE] * (plies - 1), _CONVERGE]


def _copy(sketch: Sketch) -> Sketch:
    """So that no two lines meet."""
    return list(map(_copy, sketch)) if isinstance(sketch, list) else sketch


def _mismatched(bench: Bench) -> Iterator[Script]:
    for position in _positions(bench):
        yield position, [MOVE, search(12)]
        yield position, [search(3), MOVE, MOVE, MOVE, search(12)]
        for pick in range(4):
            for operation in ("surprise", "jump"):
                yield position, [search(30), Step(operation, pick=pick), search(12)]
    for position in bench.probes.play("play.converge")[:8]:
        for pick in (1, 2):
            yield position, [search(100), Step("surprise", pick=pick), _CONVERGE]


def _long_game(bench: Bench) -> Iterator[Script]:
    if bench.declared.games or bench.habits.transposes or not bench.habits.calls_game:
        raise Unjudged("applies to engines in Python that grow a tree of the suite's own games")
    yield Position(from_sketch(buried(0, _WARM_ROUNDS + _ROUNDS + 7))), [search(100), MOVE]


def _release(bench: Bench, case: Case) -> int:
    """Repeat the steps, and compare the memory in use before and after."""
    session = open_session(bench, case.searches[0])
    session.looks = False

    def memory_after(rounds: int) -> int:
        for step in case.steps * rounds:
            take(session, step)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before = memory_after(_WARM_ROUNDS)
        grown = memory_after(_ROUNDS) - before
    finally:
        tracemalloc.stop()
    if grown > _BYTES_A_NODE * _ROUNDS * max(100, sum(step.iterations for step in case.steps)):
        raise Violation(
            f"each move leaves about {round(grown / _ROUNDS, -3):,.0f} more bytes in use",
            "Something still refers to the old tree: the new root's parent link, or a pool.",
            steps=(
                *session.story[: len(case.steps) - 1],
                f"Play a move, and so on, {_ROUNDS} times.",
            ),
        )
    bench.effects["moves with memory traced"] += _ROUNDS
    return 1


on_steps("reroot.keep", _briefly_searched)
on_steps("reroot.count", _counted)
on_steps("reroot.view", _viewed)
on_steps("reroot.mismatch", _mismatched)
on_steps("reroot.release", _long_game, _release, shrinks=False)
