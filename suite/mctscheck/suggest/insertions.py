"""Edits that put back a missing statement: a flip, an update, a step, an undo, a reset, a test."""

import re
from collections.abc import Iterator

import libcst as cst

from mctscheck.suggest.moves import is_remark
from mctscheck.suggest.omissions import draws_in
from mctscheck.suggest.scope import Scope, is_count, last_of, root_of, sorts_in
from mctscheck.suggest.site import EMPTY, Site, site_at
from mctscheck.suggest.source import Edit, dotted, find

Priced = Iterator[tuple[str, float]]
_SIZES = {"zero", "one", "count", "fraction", "minus one"}
_UNDOES = re.compile("undo|pop|unmake|revert|remove|reset|clear|release|join")
_COMMENTED_OUT = re.compile(r"(\s*)# ?")


def missing_in(
    scope: Scope, block: cst.IndentedBlock, *, only_copies: bool = False
) -> Iterator[Edit]:
    file, body = scope.file, block.body
    indent, in_loop = file.indent_of(body[0]), _is_in_a_loop(scope, block)
    for index in range(len(body) + 1):
        if index and re.match(r"(return|break|continue|raise)\b", file.code(body[index - 1])):
            break
        if index < len(body) and is_remark(body[index]) and len(body) > 1 and not index:
            continue
        line = file.lines_of(body[index - 1]).stop if index else file.line_of(body[0])
        # What a statement binds is first seen on the line that runs next.
        near = range(line, file.line_of(body[index]) + 1) if index < len(body) else None
        site = site_at(scope, near or file.lines_of(file.parent(block)))
        ends = index == len(body) or file.code(body[index]).startswith("return")
        for code, cost in _copies(site) if only_copies else _statements(site, in_loop):
            if not any(code == file.code(each) for each in body):
                lines = (indent + part.replace("\t", file.step) for part in code.split("\n"))
                text = "".join(part + file.newline for part in lines)
                at = line - bool(index)
                yield file.replacing_lines(range(line, line), text, cost + 0.4 * (not ends), at)
    for statement in body:
        if isinstance(statement, cst.If) and not only_copies:
            yield from _missing_branch(scope, statement)


def commented_out(scope: Scope) -> Iterator[Edit]:
    """Runs of comment lines, as code. Prose does not compile, which the screen soon finds."""
    file, lines = scope.file, scope.file.lines_of(scope.function)
    for start in range(lines.start, lines.stop + 1):
        text = ""
        for number, line in enumerate(file.lines[start - 1 : start + 3], start):
            if not (found := _COMMENTED_OUT.match(line)) or not re.search(r"[=(:]|return", line):
                break
            text += found[1] + line[found.end() :]
            yield file.replacing_lines(range(start, number + 1), text, 0.5, at=start - 1)


def _is_in_a_loop(scope: Scope, block: cst.CSTNode) -> bool:
    return any(isinstance(node, cst.For | cst.While) for node in scope.file.above(block))


def _statements(site: Site, in_loop: bool) -> Priced:
    yield from _flips(site, in_loop)
    yield from _updates(site)
    yield from _steps(site, in_loop)
    yield from _calls(site)
    yield from _resets(site)
    yield from _unsharing(site.scope)
    yield from _copies(site)
    yield from _early_returns(site)
    for code in site.scope.project.statements:
        if site.has_all_of(code):
            yield code, 4.5
    if in_loop:
        yield "break", 3.5


def _flips(site: Site, in_loop: bool) -> Priced:
    variables = [name for name in site.numbers if "." not in name and name in site.scope.reads]
    for name in variables:
        if name not in site.counts:
            cost = 2 if in_loop else 3
            yield f"{name} = -{name}", cost
            yield f"{name} = 1 - {name}", cost + 0.5
            for player, more in site.players if name in site.values else ():
                yield f"{name} *= {player}", 4.5 + more
    for name in (each for each in site.values if each.count(".") == 1):
        yield f"{name} = -{name}", 3.3 + site.distance(name)
        for count in (each for each in site.counts if root_of(each) == root_of(name)):
            yield f"{name} = {count} - {name}", 4 + site.distance(count)
    for name in site.having("flag"):
        yield f"{name} = not {name}", 3.5 + site.distance(name)


