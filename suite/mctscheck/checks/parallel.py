"""parallel.*: searches with several leaves in flight."""

import threading
import time
from collections.abc import Iterator

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.budget import require_budget
from mctscheck.checks.conventions import CONVENTIONS
from mctscheck.checks.facts import facts_of
from mctscheck.checks.probes import SEATS, SEEDS, TableProbes
from mctscheck.checks.registry import on_each
from mctscheck.checks.shown import Shown
from mctscheck.checks.tree import require_counts, require_values
from mctscheck.checks.violation import Unjudged, Violation
from mctscheck_spec.build import from_sketch
from mctscheck_spec.needs import Need
from mctscheck_spec.table import Table


def _level_games(bench: Bench) -> Iterator[Search]:
    """With one payoff on every line, a virtual loss that is left behind shows in W."""
    rng, probes = bench.rng("parallel"), TableProbes(bench)
    for payoff in (1, 0, -1):
        for sketch in (probes.arms(payoff, payoff, payoff), [payoff, [payoff, payoff]]):
            for seat in SEATS:
                position = Position(from_sketch(sketch, seat, rng))
                yield from (Search(position, n, rng.randrange(SEEDS)) for n in (13, 40))


@on_each("parallel.settled", _level_games, shrinks=False)
def settled(bench: Bench, search: Search) -> int:
    tree, threaded = _interleaved(bench, search)
    try:
        require_counts(tree)
        require_values([tree], bench.habits.conventions or CONVENTIONS)
    except Violation as violation:
        violation.cause = (
            "A virtual loss is not undone, an abandoned leaf is counted, or two threads update a "
            "node without a lock."
        )
        raise
    try:
        require_budget(tree, search.iterations, tree.n, tree.passed_down)
    except Violation as violation:
        violation.cause = "More iterations start than the budget allows, or a virtual visit stays."
        raise
    if not threaded and facts_of(tree.origin.game).constant(tree.state) == 0:
        _require_fair_to_both_seats(bench, search, tree)
    return 1


def _interleaved(bench: Bench, search: Search) -> tuple[Shown, bool]:
    """The tree, and whether other threads called the game. Each call lets another thread run."""
    threads = {threading.get_ident()}

    def give_way(method: str, state: int) -> None:
        threads.add(threading.get_ident())
        if len(threads) > 1:
            time.sleep(0)

    tree = bench.search(search, hook=give_way).tree
    if tree is None:
        raise Unjudged(Need.TREE.value)
    return tree, len(threads) > 1


def _require_fair_to_both_seats(bench: Bench, search: Search, tree: Shown) -> None:
    """A game of draws is the same game with the seats swapped, so batches must spread alike."""
    if not (bench.habits.calls_game and bench.habits.repeats):
        return
    rows = search.position.game.states
    swapped = Position(Table(tuple(replace(row, player=-row.player) for row in rows)))
    other = bench.tree(Search(swapped, search.iterations, search.seed))
    ours, theirs = ({path: n for path, (n, _) in t.counts().items()} for t in (tree, other))
    if ours != theirs:
        raise Violation(
            "on a game of draws, the visits spread differently once the seats are swapped",
            "The virtual loss is a win for one player. It must be a loss for whoever chooses.",
            node=tree,
        )
