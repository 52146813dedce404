"""An engine that keeps a game and a tree from move to move."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from math import inf
from threading import Thread, get_ident
from time import monotonic
from typing import Unpack

from mctscheck_engine.budget import Budget
from mctscheck_engine.options import Options
from mctscheck_engine.ownership import Ownership, Task
from mctscheck_engine.result import SearchResult
from mctscheck_engine.searcher import Searcher
from mctscheck_engine.versioned import Position, VersionedGame
from mctscheck_spec.checked import require_comparable
from mctscheck_spec.game import Game, InputError
from mctscheck_spec.results import Node
from mctscheck_spec.table import Table


class Engine[State: Hashable]:
    """Searches a game in progress. Every method may be called from any thread.

    A search first follows the real game, keeping what it can of the tree. Starting a search or
    advancing cancels a search that is still running. Two engines can share one `VersionedGame`.

    W is for `player`; by default for whoever moves at the root, so that it flips with the turn.

    Compiling takes seconds and cannot be cancelled, so it happens here and never during a
    search: for any compilable game unless `compiled=False`, for a table with `compiled=True`.
    """

    def __init__(
        self,
        game: Game[State] | VersionedGame[State],
        state: State | None = None,
        seed: int = 0,
        *,
        player: int | None = None,
        **options: Unpack[Options],
    ) -> None:
        if player not in (None, 1, -1):
            raise InputError(f"player must be +1, -1 or None, not {player!r}")
        if isinstance(game, VersionedGame) and state is not None:
            raise InputError("a VersionedGame has its own state: leave out `state`")
        self.real = game if isinstance(game, VersionedGame) else VersionedGame(game, state)
        self._player = player
        state, self._followed = self.real.position()
        require_comparable(state)
        self._searcher = Searcher(self.real.game, state, seed, options)
        self._searcher.view = player or self._searcher.view
        plan = self._searcher.plan
        self._ownership = Ownership(plan.threads)
        if plan.compiled or (plan.compiled is None and not isinstance(self.real.game, Table)):
            self._searcher.compile(rerooting=True)

    def position(self) -> Position:
        return self.real.position()

    def commit(self, action: int | None, version: int | None) -> bool:
        """Play `action` if the game is still at `version` and it is legal there."""
        return self.real.commit(action, version)

    def overwrite(self, state: State) -> Position:
        """Set the real state from outside, which raises the version."""
        return self.real.overwrite(state)

    @property
    def searching(self) -> bool:
        return self._ownership.searching

    def search(
        self,
        iterations: int | None = None,
        *,
        seconds: float | None = None,
        clock: Callable[[], float] = monotonic,
    ) -> SearchResult:
        """Search on this thread until a limit is reached or another thread cancels.

        The result's tree is the root and its children; `tree()` gives all of it.
        """
        if iterations is None and seconds is None:
            raise InputError("give iterations or seconds, or use start() to search until cancel()")
        budget = Budget.from_now(iterations, seconds, clock)
        with self._ownership.holding(searching=True) as task:
            return self._search(self.position(), budget, task)

    def start(
        self,
        iterations: int | None = None,
        *,
        seconds: float | None = None,
        clock: Callable[[], float] = monotonic,
        on_answer: Callable[[SearchResult], object] | None = None,
    ) -> Future[SearchResult]:
        """Search the present position in the background; with no limit, until `cancel()`.

        The one answer, of a cancelled search too, goes to the future and to `on_answer`, which
        runs on the search's thread and may call any method. An exception goes to the future.
        """
        budget = Budget.from_now(iterations, seconds, clock)
        future: Future[SearchResult] = Future()
        future.set_running_or_notify_cancel()
        task = self._ownership.claim(searching=True)
        position = self.position()

        def work() -> None:
            task.threads.add(get_ident())
            try:
                try:
                    result = self._search(position, budget, task)
                except BaseException as error:
                    task.released.set()
                    future.set_exception(error)
                    if on_answer:
                        raise  # Whoever relies on the callback may never look at the future.
                    return
                task.released.set()
                future.set_result(result)
                if on_answer:
                    on_answer(result)
            finally:
                self._ownership.finish(task)

        try:
            Thread(target=work, name="mcts-search", daemon=True).start()
        except RuntimeError:
            self._ownership.finish(task)
            raise
        return future

    def cancel(self) -> None:
        """Stop the running search, if any, and return once its answer has been delivered.

        From inside the search, as from a game call, it cannot wait and returns at once.
        """
        self._ownership.cancel()

    def advance(self, action: int | None, state: State) -> bool:
        """Re-root at `state`. Returns whether the subtree was kept, as `action` led there.

        If the real game has not changed since the engine last followed it, it is set to `state`
        too, so a caller with a game loop of its own needs no `commit`.
        """
        with self._ownership.holding():
            kept = self._reroot(action, state)
            position = self.position()
            if position.state == state:
                self._followed = position.version
            elif position.version == self._followed and self.real.replace(position, state):
                self._followed += 1
            return kept

    def tree(self, depth: int | None = None) -> Node:
        """A copy of the tree, or of its top `depth` plies. Refused while a search runs."""
        with self._ownership.holding(stop_search=False):
            return self._searcher.export(inf if depth is None else depth)

    def _search(self, position: Position, budget: Budget, task: Task) -> SearchResult:
        if self._searcher.state != position.state:
            for action, passed in self.real.changes(self._followed, position.version):
                if passed.state != self._searcher.state:
                    self._reroot(action, passed.state)
        if self._searcher.state != position.state:
            self._reroot(None, position.state)
        self._followed = position.version
        return self._searcher.run(budget, task, version=position.version)

    def _reroot(self, action: int | None, state: State) -> bool:
        view = self._player or self._searcher.game.player(state) or self._searcher.view
        kept = self._searcher.advance(action, state)
        self._searcher.view = view
        return kept
