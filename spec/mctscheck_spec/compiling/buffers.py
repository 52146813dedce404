"""How compiled code sees an `array.array` or a `memoryview`: as a pointer and a length.

numba's own view counts references and tests every index for a minus sign, which costs the search
a sixth of its time. So there are no negative indices here.
"""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

import operator
from array import array

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import NativeValue, lower_builtin, models, register_model, unbox


class BufferType(types.Type):
    def __init__(self, dtype):
        self.dtype = dtype
        super().__init__(f"Buffer({dtype})")


@register_model(BufferType)
class BufferModel(models.StructModel):
    def __init__(self, manager, numba_type):
        members = [("first", types.CPointer(numba_type.dtype)), ("length", types.int64)]
        super().__init__(manager, numba_type, members)


def type_of(value: object) -> object:
    """As `numba.typeof`, with our view of buffers at any depth of tuples."""
    if isinstance(value, array | memoryview):
        return BufferType(numba.from_dtype(np.dtype(memoryview(value).format)))
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([type_of(item) for item in value], type(value))
    # numba would take an integer just beyond the signed ones as unsigned, and mix it up with them.
    return types.int64 if type(value) is int else numba.typeof(value)


@unbox(BufferType)
def _borrow(numba_type, thing, call):
    """The buffer is held until the call returns, so that nobody can resize it meanwhile."""
    builder, python = call.builder, call.pyapi
    held = python.alloca_buffer()
    failed = cgutils.is_not_null(builder, python.get_buffer(thing, held))
    described = types.MemoryView(numba_type.dtype, 1, "C")
    view = call.context.make_array(described)(call.context, builder)
    with cgutils.if_likely(builder, builder.not_(failed)):
        python.numba_buffer_adaptor(held, builder.bitcast(view._getpointer(), python.voidptr))
    pair = cgutils.make_anonymous_struct(builder, [view.data, view.nitems])
    return NativeValue(pair, is_error=failed, cleanup=lambda: python.release_buffer(held))


def define(function, typing, *parameters):
    """Give `function` the decorated machine code for arguments of the classes `parameters`.

    `typing` maps the arguments' types to the result's.
    """

    class Typing(AbstractTemplate):
        key = function

        def generic(self, arguments, keywords):
            fits = len(arguments) == len(parameters) and all(map(isinstance, arguments, parameters))
            return typing(*arguments)(*arguments) if fits else None

    infer_global(function, types.Function(Typing))
    return lower_builtin(function, *parameters)


def integer(context, builder, signature, values, place):
    return context.cast(builder, values[place], signature.args[place], types.int64)


def address(context, builder, signature, values):
    """Of `items[index]`, for a call that starts with these two."""
    first = builder.extract_value(values[0], 0)
    return builder.gep(first, [integer(context, builder, signature, values, 1)], inbounds=True)


@define(len, lambda _: types.int64, BufferType)
def _length(context, builder, signature, values):
    return builder.extract_value(values[0], 1)


@define(operator.getitem, lambda items, _: _widened(items.dtype), BufferType, types.Integer)
def _read(context, builder, signature, values):
    item = builder.load(address(context, builder, signature, values))
    return context.cast(builder, item, signature.args[0].dtype, signature.return_type)


@define(operator.setitem, lambda *_: types.none, BufferType, types.Integer, types.Type)
def _write(context, builder, signature, values):
    item = context.cast(builder, values[2], signature.args[2], signature.args[0].dtype)
    builder.store(item, address(context, builder, signature, values))
    return context.get_dummy_value()


def _widened(dtype):
    """As in Python, a number read from a buffer forgets how narrowly it was stored."""
    return types.int64 if isinstance(dtype, types.Integer) else types.float64
