"""scale.*: engines that normalise their values."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from mctscheck.cases import Search
from mctscheck.infer.ranges import Replay, Replayed, replay_ranges
from mctscheck.infer.selection import contradiction
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import Failure, RuleBroken, Unjudged
from mctscheck.observe.tree_diff import continues
from mctscheck.observe.trials import require_no_misses
from mctscheck.rules.probes import to_solve
from mctscheck.rules.registry import on_all, on_each
from mctscheck.rules.reward import misses_by_any_discount
from mctscheck_spec.needs import Need


@dataclass(frozen=True, kw_only=True)
class WrongRange(Failure):
    mistakes: tuple[str, ...]
    """The ids of the causes that reproduce every choice."""


def _small_and_large(subject: Subject) -> list[Search]:
    prefix = "solo" if subject.habits.plays_alone else "play"
    lookahead, explore = (subject.built.play(f"{prefix}.{r}")[0] for r in ("lookahead", "explore"))
    return to_solve(subject, "scales", subject.planning.probes.scales(lookahead, explore))


on_each("scale.alike", _small_and_large, misses_by_any_discount, shrinks=False)(require_no_misses)


def _uneven_games(subject: Subject) -> list[Search]:
    return subject.planning.probes.ranges(fresh=False)


def _replay(subject: Subject, search: Search) -> Replay:
    convention = next(iter(subject.habits.conventions), None)
    if convention is None or convention.since == "the root" or convention.starts:
        raise Unjudged("applies to engines whose W is the sum of the returns below each move")
    budgets = (replace(search, iterations=n) for n in range(1, search.iterations + 1))
    try:
        found = [subject.observer.run(each, edge="move.fallback").root for each in budgets]
    except RuleBroken:  # move.fallback reports trouble at tiny budgets.
        raise Unjudged("applies to engines that can search with a budget of 1") from None
    roots = list(filter(None, found))
    if not all(continues(a, b) and b.passed_down <= a.passed_down + 1 for a, b in pairwise(roots)):
        raise Unjudged(Need.STEPS.value)
    nodes = [node for root in roots for node in root.walk()[1:] if node.n > 0]
    if len(roots) < len(found) or any(n.children is None or n.w is None for n in nodes):
        raise Unjudged("show the whole tree, with each total w")
    return Replay(roots, convention)


def _replayed(subject: Subject, searches: Sequence[Search]) -> Replayed:
    return replay_ranges(
        [_replay(subject, search) for search in searches],
        lambda: [_replay(subject, search) for search in subject.planning.probes.ranges(fresh=True)],
        noisy_root=subject.habits.noisy_root,
    )


@on_all("scale.range", _uneven_games, _replayed, shrinks=False)
def scaled_by_its_range(replayed: Replayed) -> int:
    if not replayed.choices:
        raise Unjudged("applies to UCT and PUCT, with a range that is tracked in a known way")
    if replayed.nearest:
        choice = replayed.nearest.ceiling or replayed.nearest.floor
        raise RuleBroken(
            WrongRange(
                f"no sound range explains the choices, and a known mistake reproduces all "
                f"{replayed.choices:,}",
                details=("With means scaled as MuZero does:", *contradiction(replayed.nearest)),
                node=choice.node.child(choice.taken.action) if choice else None,
                mistakes=replayed.mistakes,
            )
        )
    return replayed.choices
