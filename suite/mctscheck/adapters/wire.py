"""An engine in another process, behind the same interface as a Python one."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from mctscheck.adapters.estimates import estimates
from mctscheck.adapters.own_live import OwnLive
from mctscheck.adapters.rulebook import load_rulebooks, rulebook_of
from mctscheck.adapters.tracebacks import quote
from mctscheck.adapters.watched import Watch
from mctscheck.adapters.wire_game import WireGame
from mctscheck.adapters.wire_lines import Program
from mctscheck.adapters.wire_messages import (
    PROTOCOL,
    Handshake,
    Reply,
    Request,
    WireFault,
    WireNode,
)
from mctscheck.cases import Position, Search
from mctscheck.subgames import Subgame
from mctscheck_spec.game import InputError
from mctscheck_spec.needs import Need
from mctscheck_spec.results import Node, Result
from mctscheck_spec.table import Table


class WireEngine:
    def __init__(self, command: str, seconds: float) -> None:
        self._command = command
        self._program: Program | None = None
        self._sent: Table | None = None
        self.seconds = seconds
        try:
            _, hello = self._start()
        except WireFault as fault:
            lines = [f"no handshake from {command!r}: {fault}", *fault.log, fault.mend or ""]
            raise InputError("\n  ".join(lines).strip()) from None
        self.declarations = hello.declarations
        self.books = load_rulebooks(
            self.declarations, WireGame(hello.declarations.game or "", self.ask)
        )
        self.offers = frozenset(Need[name.upper()] for name in hello.live)

    def search(self, game: Watch, search: Search) -> Result:
        request = Request("search", iterations=search.iterations, seed=search.seed)
        return result_from(self.ask(self._placed(request, search.position)))

    def open(self, game: Watch, position: Position, seed: int) -> WireLive | OwnLive:
        self.ask(self._placed(Request("open", seed=seed), position))
        if isinstance(position.game, Subgame):
            return OwnLive(WireLive(self), rulebook_of(position.game), position.line)
        return WireLive(self)

    def close(self) -> None:
        if self._program:
            self._program.close()
        self._program = self._sent = None

    def ask(self, request: Request) -> Reply:
        try:
            program = self._program or self._start()[0]
            reply = program.exchange(request, Reply, self.seconds)
        except WireFault:
            self.close()  # Its next line could belong to this request.
            raise
        if reply.error is not None:
            self._sent = None
            raise WireFault(f"the engine answered with the error {quote(repr(reply.error))}")
        return reply

    def _start(self) -> tuple[Program, Handshake]:
        program = self._program = Program(self._command)
        try:
            hello = program.exchange(None, Handshake, self.seconds)
            if hello.protocol != PROTOCOL:
                what = f'it says "protocol": {hello.protocol}'
                raise WireFault(what, f"This version of mctscheck speaks protocol {PROTOCOL}.")
        except WireFault:
            self.close()
            raise
        return program, hello

    def _placed(self, request: Request, position: Position) -> Request:
        if isinstance(position.game, Subgame):
            return replace(request, name=position.game.name, moves=position.line)
        table, known = position.game, position.game is self._sent
        self._sent = table
        if self.declarations.discount is not None:
            table = replace(table, discount=self.declarations.discount)
        if "evaluator" in self.declarations.supports:
            table = _with_estimates(table)
        return replace(request, state=position.row, game=UNSET if known else table)


class WireLive:
    """The methods of a live engine, each as one request."""

    def __init__(self, engine: WireEngine) -> None:
        self._ask = engine.ask

    def search(self, iterations: int) -> Result:
        return result_from(self._ask(Request("resume", iterations=iterations)))

    def search_until_step(self, iterations: int, cancel_at: int) -> tuple[Result, int]:
        """The answer of a search that cancels itself, and the steps that it took in all."""
        reply = self._ask(Request("resume", iterations=iterations, cancel_at=cancel_at))
        return result_from(reply), _field(reply.steps, "steps")

    def tree(self) -> Node | None:
        return tree_from(self._ask(Request("tree")).tree)

    def advance(self, action: int | None, state: Any) -> None:
        self._ask(_at(Request("advance", action=action), state))

    def position(self) -> tuple[Any, int]:
        reply = self._ask(Request("position"))
        state = _field(reply.state if reply.moves is None else reply.moves, "state")
        return state, _field(reply.version, "version")

    def commit(self, action: int, version: int) -> bool:
        reply = self._ask(Request("commit", action=action, version=version))
        return bool(_field(reply.landed, "landed"))

    def overwrite(self, state: Any) -> None:
        self._ask(_at(Request("overwrite"), state))


def result_from(reply: Reply) -> Result:
    if reply.action is UNSET:
        mend = "Write nothing but replies to standard output; a log belongs on standard error."
        raise WireFault('the reply to a search has no "action"', mend)
    tree = tree_from(reply.tree)
    return Result(reply.action, tree, reply.iterations, reply.version, reply.line, reply.value)


def tree_from(listed: Sequence[WireNode] | None) -> Node | None:
    if not listed:
        return None
    nodes = [Node(each.action, each.n, each.w, proven=each.proven) for each in listed]
    for node, each in zip(nodes, listed, strict=True):
        if stray := [index for index in each.children or () if not 0 <= index < len(nodes)]:
            what = f"a node lists child {stray[0]}, but the tree has {len(nodes)} nodes"
            raise WireFault(what, "`children` holds indices into the tree's own list, from 0.")
        if each.children is not None:
            node.children = [nodes[index] for index in each.children]
    return nodes[0]


def _field(value: Any, name: str) -> Any:
    if value is None:
        mend = 'Answer position with "state" (or "moves") and "version", and commit with "landed".'
        raise WireFault(f'a reply has no "{name}"', mend)
    return value


def _at(request: Request, state: Any) -> Request:
    return (
        replace(request, moves=state) if isinstance(state, tuple) else replace(request, state=state)
    )


@lru_cache(maxsize=64)
def _with_estimates(table: Table) -> Table:
    rows = (
        replace(row, value=estimate.value, priors=tuple(estimate.priors.items()))
        for row, estimate in zip(table.states, estimates(table), strict=True)
    )
    return replace(table, states=tuple(rows))
