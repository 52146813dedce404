"""The models of commit and cancel take the steps that the engine's threads take.

The engine runs under every schedule up to a bound, and logs each access to what its threads share.
The model must then be able to take those steps, in that order, with the same results.
"""

from functools import partial
from itertools import combinations_with_replacement
from threading import current_thread

import pytest

from mctscheck import load_game
from mctscheck.schedules import explore
from mctscheck_engine import Engine, VersionedGame, live, loop, ownership
from mctscheck_spec.build import from_sketch
from mctscheck_spec.model import cancels, commits
from mctscheck_spec.model.sequential import Play, Versioned
from mctscheck_spec.proofs import cancels as cancel_proofs
from mctscheck_spec.proofs import commits as commit_proofs

STONES = load_game("stones:9")
START = STONES.initial()
PLAY = Play(lambda state, action: action in STONES.actions(state), STONES.apply)
CALLS = {
    "commit 1": commits.Call(False, 1, 0, None),
    "commit 2": commits.Call(False, 2, 0, None),
    "commit ahead": commits.Call(False, 1, 1, None),
    "illegal": commits.Call(False, 3, 0, None),
    "overwrite alike": commits.Call(True, 0, None, START),
    "overwrite": commits.Call(True, 0, None, (2, -1)),
}


def every_schedule(trial, subject, preemptions, is_watched):
    bounds = {"preemptions": preemptions, "most_schedules": 10_000, "patience": 5}
    assert explore(trial, subject, is_watched=is_watched, **bounds).preemptions == preemptions


def broken(module):
    return [each for each in vars(module).values() if hasattr(each, "mistake")]


class LoggedGame(VersionedGame):
    """Logs (thread, the model's stage, the position afterwards). It is its own lock."""

    def __init__(self):
        self.log, self.stages = [], {}
        super().__init__(STONES)
        self.real_lock, self._lock = self._lock, self
        self.log, self.stages = [], {}

    def note(self, stage):
        self.stages[current_thread()] = stage
        self.log.append((current_thread(), stage, self.stored))

    @property
    def _position(self):
        # Further reads under the lock can see nothing new, and are no steps of the model.
        last = self.stages.get(current_thread())
        if last not in (commits.COMPARING, commits.WRITING):
            self.note(commits.COMPARING if last == commits.LOCKING else commits.READING)
        return self.stored

    @_position.setter
    def _position(self, position):
        self.stored = position
        self.note(commits.WRITING)

    def __enter__(self):
        self.real_lock.acquire()
        self.note(commits.LOCKING)

    def __exit__(self, *_):
        self.note(commits.UNLOCKING)
        self.real_lock.release()


def logged_commits(calls):
    """Each distinct (log, answers), with the threads numbered."""
    found = set()

    def trial(run):
        def make(number):
            call, numbers[current_thread()] = calls[number], number
            answers[number] = bool(
                real.overwrite(call.state) if call.overwrites else real.commit(*call[1:3])
            )

        numbers, answers = {}, [None, None]
        with run:
            real = LoggedGame()
            run.race({"A": partial(make, 0), "B": partial(make, 1)})
        found.add((tuple((numbers[who], *rest) for who, *rest in real.log), tuple(answers)))

    every_schedule(trial, VersionedGame, 2, lambda f: f.f_code.co_filename.endswith("versioned.py"))
    return found


@pytest.fixture(scope="module")
def commit_logs():
    pairs = combinations_with_replacement(CALLS.values(), 2)
    return {calls: logged_commits(calls) for calls in pairs}


def model_logs(model, calls):
    """The same, of every interleaving of the model's steps."""
    found = set()
    begun = tuple(model.begin(Versioned(START, 0), False, call) for call in calls)
    pending = [((), begun)]
    for log, callers in pending:
        if all(caller.stage == commits.RETURNED for caller in callers):
            found.add((log, tuple(caller.answer == commits.LANDED for caller in callers)))
        for turn, caller in enumerate(callers):
            if len(log) < 12 and (after := model.step(PLAY, caller, calls[turn])) != caller:
                other = callers[1 - turn]._replace(position=after.position, locked=after.locked)
                both = (other, after) if turn else (after, other)
                pending.append(((*log, (turn, caller.stage, after.position)), both))
    return found


def agree(model, commit_logs):
    """The real game takes only the model's steps, and reaches every one of the model's ends."""

    def ends(logs):
        return {(log[-1][-1], answers) for log, answers in logs}

    both = ((logs, model_logs(model, calls)) for calls, logs in commit_logs.items())
    return all(real <= modelled and ends(real) == ends(modelled) for real, modelled in both)


def test_the_real_game_commits_by_the_models_steps(commit_logs):
    assert agree(commits.Commits(), commit_logs)


@pytest.mark.parametrize("mistake", broken(commit_proofs), ids=lambda each: each.__name__)
def test_a_broken_commit_parts_from_the_real_game(commit_logs, mistake):
    assert not agree(mistake(), commit_logs)


BUDGET = 2


@pytest.fixture(scope="module")
def cancel_logs():
    """Each distinct order of flag, whole playouts, backups, answer and cancel's return."""
    found, log = set(), []
    watched = {loop.iterate.__code__, ownership.Ownership.finish.__code__}
    watched |= {ownership.Ownership.cancel.__code__, ownership.Ownership._end.__code__}

    def logging(event, function):
        return lambda *arguments: (log.append(event), function(*arguments))[1]

    def trial(run):
        def start_and_cancel():
            engine.start(BUDGET, on_answer=lambda result: log.append("answer"))
            run.pause()
            engine.cancel()
            log.append("returned")

        log.clear()
        with run:
            engine = Engine(from_sketch([1, -1]), compiled=False)
            run.race({"caller": start_and_cancel})
        assert not run.errors and engine.tree().n == log.count("backup")
        found.add(tuple(log))

    def is_watched(frame):
        code = frame.f_code
        return code in watched or (code.co_filename, code.co_name) == (live.__file__, "work")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop, "stopped", lambda flag: flag[0] or log.append("played"))
        patch.setattr(loop, "back_up", logging("backup", loop.back_up))
        patch.setattr(ownership.Task, "set", logging("flag", ownership.Task.set))
        every_schedule(trial, Engine, 2, is_watched)
    return found


def model_cancel_logs(model):
    def events(before, after):
        changes = {
            "flag": after.flag != before.flag,
            "played": after.searcher == cancels.WRITING != before.searcher,
            "backup": after.writes != before.writes,
            "answer": after.answers != before.answers,
            "returned": after.caller == cancels.RETURNED != before.caller,
        }
        return [event for event, changed in changes.items() if changed]

    pending = [((), cancels.Task())]
    for log, task in pending:
        for after in (model.search_step(task, BUDGET), model.cancel_step(task)):
            entry = (*log, *events(task, after)), after
            if entry not in pending and len(log) < 10:
                pending.append(entry)
    ended = cancels.ENDED, cancels.RETURNED
    return {log for log, task in pending if (task.searcher, task.caller) == ended}


def test_a_cancel_meets_the_search_in_exactly_the_models_interleavings(cancel_logs):
    assert ("played", "flag", "backup", "answer", "returned") in cancel_logs
    assert cancel_logs == model_cancel_logs(cancels.Cancels())


@pytest.mark.parametrize("mistake", broken(cancel_proofs), ids=lambda each: each.__name__)
def test_a_broken_cancel_parts_from_the_engine(cancel_logs, mistake):
    assert cancel_logs != model_cancel_logs(mistake())
