"""Making a new live engine, and the session that goes with it."""

from mctscheck.live.session import Session
from mctscheck.live.versions import real_position
from mctscheck_spec.needs import Need


def open_engine(session: Session) -> None:
    start = session.start
    with session.calling("engine.answers"):
        session.live = session.subject.harness.engine.open(session.game, start.position, start.seed)
    if session.offers(Need.VERSIONS):
        session.versions.append(real_position(session)[1])
