"""What the functions of vocabulary.py are in compiled code."""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

import operator

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import (
    intrinsic,
    models,
    overload,
    register_model,
)

from mctscheck_spec.compiling.buffers import BufferType, address, define, integer
from mctscheck_spec.compiling.methods import INLINE
from mctscheck_spec.compiling.vocabulary import (
    CALLS_BETWEEN_SIGNALS,
    bit_length,
    bits,
    count_bits,
    is_overdue,
    prefetch,
    same_type,
    span,
    stopped,
    tag,
)

REPLACED = (bits, is_overdue, prefetch, same_type, span, tag)

WORD, HALF, BYTE = ir.IntType(64), ir.IntType(32), ir.IntType(8)

PLACES = np.array([[*bits(byte), *[0] * 8][:8] for byte in range(256)], np.uint8)
"""PLACES[byte, k] is the position of the k-th set bit of `byte`."""


class BitsType(types.Type):
    """The list of a mask's set bits, held as the mask."""


BITS = BitsType("Bits")


@register_model(BitsType)
class BitsModel(models.PrimitiveModel):
    def __init__(self, manager, numba_type):
        super().__init__(manager, numba_type, WORD)


@define(bits, lambda *_: BITS, types.Integer)
def _bits(context, builder, signature, values):
    return integer(context, builder, signature, values, 0)


@define(count_bits, lambda *_: types.int64, types.Integer)
def _count_bits(context, builder, signature, values):
    return builder.ctpop(integer(context, builder, signature, values, 0))


@define(bit_length, lambda *_: types.int64, types.Integer)
def _bit_length(context, builder, signature, values):
    number = integer(context, builder, signature, values, 0)
    return builder.sub(WORD(64), builder.ctlz(number, cgutils.false_bit))


@define(span, lambda items, *_: items, BufferType, types.Integer, types.Integer)
def _span(context, builder, signature, values):
    start, stop = (integer(context, builder, signature, values, place) for place in (1, 2))
    first = address(context, builder, signature, values)
    return cgutils.make_anonymous_struct(builder, [first, builder.sub(stop, start)])


@define(prefetch, lambda *_: types.none, BufferType, types.Integer)
def _prefetch(context, builder, signature, values):
    kind = ir.FunctionType(ir.VoidType(), [BYTE.as_pointer(), HALF, HALF, HALF])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    place = builder.bitcast(address(context, builder, signature, values), BYTE.as_pointer())
    for_reading, into_every_cache, as_data = HALF(0), HALF(3), HALF(1)
    builder.call(hint, [place, for_reading, into_every_cache, as_data])
    return context.get_dummy_value()


@define(stopped, lambda *_: types.boolean, BufferType)
def _stopped(context, builder, signature, values):
    is_set = builder.extract_value(values[0], 0)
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


@define(len, lambda _: types.int64, BitsType)
def _length(context, builder, signature, values):
    return builder.ctpop(values[0])


@intrinsic
def _mask(typing_context, listed):
    return types.int64(listed), lambda context, builder, signature, values: values[0]


@overload(operator.getitem, jit_options=INLINE)
def _item(listed, index):
    def set_bit(listed, index):
        mask, place = _mask(listed), 0
        # Halve without branching: a random index would mispredict.
        for half in (32, 16, 8):
            if mask >> half:
                below = count_bits(mask & ((1 << half) - 1))
                skip = -int(index >= below)
                index -= below & skip
                place += half & skip
                mask = mask >> (half & skip) & ((1 << half) - 1)
        return place + PLACES[mask & 255, index & 7]

    return set_bit if listed == BITS and isinstance(index, types.Integer) else None


@overload(is_overdue, jit_options=INLINE)
def _never_overdue(flag):
    return lambda flag: False


@overload(same_type, jit_options=INLINE)
def _same_type(model, value):
    if _plain_type(model) != _plain_type(value):
        raise TypingError(f"apply() turns a state of the type {model} into one of the type {value}")
    return lambda model, value: value


def _plain_type(numba_type):
    if isinstance(numba_type, types.BaseTuple):
        return [_plain_type(item) for item in numba_type]
    return types.unliteral(numba_type)


@overload(tag, jit_options=INLINE)
def _tag(key):
    if isinstance(key, types.Integer):
        return lambda key: (2 * key + 1,)
    return lambda key: _words((1, key))


@intrinsic
def _words(typing_context, key):
    def leaves(numba_type, path):
        if isinstance(numba_type, types.BaseTuple):
            return [leaf for i, item in enumerate(numba_type) for leaf in leaves(item, [*path, i])]
        if not isinstance(numba_type, types.Integer | types.Boolean):
            raise TypingError("the oracle compiles only games whose states are made of integers")
        return [(numba_type, path)]

    def generate(context, builder, signature, values):
        words = [
            context.cast(builder, builder.extract_value(values[0], path), kind, types.int64)
            for kind, path in leaves(key, [])
        ]
        return context.make_tuple(builder, signature.return_type, words)

    return types.UniTuple(types.int64, len(leaves(key, [])))(key), generate
