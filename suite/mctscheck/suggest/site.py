"""What an edit of one statement can be made of."""

import re
from functools import cached_property, lru_cache
from itertools import combinations

from mctscheck.suggest.scope import Scope, is_count, last_of, sorts_in
from mctscheck.suggest.source import words

EMPTY = re.compile(r"\{\}|\[\]|(\w+\.)?(dict|list|set|Counter|defaultdict)\(\w*\)")
_FINE_TRAITS = {"zero", "one", "minus one", "count", "fraction"}
_SAYS_WHO_MOVES = re.compile("player|turn|to_?play|to_?move|mover|side|sign|colou?r|^me$", re.I)
_SAYS_STATE = re.compile("state|board|position|^pos$|^s$", re.I)
_SAYS_ACTION = re.compile("action|move$|^a$|^m$", re.I)


@lru_cache(maxsize=256)
def site_at(scope: Scope, lines: range) -> Site:
    return Site(scope, scope.names_at(lines))


class Site:
    """The dotted names that one statement can use, by the part that each could play."""

    def __init__(self, scope: Scope, names: list[str]) -> None:
        self.scope, self.names = scope, names

    def traits(self, name: str | None) -> set[str]:
        return self.scope.traits.get(name or "", set())

    def having(self, trait: str) -> list[str]:
        return [name for name in self.names if trait in self.traits(name)]

    def distance(self, name: str) -> float:
        """What it costs to bring in that name: little if the function uses it or its parts."""
        mentioned = self.scope.mentioned
        if name in mentioned or "." not in name:
            return 0.0
        return 0.4 * name.count(".") + (name.rpartition(".")[0] not in mentioned) * 0.4

    def like(self, name: str) -> list[tuple[str, float]]:
        """The names that could have been meant instead, each with what it costs."""
        traits, found = self.traits(name), []
        sorts = sorts_in(traits)
        for other in self.names:
            theirs = self.traits(other)
            if other == name or (sorts and sorts_in(theirs) and not sorts & sorts_in(theirs)):
                continue
            if ("function" in theirs) != ("function" in traits):
                continue
            same_end = last_of(other).rpartition("_")[2] == last_of(name).rpartition("_")[2]
            same_owner = other.rpartition(".")[0] == name.rpartition(".")[0]
            one_step = name in (other.rpartition(".")[0], f"{other}.{last_of(name)}")
            cost = 0.0 if same_end or one_step else 0.7 if same_owner else 1.8
            cost += 1.5 * (not sorts_in(theirs))
            if "number" in sorts:
                roles = self._role(name), self._role(other)
                cost += 0.0 if roles[0] == roles[1] else 0.8 if set(roles) <= {"", "count"} else 2.0
            found.append((other, cost + self.distance(other) * (0.3 if same_end else 1.0)))
        return found

    @cached_property
    def numbers(self) -> list[str]:
        """Those that are worth doing sums with."""
        return [n for n in self.having("number") if self._role(n) in ("", "count", "player")]

    @cached_property
    def values(self) -> list[str]:
        return [name for name in self.numbers if self._role(name) == ""]

    @cached_property
    def counts(self) -> list[str]:
        return [name for name in self.numbers if self._role(name) == "count"]

    @cached_property
    def entries(self) -> dict[str, float]:
        """Entries of tables, as `N[s, a]`, each with what it costs: engines keep statistics so."""
        used, own = self.scope.project.entries, self.scope.entries
        tables = dict.fromkeys(table for table, _ in used if table in self.names)
        pairs = [(table, index) for table in tables for _, index in own] + used
        return {
            f"{table}[{index}]": 0.0 if (table, index) in used else 1.0
            for table, index in pairs
            if table in tables and self.has_all_of(index)
        }

    @cached_property
    def states(self) -> list[str]:
        return [name for name in self.names if self._role(name) == "state"]

    @cached_property
    def actions(self) -> list[str]:
        return [name for name in self.names if self._role(name) == "action"]

    @cached_property
    def games(self) -> list[str]:
        return sorted(self.having("game"), key=self.distance)[:1]

    @cached_property
    def players(self) -> list[tuple[str, float]]:
        """Expressions that may say who moves, each with what it costs."""
        found = [(n, self.distance(n)) for n in self.names if self._role(n) == "player"]
        for game in self.games:
            found += [(f"{game}.player({s})", 0.5 + self.distance(s)) for s in self.states]
        for owner in self.having("object"):
            asked = filter(_SAYS_WHO_MOVES.search, self.methods(owner, 0))
            found += [(f"{owner}.{name}()", 0.5 + self.distance(owner)) for name in asked]
        return found

    @cached_property
    def same_player(self) -> list[tuple[str, float]]:
        """Tests of whether two of them are the same."""
        pairs = combinations(sorted(self.players, key=lambda each: each[1])[:5], 2)
        return [(f"{one} == {other}", cost + more) for (one, cost), (other, more) in pairs]

    @cached_property
    def conditions(self) -> list[tuple[str, float]]:
        found = [(n, self.distance(n)) for n in self.having("flag") + self.having("collection")]
        for game in self.games:
            found += [(f"{game}.actions({s})", 0.3 + self.distance(s)) for s in self.states]
        for owner in self.having("object"):
            asked = [n for n in self.methods(owner, 0) if n in self.scope.project.questions]
            asked += [n for n in self.methods(owner, 0) if re.match("_?(is|has)[_A-Z]", n)]
            found += [(f"{owner}.{name}()", self.distance(owner)) for name in dict.fromkeys(asked)]
        return found

    def payoffs(self, state: str) -> list[str]:
        """The result of a finished game: for player +1, for the one to move, and for the other."""
        found = []
        for game in self.games:
            payoff, mover = f"{game}.payoff({state})", f"{game}.player({state})"
            found += [payoff, f"{mover} * {payoff}", f"-{mover} * {payoff}"]
        return found

    def copies_of(self, name: str) -> list[tuple[str, float]]:
        traits, deepcopy = self.traits(name), self.scope.function_called("deepcopy")
        if own := [each for each in self.methods(name, 0) if "copy" in each or "clone" in each]:
            return [(f"{name}.{method}()", 1.5) for method in own]
        for parameter in self.scope.function.params.params:
            # A default is made once, so every call shares it.
            default = parameter.default if parameter.name.value == name else None
            if default and EMPTY.fullmatch(self.scope.file.code(default)):
                return [(f"{name}.copy()", -1.0)]
        is_state = name in self.states
        found = []
        if "collection" in traits or "type:ndarray" in traits or (is_state and "object" in traits):
            found.append((f"{name}.copy()", 2.0 if is_state else 2.8))
        if deepcopy and traits & {"object", "collection"}:
            found.append((f"{deepcopy}({name})", 2.5 if is_state else 4))
        return found

    def for_parameter(self, parameter: str) -> list[tuple[str, float]]:
        """What could be passed for it, going by the attribute of the same name."""
        sorts = self.scope.project.sorts_of_field(parameter)
        return [
            (name, self.distance(name) + (last_of(name) != parameter))
            for name in self.names
            if last_of(name) == parameter
            or sorts & sorts_in(self.traits(name))
            or (not sorts and "object" in self.traits(name))
        ]

    def methods(self, owner: str | None, arguments: int) -> list[str]:
        parts = (trait.split(":") for trait in sorted(self.traits(owner)))
        return [part[1] for part in parts if part[0] == "method" and int(part[2]) == arguments]

    def has_all_of(self, code: str) -> bool:
        """Whether each variable that the code starts from is at hand here."""
        starts = words(re.sub(r"\.\w+|\w+=(?!=)", "", code))
        variables = (n for n in starts if any(n in s.traits for s in self.scope.project.scopes))
        return all(name in self.names for name in variables)

    def _role(self, name: str) -> str:
        """In the suite's games, states and actions are numbers too. Only names tell them apart."""
        last, traits = last_of(name), self.traits(name)
        if "function" in traits:
            return ""
        if _SAYS_WHO_MOVES.search(last) and "fraction" not in traits and "object" not in traits:
            return "player"
        if _SAYS_STATE.search(last):
            return "state"
        if _SAYS_ACTION.search(last) and "collection" not in traits:
            return "action"
        if last in ("seed", "_") or "iter" in last:
            return "other"
        fine = traits & _FINE_TRAITS
        if fine == {"one", "minus one"} and "." in name:
            return "player"
        return "count" if fine and is_count(last) else ""
