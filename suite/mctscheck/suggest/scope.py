"""What is known of the user's functions that ran: their names, and what those held."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import libcst as cst

from mctscheck.suggest.messages import Names, Traced
from mctscheck.suggest.source import (
    SourceFile,
    called,
    dotted,
    find,
    functions_in,
    is_constant,
    is_target,
)

_SAYS_COUNT = re.compile("visit|count|plays|sims|^n$|^n_|^ns", re.I)


def last_of(name: str) -> str:
    return name.rpartition(".")[2]


def root_of(name: str) -> str:
    return name.partition(".")[0]


def is_count(entry: str) -> bool:
    return bool(_SAYS_COUNT.search(last_of(entry.partition("[")[0])))


def sorts_in(traits: set[str]) -> set[str]:
    return {t for t in traits if t in ("flag", "number", "text") or t.startswith("type:")}


class Project:
    """The user's files in which some line ran."""

    def __init__(self, files: Sequence[SourceFile], traced: Traced) -> None:
        self.files, self.traced = files, traced
        self.scopes = [
            Scope(self, file, function)
            for file in files
            for function in functions_in(file.module)
            if any((file.path, line) in traced.hits for line in file.lines_of(function.body))
        ]

    @cached_property
    def reads(self) -> dict[str, int]:
        """How often each attribute, function or global is used, and not just given a value."""
        counts: dict[str, int] = defaultdict(int)
        for file in self.files:
            for name in _all_names(file):
                counts[name.value] += _is_read(file, name)
        return counts

    @cached_property
    def defined(self) -> set[str]:
        """The attributes, functions and globals that the user's files define."""
        named = (dotted(a.targets[0].target) for f in self.files for a in f.outside_functions)
        return {*self._fields, *self.parameters, *filter(None, named)}

    @cached_property
    def updated(self) -> set[str]:
        """The attributes that change after their object is made."""
        changes = r"\.(\w+)(?:\[.*\])?(?: *[-+*/]?=(?!=)|\.(?:append|add|extend|pop|remove)\()"
        return {
            attribute
            for scope in self.scopes
            if scope.function.name.value != "__init__"
            for attribute in re.findall(changes, scope.file.code(scope.function.body))
        }

    @cached_property
    def statements(self) -> list[str]:
        """The one-line assignments and calls that ran, for use in other places."""
        kinds = (cst.Assign, cst.AugAssign, cst.Expr)
        found = (
            scope.file.code(small)
            for scope in self.scopes
            for small in find(scope.function.body, cst.BaseSmallStatement)
            if isinstance(small, kinds) and len(scope.file.lines_of(small)) == 1
            if not (isinstance(small, cst.Expr) and not called(small.value))
        )
        return list(dict.fromkeys(found))

    @cached_property
    def questions(self) -> list[str]:
        """The calls without arguments that conditions are made of, such as `.is_terminal()`."""
        text = "".join(scope.file.code(scope.function.body) for scope in self.scopes)
        tests = re.findall(r"\b(?:if|while) (.*)", text)
        return sorted({name for test in tests for name in re.findall(r"\.(\w+)\(\)", test)})

    @cached_property
    def entries(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys(entry for scope in self.scopes for entry in scope.entries))

    @cached_property
    def counters(self) -> list[str]:
        """The attributes that count visits."""
        names = (n for scope in self.scopes for n, t in scope.traits.items() if "number" in t)
        return sorted({last_of(n) for n in names if "." in n and _SAYS_COUNT.search(last_of(n))})

    @cached_property
    def parameters(self) -> dict[str, list[str]]:
        """Of each function and class, as a caller sees them."""
        found = {}
        for file in self.files:
            for function in functions_in(file.module):
                holder, name = file.class_of(function), function.name.value
                names = [each.name.value for each in function.params.params]
                if holder:
                    name, names = holder.name.value if name == "__init__" else name, names[1:]
                found[name] = names
        return found

    @cached_property
    def answering(self) -> set[str]:
        """The functions that return something, and so are not called for their effect alone."""
        functions = (each for file in self.files for each in functions_in(file.module))
        return {
            function.name.value
            for function in functions
            if any(each.value for each in find(function.body, cst.Return))
        }

    @cached_property
    def uncalled_functions(self) -> dict[str, list[str]]:
        ran = [scope.function for scope in self.scopes]
        return {
            function.name.value: self.parameters[function.name.value]
            for file in self.files
            for function in functions_in(file.module)
            if not (file.class_of(function) or function in ran or self.reads[function.name.value])
        }

    def functions_like(self, name: str) -> list[str]:
        """The user's other functions that take as many arguments, and answer if this one does."""
        if name not in self.parameters:
            return []
        return [
            other
            for other, parameters in self.parameters.items()
            if len(parameters) == len(self.parameters[name])
            and (other in self.answering) == (name in self.answering)
        ]

    def fields_like(self, field: str) -> list[str]:
        """The attributes that held the same sort of value."""
        sorts = self._fields.get(field, set())
        return [other for other, theirs in self._fields.items() if sorts & theirs]

    def sorts_of_field(self, field: str) -> set[str]:
        return self._fields.get(field, set())

    @cached_property
    def _fields(self) -> dict[str, set[str]]:
        fields: dict[str, set[str]] = defaultdict(set)
        for scope in self.scopes:
            for name, traits in scope.traits.items():
                if "." in name:
                    fields[last_of(name)] |= sorts_in(traits)
        return dict(fields)


