"""The steps that search: plainly, until cancelled, against a clock, or until the move is right."""

from math import inf

from mctscheck.cases import Position, Step
from mctscheck.live.cancelling import cancelled_search
from mctscheck.live.session import Session
from mctscheck.live.story import in_words
from mctscheck.live.threads import Tripwire
from mctscheck.live.trees import require_grown, require_sound, views
from mctscheck.observe.failures import Symptom, amending, broken
from mctscheck.observe.reading import move_in, require_legal
from mctscheck.observe.trials import BUDGET
from mctscheck.probes.facts import facts_of
from mctscheck.rules import move, rollout
from mctscheck.rules.scripts import LONG_PLAYOUT
from mctscheck_spec.needs import Need

CALLS_AFTER_A_CANCEL = 200
_TICK = 1e-3
"""Of the limit, for each look at the clock: a search that calls no game still ends."""
_SMALL_TREE, _PLAIN_SEARCHES = 8, ("search", "deadline")


def search(session: Session, step: Step) -> None:
    _search(session, budget_for(session, step))


def budget_for(session: Session, step: Step) -> int:
    """Fewer iterations than actions are move.fallback's business, unless all have been tried."""
    actions, tree = len(session.position.actions), session.tree
    tried = tree is not None and len(tree.visited) == actions
    return max(step.iterations, 2 if tried else actions + 1)


def _search(session: Session, budget: int) -> None:
    session.story.append(f"Search {budget:,} iterations.")
    lines = _board_lines(session)
    with session.blame_last_operation("engine.answers"), session.calling("engine.answers", budget):
        returned = session.live.search(budget)
    absorb(session, returned, budget)
    rollout.restores(session.game.boards, session.position, lines)


def cancel(session: Session, step: Step) -> None:
    budget, lines = budget_for(session, step), _board_lines(session)
    session.story.append(in_words(Step("cancel", budget, call=step.call)))
    returned, wire = cancelled_search(session, budget, step.call)
    if not wire.landed:
        if step.call:
            session.tell("It ends before that.")
        absorb(session, returned, budget)
        return
    session.suspect = "cancel.atomic"
    absorb(session, returned, budget, wire, "cancel.answer")
    rollout.restores(session.game.boards, session.position, lines)
    session.note("cancel.answer", "cancels that landed")
    if tree := session.tree:
        session.arose["cancel.atomic"] += 1
        if wire.state is not None and all(node.state != wire.state for node in tree.walk()):
            session.subject.harness.effects["cancels inside a playout"] += 1
    if LONG_PLAYOUT <= facts_of(session.position.game).below(session.position.state).height < inf:
        session.note("cancel.prompt", "cancels in a long playout")
        if wire.calls_after > CALLS_AFTER_A_CANCEL:
            raise broken(
                f"the search made {wire.calls_after} more game calls after the cancel",
                rule="cancel.prompt",
            )


def deadline(session: Session, step: Step) -> None:
    """The clock jumps past the limit in one game call. Call 0 is a limit of zero."""
    limit = 1.0 if step.call else 0.0
    runs_out = f"runs out in game call {step.call}" if step.call else "allows no time at all"
    session.story.append(f"Search against a clock that {runs_out}.")
    wire, looks = Tripwire(step.call, lambda: None), 0

    def clock() -> float:
        nonlocal looks
        looks += 1
        return looks * _TICK + (10 if wire.landed else 0)

    expected = min(round(1 / _TICK), session.subject.harness.limit.most)
    with session.calling("budget.deadline", expected, wire):
        returned = session.live.search_for(limit, clock)
    far = _is_far_from_the_end(session)
    idle = step.call and not (wire.landed or wire.samples_before) and looks * _TICK < limit
    if idle and far and session.suspect == "cancel.atomic" and len(session.position.actions) > 1:
        summary = "after a cancel, a timed search ran no iteration"
        raise broken(
            summary, Symptom.IDLE_AFTER_CANCEL, position=session.position, rule="cancel.atomic"
        )
    session.suspect = "budget.deadline"
    absorb(session, returned, None, wire, "budget.deadline")
    if wire.landed and far and not session.subject.lacks((Need.SERIAL,)):
        session.note("budget.deadline", "time limits that ran out")
        each = session.subject.habits.samples_an_iteration
        # Setting up the root may take a sample before the first iteration.
        if wire.samples_after > each * (1 if wire.samples_before >= each else 2):
            raise broken(
                f"{wire.samples_after // each - 1} more iterations started after the time limit",
                Symptom.LATE_ITERATIONS,
                rule="budget.deadline",
            )


