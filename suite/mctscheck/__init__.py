"""A specification-driven verification suite for Monte Carlo tree search."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mctscheck.adapters.arrays import as_arrays as as_arrays
    from mctscheck.adapters.board import Board as Board
    from mctscheck.adapters.environment import Environment as Environment
    from mctscheck.adapters.recording import recording as recording
    from mctscheck.declarations import adapter as adapter
    from mctscheck.library import check as check
    from mctscheck.pytest_rules import parametrize_with_rules as parametrize_with_rules
    from mctscheck_engine import search as search
    from mctscheck_oracle import solve as solve
    from mctscheck_oracle import solve_all as solve_all
    from mctscheck_spec.build import tabulate as tabulate
    from mctscheck_spec.game import Estimate as Estimate
    from mctscheck_spec.game import Game as Game
    from mctscheck_spec.game import InputError as InputError
    from mctscheck_spec.games import load_game as load_game
    from mctscheck_spec.own_game import OwnGame as OwnGame
    from mctscheck_spec.results import Node as Node
    from mctscheck_spec.results import Result as Result
    from mctscheck_spec.results import export_tree as export_tree

# Each name is imported on first use, so that an adapter and `--help` start quickly.
_HOMES = {
    "Board": "mctscheck.adapters.board",
    "Environment": "mctscheck.adapters.environment",
    "Estimate": "mctscheck_spec.game",
    "Game": "mctscheck_spec.game",
    "InputError": "mctscheck_spec.game",
    "Node": "mctscheck_spec.results",
    "OwnGame": "mctscheck_spec.own_game",
    "Result": "mctscheck_spec.results",
    "adapter": "mctscheck.declarations",
    "as_arrays": "mctscheck.adapters.arrays",
    "check": "mctscheck.library",
    "export_tree": "mctscheck_spec.results",
    "load_game": "mctscheck_spec.games",
    "parametrize_with_rules": "mctscheck.pytest_rules",
    "recording": "mctscheck.adapters.recording",
    "search": "mctscheck_engine",
    "solve": "mctscheck_oracle",
    "solve_all": "mctscheck_oracle",
    "tabulate": "mctscheck_spec.build",
}
__all__ = [name for name in _HOMES if name != "Environment"]  # That one needs an extra.


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mctscheck' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
