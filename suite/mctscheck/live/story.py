"""Steps in words, for when the engine did not live to show what they did."""

from collections.abc import Sequence

from mctscheck.cases import Operation, Step

_WORDS: dict[Operation, str] = {
    "search": "Search {iterations} iterations.",
    "cancel": "Search {iterations} iterations, and cancel in game call {call}.",
    "deadline": "Search against a clock that runs out in game call {call}.",
    "converge": "Search until the move is optimal.",
    "play": "Play the engine's move.",
    "move": "Play a move.",
    "surprise": "Play a move that leads to an unexpected state.",
    "jump": "Change the state from outside.",
    "stale": "Commit at a version that is not the current one.",
    "illegal": "Commit an illegal action.",
    "overtake": "Search {iterations} iterations, and change the state meanwhile.",
    "race": "Commit twice at one version, the second in game call {call} of the first.",
    "interleave_commits": "Call the real game from two threads, in every order of their lines.",
    "interleave_cancel": "Cancel a search from another thread, at each of its lines in turn.",
    "cancel_at_once": "Start a search, and cancel it before its thread has run a line.",
}


def in_words(step: Step) -> str:
    if step.operation == "cancel" and not step.call:
        return f"Start a search of {step.iterations} iterations, and let it finish."
    return _WORDS[step.operation].format(iterations=step.iterations, call=step.call)


def outline(steps: Sequence[Step]) -> tuple[str, ...]:
    return tuple(map(in_words, steps))
