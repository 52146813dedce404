"""Why an engine misses the optimal move of a probe."""

from collections.abc import Callable

from mctscheck.cases import Position
from mctscheck.diagnose.causes import Diagnosis
from mctscheck.observe.trials import Misses
from mctscheck.probes.facts import facts_of

_FEW_VISITS = 10
_BEYOND_A_SMALL_TREE = 10


def explain(rule: str, misses: Misses) -> Diagnosis | None:
    """None where there is nothing to add to the rule's usual cause."""
    if rule in _BY_ESTIMATES:
        return _BY_ESTIMATES[rule](misses)
    if misses.answer.position.is_own:
        return _never_tried(misses) or _on_a_found_position(misses)
    return _never_tried(misses) or (_BY_PLAY[rule](misses) if rule in _BY_PLAY else None)


def explain_weak_play(position: Position) -> Diagnosis:
    """This names only the phase: many mistakes play weakly in the same way."""
    facts, state = facts_of(position.game), position.state
    ends_are_far = facts.below(state).height > _BEYOND_A_SMALL_TREE
    return Diagnosis("leaf-values-mislead" if ends_are_far else "slow-to-refute")


def _never_tried(misses: Misses) -> Diagnosis | None:
    """Then the outcomes below the optimal move, and their signs, cannot be the cause."""
    root = misses.answer.root
    if not (root and root.visited) or any(child.action in misses.best for child in root.visited):
        return None
    cause = "stops-too-early" if root.n < misses.iterations / 2 else "action-never-tried"
    return Diagnosis(cause, (f"No optimal move was visited. The root has N={root.n:g}.",))


def _on_a_found_position(misses: Misses) -> Diagnosis:
    """A built probe leaves one way to miss it. A found one leaves several, so it tells less."""
    position, facts = misses.answer.position, facts_of(misses.answer.position.game)

    def with_help(action: int) -> float:
        ends = facts.below(position.after(action).state)[:2]
        return max(facts.values.for_player(position.mover, end) for end in ends)

    if 0 in (_worth(misses, misses.move), _worth(misses, min(misses.best))):
        return Diagnosis(None)  # A wrong sign and a misranked draw would both choose this.
    ends = any(not position.after(action).actions for action in misses.best)
    if ends or with_help(misses.move) < max(map(with_help, misses.best)):
        return Diagnosis("sign-or-final-move")
    return _helpful_opponent(misses) or Diagnosis(None)


def _win(misses: Misses) -> Diagnosis:
    position = misses.answer.position
    if _worth(misses, misses.move) == 0:
        return Diagnosis("win-as-draw", decisive=True)
    # Built probes come narrow before wide, and player +1 before -1, so the easier ones have held.
    if len(position.actions) > 3:
        return Diagnosis("wide-nodes-cut-short")
    second_seat = position.mover < 0
    return Diagnosis("wrong-in-second-seat" if second_seat else "sign-or-final-move")


def _helpful_opponent(misses: Misses) -> Diagnosis | None:
    root = misses.answer.root
    node = root.child(misses.move) if root else None
    while node and node.visited:
        favourite = max(node.visited, key=lambda child: child.n)
        opposed = node.mover == -misses.answer.position.mover
        helpful = opposed and favourite.action not in node.facts.best(node.state)
        if helpful and favourite.n > max(0.8 * node.passed_down, _FEW_VISITS):
            seen = (
                f"At the opponent's node, {favourite.n:,.0f} of {node.passed_down:,.0f} visits "
                "went to the reply that is best for YOU."
            )
            return Diagnosis("cooperative-opponent", (seen,), favourite, decisive=True)
        node = favourite
    return None


def _opponent(misses: Misses) -> Diagnosis:
    if seen_in_the_tree := _helpful_opponent(misses):
        return seen_in_the_tree
    if _random_play_misleads(misses):
        return Diagnosis("random-opponent")
    if len(misses.answers) < misses.trials:
        return Diagnosis(None, ("The move depends on the seed, as if early luck decided it.",))
    seen = "The move pays only if the opponent helps: even random replies refute it."
    return Diagnosis("cooperative-opponent", (seen,), decisive=True)


def _draw(misses: Misses) -> Diagnosis:
    position = misses.answer.position
    if facts_of(position.game).below(position.state).height > 1:
        return Diagnosis(None, ("A draw that is one move away is ranked rightly.",))
    cause = "draw-as-win" if _worth(misses, misses.move) == 0 else "draw-as-loss"
    return Diagnosis(cause, decisive=True)


def _lookahead(misses: Misses) -> Diagnosis:
    if not _random_play_misleads(misses):
        return Diagnosis("own-moves-minimised")
    seen = "Random playouts favour the chosen move; only the tree can show that they mislead."
    return Diagnosis("tree-too-shallow", (seen,))


def _explore(misses: Misses) -> Diagnosis:
    root = misses.answer.root
    best = root.child(min(misses.best)) if root else None
    if best and best.n > misses.iterations / 10:
        return Diagnosis(None, ("The optimal move is visited often, yet does not get ahead.",))
    seen = (f"The optimal move got {best.n:,.0f} of the visits.",) if best else ()
    by_luck = len(misses.answers) < misses.trials or not _random_play_misleads(misses)
    return Diagnosis("no-exploration", seen, decisive=by_luck)


def _converge(_: Misses) -> Diagnosis:
    return Diagnosis(None, ("Sound engines solve this position at a far smaller budget.",))


def _estimates(misses: Misses) -> Diagnosis:
    root = misses.answer.root
    if root and any(child.w is not None for child in root.visited):
        return Diagnosis("totals-are-right")  # They were judged before the move was.
    return Diagnosis("estimate-in-wrong-view", decisive=True)


def _priors(misses: Misses) -> Diagnosis:
    position = misses.answer.position
    if len(facts_of(position.game).best(position.state)) == 1:
        return Diagnosis("priors-never-yield")
    seen = "All moves are worth the same, so the one with the highest prior should lead."
    return Diagnosis("priors-ignored", (seen,))


def _worth(misses: Misses, action: int, *, at_random: bool = False) -> float:
    position = misses.answer.position
    return facts_of(position.game).worth(position.state, action, at_random=at_random)


def _random_play_misleads(misses: Misses) -> bool:
    chosen, *best = (_worth(misses, a, at_random=True) for a in (misses.move, *misses.best))
    return chosen >= max(best)


_BY_PLAY: dict[str, Callable[[Misses], Diagnosis]] = {
    "play.win": _win,
    "play.opponent": _opponent,
    "play.draw": _draw,
    "play.lookahead": _lookahead,
    "play.explore": _explore,
    "play.converge": _converge,
}
_BY_ESTIMATES = {"evaluator.view": _estimates, "evaluator.prior": _priors}
