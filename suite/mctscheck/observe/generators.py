"""The random generators that a whole process shares."""

import pickle
import random
import sys
from collections.abc import Callable
from typing import Any

_STATES: dict[str, tuple[str, Callable[[Any], object]]] = {
    "random.seed(seed)": ("random", lambda _: random.getstate()),
    "numpy.random.seed(seed)": ("numpy.random", lambda module: module.get_state()),
    "torch.manual_seed(seed)": ("torch", lambda module: module.get_rng_state().tolist()),
}


def global_generators() -> dict[str, bytes]:
    """The state of each one that is imported, by the call that seeds it."""
    states = {}
    for seeding, (name, state_of) in _STATES.items():
        # Adapters often put a stand-in in the place of a heavy library.
        if getattr(sys.modules.get(name), "__file__", None):
            states[seeding] = pickle.dumps(state_of(sys.modules[name]))
    return states
