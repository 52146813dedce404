"""The steps that try to get a wrong move into the real game."""

from mctscheck.adapters.engines import state_of
from mctscheck.cases import Step
from mctscheck.live.moving import describe, elsewhere, follow, picked_action
from mctscheck.live.searching import absorb, budget_for, require_version
from mctscheck.live.session import Session
from mctscheck.live.threads import BackgroundCall, Tripwire
from mctscheck.live.versions import commit, require_new_version
from mctscheck.observe.failures import broken


def stale(session: Session, step: Step) -> None:
    """Pick 0 is the version before; the last pick is one that is yet to come."""
    others = [*reversed(session.versions[:-1]), max(session.versions) + 1]
    version, action = others[step.pick % len(others)], picked_action(session, 0)
    session.story.append(f"Commit {action} for version {version}, at {session.versions[-1]}.")
    commit(session, action, version)
    session.note("commit.stale", "stale commits rejected")


def illegal(session: Session, step: Step) -> None:
    legal = session.position.actions
    others = [action for action in range(max(legal, default=0) + 2) if action not in legal]
    action = others[step.pick % len(others)]
    session.story.append(f"Commit the illegal action {action}, at the current version.")
    commit(session, action, session.versions[-1])
    session.note("commit.legal", "illegal commits rejected")


def overtake(session: Session, step: Step) -> None:
    """Change the real game once the search has its first outcome, and so has read the state."""
    budget, place = budget_for(session, step), elsewhere(session, step.pick, None)
    session.story.append(
        f"Search {budget:,} iterations, and meanwhile set the game to {describe(place)}."
    )
    changes: list[BackgroundCall] = []

    def change() -> None:
        changes.append(BackgroundCall(lambda: session.live.overwrite(state_of(place))))
        changes[0].settle()

    wire = Tripwire(step.call, change, after_samples=1)
    with session.calling("commit.stale", budget, wire):
        returned = session.live.search(budget)
        for each in changes:
            each.result()
    if not changes:
        absorb(session, returned, budget)
        return
    searched = session.versions[-1]
    require_version(session, returned)
    require_new_version(session, place, "commit.stale")
    # The engine may have dropped its search, or its tree, when the game changed.
    session.knows_tree = False
    follow(session, None, place)
    commit(session, picked_action(session, 0), searched)
    session.note("commit.stale", "results overtaken and rejected")


def race(session: Session, step: Step) -> None:
    """Hold one commit inside a game call, while another of the same version runs."""
    version = session.versions[-1]
    actions = picked_action(session, step.pick), picked_action(session, step.pick + 1)
    session.story.append(
        f"Commit {actions[0]}. In its game call {step.call}, another thread commits {actions[1]}, "
        "for the same version."
    )
    rivals: list[BackgroundCall] = []

    def rival() -> None:
        rivals.append(BackgroundCall(lambda: session.live.commit(actions[1], version)))
        rivals[0].settle()

    with session.calling("commit.once", hook=Tripwire(step.call, rival)):
        landed = [session.live.commit(actions[0], version), *(each.result() for each in rivals)]
    winners = [action for action, won in zip(actions, landed, strict=False) if won]
    if len(winners) != 1:
        raise broken(
            f"{len(winners)} of {len(landed)} commits of version {version} were played",
            rule="commit.once",
        )
    place = session.position.after(winners[0])
    require_new_version(session, place, "commit.once")
    follow(session, winners[0], place)
    if rivals:
        session.note("commit.once", "races of two commits")
