"""Runs a solver's loop in slices: within its limit, with progress, and compiled once that pays."""

from collections.abc import Callable, Hashable
from numbers import Integral
from time import thread_time
from typing import Any, TypedDict

from mctscheck_oracle.memos import (
    PAIR,
    DictMemo,
    KeyedMemo,
    Memo,
    NoMemo,
    Pair,
    capacity,
    copy_rows,
    keyed_memo,
)
from mctscheck_spec.checked import checked, require_hashable, require_pure
from mctscheck_spec.compiling import fast
from mctscheck_spec.compiling.vocabulary import NotCompilable, heed_signals, new_flag, tag
from mctscheck_spec.game import Game, InputError
from mctscheck_spec.games.traits import starting_state

MAX_POSITIONS = {False: 5_000_000, True: 12_000_000}
"""Interpreted and compiled: each under 1 GB."""

LONGEST_SLICE = {False: 30_000, True: 1_000_000}
"""In positions: a fraction of a second."""

FIRST_SLICE = 3000


class Options(TypedDict, total=False):
    """The keyword arguments of every solver. None stands for the default."""

    max_positions: int | None
    """The most that may be stored. Default: 5 million, and 12 million compiled."""
    progress: Callable[[int], object] | None
    """Called a few times a second with the number of positions stored."""
    compiled: bool | None
    """True insists on the compiled path and False forbids it. Default: wherever it pays."""


class Work:
    """One memo, and the calls of one loop that fill it.

    A slice that runs out of room is simply started again: the memo takes it back to its place.
    """

    def __init__(
        self,
        loop: Callable[..., tuple[int, Pair]],
        kind: str,
        game: Any,
        options: Options,
        *,
        obstacle: str | None = None,
        remembers: bool = True,
    ) -> None:
        self._loop, self._kind, self.game = loop, kind, game
        self._limit, self._progress = _checked_limit(options), options.get("progress")
        self._wish = options.get("compiled")
        reason = obstacle or fast.obstacle(game)
        self._account = fast.account(kind, game) if fast.may_compile(self._wish, reason) else None
        self._flag = new_flag()
        self._compiled: Callable[..., tuple[int, Pair]] | None = None
        self._loop_game, self._tag_words = game, 1
        self.memo: Memo = DictMemo() if remembers else NoMemo()

    def run(self, state: Any, task: Any) -> Pair:
        try:
            return self._run(state, task)
        except NotCompilable as error:
            fast.hand_back(self._wish, error)
            self._account = self._compiled = None
            self._loop_game, self.memo = self.game, DictMemo()
            return self.run(state, task)
        except MemoryError:
            del self.memo  # Even the message needs room.
        self.memo = DictMemo()
        raise TooLarge(
            "the game is too large to solve in this machine's memory, which ran out: "
            "start from a later position"
        )

    def _run(self, state: Any, task: Any) -> Pair:
        depth = 0
        if hasattr(self.game, "least_positions"):
            limit = self._limit or MAX_POSITIONS[self._account is not None]
            if self.game.least_positions(state) >= limit:
                raise _beyond(limit)
        heed_signals(self._flag)
        while True:
            if self._account and not self._compiled and (self._wish or self._account.pays()):
                self._compile(state, task)
                self._account.settle()
            limit = self._limit or self._default_limit()
            room = limit if isinstance(self.memo, NoMemo) else self._make_room(depth, limit)
            depth, pair = self._run_slice(self._loop_game, state, task, self.memo, self._flag, room)
            if depth == 0:
                return pair
            if room == limit:
                raise _beyond(limit)
            if self._progress:
                self._progress(self.memo.positions() + depth)

    def get(self, state: Any) -> Pair | None:
        if self._compiled and len(tag(self._loop_game.key(state))) != self._tag_words:
            return None
        known, pair = self.memo.get(self._loop_game, state)
        return pair if known else None

    def _default_limit(self) -> int:
        """A user's compiled game stores whole states, so fewer of them fit."""
        compiled = MAX_POSITIONS[True] * (1 + PAIR) // (self._tag_words + PAIR)
        return max(compiled, MAX_POSITIONS[False]) if self._compiled else MAX_POSITIONS[False]

    def _run_slice(self, *arguments: Any) -> tuple[int, Pair]:
        if self._compiled or not self._account:
            return (self._compiled or self._loop)(*arguments)
        began = thread_time()
        outcome = self._loop(*arguments)
        self._account.seconds += thread_time() - began
        return outcome

    def _compile(self, state: Any, task: Any) -> None:
        game = fast.compiled_game(self.game)
        self._tag_words = len(tag(game.key(state)))
        memo = keyed_memo(FIRST_SLICE, self._tag_words)
        self._compiled = fast.compiled_function(
            self._loop, (game, state, task), (memo, self._flag, 0)
        )
        self._loop_game, self.memo = game, memo

    def _make_room(self, depth: int, limit: int) -> int:
        """How many positions the next slice may leave, stored or on its line."""
        used = self.memo.positions() + depth
        # At least twice the depth, so that walking back down never dominates.
        step = max(FIRST_SLICE, 2 * depth, min(3 * used, LONGEST_SLICE[bool(self._compiled)]))
        if not isinstance(self.memo, KeyedMemo):
            return min(used + step, limit)
        if used >= capacity(self.memo):
            # Copying costs time, and fresh memory more. Alpha-beta may be done at any moment,
            # so it stops growing boldly sooner than a walk of every position does.
            held, bold = capacity(self.memo), 2**16 if self._kind == "solve" else 2**20
            wanted = max(used + 1, held * (8 if held < bold else 4 if held < 4 * bold else 2))
            old, self.memo = self.memo, keyed_memo(min(wanted, limit), self._tag_words)
            arguments = old, self.memo, self._tag_words, self._flag
            fast.compiled_function(copy_rows, (), arguments)(*arguments)
        return min(used + step, capacity(self.memo), limit)


class TooLarge(InputError):
    """The limit on positions was reached."""


def _beyond(limit: int) -> TooLarge:
    return TooLarge(
        f"the game is too large to solve within the limit of {limit:,} positions: "
        "start from a later position, or raise max_positions (--max-positions)"
    )


def _checked_limit(options: Options) -> int | None:
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise InputError(f"there is no option {min(unknown)!r}. The options are {known}")
    limit: Any = options.get("max_positions")
    if limit is not None and not (isinstance(limit, Integral) and int(limit) >= 1):
        raise InputError(f"max_positions must be a whole number of at least 1, not {limit!r}")
    return None if limit is None else int(limit)


def opened[State: Hashable](game: Game[State], state: State | None) -> tuple[Game[State], State]:
    """The game with its answers checked, and the position to solve."""
    game = checked(game)
    root = starting_state(game, state)
    require_hashable(root)
    require_pure(game, root, repeatable=True)
    return game, root
