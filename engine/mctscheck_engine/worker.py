"""Grows one tree, interpreted until compiling pays. Both ways give the same tree."""

from collections.abc import Callable
from functools import partial
from random import Random
from time import thread_time
from typing import Any

from mctscheck_spec.game import InputError
from mctscheck_spec.games import fast
from mctscheck_spec.games.compilable import Flag, heed_signals

from mctscheck_engine.batched import iterate_batches
from mctscheck_engine.budget import Budget
from mctscheck_engine.evaluated import set_priors
from mctscheck_engine.information_sets import iterate_worlds, possible_worlds
from mctscheck_engine.loop import expand, iterate
from mctscheck_engine.options import Plan
from mctscheck_engine.tree import (
    MAX_SLOTS,
    ROOT,
    SLOT_BYTES,
    UNEXPANDED,
    TreeFull,
    copy_subtree,
    new_tree,
    resize,
)
from mctscheck_engine.twister import continuing

FIRST_TRIAL = 16
"""Iterations that are timed to foresee what the rest would cost."""


class Worker:
    def __init__(self, game: Any, plan: Plan, rng: Random) -> None:
        self._game, self._plan = game, plan
        self._rng: Any = rng
        self._headroom = 64 * plan.batch_size
        """Free slots that an iteration should find."""
        self._iterate: Callable[..., None] = iterate
        self._copy_subtree: Callable[..., None] = copy_subtree
        self._loop_game = game
        self.compiled = False
        self.restart()

    def restart(self) -> None:
        self.tree = new_tree()
        if self._plan.hidden:
            self._iterate = partial(iterate_worlds, {})
        elif self._plan.batch_size > 1:
            self._iterate = partial(iterate_batches, self._plan.batch_size)

    def keep(self, node: int) -> None:
        """Make `node` the root, in columns of its own so that the rest is freed."""
        kept = new_tree(self.tree.size[0])
        self._copy_subtree(self.tree, node, kept)
        resize(kept, kept.size[0])
        self.tree = kept

    def compile(self, state: Any, flag: Flag, *, rerooting: bool) -> None:
        game, rng = fast.compiled_game(self._game), continuing(self._rng)
        parts = self.tree, self._plan.selection, self._plan.leaf, rng
        self._iterate = fast.compiled_function(iterate, game, state, *parts, flag, 0, 0)
        self._loop_game, self._rng, self.compiled = game, rng, True
        if rerooting:
            self._copy_subtree = fast.compiled_function(copy_subtree, self.tree, ROOT, self.tree)

    def run(self, state: Any, budget: Budget, flag: Flag, *, may_compile: bool) -> None:
        """Search from the root, whose state is `state`, until `budget` or `flag` says stop."""
        plan, tree = self._plan, self.tree
        account = fast.account("search", self._game) if may_compile else None
        heed_signals(flag)
        before, done, spent = tree.visits[ROOT], 0, 0.0
        while not flag[0] and (count := budget.allows(done, plan.batch_size, self.compiled)):
            if account and not self.compiled:
                if account.pays(spent / done * count if done else 0.0):
                    self.compile(state, flag, rerooting=False)
                    account.settle()
                else:
                    count = min(count, max(FIRST_TRIAL, 3 * done))
            began = thread_time() if account and not self.compiled else None
            self._run_slice(state, flag, count, is_first=done == 0)
            done = tree.visits[ROOT] - before
            if account and began is not None:
                account.seconds += (cost := thread_time() - began)
                spent += cost

    def _run_slice(self, state: Any, flag: Flag, count: int, *, is_first: bool) -> None:
        plan, tree = self._plan, self.tree
        max_size = self._make_room(count)
        try:
            if is_first:
                self._prepare_root(state, flag)
            parts = tree, plan.selection, plan.leaf, self._rng
            self._iterate(self._loop_game, state, *parts, flag, count, max_size)
        except TreeFull:
            self._headroom *= 4

    def _prepare_root(self, state: Any, flag: Flag) -> None:
        """Every other node gets its priors with its first visit. The root has no such visit."""
        tree, evaluated = self.tree, self._plan.evaluated
        if tree.first[ROOT] == UNEXPANDED:
            expand(self._game, tree, ROOT, state)
        if evaluated and evaluated.needs_priors and tree.width[ROOT] and not tree.visits[ROOT]:
            if self._plan.hidden:
                state = self._rng.choices(*possible_worlds(self._game, state))[0]
            for estimate in evaluated.ask({ROOT: state}, flag).values():
                set_priors(tree, ROOT, estimate.priors)

    def _make_room(self, count: int) -> int:
        """Grow the columns if need be. Returns the size up to which an iteration may start."""
        tree, plan = self.tree, self._plan
        needed = tree.size[0] + self._headroom
        if needed > len(tree.prior):
            limit = min(plan.max_memory // (SLOT_BYTES * plan.threads), MAX_SLOTS)
            if needed > limit:
                raise InputError(
                    f"the tree has reached its limit of {plan.max_memory:,} bytes after "
                    f"{tree.visits[ROOT]:,} visits: raise max_memory, or search less"
                )
            # In steps of bounded size, so that neither a cancel nor a deadline waits long.
            step = min(max(needed // 2, min(2 * count, 4096)), 1 << 17)
            resize(tree, min(needed + step, limit))
        return len(tree.prior) - self._headroom
