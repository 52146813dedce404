"""Compiles plain functions and NamedTuple methods. Importing this imports numba."""

import re
import threading
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

import numba

from mctscheck_spec.checked import is_own
from mctscheck_spec.compiling import buffers, intrinsics, methods
from mctscheck_spec.compiling.guarded import Guarded
from mctscheck_spec.compiling.sources import Sources, classes_in, shape_of
from mctscheck_spec.compiling.vocabulary import NotCompilable

_lock = threading.RLock()
_compiled: dict[Any, tuple[Callable[..., Any], Sources | None] | str] = {}
"""The machine code and any sources of the user's in it, or else why there is none."""
_dispatchers: list[Any] = []
"""They own the machine code."""


def specialise(
    function: Any, varying: tuple[Any, ...], fixed: tuple[Any, ...]
) -> Callable[..., Any]:
    """`function` compiled for the types of these arguments, which it takes first.

    With a user's code in it, a call raises NotCompilable where Python's answer would differ.
    """
    key = function, shape_of(varying) if varying else ()
    if (found := _compiled.get(key)) is None:
        with _lock:
            try:
                found = _compiled.get(key) or _compile(function, varying + fixed)
            except NotCompilable as error:
                found = str(error)
            _compiled[key] = found
    if isinstance(found, str):
        raise NotCompilable(found)
    entry, foreign = found
    if foreign is None:
        return entry
    foreign.require_unchanged()
    return partial(_call_strictly, entry, len(varying), key[1])


def _call_strictly(entry: Callable[..., Any], varying: int, shape: object, *arguments: Any) -> Any:
    if varying and shape_of(arguments[:varying]) != shape:
        raise NotCompilable("the game's states are not all of the same types")
    try:
        return entry(*arguments)
    except OverflowError:
        raise NotCompilable("an integer in the game or its state outgrows 64 bits") from None
    except IndexError:
        raise NotCompilable("an index in the game is out of range") from None


def _compile(function: Any, arguments: tuple[Any, ...]) -> tuple[Any, Sources | None]:
    classes = classes_in(arguments)
    sources = Sources(function, classes, intrinsics.REPLACED)
    sources.require_unchanged()
    for callee in sources.callees:
        if not is_own(callee):
            from mctscheck_spec.compiling.strict import OPTIONS

            methods.register(callee, OPTIONS)
        elif Guarded in classes and callee.__module__.startswith("mctscheck_spec.games."):
            raise NotCompilable(f"it calls {callee.__name__}() of a built-in game, unchecked")
        else:
            methods.register(callee)

    # numba's cache notices no change to a callee, so the sources' digest goes into its file name.
    entry = FunctionType(function.__code__, function.__globals__)
    try:
        signature = tuple(buffers.type_of(argument) for argument in arguments)
        entry.__qualname__ = f"{function.__name__}_{sources.digest(str(signature))}"
        dispatcher = numba.njit(entry, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
        compiled = _compile_cached(dispatcher, signature) if sources.built_in else None
        compiled = compiled or dispatcher.compile(signature)
    except Exception as error:  # numba reports unsupported code in many kinds of exception.
        raise NotCompilable(f"numba cannot compile this game: {_innermost(error)}") from error
    _dispatchers.append(dispatcher)
    return compiled, None if sources.built_in else sources


def _innermost(error: Exception) -> str:
    """numba wraps the cause in a page of text for each call that led to it."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    cause = re.split(r"TypingError: |Failed in nopython mode pipeline.*\n", text)[-1]
    place = re.search(r'File "(.+)", line (\d+)', cause)
    first_line = cause.strip().partition("\n")[0]
    return f"{first_line} ({place[1]}, line {place[2]})" if place else first_line


def _compile_cached(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    """None where no cache can be used, as in a read-only install."""
    try:
        dispatcher.enable_caching()
        return dispatcher.compile(signature)
    except RuntimeError, OSError:
        return None
