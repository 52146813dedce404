"""Small mechanical changes to a module's source, one at a time.

cosmic-ray's operators leave out the changes that matter most here: a dropped lock, a dropped
statement, and the model's branching, which is written as calls.
"""

import ast
from copy import copy
from typing import NamedTuple

_OPERATORS = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.Mod: [ast.Sub],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_OPPOSITES = {"all_of": "any_of", "any_of": "all_of", "min": "max", "max": "min"}
_LEFT_ALONE = {"annotation", "returns", "decorator_list", "bases"}


class Mutant(NamedTuple):
    label: str
    """`function: old -> new`, which stays the same when other lines move."""
    source: str


def mutants_of(source, wanted=lambda scope: True):
    """`wanted` picks classes and functions by their dotted name."""
    module, found = ast.parse(source), {}
    siblings = _numbered_constants(module)
    for scope, node, put in list(_places(module, "")):
        for changed in _changes(node, siblings) if wanted(scope) else ():
            put(changed)
            label = f"{scope}: {_first_line(node)} -> {_first_line(changed)}"
            found.setdefault(ast.unparse(ast.fix_missing_locations(module)), label)
            put(node)
    found.pop(ast.unparse(module), None)
    labels = list(found.values())
    for place, (text, label) in enumerate(found.items()):
        earlier = labels[:place].count(label)
        yield Mutant(f"{label} ({earlier + 1})" if earlier else label, text)


def _first_line(node):
    return ast.unparse(ast.fix_missing_locations(node)).splitlines()[0]


def _numbered_constants(module):
    """For each name in a line such as `A, B, C = range(3)`, the next one."""
    following = {}
    for node in module.body:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
            names = [name.id for name in node.targets[0].elts]
            following |= zip(names, names[1:] + names[:1], strict=True)
    return following


def _places(parent, scope):
    """Each node in a class or a function, with a way to put another in its place."""
    if isinstance(parent, ast.ClassDef | ast.FunctionDef):
        scope = f"{scope}.{parent.name}".lstrip(".")
    for field, value in ast.iter_fields(parent):
        is_list = isinstance(value, list)
        for index, node in enumerate(value if is_list else [value]):
            if not isinstance(node, ast.AST) or field in _LEFT_ALONE:
                continue
            holder, key = (value, index) if is_list else (vars(parent), field)
            if scope:
                yield scope, node, lambda new, holder=holder, key=key: holder.__setitem__(key, new)
            yield from _places(node, scope)


def _with(node, **fields):
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _without_each(items):
    return [items[:place] + items[place + 1 :] for place in range(len(items))]


def _changes(node, siblings):
    match node:
        case ast.Compare(ops=ops):
            for place, op in enumerate(ops):
                for other in _OPERATORS[type(op)]:
                    yield _with(node, ops=[*ops[:place], other(), *ops[place + 1 :]])
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(op), ()))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(id=name, ctx=ast.Load()) if name in siblings | _OPPOSITES:
            yield _with(node, id=(siblings | _OPPOSITES)[name])
    match node:
        case ast.If() | ast.IfExp() | ast.While():
            yield from (_with(node, test=ast.Constant(value)) for value in (True, False))
        case ast.comprehension(ifs=[_]):
            yield _with(node, ifs=[])
        case ast.BoolOp(values=values):
            yield from (_with(node, values=rest) for rest in _without_each(values))
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.Call(func=ast.Name(id="choose"), args=[_, then, otherwise]):
            yield from (then, otherwise)
        case ast.Call(func=ast.Name(id="all_of" | "any_of"), args=args):
            yield from (_with(node, args=rest) for rest in _without_each(args))
        case ast.Call(func=ast.Attribute(attr="_replace"), keywords=keywords):
            yield from (_with(node, keywords=rest) for rest in _without_each(keywords))
        case ast.With(items=[ast.withitem(optional_vars=None)], body=body):
            yield ast.If(ast.Constant(True), body, [])
        case (
            ast.Expr(value=ast.Call())
            | ast.Assign(targets=[ast.Attribute() | ast.Subscript(), *_])
            | ast.Assign(targets=[ast.Tuple(elts=[ast.Attribute() | ast.Subscript(), *_])])
            | ast.AugAssign()
            | ast.Raise()
            | ast.Return(value=None)
        ):
            yield ast.Pass()
