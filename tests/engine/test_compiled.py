import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mctscheck_engine import search
from mctscheck_spec.strategies import tables

pytest.importorskip("numba")

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


@seeded
@given(tables(chance=0.3, again=0.3, payoffs=(-1, 0.1, 1)), st.integers(0, 300), st.integers(0, 99))
def test_compiled_and_interpreted_trees_are_equal(game, iterations, seed):
    fast, slow = (search(game, 0, iterations, seed, compiled=way) for way in (True, False))
    assert (fast.compiled, slow.compiled) == (True, False)
    assert (fast.action, fast.tree) == (slow.action, slow.tree)
