"""Watching an engine's playouts: through its game calls if it makes any, else through its W."""

from typing import NamedTuple

from mctscheck.cases import Search
from mctscheck.observe.answers import Answer
from mctscheck.observe.observer import Observer
from mctscheck.observe.samples import Samples
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.built import PLAYOUT_FREE_PLIES
from mctscheck.probes.facts import facts_of
from mctscheck_spec.table import Table

_SEEDS_FOR_FIRST_SAMPLES = 150
_PLAYOUTS_FOR_PICKS = 200
_STEERED_PLIES = 3


class Playouts(NamedTuple):
    """One search, with the end that each of its playouts reached."""

    answer: Answer
    ends: list[int] | None
    """None where the engine's states cannot be traced."""
    picks: list[tuple[int, int]]
    """There instead: for each move beyond the tree, which of how many actions it took."""


def unsteered_playouts(observer: Observer, search: Search, *, varies: bool) -> list[Playouts]:
    """Spend `search`'s budget in searches too short for the tree to steer the counted choices.

    A budget of one sample for each action is repeated over many seeds. An engine whose result
    never `varies` would only repeat one short search, so it is given the whole budget at once.
    """

    def run(iterations: int, seed: int) -> Playouts:
        samples = Samples()
        answer = observer.run(Search(search.position, iterations, seed), hook=samples)
        game = answer.position.game
        picks = [pick for line in observer.picks(game) for pick in line[_STEERED_PLIES:]]
        return Playouts(answer, samples.ends(game) if isinstance(game, Table) else None, picks)

    if not varies:
        return [run(search.iterations, search.seed)]
    length, count = PLAYOUT_FREE_PLIES, search.iterations // PLAYOUT_FREE_PLIES
    if search.iterations <= len(search.position.actions) + 1:
        solved = facts_of(search.position.game).random_play
        length = search.iterations
        count = _SEEDS_FOR_FIRST_SAMPLES if solved else 1 + _PLAYOUTS_FOR_PICKS // length
    return [run(length, search.seed // 2 + index) for index in range(count)]


def first_sampled(root: ObservedNode) -> list[ObservedNode]:
    """The root's children that hold one playout of their own, before any is chosen for its mean."""
    if root.passed_down > len(root.visited) + 1:
        return []
    return [
        child
        for child in root.visited
        if child.children is not None
        and child.own == 1
        and all(below.own == below.n == 1 for below in child.visited)
    ]
