"""What an engine's author says about it."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Literal

import msgspec

from mctscheck_spec.game import InputError
from mctscheck_spec.rules import RULES

Selection = Literal["uct", "puct", "other"]
Feature = Literal[
    "extra_turns",
    "graded",
    "chance",
    "hidden",
    "single_agent",
    "evaluator",
    "transpositions",
    "parallel",
    "sampled",
    "rewards",
    "any_scale",
]
FixedGame = Literal["tictactoe", "connect4"]
_DEPTH_OF_A_SMALL_TREE = 4


class Declarations(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    c: Annotated[float, msgspec.Meta(gt=0)] | None = None
    selection: Selection | None = None
    draws: bool = True
    noise: bool = False
    samples: bool = False
    supports: frozenset[Feature] = frozenset()
    games: tuple[FixedGame, ...] = ()
    game: Annotated[str, msgspec.Meta(min_length=1)] | None = None
    """The name of the game that the engine brings along."""
    players: Literal[1, 2] | None = None
    repeats: bool = True
    """False says that two children for one action are a bug, and no sign of sampling."""
    max_iterations: Annotated[int, msgspec.Meta(ge=2)] | None = None
    discount: Annotated[float, msgspec.Meta(gt=0, le=1)] | None = None
    horizon: Annotated[int, msgspec.Meta(ge=0)] | None = None
    """How many moves ahead the engine looks. With 0 it has no playouts, and a leaf counts as 0."""
    waive: dict[str, str] = {}

    def __post_init__(self) -> None:
        if self.c is not None and not math.isfinite(self.c):
            raise InputError("c must be a finite number")
        if self.players == 1 and "single_agent" not in self.supports:
            raise InputError('players=1 needs supports={"single_agent"}')
        if self.sampled and not self.repeats:
            raise InputError("sampled children may repeat an action, so leave out repeats=False")
        if self.game and self.games:
            raise InputError("declare game or games, not both")
        if self.own_games and ("rewards" in self.supports or self.horizon is not None):
            raise InputError(
                "rewards and a horizon are checked on the suite's games only: leave out game and "
                "games, and search the game that the adapter is handed"
            )
        if self.games and not self.draws:
            raise InputError(f"{self.games[0]} has draws, so leave out draws=False")
        for rule, reason in self.waive.items():
            if rule not in RULES:
                raise InputError(f"waive names no rule: {rule!r}. `mctscheck rules` lists them")
            if not reason.strip():
                raise InputError(f"the waiver of {rule} needs a reason")

    @property
    def sampled(self) -> bool:
        return "sampled" in self.supports

    @property
    def reach(self) -> int | None:
        """The length of the longest game that it can be asked to play well."""
        return _DEPTH_OF_A_SMALL_TREE if self.horizon == 0 else self.horizon

    @property
    def own_games(self) -> tuple[str, ...]:
        return (self.game,) if self.game else self.games


def adapter[Target](
    target: None = None,
    /,
    *,
    c: float | None = None,
    selection: Selection | None = None,
    draws: bool = True,
    noise: bool = False,
    samples: bool = False,
    supports: Iterable[Feature] = (),
    games: Iterable[FixedGame] = (),
    game: object = None,
    players: Literal[1, 2] | None = None,
    repeats: bool = True,
    max_iterations: int | None = None,
    discount: float | None = None,
    horizon: int | None = None,
    waive: Mapping[str, str] | None = None,
) -> Callable[[Target], Target]:
    """Declare what the suite cannot infer about a search function or a live engine's class."""
    if target is not None:
        raise InputError("write @adapter() with its parentheses, or leave it out")
    given = {
        "c": None if c is None else float(c),
        "selection": selection,
        "draws": draws,
        "noise": noise,
        "samples": samples,
        "supports": [supports] if isinstance(supports, str) else list(supports),
        "games": [games] if isinstance(games, str) else list(games),
        "game": None if game is None else _name_of(game),
        "players": players,
        "repeats": repeats,
        "max_iterations": max_iterations,
        "discount": None if discount is None else float(discount),
        "horizon": horizon,
        "waive": dict(waive or {}),
    }
    try:
        declarations = msgspec.convert(given, Declarations)
    except msgspec.ValidationError as error:
        choices = {"selection": Selection, "supports": Feature, "games": FixedGame}
        hints = (_choices(kind) for name, kind in choices.items() if f"$.{name}" in str(error))
        raise InputError(f"@adapter: {error}{''.join(hints)}") from None

    def declare(engine: Target) -> Target:
        engine.mctscheck_declarations = declarations  # type: ignore[attr-defined]
        engine.mctscheck_game = game  # type: ignore[attr-defined]
        return engine

    return declare


def declarations_of(engine: object) -> Declarations:
    return getattr(engine, "mctscheck_declarations", Declarations())


def _name_of(game: object) -> str:
    if isinstance(game, str):
        raise InputError(f"game takes a game object. For a built-in one, write games=[{game!r}]")
    name = getattr(game, "name", None)
    kind = game if isinstance(game, type) else type(game)
    return name if name and isinstance(name, str) else kind.__name__


def _choices(literal: Any) -> str:
    return ". Choose from: " + ", ".join(literal.__args__)
