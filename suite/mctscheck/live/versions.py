"""The real game's versions, held to the model: a commit lands only if current and legal."""

from typing import Any

from mctscheck.adapters.engines import state_of
from mctscheck.cases import Position
from mctscheck.live.session import Session
from mctscheck.observe.failures import Symptom, broken
from mctscheck.observe.reading import describe, malformed
from mctscheck_spec.model import sequential
from mctscheck_spec.needs import Need

PLAY = sequential.Play(
    lambda position, action: action in position.actions,
    lambda position, action: position.after(action) if action in position.actions else None,
)
"""The game's rules as the model takes them. Its states are the suite's Positions."""


def commit(session: Session, action: int, version: int) -> None:
    """Commit, and require what the proved model does with the same ticket."""
    real = sequential.Versioned(session.position, session.versions[-1])
    wanted = sequential.commit(PLAY, real, action, version)
    rule = "commit.stale" if action in session.position.actions else "commit.legal"
    with session.calling(rule):
        landed = bool(session.live.commit(action, version))
    if landed != wanted.landed:
        raise broken(
            f"commit({action}, {version}) was {'accepted' if landed else 'rejected'} at version "
            f"{real.version}, where the legal actions are {session.position.actions}",
            Symptom.PLAIN if landed else Symptom.GOOD_COMMIT_REJECTED,
            rule=rule,
        )
    if landed:
        require_new_version(session, session.position.after(action), rule)
        session.subject.harness.effects["commits that landed"] += 1
    else:
        _require_unchanged(session, rule)


def overwrite(session: Session, place: Position) -> None:
    if session.offers(Need.VERSIONS):
        with session.calling("commit.stale"):
            session.live.overwrite(state_of(place))
        require_new_version(session, place, "commit.stale")


def real_position(session: Session) -> tuple[Any, int]:
    with session.calling("engine.answers"):
        position = session.live.position()
    return as_position(position)


def as_position(position: Any) -> tuple[Any, int]:
    try:
        state, version = position
    except TypeError, ValueError:
        raise malformed(f"position() gave {describe(position)}, not (state, version)") from None
    return state, version


def require_new_version(session: Session, place: Position, rule: str) -> None:
    state, version = real_position(session)
    if state != state_of(place):
        raise broken(
            f"the real game should be at {state_of(place)}, but position() says {state!r}",
            Symptom.REAL_GAME_ELSEWHERE,
            rule=rule,
        )
    if version in session.versions:
        raise broken(
            f"the real game changed, and its version is {version}, which it has had before",
            Symptom.VERSION_CAME_BACK,
            rule=rule,
        )
    session.versions.append(version)


def _require_unchanged(session: Session, rule: str) -> None:
    symptom = Symptom.REJECTED_COMMIT_HAD_EFFECT
    if real_position(session) != (state_of(session.position), session.versions[-1]):
        raise broken("a rejected commit changed the real game or its version", symptom, rule=rule)
    tree = session.look() if session.tree and not session.rerooted else None
    if tree and session.tree and tree.counts() != session.tree.counts():
        raise broken("a rejected commit changed the tree", symptom, node=tree, rule=rule)
