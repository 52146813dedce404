"""The report: one record, from which every format is rendered."""

from typing import Literal

from msgspec import Struct

from mctscheck.cases import Case
from mctscheck.questions import Question

Status = Literal["pass", "fail", "warn", "skip", "error"]
Verdict = Literal["pass", "fail", "error"]


class Drawn(Struct, frozen=True, omit_defaults=True):
    """A node of a counterexample's picture: the game, with the engine's statistics laid over it."""

    action: int | str | None
    mover: Literal["you", "opponent", "chance", "end"]
    """Who moves here; "you" is the root player."""
    value: float | None
    """The oracle's value, for the root player; None where the position is too large to solve."""
    n: float | None = None
    """None where the engine showed no node."""
    w: str | None = None
    """As the engine keeps it; text, because it may be NaN."""
    marked: bool = False
    """The wrong node, or the wrong move."""
    children: tuple[Drawn, ...] = ()
    more: bool = False
    """The game goes on below, or has further actions here, beyond what is drawn."""
    reward: float | None = None
    """What the move into it pays the root player; None in a game without rewards."""


class Finding(Struct, frozen=True, omit_defaults=True):
    """How a rule was broken."""

    summary: str
    evidence: tuple[str, ...] = ()
    """Further observations, a line each. They may quote the engine."""
    cause: str | None = None
    """The likely mistake and its mend; None where the evidence does not single one out."""
    cause_id: str | None = None
    """The name of `cause`, which stays the same when its wording changes."""
    declaration: str | None = None
    """What to declare if the engine is meant to be like this."""
    habit: str | None = None
    """Where this is a harmless difference from the contract: a few words for it."""
    picture: Drawn | None = None
    steps: tuple[str, ...] = ()
    """For a live engine: what was done, in order."""
    case: Case | None = None
    replay: str | None = None
    """The command that reruns the saved case."""


class RuleResult(Struct, frozen=True):
    id: str
    level: Literal["must", "should"]
    status: Status
    """`error`: another failure kept this rule from being judged."""
    cases: int
    """How many were really run."""
    message: str
    """The finding's summary; for a skip, what would open the rule."""
    statement: str
    theorems: tuple[str, ...] = ()
    effects: dict[str, int] = {}
    """How often each live operation really took effect."""
    finding: Finding | None = None
    follows: str | None = None
    """The rule whose failure probably explains this one."""
    waiver: str | None = None
    """The reason that the engine's author gave for waiving the rule."""
    question: Question | None = None
    """With the status `error`: what the engine's author must settle before the rule is judged."""


class Rate(Struct, frozen=True):
    """How many of `trials` moves were optimal at one budget."""

    iterations: int
    optimal: int
    trials: int


class Convergence(Struct, frozen=True):
    game: str
    engine: tuple[Rate, ...]
    reference: tuple[Rate, ...]
    reading: str
    """What the comparison suggests: a bug, or too few iterations."""
    extent: str = ""
    """How many positions were played, and how deep they were. `reading` ends with this."""
    routine: bool = False
    """It is of the suite's own game, not of the user's. The terminal leaves it out."""


class Proof(Struct, frozen=True):
    name: str
    status: Literal["proved", "refuted", "unknown"]
    bounded: bool
    broken_variants_refuted: int
    statement: str


class Run(Struct, frozen=True):
    """How to reproduce a report."""

    command: str
    seed: int
    effort: str
    strict: bool
    versions: dict[str, str]
    seconds: float


class Report(Struct, frozen=True, kw_only=True):
    schema: Literal[1] = 1
    verdict: Verdict
    """`error`: nothing could be checked, or the run was interrupted before anything failed."""
    engine: str
    complete: bool
    """False if the run was interrupted or ran out of time."""
    message: str
    """The verdict in a sentence."""
    scope: str = ""
    """How much was checked, where that is less than a full check of an engine with a tree."""
    false_alarm_bound: float | None = None
    """The calculated chance that this run's statistical tests accuse a sound engine."""
    fix_first: str | None
    """The id of the failed rule that is most likely the root cause."""
    rules: tuple[RuleResult, ...]
    declared: dict[str, str]
    inferred: dict[str, str]
    convergence: tuple[Convergence, ...] = ()
    theorems: tuple[Proof, ...] = ()
    run: Run
