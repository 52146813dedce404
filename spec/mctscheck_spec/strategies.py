"""Hypothesis strategies for games."""

from typing import Any

from hypothesis import strategies

from mctscheck_spec.build import random_table
from mctscheck_spec.table import Table


def tables(**shape: Any) -> strategies.SearchStrategy[Table]:
    """Small table games, which shrink. `shape` holds the options of `random_table`."""
    return strategies.randoms(use_true_random=False).map(lambda rng: random_table(rng, **shape))
