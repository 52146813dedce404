"""rollout.*: what an engine asks of the game."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import isclose
from typing import Any

from mctscheck.adapters.board import Board
from mctscheck.cases import Position, Search
from mctscheck.infer.conventions import Convention
from mctscheck.infer.subject import Subject
from mctscheck.observe.answers import Answer
from mctscheck.observe.failures import RuleBroken, Symptom, Unjudged, broken
from mctscheck.observe.playouts import Playouts, first_sampled, unsteered_playouts
from mctscheck.observe.samples import PICK_TESTS, too_alike, uneven, unlike_random_play
from mctscheck.observe.statistics import mean_margin
from mctscheck.observe.trees import ObservedNode
from mctscheck.probes.built import PLAYOUT_FREE_PLIES
from mctscheck.probes.facts import facts_of
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import Script, on_each
from mctscheck.rules.scripts import cancels_everywhere
from mctscheck.text import counted
from mctscheck_spec.needs import Need

_TELLING_PICKS = 300
_HARDLY_FADED = 0.995


@on_each("rollout.legal", probes.trees, observe.answer)
def legal(answer: Answer) -> int:
    """The game itself refuses an illegal call, so this only says whether any call was seen."""
    if not answer.calls:
        raise Unjudged("play through the methods of `game`, so that the calls can be seen")
    return 1


def _tiny_then_all(subject: Subject) -> Iterator[Search]:
    # Building the other probes takes searches, which a spoilt board would break.
    yield subject.probes.survey[0]
    yield from subject.probes.trees


def _cancels(subject: Subject) -> Iterator[Script]:
    if Need.CANCEL in subject.harness.engine.offers:
        yield from cancels_everywhere(subject, [])


def _boards(subject: Subject, search: Search) -> list[Board[Any]]:
    game = subject.harness.watch(search.position.game)
    try:
        subject.observer.run(search)
    except RuleBroken:
        # A board that one iteration leaves changed makes the next one go wrong.
        with suppress(RuleBroken):
            subject.observer.run(Search(search.position, 1, search.seed), edge="move.fallback")
        if game.misuse or all(len(board.line) == 1 for board in game.boards):
            raise
    return game.boards


@on_each(
    "rollout.restores", _tiny_then_all, _boards, lambda _, search: search.position, scripts=_cancels
)
def restores(boards: list[Board[Any]], position: Position, lines: Sequence[list[int]] = ()) -> int:
    """`lines` are those of the boards that were out before the search."""
    for index, board in enumerate(boards):
        before = lines[index] if index < len(lines) else board.line[:1]
        if board.line != before:
            moves = counted(abs(len(board.line) - len(before)), "move")
            summary = f"the board is left {moves} from where it was"
            raise broken(summary, position=position, rule="rollout.restores")
    return bool(boards)


def _playout_games(subject: Subject) -> list[Search]:
    if "evaluator" in subject.declared.supports or subject.declared.horizon == 0:
        raise Unjudged("applies to engines that score leaves by playouts")
    games, played = subject.probes.playouts(), subject.observer.as_played
    if subject.declared.horizon:
        games = [each for each in games if _height(played(each)) == _height(each)]
        if not games:
            raise Unjudged("applies to engines whose horizon is beyond the reach of a small tree")
    return games


def _height(search: Search) -> float:
    return facts_of(search.position.game).below(search.position.state).height


@lru_cache(maxsize=1)
def _playouts(subject: Subject, search: Search) -> list[Playouts]:
    habits, height = subject.habits, _height(search)
    if habits.merges_lines and not habits.varies and search.iterations >= height:
        # Such a tree gets deep fast, and in one long search it would steer the counted choices.
        raise Unjudged("use the seed, so that many short searches can be compared")
    runs = unsteered_playouts(subject.observer, search, varies=habits.varies)
    subject.harness.risk.add_tests(PICK_TESTS + len({e for run in runs for e in run.ends or ()}))
    return runs


def _ends_were_seen(runs: list[Playouts]) -> bool:
    asked = sum(run.answer.case.searches[0].iterations for run in runs)
    return sum(len(run.ends or ()) for run in runs) >= asked / 2


def _conventions_if_needed(subject: Subject, search: Search) -> Sequence[Convention]:
    """Finding them takes searches, and W is read only where the game calls tell nothing."""
    return [] if _ends_were_seen(_playouts(subject, search)) else observe.conventions(subject)


@on_each("rollout.uniform", _playout_games, _playouts, _conventions_if_needed, shrinks=False)
def uniform(runs: list[Playouts], conventions: Sequence[Convention]) -> int:
    ends = [end for run in runs for end in run.ends or ()]
    picks = [pick for run in runs for pick in run.picks]
    if summary := uneven(picks):
        raise broken(summary, statistical=True)
    if not facts_of(runs[0].answer.position.game).random_play:
        return len(picks) >= _TELLING_PICKS
    if _ends_were_seen(runs):
        table = runs[0].answer.position.table
        if summary := unlike_random_play(table, ends):
            raise broken(summary, statistical=True)
        if summary := too_alike(table, [run.ends or [] for run in runs]):
            raise broken(summary, Symptom.PLAYOUTS_ALIKE, statistical=True)
        return 1
    if runs[0].answer.calls > PLAYOUT_FREE_PLIES and not ends and runs[0].ends is not None:
        raise broken("no playout reached the end of the game", Symptom.PLAYOUTS_NEVER_END)
    if not conventions:
        raise Unjudged("call the game's methods in playouts, or show the tree with its totals")
    if conventions[0].discount < _HARDLY_FADED:
        raise Unjudged("call the game's methods in playouts: a discount fades their mean")
    return _require_uniform_mean([run.answer for run in runs], conventions[0])


def _require_uniform_mean(answers: list[Answer], convention: Convention) -> int:
    """For an engine whose calls cannot be seen: its samples must average what random play does."""
    expected = facts_of(answers[0].position.game).random_play
    excess = samples = 0.0
    for root in filter(None, (answer.root for answer in answers)):
        held: list[tuple[ObservedNode, float, list[ObservedNode]]]
        if root.facts.below(root.state).height > PLAYOUT_FREE_PLIES and all(
            isclose(expected[child.state], expected[root.state], abs_tol=1e-9)
            for child in root.walk()
        ):
            # Every node is as good as the next, so it does not matter which were chosen.
            held = [(child, child.n, []) for child in root.visited]
        else:
            held = [(child, 1.0, child.visited) for child in first_sampled(root)]
        for child, count, below in held:
            if (total := convention.total(child)) is not None:
                total -= sum(convention.total(each) or 0 for each in below)
                excess, samples = excess + total - count * expected[child.state], samples + count
    if samples and abs(excess / samples) > mean_margin(samples):
        summary = f"the playouts' mean for player +1 is {excess / samples:+.2f} from uniform play's"
        raise broken(summary, statistical=True)
    return bool(samples)