def _updates(site: Site) -> Priced:
    project = site.scope.project
    for name in (each for each in site.numbers if each.count(".") < 2):
        field = last_of(name)
        # A number that is read, and that nothing ever changes, is asking for it.
        forgotten = (
            "." in name and field not in project.updated and len(site.traits(name) & _SIZES) < 2
        )
        cost = (2 if forgotten else 4.5) + site.distance(name)
        if "." in name or name in site.scope.reads:
            yield f"{name} += 1", cost
            yield f"{name} -= 1", cost + 1.5
        if "." in name and name in site.values + site.counts * forgotten:
            for other in (each for each in site.values if "." not in each):
                more = 0.3
                yield f"{name} += {other}", cost + more
                yield f"{name} -= {other}", cost + more + 1
    for entry, cost in site.entries.items():
        table = re.escape(entry.partition("[")[0])
        cost += 4.5 if re.search(rf"{table}\[.*\] *[-+]=", site.scope.file.text) else 2
        amounts = ["1"] if is_count(entry) else [name for name in site.values if "." not in name]
        yield from ((f"{entry} += {amount}", cost) for amount in amounts)


def _steps(site: Site, in_loop: bool) -> Priced:
    """A variable that should move on: to the parent, to the child, to the better score."""
    scope = site.scope
    for name in (each for each in site.names if each in scope.reads):
        for other in site.names:
            if other != name and sorts_in(site.traits(name)) & sorts_in(site.traits(other)):
                is_number = "number" in site.traits(name)
                cost = 3.2 + (not in_loop) + 1.5 * is_number + site.distance(other)
                goes_on = root_of(other) == name or scope.compares(name, other)
                if goes_on or "." not in other or (not is_number and other in scope.mentioned):
                    yield f"{name} = {other}", cost - (2.5 if is_number else 1) * goes_on
    for game in site.games:
        for state in (each for each in site.states if each in scope.reads):
            for action in site.actions:
                yield f"{state} = {game}.apply({state}, {action})", 2.5 + site.distance(action)
    for name in (each for each in site.having("none") if each.count(".") == 1):
        for other in (each for each in site.having("object") if "." not in each):
            yield f"{name} = {other}", 4.5 + site.distance(name) + site.distance(other)


def _calls(site: Site) -> Priced:
    project, mentioned = site.scope.project, site.scope.mentioned
    near = [name for name in site.names if name.count(".") < 2 or name in mentioned]
    things = [
        name
        for name in near
        if not site.traits(name) & {"function", "game", "flag"}
        and ("." not in name or name in mentioned or name in site.actions)
    ]
    for holder in (each for each in site.having("collection") if each in near):
        traits, cost = site.traits(holder), site.distance(holder)
        held = {trait.removeprefix("of:") for trait in traits if trait.startswith("of:")}
        if "type:tuple" in traits:
            continue
        cost -= 1.0 * ("." in holder and last_of(holder) not in project.updated)
        yield f"{holder}.clear()", 4 + cost - 1.5 * (root_of(holder) not in site.scope.reads)
        if "type:dict" in traits:
            for key in site.actions + site.states:
                for item in (each for each in site.having("object") if "." not in each):
                    yield f"{holder}[{key}] = {item}", 3.5 + cost + site.distance(key)
            continue
        yield f"{holder}.pop()", 4 + cost
        for item in things:
            fits = held & sorts_in(site.traits(item)) or (
                not held and "object" in site.traits(item)
            )
            if fits and ("number" not in held or item in site.actions):
                add = "add" if "type:set" in traits else "append"
                yield f"{holder}.{add}({item})", 3 + cost + 2 * site.distance(item)
                yield f"{holder}.remove({item})", 3.2 + cost + 2 * site.distance(item)
    for owner in (each for each in site.having("object") if each in near):
        for count in (0, 1):
            for method in site.methods(owner, count):
                cost = 4.5 + site.distance(owner) - 1.5 * bool(_UNDOES.search(method))
                if method in project.answering:
                    continue
                cost -= any(f".{method}(" in each for each in project.statements)
                arguments = [(each, site.distance(each) - 0.7) for each in site.actions]
                arguments += [(each, 0.5 + site.distance(each)) for each in things]
                for argument, more in arguments if count else [("", 0.0)]:
                    yield f"{owner}.{method}({argument})", cost + more
    for function, parameters in project.uncalled_functions.items():
        if all(parameter in site.names for parameter in parameters):
            yield f"{function}({', '.join(parameters)})", 3.5


