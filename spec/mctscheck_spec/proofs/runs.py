"""Every short run of a model on plain numbers, in which a broken variant must show its fault."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from mctscheck_spec.proofs.theorem import Breach


def shortest_breach[State: Hashable, Event](
    opening: str,
    start: State,
    steps: Callable[[State], Iterable[tuple[str, Event, State]]],
    fault: Callable[[State, Event, State], str | None],
    most_steps: int,
) -> Iterator[Breach]:
    """The shortest run whose last step has a `fault`, if there is one.

    `steps` gives what can happen in a state: in words, as data, and the state that follows.
    """
    stories, level = {start: opening}, [start]
    for _ in range(most_steps):
        following = []
        for before in level:
            for words, event, after in steps(before):
                if wrong := fault(before, event, after):
                    yield Breach(f"{stories[before]} {words} {wrong}")
                    return
                if after not in stories:
                    stories[after] = f"{stories[before]} {words}"
                    following.append(after)
        level = following
