"""The built-in games by name."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from mctscheck_spec.game import Game, InputError
from mctscheck_spec.games.boards import ConnectFour, DotsAndBoxes, TicTacToe
from mctscheck_spec.games.stones import DiceStones, Kayles, Nim, Stones, Wythoff

GAME_NAMES = {
    "stones": "stones[:COUNT[:TAKES]][:misere], as in stones:10, stones:21:1-3, stones:20:1,3,4",
    "nim": "nim[:HEAPS][:misere], as in nim:3,4,5",
    "kayles": "kayles[:PINS][:misere], as in kayles:12",
    "wythoff": "wythoff[:HEAP,HEAP][:misere], as in wythoff:5,8",
    "dice": "dice[:COUNT[:SIDES]][:misere], as in dice:10:3",
    "tictactoe": "tictactoe",
    "connect4": "connect4[:WIDTHxHEIGHT], as in connect4:5x4",
    "boxes": "boxes[:WIDTHxHEIGHT], as in boxes:2x2",
}
"""How each family of games is written."""

MAX_STONES = 10**18
MAX_WIDTH = 1000
"""The most for any number that sets how many actions a state has."""


def load_game(name: str) -> Game[Any]:
    """The built-in game called `name`, such as "stones:10" or "connect4:5x4"."""
    family, *fields = str(name).strip().lower().split(":")
    if family not in GAME_NAMES:
        accepted = "".join(f"\n  {usage}" for usage in GAME_NAMES.values())
        raise InputError(f"there is no built-in game {name!r}. The games are:{accepted}")
    build, defaults = _FAMILIES[family]
    misere = fields[-1:] == ["misere"] and "misere" in GAME_NAMES[family]
    if misere:
        fields.pop()
    try:
        if len(fields) > len(defaults):
            raise InputError(f"{fields[len(defaults)]!r} is not expected")
        game: Game[Any] = build(*fields, *defaults[len(fields) :])
    except InputError as error:
        raise InputError(f"cannot load {name!r}: {error}. Write {GAME_NAMES[family]}") from None
    return game._replace(misere=True) if misere else game  # type: ignore[attr-defined]


def _number(text: str, what: str, least: int, most: int) -> int:
    if not re.fullmatch("[0-9]{1,19}", text.strip()) or not least <= int(text) <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most:,}, not {text!r}")
    return int(text)


def _stones(count: str, takes: str) -> Stones:
    mask = 0
    for span in takes.split(","):
        ends = [_number(end, "a take", 1, MAX_WIDTH) for end in span.split("-", 1)]
        if ends[0] > ends[-1]:
            raise InputError(f"the range {span!r} is empty")
        mask |= (2 << ends[-1]) - (1 << ends[0])
    return Stones(_number(count, "the count", 0, MAX_STONES), mask, mask.bit_length() - 1)


def _nim(heaps: str) -> Nim:
    ends = list(accumulate(_number(heap, "a heap", 0, MAX_WIDTH) for heap in heaps.split(",")))
    if ends[-1] > MAX_WIDTH:
        raise InputError(f"the heaps may hold {MAX_WIDTH:,} stones in all")
    return Nim(ends[-1], sum(1 << end - 1 for end in set(ends) - {0}))


def _wythoff(heaps: str) -> Wythoff:
    first, _, second = heaps.partition(",")
    return Wythoff(_number(first, "a heap", 0, MAX_WIDTH), _number(second, "a heap", 0, MAX_WIDTH))


def _dice(count: str, sides: str) -> DiceStones:
    return DiceStones(
        _number(count, "the count", 0, MAX_STONES), _number(sides, "the sides", 1, MAX_WIDTH)
    )


def _size(text: str, widest: int, highest: int) -> tuple[int, int]:
    width, _, height = text.partition("x")
    return _number(width, "the width", 1, widest), _number(height, "the height", 1, highest)


_FAMILIES: dict[str, tuple[Callable[..., Any], tuple[str, ...]]] = {
    "stones": (_stones, ("4", "1,2")),
    "nim": (_nim, ("3,4,5",)),
    "kayles": (lambda pins: Kayles(_number(pins, "the pins", 0, MAX_WIDTH)), ("12",)),
    "wythoff": (_wythoff, ("5,8",)),
    "dice": (_dice, ("10", "3")),
    "tictactoe": (TicTacToe, ()),
    "connect4": (lambda size: ConnectFour(*_size(size, 7, 6)), ("7x6",)),
    "boxes": (lambda size: DotsAndBoxes(*_size(size, 4, 4)), ("2x2",)),
}
