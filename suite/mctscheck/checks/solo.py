"""solo.*: games with one agent."""

from mctscheck.checks.play import finds_best
from mctscheck.checks.trials import Misses
from mctscheck.checks.violation import Violation


@finds_best("solo.no-flip")
def no_flip(missed: Misses) -> Violation:
    return missed.violation("The sign flips with the depth. With one agent, nothing is negated.")
