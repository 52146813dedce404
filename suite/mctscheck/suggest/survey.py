"""Running the unedited engine under the tracer, to learn which lines matter."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random

from mctscheck.cases import Case
from mctscheck.infer.subject import Subject
from mctscheck.observe.failures import RuleBroken, Unjudged
from mctscheck.running.judging import judge
from mctscheck.suggest.messages import Traced
from mctscheck.suggest.tracing import Tracer
from mctscheck.suggest.watchdog import TooSlow

_TRACED_ITERATIONS, _TRACED_PLAYOUTS = 600, 10
_SHARE_OF_A_LOOP = 0.1


def survey(
    subject: Subject, files: Mapping[str, str], failed: Sequence[Case], ordinary: Sequence[Case]
) -> Traced:
    """`failed` starts with the case to fix first. Without any, the fault is the game's."""
    game, engine = Tracer(files), Tracer(files)
    for book in subject.harness.engine.books if subject.declared.game else ():
        with game.watching(), suppress(Exception):
            for seed in range(_TRACED_PLAYOUTS):
                _ = book.place(()).playout(Random(seed)).turn
    error = _run(subject, failed[0], engine) if failed else None
    failing = engine.hits.copy()
    hangs = isinstance(error, TooSlow) and failed[0].rule == "engine.answers"
    for case in () if hangs else failed[1:]:
        _run(subject, case, engine)
    earlier = engine.hits.copy()
    for case in () if hangs else ordinary:
        _run(subject, case, engine)
    usual, most = engine.hits - earlier, max(failing.values(), default=0)
    seen = engine if failed else game
    return Traced(
        hits=dict(seen.hits),
        failing=set(failing),
        peculiar=failing.keys() - usual if usual else set(),
        stack=engine.stack_of(error and error.__cause__),
        looping={place for place in failing if hangs and failing[place] > most * _SHARE_OF_A_LOOP},
        of_game=set(game.hits),
        names={place: dict(names) for place, names in seen.names.items()},
        installed=engine.installed_callers,
    )


def _run(subject: Subject, case: Case, tracer: Tracer) -> BaseException | None:
    """The engine's own error, if any. Only a case's first few searches run, once each."""
    left = _TRACED_ITERATIONS
    try:
        with tracer.watching():
            if case.steps:
                judge(subject, case)
            for search in () if case.steps else case.searches:
                if left > 0:
                    subject.observer.run(search)
                left -= search.iterations + 1
    except (RuleBroken, Unjudged, TooSlow) as error:
        return error
    return None
