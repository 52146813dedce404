"""How a live engine's tree may change: by a search, and by a move."""

from collections.abc import Iterator

from mctscheck.infer.conventions import SUMS, Convention, tolerance
from mctscheck.infer.habits import repeated_too_soon
from mctscheck.live.session import Session
from mctscheck.observe.failures import Symptom, amending, broken
from mctscheck.observe.tree_diff import continues
from mctscheck.observe.trees import ObservedNode
from mctscheck.rules.budget import require_budget
from mctscheck.rules.observe import spare_visits
from mctscheck.rules.select import require_tried
from mctscheck.rules.tree import counts, require_values
from mctscheck_spec.needs import Need


def require_sound(session: Session, tree: ObservedNode) -> None:
    """What holds for any tree, after any step."""
    subject = session.subject
    with session.blame_last_operation("tree.counts"):
        counts(tree, spare_visits(subject))
    with session.blame_last_operation("tree.values"):
        require_values([tree], views(session))
    if not subject.lacks((Need.STANDARD, Need.SERIAL)) and subject.habits.tries_all_first:
        with session.blame_last_operation("select.untried-first"):
            require_tried(repeated_too_soon(tree.walk()))
    if (
        session.suspect in ("cancel.atomic", "budget.deadline")
        and not subject.habits.leaves_empty_children
    ):
        with session.blame_last_operation("tree.no-empty-child"):
            if empty := next((node for node in tree.walk()[1:] if node.n == 0), None):
                raise broken(f"{empty.name} is left with N=0", node=empty)


def views(session: Session) -> list[Convention]:
    """Totals for the root player may stay with that player, for good or until the next search."""
    kept = session.subject.habits.conventions or list(SUMS)
    fixed = [
        each._replace(view=view)
        for each in kept
        if each.view == "the root player"
        for view in ("player +1", "player -1")
    ]
    # Where chance moves, the root has no view, and would excuse any total.
    return [e for e in kept if session.position.mover or e.view != "the root player"] + fixed


def require_grown(
    session: Session, after: ObservedNode, budget: int | None, reported: object, stopped: bool
) -> None:
    """`after` must be the session's tree, with whole iterations added."""
    before = session.tree
    if not session.knows_tree:
        return
    if before and not continues(before, after):
        if session.rerooted:
            summary = "the search after the move did not go on from the kept statistics"
            counted = before.n > after.n and all(map(_continues, _pairs(before, after)[1:]))
            rule = "reroot.count" if counted else "reroot.keep"
            raise broken(summary, node=after, rule=rule)
        before = None  # An engine may start anew when it is asked about one position again.
    gained = after.n - (before.n if before else 0)
    passed = gained
    if before is None or before.children is not None:
        passed = after.passed_down - (before.passed_down if before else 0)
    if budget is not None:
        mismatch = session.suspect == "reroot.mismatch"
        with amending(rule="reroot.mismatch" if mismatch else "budget.iterations"):
            require_budget(
                after, budget, gained, min(passed, gained), spare_visits(session.subject)
            )
    if session.exact_budget and before and not stopped and gained != budget:
        summary = f"a budget of {budget} raised a reused root's N by {gained:g}"
        symptom = Symptom.REUSED_ROOT_UNDER_BUDGET
        raise broken(summary, symptom, node=after, rule="tree.conservation")
    _require_whole_paths(session, before, after, stopped)
    # A search may stop early where its move is forced, proven, or too far ahead to be caught.
    due = (budget or 0) > after.n and len(after.actions) > 1 and not stopped
    if session.suspect == "cancel.atomic" and due and gained == 0 and not after.provable:
        summary = f"after a cancel, a search of {budget} iterations ran none"
        raise broken(summary, Symptom.IDLE_AFTER_CANCEL, node=after, rule="cancel.atomic")
    if reported is not None and session.offers(Need.REUSE):
        anew = not session.rerooted and after.n <= (budget or 0)
        if reported not in (gained, passed, after.n if anew else gained):
            raise broken(
                f"the search reports {reported} iterations, but the root's N grew by {gained:g}",
                Symptom.WRONG_ITERATIONS_REPORTED,
                node=after,
                rule="reroot.count",
            )
    if session.rerooted:
        session.note("reroot.count", "searches of a reused tree")
        session.arose["reroot.keep"] += 1


