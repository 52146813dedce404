"""Reading what an engine returns. Anything that is no move or no tree of the game is refused."""

import math
import operator
from collections.abc import Iterator
from typing import Any

from mctscheck.adapters.tracebacks import quote
from mctscheck.cases import Position
from mctscheck.observe.failures import RuleBroken, Symptom, broken
from mctscheck.observe.trees import ObservedNode, ObservedTree, Statistics
from mctscheck.probes.facts import Facts, facts_of
from mctscheck.subgames import Subgame


def tree_at(position: Position, exported: Any, *, sampled: bool = False) -> ObservedTree:
    return read_tree(facts_of(position.game), position.state, exported, position, sampled=sampled)


def read_tree(
    facts: Facts,
    state: Any,
    exported: Any,
    position: Position | None = None,
    *,
    sampled: bool = False,
) -> ObservedTree:
    """Lay the `Node`s that an engine exported over the game, from `state` on."""
    tree = ObservedTree(facts, state, _statistics(exported), position, sampled=sampled)
    try:
        _read_below(tree, exported)
        if tree.shares and isinstance(facts.game, Subgame) and _topology(exported)[1]:
            raise broken("", rule="tree.shape")
    except RuleBroken as error:
        if error.failure.rule != "tree.shape":
            raise
        shared, cyclic = _topology(exported)
        if cyclic:
            summary = "the tree has a cycle: a node is among its own descendants"
            raise broken(summary, Symptom.CYCLE, rule="tree.shape") from None
        if not (shared and facts.lines_meet and error.failure.node != tree.root):
            raise
        # A shared Node can carry the action of only one of its parents, so below the root's
        # children nothing can be trusted to be in its place.
        tree.shares = True
        for child in tree.root.children or ():
            child.children = None
    return tree


def move_in(returned: object, position: Position) -> int | None:
    """An engine may answer with a Result, or with its move alone."""
    move = getattr(returned, "action", returned)
    if position.is_own and not hasattr(returned, "tree"):
        move = returned  # An own game's action may itself have a field called `action`.
    return as_action(move, "the move", position.game, position.state)


def line_in(returned: object, position: Position) -> tuple[int, ...] | None:
    """A sampler's best line, as far as the game goes."""
    if (given := getattr(returned, "line", None)) is None or not hasattr(returned, "tree"):
        return None
    if not isinstance(given, list | tuple):
        raise malformed(f"the line is {describe(given)}, not a list of actions")
    line: list[int] = []
    for step in given:
        if not position.actions:
            break
        if (action := as_action(step, "a step of the line", position.game, position.state)) is None:
            raise malformed("the line holds None. Leave out the root's action")
        line.append(action)
        position = position.after(action) if action in position.actions else position
    return tuple(line)


def value_in(returned: object) -> float | None:
    value = getattr(returned, "value", None) if hasattr(returned, "tree") else None
    return None if value is None else _number(value, "the line's value")


def as_action(value: Any, what: str, game: object = None, state: Any = None) -> int | None:
    """An own game's action is whatever that game lists at `state`; any other is an int."""
    if isinstance(game, Subgame):
        return game.rules.number(state, value)
    try:
        if isinstance(value, bool):
            raise TypeError
        return None if value is None else operator.index(value)
    except TypeError:
        raise malformed(f"{what} is {describe(value)}, not an int") from None


def require_legal(position: Position, action: int | None) -> None:
    if action not in position.actions:
        raise broken(
            f"the move is {action}, but the legal actions are {position.actions}",
            Symptom.NO_MOVE if action is None else Symptom.PLAIN,
            position=position,
            rule="move.legal",
        )


def describe(value: object) -> str:
    return f"{quote(repr(value))} ({type(value).__name__})"


def malformed(summary: str) -> RuleBroken:
    return broken(summary, Symptom.MALFORMED_ANSWER, rule="engine.answers")


def _read_below(tree: ObservedTree, exported: Any) -> None:
    pending = [(tree.root, exported)]
    game, seen = tree.facts.game, set()
    for observed, node in pending:
        if not 0 <= observed.n < math.inf:
            summary = f"{observed.name} has N={observed.n:g}"
            raise broken(summary, Symptom.IMPOSSIBLE_COUNT, node=observed, rule="tree.counts")
        if node.children is None:
            continue
        children = _children(node)
        # A line does not say which position it reaches, so there one list is taken for one.
        key = id(node.children), None if isinstance(game, Subgame) else observed.state
        if children and key in seen:
            tree.shares = True
            continue
        seen.add(key)
        observed.children = []
        if tree.sampled:
            # An end may absorb further draws. One Node that is listed twice is one child.
            children = list({id(c): c for c in children}.values()) if observed.actions else ()
        untaken = set(observed.actions if children else ())
        for child in children:
            action = as_action(_node(child).action, "a child's action", game, observed.state)
            if action is None or action not in untaken:
                raise _misshapen(observed, action)
            if not tree.sampled:
                untaken.remove(action)
            observed.children.append(ObservedNode(tree, observed, action, *_statistics(child)))
            pending.append((observed.children[-1], child))
        if not tree.sampled:
            observed.children.sort(key=lambda child: child.action)


def _statistics(node: Any) -> Statistics:
    n, proven = _number(_node(node).n, "a node's n"), getattr(node, "proven", None)
    w = None if node.w is None else _number(node.w, "a node's w")
    if isinstance(proven, bool):
        raise malformed(f"a node's proven is {proven}. Give the value for player +1, or None")
    return n, w, None if proven is None else _number(proven, "a node's proven")


def _number(value: Any, what: str) -> float:
    try:
        if isinstance(value, str | bytes):
            raise TypeError
        return float(value)
    except TypeError, ValueError, OverflowError:
        raise malformed(f"{what} is {describe(value)}, not a number") from None


def _node(node: Any) -> Any:
    try:
        _ = node.n, node.action, node.w, node.children
    except AttributeError:
        raise malformed(f"the tree holds {describe(node)} where a Node belongs") from None
    return node


def _children(node: Any) -> list[Any] | tuple[Any, ...]:
    if not isinstance(node.children, list | tuple):
        raise malformed(f"a node's children are {describe(node.children)}, not a list")
    return node.children


def _misshapen(parent: ObservedNode, action: int | None) -> RuleBroken:
    if not parent.actions:
        symptom, what = Symptom.CHILD_OF_AN_END, "is the end of the game, but has a child"
    elif action in parent.actions:
        symptom, what = Symptom.TWIN_CHILDREN, f"has two children for action {action}"
    else:
        what = f"has a child for {action}, but its actions are {parent.actions}"
        symptom = Symptom.ILLEGAL_CHILD
    return broken(f"{parent.name} {what}", symptom, node=parent, rule="tree.shape")


def _topology(exported: Any) -> tuple[bool, bool]:
    """Whether some Node has two parents, and whether one is its own descendant."""

    def below(node: Any) -> Iterator[Any]:
        return map(_node, () if node.children is None else _children(node))

    finished: set[int] = set()
    line = {id(exported): below(exported)}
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
