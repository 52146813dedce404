"""How a judge says that a rule is broken, or that it cannot be judged.

A failure holds evidence only: what was seen. Its cause is chosen later, in diagnose/.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from mctscheck.cases import Case, Position
from mctscheck.observe.trees import ObservedNode
from mctscheck.questions import Question


class Symptom(Enum):
    """What was seen, for the rules that can be broken in more than one way."""

    PLAIN = auto()
    """The rule's statement is false, and there is no more to tell."""

    # In a call of the engine.
    EXCEPTION = auto()
    ARITHMETIC_ON_ZERO = auto()
    CHOICE_AMONG_NONE = auto()
    EXCEPTION_BELOW_AN_END = auto()
    """A finished game was given to the evaluator, and no payoff was ever asked for."""
    RECURSION_LIMIT = auto()
    MALFORMED_ANSWER = auto()
    NO_MOVE = auto()
    ANOTHER_FALLBACK = auto()
    FOREIGN_STATE = auto()
    EARLY_PAYOFF = auto()
    NO_ACTION = auto()
    REWARD_ELSEWHERE = auto()
    ILLEGAL_ACTION = auto()
    ACTION_AFTER_THE_END = auto()
    STEP_AFTER_THE_END = auto()
    STEP_AFTER_TRUNCATION = auto()

    # In a tree.
    CYCLE = auto()
    CHILD_OF_AN_END = auto()
    TWIN_CHILDREN = auto()
    ILLEGAL_CHILD = auto()
    IMPOSSIBLE_COUNT = auto()
    COUNT_STARTS_AT_ONE = auto()
    FEWER_VISITS_THAN_CHILDREN = auto()
    VISITS_NOT_PASSED_DOWN = auto()
    ROOT_KEEPS_VISITS = auto()
    TOTAL_NOT_FINITE = auto()
    OUTCOMES_DIFFER = auto()
    CHILD_NEVER_CHOSEN = auto()
    TOO_MANY_NODES = auto()
    ORDER_OF_EXPANSION = auto()

    # Over several searches.
    DIFFERS_IN_NEW_PROCESS = auto()
    GLOBAL_GENERATOR = auto()
    PLAYOUTS_NEVER_END = auto()
    PLAYOUTS_ALIKE = auto()
    PLAYOUTS_IGNORE_ODDS = auto()
    OUTCOME_DRAWN_ONCE = auto()
    PAST_THE_HORIZON = auto()
    OUTCOMES_IN_TURN = auto()
    OUTCOMES_EVEN = auto()
    ONE_OUTCOME_ONLY = auto()
    ONLY_WITH_ILLEGAL_PRIORS = auto()
    NOISE_BELOW_THE_ROOT = auto()
    OVER_BUDGET_IN_PARALLEL = auto()
    SEATS_SPREAD_UNEQUALLY = auto()
    LOSS_PREFERRED = auto()

    # In a live engine.
    AFTER_AN_OPERATION = auto()
    """A check that any tree meets has failed, and the last operation on the tree is to blame."""
    IDLE_AFTER_CANCEL = auto()
    NO_MOVE_WHEN_STOPPED = auto()
    LATE_ITERATIONS = auto()
    NO_NOISE_ON_REUSED_ROOT = auto()
    ROOT_GAINED_SAMPLES = auto()
    REUSED_VISITS_IGNORED = auto()
    REUSED_ROOT_UNDER_BUDGET = auto()
    WRONG_ITERATIONS_REPORTED = auto()
    WRONG_VERSION_REPORTED = auto()
    GOOD_COMMIT_REJECTED = auto()
    REJECTED_COMMIT_HAD_EFFECT = auto()
    REAL_GAME_ELSEWHERE = auto()
    VERSION_CAME_BACK = auto()
    CALLS_OVERLAP = auto()
    DEADLOCK = auto()
    CANCEL_RETURNS_EARLY = auto()
    EARLY_CANCEL_LOST = auto()

    # In the user's game.
    UNHASHABLE_STATE = auto()
    INVALID_STATE = auto()
    ONE_SIDED_PAYOFF = auto()


@dataclass(frozen=True)
class Failure:
    """A broken rule. Subclasses add the structured evidence that a diagnosis needs."""

    summary: str
    symptom: Symptom = Symptom.PLAIN
    details: tuple[str, ...] = ()
    """Further observations, a line each."""
    node: ObservedNode | None = None
    """The wrong node; the picture is of its tree."""
    position: Position | None = None
    move: int | None = None
    """Without a node: the picture is of `position`, with this move marked."""
    rule: str | None = None
    """The broken rule, where it is not the one that was being checked."""
    case: Case | None = None
    """What shows it, where that is not the case that was being judged."""
    story: tuple[str, ...] = ()
    """For a live engine: what was done, in order."""
    statistical: bool = False
    """A sound engine could give this evidence, by rare bad luck."""
    tentative: bool = False
    """It was only screened, so a sound engine that learns slowly could give this evidence too."""


@dataclass(frozen=True, kw_only=True)
class ProcessFailure(Failure):
    """The engine's process died, or broke the wire protocol. That says nothing about its search,
    so whoever watched the process gives the advice.
    """

    mend: str | None
    silent: bool = False
    """It used up its time, so asking again would cost as much again."""


class RuleBroken(Exception):
    """Carries a failure from where it is found to whoever runs the case."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.summary)
        self.failure = failure

    def amended(self, **changes: Any) -> RuleBroken:
        """A new exception for a changed copy of the failure. The engine's own error stays known."""
        amended = RuleBroken(replace(self.failure, **changes))
        amended.__cause__ = self.__cause__
        return amended


def broken(summary: str, symptom: Symptom = Symptom.PLAIN, **evidence: Any) -> RuleBroken:
    return RuleBroken(Failure(summary, symptom, **evidence))


@contextmanager
def amending(**changes: Any) -> Iterator[None]:
    """Around a shared judge, to add what only its caller knows to any failure."""
    try:
        yield
    except RuleBroken as error:
        raise error.amended(**changes) from error.__cause__


class Unjudged(Exception):
    """The rule cannot be judged on this engine. The message says what it would take.

    Alone, that is a skip. Where the reason is an open question, a fault may be hiding behind it,
    and so the engine gets no verdict.
    """

    def __init__(self, reason: str, *, question: Question | None = None) -> None:
        super().__init__(reason)
        self.question = question
