"""Compiles plain functions and NamedTuple methods. Importing this imports numba."""

import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba

from mctscheck_spec.compiling import buffers, intrinsics, methods
from mctscheck_spec.compiling.sources import Sources, classes_in, shape_of
from mctscheck_spec.game import InputError

_lock = threading.RLock()
_compiled: dict[Any, tuple[Callable[..., Any], Sources | None]] = {}
_dispatchers: list[Any] = []
"""They own the machine code."""


def specialise(
    function: Any, varying: tuple[Any, ...], fixed: tuple[Any, ...]
) -> Callable[..., Any]:
    """`function` compiled for the types of these arguments. The result checks no types."""
    key = function, shape_of(varying)
    with _lock:
        if key not in _compiled:
            _compiled[key] = _compile(function, varying + fixed)
        entry, foreign = _compiled[key]
    if foreign is not None:
        foreign.require_unchanged()
    return entry


def _compile(function: Any, arguments: tuple[Any, ...]) -> tuple[Any, Sources | None]:
    sources = Sources(function, classes_in(arguments), intrinsics.REPLACED)
    sources.require_unchanged()
    for callee in sources.callees:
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
        raise InputError(f"numba cannot compile this game: {error}") from error
    _dispatchers.append(dispatcher)
    return compiled, None if sources.built_in else sources


def _compile_cached(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    """None where no cache can be used, as in a read-only install."""
    try:
        dispatcher.enable_caching()
        return dispatcher.compile(signature)
    except (RuntimeError, OSError):
        return None
