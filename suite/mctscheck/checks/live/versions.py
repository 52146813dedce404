"""The real game's versions, held to the model: a commit lands only if current and legal."""

from typing import Any

from mctscheck.cases import Position
from mctscheck.checks.live.session import Session
from mctscheck.checks.shown import describe, malformed
from mctscheck.checks.violation import Violation
from mctscheck.entry.engines import state_of
from mctscheck_spec.needs import Need


def commit(session: Session, action: int) -> None:
    """A legal action, at the current version."""
    if not session.offers(Need.VERSIONS):
        return
    with session.calling("commit.stale"):
        landed = session.live.commit(action, session.versions[-1])
    if not landed:
        raise Violation(
            f"the legal action {action} was rejected at the current version",
            "Play it when the version is current, and return True.",
            rule="commit.stale",
        )
    require_new_version(session, session.position.after(action), "commit.stale")
    session.bench.effects["commits that landed"] += 1


def overwrite(session: Session, place: Position) -> None:
    if session.offers(Need.VERSIONS):
        with session.calling("commit.stale"):
            session.live.overwrite(state_of(place))
        require_new_version(session, place, "commit.stale")


def real_position(session: Session) -> tuple[Any, int]:
    with session.calling("engine.answers"):
        position = session.live.position()
    try:
        state, version = position
    except (TypeError, ValueError):
        raise malformed(f"position() gave {describe(position)}, not (state, version)") from None
    return state, version


def require_new_version(session: Session, place: Position, rule: str) -> None:
    state, version = real_position(session)
    if state != state_of(place):
        raise Violation(
            f"the real game should be at {state_of(place)}, but position() says {state!r}",
            "Compare the version, check the action and move, all before the call returns.",
            rule=rule,
        )
    if version in session.versions:
        raise Violation(
            f"the real game changed, and its version is {version}, which it has had before",
            "Raise the version with every change, from outside too, and never reset it.",
            rule=rule,
        )
    session.versions.append(version)


def require_rejected(session: Session, action: int, version: int, rule: str, cause: str) -> None:
    with session.calling(rule):
        landed = session.live.commit(action, version)
    if landed:
        summary = f"commit({action}, {version}) was accepted at version {session.versions[-1]}"
        if rule == "commit.legal":
            summary = f"action {action} was accepted; the legal ones are {session.position.actions}"
        raise Violation(summary, cause, rule=rule)
    cause = "A commit that is rejected must change nothing."
    if real_position(session) != (state_of(session.position), session.versions[-1]):
        raise Violation("a rejected commit changed the real game or its version", cause, rule=rule)
    if session.tree and not session.rerooted and (tree := session.look()):
        if tree.counts() != session.tree.counts():
            raise Violation("a rejected commit changed the tree", cause, node=tree, rule=rule)
