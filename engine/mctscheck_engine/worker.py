"""Grows one tree, interpreted until compiling pays. Both ways give the same tree."""

from collections.abc import Callable
from functools import partial
from random import Random
from time import thread_time
from typing import Any

from mctscheck_engine.batched import iterate_batches
from mctscheck_engine.budget import Budget
from mctscheck_engine.evaluated import set_priors
from mctscheck_engine.information_sets import iterate_worlds, possible_worlds
from mctscheck_engine.leaves import Overdue
from mctscheck_engine.loop import expand, iterate
from mctscheck_engine.options import Plan
from mctscheck_engine.tree import (
    LISTED_SLOT_BYTES,
    MAX_SLOTS,
    PACKED_SLOT_BYTES,
    ROOT,
    UNEXPANDED,
    TreeFull,
    copy_subtree,
    grown,
    listed_copy,
    new_tree,
    packed_copy,
    roomy,
    trim,
)
from mctscheck_engine.twister import Marking, continuing, rewound
from mctscheck_spec.compiling import fast
from mctscheck_spec.compiling.vocabulary import Flag, NotCompilable, heed_signals, set_deadline
from mctscheck_spec.game import InputError

FIRST_TRIAL = 16
"""Iterations that are timed to foresee what the rest would cost."""

FIRST_SLOTS = {False: 1, True: 2300}
"""Interpreted and compiled: as many as cost less to clear than growing would."""


class Worker:
    def __init__(self, game: Any, plan: Plan, rng: Random) -> None:
        self._game, self._plan = game, plan
        self._rng: Any = rng
        self._headroom = 64 * plan.batch_size
        """Free slots that an iteration should find."""
        self._may_compile = True
        self._interpret()
        self.restart()

    def _interpret(self) -> None:
        self._iterate: Callable[..., None] = iterate
        self._copy_subtree: Callable[..., None] = copy_subtree
        self._loop_game, self._leaf = self._game, self._plan.leaf
        self.compiled = False

    def restart(self) -> None:
        self.tree = new_tree(FIRST_SLOTS[self.compiled], packed=self.compiled)
        if self._plan.hidden:
            self._iterate = partial(iterate_worlds, {})
        elif self._plan.batch_size > 1:
            self._iterate = partial(iterate_batches, self._plan.batch_size)

    def keep(self, node: int) -> None:
        """Make `node` the root, in columns of its own so that the rest is freed."""
        size = self.tree.size[0]
        capacity = max(size, min(roomy(size), self._max_slots())) if self.compiled else size
        kept = new_tree(capacity, packed=self.compiled)
        self._copy_subtree(self.tree, node, kept)
        if not self.compiled:
            trim(kept)
        self.tree = kept

    def compile(self, state: Any, flag: Flag, *, rerooting: bool) -> None:
        leaf = Marking(self._plan.leaf) if self._plan.has_users_code else self._plan.leaf
        game, rng = fast.compiled_game(self._game), continuing(self._rng)
        is_fresh = self.tree.first[ROOT] == UNEXPANDED
        tree = new_tree(FIRST_SLOTS[True], packed=True) if is_fresh else packed_copy(self.tree)
        self._first_words = rng.words[:]
        self._loop_game, self._leaf, self.tree, self._rng = game, leaf, tree, rng
        self.compiled = True
        try:
            own = game, state, self._plan.selection, leaf
            self._iterate = fast.compiled_function(iterate, own, (tree, rng, flag, 0, 0))
            if rerooting:
                self._copy_subtree = fast.compiled_function(copy_subtree, (), (tree, ROOT, tree))
        except NotCompilable as error:
            self._hand_back(error)

    def _hand_back(self, error: NotCompilable) -> None:
        """Go on in Python from the last whole iteration, as if nothing had been compiled."""
        fast.hand_back(self._plan.compiled, error)
        self._rng = rewound(self._first_words, self._rng)
        self.tree, self._may_compile = listed_copy(self.tree), False
        self._interpret()

    def run(self, state: Any, budget: Budget, flag: Flag, *, may_compile: bool) -> None:
        """Search from the root, whose state is `state`, until `budget` or `flag` says stop."""
        plan = self._plan
        account = fast.account("search", self._game) if may_compile else None
        heed_signals(flag)
        set_deadline(flag, budget.last_moment())
        before, done, spent = self.tree.visits[ROOT], 0, 0.0
        while not flag[0] and (count := budget.allows(done, plan.batch_size, self.compiled)):
            if account and self._may_compile and not self.compiled:
                if account.pays(spent / done * count if done else 0.0):
                    self.compile(state, flag, rerooting=False)
                    account.settle()
                else:
                    count = min(count, max(FIRST_TRIAL, 3 * done))
            began = thread_time() if account and not self.compiled else None
            try:
                self._run_slice(state, flag, count, is_first=done == 0)
            except Overdue:
                if self.tree.visits[ROOT] > before:
                    return
                raise
            done = self.tree.visits[ROOT] - before
            if account and began is not None:
                account.seconds += (cost := thread_time() - began)
                spent += cost

    def _run_slice(self, state: Any, flag: Flag, count: int, *, is_first: bool) -> None:
        plan, max_size = self._plan, self._make_room()
        try:
            if is_first:
                self._prepare_root(state, flag)
            parts = plan.selection, self._leaf, self.tree, self._rng
            self._iterate(self._loop_game, state, *parts, flag, count, max_size)
        except TreeFull:
            self._headroom *= 4
        except NotCompilable as error:
            self._hand_back(error)

    def _prepare_root(self, state: Any, flag: Flag) -> None:
        """Every other node gets its priors with its first visit. The root has no such visit."""
        tree, evaluated = self.tree, self._plan.evaluated
        if tree.first[ROOT] == UNEXPANDED and (evaluated or self._plan.hidden):
            expand(self._game, tree, ROOT, state)
        if evaluated and evaluated.needs_priors and tree.width[ROOT] and not tree.visits[ROOT]:
            if self._plan.hidden:
                state = self._rng.choices(*possible_worlds(self._game, state))[0]
            for estimate in evaluated.ask({ROOT: state}, flag).values():
                set_priors(tree, ROOT, estimate.priors)

    def _make_room(self) -> int:
        """Grow the columns if need be. Returns the size up to which an iteration may start."""
        needed, limit = self.tree.size[0] + self._headroom, self._max_slots()
        if needed > limit:
            raise InputError(
                f"the tree has reached its limit of {self._plan.max_memory:,} bytes after "
                f"{self.tree.visits[ROOT]:,} visits: search less, or raise max_memory "
                "(--max-memory)"
            )
        if needed > len(self.tree.prior):
            self.tree = grown(self.tree, needed, limit)
        return min(len(self.tree.prior), limit) - self._headroom

    def _max_slots(self) -> int:
        slot_bytes = PACKED_SLOT_BYTES if self.compiled else LISTED_SLOT_BYTES
        return min(self._plan.max_memory // (slot_bytes * self._plan.threads), MAX_SLOTS)
