"""What the vocabulary of compilable.py is in compiled code."""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

import operator

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload,
    register_model,
)

from mctscheck_spec.games.compilable import (
    CALLS_BETWEEN_SIGNALS,
    bits,
    count_bits,
    prefetch,
    span,
    stopped,
)
from mctscheck_spec.games.methods import INLINE

REPLACED = (bits, count_bits, prefetch, span, stopped)

WORD, HALF, BYTE = ir.IntType(64), ir.IntType(32), ir.IntType(8)

PLACES = np.array([[*bits(byte), *[0] * 8][:8] for byte in range(256)], np.uint8)
"""PLACES[byte, k] is the position of the k-th set bit of `byte`."""


class BitsType(types.Type):
    """The list of a mask's set bits, held as the mask."""


class SpanType(types.Type):
    """Part of an array, held as a pointer and a length. Unlike a slice it counts no references."""


BITS, SPAN = BitsType("Bits"), SpanType("Span")


@register_model(BitsType)
class BitsModel(models.PrimitiveModel):
    def __init__(self, manager, numba_type):
        super().__init__(manager, numba_type, WORD)


@register_model(SpanType)
class SpanModel(models.StructModel):
    def __init__(self, manager, numba_type):
        members = [("first", types.CPointer(types.int64)), ("length", types.int64)]
        super().__init__(manager, numba_type, members)


def _define(function, result, *parameters):
    """Give `function` a signature, and the decorated function's machine code for a body."""

    class Typing(AbstractTemplate):
        key = function

        def generic(self, arguments, keywords):
            return result(*arguments)

    infer_global(function)(Typing)
    return lower_builtin(function, *parameters)


def _integer(context, builder, signature, values, place):
    return context.cast(builder, values[place], signature.args[place], types.int64)


def _address(context, builder, signature, values):
    """Of `items[index]`, for a call that starts with these two."""
    items = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.gep(items.data, [_integer(context, builder, signature, values, 1)])


@_define(bits, BITS, types.Integer)
def _bits(context, builder, signature, values):
    return _integer(context, builder, signature, values, 0)


@_define(count_bits, types.int64, types.Integer)
def _count_bits(context, builder, signature, values):
    return builder.ctpop(_integer(context, builder, signature, values, 0))


@_define(span, SPAN, types.Buffer, types.Integer, types.Integer)
def _span(context, builder, signature, values):
    start, stop = (_integer(context, builder, signature, values, place) for place in (1, 2))
    first = _address(context, builder, signature, values)
    return cgutils.make_anonymous_struct(builder, [first, builder.sub(stop, start)])


@_define(prefetch, types.none, types.Buffer, types.Integer)
def _prefetch(context, builder, signature, values):
    kind = ir.FunctionType(ir.VoidType(), [BYTE.as_pointer(), HALF, HALF, HALF])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    address = builder.bitcast(_address(context, builder, signature, values), BYTE.as_pointer())
    for_reading, into_every_cache, as_data = HALF(0), HALF(3), HALF(1)
    builder.call(hint, [address, for_reading, into_every_cache, as_data])
    return context.get_dummy_value()


@_define(stopped, types.boolean, types.Buffer)
def _stopped(context, builder, signature, values):
    is_set = context.make_array(signature.args[0])(context, builder, values[0]).data
    countdown = builder.gep(is_set, [WORD(1)])
    left = builder.sub(builder.load(countdown), WORD(1))
    builder.store(left, countdown)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, left)):
        builder.store(WORD(CALLS_BETWEEN_SIGNALS), countdown)
        _run_signal_handlers(context, builder)
    # Atomic, or the load could be moved out of the loop and never see another thread's cancel.
    return cgutils.is_not_null(builder, builder.load_atomic(is_set, "monotonic", 8))


def _run_signal_handlers(context, builder):
    python = context.get_python_api(builder)
    kind = ir.FunctionType(HALF, [])
    held = python.gil_ensure()
    raised = builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals"), []
    )
    python.gil_release(held)
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, raised)):
        context.call_conv.return_exc(builder)


@intrinsic
def _contents(typing_context, listed):
    """The mask of a Bits; the (pointer, length) of a Span."""
    pair = types.Tuple([types.CPointer(types.int64), types.int64])
    result = types.int64 if listed == BITS else pair
    return result(listed), lambda context, builder, signature, values: values[0]


@overload(len, jit_options=INLINE)
def _length(listed):
    if listed == BITS:
        return lambda listed: count_bits(_contents(listed))
    return (lambda listed: _contents(listed)[1]) if listed == SPAN else None


@overload(operator.getitem, jit_options=INLINE)
def _item(listed, index):
    def set_bit(listed, index):
        mask, place = _contents(listed), 0
        # Halve without branching: a random index would mispredict.
        for half in (32, 16, 8):
            if mask >> half:
                below = count_bits(mask & ((1 << half) - 1))
                skip = -np.int64(index >= below)
                index -= below & skip
                place += half & skip
                mask = mask >> (half & skip) & ((1 << half) - 1)
        return place + PLACES[mask & 255, index & 7]

    if listed == SPAN and isinstance(index, types.Integer):
        return lambda listed, index: _contents(listed)[0][index]
    return set_bit if listed == BITS and isinstance(index, types.Integer) else None
