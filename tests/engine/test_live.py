"""The real-time API. Threads are held inside game calls, so nothing here sleeps."""

import gc
import signal
import sys
from threading import Event, Thread

import pytest
from engine.made_games import Hooked, after_a_deal, assert_whole, guess

from mctscheck_engine import Engine, VersionedGame, search
from mctscheck_engine.tree import roomy
from mctscheck_spec.build import Turn, from_sketch
from mctscheck_spec.game import InputError
from mctscheck_spec.games import load_game
from mctscheck_spec.results import Node

STONES = load_game("stones:9")
PATIENCE = 20
"""Seconds. Only a deadlock waits this long."""


def flipped(node):
    return Node(node.action, node.n, -node.w, [flipped(child) for child in node.children])


def hold(game, call):
    """Stops whoever makes that game call, until the second event is set."""
    reached, go_on = Event(), Event()
    game.at_call(call, lambda: (reached.set(), go_on.wait(PATIENCE)))
    return reached, go_on


def raise_(error):
    raise error


@pytest.mark.parametrize("way", ["cancel", "exception", "ctrl-c"])
def test_a_search_stopped_at_any_game_call_keeps_exactly_its_whole_iterations(way):
    for call in range(1, 150):
        game = Hooked(STONES)
        engine = Engine(game, seed=5)
        if way == "cancel":
            game.at_call(call, engine.cancel)
            result = engine.search(100)
            assert result.cancelled and result.action in (1, 2)
        elif way == "exception":
            game.at_call(call, lambda: raise_(KeyError))
            with pytest.raises(KeyError):
                engine.search(100)
        else:
            game.at_call(call, lambda: signal.raise_signal(signal.SIGINT))
            with pytest.raises(KeyboardInterrupt):
                engine.search(100)
        tree = engine.tree()
        assert tree == search(STONES, None, tree.n, 5, compiled=False).tree
        assert engine.search(10).iterations == 10
        assert_whole(engine.tree())


def test_ctrl_c_on_any_line_of_a_backup_does_not_tear_it():
    before = signal.getsignal(signal.SIGINT)
    for line in range(1, 60):
        engine, lines = Engine(STONES, compiled=False), iter(range(line, -(10**6), -1))

        def trace(frame, event, _, lines=lines):
            if event == "line" and next(lines) == 0:
                signal.raise_signal(signal.SIGINT)
            return trace if frame.f_code.co_name == "back_up" else None

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            with pytest.raises(KeyboardInterrupt):
                engine.search(50)
        finally:
            sys.settrace(earlier)
        assert 0 < engine.tree().n < 50
        assert_whole(engine.tree())
    assert signal.getsignal(signal.SIGINT) is before


def test_a_cancel_is_seen_inside_a_playout():
    game = Hooked(load_game("stones:100000"))
    engine = Engine(game)
    game.at_call(50, engine.cancel)
    assert engine.search(1).iterations == 0
    assert game.calls < 55


def test_cancel_returns_only_when_the_task_has_ended():
    game, answers, seen = Hooked(STONES), [], []
    engine = Engine(game)
    reached, go_on = hold(game, 200)
    future = engine.start(on_answer=answers.append)
    assert reached.wait(PATIENCE) and engine.searching
    with pytest.raises(InputError, match="a search has the tree"):
        engine.tree()
    canceller = Thread(target=lambda: (engine.cancel(), seen.extend(answers)))
    canceller.start()
    go_on.set()
    canceller.join(PATIENCE)
    assert seen == [future.result(0)] and seen[0].cancelled and not engine.searching
    assert_whole(engine.tree())


def test_a_background_exception_reaches_the_future():
    game = Hooked(STONES)
    engine = Engine(game)
    game.at_call(90, lambda: raise_(KeyError))
    assert isinstance(engine.start(100).exception(PATIENCE), KeyError)
    assert_whole(engine.tree())


def test_the_callback_may_commit_and_search_on():
    engine, over = Engine(load_game("stones:7"), compiled=False), Event()

    def play(result):
        if engine.commit(result.action, result.version):
            engine.start(300, on_answer=play)
        else:
            over.set()

    engine.start(300, on_answer=play)
    assert over.wait(PATIENCE)
    assert engine.position() == ((0, -1), 5)


