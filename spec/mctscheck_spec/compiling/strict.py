"""Compiles a user's function so that it gives Python's answer or none.

numba's integers wrap at 64 bits and its indices are unchecked. A pass over each function puts a
checked operation in place of every one that could differ from Python's, and refuses a call of
anything that is not known to be safe. Built-in games are compiled without it.
"""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

import math
import operator
from types import FunctionType, ModuleType

from numba import types
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import TypingError
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.untyped_passes import GenericRewrites
from numba.extending import intrinsic, is_jitted, overload, register_jitable

from mctscheck_spec.compiling.buffers import BufferType
from mctscheck_spec.compiling.intrinsics import BITS
from mctscheck_spec.compiling.methods import INLINE
from mctscheck_spec.compiling.vocabulary import NotCompilable, bit_length, bits, count_bits

TOO_LARGE = "an integer in the game outgrows 64 bits, as a mask of more than 63 actions does"
EXACT_IN_FLOAT = 2**53

inlined = register_jitable(**INLINE)


def _overflowing(instruction):
    """A function of two integers that gives their wrapped result, and whether it wrapped."""

    @intrinsic
    def operation(typing_context, left, right):
        def generate(context, builder, signature, values):
            return getattr(builder, instruction)(*values)

        return types.Tuple([types.int64, types.boolean])(types.int64, types.int64), generate

    def checked(left, right):
        result, wrapped = operation(left, right)
        if wrapped:
            raise NotCompilable(TOO_LARGE)
        return result

    return inlined(checked)


_add, _subtract, _multiply = (_overflowing(f"s{op}_with_overflow") for op in ("add", "sub", "mul"))


@inlined
def _shift_right(number, places):
    if places < 0:
        raise NotCompilable("the game shifts by a negative count")
    return number >> min(places, 63)


@inlined
def _shift_left(number, places):
    shifted = number << (places & 63)
    if _shift_right(shifted, places) != number or (places > 63 and number != 0):
        raise NotCompilable(TOO_LARGE)
    return shifted


@inlined
def _power(base, exponent):
    if exponent < 0:
        raise NotCompilable("the game raises an integer to a negative power")
    result = 1
    # From the 64th power on, only 0, 1 and -1 fit, and they repeat.
    for _ in range(min(exponent, 64 + exponent % 2)):
        result = _multiply(result, base)
    return result


@inlined
def _floor_divide(number, divisor):
    return _subtract(0, number) if divisor == -1 else number // _divisor(divisor)


@inlined
def _divide(number, divisor):
    if max(number, divisor) > EXACT_IN_FLOAT or min(number, divisor) < -EXACT_IN_FLOAT:
        raise NotCompilable("the game divides integers that are too large for a float")
    return number / _divisor(divisor)


@inlined
def _divisor(number):
    if number == 0:
        raise NotCompilable("the game divides by zero")
    return number


@inlined
def _whole(number):
    if not abs(number) < 2.0**63:
        raise NotCompilable(TOO_LARGE)
    return int(number)


@inlined
def _unsigned(number):
    if number < 0:
        raise NotCompilable("the game reads the bits of a negative number")
    return number


def _strict(on_integers, on_floats=None, on_others=None):
    """A stand-in for an operation. Any type but Python's own is refused: numpy's wrap early."""

    def stand_in(*operands):
        raise NotImplementedError("only compiled code calls this")

    @overload(stand_in, jit_options=INLINE, strict=False)
    def choose(*operands):
        kinds = {types.unliteral(operand) for operand in operands}
        if kinds == {types.boolean} and on_others:
            chosen = on_others
        elif kinds <= {types.int64, types.boolean}:
            chosen = on_integers
        elif kinds <= {types.int64, types.boolean, types.float64}:
            chosen = on_floats
        else:
            chosen = on_others if all(isinstance(k, types.BaseTuple) for k in kinds) else None
        if chosen is None:
            raise TypingError(f"Python and numba may differ on numbers of the types {operands}")
        call = inlined(chosen) if chosen.__name__ == "<lambda>" else chosen
        return lambda *operands: call(*operands)

    return stand_in


def _bitwise(operation):
    return _strict(operation, None, operation)


_sum_of_two = _strict(_add, operator.add, operator.add)


@inlined
def _sum(numbers):
    total = 0
    for number in numbers:
        total = _sum_of_two(total, number)
    return total


