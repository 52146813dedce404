"""Decides when work is compiled, and hands out the compiled form. Imports numba only then."""

import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

from mctscheck_spec.checked import unchecked
from mctscheck_spec.compiling.guarded import Guarded
from mctscheck_spec.compiling.vocabulary import COMPILABLE, NotCompilable
from mctscheck_spec.game import InputError, hides_information
from mctscheck_spec.table import Table

WORTH_SECONDS = 0.5
"""Interpreted work beyond which compiling is taken to pay: about what a warm cache costs."""

_accounts: dict[tuple[str, type], Account] = {}


class Account:
    """What one kind of work on one kind of game has cost so far, interpreted."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def pays(self, seconds_ahead: float = 0.0) -> bool:
        return self.seconds + seconds_ahead >= WORTH_SECONDS

    def settle(self) -> None:
        """The code is compiled now, so using it always pays."""
        self.seconds = WORTH_SECONDS


def account(work: str, game: object) -> Account:
    """Each table has an account of its own: a check makes thousands, each too small to pay."""
    if isinstance(game, Table):
        own: dict[str, Account] = vars(game).setdefault("_accounts", defaultdict(Account))
        return own[work]
    key = work, type(unchecked(game))
    return _accounts.get(key) or _accounts.setdefault(key, Account())


@cache
def has_numba() -> bool:
    try:
        return find_spec("numba") is not None
    except ImportError, ValueError:
        return False


def obstacle(game: Any, *parts: object) -> str | None:
    """Why `game` cannot be compiled with `parts`; None if it can."""
    game = unchecked(game)
    for each in parts if type(game) is Table else (game, *parts):
        if type(each) not in COMPILABLE:
            return f"{type(each).__name__} is not marked @compilable"
    if type(game) is not Table and hides_information(game):
        return "a game that hides information is compiled only as a table"
    if hasattr(game, "fits_in_words") and not game.fits_in_words():
        return "the game is too large for 64-bit integers"
    if not has_numba():
        return "numba is missing: install mctscheck[fast]"
    return None


def may_compile(wish: bool | None, reason: str | None) -> bool:
    """Whether compiling is open, given the caller's `compiled=` and any obstacle."""
    if wish and reason:
        raise InputError(f"compiled=True cannot be met: {reason}")
    return wish is not False and reason is None


def hand_back(wish: bool | None, error: NotCompilable) -> None:
    """Call before going on in Python. Refuses to where the caller said `compiled=True`."""
    may_compile(wish, str(error))
    warnings.warn(f"the game runs in Python, which is slower: {error}", stacklevel=1)


def compiled_game(game: Any) -> Any:
    """`game` as compiled code takes it."""
    if unchecked(game) is not game:
        return Guarded(unchecked(game), hasattr(game, "chance"))
    if not isinstance(game, Table):
        return game
    from mctscheck_spec.compiling.packed import pack

    if "_packed" not in vars(game):
        vars(game)["_packed"] = pack(game)
    return vars(game)["_packed"]


def compiled_function(
    function: Callable[..., Any], varying: tuple[Any, ...], fixed: tuple[Any, ...]
) -> Callable[..., Any]:
    """`function`, compiled for arguments of the same types as `varying` and then `fixed`.

    The types of `fixed` are the same in every call, which saves the time to look at them.
    """
    return _compiler()(function, varying, fixed)


@cache
def _compiler() -> Callable[..., Callable[..., Any]]:
    try:
        from mctscheck_spec.compiling.jit import specialise
    except (ImportError, OSError) as error:  # As beside too new a numpy, or short of memory.
        raise NotCompilable(f"numba cannot be loaded: {error}") from error
    return specialise
