"""engine.*: the engine answers at all. Every search of every rule is held to this."""

from mctscheck.cases import Search
from mctscheck.checks.bench import Bench
from mctscheck.checks.registry import on_each


@on_each("engine.answers", lambda bench: bench.probes.trees)
def answers(bench: Bench, search: Search) -> int:
    _ = bench.recall(search).tree
    return 1
