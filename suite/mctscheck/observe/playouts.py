"""Watching an engine's playouts: through its game calls if it makes any, else through its W."""

from typing import NamedTuple

from mctscheck.cases import Search
from mctscheck.observe.answers import Answer
from mctscheck.observe.observer import Observer
from mctscheck.observe.samples import Samples
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.built import PLAYOUT_FREE_PLIES

_SEEDS_FOR_FIRST_SAMPLES = 150


class Playouts(NamedTuple):
    """One search, with the end that each of its playouts reached."""

    answer: Answer
    ends: list[int]


def unsteered_playouts(observer: Observer, search: Search, *, varies: bool) -> list[Playouts]:
    """Spend `search`'s budget in searches too short for the tree to steer the counted choices.

    A budget of one sample for each action is repeated over many seeds. An engine whose result
    never `varies` would only repeat one short search, so it is given the whole budget at once.
    """

    def run(iterations: int, seed: int) -> Playouts:
        samples = Samples()
        answer = observer.run(Search(search.position, iterations, seed), hook=samples)
        return Playouts(answer, samples.ends(search.position.game))

    if not varies:
        return [run(search.iterations, search.seed)]
    length, count = PLAYOUT_FREE_PLIES, search.iterations // PLAYOUT_FREE_PLIES
    if search.iterations <= len(search.position.actions) + 1:
        length, count = search.iterations, _SEEDS_FOR_FIRST_SAMPLES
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
