"""A cancel from another thread, at each line of a search and of its answer."""

from contextlib import suppress

from mctscheck.cases import Step
from mctscheck.live import searching
from mctscheck.live.cancelling import early_trouble_excused, require_one_answer
from mctscheck.live.interleaving import in_every_schedule, race
from mctscheck.live.session import Session
from mctscheck.live.threads import Tripwire
from mctscheck.observe.failures import Symptom, broken
from mctscheck.schedules import Deadlock, Run, unwatched
from mctscheck_spec.needs import Need

_PREEMPTIONS = {"quick": 1, "full": 1, "deep": 2}


def interleave_cancel(session: Session, step: Step) -> None:
    in_background = session.offers(Need.BACKGROUND)

    def trial(fresh: Session, run: Run) -> None:
        # With no iteration at all, an engine need not have an answer.
        searching.search(fresh, Step("search"))
        budget, wire = searching.budget_for(fresh, step), Tripwire(0, lambda: None)
        with early_trouble_excused(fresh, wire):
            returned = (_background if in_background else _foreground)(fresh, run, budget, wire)
        fresh.suspect = "cancel.atomic"
        searching.absorb(fresh, returned, budget, wire, "cancel.answer")
        # Only game calls on both sides of the cancel show that it met a running search.
        if wire.samples_before and wire.calls_after:
            session.arose["cancel.answer"] = 1
            session.arose["cancel.atomic"] = int(fresh.tree is not None)
            session.arose["cancel.quiescent"] = int(in_background)

    in_every_schedule(session, trial, _PREEMPTIONS[session.subject.options.effort])


def _foreground(session: Session, run: Run, budget: int, wire: Tripwire) -> object:
    session.story.append(f"Search {budget} iterations, while another thread calls cancel().")

    def search() -> None:
        session.answers.append(session.live.search(budget))

    def cancel() -> None:
        wire.landed = True
        # Such a cancel may work by raising, on the searching thread. Here that reaches no search.
        with suppress(Exception):
            session.live.cancel()

    race(session, run, {"search": search, "cancel": cancel}, "cancel.answer", wire, budget)
    return session.answers[0]


def _background(session: Session, run: Run, budget: int, wire: Tripwire) -> object:
    session.story.append(f"Start a search of {budget} iterations, and cancel it.")
    live, answers = session.live, session.answers
    calls_at_return, tree_at_return = 0, None

    def start_and_cancel() -> None:
        nonlocal calls_at_return, tree_at_return
        live.start(budget, answers.append)
        run.pause()
        wire.landed = True
        live.cancel()
        with unwatched():
            tree_at_return = live.tree() if hasattr(live, "tree") else None
        calls_at_return = session.game.calls

    race(session, run, {"caller": start_and_cancel}, "cancel.quiescent", wire, budget)
    if late := session.game.calls - calls_at_return:
        summary = f"the search made {late} game calls after cancel() had returned"
        raise broken(summary, Symptom.CANCEL_RETURNS_EARLY, rule="cancel.quiescent")
    if tree_at_return is not None and (final := session.look()):
        with session.blame_last_operation("cancel.quiescent"):
            changed = session.read(tree_at_return).counts() != final.counts()
        if changed:
            summary = "the tree changed after cancel() had returned"
            raise broken(summary, Symptom.CANCEL_RETURNS_EARLY, rule="cancel.quiescent")
    with session.calling("cancel.answer", budget), suppress(Deadlock):
        run.wait_until(lambda: bool(answers) or run.others_have_ended)
    if not answers:
        raise broken("the search ended without an answer", rule="cancel.answer")
    require_one_answer(session)
    return answers[0]


def cancel_at_once(session: Session, step: Step) -> None:
    """The cancel comes before the search's thread has run a line."""
    calls_after: list[int] = []

    def trial(fresh: Session, run: Run) -> None:
        budget, wire = searching.budget_for(fresh, step), Tripwire(0, lambda: None)
        fresh.story.append(f"Start a search of {budget} iterations, and cancel it at once.")

        def start_and_cancel() -> None:
            fresh.live.start(budget, fresh.answers.append)
            wire.landed = True
            fresh.live.cancel()

        with early_trouble_excused(fresh, wire):
            race(fresh, run, {"caller": start_and_cancel}, "cancel.quiescent", wire, budget)
        # A search on a thread outside the run may simply have been faster than the cancel.
        if run.others_have_ended and not run.stalls:
            calls_after.append(wire.calls_after)

    in_every_schedule(session, trial, preemptions=0)
    # A schedule can starve a thread that passes the cancel on, so the best one counts.
    if calls_after and min(calls_after) > searching.CALLS_AFTER_A_CANCEL:
        session.story.append("Start a search, and cancel it before its thread has run a line.")
        summary = f"the search made {min(calls_after)} more game calls after the cancel"
        raise broken(summary, Symptom.EARLY_CANCEL_LOST, rule="cancel.prompt")
    session.arose["cancel.prompt"] += bool(calls_after)
