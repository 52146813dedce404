"""The options of a search, checked and turned into parts."""

from collections.abc import Callable
from functools import lru_cache
from math import inf, sqrt
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple, TypedDict, cast

from mctscheck_engine.evaluated import Evaluated
from mctscheck_engine.leaves import (
    LONGEST_LINE,
    NO_CAP,
    FunctionPolicy,
    Playout,
    Uniform,
    WithChance,
)
from mctscheck_engine.parts import BatchEvaluator, Evaluator, Leaf, Policy, Selection
from mctscheck_engine.selection import PUCT, UCT
from mctscheck_engine.tracing import Iteration, RecordingPolicy, TracedLeaf
from mctscheck_engine.tree import MAX_SLOTS, Layout
from mctscheck_spec.checked import is_own, unchecked
from mctscheck_spec.compiling.fast import may_compile, obstacle
from mctscheck_spec.compiling.sources import classes_in
from mctscheck_spec.game import Game, InputError, discount_of, has_rewards, hides_information
from mctscheck_spec.games import BUILT_IN

MAX_MEMORY = 4 << 30
MAX_THREADS = 256


class Options(TypedDict, total=False):
    """The keyword arguments of `search` and `Engine`. None stands for the default."""

    c: float | None
    """The exploration constant, on the scale of -1 to 1. Default: sqrt(2)."""
    any_scale: bool | None
    """Allows returns beyond [-1, 1]: selection reads the range of those seen as -1 to 1."""
    selection: Literal["uct", "puct"] | Selection | None
    """Default: PUCT with an evaluator and no depth cap, otherwise UCT."""
    policy: Policy | Callable[[Game[Any], Any, list[int], Any], int] | None
    """Chooses the players' actions in playouts. Default: uniform."""
    evaluator: Evaluator | None
    """state -> Estimate."""
    batch_evaluator: BatchEvaluator | None
    """states -> Estimates, in place of `evaluator`."""
    batch_size: int | None
    """The most leaves in flight. Default: 8 with a `batch_evaluator`, otherwise 1."""
    depth_cap: int | None
    """Plies after which a playout stops and asks the evaluator."""
    mix: float | None
    """The playout's share in a leaf's value. Default: 1 with a depth cap, otherwise 0."""
    temperature: float | None
    """Above 0, the move is drawn in proportion to N ** (1 / temperature)."""
    threads: int | None
    """Independent trees, grown side by side and then added up."""
    max_memory: int | None
    """In bytes, for the tree. Default: 4 GiB."""
    compiled: bool | None
    """True insists on the compiled path and False forbids it. Default: wherever it pays."""
    trace: Callable[[Iteration], object] | None
    """Called with each iteration."""


class Plan(NamedTuple):
    selection: Selection
    leaf: Leaf
    evaluated: Evaluated | None
    """The leaf again, where an evaluator scores it."""
    in_batches: bool
    """Whether `iterate_batches` runs the search."""
    layout: Layout
    slot_limits: tuple[int, int]
    """For each tree: interpreted, and compiled."""
    hidden: bool
    batch_size: int
    temperature: float
    threads: int
    max_memory: int
    compiled: bool | None
    """False also where compiling is impossible."""
    has_users_code: bool
    """Such code may turn out midway to be beyond the compiler."""
    loops: dict[object, Callable[..., None]]
    """The compiled loop for each type of state, kept here for the plan's next search."""

    @property
    def work(self) -> str:
        """Which account pays for compiling: each loop is compiled by itself."""
        if self.hidden:
            return "search in worlds"
        return "search in batches" if self.in_batches else "search"


def whole(name: str, value: Any, least: int, most: float = inf) -> int:
    if not (type(value) is int or isinstance(value, Integral)) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number {_span(least, most)}, not {value!r}")
    return int(value)


def real(name: str, value: Any, most: float = inf) -> float:
    if not (type(value) is float or isinstance(value, Real)) or not 0 <= float(value) <= most:
        raise InputError(f"{name} must be a number {_span(0, most)}, not {value!r}")
    if value == inf:
        raise InputError(f"{name} must be finite")
    return float(value)


def _span(least: int, most: float) -> str:
    return f"of at least {least}" if most == inf else f"from {least} to {most}"


def make_plan(game: Game[Any], options: Options) -> Plan:
    is_plain = not options and type(game) in BUILT_IN
    return _plain_plan(cast(Any, game)) if is_plain else _make_plan(game, options)


