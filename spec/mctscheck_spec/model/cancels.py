"""The reference engine's background search, and a caller who cancels it, a step at a time.

The search answers, takes itself off the list of tasks, and only then says that it has ended. A
cancel looks in that list, and returns at once if the search is no longer there.
"""

from typing import NamedTuple

from mctscheck_spec.model.logic import Term, choose, select

CHECKING, PLAYING, WRITING, ANSWERING, LEAVING, ENDING, ENDED = range(7)
LOOKING, FLAGGING, WAITING, RETURNED = range(4)


class Task(NamedTuple):
    searcher: Term = CHECKING
    caller: Term = LOOKING
    flag: Term = False
    listed: Term = True
    writes: Term = 0
    """Backups written to the tree."""
    answers: Term = 0


class Cancels:
    def search_step(self, task: Task, budget: Term) -> Task:
        following = {
            CHECKING: self.check(task, budget),
            PLAYING: self.play(task),
            WRITING: task._replace(searcher=CHECKING, writes=task.writes + 1),
            ANSWERING: self.answer(task),
            LEAVING: task._replace(searcher=ENDING, listed=False),
            ENDING: task._replace(searcher=ENDED),
        }
        after: Task = select(task.searcher, following, task)
        return after

    def check(self, task: Task, budget: Term) -> Task:
        return task._replace(searcher=choose(task.writes < budget, PLAYING, ANSWERING))

    def play(self, task: Task) -> Task:
        """The last look at the flag is when the playout is over. An earlier one only saves time."""
        return task._replace(searcher=choose(task.flag, ANSWERING, WRITING))

    def answer(self, task: Task) -> Task:
        return task._replace(searcher=LEAVING, answers=task.answers + 1)

    def cancel_step(self, task: Task) -> Task:
        following = {
            LOOKING: task._replace(caller=choose(task.listed, FLAGGING, RETURNED)),
            FLAGGING: task._replace(caller=WAITING, flag=True),
            WAITING: task._replace(caller=choose(self.may_return(task), RETURNED, WAITING)),
        }
        after: Task = select(task.caller, following, task)
        return after

    def may_return(self, task: Task) -> Term:
        return task.searcher == ENDED
