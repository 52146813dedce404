"""Who has the tree and the real game when threads meet, in every schedule with one preemption."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import pytest
from engine.made_games import Hooked, assert_whole, nodes

from mctscheck.schedules import explore
from mctscheck_engine import Engine, VersionedGame
from mctscheck_engine.ownership import Ownership
from mctscheck_engine.versioned import REMEMBERED_MOVES
from mctscheck_spec.build import from_sketch
from mctscheck_spec.game import Estimate, InputError
from mctscheck_spec.games import load_game

STONES, TINY = load_game("stones:9"), from_sketch([1, -1])
FOR_EVER = 10**9


def ends_of(race, preemptions=1, files=("versioned.py", "ownership.py", "live.py")):
    """What `race(run)` returns, over all schedules of the lines in those files."""
    ends = set()

    def trial(run):
        with run:
            ends.add(race(run))
        assert not run.errors

    def is_watched(frame):
        return frame.f_code.co_filename.endswith(files) and frame.f_globals is not globals()

    bounds = {"preemptions": preemptions, "most_schedules": 5000, "patience": 2}
    assert explore(trial, Engine, is_watched=is_watched, **bounds).preemptions == preemptions
    return ends


def outcome(call, *arguments):
    try:
        return call(*arguments)
    except InputError as error:
        return str(error).partition(":")[0]


def test_advance_never_overwrites_a_commit_that_has_just_landed():
    def race(run):
        engine, landed = Engine(STONES, compiled=False), []
        commit = lambda: landed.append(engine.commit(2, 0))  # noqa: E731
        run.race({"advance": lambda: engine.advance(1, (8, -1)), "commit": commit})
        return *landed, engine.position(), engine.search(0).version

    assert ends_of(race) == {(True, ((7, -1), 1), 1), (False, ((8, -1), 1), 1)}


def test_the_recent_moves_can_be_read_while_one_is_made():
    def race(run):
        real, read = VersionedGame(STONES), []
        assert real.commit(1, 0) and real.commit(1, 1)
        run.race(
            {"read": lambda: read.extend(real.changes(1, 9)), "move": lambda: real.commit(2, 2)}
        )
        return tuple(action for action, _ in read)

    assert ends_of(race) == {(1,), (1, 2)}


def test_each_overwrite_returns_its_own_position():
    def race(run):
        real, given = VersionedGame(STONES), {}
        run.race({s: lambda s=s: given.update({s: real.overwrite(s)}) for s in "AB"})
        return given["A"], given["B"]

    assert ends_of(race) == {(("A", 1), ("B", 2)), (("A", 2), ("B", 1))}


def test_two_searches_never_have_the_tree_at_once():
    def race(run):
        game, results, searchers = Hooked(TINY), [], []
        engine = Engine(game, compiled=False)

        def hook(*_):
            searchers.append(threading.get_ident())
            if searchers.count(searchers[-1]) == 3:
                run.pause()

        game.hook = hook
        run.race({name: lambda: results.append(engine.search(2)) for name in "AB"})
        assert sum(a != b for a, b in pairwise(searchers)) == 1
        game.hook = None
        assert engine.tree().n == sum(result.iterations for result in results)
        return tuple(sorted(result.cancelled for result in results))

    assert ends_of(race, files=("ownership.py",)) == {(False, False), (False, True)}


@pytest.mark.parametrize("call", ["search", "start", "advance", "cancel"])
def test_a_call_that_needs_the_tree_ends_a_running_search_first(call):
    arguments = {"search": [1], "start": [1], "advance": [0, 1], "cancel": []}[call]

    def race(run):
        def start_then_call():
            future = engine.start(FOR_EVER, on_answer=answers.append)
            assert engine.searching and not future.cancel()
            getattr(engine, call)(*arguments)
            assert answers == [future.result(0)]

        engine, answers = Engine(TINY, compiled=False), []
        run.race({"caller": start_then_call})
        return answers[0].cancelled, engine.searching

    assert ends_of(race, 0) == {(True, False)}


def test_a_copy_of_the_tree_waits_for_an_advance_but_not_for_a_search():
    def beside(call):
        def race(run):
            engine, seen = Engine(TINY, compiled=False), []
            engine.search(3)
            look = lambda: seen.extend([engine.searching, outcome(lambda: engine.tree().n)])  # noqa: E731
            run.race({"call": lambda: call(engine), "look": look})
            return tuple(seen)

        return ends_of(race, files=("ownership.py",))

    assert beside(lambda engine: engine.advance(0, 1)) == {(False, 3), (False, 2)}
    assert beside(lambda engine: engine.tree()) == {(False, 3)}
    searched = beside(lambda engine: engine.search(1))
    assert {(True, "a search has the tree"), (False, 3), (False, 4)} <= searched


@pytest.mark.parametrize("background", [False, True])
def test_from_inside_a_search_only_cancel_works(background):
    def race(run):
        game, seen = Hooked(STONES), []
        engine = Engine(game)
        game.at_call(9, lambda: seen.extend([outcome(engine.search, 1), engine.cancel()]))
        run.race({"caller": lambda: (engine.start if background else engine.search)(FOR_EVER)})
        return tuple(seen)

    assert ends_of(race, 0) == {("the engine is busy", None)}


def test_two_callbacks_that_cancel_wait_for_the_tree_and_not_for_each_other():
    def race(run):
        def first(result):
            engine.start(2, on_answer=second)
            run.pause()
            engine.cancel()
            ended.append(outcome(lambda: engine.tree().n) in (1, 2, 3))

        def second(result):
            engine.cancel()
            ended.append(True)

        engine, ended = Engine(TINY, compiled=False), []
        run.race({"caller": lambda: engine.start(1, on_answer=first)})
        return tuple(ended)

    assert ends_of(race, files=("ownership.py",)) == {(True, True)}


def test_a_callback_can_cancel_a_search_that_another_thread_runs_in_the_foreground():
    def race(run):
        def cancel_the_next(result):
            answered.set()
            running.wait()
            engine.cancel()

        def search_twice():
            engine.start(1, on_answer=cancel_the_next)
            answered.wait()
            game.at_call(3, lambda: (running.set(), run.pause()))
            results.append(engine.search(FOR_EVER))

        game, results = Hooked(TINY), []
        engine, answered, running = Engine(game), threading.Event(), threading.Event()
        run.race({"caller": search_twice})
        return results[0].cancelled, run.others_have_ended

    assert ends_of(race, 0) == {(True, True)}


def test_a_task_that_leaves_cannot_hide_the_one_that_has_the_tree():
    def race(run):
        ownership, seen = Ownership(1), []
        (answering := ownership.claim(searching=True)).released.set()
        ownership.claim(searching=True)
        claim = partial(ownership.claim, searching=False, stop_search=False)
        run.race(
            {"A": lambda: seen.append(outcome(claim)), "B": lambda: ownership.finish(answering)}
        )
        return seen[0]

    assert ends_of(race) == {"a search has the tree"}


def test_a_search_is_of_the_position_at_its_start_however_much_happens_before_it_runs():
    def race(run):
        def start_and_change():
            engine.overwrite((2, 1))
            engine.start(99, on_answer=results.append)
            for _ in range(REMEMBERED_MOVES):
                engine.overwrite((1, 1))

        engine, results = Engine(STONES, compiled=False), []
        run.race({"caller": start_and_change})
        return results[0].version, results[0].action, len(nodes(engine.tree()))

    assert ends_of(race, 0) == {(1, 2, 4)}


@pytest.mark.parametrize("fails", [False, True])
def test_whoever_has_the_answer_can_have_the_tree(fails):
    def race(run):
        def start():
            future = engine.start(3)
            future.add_done_callback(lambda _: seen.append((engine.searching, engine.tree().n)))

        game, seen = Hooked(TINY), []
        engine = Engine(game)
        game.at_call(1, lambda: 1 / (not fails))
        run.race({"caller": start})
        return tuple(seen)

    assert ends_of(race, 0) == {((False, 0 if fails else 3),)}


def test_an_exception_is_raised_on_the_thread_too_if_a_callback_awaits_the_answer(monkeypatch):
    game, raised, threads = Hooked(STONES), [], []
    monkeypatch.setattr(threading, "excepthook", raised.append)
    engine = Engine(game)
    game.at_call(5, lambda: (threads.append(threading.current_thread()), 1 / 0))
    error = engine.start(9, on_answer=raised.append).exception(5)
    threads[0].join(5)
    assert [each.exc_value for each in raised] == [error]
    assert threads[0].daemon, "an endless search must not keep the program from ending"


def test_a_thread_that_cannot_start_leaves_the_engine_free(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    engine = Engine(TINY)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    with pytest.raises(RuntimeError):
        engine.start(1)
    assert not engine.searching


def test_a_cancel_stops_every_thread_of_a_search():
    game = Hooked(STONES)
    engine = Engine(game, threads=2)
    game.hook = lambda calls, _: calls > 50 and engine.cancel()
    assert engine.search(20_000).iterations < 100


def press_ctrl_c(log, times=1):
    for _ in range(times):
        signal.raise_signal(signal.SIGINT)
        log.append("went on")


@pytest.mark.parametrize(
    ("where", "times", "wanted"),
    [
        ("game", 1, ["went on", "handled"]),
        ("game", 2, ["went on", "handled", "went on"]),
        ("evaluator", 1, ["handled", "went on"]),
    ],
)
def test_ctrl_c_waits_for_the_iteration_but_not_twice_nor_for_an_evaluator(where, times, wanted):
    def evaluate(state):
        if where == "evaluator":
            press_ctrl_c(log, times)
        return Estimate(0, {})

    def handler(number, frame):
        log.append("handled" if number == signal.SIGINT else number)

    game, log = Hooked(STONES), []
    engine = Engine(game, evaluator=evaluate)
    game.at_call(20 if where == "game" else -1, lambda: press_ctrl_c(log, times))
    usual = signal.signal(signal.SIGINT, handler)
    try:
        assert engine.search(1000).cancelled
        assert signal.getsignal(signal.SIGINT) is handler
    finally:
        signal.signal(signal.SIGINT, usual)
    assert log == wanted
    assert engine.tree().n < 20


def test_an_ignored_ctrl_c_stays_ignored():
    game = Hooked(STONES)
    engine = Engine(game)
    game.at_call(20, lambda: press_ctrl_c([]))
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        assert engine.search(30).iterations == 30
    finally:
        signal.signal(signal.SIGINT, usual)


def test_a_search_runs_on_a_thread_that_can_have_no_signal_handler():
    engine = Engine(STONES, compiled=False)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(engine.search, 30).result().iterations == 30
    assert_whole(engine.tree())
