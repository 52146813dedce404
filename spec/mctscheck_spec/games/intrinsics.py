"""Teaches numba the methods of NamedTuples, `bits` and `stopped`."""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

import operator

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload,
    register_jitable,
    register_model,
)

from mctscheck_spec.game import InputError
from mctscheck_spec.games.compilable import bits, stopped

REPLACED = (bits, stopped)

# Without reference counts, and inlined by LLVM, the search runs twice as fast.
INLINE = {"_nrt": False, "forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}

CALLS_BETWEEN_SIGNALS = 1 << 18
"""A few milliseconds of work."""

PLACES = np.array([[*bits(byte), *[0] * 8][:8] for byte in range(256)], np.uint8)
"""PLACES[byte, k] is the position of the k-th set bit of `byte`."""


_calls: dict[object, type] = {}
"""For each registered function, how it is typed when called as a method."""


def register(function: object) -> None:
    """Let compiled code call `function`, by name or as a method."""
    if function in _calls:
        return
    register_jitable(**INLINE)(function)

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
    if len(game):  # Always; the other branch gives the function a return type.
        raise InputError("chance moves in this game, but it has no method chance(state, action)")
    return 0.0


register(_no_chance)


@infer_getattr
class Methods(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, receiver, name):
        method = getattr(receiver.instance_class, name, _no_chance if name == "chance" else None)
        return types.BoundFunction(_calls[method], receiver) if method in _calls else None


class BitsType(types.Type):
    """The list of a mask's set bits, held as the mask."""


BITS = BitsType("Bits")


@register_model(BitsType)
class BitsModel(models.PrimitiveModel):
    def __init__(self, manager, numba_type):
        super().__init__(manager, numba_type, ir.IntType(64))


@intrinsic
def _as_bits(typing_context, mask):
    return BITS(types.int64), lambda context, builder, signature, values: values[0]


@intrinsic
def _as_mask(typing_context, listed):
    return types.int64(BITS), lambda context, builder, signature, values: values[0]


@intrinsic
def _count(typing_context, mask):
    return types.int64(types.int64), lambda context, builder, _, values: builder.ctpop(values[0])


@intrinsic
def _run_signal_handlers(typing_context):
    def generate(context, builder, signature, values):
        python = context.get_python_api(builder)
        check = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.IntType(32), []), "PyErr_CheckSignals"
        )
        held = python.gil_ensure()
        raised = builder.call(check, [])
        python.gil_release(held)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, raised)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate


@overload(bits, jit_options=INLINE)
def _bits(mask):
    return lambda mask: _as_bits(mask)


@overload(len, jit_options=INLINE)
def _length(listed):
    return (lambda listed: _count(_as_mask(listed))) if listed == BITS else None


@overload(operator.getitem, jit_options=INLINE)
def _item(listed, index):
    def item(listed, index):
        mask, place = _as_mask(listed), 0
        # Halve without branching: a random index would mispredict.
        for half in (32, 16, 8):
            if mask >> half:
                below = _count(mask & ((1 << half) - 1))
                skip = -np.int64(index >= below)
                index -= below & skip
                place += half & skip
                mask = mask >> (half & skip) & ((1 << half) - 1)
        return place + PLACES[mask & 255, index & 7]

    return item if listed == BITS and isinstance(index, types.Integer) else None


@overload(stopped, jit_options=INLINE)
def _stopped(flag):
    def check(flag):
        flag[1] += 1
        if flag[1] % CALLS_BETWEEN_SIGNALS == 0:
            _run_signal_handlers()
        return flag[0] != 0

    return check
