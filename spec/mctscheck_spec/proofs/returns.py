"""The theorem on rewards and discounts. Every value is for player +1."""

from collections.abc import Sequence
from math import prod

import z3

from mctscheck_spec.model.logic import Term, choose
from mctscheck_spec.model.returns import Playout, Returns
from mctscheck_spec.proofs.theorem import Argument, Claim, Lemma, between, one_of, theorem

_DISCOUNT, _PAYOFF = z3.Reals("discount payoff")


def worth_of_line(rewards: Sequence[Term], payoff: Term, discount: Term) -> Term:
    """The specification: r0 + g*r1 + ... + g**(T-1) * (r_last + payoff)."""
    weights = [prod([discount] * moves) for moves in range(len(rewards))]
    return sum(w * r for w, r in zip(weights, rewards, strict=True)) + weights[-1] * payoff


class DiscountsItsOwnReward(Returns):
    mistake = "the backup discounts a move's own reward too"

    def step_back(self, reward: Term, ends: Term, later: Term, discount: Term) -> Term:
        return super().step_back(discount * reward, ends, later, discount)


class BacksUpFromTheRoot(Returns):
    mistake = "the backup runs from the root down"

    def along(
        self, in_tree: Sequence[Term], in_playout: Sequence[Term], payoff: Term, discount: Term
    ) -> list[Term]:
        return super().along(in_tree[::-1], in_playout, payoff, discount)[::-1]


class DropsTheLastReward(Returns):
    mistake = "the playout drops its last reward"

    def play(
        self, playout: Playout, reward: Term, ends: Term, payoff: Term, discount: Term
    ) -> Playout:
        return super().play(playout, choose(ends, 0, reward), ends, payoff, discount)


class UndiscountedPlayout(Returns):
    mistake = "the playout is not discounted"

    def play(
        self, playout: Playout, reward: Term, ends: Term, payoff: Term, discount: Term
    ) -> Playout:
        return super().play(playout, reward, ends, payoff, 1)


@theorem(
    "backup.discounted",
    "A playout and its backup give each move in the tree the worth of the line from there: "
    "r0 + g*r1 + ... + g**(T-1) * (r_last + payoff).",
    Returns,
    DiscountsItsOwnReward,
    BacksUpFromTheRoot,
    DropsTheLastReward,
    UndiscountedPlayout,
)
def discounted(model: Returns) -> Argument:
    for in_tree, in_playout in ((1, 0), (2, 0), (1, 1), (2, 3)):
        yield _of_a_line(model, in_tree, in_playout)
    yield from _at_any_length(model)


def _of_a_line(model: Returns, in_tree: int, in_playout: int) -> Claim:
    rewards = z3.Reals([f"reward{move}" for move in range(in_tree + in_playout)])
    found = model.along(rewards[:in_tree], rewards[in_tree:], _PAYOFF, _DISCOUNT)
    wanted = [worth_of_line(rewards[move:], _PAYOFF, _DISCOUNT) for move in range(in_tree)]
    return Claim(
        [between(0, _DISCOUNT, 1)],
        z3.And(*(a == b for a, b in zip(found, wanted, strict=True))),
        "With g={g}, the moves in the tree pay {tree}, those of the playout {playout}, and the end "
        "{payoff}. The backup adds {found}, where the lines are worth {wanted}.",
        {"tree": rewards[:in_tree], "playout": rewards[in_tree:], "payoff": _PAYOFF}
        | {"g": _DISCOUNT, "found": found, "wanted": wanted},
        [_DISCOUNT == 0.5, *(one_of(term, (0, 1)) for term in (_PAYOFF, *rewards))],
    )


def _at_any_length(model: Returns) -> Argument:
    """Move k pays `reward`. `power` is g**k, and `earlier` the formula's first k terms."""
    reward, power, earlier, later, whole = z3.Reals("reward power earlier later whole")
    with_this_move = earlier + power * reward

    # Forwards: after k moves, a playout holds the first k terms and the weight g**k.
    yield Lemma([], z3.BoolVal(Playout() == (0, 1)), "a playout's start")
    on = model.play(Playout(earlier, power), reward, False, _PAYOFF, _DISCOUNT)
    yield Lemma([], z3.And(on.total == with_this_move, on.weight == power * _DISCOUNT), "a playout")
    end = model.play(Playout(earlier, power), reward, True, _PAYOFF, _DISCOUNT)
    yield Lemma([], end.total == with_this_move + power * _PAYOFF, "a playout's end")

    # Backwards: the first k terms, plus g**k times move k's return, make the whole line's worth.
    # At k = 0 that is the statement, and every move is move 0 of its own line.
    last = model.step_back(reward, True, _PAYOFF, _DISCOUNT)
    given = [whole == with_this_move + power * _PAYOFF]
    yield Lemma(given, earlier + power * last == whole, "the last move's backup")
    inner = model.step_back(reward, False, later, _DISCOUNT)
    given = [whole == with_this_move + power * _DISCOUNT * later]
    yield Lemma(given, earlier + power * inner == whole, "a backup")
