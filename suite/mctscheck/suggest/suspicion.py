"""How likely each line is to hold the mistake, by where it ran and by the phase that is blamed."""

import re
from collections import Counter

from mctscheck.diagnose.causes import causes
from mctscheck.diagnose.phases import phase_of
from mctscheck.reports.records import Report
from mctscheck.suggest.messages import Traced
from mctscheck.suggest.scope import Project, Scope, last_of

# What each phase's functions are called, and what its lines hold.
_SIGNS = {
    "selection": (
        "select|uc[bt]|best_?child|score|descend|tree_?policy|pick|choose",
        r"sqrt|log\(|\*\* *0?\.5|\buc[bt]|puct|explor|bonus|score|\b(arg)?m(ax|in)\(",
    ),
    "expansion": (
        "expand|grow|add_?child|__init__",
        r"untried|unexpanded|expand|children.*(append|\] *=)|Node\(",
    ),
    "playout": (
        "roll_?out|play_?out|simulat|default_?policy|evaluat",
        r"choice|payoff|evaluate|roll_?out|play_?out|simulate|reward\(|result\(",
    ),
    "backup": ("back|update|propagat", r"[\].]\w* *[-+]=|\.parent\b|reversed|back_?(up|prop)"),
    "final": (
        "best_?(move|action)|get_?(move|action)|final|most_?visited|robust|^search|decide",
        r"\b(arg)?m(ax|in)\(|\bbest|sorted\(|^\s*return ",
    ),
    "budget": ("^search|^run", r"iterations|simulations|budget|\brange\("),
    "reuse": ("advance|reroot|reuse|update_?with|set_?root", r"\broot *="),
    "cancel": ("cancel|stop|start|search", "cancel|stop|deadline|clock"),
    "commit": ("commit|overwrite|position", "version|lock"),
}
# Where these say more than a rule's one usual phase.
_PHASES_BY_RULE = {
    "reward": ("backup", "playout"),
    "tree.shape": ("expansion",),
    "tree.counts": ("backup", "expansion"),
    "tree": ("backup", "playout"),
    "rollout": ("playout",),
    "evaluator.view": ("playout", "backup"),
    "evaluator": ("selection", "expansion"),
    "play.draw": ("backup", "playout"),
    "play": ("selection", "backup"),
    "budget.iterations": ("budget",),
    "budget": ("cancel",),
    "reroot": ("reuse",),
    "cancel": ("cancel",),
    "commit": ("commit",),
}
_SHOWS_THE_TREE = re.compile(r"\b(export_tree|Result)\(")
_MOST_SUSPECTS = 5


class Suspicion:
    """Its costs add to those of edits, on the same scale."""

    def __init__(self, report: Report, traced: Traced) -> None:
        self._traced = traced
        first = next(result for result in report.rules if result.id == report.fix_first)
        self.blames_the_game = first.id.startswith("game.")
        cause = causes().get((first.finding and first.finding.cause_id) or "")
        named = cause.phase if cause else "other"
        usual = _PHASES_BY_RULE.get(first.id) or _PHASES_BY_RULE.get(first.id.partition(".")[0])
        usual = usual or tuple({phase_of(first.id)} & _SIGNS.keys())
        self._weights = dict.fromkeys(usual, 0.7)
        if named in _SIGNS:
            self._weights = dict.fromkeys(usual, 0.5) | {named: 1.0}
        self._costs: dict[tuple[Scope, int], float | None] = {}

    def cost(self, scope: Scope, line: int) -> float | None:
        """None for a line that must not be edited."""
        if (scope, line) not in self._costs:
            self._costs[scope, line] = self._cost(scope, line)
        return self._costs[scope, line]

    def suspects(self, project: Project) -> list[tuple[Scope, int]]:
        """The lines that ran and are most in doubt, in the order of their files."""
        ran = {
            (scope.file.path, line): (cost, scope, line)
            for scope in project.scopes
            for line in scope.file.lines_of(scope.function.body)
            if (scope.file.path, line) in self._traced.hits
            if (cost := self.cost(scope, line)) is not None
        }
        hits = Counter(self._traced.hits)
        worst = sorted(ran, key=lambda place: (ran[place][0], -hits[place]))[:_MOST_SUSPECTS]
        return [ran[place][1:] for place in sorted(worst)]

    def _cost(self, scope: Scope, line: int) -> float | None:
        file, traced = scope.file, self._traced
        body = [(file.path, each) for each in file.lines_of(scope.function.body)]
        place, text = (file.path, line), file.lines[line - 1]
        if self.blames_the_game:
            return 0.0
        if not traced.of_game.isdisjoint(body):
            return None
        if place not in body and abs(line - file.line_of(scope.function.body)) > 1:
            return 0.5  # A named number, which has no line that runs.
        near = [(file.path, each) for each in (line, line - 1, line + 1)]
        cost = 0.0 if place in traced.failing else 0.5 if place in traced.hits else 1.5
        cost += 1.0 * traced.failing.isdisjoint(near)
        cost += 1.5 * bool(_SHOWS_THE_TREE.search(text))
        if traced.stack:
            cost -= 1.0 * (place == traced.stack[-1]) + 0.7 * (traced.stack[-1] in body)
            cost -= 0.3 * (place in traced.stack)
        cost -= 1.5 * (place in traced.looping) + 1.0 * (place in traced.peculiar)
        # A long function often names its phases in comments.
        above = file.lines[file.line_of(scope.function) : line]
        remarks = [
            each for each in above if each.lstrip().startswith("#") and len(each.split()) < 8
        ]
        title = " ".join([scope.function.name.value, *remarks[-1:]])
        # A helper belongs to the phase of the function that it serves.
        name = scope.function.name.value
        users = [each for each in scope.project.scopes if name in map(last_of, each.mentioned)]
        served = users[0].function.name.value if len(users) == 1 else ""
        fits = [0.0]
        for phase, weight in self._weights.items():
            named, held = (re.compile(signs, re.I).search for signs in _SIGNS[phase])
            by_name = 1.0 if named(title) else 0.8 if named(served) and len(body) < 8 else 0.0
            fits.append(weight * (by_name + bool(held(text))))
        return cost - max(fits)
