"""Why a lone agent or a planner misses the optimal move of a probe."""

from mctscheck.diagnose.causes import Diagnosis
from mctscheck.observe.trees import ObservedNode
from mctscheck.observe.trials import Misses
from mctscheck.probes.facts import facts_of
from mctscheck_spec.table import Table


def explain(rule: str, misses: Misses) -> Diagnosis | None:
    """None where there is nothing to add to the rule's usual cause."""
    if rule.startswith("solo."):
        return _by_depth(rule, misses)
    if rule == "reward.sum" and _hinges_on_the_last_reward(misses):
        seen = "The optimal move pays only with its last step. Earlier rewards are counted."
        return Diagnosis("last-reward-dropped", (seen,))
    return None


def wrong_proof(misses: Misses) -> Diagnosis | None:
    """For a lone agent that stopped early, exactly where a solver for two would have."""
    root = misses.answer.root
    if not (root and root.visited and root.n < misses.iterations):
        return None
    if any(node.mover != 1 for node in root.walk()):
        return None
    if _proven(root, -1) in (None, _proven(root, 1)):
        return None
    seen = (
        f"The search stopped at N={root.n:g}, where a solver that negates each child's value has "
        "just proven the root."
    )
    return Diagnosis("lone-solver-negates", (seen,), fitted=True)


def _proven(root: ObservedNode, sign: int) -> float | None:
    """What a solver makes of the tree, if it multiplies each child's value by `sign`."""
    proven: dict[ObservedNode, float] = {}
    for node in reversed(root.walk()):
        known = [sign * proven[child] for child in node.visited if child in proven]
        if not node.actions:
            proven[node] = node.facts.game.payoff(node.state)
        elif node.facts.values.greatest in known or len(known) == len(node.actions):
            proven[node] = max(known)
    return proven.get(root)


def _by_depth(rule: str, misses: Misses) -> Diagnosis | None:
    root = misses.answer.root
    best = root.child(min(misses.best)) if root else None
    if rule == "solo.explore":
        # Without a tree, only a move that depends on early luck tells this from a lack of depth.
        if best.n > len(best.actions) if best else len(misses.answers) == misses.trials:
            return Diagnosis(None)
        seen = (f"The optimal move got {best.n:,.0f} of the visits.",) if best else ()
        return Diagnosis("no-exploration", seen)
    if rule == "solo.deepens" and root and any(child.children for child in root.visited):
        depth = max(len(node.path) for node in root.walk() if node.n > 0)
        if depth < root.facts.below(root.state).height:
            seen = (f"After {misses.iterations:,} iterations, the tree is {depth} deep.",)
            return Diagnosis("tree-stops-growing", seen)
        return Diagnosis("tree-too-shallow")
    return None


def _hinges_on_the_last_reward(misses: Misses) -> bool:
    position = misses.answer.position
    table: Table = position.table
    state, action, paid = position.row, min(misses.best), []
    while True:
        paid.append(table.reward(state, action))
        state = table.apply(state, action)
        if not table.actions(state):
            return len(paid) > 2 and not any(paid[:-1]) and not facts_of(table).value(state)
        action = table.actions(state)[0]
