"""Runs Python threads one at a time, and tries the orders in which their lines can run.

A *schedule* is one such order. A *preemption* is a switch away from a thread that could have gone
on. Most races need only one or two, so the schedules are tried by their number of preemptions.
This package knows nothing of games or engines.
"""

from mctscheck.schedules.exploring import Coverage, explore
from mctscheck.schedules.run import Deadlock, Run, unwatched
from mctscheck.schedules.telling import line_by_line

__all__ = ["Coverage", "Deadlock", "Run", "explore", "line_by_line", "unwatched"]
