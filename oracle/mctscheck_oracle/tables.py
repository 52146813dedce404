"""Whole-game tables."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import partial
from typing import Any, Unpack

from mctscheck_oracle.answer import Answer, best_actions
from mctscheck_oracle.exhaustive import Expectiminimax, Minimax, Optimal, RandomPlay, fold
from mctscheck_oracle.memos import DictMemo, Pair
from mctscheck_oracle.work import Options, Work, opened
from mctscheck_spec.game import Game, discount_of, has_rewards
from mctscheck_spec.games.traits import has_chance


class Positions[State, Entry](Mapping[State, Entry]):
    """Every position that can follow a root. Entries are made when they are read."""

    def __init__(self, work: Work, root: State, entry: Callable[[State, Pair], Entry]) -> None:
        self._work, self._root, self._entry = work, root, entry

    def __len__(self) -> int:
        return self._work.memo.positions()

    def __getitem__(self, state: State) -> Entry:
        pair = self._work.get(state)
        if pair is None:
            raise KeyError(state)
        return self._entry(state, pair)

    def __iter__(self) -> Iterator[State]:
        if isinstance(self._work.memo, DictMemo):
            return iter(self._work.memo.pairs)
        return _reachable(self._work.game, self._root)

    def __repr__(self) -> str:
        return f"<{len(self):,} positions>"


def _reachable[State: Hashable](game: Game[State], root: State) -> Iterator[State]:
    """The compiled memo holds keys, not states, so the states are found again."""
    seen, pending = {root}, [root]
    while pending:
        yield (state := pending.pop())
        for action in game.actions(state):
            if (after := game.apply(state, action)) not in seen:
                seen.add(after)
                pending.append(after)


def adds_up(game: Game[Any]) -> bool:
    """Whether values are sums. They then need exact fractions, and cannot be pruned."""
    return has_chance(game) or has_rewards(game)


def optimal_play(
    game: Game[Any], options: Options, *, remembers: bool = True
) -> tuple[Work, Optimal]:
    if adds_up(game):
        obstacle, rule = "exact fractions run in Python", Expectiminimax(game)
        return Work(fold, "solve_all", game, options, obstacle=obstacle, remembers=remembers), rule
    reason = None if remembers else "a search without a table runs in Python"
    return Work(fold, "solve_all", game, options, obstacle=reason, remembers=remembers), Minimax()


def solve_all[State: Hashable](
    game: Game[State], state: State | None = None, **options: Unpack[Options]
) -> Mapping[State, Answer]:
    """The answer for every position that can follow `state`, by default the start."""
    game, root = opened(game, state)
    work, rule = optimal_play(game, options)
    work.run(root, rule)

    def answer(state: State, pair: Pair) -> Answer:
        def is_optimal(action: int, after: State) -> bool:
            return bool(rule.through(game, state, action, work.get(after) or pair) == pair[0])

        return Answer(pair[0], best_actions(game, state, is_optimal), partial(int, pair[1]))

    return Positions(work, root, answer)


def random_play[State: Hashable](
    game: Game[State], state: State | None = None, **options: Unpack[Options]
) -> Mapping[State, float]:
    """For every position from `state` on, player +1's expectation if all moves are uniform."""
    game, root = opened(game, state)
    work = Work(fold, "random_play", game, options)
    work.run(root, RandomPlay(has_rewards(game), discount_of(game)))
    return Positions(work, root, lambda _, pair: float(pair[0]))
