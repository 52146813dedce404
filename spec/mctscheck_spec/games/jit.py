"""The one module that imports numba: compiles plain functions and NamedTuple methods."""

import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core.errors import NumbaError
from numba.extending import overload_method, register_jitable

from mctscheck_spec.game import InputError
from mctscheck_spec.games import intrinsics
from mctscheck_spec.games.sources import Sources, classes_in, shape_of

# Without reference counts, and inlined by LLVM, the search runs twice as fast.
OPTIONS = {"_nrt": False, "forceinline": True, "error_model": "numpy"}
OPTIONS |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}

_lock = threading.RLock()
_compiled: dict[Any, tuple[Callable[..., Any], Sources | None]] = {}
_registered: set[Any] = set()


def specialise(function: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """`function` compiled for the types of `arguments`. The result checks no types."""
    key = function, shape_of(arguments)
    with _lock:
        if key not in _compiled:
            _compiled[key] = _compile(function, arguments)
        entry, foreign = _compiled[key]
    if foreign is not None:
        foreign.require_unchanged()
    return entry


def _compile(function: Any, arguments: tuple[Any, ...]) -> tuple[Any, Sources | None]:
    sources = Sources(function, classes_in(arguments), intrinsics.REPLACED)
    sources.require_unchanged()
    for helper in sources.helpers - _registered:
        register_jitable(**OPTIONS)(helper)
    for name in sources.method_names - _registered:
        _register_method(name)
    _registered.update(sources.helpers, sources.method_names)

    # numba's cache notices no change to a callee, so the sources' digest goes into its file name.
    entry = FunctionType(function.__code__, function.__globals__)
    try:
        signature = tuple(numba.typeof(argument) for argument in arguments)
        entry.__qualname__ = f"{function.__name__}_{sources.digest(str(signature))}"
        dispatcher = numba.njit(entry, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
        compiled = _compile_cached(dispatcher, signature) if sources.built_in else None
        compiled = compiled or dispatcher.compile(signature)
    except (NumbaError, ValueError) as error:
        raise InputError(f"numba cannot compile this game: {error}") from error
    _registered.add(dispatcher)  # It owns the machine code.
    return compiled, None if sources.built_in else sources


def _compile_cached(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    """None where no cache can be used, as in a read-only install."""
    try:
        dispatcher.enable_caching()
        return dispatcher.compile(signature)
    except (RuntimeError, OSError):
        return None


def _register_method(name: str) -> None:
    @overload_method(types.BaseNamedTuple, name, jit_options=OPTIONS, strict=False)  # type: ignore[untyped-decorator]
    def method(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name, _no_chance if name == "chance" else None)


def _no_chance(game: Any, state: Any, action: int) -> float:
    raise InputError("chance moves in this game, but it has no method chance(state, action)")