def test_a_result_is_stale_at_any_other_version():
    engine = Engine(STONES, compiled=False)
    result = engine.search(20)
    engine.overwrite(STONES.initial())
    assert not engine.commit(result.action, result.version)
    assert not engine.commit(3, 1) and not engine.commit(None, 1)
    assert engine.position() == (STONES.initial(), 1)


def test_of_two_racing_commits_one_lands():
    game, landed = Hooked(STONES), []
    real = VersionedGame(game)
    reached, go_on = hold(game, 2)
    slow = Thread(target=lambda: landed.append(real.commit(1, 0)))
    slow.start()
    assert reached.wait(PATIENCE) and real.commit(2, 0)
    go_on.set()
    slow.join(PATIENCE)
    assert (landed, real.position()) == ([False], ((7, -1), 1))


@pytest.mark.parametrize("player", [None, 1])
def test_a_re_root_keeps_the_subtree_in_the_right_view(player):
    engine = Engine(STONES, player=player, compiled=False)
    engine.search(200)
    kept = engine.tree().children[1]
    assert engine.advance(2, (7, -1))
    kept.action = None
    assert engine.tree() == (kept if player else flipped(kept))
    assert (engine.search(3).iterations, engine.tree().n) == (3, kept.n + 3)


def test_a_search_follows_both_moves_since_the_last():
    real = VersionedGame(STONES)
    engine = Engine(real, compiled=False)
    engine.search(200)
    kept = engine.tree().children[0].children[1]
    assert real.commit(1, 0) and real.commit(2, 1)
    assert engine.search(0).version == 2
    assert engine.tree().children == kept.children


@pytest.mark.parametrize(("action", "state"), [(1, (5, -1)), (2, (7, -1)), (None, (8, -1))])
def test_the_root_is_rebuilt_where_the_state_differs_or_has_no_node(action, state):
    engine = Engine(STONES, compiled=False)
    engine.search(1)
    assert not engine.advance(action, state)
    assert (engine.tree().n, engine.position().state) == (0, state)


@pytest.mark.parametrize(
    ("options", "discount"),
    [({}, 1), ({"evaluator": lambda _: (0.25, {1: 1, 2: 3})}, 1), ({"any_scale": True}, 0.5)],
)
def test_a_kept_subtree_grows_as_it_would_have_in_the_whole_tree(options, discount):
    """With one move at the root and no luck, the two must stay alike in every column."""
    choices = [[[1, -1], [0.5, 0], -0.5], [[0, 0.25], 1], [-1, [1, 0.5, 0]]]
    rewards = (2, 1.75, 2.25) if discount < 1 else ()
    game = from_sketch([Turn(choices, rewards=rewards)], discount=discount)
    options = options | {"policy": lambda game, state, actions, rng: actions[-1]}
    for before in (2, 3, 5, 9, 20):
        whole, moved = (Engine(game, player=1, **options) for _ in range(2))
        assert whole.search(before).action == moved.search(before).action == 0
        assert moved.advance(0, game.apply(0, 0))
        for _ in range(15):
            whole.search(1), moved.search(1)
            assert moved.tree().children == whole.tree().children[0].children


def test_a_second_re_root_finds_what_the_first_kept():
    engine = Engine(STONES, player=1, compiled=False)
    engine.search(300)
    kept = engine.tree().children[1].children[0]
    assert engine.advance(2, (7, -1)) and engine.advance(1, (6, 1))
    assert engine.tree().children == kept.children
    assert engine.tree(1).children[0].children is None and engine.tree(0).children is None


def test_of_several_threads_trees_each_keeps_what_it_has():
    engine = Engine(STONES, threads=2, compiled=False)
    engine.search(3)
    assert engine.advance(2, (7, -1)) and engine.tree().n == 1


def test_nothing_is_kept_of_a_search_over_hidden_cards():
    game, states = after_a_deal(lambda card: guess(card, 2, "dealt"), [0.5, 0.5])
    engine = Engine(game, states[0])
    engine.search(20)
    assert not engine.advance(0, game.apply(states[0], 0)) and engine.tree().n == 0


def test_where_chance_moves_the_view_stays_as_it_was():
    game = load_game("dice:8:3")
    engine = Engine(game, compiled=False)
    engine.search(100)
    kept = engine.tree().children[0]
    assert engine.advance(1, game.apply(game.initial(), 1))
    assert engine.tree().w == kept.w != 0


