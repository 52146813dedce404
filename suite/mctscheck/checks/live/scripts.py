"""The positions and the sequences of steps that several live rules share."""

from collections.abc import Iterator, Sequence

from mctscheck.cases import Position, Step
from mctscheck.checks.bench import Bench
from mctscheck.checks.live.rules import Script
from mctscheck.checks.probes import SEATS, TableProbes
from mctscheck_spec.build import from_sketch

_MOST_CALLS = 240
MOVE = Step("move")


def search(iterations: int) -> Step:
    return Step("search", iterations)


def level_positions(bench: Bench) -> list[Position]:
    """Games too large to solve, with one payoff on every line: any wrong outcome shows in W."""
    probes = bench.probes
    if not isinstance(probes, TableProbes):
        return [each.position for each in probes.noisy(2)]
    rng = bench.rng("level")
    return [Position(from_sketch(probes.arms(seat, seat), seat, rng)) for seat in SEATS]


def cancels_everywhere(bench: Bench, *prefixes: Sequence[Step]) -> Iterator[Script]:
    """After each prefix, cancel a search in its 1st, 2nd, ... last game call; then search on."""
    positions = level_positions(bench)
    for index, prefix in enumerate(prefixes):
        for call in range(1, bench.options.scaled(_MOST_CALLS)):
            landed = bench.effects["cancels that landed"]
            yield positions[index % 2], [*prefix, Step("cancel", 3, call=call), search(16)]
            # An engine that fails on an early cancel has landed none so far.
            if bench.effects["cancels that landed"] == landed and call > _MOST_CALLS // 2:
                break


def deadlines(bench: Bench) -> Iterator[Script]:
    for position in level_positions(bench):
        yield position, [Step("deadline"), search(16)]
        for call in range(1, bench.options.scaled(100), 3):
            yield position, [search(8)] * (call % 2) + [Step("deadline", call=call), search(16)]
