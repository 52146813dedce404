"""The model that z3 reasons about takes the same steps as the real engine and the real oracle."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from proofs.beside import BatchesBeside, Beside

from mctscheck import load_game, solve
from mctscheck_spec.build import from_sketch, random_table, tabulate
from mctscheck_spec.model.solver import Proven, Solver
from mctscheck_spec.model.solving import AlphaBeta, Stones
from mctscheck_spec.model.tree import Search
from mctscheck_spec.model.virtual_loss import VirtualLoss
from mctscheck_spec.proofs import mistakes, returns, virtual_loss
from mctscheck_spec.strategies import tables

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)

SHAPE = {"depth": 4, "width": 3, "payoffs": (-1, -0.5, 0, 0.25, 1), "again": 0.2}
# Powers of two, so that no sum is rounded, and small enough that every return lies in [-1, 1].
REWARDED = SHAPE | {"payoffs": (-0.5, 0, 0.5), "rewards": (-0.125, 0, 0.125), "discount": 0.5}
ROUNDS = st.tuples(st.integers(0, 25), st.integers(0, 30), st.none() | st.integers(0, 2))


def play(model, game, seed, rounds):
    both = Beside(model, game, seed)
    for iterations, cancel_in_move, pick in rounds:
        both.search(iterations, cancel_in_move)
        if pick is not None:
            both.move(pick)


@seeded
@given(
    tables(**SHAPE) | tables(**REWARDED),
    st.integers(0, 2**31 - 1),
    st.lists(ROUNDS, min_size=1, max_size=4),
)
def test_the_engine_grows_the_models_tree(game, seed, rounds):
    play(Search(), game, seed, rounds)


def test_the_known_search_of_four_stones_follows_the_model():
    both = Beside(Search(), tabulate(load_game("stones")), seed=7)
    both.search(120)
    assert [(both.tree.at((a,)).n, both.tree.at((a,)).w) for a in (1, 2)] == [(116, 110), (4, -2)]


def fixed_game(seed):
    return random_table(Random(seed), **REWARDED if seed % 3 == 2 else SHAPE)


def play_fixed_games(model):
    for seed in range(9):
        game = fixed_game(seed)
        play(model, game, seed, [(3, 0, None)])
        play(model, game, seed, [(9, 4, None), (5, 0, None), (20, 0, seed), (9, 0, 0), (3, 0, 0)])


def test_the_fixed_games_agree_with_the_sound_model():
    play_fixed_games(Search())


def broken(module):
    return [each for each in vars(module).values() if hasattr(each, "mistake")]


def name(mistake):
    return mistake.__name__


# A backup calls no game, so no cancel lands in one here. test_interleavings.py lands them there.
@pytest.mark.parametrize(
    "mistake", [each for each in broken(mistakes) if each != mistakes.BegunBackupDropped], ids=name
)
def test_a_broken_model_parts_from_the_engine(mistake):
    with pytest.raises(AssertionError):
        play_fixed_games(mistake())


@pytest.mark.parametrize("mistake", broken(returns), ids=name)
def test_a_broken_return_parts_from_the_engine(mistake, monkeypatch):
    monkeypatch.setattr("proofs.beside.Returns", mistake)
    with pytest.raises(AssertionError):
        play_fixed_games(Search())


def play_batches(losses):
    for seed in range(6):
        both = BatchesBeside(Search(), losses, fixed_game(seed), 2 + seed % 3)
        for _ in range(8):
            both.search_a_batch()


def test_the_engine_spreads_a_batch_as_the_model_does():
    play_batches(VirtualLoss())


@pytest.mark.parametrize("mistake", broken(virtual_loss), ids=name)
def test_a_broken_virtual_loss_parts_from_the_engine(mistake):
    with pytest.raises(AssertionError):
        play_batches(mistake())


def prove_from_some_ends(model, game, is_known, state):
    """The node's proof, where only some of the game's ends have been seen."""
    if not (actions := game.actions(state)):
        return Proven(is_known(), game.payoff(state))
    children = [prove_from_some_ends(model, game, is_known, game.apply(state, a)) for a in actions]
    proof = model.prove(game.player(state), children)
    assert not proof.is_proven or proof.value == solve(game, state).value
    return proof


@pytest.mark.parametrize("seed", range(12))
def test_the_solvers_proofs_are_the_oracles_values(seed):
    game, rng = random_table(Random(seed), **SHAPE), Random(seed)
    prove_from_some_ends(Solver(), game, lambda: rng.random() < 0.7, game.initial())
    assert prove_from_some_ends(Solver(), game, lambda: True, game.initial()).is_proven


def for_the_mover(sketch, sign=1):
    return [for_the_mover(c, -sign) for c in sketch] if isinstance(sketch, list) else sign * sketch


@seeded
@given(
    st.recursive(st.sampled_from(SHAPE["payoffs"]), lambda s: st.lists(s, min_size=1, max_size=3))
)
def test_the_oracle_finds_the_models_value(sketch):
    game, tree = from_sketch(sketch), for_the_mover(sketch)
    assert solve(game, game.initial()).value == AlphaBeta().value(tree, -1, 1)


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
