"""play.*: the engine's moves, beside the oracle's."""

from collections.abc import Callable

from mctscheck.cases import Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.facts import facts_of
from mctscheck.checks.registry import on_each
from mctscheck.checks.trials import Misses, misses, probes_of
from mctscheck.checks.violation import Violation
from mctscheck_oracle import random_play

Explain = Callable[[Misses], Violation]

_FEW_VISITS = 10
COOPERATIVE = (
    "Selection maximises the root player's value at every level. Negate it where the opponent "
    "moves, in selection or in the backup but not in both."
)


def finds_best(rule: str, screen: int = 1) -> Callable[[Explain], Explain]:
    """Register `rule`: on its probes the move must be optimal. The function explains a failure."""

    def register(explain: Explain) -> Explain:
        @on_each(rule, lambda bench: probes_of(bench, rule, bench.probes.play(rule)), shrinks=False)
        def judge(bench: Bench, probe: Search) -> int:
            facts, state = facts_of(probe.position.game), probe.position.state
            # Without its opponent, a probe may no longer be one that sound engines solve.
            if bench.alone and rule.startswith("play.") and facts.below[state].height > 1:
                return 0
            best = facts.best(state)
            if missed := misses(bench, probe, best, screen):
                raise _never_tried(missed) or explain(missed)
            return 1

        return explain

    return register


@finds_best("play.win")
def win(missed: Misses) -> Violation:
    position = missed.answer.position
    if _chosen_value(missed) == 0:
        return missed.violation("A win in one is scored no higher than a draw.", signature="draw")
    if len(position.actions) > 3 and not position.origin:
        return missed.violation(
            "Narrow nodes are right, so some actions of a wide one are never tried or never chosen."
        )
    cause = "The outcome's sign, or the choice of the final move, is wrong."
    if position.mover < 0 and not position.origin:
        cause = "It is right as player +1. payoff() is for player +1: negate it for player -1."
    return missed.violation(cause, signature="inverted")


@finds_best("play.opponent")
def opponent(missed: Misses) -> Violation:
    position, tree = missed.answer.position, missed.answer.tree
    facts = facts_of(position.game)
    node = tree.child(missed.move) if tree else None
    while node and node.visited:
        favourite = max(node.visited, key=lambda child: child.n)
        opposed = node.row.player == -position.mover
        helpful = opposed and favourite.action not in facts.best(node.state)
        if helpful and favourite.n > max(0.8 * node.passed_down, _FEW_VISITS):
            violation = missed.violation(
                COOPERATIVE,
                f"At the opponent's node, {favourite.n:,.0f} of {node.passed_down:,.0f} visits "
                "went to the reply that is best for YOU.",
            )
            violation.node, violation.signature = favourite, "cooperative"
            return violation
        node = favourite
    if _random_play_misleads(missed):
        return missed.violation(
            "The opponent is taken to reply at random: the tree does not grow, or does not choose, "
            "where the opponent moves."
        )
    if len(missed.answers) < missed.trials:
        return missed.violation(None, "The move depends on the seed, as if early luck decided it.")
    return missed.violation(
        COOPERATIVE,
        "The move pays only if the opponent helps: even random replies refute it.",
        signature="cooperative",
    )


@finds_best("play.draw")
def draw(missed: Misses) -> Violation:
    position = missed.answer.position
    if facts_of(position.game).below[position.state].height > 1:
        return missed.violation(None, "A draw that is one move away is ranked rightly.")
    mistaken = "a win" if _chosen_value(missed) == 0 else "a loss"
    return missed.violation(
        f"A draw counts as {mistaken}. Back up 0 for it on the -1..1 scale, or 0.5 on 0..1.",
        signature="draw",
    )


@finds_best("play.lookahead", screen=2)
def lookahead(missed: Misses) -> Violation:
    if _random_play_misleads(missed):
        return missed.violation(
            "The tree does not grow deep enough, or its choices do not follow its statistics.",
            "Random playouts favour the chosen move; only the tree can show that they mislead.",
        )
    return missed.violation(
        "Below the root, your own moves are chosen against you. The sign must follow who moves."
    )


@finds_best("play.explore", screen=6)
def explore(missed: Misses) -> Violation:
    violation = missed.violation(
        "A move that starts badly is not tried again: the exploration bonus is missing, tiny, or "
        "takes the logarithm of the child's visits in place of the parent's."
    )
    tree = missed.answer.tree
    best = tree.child(min(missed.best)) if tree else None
    if best and best.n > missed.iterations / 10:
        return missed.violation(None, "The optimal move is visited often, yet does not get ahead.")
    if best:
        violation.evidence = (f"The optimal move got {best.n:,.0f} of the visits.",)
    if len(missed.answers) < missed.trials or not _random_play_misleads(missed):
        violation.signature = "greedy"
    return violation


@finds_best("play.converge")
def converge(missed: Misses) -> Violation:
    return missed.violation(None, "Sound engines solve this position at a far smaller budget.")


@finds_best("play.extra-turn")
def extra_turn(missed: Misses) -> Violation:
    return missed.violation("The sign flips at every ply. Take it from game.player(state).")


@finds_best("play.graded")
def graded(missed: Misses) -> Violation:
    return missed.violation(
        "Payoffs are reduced to win, draw and loss, or any proven gain is taken for a win."
    )


def _never_tried(missed: Misses) -> Violation | None:
    """Then the outcomes below the optimal move, and their signs, cannot be the cause."""
    tree = missed.answer.tree
    if not (tree and tree.visited) or any(child.action in missed.best for child in tree.visited):
        return None
    evidence = "No optimal move was visited."
    if tree.n < missed.iterations / 2:
        return missed.violation(f"The search stops too early: the root has N={tree.n:g}.", evidence)
    return missed.violation(
        "An action is never tried: expansion leaves it out, or an unvisited child scores too low.",
        evidence,
    )


def _chosen_value(missed: Misses) -> float:
    position = missed.answer.position
    return facts_of(position.game).value(position.after(missed.move or 0).state)


def _random_play_misleads(missed: Misses) -> bool:
    position = missed.answer.position
    expected = random_play(position.game)
    chosen, *best = (
        position.mover * expected[position.after(action).state]
        for action in (missed.move or 0, *missed.best)
    )
    return chosen >= max(best)
