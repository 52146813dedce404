"""Which steps an engine can take where it stands, and taking them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from mctscheck.cases import Operation, Search, Step
from mctscheck.infer.subject import Subject
from mctscheck.live import committing, moving, racing_cancels, racing_commits, searching
from mctscheck.live.cancelling import require_one_answer
from mctscheck.live.opening import open_engine
from mctscheck.live.session import Session
from mctscheck.observe.failures import RuleBroken
from mctscheck_spec.game import CHANCE
from mctscheck_spec.needs import Need


def _goes_on(session: Session) -> bool:
    return bool(session.position.actions)


def _player_moves(session: Session) -> bool:
    return _goes_on(session) and session.position.mover != CHANCE


def _is_at_start(session: Session) -> bool:
    """A race makes its own engines, at the start."""
    return _player_moves(session) and session.position == session.start.position


def _converges(session: Session) -> bool:
    fair = _player_moves(session) and searching.can_converge(session.position)
    return fair and not session.subject.declared.samples


class _Kind(NamedTuple):
    take: Callable[[Session, Step], None]
    possible: Callable[[Session], bool]
    needs: tuple[Need, ...] = ()
    moves: bool = False
    """It needs some way to tell the engine of a move: reuse or versions."""


_KINDS: dict[Operation, _Kind] = {
    "search": _Kind(searching.search, _player_moves),
    "cancel": _Kind(searching.cancel, _player_moves, (Need.CANCEL,)),
    "deadline": _Kind(searching.deadline, _player_moves, (Need.DEADLINE,)),
    "converge": _Kind(searching.converge, _converges),
    "play": _Kind(moving.play, lambda session: session.move is not None, moves=True),
    "move": _Kind(moving.move, _goes_on, moves=True),
    "surprise": _Kind(moving.surprise, _goes_on, (Need.REUSE,)),
    "jump": _Kind(moving.jump, lambda _: True, moves=True),
    "stale": _Kind(committing.stale, _goes_on, (Need.VERSIONS,)),
    "illegal": _Kind(committing.illegal, lambda _: True, (Need.VERSIONS,)),
    "overtake": _Kind(committing.overtake, _player_moves, (Need.VERSIONS, Need.THREADS)),
    "race": _Kind(committing.race, _goes_on, (Need.VERSIONS, Need.THREADS)),
    "interleave_commits": _Kind(
        racing_commits.interleave_commits, _is_at_start, (Need.VERSIONS, Need.THREADS)
    ),
    "interleave_cancel": _Kind(
        racing_cancels.interleave_cancel, _is_at_start, (Need.CANCEL, Need.THREADS)
    ),
    "cancel_at_once": _Kind(
        racing_cancels.cancel_at_once, _is_at_start, (Need.BACKGROUND, Need.THREADS)
    ),
}


def open_session(subject: Subject, start: Search) -> Session:
    session = Session(subject, start)
    with _telling(session):
        open_engine(session)
    return session


def possible(session: Session, operation: Operation) -> bool:
    kind, offers = _KINDS[operation], session.subject.harness.engine.offers
    follows = Need.REUSE in offers or Need.VERSIONS in offers
    return offers.issuperset(kind.needs) and (follows or not kind.moves) and kind.possible(session)


def take(session: Session, step: Step) -> None:
    """A step that is not possible here does nothing, so any step of a case can be dropped."""
    if possible(session, step.operation):
        session.steps.append(step)
        with _telling(session):
            _KINDS[step.operation].take(session, step)
            require_one_answer(session)


@contextmanager
def _telling(session: Session) -> Iterator[None]:
    """Give any failure the steps that led to it."""
    try:
        yield
    except RuleBroken as error:
        # A habit that is looked up on the way can fail on a search of its own.
        failure = error.failure
        if failure.case and failure.case.searches != (session.start,):
            raise
        rule = failure.rule or "engine.answers"
        raise error.amended(
            rule=rule, case=session.case(rule), story=tuple(session.story)
        ) from None
