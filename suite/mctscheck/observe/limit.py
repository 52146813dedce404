"""`max_iterations`: the most that an engine may be asked for in one search."""

import sys
from collections.abc import Iterable

from msgspec.structs import replace

from mctscheck.cases import Search, Step
from mctscheck.declarations import Declarations
from mctscheck.observe.failures import Unjudged

NEEDS_MORE = "needs more iterations than max_iterations allows"


class OverLimit(Unjudged):
    """The evidence would take a longer search than the engine allows."""

    def __init__(self) -> None:
        super().__init__(NEEDS_MORE)


class Limit:
    """The harness refuses any call above the limit, so no rule can pass it or judge on less than
    it asked for. Whoever can make do with a shorter search asks for one.
    """

    def __init__(self, declared: Declarations) -> None:
        self.most = declared.max_iterations or sys.maxsize
        self._sampled = declared.sampled

    def require(self, iterations: int) -> None:
        if iterations > self.most:
            raise OverLimit

    def shortened(self, search: Search, room: int = 0) -> Search:
        """With `room` for so many more iterations. A budget stays above the number of actions
        that the engine must try, even if the harness then refuses it.
        """
        if search.iterations + room <= self.most:
            return search
        width = 1 if self._sampled else len(search.position.actions)
        least = min(search.iterations, width + 1)
        return replace(search, iterations=max(self.most - room, least))

    def shortened_step(self, step: Step) -> Step:
        return replace(step, iterations=min(step.iterations, self.most))

    def fitting(self, searches: Iterable[Search]) -> list[Search]:
        """Each search shortened, without those that cannot be."""
        asked = list(searches)
        fitted = [each for each in map(self.shortened, asked) if each.iterations <= self.most]
        if asked and not fitted:
            raise OverLimit
        return fitted
