"""parallel.*: searches with several leaves in flight."""

import threading
import time
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from mctscheck.cases import Position, Search
from mctscheck.infer.conventions import Convention
from mctscheck.infer.habits import unevenness
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Symptom, Unjudged, amending, broken
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.source import SEATS, SEEDS, searches
from mctscheck.rules import observe
from mctscheck.rules.budget import require_budget
from mctscheck.rules.registry import on_each, on_groups
from mctscheck.rules.tree import counts, require_values
from mctscheck_spec.build import from_sketch
from mctscheck_spec.needs import Need
from mctscheck_spec.table import Table

_SMALLEST_PILE = 4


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
    observe.spare_visits,
    shrinks=False,
)
def settled(
    roots: list[ObservedNode], budget: int, conventions: Sequence[Convention], spare: int
) -> int:
    root, *swapped = roots
    with amending(symptom=Symptom.PLAIN):
        counts(root, spare)
        require_values([root], conventions)
    with amending(symptom=Symptom.OVER_BUDGET_IN_PARALLEL):
        require_budget(root, budget, root.n, root.passed_down, spare)
    if any(_visits(other) != _visits(root) for other in swapped):
        summary = "on a game of draws, the visits spread differently once the players swap sides"
        raise broken(summary, Symptom.SEATS_SPREAD_UNEQUALLY, node=root)
    return 1


def _wide_and_level(subject: Subject) -> Iterator[list[Search]]:
    """The moves that are counted lie two plies down, where no noise reaches."""
    built = subject.built
    rng = built.rng("spread")
    for seat in SEATS:
        position = Position(from_sketch([[built.arms(0, 0, 0, 0)] for _ in range(2)], seat, rng))
        yield searches(position, range(264, 328, 8), rng)


def _trees_of_one_thread(subject: Subject, probes: Sequence[Search]) -> list[ObservedNode]:
    threads: set[int] = set()
    subject.observer.run(probes[0], hook=lambda *_: threads.add(threading.get_ident()))
    if len(threads) != 1:
        raise Unjudged("applies to batches on one thread, whose game calls can be seen")
    return observe.roots(subject, probes)


@on_groups("parallel.spread", _wide_and_level, _trees_of_one_thread, shrinks=False)
def spread(roots: list[ObservedNode]) -> int:
    """Equal moves take turns. If they do so a whole batch at a time, their visits lie far apart."""
    nodes = [node for root in roots for node in root.walk() if len(node.path) == 2 and node.visited]
    piled = [node for node in nodes if unevenness(node) >= _SMALLEST_PILE]
    if len(piled) > len(nodes) / 2:
        visits = ", ".join(f"{child.n:g}" for child in piled[0].visited)
        summary = f"equal moves got {visits} visits, and were as uneven at most other budgets"
        raise broken(summary, node=piled[0])
    return len(nodes)


def _visits(root: ObservedNode) -> dict[tuple[int, ...], float]:
    return {path: n for path, (n, _) in root.counts().items()}
