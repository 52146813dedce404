"""What the tree shows of a wrong move. Its cause is fitted elsewhere, to many more games."""

from mctscheck.diagnose.causes import Diagnosis
from mctscheck.observe.trees import ObservedNode
from mctscheck.observe.trials import Misses
from mctscheck.probes.facts import facts_of

_FEW_VISITS = 10
_NARROW = 8


def never_tried(misses: Misses) -> Diagnosis | None:
    """Then the outcomes below the optimal move, and their signs, cannot be the cause."""
    root = misses.answer.root
    if not (root and root.visited) or any(child.action in misses.best for child in root.visited):
        return None
    cause = "stops-too-early" if root.n < misses.iterations / 2 else "action-never-tried"
    return Diagnosis(cause, (f"No optimal move was visited. The root has N={root.n:g}.",))


def explain(rule: str, misses: Misses, usual: str | None) -> Diagnosis:
    root, position = misses.answer.root, misses.answer.position
    if root and root.visited and root.n < misses.iterations / 2:
        return Diagnosis("settles-too-early", (f"The search stopped at N={root.n:g}.",))
    # Built probes come narrow before wide, so the narrow ones have held.
    if rule == "play.win" and not position.is_own and len(position.actions) > _NARROW:
        return Diagnosis("wide-nodes-cut-short")
    if rule == "evaluator.prior":
        if len(facts_of(position.game).best(position.state)) == 1:
            return Diagnosis("priors-never-yield")
        seen = "All moves are worth the same, so the one with the highest prior should lead."
        return Diagnosis("priors-ignored", (seen,))
    if rule == "evaluator.view" and root and any(child.w is not None for child in root.visited):
        return Diagnosis(None, ("W is right, so the estimates enter the tree rightly.",))
    if reply := _helpful_reply(root.child(misses.move) if root else None):
        assert reply.parent
        seen = (
            f"At the opponent's node, {reply.n:,.0f} of {reply.parent.passed_down:,.0f} visits "
            "went to a reply that helps you."
        )
        return Diagnosis(usual, (seen,), reply)
    return Diagnosis(usual)


def _helpful_reply(node: ObservedNode | None) -> ObservedNode | None:
    while node and node.visited:
        favourite = max(node.visited, key=lambda child: child.n)
        opposed = node.mover == -node.tree.root.mover
        helpful = opposed and favourite.action not in node.facts.best(node.state)
        if helpful and favourite.n > max(0.8 * node.passed_down, _FEW_VISITS):
            return favourite
        node = favourite
    return None
