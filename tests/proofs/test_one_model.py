"""The model that z3 reasons about takes the same steps as the real engine and the real oracle."""

from random import Random
from threading import Event

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from proofs.beside import Beside, Tripwire

from mctscheck import load_game, solve
from mctscheck_engine import Engine, VersionedGame
from mctscheck_spec.build import from_sketch, random_table
from mctscheck_spec.model import cancels, commits
from mctscheck_spec.model.solving import AlphaBeta, Stones, minimax
from mctscheck_spec.model.tree import Search
from mctscheck_spec.proofs import mistakes
from mctscheck_spec.strategies import tables

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)

SHAPE = {"depth": 4, "width": 3, "payoffs": (-1, -0.5, 0, 0.25, 1), "again": 0.2}
ROUNDS = st.tuples(st.integers(0, 25), st.integers(0, 30), st.none() | st.integers(0, 2))


def play(model, game, seed, rounds):
    both = Beside(model, game, seed)
    for iterations, cancel_in_move, pick in rounds:
        both.search(iterations, cancel_in_move)
        if pick is not None:
            both.move(pick)


@seeded
@given(tables(**SHAPE), st.integers(0, 2**31 - 1), st.lists(ROUNDS, min_size=1, max_size=4))
def test_the_engine_grows_the_models_tree(game, seed, rounds):
    play(Search(), game, seed, rounds)


def test_the_known_search_of_four_stones_follows_the_model():
    both = Beside(Search(), load_game("stones"), seed=7)
    both.search(120)
    assert [(both.tree.at((a,)).n, both.tree.at((a,)).w) for a in (1, 2)] == [(116, 110), (4, -2)]


def play_fixed_games(model):
    for seed in range(8):
        game = random_table(Random(seed), **SHAPE)
        play(model, game, seed, [(9, 4, None), (5, 0, None), (20, 0, seed), (9, 0, 0), (3, 0, 0)])


def test_the_fixed_games_agree_with_the_sound_model():
    play_fixed_games(Search())


MISTAKES = [each for each in vars(mistakes).values() if hasattr(each, "mistake")]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.__name__)
def test_a_broken_model_parts_from_the_engine(mistake):
    with pytest.raises(AssertionError):
        play_fixed_games(mistake())


# (action, versions behind, pile to overwrite with first, a rival commit's action)
COMMITS = st.tuples(
    st.integers(1, 3),
    st.integers(0, 1),
    st.none() | st.integers(0, 2),
    st.none() | st.integers(1, 3),
)


@seeded
@given(st.lists(COMMITS, max_size=6))
def test_the_real_game_commits_as_the_model_does(script):
    """A rival that lands in the middle of a commit counts as having come first."""
    stones, model, wire = load_game("stones:9"), commits.Commits(), Tripwire(load_game("stones:9"))
    rules = commits.Play(
        lambda state, action: action in stones.actions(state),
        lambda state, action: stones.apply(state, action) if rules.legal(state, action) else None,
    )
    real = VersionedGame(wire)
    game, history, landed, tickets = model.start(*real.position()), [real.position()], {}, []

    def commit(action, searched):
        ticket = commits.Ticket(object(), action, searched.version, searched.state)
        landed[ticket.thread] = real.commit(action, searched.version)
        tickets.append(ticket)

    for action, behind, back_to, rival in script:
        if back_to is not None:
            state = history[back_to % len(history)].state
            history.append(real.overwrite(state))
            game = model.overwrite(game, state)
        searched = history[max(len(history) - 1 - behind, 0)]
        wire.countdown, wire.trip = int(bool(rival)), lambda a=rival, s=searched: commit(a, s)
        commit(action, searched)
        while tickets:
            ticket = tickets.pop(0)
            for _ in ("lock", "compare", "move"):
                game = model.step(rules, game, ticket)
            assert landed[ticket.thread] == (game.stage(ticket.thread) == commits.PLAYED)
        assert (game.position, game.version) == real.position()
        history.append(real.position())


@pytest.mark.parametrize("cancelled_in", range(1, 6))
def test_a_background_search_ends_as_the_model_does(cancelled_in):
    """Every iteration of this game makes one move, so the n-th move lies in the n-th iteration."""
    budget, answers, reached = 4, [], Event()
    wire = Tripwire(from_sketch([1, -1]))
    engine = Engine(wire, compiled=False)
    wire.countdown, wire.trip = cancelled_in, lambda: (engine.cancel(), reached.set())
    future = engine.start(budget, on_answer=answers.append)
    future.add_done_callback(lambda _: reached.set())
    reached.wait()
    engine.cancel()

    model, task = cancels.Cancels(), cancels.Task()
    while task.searcher != cancels.ENDED:
        if (task.searcher, task.writes + 1) == (cancels.PLAYING, cancelled_in):
            break
        task = model.search_step(task, budget)
    while (task := model.cancel_step(task)).caller != cancels.RETURNED:
        task = model.search_step(task, budget)
    assert (len(answers), engine.tree().n) == (task.answers, task.writes)


def for_the_mover(sketch, sign=1):
    return [for_the_mover(c, -sign) for c in sketch] if isinstance(sketch, list) else sign * sketch


@seeded
@given(
    st.recursive(st.sampled_from(SHAPE["payoffs"]), lambda s: st.lists(s, min_size=1, max_size=3))
)
def test_the_oracle_finds_the_models_value(sketch):
    game, tree = from_sketch(sketch), for_the_mover(sketch)
    assert solve(game, game.initial()).value == minimax(tree) == AlphaBeta().value(tree, -1, 1)


@pytest.mark.parametrize("pile", range(1, 13))
def test_the_stone_game_is_the_models(pile):
    model, game = Stones(), load_game(f"stones:{pile}")
    state, mover = game.initial(), 1
    spare, answer = model.spare(pile, 2), solve(game, state)
    assert (answer.value, list(answer.best)) == ((1, [spare]) if spare else (-1, [1, 2]))
    while pile:
        taken = game.actions(state)[-1]
        state, (pile, mover) = game.apply(state, taken), model.take(pile, mover, taken)
        assert game.player(state) == mover
    assert (game.actions(state), game.payoff(state)) == ([], model.payoff(mover))