def _is_far_from_the_end(session: Session) -> bool:
    """So far that a search is bound to take samples, and the same number in each iteration."""
    subject, position = session.subject, session.position
    if not position.is_own:
        return min(facts_of(position.game).below(position.state).proofs) > 30
    # No oracle knows how far the end is. But a small tree is as the engine was seen to grow it.
    grown = sum(step.iterations for step in session.steps)
    is_small = grown <= _SMALL_TREE and all(s.operation in _PLAIN_SEARCHES for s in session.steps)
    return is_small and position in subject.probes.level() and subject.habits.samples_evenly


def converge(session: Session, step: Step) -> None:
    position = session.position
    best = facts_of(position.game).best(position.state)
    spent = 0
    session.subject.harness.risk.add_probe()
    told, reused = len(session.story), session.suspect == "reroot.view"
    for budget, _ in session.subject.trials.budgets(BUDGET, len(position.actions)):
        _search(session, budget)
        spent += budget
        session.story[told:] = [f"Search {spent:,} iterations: {session.move}."]
        if session.move in best:
            session.subject.harness.effects["searches that reached an optimal move"] += 1
            session.arose["reroot.view"] += reused
            return
    rule = session.suspect or "play.converge"
    raise broken(
        f"the move is {session.move} after {spent:,} more iterations; optimal: "
        + ", ".join(map(str, best)),
        node=session.tree and session.tree.child(session.move),
        position=position,
        move=session.move,
        rule=rule,
        statistical=True,
    )


def can_converge(position: Position) -> bool:
    return facts_of(position.game).fair(position.state)


def absorb(
    session: Session,
    returned: object,
    budget: int | None,
    stopped: Tripwire | None = None,
    answer_rule: str = "move.legal",
) -> None:
    """Judge a search's answer and tree, and take them as the new record."""
    subject, position = session.subject, session.position
    action = move_in(returned, position)
    session.tell(f"The move is {action}.")
    tree = session.look(returned)
    if tree:
        require_sound(session, tree)
        require_grown(session, tree, budget, getattr(returned, "iterations", None), bool(stopped))
    if not stopped:
        with session.blame_last_operation("move.legal"):
            require_legal(position, action)
    elif action not in position.actions and (tree.visited if tree else _had_time(session, stopped)):
        summary = f"a search that was stopped after whole iterations gave the move {action}"
        symptom = Symptom.NO_MOVE_WHEN_STOPPED
        raise broken(summary, symptom, node=tree, position=position, rule=answer_rule)
    if tree and not stopped and not subject.lacks((Need.UCT, Need.FIXED_MOVE)):
        symptom = Symptom.REUSED_VISITS_IGNORED if session.rerooted else Symptom.PLAIN
        with amending(rule="move.final", symptom=symptom):
            move.final(tree, action, views(session))
    if session.versions:
        require_version(session, returned)
    session.tree, session.knows_tree, session.rerooted = tree, tree is not None, False
    session.move = action if action in position.actions else None


def _had_time(session: Session, wire: Tripwire) -> bool:
    """For an engine that shows no tree: whether its root must have a visited child by now."""
    return wire.samples_before > session.subject.habits.samples_an_iteration * 8


def require_version(session: Session, returned: object) -> None:
    version, searched = getattr(returned, "version", None), session.versions[-1]
    if version != searched:
        raise broken(
            f"a search that began at version {searched} says that it was of version {version}",
            Symptom.WRONG_VERSION_REPORTED,
            rule="commit.stale",
        )


def _board_lines(session: Session) -> list[list[int]]:
    return [board.line.copy() for board in session.game.boards]
