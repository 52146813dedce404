"""Grows one tree, interpreted until compiling pays. Both ways give the same tree."""

from array import array
from collections.abc import Callable
from functools import partial
from random import Random
from time import thread_time
from typing import Any

from mctscheck_engine.batched import Phases, back_up_all, gather, iterate_batches
from mctscheck_engine.budget import Budget
from mctscheck_engine.evaluated import read_estimate
from mctscheck_engine.information_sets import iterate_worlds, new_sets, worlds_of
from mctscheck_engine.leaves import Overdue
from mctscheck_engine.loop import expand, iterate
from mctscheck_engine.options import Plan
from mctscheck_engine.tree import (
    ROOT,
    UNEXPANDED,
    Tree,
    TreeFull,
    copy_subtree,
    grown,
    listed_copy,
    new_tree,
    packed_copy,
    roomy,
    trim,
)
from mctscheck_engine.twister import Marking, Twister, continuing, rewound, seeded
from mctscheck_spec.compiling import fast
from mctscheck_spec.compiling.sources import shape_of
from mctscheck_spec.compiling.vocabulary import (
    Flag,
    NotCompilable,
    heed_signals,
    new_flag,
    set_deadline,
)
from mctscheck_spec.game import InputError

FIRST_TRIAL = 16
"""Iterations that are timed to foresee what the rest would cost."""

FIRST_SLOTS = {False: 1, True: 2300}
"""Interpreted and compiled: as many as cost less to clear than growing would."""

ANY_FLAG = new_flag()
"""Shows the compiler the type of a flag."""


class Worker:
    def __init__(self, game: Any, plan: Plan, seed: int | str, compiled_at: Any = None) -> None:
        """`compiled_at` is the root's state, for a search that is compiled from its start."""
        self._game, self._plan = game, plan
        self._headroom = 64 * plan.batch_size
        """Free slots that an iteration should find."""
        self._may_compile = True
        self._sets = new_sets(game) if plan.hidden else None
        self._interpret()
        if compiled_at is not None:
            try:
                self._go_compiled(compiled_at, seeded(seed), self._first_tree(packed=True))
                return
            except NotCompilable as error:
                self._give_up_compiling(error)
        self._rng: Any = Random(seed)
        self.tree = self._first_tree(packed=False)

    def _first_tree(self, *, packed: bool) -> Tree:
        return new_tree(FIRST_SLOTS[packed], self._plan.layout, packed=packed)

    def _interpret(self) -> None:
        self._iterate: Callable[..., None] = iterate_worlds if self._plan.hidden else iterate
        if self._plan.in_batches:
            self._iterate = partial(iterate_batches, Phases(self._game), self._plan.batch_size)
        self._copy_subtree: Callable[..., None] = copy_subtree
        self._loop_game, self._leaf = self._game, self._plan.leaf
        self.compiled = False

    def restart(self) -> None:
        self.tree = self._first_tree(packed=self.compiled)
        self._sets = new_sets(self._game) if self._plan.hidden else None

    def keep(self, node: int) -> None:
        """Make `node` the root, in columns of its own so that the rest is freed."""
        size = self.tree.size[0]
        limit = self._plan.slot_limits[self.compiled]
        capacity = max(size, min(roomy(size), limit)) if self.compiled else size
        kept = new_tree(capacity, self._plan.layout, packed=self.compiled)
        self._copy_subtree(self.tree, node, kept)
        if not self.compiled:
            trim(kept)
        self.tree = kept

    def compile(self, state: Any, *, rerooting: bool = False) -> None:
        if self.compiled or not self._may_compile:
            return
        is_fresh = self.tree.first[ROOT] == UNEXPANDED
        tree = self._first_tree(packed=True) if is_fresh else packed_copy(self.tree)
        try:
            self._go_compiled(state, continuing(self._rng), tree)
            if rerooting:
                self._copy_subtree = fast.compiled_function(copy_subtree, (), (tree, ROOT, tree))
        except NotCompilable as error:
            self._hand_back(error)

    def _go_compiled(self, state: Any, rng: Twister, tree: Tree) -> None:
        self.tree, self._rng, self._first_words, self.compiled = tree, rng, rng.words[:], True
        plan, game = self._plan, fast.compiled_game(self._game)
        if plan.in_batches:
            own, leaves = (game, state, plan.selection), array("q")
            phases = Phases(
                game,
                fast.compiled_function(gather, own, (tree, rng, ANY_FLAG, leaves, 0)),
                fast.compiled_function(back_up_all, (), (tree, leaves, array("d"))),
            )
            self._iterate = partial(iterate_batches, phases, plan.batch_size)
            return
        self._loop_game = game
        if self._sets:
            worlds = worlds_of(self._game, state)
            every = self._sets, game, worlds, plan.selection, plan.leaf
            self._iterate = fast.compiled_function(
                iterate_worlds, every, (tree, rng, ANY_FLAG, 0, 0)
            )
            return
        self._leaf = Marking(plan.leaf) if plan.has_users_code else plan.leaf
        # Looking at the types of all the parts costs as much as fifty iterations.
        if plan.has_users_code or (shape := shape_of(state)) not in plan.loops:
            parts, shape = (game, state, plan.selection, self._leaf), shape_of(state)
            plan.loops[shape] = fast.compiled_function(iterate, parts, (tree, rng, ANY_FLAG, 0, 0))
        self._iterate = plan.loops[shape]

    def _hand_back(self, error: NotCompilable) -> None:
        """Go on in Python from the last whole iteration, as if nothing had been compiled."""
        self._give_up_compiling(error)
        self.tree, self._rng = listed_copy(self.tree), rewound(self._first_words, self._rng)

    def _give_up_compiling(self, error: NotCompilable) -> None:
        fast.hand_back(self._plan.compiled, error)
        self._may_compile = False
        self._interpret()

    def run(self, state: Any, budget: Budget, flag: Flag, *, may_compile: bool) -> None:
        """Search from the root, whose state is `state`, until `budget` or `flag` says stop."""
        plan = self._plan
        account = fast.account(plan.work, self._game) if may_compile and not self.compiled else None
        heed_signals(flag)
        set_deadline(flag, budget.last_moment())
        before, done, spent = self.tree.visits[ROOT], 0, 0.0
        while not flag[0] and (count := budget.allows(done, plan.batch_size, self.compiled)):
            if account and self._may_compile and not self.compiled:
                if account.pays(spent / done * count if done else 0.0):
                    self.compile(state)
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
            if self._sets:
                worlds = worlds_of(self._game, state)
                self._iterate(self._sets, self._loop_game, worlds, *parts, flag, count, max_size)
            else:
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
                state = worlds_of(self._game, state).draw(self._rng)
            for answer in evaluated.ask([state], flag):
                read_estimate(answer, tree, ROOT)

    def _make_room(self) -> int:
        """Grow the columns if need be. Returns the size up to which an iteration may start."""
        needed, limit = self.tree.size[0] + self._headroom, self._plan.slot_limits[self.compiled]
        if needed > limit:
            raise InputError(
                f"the tree has reached its limit of {self._plan.max_memory:,} bytes after "
                f"{self.tree.visits[ROOT]:,} visits: search less, or raise max_memory "
                "(--max-memory)"
            )
        if needed > len(self.tree.prior):
            self.tree = grown(self.tree, needed, limit)
        return min(len(self.tree.prior), limit) - self._headroom