def _require_whole_paths(
    session: Session, before: ObservedNode | None, after: ObservedNode, stopped: bool
) -> None:
    """An iteration that passes a node with children goes on to one of them."""
    if before and before.visited and after.own > before.own and not (stopped or after.provable):
        summary = f"the root had {before.own:g} samples of its own, and now has {after.own:g}"
        raise broken(summary, Symptom.ROOT_GAINED_SAMPLES, node=after, rule="reroot.count")
    if before is None or session.subject.lacks((Need.STANDARD, Need.SERIAL)):
        return
    for old, new in _pairs(before, after):
        if not old.visited or new.children is None or old.own == new.own or new.provable:
            continue
        summary = f"{new.name} had {old.own:g} samples of its own, and now has {new.own:g}"
        if stopped:
            with session.blame_last_operation("backup.path"):
                raise broken(summary, node=new)
        if old is before and session.rerooted and new.own < old.own and not _counts_edges(new):
            raise broken(summary, node=new, rule="reroot.count")


def require_kept(old: ObservedNode, new: ObservedNode, *, totals: bool = True) -> bool:
    """`new` must be `old`, in the same view or the opposite one. Returns whether W was flipped."""
    pairs = _pairs(old, new)
    flipped = False
    for was, now in pairs[1:] + pairs[:1]:
        lost = [
            child
            for child in was.visited
            if now.children is not None and not now.child(child.action)
        ]
        if lost:
            summary = f"{now.name} lost its child {lost[0].action}, which had N={lost[0].n:g}"
            raise broken(summary, node=now, rule="reroot.keep")
    for was, now in pairs[1:]:
        if was.n != now.n:
            summary = f"{now.name} had N={was.n:g} before the move, and has N={now.n:g} after it"
            raise broken(summary, node=now, rule="reroot.keep")
        if totals and was.n and was.w is not None and now.w is not None:
            same, *opposite = (
                abs(now.w - w) <= tolerance(was.n) for w in (was.w, -was.w, was.n - was.w)
            )
            if not (same or any(opposite)):
                summary = (
                    f"{now.name} had W={was.w:g} before the move, and has W={now.w:g} after it"
                )
                raise broken(summary, node=now, rule="reroot.keep")
            flipped = flipped or not same
    if old.n != new.n and not (_counts_edges(new) and 0 <= new.own <= 1 and new.n >= old.n - 1):
        forced = new.own == 0 and (bool(new.visited) or old.n == 1)
        summary = f"the played child had N={old.n:g}, but as the root it has N={new.n:g}"
        rule = "reroot.count" if forced else "reroot.keep"
        raise broken(summary, node=new, rule=rule)
    return flipped


def require_fresh(old: ObservedNode | None, new: ObservedNode) -> None:
    """`new` must be empty, or hold what some node of `old` knew about the very same state."""
    if not new.visited and new.n <= 1:
        return
    if not any(node.state == new.state and node.n >= new.n for node in (old.walk() if old else ())):
        summary = f"the root has N={new.n:g}, though no kept node was about the real state"
        raise broken(summary, node=new, rule="reroot.mismatch")


def _counts_edges(root: ObservedNode) -> bool:
    """An engine that counts on edges has no statistics of the root's own to keep."""
    return root.w is None


def _pairs(old: ObservedNode, new: ObservedNode) -> list[tuple[ObservedNode, ObservedNode]]:
    """The nodes that both trees show, parents first."""
    pairs = [(old, new)]
    for was, now in pairs:
        pairs += _children_in_both(was, now)
    return pairs


def _children_in_both(
    was: ObservedNode, now: ObservedNode
) -> Iterator[tuple[ObservedNode, ObservedNode]]:
    for child in was.children or ():
        if twin := now.child(child.action):
            yield child, twin


def _continues(pair: tuple[ObservedNode, ObservedNode]) -> bool:
    return pair[0].n <= pair[1].n
