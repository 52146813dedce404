"""The evaluator that the suite supplies."""

from functools import lru_cache
from types import MappingProxyType

from mctscheck_oracle import random_play
from mctscheck_spec.game import Estimate
from mctscheck_spec.table import Table


@lru_cache(maxsize=512)
def estimates(table: Table) -> list[Estimate]:
    """Each state's own estimate; where it has none, random play's expectation and even priors."""
    expected = random_play(table) if any(row.value is None for row in table.states) else {}
    return [
        Estimate(
            float(expected.get(state, 0)) if row.value is None else row.value,
            MappingProxyType(dict(row.priors or zip(row.actions, table.odds(state), strict=True))),
        )
        for state, row in enumerate(table.states)
    ]


def legal_priors(table: Table, state: int) -> dict[int, float]:
    """The priors of the legal actions, adding up to 1."""
    priors = estimates(table)[state].priors
    weights = {action: priors.get(action, 0.0) for action in table.actions(state)}
    total = sum(weights.values()) or 1.0
    return {action: weight / total for action, weight in weights.items()}
