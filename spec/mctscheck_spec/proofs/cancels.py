"""Theorems on cancelling a background search, in any interleaving."""

from collections.abc import Callable, Iterator

import z3

from mctscheck_spec.model.cancels import (
    ANSWERING,
    CHECKING,
    ENDED,
    ENDING,
    FLAGGING,
    LEAVING,
    LOOKING,
    PLAYING,
    RETURNED,
    WAITING,
    WRITING,
    Cancels,
    Task,
)
from mctscheck_spec.model.logic import Term, all_of, choose, implies
from mctscheck_spec.proofs.runs import shortest_breach
from mctscheck_spec.proofs.theorem import Argument, Lemma, between, theorem

_TASK = Task(*z3.Ints("searcher caller"), *z3.Bools("flag listed"), *z3.Ints("writes answers"))
_BUDGET = z3.Int("budget")
_SEARCH_VERBS = {
    CHECKING: "counts its iterations",
    PLAYING: "ends a playout",
    WRITING: "backs up",
    ANSWERING: "comes to its answer",
    LEAVING: "leaves the list",
    ENDING: "ends",
}
_CANCEL_VERBS = {LOOKING: "looks for it", FLAGGING: "sets the flag", WAITING: "returns"}

Safety = Callable[[Task, Task, Term], Term]
"""What must be true of a step: of the task before, the task after, and the budget."""


class DoesNotWait(Cancels):
    mistake = "cancel sets the flag and returns without waiting"

    def may_return(self, task: Task) -> Term:
        return True


class LeavesEarly(Cancels):
    mistake = "the search leaves the list of tasks before its last backup"

    def play(self, task: Task) -> Task:
        return super().play(task)._replace(listed=False)


class SwallowsTheAnswer(Cancels):
    mistake = "a cancelled search gives no answer"

    def answer(self, task: Task) -> Task:
        return task._replace(searcher=LEAVING, answers=choose(task.flag, 0, 1))


class AnswersForTheSearch(Cancels):
    mistake = "the cancel answers too"

    def cancel_step(self, task: Task) -> Task:
        answers = task.answers + choose(task.caller == FLAGGING, 1, 0)
        return super().cancel_step(task)._replace(answers=answers)


class BacksUpACancelledPlayout(Cancels):
    mistake = "a playout that the cancel cut short is backed up"

    def play(self, task: Task) -> Task:
        return task._replace(searcher=WRITING)


class OneIterationTooMany(Cancels):
    mistake = "the budget is compared one iteration late"

    def check(self, task: Task, budget: Term) -> Task:
        return super().check(task, budget + 1)


def _invariant(task: Task) -> Term:
    return z3.And(
        between(CHECKING, task.searcher, ENDED),
        between(LOOKING, task.caller, RETURNED),
        task.listed == (task.searcher <= LEAVING),
        task.answers == choose(task.searcher >= LEAVING, 1, 0),
        between(0, task.writes, _BUDGET - choose(between(PLAYING, task.searcher, WRITING), 1, 0)),
        implies(task.searcher >= ANSWERING, z3.Or(task.flag, task.writes == _BUDGET)),
        implies(task.caller == WAITING, task.flag),
        implies(task.flag, task.caller >= WAITING),
        implies(task.caller == RETURNED, task.searcher >= ENDING),
    )


def _in_every_run(model: Cancels, safe: Safety) -> Argument:
    def steps(task: Task) -> Iterator[tuple[str, None, Task]]:
        if verb := _SEARCH_VERBS.get(task.searcher):
            yield f"The search {verb}.", None, model.search_step(task, 1)
        if verb := _CANCEL_VERBS.get(task.caller):
            yield f"The cancel {verb}.", None, model.cancel_step(task)

    def fault(before: Task, _: None, after: Task) -> str | None:
        begun = ", and one more begins" if after.searcher == WRITING else ""
        counts = f"Answers so far: {after.answers}; backups: {after.writes}{begun}."
        return None if safe(before, after, 1) else counts

    yield from shortest_breach("A search of 1 iteration starts.", Task(), steps, fault, 14)
    after = choose(z3.Bool("turn"), model.search_step(_TASK, _BUDGET), model.cancel_step(_TASK))
    yield Lemma([_BUDGET >= 0], _invariant(Task()), "the start")
    yield Lemma([_invariant(_TASK)], _invariant(after), "a step")
    yield Lemma([_invariant(_TASK)], safe(_TASK, after, _BUDGET), "the statement")


@theorem(
    "protocol.quiet-after-cancel",
    "Nothing writes to a tree after its cancel has returned.",
    Cancels,
    DoesNotWait,
    LeavesEarly,
)
def quiet_after_cancel(model: Cancels) -> Argument:
    def safe(before: Task, after: Task, budget: Term) -> Term:
        return implies(before.caller == RETURNED, after.writes == before.writes)

    return _in_every_run(model, safe)


@theorem(
    "protocol.one-answer",
    "A search never answers twice, and has answered by the time that cancel returns.",
    Cancels,
    SwallowsTheAnswer,
    AnswersForTheSearch,
    DoesNotWait,
)
def one_answer(model: Cancels) -> Argument:
    def safe(before: Task, after: Task, budget: Term) -> Term:
        return between(choose(after.caller == RETURNED, 1, 0), after.answers, 1)

    return _in_every_run(model, safe)


@theorem(
    "protocol.stops",
    "A search that nobody cancels answers after exactly its budget. Once a cancel waits, no "
    "further backup begins, and the cancel returns within six steps of the search.",
    Cancels,
    BacksUpACancelledPlayout,
    OneIterationTooMany,
)
def stops(model: Cancels) -> Argument:
    def safe(before: Task, after: Task, budget: Term) -> Term:
        begins_backup = all_of(before.searcher != WRITING, after.searcher == WRITING)
        return all_of(
            implies(all_of(after.answers > 0, after.caller == LOOKING), after.writes == budget),
            implies(begins_backup, before.caller != WAITING),
        )

    yield from _in_every_run(model, safe)
    task = _TASK
    for _ in range(6):
        task = model.search_step(task, _BUDGET)
    waiting = [_invariant(_TASK), _TASK.caller == WAITING]
    yield Lemma(waiting, model.cancel_step(task).caller == RETURNED, "a waiting cancel")
