"""Theorems on cancelling a background search, in any interleaving."""

from collections.abc import Callable, Iterator

import z3

from mctscheck_spec.model.cancels import BETWEEN, ENDED, IDLE, RETURNED, Cancels, Task
from mctscheck_spec.model.logic import Term, choose
from mctscheck_spec.proofs.theorem import Claim, Named, between, theorem

TASK = Task(*z3.Ints("searcher caller writes answers"))
BUDGET = z3.Int("budget")

Safety = Callable[[Task, Task], Term]
"""What must be true of the task before and after a step."""


class DoesNotWait(Cancels):
    mistake = "cancel sets the flag and returns without waiting"

    def may_return(self, task: Task) -> Term:
        return True


class SwallowsTheAnswer(Cancels):
    mistake = "a cancelled search gives no answer"

    def answers(self, task: Task) -> Term:
        return z3.And(super().answers(task), task.caller == IDLE)


def _step(model: Cancels, task: Task, searchers_turn: Term) -> Task:
    both = zip(model.search_step(task, BUDGET), model.cancel_step(task), strict=True)
    return Task(*(choose(searchers_turn, a, b) for a, b in both))


def _invariant(task: Task) -> Term:
    return z3.And(
        between(BETWEEN, task.searcher, ENDED),
        between(IDLE, task.caller, RETURNED),
        z3.Implies(task.caller == RETURNED, task.searcher == ENDED),
        task.answers == z3.If(task.searcher == ENDED, 1, 0),
    )


def _short_run(model: Cancels, safe: Safety) -> Claim:
    """The induction covers this. It gives a broken variant a real schedule to be refuted by."""
    schedule = z3.Bools([f"searchers_turn{step}" for step in range(5)])
    task, steps = Task(), []
    writes_at_return: Term = 0
    for turn in schedule:
        before, task = task, _step(model, task, turn)
        steps.append(safe(before, task))
        writes_at_return = choose(before.caller == RETURNED, writes_at_return, task.writes)
    return Claim(
        [BUDGET >= 1],
        z3.And(*steps),
        "Steps go in the order {schedule}. Cancel has returned; backups written after that: "
        "{late}; answers given: {answers}.",
        {
            "schedule": [Named(turn, {True: "search", False: "cancel"}) for turn in schedule],
            "late": task.writes - writes_at_return,
            "answers": task.answers,
        },
    )


def _in_every_run(model: Cancels, safe: Safety) -> Iterator[Claim]:
    yield _short_run(model, safe)
    after = _step(model, TASK, z3.Bool("searchers_turn"))
    yield Claim([], _invariant(Task()), "The invariant is false at first.")
    yield Claim([_invariant(TASK)], _invariant(after), "A step breaks the invariant.")
    yield Claim([_invariant(TASK)], safe(TASK, after), "The invariant allows a wrong step.")


@theorem(
    "protocol.quiet-after-cancel",
    "Nothing writes to a tree after its cancel has returned.",
    Cancels,
    DoesNotWait,
)
def quiet_after_cancel(model: Cancels) -> Iterator[Claim]:
    def safe(before: Task, after: Task) -> Term:
        return z3.Implies(before.caller == RETURNED, after.writes == before.writes)

    return _in_every_run(model, safe)


@theorem(
    "protocol.one-answer",
    "A search never answers twice, and has answered by the time that cancel returns.",
    Cancels,
    SwallowsTheAnswer,
    DoesNotWait,
)
def one_answer(model: Cancels) -> Iterator[Claim]:
    def safe(before: Task, after: Task) -> Term:
        return between(z3.If(after.caller == RETURNED, 1, 0), after.answers, 1)

    return _in_every_run(model, safe)
