"""What a check tells of itself while it runs."""

from collections.abc import Callable


class Progress:
    """This one tells nobody."""

    def tasks(self, done: int, total: int) -> None:
        """`total` grows as failures call for more tasks."""

    def timing(self, seconds_left: Callable[[], float | None]) -> None:
        """The engine is loaded. From now on, `seconds_left` may be asked, on any thread."""

    def failed(self, rule: str, summary: str) -> None:
        """The first failure, as soon as it is certain."""