@pytest.mark.parametrize(("player", "sign"), [(None, 1), (1, 1), (-1, -1)])
def test_w_is_for_the_given_player_from_the_start(player, sign):
    engine = Engine(from_sketch([1, 1]), player=player)
    assert engine.search(4).tree.w == 4 * sign


def test_advance_sets_the_real_game_only_if_nobody_else_has():
    engine = Engine(STONES, compiled=False)
    engine.advance(1, (8, -1)), engine.advance(1, (7, 1))
    assert engine.position() == ((7, 1), 2)
    assert engine.commit(1, 2)
    engine.advance(1, (6, -1))
    assert engine.position() == ((6, -1), 3)
    engine.advance(1, (5, 1))
    assert engine.commit(2, 4)
    engine.advance(1, (4, -1)), engine.advance(1, (3, 1))
    assert engine.position() == ((3, -1), 5)
    engine.search(1), engine.advance(1, (2, 1))
    assert engine.position() == ((2, 1), 6)


def test_a_search_follows_only_the_moves_that_the_tree_has_not_made():
    engine = Engine(STONES, player=1, compiled=False)
    engine.search(300)
    kept = engine.tree().children[0].children[1]
    engine.overwrite(STONES.initial())
    assert engine.commit(1, 1) and engine.search(0).tree.n > kept.n
    assert engine.commit(2, 2) and engine.search(0).tree.n == kept.n
    engine.overwrite((2, 1)), engine.overwrite((6, 1))
    assert engine.search(0).tree.n == kept.n, "the game is back where the tree stands"


def test_a_search_starts_anew_where_the_tree_was_advanced_past_the_real_game():
    engine = Engine(STONES, compiled=False)
    assert engine.commit(1, 0) and engine.search(9).version == 1
    engine.overwrite((2, 1)), engine.search(9), engine.overwrite((2, 1))
    engine.advance(2, (0, -1))
    assert engine.search(9).action == 2


def test_the_real_game_lists_its_changes_between_two_versions():
    real = VersionedGame(STONES)
    assert real.commit(1, 0) and real.commit(2, 1) and real.overwrite((4, 1)) and real.commit(1, 3)
    assert real.changes(1, 3) == [(2, ((6, 1), 2)), (None, ((4, 1), 3))]
    assert [real.commit(1, 3), real.commit(3, 4), real.commit(None, 4)] == [False] * 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Engine(STONES, player=0), "player must be"),
        (lambda: Engine(STONES, player=2), "player must be"),
        (lambda: Engine(VersionedGame(STONES), (3, 1)), "its own state"),
        (lambda: Engine(STONES, compiled=False).search(), "give iterations or seconds"),
    ],
)
def test_a_wrong_call_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("compiled", [False, True], ids=["interpreted", "compiled"])
def test_a_kept_tree_has_spare_room_only_where_that_is_free(compiled):
    if compiled:
        pytest.importorskip("numba")
    engine = Engine(load_game("stones:12"), compiled=compiled, max_memory=10**7)
    engine.search(200)
    before = engine._searcher._workers[0].tree.size[0]
    assert engine.advance(1, (11, -1))
    tree = engine._searcher._workers[0].tree
    assert len(tree.visits) == (roomy(before) if compiled else tree.size[0])


def test_no_iteration_starts_after_the_deadline():
    seen = []
    engine = Engine(STONES, trace=seen.append)
    assert engine.search(seconds=6.5, clock=lambda: len(seen)).iterations == 7


@pytest.mark.parametrize("compiled", [False, True], ids=["interpreted", "compiled"])
def test_ten_thousand_moves_leave_memory_flat(compiled):
    if compiled:
        pytest.importorskip("numba")
    game = load_game("stones:12")
    engine = Engine(game, compiled=compiled)

    def blocks_after(moves):
        for _ in range(moves):
            result = engine.search(4)
            if not engine.commit(result.action, result.version):
                engine.overwrite(game.initial())
        return sys.getallocatedblocks()

    # With the collector off, the discarded trees must go as soon as they are dropped.
    gc.disable()
    try:
        settled = blocks_after(1000)
        assert blocks_after(10_000) - settled < 1000
    finally:
        gc.enable()
