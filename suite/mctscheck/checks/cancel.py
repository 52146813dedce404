"""cancel.*: stopping a search, in each of its game calls in turn."""

from collections.abc import Iterator

from mctscheck.cases import Position, Step
from mctscheck.checks.bench import Bench
from mctscheck.checks.live.rules import Script, on_steps
from mctscheck.checks.live.scripts import MOVE, cancels_everywhere, search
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


on_steps(
    "cancel.atomic", lambda bench: cancels_everywhere(bench, [], [search(8)], [search(12), MOVE])
)
on_steps("cancel.answer", lambda bench: cancels_everywhere(bench, [search(8)], []))
on_steps("cancel.quiescent", lambda bench: cancels_everywhere(bench, [search(4)]))
on_steps("cancel.prompt", _long_playouts, shrinks=False)
