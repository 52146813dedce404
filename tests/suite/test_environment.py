"""Any game as a Gymnasium environment."""

from collections import Counter
from copy import deepcopy

import pytest

from mctscheck import load_game
from mctscheck.probes.sketches import after
from mctscheck.probes.source import without_opponent
from mctscheck_spec.build import Turn, from_sketch

checker = pytest.importorskip("gymnasium.utils.env_checker")
from mctscheck import Environment  # noqa: E402

GAMBLE = from_sketch(
    Turn([Turn([1, -1], odds=(0.25, 0.75), rewards=(0, 0.5)), 0], rewards=(0.1, 0))
)


def test_gymnasiums_own_checker_accepts_it():
    checker.check_env(Environment(GAMBLE), skip_render_check=True)


def test_a_step_takes_the_move_and_the_roll_and_pays_all_of_it():
    env, paid = Environment(GAMBLE, seed=1), Counter()
    for _ in range(400):
        env.reset()
        _, reward, terminated, truncated, info = env.step(0)
        assert (terminated, truncated, info["action_mask"].any()) == (True, False, False)
        paid[round(reward, 6)] += 1
    assert paid.keys() == {1.1, -0.4}
    assert 70 < paid[1.1] < 130


def test_a_copy_has_the_same_future_until_it_is_given_a_generator():
    env = Environment(GAMBLE, seed=1)
    assert len({deepcopy(env).step(0)[1] for _ in range(40)}) == 1
    copies = [deepcopy(env) for _ in range(40)]
    for twin in copies:
        twin.np_random = env.np_random
    assert len({twin.step(0)[1] for twin in copies}) == 2
    assert env.steps == 0


def test_it_is_truncated_at_its_limit_and_refuses_to_go_on():
    env = Environment(without_opponent(from_sketch(after(3, 1))), max_steps=2)
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]
    with pytest.raises(ValueError, match="truncated"):
        env.step(0)
    env.max_steps = 3
    assert env.step(0)[1:4] == (1, True, False)
    with pytest.raises(ValueError, match="terminated"):
        env.step(0)


@pytest.mark.parametrize("actions", [None, 9])
def test_in_a_game_for_two_a_reward_is_for_whoever_moved(actions):
    env = Environment(load_game("tictactoe"), actions=actions)
    steps = [env.step(cell) for cell in (0, 3, 1, 4, 8, 5)]
    assert [step[1] for step in steps] == [0, 0, 0, 0, 0, 1]
    assert steps[0][4]["action_mask"].tolist() == [0] + [1] * 8