def _copies(site: Site) -> Priced:
    for name in (each for each in site.names if each in site.scope.reads):
        yield from ((f"{name} = {copy}", cost + 0.7) for copy, cost in site.copies_of(name))


def _unsharing(scope: Scope) -> Priced:
    """Tables that start empty in a module or a class, and so are shared by all searches."""
    file, holder = scope.file, scope.file.class_of(scope.function)
    cleared, renewed = [], []
    for assignment in file.outside_functions:
        table, empty = dotted(assignment.targets[0].target), file.code(assignment.value)
        if table and EMPTY.fullmatch(empty):
            owner = next((n for n in file.above(assignment) if isinstance(n, cst.ClassDef)), None)
            if owner is None:
                cleared.append(f"{table}.clear()")
            elif owner is holder and scope.function.name.value == "__init__":
                renewed.append(f"self.{table} = {empty}")
    for statements, cost in ((cleared, 1.5), (renewed, 0.0)):
        yield from (("\n".join(statements), cost),) if statements else ()
        yield from ((statement, cost + 0.5) for statement in statements)


def _resets(site: Site) -> Priced:
    for name in (each for each in site.names if "." in each):
        traits, cost = site.traits(name), 3.5 + site.distance(name)
        if "flag" in traits:
            yield from ((f"{name} = {value}", cost) for value in (True, False))
        if last_of(name) == "parent":
            yield f"{name} = None", cost
        if "collection" in traits and root_of(name) == "self" and name.count(".") == 1:
            for empty, kind in (("[]", "list"), ("{}", "dict")):
                if f"type:{kind}" in traits:
                    yield f"{name} = {empty}", cost - (site.scope.function.name.value == "__init__")


def _early_returns(site: Site) -> Priced:
    """The two cases that a search must treat apart: a child without visits, and the game's end."""
    for count in site.counts:
        if "zero" in site.traits(count):
            for score in ('float("inf")', "0"):
                yield f"if {count} == 0:\n\treturn {score}", 4 + site.distance(count)
    for game in site.games:
        for state in site.states:
            test = f"if not {game}.actions({state}):\n\t"
            for value in site.payoffs(state):
                yield f"{test}return {value}", 4.5 + site.distance(state)
            yield f"{test}break", 5 + site.distance(state)


def _missing_branch(scope: Scope, statement: cst.If) -> Iterator[Edit]:
    """A win is scored, and a draw or a loss is not."""
    file, last = scope.file, statement
    while isinstance(last.orelse, cst.If):
        last = last.orelse
    lines, indent = file.lines_of(statement), file.indent_of(statement)
    site, test = site_at(scope, lines), file.code(statement.test)
    draws = [d for each in find(statement.test, cst.Comparison) for d in draws_in(each, site)]
    draws += [f"{name} == 0" for name in site.values if "." not in name and name not in test]
    # After the first branch, and so in front of any that would take the draw.
    line = file.lines_of(statement.body).stop
    for small in find(statement.body, cst.BaseSmallStatement):
        if not (value := getattr(small, "value", None)) or isinstance(small, cst.Expr):
            continue
        lead = file.text[file.span(small)[0] : file.outer_span(value)[0]]
        halves = ["0.5"] if isinstance(small, cst.AugAssign) else ["0.5", "0"]
        branches = [(line, f"elif {draw}", lead + half, 2.0) for draw in draws for half in halves]
        if isinstance(small, cst.AugAssign) and not last.orelse:
            factor = file.code(value)
            others = (lead + factor, lead.replace("+=", "-=") + factor, f"{lead}1 - {factor}")
            branches += [(lines.stop, "else", code, 3.0) for code in others]
        for at, head, code, cost in branches:
            text = f"{indent}{head}:{file.newline}{indent}{file.step}{code}{file.newline}"
            yield file.replacing_lines(range(at, at), text, cost, at - 1)
