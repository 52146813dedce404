"""cancel.*: stopping a search, in each of its game calls in turn."""

from collections.abc import Iterator

from mctscheck.cases import Position, Step
from mctscheck.checks.bench import Bench
from mctscheck.checks.live.rules import Script, on_steps
from mctscheck.checks.live.scripts import MOVE, cancels_everywhere, level_positions, search
from mctscheck.checks.live.searching import LONG_PLAYOUT
from mctscheck.checks.sketches import after
from mctscheck.checks.violation import Unjudged
from mctscheck_spec.build import from_sketch
from mctscheck_spec.needs import Need


def _long_playouts(bench: Bench) -> Iterator[Script]:
    if bench.declared.games:
        raise Unjudged(Need.ANY_GAME.value)
    position = Position(from_sketch([after(LONG_PLAYOUT, 1), after(LONG_PLAYOUT, -1)]))
    for call in (30, 31, 32, 33):
        yield position, [Step("cancel", 3, call=call)]


def _then_each_kind_of_search(bench: Bench) -> Iterator[Script]:
    yield from cancels_everywhere(bench, [], [search(8)], [search(12), MOVE])
    # Each way to begin a search must clear the flag. A cancel in call 0 never lands.
    for position in level_positions(bench):
        for following in (Step("cancel", 16, call=0), Step("deadline", call=90)):
            yield position, [Step("cancel", 3, call=2), following]


on_steps("cancel.atomic", _then_each_kind_of_search)
on_steps("cancel.answer", lambda bench: cancels_everywhere(bench, [search(8)], []))
on_steps("cancel.quiescent", lambda bench: cancels_everywhere(bench, [search(4)]))
on_steps("cancel.prompt", _long_playouts, shrinks=False)
