"""A search in the background, and a caller who cancels it, a small step at a time."""

from typing import NamedTuple

from mctscheck_spec.model.logic import Term, all_of, any_of, choose

BETWEEN, PLAYING, WRITING, ANSWERING, ENDED = range(5)
IDLE, JOINING, RETURNED = range(3)


class Task(NamedTuple):
    searcher: Term = BETWEEN
    caller: Term = IDLE
    """Any stage after IDLE means that the cancel flag is set."""
    writes: Term = 0
    """Backups written to the tree."""
    answers: Term = 0


class Cancels:
    def search_step(self, task: Task, budget: Term) -> Task:
        """The flag is read between iterations and in the playout, never in the backup."""
        stage, cancelled = task.searcher, task.caller != IDLE
        stops = any_of(cancelled, task.writes >= budget)
        following = choose(
            stage == BETWEEN,
            choose(stops, ANSWERING, PLAYING),
            choose(
                stage == PLAYING,
                choose(cancelled, ANSWERING, WRITING),
                choose(stage == WRITING, BETWEEN, ENDED),
            ),
        )
        return task._replace(
            searcher=following,
            writes=task.writes + choose(stage == WRITING, 1, 0),
            answers=task.answers + choose(self.answers(task), 1, 0),
        )

    def answers(self, task: Task) -> Term:
        return task.searcher == ANSWERING

    def cancel_step(self, task: Task) -> Task:
        """Set the flag; then wait, and return."""
        returns = all_of(task.caller == JOINING, self.may_return(task))
        return task._replace(
            caller=choose(task.caller == IDLE, JOINING, choose(returns, RETURNED, task.caller))
        )

    def may_return(self, task: Task) -> Term:
        return task.searcher == ENDED
