"""solver.*: the values that an engine claims to have proven."""

from mctscheck.observe.failures import broken
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_each

_ROUNDING = 1e-3


@on_each("solver.values", probes.proofs, observe.root)
def values(root: ObservedNode) -> int:
    proven = [node for node in reversed(root.walk()) if node.proven is not None]
    for node in proven:
        value = node.facts.known_value(node.state)
        if value is not None and not abs((node.proven or 0) - value) <= _ROUNDING:
            summary = (
                f"{node.name} is marked as proven {node.proven:+g} for player +1, but its value "
                f"is {value:+g}"
            )
            raise broken(summary, node=node)
    return bool(proven)


@on_each("solver.climbs", probes.proofs, observe.root)
def climbs(root: ObservedNode) -> int:
    """The root needs no mark, and neither does a draw: many solvers prove only wins and losses."""
    judged = 0
    # Where lines meet, a child can be proven through another parent.
    for node in [] if root.facts.lines_meet and root.tree.shares else root.walk()[1:]:
        outcomes = [_outcome(child) for child in node.children or ()]
        all_lose = bool(outcomes) and outcomes == ["loss"] * len(node.actions)
        if "win" in outcomes or all_lose:
            judged = 1
            if node.proven is None:
                reason = (
                    "all its moves are proven to lose" if all_lose else "a move is proven to win"
                )
                raise broken(f"{node.name} is not marked as proven, though {reason}", node=node)
    return judged


@on_each("solver.move", probes.proofs, observe.root, observe.move)
def move(root: ObservedNode, action: int | None) -> int:
    outcomes = {child.action: _outcome(child) for child in root.children or ()}
    if action not in root.facts.best(root.state):
        won = [other for other, outcome in outcomes.items() if outcome == "win"]
        if won or (action is not None and outcomes.get(action) == "loss"):
            reason = f"{won[0]} is proven to win" if won else "it is proven to lose, and not all do"
            raise broken(f"the move is {action}, though {reason}", node=root.child(action) or root)
    return any(outcomes.values())


def _outcome(child: ObservedNode) -> str | None:
    """What the engine has proven of a move, for the player who would make it."""
    if child.proven is None or not (child.parent and child.parent.mover):
        return None
    return child.facts.values.outcome(child.parent.mover, child.proven)
