"""For each rule, an example of a mistake that breaks it, from rule_examples.toml."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec


class Example(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    mistake: str
    """One plain sentence."""
    wrong: tuple[str, ...] = ()
    """Lines of code that make the mistake, where code helps."""
    right: tuple[str, ...] = ()
    """What to write in their place."""


@cache
def examples() -> dict[str, Example]:
    """By rule id."""
    text = Path(__file__).with_suffix(".toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, Example])
