"""Exact answers: minimax, alpha-beta and whole-game tables. Values are for player +1."""

from mctscheck_oracle.answer import Answer
from mctscheck_oracle.hidden import HiddenAnswer, solve_hidden
from mctscheck_oracle.solvers import alpha_beta, minimax, solve
from mctscheck_oracle.tables import random_play, solve_all
from mctscheck_oracle.work import Options, TooLarge

__all__ = [
    "Answer",
    "HiddenAnswer",
    "Options",
    "TooLarge",
    "alpha_beta",
    "minimax",
    "random_play",
    "solve",
    "solve_all",
    "solve_hidden",
]
