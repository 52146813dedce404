"""The steps that change the real game, after which the engine must follow."""

from functools import lru_cache

from mctscheck.adapters.engines import state_of
from mctscheck.cases import Position, Step
from mctscheck.live.session import Session
from mctscheck.live.trees import require_fresh, require_kept, require_sound
from mctscheck.live.versions import commit, overwrite
from mctscheck.observe.trees import ObservedNode
from mctscheck.subgames import in_words
from mctscheck_spec.game import CHANCE
from mctscheck_spec.needs import Need

_PLACES = 40


def play(session: Session, step: Step) -> None:
    assert session.move is not None
    _move(session, session.move, "the engine's move")


def move(session: Session, step: Step) -> None:
    kind = "chance's outcome" if session.position.mover == CHANCE else "the move"
    _move(session, picked_action(session, step.pick), kind)


def surprise(session: Session, step: Step) -> None:
    action = picked_action(session, step.pick)
    place = elsewhere(session, step.pick, session.position.after(action))
    session.story.append(f"Play {action}, but the real game turns out to be at {describe(place)}.")
    overwrite(session, place)
    follow(session, action, place)


def jump(session: Session, step: Step) -> None:
    place = elsewhere(session, step.pick, None)
    session.story.append(f"Set the real game, from outside, to {describe(place)}.")
    overwrite(session, place)
    follow(session, None, place)


def _move(session: Session, action: int, kind: str) -> None:
    session.story.append(f"Play {kind} {action}.")
    if session.versions:
        commit(session, action, session.versions[-1])
    follow(session, action, session.position.after(action))


def picked_action(session: Session, pick: int) -> int:
    actions = session.position.actions
    return actions[pick % len(actions)]


def elsewhere(session: Session, pick: int, avoided: Position | None) -> Position:
    """A position at which a player moves; pick 0 is the start."""
    places = [p for p in _places(session.start.position) if not avoided or p.state != avoided.state]
    return places[pick % len(places)]


@lru_cache(maxsize=16)
def _places(start: Position) -> list[Position]:
    found, seen = [start], {start.state}
    for position in found:
        for child in map(position.after, position.actions):
            if child.actions and child.state not in seen and len(found) < _PLACES:
                seen.add(child.state)
                found.append(child)
    return [position for position in found if position.mover != CHANCE]


def describe(place: Position) -> str:
    return in_words(place.line) if place.is_own else f"state {place.state}"


def follow(session: Session, action: int | None, place: Position) -> None:
    """Tell the engine that the real game is now at `place`, and judge what it keeps."""
    old, knew, previous = session.tree, session.knows_tree, session.position
    session.position, session.move = place, None
    if not session.offers(Need.REUSE):
        session.tree, session.knows_tree, session.suspect = None, False, None
        return
    expected = action is not None and previous.after(action).state == place.state
    child = old.child(action) if old and expected else None
    child = child if child and child.n > 0 else None
    # Without a tree to look at, a move may or may not have had a child.
    knew = knew and not (old and old.children is None)
    reuses = child is not None or (expected and not knew)
    with session.calling("reroot.keep" if child else "reroot.mismatch"):
        session.live.advance(action, state_of(place))
    session.suspect = "reroot.view" if reuses else "reroot.mismatch"
    session.rerooted = child is not None
    # A finished game need not have a tree, and an engine may keep any for it.
    tree = session.look() if place.actions else None
    if tree is None:
        _expect(session, old if knew else None, child, knew)
    else:
        _judge(session, old, child, tree, knew)
    if not reuses and place.actions:
        session.note("reroot.mismatch", "roots built afresh")


def _expect(
    session: Session, old: ObservedNode | None, child: ObservedNode | None, knew: bool
) -> None:
    """With no tree to see now, the next search must show what was kept."""
    recalled = old and any(node.state == session.position.state for node in old.walk())
    session.tree = child
    session.knows_tree = child is not None or (
        knew and not recalled and not session.subject.habits.merges_lines
    )


def _judge(
    session: Session,
    old: ObservedNode | None,
    child: ObservedNode | None,
    tree: ObservedNode,
    knew: bool,
) -> None:
    if child:
        # A total that counts from the root rightly changes with the root.
        shifts = any(each.since == "the root" for each in session.subject.habits.conventions)
        if require_kept(child, tree, totals=not shifts):
            session.subject.harness.effects["re-roots that flipped W"] += 1
    elif knew and not session.subject.habits.merges_lines:
        require_fresh(old, tree)
    require_sound(session, tree)
    if child:
        session.note("reroot.keep", "subtrees kept")
        session.arose["reroot.view"] += any(node.w is not None for node in tree.visited)
    session.tree, session.knows_tree = tree, True