class Scope:
    def __init__(self, project: Project, file: SourceFile, function: cst.FunctionDef) -> None:
        self.project, self.file, self.function = project, file, function
        self.traits: Names = defaultdict(set)
        self._bound: dict[int, set[str]] = {}
        for line in file.lines_of(function.body):
            seen = project.traced.names.get((file.path, line), {})
            self._bound[line] = set(map(root_of, seen))
            for name, traits in sorted(seen.items()):
                self.traits[name] |= traits
        # An inner function can use the variables around it, and one that it forgets is never seen.
        self._above = [node for node in file.above(function) if isinstance(node, cst.FunctionDef)]
        if self._above:
            seen = project.traced.names.get((file.path, file.line_of(function)), {})
            for name, traits in sorted(seen.items()):
                self.traits[name] |= traits
                for bound in filter(None, self._bound.values()):
                    bound.add(root_of(name))

    @cached_property
    def reads(self) -> dict[str, int]:
        """As the project's, for this function's own variables."""
        inner = [self.function, *functions_in(self.function)]
        counts: dict[str, int] = defaultdict(int)
        for name in (name for each in inner for name in find(each.body, cst.Name)):
            if not _is_attribute(self.file, name):
                counts[name.value] += _is_read(self.file, name)
        for parameter in self.function.params.params[bool(self.file.class_of(self.function)) :]:
            counts[parameter.name.value] += 0
        return counts

    @cached_property
    def mentioned(self) -> set[str]:
        names = find(self.function.body, cst.BaseExpression)
        return set(filter(None, map(dotted, names)))

    @cached_property
    def entries(self) -> list[tuple[str, str]]:
        """The tables that it looks into by a variable, each with the index."""
        pattern = r"([\w.]+)\[(\(?[A-Za-z_][\w., ]*\)?)\]"
        return list(dict.fromkeys(re.findall(pattern, self.file.code(self.function.body))))

    @cached_property
    def settings(self) -> list[cst.BaseExpression]:
        """Values that it takes from outside its body: defaults, and its file's named numbers."""
        found = [each.default for each in self.function.params.params if each.default]
        used = set(map(last_of, self.mentioned))
        for assignment in self.file.outside_functions:
            if dotted(assignment.targets[0].target) in used:
                found.append(assignment.value)
        return [value for value in found if is_constant(value) or called(value) == "sqrt"]

    def is_unread(self, name: str) -> bool:
        """Whether it is a variable, attribute or function of the user's that nothing uses."""
        if name in self.reads and name not in self.project.parameters:
            is_global = name not in self._own_variables
            return self.reads[name] == 0 and not is_global and name not in ("_", "seed", "game")
        around = (each for each in self.project.scopes if each.function in self._above)
        if any(name in each._own_variables and each.is_unread(name) for each in around):
            return True
        ran = any(scope.function.name.value == name for scope in self.project.scopes)
        return name in self.project.defined and self.project.reads[name] == 0 and not ran

    def is_read_once(self, name: str) -> bool:
        if name in self._own_variables:
            return self.reads[name] == 1
        return name in self.project.defined and self.project.reads[name] == 1

    def compares(self, one: str, other: str) -> bool:
        one, other = re.escape(one), re.escape(other)
        return bool(re.search(f"{one} *[<>]=? *{other}|{other} *[<>]=? *{one}", self.code))

    @cached_property
    def code(self) -> str:
        return self.file.code(self.function)

    @cached_property
    def _own_variables(self) -> set[str]:
        names = find(self.function.body, cst.Name)
        given = {name.value for name in names if is_target(self.file, name)}
        return given | {each.name.value for each in self.function.params.params}

    def names_at(self, lines: range) -> list[str]:
        """The names that were bound on those lines; all of them, if the lines never ran."""
        bound = set().union(*(self._bound.get(line, ()) for line in lines))
        names = (name for name in self.traits if not bound or root_of(name) in bound)
        return list(filter(self._is_plausible, names))

    def _is_plausible(self, name: str) -> bool:
        """Of the many names with two dots, only those that go on from something that is used."""
        if name.count(".") < 2:
            return True
        root, middle, last = name.split(".")
        goes_up = middle == "parent" and f"{root}.{last}" in self.mentioned
        return goes_up or f"{root}.{middle}" in self.mentioned

    def function_called(self, name: str) -> str | None:
        """How this file spells a function of the standard library, if it has imported it."""
        text = self.file.text
        if found := re.search(rf"\b((?:math|np|numpy|copy|random)\.){name}\b", text):
            return found[0]
        if re.search(rf"^from \w+ import .*(\b{name}\b|\*)", text, re.M):
            return name
        module = {"deepcopy": "copy", "choice": "random"}.get(name, "math")
        if re.search(rf"^import (.*, *)?{module}\b", text, re.M):
            return f"{module}.{name}"
        return f"np.{name}" if module == "math" and "import numpy as np" in text else None


def _all_names(file: SourceFile) -> list[cst.Name]:
    found: list[cst.Name] = []

    class Collector(cst.CSTVisitor):
        def visit_Name(self, node: cst.Name) -> None:
            found.append(node)

    file.module.visit(Collector())
    return found


def _is_attribute(file: SourceFile, name: cst.Name) -> bool:
    parent = file.parent(name)
    return (isinstance(parent, cst.Attribute) and parent.attr is name) or (
        isinstance(parent, cst.Arg) and parent.keyword is name
    )


def _is_read(file: SourceFile, name: cst.Name) -> bool:
    node: cst.CSTNode = name
    parent = file.parent(name)
    if isinstance(parent, cst.Attribute) and parent.attr is name:
        node = parent
    return not (is_target(file, node) or isinstance(parent, cst.Param | cst.FunctionDef))
