"""The messages of the wire protocol. spec/wire.schema.json is generated from them."""

from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from mctscheck.declarations import Declarations
from mctscheck_spec.table import Table

PROTOCOL = 1
MAX_LINE = 64 * 2**20


class WireFault(Exception):
    """The program broke the protocol, or answered with an error."""

    def __init__(self, what: str, mend: str | None = None, log: tuple[str, ...] = ()) -> None:
        super().__init__(what)
        self.mend = mend
        self.log = log


class Silence(WireFault):
    """The program used up its time."""


class Handshake(Struct):
    """The engine's first line."""

    protocol: int
    declarations: Declarations = Declarations()
    live: list[Literal["reuse", "cancel", "versions"]] = []


class Request(Struct, omit_defaults=True):
    """A line from the suite. `op` says which other fields it has."""

    op: Literal[
        "search", "rules", "open", "resume", "tree", "advance", "position", "commit", "overwrite"
    ]
    game: Table | UnsetType = UNSET
    state: int | UnsetType = UNSET
    name: str | UnsetType = UNSET
    moves: tuple[int | str, ...] | UnsetType = UNSET
    iterations: int | UnsetType = UNSET
    seed: int | UnsetType = UNSET
    action: int | str | UnsetType | None = UNSET
    version: int | UnsetType = UNSET
    cancel_at: int | UnsetType = UNSET


class WireNode(Struct):
    """A node of a tree. `children` holds indices into the same list."""

    n: float
    action: int | str | None = None
    w: float | None = None
    children: list[int] | None = None
    proven: float | None = None


class Reply(Struct):
    """The engine's answer to one request."""

    error: str | None = None
    action: int | str | UnsetType | None = UNSET
    tree: list[WireNode] | None = None
    line: list[int | str] | None = None
    value: float | None = None
    iterations: int | None = None
    version: int | None = None
    steps: int | None = None
    state: int | None = None
    moves: tuple[int | str, ...] | None = None
    landed: bool | None = None
    player: int | None = None
    actions: list[int | str] | None = None
    payoff: float | None = None
    chance: tuple[float, ...] = ()
    text: str | None = None


_PLACED = {"anyOf": [{"required": ["state"]}, {"required": ["moves"]}]}
_FIELDS_OF_OP: dict[str, dict[str, Any]] = {
    "search": _PLACED | {"required": ["iterations", "seed"]},
    "rules": {"required": ["moves"]},
    "open": _PLACED | {"required": ["seed"]},
    "resume": {"required": ["iterations"]},
    "advance": _PLACED | {"required": ["action"]},
    "commit": {"required": ["action", "version"]},
    "overwrite": _PLACED,
}


def schema() -> dict[str, Any]:
    kinds, definitions = msgspec.json.schema_components([Handshake, Request, Reply])
    handshake, request, reply = kinds
    definitions["Handshake"]["properties"]["protocol"] = {"const": PROTOCOL}
    definitions["Request"]["allOf"] = [
        {"if": {"properties": {"op": {"const": op}}}, "then": fields}
        for op, fields in _FIELDS_OF_OP.items()
    ]
    # A reply may be empty, so it would admit every message that fails as another kind.
    greets = {"anyOf": [{"required": [name]} for name in Handshake.__struct_fields__]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"mctscheck wire protocol, version {PROTOCOL}",
        "if": {"required": ["op"]},
        "then": request,
        "else": {"if": greets, "then": handshake, "else": reply},
        "$defs": definitions,
    }