STRICT = {
    operator.add: _sum_of_two,
    operator.sub: _strict(_subtract, operator.sub),
    operator.mul: _strict(_multiply, operator.mul),
    operator.truediv: _strict(_divide, lambda a, b: a / _divisor(b)),
    operator.floordiv: _strict(_floor_divide, lambda a, b: a // _divisor(b)),
    operator.mod: _strict(lambda a, b: a % _divisor(b), lambda a, b: a % _divisor(b)),
    operator.pow: _strict(_power, lambda a, b: math.pow(float(a), float(b))),
    operator.lshift: _strict(lambda a, b: _shift_left(int(a), int(b))),
    operator.rshift: _strict(lambda a, b: _shift_right(int(a), int(b))),
    operator.and_: _bitwise(operator.and_),
    operator.or_: _bitwise(operator.or_),
    operator.xor: _bitwise(operator.xor),
    operator.neg: _strict(lambda a: _subtract(0, a), operator.neg),
    operator.invert: _strict(lambda a: ~int(a)),
    abs: _strict(lambda a: _subtract(0, a) if a < 0 else int(a), abs),
    int: _strict(lambda a: int(a), _whole),
    round: _strict(lambda a: int(a), lambda a: round(a) + 0 * _whole(a)),
    math.floor: _strict(lambda a: int(a), lambda a: math.floor(a) + 0 * _whole(a)),
    math.ceil: _strict(lambda a: int(a), lambda a: math.ceil(a) + 0 * _whole(a)),
    divmod: _strict(lambda a, b: (_floor_divide(a, b), a % b)),
    sum: _sum,
    bits: _strict(lambda mask: bits(_unsigned(mask))),
    count_bits: _strict(lambda mask: count_bits(_unsigned(mask))),
    bit_length: _strict(lambda mask: bit_length(_unsigned(mask))),
}
STRICT[pow] = STRICT[operator.pow]

SAFE = (len, range, min, max, float, bool, enumerate, zip)
SAFE_MATH = (math.sqrt, math.exp, math.log, math.tanh, math.fabs, math.copysign)


def _require_index(items, index):
    """Raises where `items[index]` would reach outside the items."""


@overload(_require_index, jit_options=INLINE)
def _check_index(items, index):
    from_the_end = isinstance(items, types.Bytes)
    if not (from_the_end or items == BITS or isinstance(items, BufferType)):
        return lambda items, index: None  # numba checks tuples, and arrays under `boundscheck`.

    def check(items, index):
        if not (-len(items) if from_the_end else 0) <= index < len(items):
            raise NotCompilable("an index in the game is negative or out of range")

    return check


def _as_read(items, item):
    """`item` with the type that Python gives it, having read it from `items`."""


@overload(_as_read, jit_options=INLINE)
def _widen(items, item):
    if isinstance(items, types.Bytes):
        return lambda items, item: types.int64(item)
    if isinstance(items, BufferType) and items.dtype == types.uint64:
        raise TypingError("an array of unsigned 64-bit integers may hold more than fits")
    return lambda items, item: item


@register_pass(mutates_CFG=False, analysis_only=False)
class MakeStrict(FunctionPass):
    _name = "mctscheck_make_strict"

    def __init__(self):
        FunctionPass.__init__(self)

    def run_pass(self, state):
        function = state.func_ir
        function._definitions = build_definitions(function.blocks)
        for block in function.blocks.values():
            statements, block.body = block.body, []
            for statement in statements:
                _Rewriter(function, block, statement.loc).rewrite(statement)
        function._definitions = build_definitions(function.blocks)
        return True


class _Rewriter:
    """Appends the strict form of one statement to its block."""

    def __init__(self, function, block, place):
        self.function, self.block, self.place = function, block, place

    def rewrite(self, statement):
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            self.check_index(statement.target, statement)
        elif isinstance(statement, ir.Assign):
            if isinstance(statement.value, ir.Const | ir.Global | ir.FreeVar):
                _require_words(statement.value.value)
            elif isinstance(statement.value, ir.Expr):
                statement.value = self.strict(statement.value)
        self.block.append(statement)

    def strict(self, expression):
        if expression.op in ("binop", "inplace_binop", "unary"):
            operation = expression._kws.get("immutable_fn", expression.fn)
            if operation in STRICT:
                names = ["value"] if expression.op == "unary" else ["lhs", "rhs"]
                return self.call(STRICT[operation], *(expression._kws[name] for name in names))
        elif expression.op in ("getitem", "static_getitem"):
            self.check_index(expression.value, expression)
            return self.call(_as_read, expression.value, self.hold(expression))
        elif expression.op == "call":
            if (callee := self.named_by(expression.func)) in STRICT:
                expression.func = self.hold(ir.Global("strict", STRICT[callee], self.place))
            elif callee is not None and not _is_safe(callee):
                name = getattr(callee, "__name__", callee)
                raise TypingError(f"{name}() may not give what it gives in Python")
        elif expression.op == "make_function":
            raise TypingError("a function is defined inside another: move it outside")
        return expression

    def named_by(self, variable):
        """The object that `variable` holds, if it is a global or an attribute of one."""
        source = guard(get_definition, self.function, variable)
        if isinstance(source, ir.Global | ir.FreeVar):
            return source.value
        if isinstance(source, ir.Expr) and source.op == "getattr":
            owner = self.named_by(source.value)
            return getattr(owner, source.attr) if isinstance(owner, ModuleType | type) else None
        return None

    def check_index(self, items, access):
        index = access.index if isinstance(access.index, ir.Var) else access.index_var
        if index is not None:
            self.hold(self.call(_require_index, items, index))

    def call(self, function, *arguments):
        callee = self.hold(ir.Global("strict", function, self.place))
        return ir.Expr.call(callee, arguments, (), self.place)

    def hold(self, value):
        variable = self.block.scope.redefine("$strict", self.place)
        self.block.append(ir.Assign(value, variable, self.place))
        return variable


def _is_safe(callee):
    """A user's own function is made strict in its turn, and a jitted one is the same anywhere."""
    if isinstance(callee, type) and issubclass(callee, tuple | Exception):
        return True
    return isinstance(callee, FunctionType) or is_jitted(callee) or callee in (*SAFE, *SAFE_MATH)


def _require_words(constant):
    if isinstance(constant, tuple):
        for item in constant:
            _require_words(item)
    elif isinstance(constant, int) and not -(2**63) <= constant < 2**63:
        raise TypingError(TOO_LARGE)


class StrictCompiler(CompilerBase):
    def define_pipelines(self):
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(MakeStrict, GenericRewrites)
        passes.finalize()
        return [passes]


OPTIONS = INLINE | {"pipeline_class": StrictCompiler, "boundscheck": True}
