"""Decides when work is compiled, and hands out the compiled form. Imports numba only then."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

from mctscheck_spec.compiling.vocabulary import COMPILABLE
from mctscheck_spec.game import InputError, hides_information
from mctscheck_spec.table import Table

WORTH_SECONDS = 0.5
"""Interpreted work beyond which compiling is taken to pay: about what a warm cache costs."""

_accounts: dict[tuple[str, type], "Account"] = {}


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
    key = work, type(game)
    return _accounts.get(key) or _accounts.setdefault(key, Account())


@cache
def has_numba() -> bool:
    try:
        return find_spec("numba") is not None
    except (ImportError, ValueError):
        return False


def obstacle(game: Any, *parts: object) -> str | None:
    """Why `game` cannot be compiled with `parts`; None if it can."""
    for each in parts if type(game) is Table else (game, *parts):
        if type(each) not in COMPILABLE:
            return f"{type(each).__name__} is not marked @compilable"
    if hides_information(game):
        return "the game hides information"
    if hasattr(game, "fits_in_words") and not game.fits_in_words():
        return "the game is too large for 64-bit integers"
    if not has_numba():
        return "numba is missing: install mctscheck[fast]"
    return None


def has_key(game: object) -> bool:
    """Whether the compiled form packs its states into integers, as the solvers need."""
    return isinstance(game, Table) or hasattr(game, "key")


def may_compile(wish: bool | None, reason: str | None) -> bool:
    """Whether compiling is open, given the caller's `compiled=` and any obstacle."""
    if wish and reason:
        raise InputError(f"compiled=True cannot be met: {reason}")
    return wish is not False and reason is None


def compiled_game(game: Any) -> Any:
    """`game` as compiled code takes it."""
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
    from mctscheck_spec.compiling.jit import specialise

    return specialise
