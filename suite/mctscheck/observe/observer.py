"""The searches that rules ask for. Those that several rules read are run once."""

import dataclasses
from collections.abc import Callable
from copy import copy
from functools import cache

from msgspec.structs import replace

from mctscheck.adapters.watched import Hook
from mctscheck.cases import Position, Search
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import Unjudged
from mctscheck.observe.harness import Harness
from mctscheck.observe.open_loops import first_moves, has_chance, skips_chance, with_the_same_moves
from mctscheck.observe.tree_diff import Change, one_more_iteration
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.horizons import with_empty_leaves, within
from mctscheck.probes.source import without_draws, without_opponent
from mctscheck.subgames import Subgame
from mctscheck_spec.needs import Need
from mctscheck_spec.table import Table


class Observer:
    def __init__(
        self,
        harness: Harness,
        plays_alone: Callable[[], bool],
        knows_no_end: Callable[[], bool],
        first_count: Callable[[], int],
    ) -> None:
        self._harness = harness
        self._plays_alone, self._knows_no_end = plays_alone, knows_no_end
        self._first_count = first_count
        self._answers: dict[Search, Answer] = {}
        self._shortens = False
        self._is_open_loop = cache(lambda: skips_chance(harness, alone=plays_alone()))

    def shortening(self) -> Observer:
        """A view that cuts each search down to max_iterations, for what holds at any budget."""
        view = copy(self)
        view._shortens = True
        return view

    def as_played(self, search: Search) -> Search:
        """The same search, without the opponent, draws, depth or ends that it does not know."""
        declared, position = self._harness.engine.declarations, search.position
        if position.is_own:
            return search
        if self._knows_no_end():
            search = replace(search, endless=True)
        if not (declared.draws or position.table.rewarded):
            position = replace(position, game=without_draws(position.table))
        if self._plays_alone():
            position = replace(position, game=without_opponent(position.table))
        if self._meets_an_open_loop(position):
            position = with_the_same_moves(position)
        if declared.reach:
            position = within(position, declared.reach)
        if declared.horizon == 0:
            position = with_empty_leaves(position)
        return search if position is search.position else replace(search, position=position)

    def run(self, search: Search, *, hook: Hook | None = None, edge: str | None = None) -> Answer:
        """A new search, whose answer is not kept."""
        answer = self._harness.search(self.as_played(self._fitted(search)), hook, edge)
        answer = dataclasses.replace(answer, first_count=self._first_count)
        return first_moves(answer) if self._meets_an_open_loop(answer.position) else answer

    def picks(self, game: Table | Subgame) -> list[list[tuple[int, int]]]:
        """Of the playouts in the last search of `game`, if that had a hook."""
        return self._harness.watch(game).picks

    def answer(self, search: Search) -> Answer:
        search = self._fitted(search)
        if search not in self._answers:
            self._answers[search] = self.run(search)
        return self._answers[search]

    def root(self, search: Search) -> ObservedNode:
        root = self.answer(search).root
        if root is None:
            raise Unjudged(Need.TREE.value)
        return root

    def next_iteration(self, search: Search) -> Change | None:
        """What one more iteration does; None if the larger budget does something else."""
        self._harness.limit.require(search.iterations + 1)
        longer = replace(search, iterations=search.iterations + 1)
        return one_more_iteration(self.root(search), self.root(longer), longer.iterations)

    def _meets_an_open_loop(self, position: Position) -> bool:
        return has_chance(position.game) and self._is_open_loop()

    def _fitted(self, search: Search) -> Search:
        return self._harness.limit.shortened(search) if self._shortens else search
