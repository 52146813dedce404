"""An engine's exported tree, checked for form and laid over the game."""

import math
import operator
from collections.abc import Iterator
from typing import Any

from mctscheck.adapters.tracebacks import quote
from mctscheck.cases import Position
from mctscheck.checks.facts import facts_of
from mctscheck.checks.violation import Violation

# A solver may look this far past the tree's edge, and so see several ends in one visit.
_LOOKAHEAD = 2
_ENDS_A_VISIT = 3


class Shown:
    """A node with its state. `w` is as the engine keeps it."""

    __slots__ = ("_provable", "action", "children", "n", "origin", "parent", "row", "state", "w")

    def __init__(self, origin: Position, parent: "Shown | None", action: int, node: Any) -> None:
        self.origin = origin
        """The root's position."""
        self.parent = parent
        self.action = action
        self.state: int = origin.game.apply(parent.state, action) if parent else origin.state
        self.row = origin.game.states[self.state]
        self.n = _number(node.n, "n")
        self.w = None if node.w is None else _number(node.w, "w")
        self.children: list[Shown] | None = None
        self._provable: bool | None = None

    @property
    def path(self) -> tuple[int, ...]:
        actions, node = [], self
        while node.parent:
            actions.append(node.action)
            node = node.parent
        return tuple(reversed(actions))

    @property
    def root(self) -> "Shown":
        node = self
        while node.parent:
            node = node.parent
        return node

    @property
    def name(self) -> str:
        return f"the node after {', '.join(map(str, self.path))}" if self.parent else "the root"

    @property
    def visited(self) -> "list[Shown]":
        return [child for child in self.children or () if child.n > 0]

    @property
    def passed_down(self) -> float:
        """The children's visits."""
        return sum(child.n for child in self.children or ())

    @property
    def own(self) -> float:
        """The visits that ended here."""
        return self.n - self.passed_down

    def child(self, action: int | None) -> "Shown | None":
        for child in self.children or ():
            if child.action == action:
                return child
        return None

    def walk(self) -> "list[Shown]":
        """This node and all below it, parents first."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children or ())
        return nodes

    def counts(self) -> dict[tuple[int, ...], tuple[float, float | None]]:
        """N and W of each visited node, by its path from this one."""
        entries: list[tuple[tuple[int, ...], Shown]] = [((), self)]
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
        facts = facts_of(self.origin.game)
        below = facts.below[self.state]
        if below.height <= _LOOKAHEAD:
            return True
        if min(below.proofs) > max(self.n, 1) * _ENDS_A_VISIT:
            return False
        if self.children is None:
            return True
        solved = {child.state for child in self.children if child._provable}
        solved.update(s for s in self.row.successors if facts.below[s].height < _LOOKAHEAD)
        wins = any(facts.value(state) * self.row.player > 0 for state in solved)
        return wins or len(solved) == len(set(self.row.successors))


class Reading:
    """`root` is the tree; `shares` says whether one subtree stood in several places."""

    def __init__(self, position: Position, tree: Any) -> None:
        self.root = Shown(position, None, 0, _node(tree))
        self.shares = False
        try:
            self._read(tree)
        except Violation as violation:
            if violation.rule != "tree.shape":
                raise
            shared, cyclic = _topology(tree)
            if cyclic:
                raise Violation(
                    "the tree has a cycle: a node is among its own descendants",
                    "The export follows a link to a parent. Export only children.",
                    rule="tree.shape",
                ) from None
            if not (shared and facts_of(position.game).lines_meet and violation.node != self.root):
                raise
            # A shared Node can carry the action of only one of its parents.
            self.shares = True
            for child in self.root.children or ():
                child.children = None

    def _read(self, tree: Any) -> None:
        pending = [(self.root, tree)]
        seen = set()
        for shown, node in pending:
            if not 0 <= shown.n < math.inf:
                cause = "The count is not set up at 0, or something other than 1 is added to it."
                summary = f"{shown.name} has N={shown.n:g}"
                raise Violation(summary, cause, node=shown, rule="tree.counts")
            if node.children is None:
                continue
            children = _children(node)
            if children and (id(node.children), shown.state) in seen:
                self.shares = True
                continue
            seen.add((id(node.children), shown.state))
            shown.children = []
            untaken = set(shown.row.actions)
            for child in children:
                action = as_action(_node(child).action, "a child's action")
                if action is None or action not in untaken:
                    raise _misshapen(shown, action)
                untaken.remove(action)
                shown.children.append(Shown(shown.origin, shown, action, child))
                pending.append((shown.children[-1], child))
            shown.children.sort(key=lambda child: child.action)


def as_action(value: Any, what: str) -> int | None:
    try:
        if isinstance(value, bool):
            raise TypeError
        return None if value is None else operator.index(value)
    except TypeError:
        raise malformed(f"{what} is {describe(value)}, not an int") from None


def describe(value: object) -> str:
    return f"{quote(repr(value))} ({type(value).__name__})"


def malformed(summary: str) -> Violation:
    cause = "Return an action, or Result(action, Node(action, n, w, [child Nodes]))."
    return Violation(summary, cause, rule="engine.answers")


def _number(value: Any, field: str) -> float:
    try:
        if isinstance(value, str | bytes):
            raise TypeError
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise malformed(f"a node's {field} is {describe(value)}, not a number") from None


def _node(node: Any) -> Any:
    if not (hasattr(node, "n") and all(hasattr(node, x) for x in ("action", "w", "children"))):
        raise malformed(f"the tree holds {describe(node)} where a Node belongs")
    return node


def _children(node: Any) -> list[Any] | tuple[Any, ...]:
    if not isinstance(node.children, list | tuple):
        raise malformed(f"a node's children are {describe(node.children)}, not a list")
    return node.children


def _misshapen(parent: Shown, action: int | None) -> Violation:
    if not parent.row.actions:
        summary = f"{parent.name} is the end of the game, but has a child"
        cause = "Expansion does not test for the end. Add no child where actions() is empty."
    elif action in parent.row.actions:
        summary = f"{parent.name} has two children for action {action}"
        cause = "An expanded action stays among the untried ones. Remove it when adding its child."
    else:
        summary = f"{parent.name} has a child for {action}, but its actions are "
        summary += str(parent.row.actions)
        cause = "A child carries an index, or an action of another state, in place of its own."
    return Violation(summary, cause, node=parent, rule="tree.shape")


def _topology(tree: Any) -> tuple[bool, bool]:
    """Whether some Node has two parents, and whether one is its own descendant."""

    def below(node: Any) -> Iterator[Any]:
        return map(_node, () if node.children is None else _children(node))

    finished: set[int] = set()
    line = {id(tree): below(tree)}
    shared = False
    while line:
        child = next(line[next(reversed(line))], None)
        if child is None:
            finished.add(line.popitem()[0])
        elif id(child) in line:
            return True, True
        elif id(child) in finished:
            shared = True
        else:
            line[id(child)] = below(child)
    return shared, False
