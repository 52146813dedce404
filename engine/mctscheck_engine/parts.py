"""The interfaces of the parts that the search loop is made from."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

from mctscheck_engine.tree import Tree
from mctscheck_spec.compiling.vocabulary import Flag
from mctscheck_spec.game import Estimate, Game

type Evaluator = Callable[[Any], Estimate]
type BatchEvaluator = Callable[[list[Any]], Iterable[Estimate]]


class Generator(Protocol):
    """The part of `random.Random` that a search uses."""

    def getrandbits(self, count: int, /) -> int:
        """At most 32 of them."""

    def random(self) -> float: ...


class Selection(Protocol):
    def select(self, tree: Tree, node: int, /) -> int:
        """The slot of the child of `node` that its mover tries next."""


class Policy(Protocol):
    def choose(self, game: Game[Any], state: Any, actions: list[int], rng: Generator, /) -> int:
        """The next action of a playout, out of `actions`."""


class Leaf(Protocol):
    def evaluate(
        self, game: Game[Any], tree: Tree, node: int, state: Any, rng: Generator, flag: Flag, /
    ) -> float:
        """One sample of `state`'s value for player +1. Ignored if `flag` is set by then."""
