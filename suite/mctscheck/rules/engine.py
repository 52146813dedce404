"""engine.*: the engine answers at all. The harness holds every search of every rule to this."""

from mctscheck.observe.answers import Answer
from mctscheck.rules import observe, probes
from mctscheck.rules.registry import on_each


@on_each("engine.answers", probes.trees, observe.answer)
def answers(answer: Answer) -> int:
    _ = answer.root  # Reading a tree refuses one that is malformed.
    return 1
