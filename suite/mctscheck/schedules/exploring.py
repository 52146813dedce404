"""Trying every schedule up to a number of preemptions, those with the fewest first."""

import sys
from collections import deque
from collections.abc import Callable
from functools import cache
from types import FrameType
from typing import NamedTuple

from mctscheck.schedules.primitives import cooperative
from mctscheck.schedules.run import Run, Switch, preemptions_in

_OURS = {"mctscheck", "mctscheck_oracle", "mctscheck_spec"}
_COST_OF_A_STALL = 20
"""In schedules. Finding that a thread is away takes about as long as so many."""


class Coverage(NamedTuple):
    schedules: int
    preemptions: int
    """Every schedule with up to so many was tried. It is -1 if even one with none was left."""


def is_under_test(frame: FrameType) -> bool:
    """Everything is, but the standard library, generated code and the suite."""
    return _is_foreign(frame.f_globals.get("__name__") or "", frame.f_code.co_filename)


@cache
def _is_foreign(module: str, file: str) -> bool:
    package = module.partition(".")[0]
    return not (package in sys.stdlib_module_names or package in _OURS or file.startswith("<"))


def explore(
    trial: Callable[[Run], None],
    subject: type,
    *,
    preemptions: int,
    most_schedules: int,
    patience: float,
    is_watched: Callable[[FrameType], bool] = is_under_test,
) -> Coverage:
    """Call `trial` with a new run for each schedule. The same code meets the same schedules.

    `trial` enters the run, makes a new instance of `subject`, races its calls, and raises if the
    outcome is wrong. `patience` is how many seconds a deadlock must last.
    """
    classes = subject.__mro__
    modules = [sys.modules[name] for cls in classes if (name := cls.__module__) in sys.modules]
    pending: deque[tuple[Switch, ...]] = deque([()])
    tried = spent = 0
    with cooperative([*classes, *modules]):
        while pending and spent < most_schedules:
            schedule = pending.popleft()
            may_preempt = preemptions_in(schedule) < preemptions
            # A busy machine can make a thread look away. It hardly does so twice in a row.
            for _ in range(2):
                trial(run := Run(schedule, is_watched, may_preempt, patience))
                spent += 1 + run.stalls * _COST_OF_A_STALL
                if not run.stalls:
                    break
            tried += 1
            pending.extend((*schedule, each) for each in run.branches if each.preempts)
            pending.extendleft((*schedule, each) for each in run.branches if not each.preempts)
    return Coverage(tried, preemptions_in(pending[0]) - 1 if pending else preemptions)
