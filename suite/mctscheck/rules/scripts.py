"""The sequences of steps that several live rules share."""

from collections.abc import Iterator, Sequence

from mctscheck.cases import Step
from mctscheck.infer.subject import Subject
from mctscheck.rules.registry import Script

LONG_PLAYOUT = 300
_MOST_CALLS = 240
MOVE = Step("move")


def search(iterations: int) -> Step:
    return Step("search", iterations)


def cancels_everywhere(subject: Subject, *prefixes: Sequence[Step]) -> Iterator[Script]:
    """After each prefix, cancel a search in its 1st, 2nd, ... last game call; then search on."""
    positions = subject.probes.level()
    for index, prefix in enumerate(prefixes):
        for call in range(1, subject.options.scaled(_MOST_CALLS)):
            landed = subject.harness.effects["cancels that landed"]
            yield positions[index % 2], [*prefix, Step("cancel", 3, call=call), search(16)]
            # An engine that fails on an early cancel has landed none so far.
            if subject.harness.effects["cancels that landed"] == landed and call > _MOST_CALLS // 2:
                break


def deadlines(subject: Subject) -> Iterator[Script]:
    for position in subject.probes.level():
        yield position, [Step("deadline"), search(16)]
        # The clock runs out in a game call. Without any, each of these would be the same.
        for call in range(1, subject.options.scaled(100) if subject.habits.calls_game else 5, 3):
            yield position, [search(8)] * (call % 2) + [Step("deadline", call=call), search(16)]