@lru_cache(maxsize=64, typed=True)
def _plain_plan(game: Game[Any]) -> Plan:
    """Planning would cost as much as fifty compiled iterations."""
    return _make_plan(game, {})


def _make_plan(game: Game[Any], options: Options) -> Plan:
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise InputError(f"there is no option {min(unknown)!r}. The options are {known}")
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    evaluator = _evaluator(given)
    selection = _selection(given, "puct" if evaluator and "depth_cap" not in given else "uct")
    hidden = hides_information(game)
    batch_default = 8 if "batch_evaluator" in given and not hidden else 1
    batch_size = whole("batch_size", given.get("batch_size", batch_default), 1)
    threads = whole("threads", given.get("threads", 1), 1, MAX_THREADS)
    if hidden and batch_size > 1:
        raise InputError("a game with hidden information is searched with batch_size=1")
    if "trace" in given and (hidden or batch_size > 1 or threads > 1):
        raise InputError("a trace needs one thread, batch_size=1 and no hidden information")

    chooser = given.get("policy", Uniform())
    if not hasattr(chooser, "choose"):
        chooser = FunctionPolicy(_function("policy", chooser))
    policy = WithChance(chooser) if hasattr(game, "chance") else chooser
    moves: list[int] = []
    playout = Playout(
        RecordingPolicy(policy, moves) if "trace" in given else policy,
        whole("depth_cap", given.get("depth_cap", NO_CAP), 0, NO_CAP),
        LONGEST_LINE,
    )
    mix = real("mix", given.get("mix", 1.0 if "depth_cap" in given else 0.0), 1)
    needs_priors = not isinstance(selection, UCT)
    evaluated = Evaluated(evaluator, playout, mix, needs_priors) if evaluator else None
    leaf: Leaf = evaluated or playout
    if "trace" in given:
        leaf = TracedLeaf(leaf, moves, _function("trace", given["trace"]))

    wish = given.get("compiled")
    has_users_code = not all(map(is_own, classes_in((unchecked(game), selection, chooser))))
    if "trace" in given or (evaluator and mix > 0):
        reason: str | None = "a trace, or a playout beside an evaluator, runs in Python"
    elif hidden and (evaluator or has_users_code):
        reason = "hidden information is compiled only for a table, with built-in parts"
    else:
        reason = obstacle(game, selection, chooser)
    any_scale = bool(given.get("any_scale"))
    layout = Layout(has_rewards(game), discount_of(game), any_scale, batch_size > 1)
    max_memory = whole("max_memory", given.get("max_memory", MAX_MEMORY), 1)
    listed, packed = (
        min(max_memory // (layout.slot_bytes(packed=way) * threads), MAX_SLOTS)
        for way in (False, True)
    )
    return Plan(
        selection,
        leaf,
        evaluated,
        leaf is evaluated and not hidden,
        layout,
        (listed, packed),
        hidden,
        batch_size,
        real("temperature", given.get("temperature", 0.0)),
        threads,
        max_memory,
        wish if may_compile(wish, reason) else False,
        has_users_code,
        {},
    )


def _function(name: str, value: Any) -> Any:
    if not callable(value):
        raise InputError(f"{name} must be a function, not {value!r:.60}")
    return value


def _evaluator(given: dict[str, Any]) -> BatchEvaluator | None:
    if "evaluator" in given and "batch_evaluator" in given:
        raise InputError("give evaluator or batch_evaluator, not both")
    if "evaluator" in given:
        single = _function("evaluator", given["evaluator"])
        return lambda states: map(single, states)
    if "batch_evaluator" in given:
        batch: BatchEvaluator = _function("batch_evaluator", given["batch_evaluator"])
        return batch
    if needy := given.keys() & {"depth_cap", "mix", "batch_size"}:
        raise InputError(f"{min(needy)} needs an evaluator")
    return None


def _selection(given: dict[str, Any], default: str) -> Selection:
    chosen = given.get("selection", default)
    if chosen in ("uct", "puct"):
        return (UCT if chosen == "uct" else PUCT)(real("c", given.get("c", sqrt(2))))
    if not hasattr(chosen, "select"):
        raise InputError(f'selection must be "uct", "puct" or a selection rule, not {chosen!r}')
    if "c" in given:
        raise InputError("c belongs inside a selection rule that is given whole: UCT(c=...)")
    own: Selection = chosen
    return own
