"""parallel.*: searches with several leaves in flight."""

import threading
import time
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.infer.conventions import Convention
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Symptom, Unjudged, amending, broken
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.source import SEATS, SEEDS
from mctscheck.rules import observe
from mctscheck.rules.budget import require_budget
from mctscheck.rules.registry import on_each
from mctscheck.rules.tree import counts, require_values
from mctscheck_spec.build import from_sketch
from mctscheck_spec.needs import Need
from mctscheck_spec.table import Table


def _level_games(subject: Subject) -> Iterator[Search]:
    """With one payoff on every line, a virtual loss that is left behind shows in W."""
    rng = subject.built.rng("parallel")
    for payoff in (1, 0, -1):
        for sketch in (subject.built.arms(payoff, payoff, payoff), [payoff, [payoff, payoff]]):
            for seat in SEATS:
                position = Position(from_sketch(sketch, seat, rng))
                yield from (Search(position, n, rng.randrange(SEEDS)) for n in (13, 40))


def _interleaved(subject: Subject, search: Search) -> list[ObservedNode]:
    """The tree of a search in which each game call lets another thread run.

    A game of draws is the same game with the seats swapped. Where the search of one repeats, the
    tree of the swapped game follows.
    """
    threads = {threading.get_ident()}

    def give_way(method: str, state: int) -> None:
        threads.add(threading.get_ident())
        if len(threads) > 1:
            time.sleep(0)

    root, habits = subject.observer.run(search, hook=give_way).root, subject.habits
    if root is None:
        raise Unjudged(Need.TREE.value)
    drawn = root.facts.constant(root.state) == 0
    if len(threads) > 1 or not (drawn and habits.calls_game and habits.repeats):
        return [root]
    rows = (replace(row, player=-row.player) for row in search.position.table.states)
    return [root, subject.observer.root(replace(search, position=Position(Table(tuple(rows)))))]


@on_each(
    "parallel.settled",
    _level_games,
    _interleaved,
    observe.budget,
    observe.possible_conventions,
    shrinks=False,
)
def settled(roots: list[ObservedNode], budget: int, conventions: Sequence[Convention]) -> int:
    root, *swapped = roots
    with amending(symptom=Symptom.PLAIN):
        counts(root)
        require_values([root], conventions)
    with amending(symptom=Symptom.OVER_BUDGET_IN_PARALLEL):
        require_budget(root, budget, root.n, root.passed_down)
    if any(_visits(other) != _visits(root) for other in swapped):
        summary = "on a game of draws, the visits spread differently once the seats are swapped"
        raise broken(summary, Symptom.SEATS_SPREAD_UNEQUALLY, node=root)
    return 1


def _visits(root: ObservedNode) -> dict[tuple[int, ...], float]:
    return {path: n for path, (n, _) in root.counts().items()}
