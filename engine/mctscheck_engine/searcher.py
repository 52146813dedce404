"""A search from one root, on one thread or several."""

from collections.abc import Callable, Hashable
from functools import partial
from math import inf
from random import Random
from threading import Thread, get_ident
from time import monotonic
from typing import Any, Unpack

from mctscheck_engine.budget import UNLIMITED, Budget
from mctscheck_engine.export import export
from mctscheck_engine.options import Options, make_plan, whole
from mctscheck_engine.result import SearchResult, pick_move
from mctscheck_engine.tree import ROOT, children, find_child
from mctscheck_engine.worker import Worker
from mctscheck_spec.checked import checked, require_pure
from mctscheck_spec.compiling import fast
from mctscheck_spec.compiling.vocabulary import new_flag
from mctscheck_spec.game import CHANCE, Game, InputError
from mctscheck_spec.games.traits import starting_state
from mctscheck_spec.results import Node


def search[State: Hashable](
    game: Game[State],
    state: State | None = None,
    iterations: int | None = None,
    seed: int = 0,
    *,
    seconds: float | None = None,
    clock: Callable[[], float] = monotonic,
    **options: Unpack[Options],
) -> SearchResult:
    """Search `state`, by default the start, for so many iterations or seconds, or both.

    The same iterations, seed and options give the same tree, compiled or not.
    """
    if iterations is None and seconds is None:
        raise InputError("a search needs a limit: give iterations or seconds")
    searcher = Searcher(game, state, seed, options, compiles_if_due=True)
    budget = Budget.from_now(iterations, seconds, clock)
    wish = searcher.plan.compiled
    if wish is None and seconds is not None and _pays_before_the_clock(searcher, budget):
        searcher.compile()
        budget = budget._replace(started=clock())
    may_compile = wish is None and seconds is None
    return searcher.run(budget, Stop(searcher.plan.threads), may_compile=may_compile)


def _pays_before_the_clock(searcher: Searcher, budget: Budget) -> bool:
    """A timed search cannot stop midway to compile, so it is charged its whole time beforehand."""
    account = fast.account(searcher.plan.work, searcher.game)
    if budget.seconds and budget.clock is monotonic and budget.iterations == UNLIMITED:
        account.seconds += budget.seconds
    return account.pays()


class Stop:
    """Stops one search, on all its threads."""

    def __init__(self, threads: int) -> None:
        self.flags = [new_flag() for _ in range(threads)]
        self.threads: set[int] = set()
        """The identities of the threads that work for this search."""

    def set(self) -> None:
        for flag in self.flags:
            flag[0] = 1


class Searcher:
    """Owns a tree for each thread. Not safe to share between threads; `Engine` is."""

    def __init__(
        self,
        game: Game[Any],
        state: Any,
        seed: int,
        options: Options,
        *,
        compiles_if_due: bool = False,
    ) -> None:
        game = checked(game)
        self.state = starting_state(game, state)
        require_pure(game, self.state)
        self.game, self.plan = game, make_plan(game, options)
        self.view = game.player(self.state) or 1
        """The player for whom W is exported."""
        seed = whole("seed", seed, 0)
        wish, root = self.plan.compiled, None
        if compiles_if_due and wish is not False:
            account = fast.account(self.plan.work, game)
            root = self.state if wish or account.pays() else None
        self._workers = [Worker(game, self.plan, seed, root)]
        for number in range(1, self.plan.threads):
            self._workers.append(Worker(game, self.plan, f"{seed}/{number}", root))
        if root is not None:
            account.settle()
        # A generator of its own, so that drawing a move never changes a tree.
        self._move_rng = Random(f"{seed}/move") if self.plan.temperature else None

    def compile(self, *, rerooting: bool = False) -> None:
        for worker in self._workers:
            worker.compile(self.state, rerooting=rerooting)
        fast.account(self.plan.work, self.game).settle()

    def advance(self, action: int | None, state: Any) -> bool:
        """Move the root to `state`. Returns whether `action` led there through the tree."""
        found = [
            None if self.plan.hidden else find_child(worker.tree, ROOT, action)
            for worker in self._workers
        ]
        kept = action is not None and any(found) and self.game.apply(self.state, action) == state
        for worker, child in zip(self._workers, found, strict=True):
            if kept and child:
                worker.keep(child)
            else:
                worker.restart()
        self.state = state
        return kept

    def export(self, depth: float = inf) -> Node:
        return self._exporter(depth)()

    def run(
        self, budget: Budget, stop: Stop, *, may_compile: bool = False, version: int | None = None
    ) -> SearchResult:
        """A live search, which has a version, shows one ply: its tree will go on changing."""
        is_chance = self.game.player(self.state) == CHANCE
        visits = dict.fromkeys([] if is_chance else self.game.actions(self.state), 0)
        before = self._root_visits()
        self._run_workers(budget, stop, may_compile)
        for worker in self._workers if visits else ():
            actions, counts = worker.tree.action, worker.tree.visits
            for child in children(worker.tree, ROOT):
                visits[actions[child]] += counts[child]
        return SearchResult(
            pick_move(visits, self.plan.temperature, self._move_rng),
            self._exporter(inf, final=True) if version is None else self.export(1),
            self._root_visits() - before,
            version,
            visits=visits,
            temperature=self.plan.temperature,
            seconds=budget.clock() - budget.started,
            cancelled=stop.flags[0][0] != 0,
            compiled=self._workers[0].compiled,
        )

    def _root_visits(self) -> int:
        total = 0
        for worker in self._workers:
            total += worker.tree.visits[ROOT]
        return total

    def _exporter(self, depth: float, *, final: bool = False) -> Callable[[], Node]:
        trees = [worker.tree for worker in self._workers]
        # Below the root's children, information sets do not form a tree.
        depth = min(depth, 1) if self.plan.hidden else depth
        return partial(export, trees, self.view, depth, final=final)

    def _run_workers(self, budget: Budget, stop: Stop, may_compile: bool) -> None:
        count = len(self._workers)
        if count == 1:
            self._workers[0].run(self.state, budget, stop.flags[0], may_compile=may_compile)
            return
        errors: list[BaseException] = []

        def work(index: int) -> None:
            stop.threads.add(get_ident())
            try:
                share, flag = budget.share(index, count), stop.flags[index]
                self._workers[index].run(self.state, share, flag, may_compile=may_compile)
            except BaseException as error:
                errors.append(error)
                stop.set()
            finally:
                if index:
                    stop.threads.discard(get_ident())

        helpers = [Thread(target=work, args=[index], daemon=True) for index in range(1, count)]
        try:
            for helper in helpers:
                helper.start()
            work(0)
            for helper in helpers:
                helper.join()
        except BaseException:
            stop.set()
            for helper in filter(Thread.is_alive, helpers):
                helper.join()
            raise
        if errors:
            raise errors[0]
