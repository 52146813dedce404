"""How a check is run."""

import os
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from mctscheck_spec.game import InputError
from mctscheck_spec.rules import RULES

Effort = Literal["quick", "full", "deep"]
Seconds = Annotated[float, Meta(gt=0, le=1e6)]


class Options(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    strict: bool = False
    only: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    seed: int = 0
    effort: Effort = "full"
    jobs: Annotated[int, Meta(ge=1, le=256)] | None = None
    timeout: Seconds = 30.0
    """Seconds that one call may take, beyond what the engine's speed so far predicts."""
    memory: Annotated[int, Meta(ge=1)] = 4096
    """MiB for each worker."""
    time_limit: Seconds | None = None
    """Seconds for the whole check of one engine."""
    game: str | None = None

    def scaled(self, count: int) -> int:
        """How many cases to run, where the default effort runs `count`."""
        return {"quick": max(1, count // 3), "full": count, "deep": count * 10}[self.effort]

    def thinned[Item](self, items: Sequence[Item]) -> list[Item]:
        """Every third of `items` for a quick check. Probes come by seat, so both seats remain."""
        return list(items[:: 3 if self.effort == "quick" else 1])

    @property
    def workers(self) -> int:
        cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
        return self.jobs or (len(cores) if cores else os.cpu_count() or 1)

    @property
    def required(self) -> list[str]:
        return matching(self.require)

    @property
    def selected(self) -> list[str]:
        return matching((*(self.only or ("*",)), *self.require))

    @property
    def arguments(self) -> list[str]:
        """The command line's way to ask for these options."""
        arguments = ["--strict"] if self.strict else []
        for name, value in msgspec.to_builtins(self).items():
            if name not in ("strict", "jobs") and value != getattr(Options(), name):
                for each in value if isinstance(value, tuple) else [value]:
                    arguments += [f"--{name.replace('_', '-')}", str(each)]
        return arguments


def options_from(given: Mapping[str, object]) -> Options:
    """Checked options. One glob may stand for a list of them."""
    fields = {
        name: [value] if name in ("only", "require") and isinstance(value, str) else value
        for name, value in given.items()
    }
    try:
        options = msgspec.convert(fields, Options)
    except msgspec.ValidationError as error:
        raise InputError(f"bad option: {error}") from None
    matching((*options.only, *options.require))
    return options


@cache
def matching(globs: tuple[str, ...]) -> list[str]:
    for glob in globs:
        if not any(fnmatchcase(rule, glob) for rule in RULES):
            raise InputError(f"no rule matches {glob!r}. `mctscheck rules` lists them")
    return [rule for rule in RULES if any(fnmatchcase(rule, glob) for glob in globs)]
