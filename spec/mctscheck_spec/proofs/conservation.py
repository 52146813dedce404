"""Theorems on what iterations and cancels do to a tree."""

from mctscheck_spec.model.logic import Term, all_of, any_of, choose, implies, negation
from mctscheck_spec.model.tree import IN_BACKUP, NEVER, Search
from mctscheck_spec.proofs import mistakes
from mctscheck_spec.proofs.theorem import Argument, between, same, theorem
from mctscheck_spec.proofs.tree_terms import Look, Statement, Visit
from mctscheck_spec.proofs.trees import in_every_run


def _is_backed_up(before: Look, visit: Visit, after: Look) -> Term:
    old = before.stats
    visited = old._replace(attached=True, n=old.n + 1, w=old.w + before.for_root(visit.worth))
    only_leaf_is_new = implies(after.stats.attached, any_of(old.attached, visit.is_leaf))
    return all_of(same(after.stats, choose(visit.on_path, visited, old)), only_leaf_is_new)


@theorem(
    "sum.visits",
    "Where the game goes on, N is the sum over the children plus one. Only a fresh root lacks "
    "that one: a reused root keeps it.",
    Search,
    mistakes.LeafOnly,
    mistakes.LeafCountedTwice,
    mistakes.AbortedAsDraw,
    mistakes.CountForced,
    mistakes.KeptCountsHalved,
)
def visits(model: Search) -> Argument:
    def always(look: Look) -> Term:
        adds_up = look.stats.n == look.children_n + choose(look.has_own_sample, 1, 0)
        return implies(look.in_play, any_of(look.facts.final, adds_up))

    return in_every_run(model, Statement(always), uses_sums=True)


@theorem(
    "sum.totals",
    "W is N times the reward of the move into the node, plus the discounted sum of the children's "
    "W and the node's own playout. At the game's end it is N times that reward and the payoff.",
    Search,
    mistakes.DoubleFlip,
    mistakes.LeafOnly,
    mistakes.FlipsOnlyTheRoot,
)
def totals(model: Search) -> Argument:
    def always(look: Look) -> Term:
        facts, n = look.facts, look.stats.n
        below = look.for_root(look.children_w) + choose(look.has_own_sample, facts.sample, 0)
        later = choose(facts.final, n * facts.sample, facts.discount * below)
        return implies(look.in_play, look.for_root(look.stats.w) == n * facts.reward + later)

    return in_every_run(model, Statement(always), uses_sums=True)


@theorem(
    "sum.bounded",
    "If every return lies in [-1, 1], |W| never exceeds N.",
    Search,
    mistakes.Unscaled,
    mistakes.CountForced,
)
def bounded(model: Search) -> Argument:
    return in_every_run(
        model, Statement(lambda look: between(-look.stats.n, look.stats.w, look.stats.n))
    )


@theorem(
    "sum.iterations",
    "The iterations that a search reports are those that it backed up, on a fresh or a reused "
    "root.",
    Search,
    mistakes.ReportsRootCount,
    mistakes.LeafOnly,
    mistakes.AbortedAsDraw,
)
def iterations(model: Search) -> Argument:
    def counts(before: Look, visit: Visit, after: Look) -> Term:
        grown = after.stats.n - before.stats.n
        done = choose(visit.reached_backup, 1, 0)
        return implies(before.is_root, all_of(visit.reported == done, grown == done))

    return in_every_run(model, Statement(of_iteration=counts))


@theorem(
    "step.path",
    "An iteration gives each node on its path one visit and the return from there, attaches no "
    "node but its leaf, and changes nothing off its path.",
    Search,
    mistakes.LeafOnly,
    mistakes.DoubleFlip,
    mistakes.EveryNode,
    mistakes.PlayoutKept,
    mistakes.FirstPlayersView,
)
def path(model: Search) -> Argument:
    def backs_up(before: Look, visit: Visit, after: Look) -> Term:
        return implies(visit.cancel == NEVER, _is_backed_up(before, visit, after))

    return in_every_run(model, Statement(of_iteration=backs_up))


@theorem(
    "step.all-or-nothing",
    "A cancel in the descent or the playout leaves every node as it was. A cancel in the backup "
    "leaves the whole iteration.",
    Search,
    mistakes.EarlyAttach,
    mistakes.AbortedAsDraw,
    mistakes.CancelledPlayoutBackedUp,
    mistakes.BegunBackupDropped,
)
def all_or_nothing(model: Search) -> Argument:
    def is_whole(before: Look, visit: Visit, after: Look) -> Term:
        return all_of(
            implies(negation(visit.reached_backup), same(after.stats, before.stats)),
            implies(visit.cancel == IN_BACKUP, _is_backed_up(before, visit, after)),
        )

    return in_every_run(model, Statement(of_iteration=is_whole))


@theorem(
    "step.no-empty-child",
    "Every attached child has N >= 1, with a cancel in any phase, so UCT never divides by zero.",
    Search,
    mistakes.EarlyAttach,
)
def no_empty_child(model: Search) -> Argument:
    def always(look: Look) -> Term:
        is_child = all_of(look.stats.attached, negation(look.is_root))
        return look.stats.n >= choose(is_child, 1, 0)

    return in_every_run(model, Statement(always))
