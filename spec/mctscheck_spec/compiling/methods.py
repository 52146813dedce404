"""Teaches numba to call plain functions, and the methods of NamedTuples."""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, register_jitable

from mctscheck_spec.game import InputError

# Without reference counts, and inlined by LLVM, the search runs twice as fast.
INLINE = {"_nrt": False, "forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}

_calls: dict[object, type] = {}
"""For each registered function, how it is typed when called as a method."""


def register(function: object, options: dict[str, Any] = INLINE) -> None:
    """Let compiled code call `function`, by name or as a method."""
    if function in _calls:
        return
    register_jitable(**options)(function)

    # numba's own overload_method goes by name alone, so all classes would share one signature.
    class Call(AbstractTemplate):
        key = function, "method"

        def generic(self, arguments, keywords):
            callee = self.context.resolve_value_type(function)
            return callee.get_call_type(self.context, (self.this, *arguments), keywords).as_method()

    @lower_builtin(Call.key, types.VarArg(types.Any))
    def call(context, builder, signature, values):
        callee = context.typing_context.resolve_value_type(function)
        typed = callee.get_call_type(context.typing_context, signature.args, {})
        return context.get_function(callee, typed)(builder, values)

    _calls[function] = Call


def _no_chance(game, state, action):
    if action == action:  # Always; the other branch gives the function a return type.
        raise InputError("chance moves in this game, but it has no method chance(state, action)")
    return 0.0


def _no_reward(game, state, action):
    return 0.0


_STAND_INS = {"chance": _no_chance, "reward": _no_reward}
"""For the optional methods of a game, which the loops call only where it has them."""

for _stand_in in _STAND_INS.values():
    register(_stand_in)


@infer_getattr
class Methods(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, receiver, name):
        method = getattr(receiver.instance_class, name, _STAND_INS.get(name))
        return types.BoundFunction(_calls[method], receiver) if method in _calls else None
