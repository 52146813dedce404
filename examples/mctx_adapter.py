"""mctx's MuZero and Gumbel policies, without the noise that they add for training."""

from functools import partial

import jax
import mctx
from mctx_model import build_model, export, round_up, run

from mctscheck import Result, adapter

SUPPORTS = {"evaluator", "extra_turns", "graded", "single_agent"}
MUZERO = partial(mctx.muzero_policy, dirichlet_fraction=0.0, temperature=0.0)
GUMBEL = partial(mctx.gumbel_muzero_policy, gumbel_scale=0.0)


@partial(jax.jit, static_argnames=("policy", "capacity"))
def compiled(model, seed, iterations, policy, capacity):
    def loop(start, stop, body, carry):  # stops short, so one compilation serves many budgets
        return jax.lax.fori_loop(start, iterations, body, carry)

    return run(policy, model, jax.random.key(seed, impl="rbg"), capacity, loop_fn=loop)


def search(policy, game, state, iterations, seed):
    if not game.actions(state):
        return None
    model = build_model(game, state)
    action, columns = compiled(model, seed, iterations, policy, round_up(iterations, 128, 4))
    return Result(int(action), export(model, columns))


@adapter(selection="puct", supports=SUPPORTS)
def muzero(game, state, iterations, seed):
    return search(MUZERO, game, state, iterations, seed)


@adapter(selection="puct", discount=0.997, supports={*SUPPORTS, "rewards", "any_scale"})
def planner(game, state, iterations, seed):
    return search(MUZERO, game, state, iterations, seed)


@adapter(selection="other", supports=SUPPORTS)
def gumbel(game, state, iterations, seed):
    # Sequential halving is planned for the capacity, and cut short at the budget.
    return search(GUMBEL, game, state, iterations, seed)
