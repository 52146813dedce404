"""Theorems on views, scales and the choice among children."""

import z3

from mctscheck_spec.model.logic import Term
from mctscheck_spec.model.signs import Child
from mctscheck_spec.model.tree import Search
from mctscheck_spec.proofs import mistakes
from mctscheck_spec.proofs.theorem import Argument, Claim, Named, between, is_sign, one_of, theorem

MARK = z3.Int("mark")
C = z3.Real("c")
FIRST, SECOND, THIRD = (
    Child(z3.Int(f"action{i}"), z3.Int(f"n{i}"), z3.Real(f"w{i}"), z3.Real(f"bonus{i}"))
    for i in (1, 2, 3)
)


def _siblings(*children: Child) -> list[Term]:
    """Visited children of one node. The bonus is a function of N, but otherwise unknown."""
    return [
        is_sign(MARK),
        C > 0,
        z3.Distinct(*(child.action for child in children)),
        *(z3.And(c.action >= 0, c.n >= 1, between(-c.n, c.w, c.n), c.bonus >= 0) for c in children),
        *(z3.Implies(a.n == b.n, a.bonus == b.bonus) for a in children for b in children),
    ]


def _of_two_children(given: list[Term], then: Term, ending: str, **shown: Term) -> Claim:
    story = (
        "{mover} to move, c={c}. Action {a1} has N={n1}, W={w1}, bonus {b1}; "
        "action {a2} has N={n2}, W={w2}, bonus {b2}. "
    )
    for place, child in enumerate((FIRST, SECOND), start=1):
        shown |= {f"{key}{place}": term for key, term in zip("anwb", child, strict=True)}
    shown |= {"mover": Named(MARK, {1: "Root player", -1: "Opponent"}), "c": C}
    natural = [
        z3.And(C == 1, child.n <= 4, one_of(child.w, range(-4, 5)), child.bonus * child.n == 1)
        for child in (FIRST, SECOND)
    ]
    return Claim([*_siblings(FIRST, SECOND), *given], then, story + ending, shown, natural)


def _action(takes_first: Term) -> Term:
    return z3.If(takes_first, FIRST.action, SECOND.action)


def _same_choice(model: Search, takes_first: Term, other_way: str) -> Claim:
    own = model.selects(MARK, FIRST, SECOND, C)
    ending = f"The search takes {{own}}, but {other_way} it takes {{other}}."
    return _of_two_children(
        [], own == takes_first, ending, own=_action(own), other=_action(takes_first)
    )


def _first_leads(first: Term, second: Term) -> Term:
    """By these two values, with a tie going to the lower action."""
    return z3.If(first == second, FIRST.action < SECOND.action, first > second)


def _for_mover(w: Term) -> Term:
    return z3.If(MARK == 1, w, -w)


@theorem(
    "sign.negamax",
    "Storing W for the root player and signing it in selection chooses as storing it for each "
    "mover does, whoever moves next.",
    Search,
    mistakes.Cooperative,
    mistakes.DoubleFlip,
    mistakes.FirstPlayersView,
)
def negamax(model: Search) -> Argument:
    # Both totals start at 0. The first claim keeps them in step, and the second uses that.
    root_player, mover, next_mover = z3.Ints("root_player mover next_mover")
    payoff = z3.Real("payoff")
    gain = model.gain(model.outcome(payoff, root_player), model.mark(next_mover, root_player))
    yield Claim(
        [
            *map(is_sign, (root_player, mover, next_mover)),
            between(-1, payoff, 1),
            model.mark(mover, root_player) == MARK,
        ],
        _for_mover(gain) == z3.If(mover == 1, payoff, -payoff),
        "Player {root} is at the root, and player {mover} moves into a node. A playout pays "
        "{payoff} to player 1, yet selection reads it as {read} for player {mover}.",
        {"root": root_player, "mover": mover, "payoff": payoff, "read": _for_mover(gain)},
        [is_sign(payoff), root_player == 1],
    )
    first, second = (_for_mover(c.w) / c.n + C * c.bonus for c in (FIRST, SECOND))
    takes_first = _first_leads(first, second)
    yield _same_choice(model, takes_first, "with totals for the mover")


@theorem(
    "sign.unit-scale",
    "Totals on the 0..1 scale, with c halved, give the same choices.",
    Search,
    mistakes.Cooperative,
)
def unit_scale(model: Search) -> Argument:
    first, second = ((_for_mover(c.w) / c.n + 1) / 2 + C * c.bonus / 2 for c in (FIRST, SECOND))
    takes_first = _first_leads(first, second)
    yield _same_choice(model, takes_first, "on the 0..1 scale")


@theorem(
    "sign.opponent",
    "Of two equally visited children, the opponent selects the one that is worse for the root "
    "player, and the root player the better one.",
    Search,
    mistakes.Cooperative,
)
def opponent(model: Search) -> Argument:
    takes_first = model.selects(MARK, FIRST, SECOND, C)
    yield _of_two_children(
        [FIRST.n == SECOND.n, FIRST.w < SECOND.w],
        takes_first == (MARK == -1),
        "The mover takes {taken}, which is the worse one for the mover.",
        taken=_action(takes_first),
    )


@theorem(
    "sign.flip-keeps-choices",
    "Flipping every W and every mark together changes no choice.",
    Search,
    mistakes.TotalsFlipAlone,
    mistakes.MarksFlipAlone,
)
def flip_keeps_choices(model: Search) -> Argument:
    first, second = (c._replace(w=model.flipped_total(c.w)) for c in (FIRST, SECOND))
    takes_first = model.selects(model.flipped_mark(MARK), first, second, C)
    yield _same_choice(model, takes_first, "after the flip")


@theorem(
    "choice.one-order",
    "Selection ranks the children in one strict order, so the order of storage cannot matter.",
    Search,
    mistakes.TiesByArrival,
)
def one_order(model: Search) -> Argument:
    def selects(child: Child, rival: Child) -> Term:
        return model.selects(MARK, child, rival, C)

    yield _of_two_children(
        [],
        selects(FIRST, SECOND) != selects(SECOND, FIRST),
        "Which is taken depends on which is compared with which.",
    )
    yield _of_two_children(
        [*_siblings(FIRST, SECOND, THIRD), selects(FIRST, SECOND), selects(SECOND, THIRD)],
        selects(FIRST, THIRD),
        "With a third child, the preferences go round in a circle.",
    )


@theorem(
    "choice.most-visited",
    "The final move is the most visited child, and of several the lowest action, whatever their "
    "totals and bonuses.",
    Search,
    mistakes.MoveByMean,
    mistakes.MoveTiesByTotal,
)
def most_visited(model: Search) -> Argument:
    plays_first = model.plays(FIRST, SECOND)
    yield _of_two_children(
        [MARK == 1],
        plays_first == _first_leads(FIRST.n, SECOND.n),
        "The move is {played}.",
        played=_action(plays_first),
    )
