"""What `bits` and `stopped` are in compiled code. Part of jit.py, and imported only by it."""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

import operator

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from mctscheck_spec.games.compilable import bits, stopped

REPLACED = (bits, stopped)
INLINE = {"_nrt": False, "forceinline": True}

CALLS_BETWEEN_SIGNALS = 1 << 18
"""A few milliseconds of work."""

PLACES = np.array([[*bits(byte), *[0] * 8][:8] for byte in range(256)], np.uint8)
"""PLACES[byte, k] is the position of the k-th set bit of `byte`."""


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
