"""An engine's tree as the suite sees it: each exported node beside its state of the game."""

from collections.abc import Sequence
from typing import Any

from mctscheck.cases import Position
from mctscheck.probes.facts import Facts

# A solver may look this far past the tree's edge, and so see several ends in one visit.
_LOOKAHEAD = 2
_ENDS_A_VISIT = 3

Statistics = tuple[float, float | None, float | None]
"""N, W and the proven value."""


class ObservedNode:
    """`w` is as the engine keeps it, in whatever view and scale."""

    __slots__ = (
        "_backed_up",
        "_provable",
        "_turn",
        "action",
        "children",
        "n",
        "parent",
        "proven",
        "state",
        "tree",
        "w",
    )

    def __init__(
        self,
        tree: ObservedTree,
        parent: ObservedNode | None,
        action: int,
        n: float,
        w: float | None,
        proven: float | None,
    ) -> None:
        self.proven = proven
        """The value for player +1 that the engine claims to have proven."""
        game = tree.facts.game
        self.tree, self.parent, self.action, self.n, self.w = tree, parent, action, n, w
        self.state: Any = game.apply(parent.state, action) if parent else tree.state
        self._turn: tuple[Sequence[int], int] | None = None
        self.children: list[ObservedNode] | None = None
        """None where the engine does not show them."""
        self._provable: bool | None = None
        self._backed_up: float | None = None

    @property
    def facts(self) -> Facts:
        return self.tree.facts

    @property
    def actions(self) -> Sequence[int]:
        return (self._turn or self._ask_the_game())[0]

    @property
    def mover(self) -> int:
        return (self._turn or self._ask_the_game())[1]

    def _ask_the_game(self) -> tuple[Sequence[int], int]:
        """Only on demand: in a wide game, most nodes are unvisited, and nothing turns on them."""
        self._turn = tuple(self.facts.game.actions(self.state)), self.facts.values.mover(self.state)
        return self._turn

    @property
    def path(self) -> tuple[int, ...]:
        actions, node = [], self
        while node.parent:
            actions.append(node.action)
            node = node.parent
        return tuple(reversed(actions))

    @property
    def name(self) -> str:
        return f"the node after {', '.join(map(str, self.path))}" if self.parent else "the root"

    @property
    def visited(self) -> list[ObservedNode]:
        return [child for child in self.children or () if child.n > 0]

    @property
    def passed_down(self) -> float:
        """The children's visits."""
        return sum(child.n for child in self.children or ())

    @property
    def own(self) -> float:
        """The visits that ended here."""
        return self.n - self.passed_down

    def child(self, action: int | None) -> ObservedNode | None:
        for child in self.children or ():
            if child.action == action:
                return child
        return None

    def walk(self) -> list[ObservedNode]:
        """This node and all below it, parents first."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children or ())
        return nodes

    def counts(self) -> dict[tuple[int, ...], tuple[float, float | None]]:
        """N and W of each visited node, by its path from this one."""
        entries: list[tuple[tuple[int, ...], ObservedNode]] = [((), self)]
        for path, node in entries:
            entries.extend(((*path, child.action), child) for child in node.visited)
        return {path: (node.n, node.w) for path, node in entries if node.n > 0}

    @property
    def provable(self) -> bool:
        """Whether a solver could have settled this node, and so may treat it as it likes."""
        if self._provable is None:
            for node in reversed(self.walk()):
                node._provable = node._could_be_solved()
        return bool(self._provable)

    def _could_be_solved(self) -> bool:
        facts = self.facts
        if self.n == 0 and not self.children and not facts.looks_ahead:
            return False  # No engine has looked at it, and looking costs a move for each action.
        below = facts.below(self.state)
        if below.height <= _LOOKAHEAD:
            return True
        if min(below.proofs) > max(self.n, 1) * _ENDS_A_VISIT:
            return False
        if self.children is None:
            return True
        solved = {state: facts.known_value(state) for state in facts.nearly_over(self.state)}
        solved |= {child.state: child._solved_value() for child in self.children if child._provable}
        if not solved:
            return False
        whole = solved.keys() == {facts.game.apply(self.state, action) for action in self.actions}
        if not self.mover:
            return whole
        if None in solved.values():
            return True
        best = max(facts.values.for_player(self.mover, value or 0) for value in solved.values())
        self._backed_up = facts.values.for_player(self.mover, best)
        return whole or best > 0

    def _solved_value(self) -> float | None:
        """For player +1. Without an oracle, what a solver would have backed up to here."""
        value = self.facts.known_value(self.state)
        return self._backed_up if value is None else value


class ObservedTree:
    """A tree laid over a game. The game is asked only about the states that the tree reaches."""

    def __init__(
        self,
        facts: Facts,
        state: Any,
        statistics: Statistics,
        position: Position | None = None,
        *,
        sampled: bool = False,
    ) -> None:
        self.facts, self.state = facts, state
        self.first_count = 0
        """What the engine's N starts at. It has been taken off every N here."""
        self.counts_its_root = True
        """False where the engine leaves the root's N at 0. Here it is then its children's sum."""
        self.sampled = sampled
        """Whether siblings may share an action. They then stay in the engine's own order."""
        self.position = position
        """The root as a saved case would give it, where there is one."""
        self.shares = False
        """Whether one subtree stood in several places."""
        self.root = ObservedNode(self, None, 0, *statistics)

    def counted_from(self, first_count: int) -> ObservedTree:
        """This very tree, with each N as the visits that were really made."""
        if first_count:
            self.first_count = first_count
            for node in self.root.walk():
                node.n = max(0, node.n - first_count)
                node._provable = None
        if self.root.n == 0 < self.root.passed_down:
            self.counts_its_root = False
            self.root.n, self.root.w, self.root._provable = self.root.passed_down, None, None
        return self
