"""What a worker is asked, and what it answers."""

from msgspec import Struct

from mctscheck.adapters.engines import Source
from mctscheck.cases import Case, Search
from mctscheck.declarations import Declarations
from mctscheck.diagnose.causes import Mistake
from mctscheck.observe.proof import Proof
from mctscheck.options import Options
from mctscheck.questions import Question
from mctscheck.reports.records import Convergence, Finding
from mctscheck_spec.needs import Need


class Load(Struct, frozen=True):
    source: Source
    options: Options


class Loaded(Struct, frozen=True):
    declarations: Declarations
    offers: frozenset[Need]


class Refused(Struct, frozen=True):
    """Bad input: nothing can be checked."""

    message: str


class Judge(Struct, frozen=True):
    rule: str
    proof: Proof = "full"


class Drive(Struct, frozen=True):
    """One share of the state machine's runs."""

    share: int
    broken: frozenset[str] = frozenset()
    """The rules that are already known to be broken."""


class Survey(Struct, frozen=True):
    """Infer the engine's habits."""


class Compare(Struct, frozen=True):
    """Set the engine's miss rate beside the reference engine's."""


class Explain(Struct, frozen=True):
    """Find the mistakes of an engine that breaks these rules."""

    broken: frozenset[str]


class Shrink(Struct, frozen=True):
    case: Case


class Digests(Struct, frozen=True):
    searches: tuple[Search, ...]


Task = Judge | Drive | Survey | Compare | Explain | Shrink


class RuleFailure(Struct, frozen=True):
    rule: str
    """The broken rule, which need not be the one that was being checked."""
    finding: Finding
    fitted: bool = False
    """Its cause is a mistake that was fitted to the whole engine."""
    statistical: bool = False
    silent: bool = False
    """A program used up its time."""
    final: bool = False
    """It cannot be shrunk, or has been."""
    tentative: bool = False
    """It was only screened, and is not yet a failure."""
    reasons: tuple[str, ...] = ()
    """The lines of the finding's evidence that speak for its cause."""


class Outcome(Struct, frozen=True, kw_only=True):
    cases: dict[str, int] = {}
    """By rule, how many were really judged."""
    effects: dict[str, int] = {}
    failure: RuleFailure | None = None
    skip: str | None = None
    """What it would take to judge the rule."""
    blocked_by: str | None = None
    question: Question | None = None
    risk: float = 0.0
    """The chance that this task's statistical tests accuse a sound engine."""
    inferred: dict[str, str] = {}
    convergence: Convergence | None = None
    mistakes: tuple[Mistake, ...] = ()
    error: str | None = None
    """A fault of the suite's own."""
