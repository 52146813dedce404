"""Adapters for the reference engine, one for each way to configure it."""

from collections.abc import Callable
from typing import Any

from mctscheck.adapters.watched import WatchedGame
from mctscheck.declarations import Feature, Selection, adapter
from mctscheck_engine import Engine, WinFirst, search
from mctscheck_spec.results import Result

_C = 2**0.5
_OPEN_GAMES: set[Feature] = {"extra_turns", "graded", "chance", "single_agent"}


@adapter(c=_C, supports={*_OPEN_GAMES, "hidden"})
class Live(Engine[int]):
    def search_for(self, seconds: float, clock: Callable[[], float]) -> Result:
        return self.search(seconds=seconds, clock=clock)

    def start(self, iterations: int, answer: Callable[[Result], None]) -> None:  # type: ignore[override]
        super().start(iterations, on_answer=answer)


@adapter(c=_C, discount=0.9, supports={*_OPEN_GAMES, "rewards"})
class Planner(Live):
    pass


@adapter(discount=0.9, players=1, supports={"single_agent", "rewards", "any_scale"})
def scaled(game: WatchedGame, state: int, iterations: int, seed: int) -> Result:
    return search(game, state, iterations, seed, any_scale=True)


def _configured(*features: Feature, selection: Selection = "uct", **options: Any) -> Any:
    @adapter(
        c=_C,
        selection=selection,
        samples="temperature" in options,
        supports={*_OPEN_GAMES, *features},
    )
    def configured(game: WatchedGame, state: int, iterations: int, seed: int) -> Result:
        evaluator = game.evaluate if "evaluator" in features else None
        # A table can be compiled; a game that is being watched cannot.
        played = game.table if options.get("compiled") else game
        return search(played, state, iterations, seed, evaluator=evaluator, **options)

    return configured


alphazero = _configured("evaluator", selection="puct")
alphago = _configured("evaluator", selection="puct", mix=0.5)
capped = _configured("evaluator", depth_cap=2)
heavy = _configured(policy=WinFirst())
sampling = _configured(temperature=1.0)
batched = _configured("evaluator", "parallel", selection="puct", batch_size=4)
threaded = _configured("parallel", threads=2)
compiled = _configured(compiled=True)
