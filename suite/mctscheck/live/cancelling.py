"""Landing a cancel in a chosen game call: in the foreground or background, or over the wire."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mctscheck.adapters.wire_messages import Silence
from mctscheck.live.session import Abandoned, Session
from mctscheck.live.threads import BackgroundCall, Tripwire
from mctscheck.observe.failures import RuleBroken, broken
from mctscheck_spec.needs import Need

_POLL = 0.002
_SETTLE_EVERY = 32


def cancelled_search(session: Session, budget: int, call: int) -> tuple[object, Tripwire]:
    """The search's answer, and where the cancel landed."""
    if session.offers(Need.BACKGROUND):
        return _Background(session, call).run(budget)
    wire = Tripwire(call, lambda: session.live.cancel())
    with early_trouble_excused(session, wire), session.calling("cancel.answer", budget, wire):
        if session.offers(Need.THREADS):
            return session.live.search(budget), wire
        wire.landed = True
        returned, steps = session.live.search_until_step(budget, call)
    wire.landed, wire.calls_after = steps >= call > 0, steps - call
    return returned, wire


@contextmanager
def early_trouble_excused(session: Session, wire: Tripwire) -> Iterator[None]:
    """An exception with no iteration complete is a budget of 0 again: move.fallback's business."""
    try:
        yield
    except RuleBroken as error:
        habits = session.subject.habits
        unvisited = not (session.tree and session.tree.visited)
        early = wire.samples_before <= habits.samples_an_iteration * (habits.own_samples + 1)
        raised = error.__cause__ and not isinstance(error.__cause__, Silence)
        if wire.landed and unvisited and early and raised:
            raise Abandoned from error
        raise


class _Background:
    def __init__(self, session: Session, call: int) -> None:
        self._session = session
        self._wire = Tripwire(call, self._cancel)
        self._caller = threading.current_thread()
        self._bystanders = set(threading.enumerate())
        self._searchers: set[threading.Thread] = set()
        self._started, self._news = threading.Event(), threading.Event()
        self._canceller: BackgroundCall | None = None
        self._returned_early = False
        self._errors: list[BaseException] = []
        self._answers: list[object] = []

    def run(self, budget: int) -> tuple[object, Tripwire]:
        session = self._session
        session.answers = self._answers
        with self._catching_errors(), early_trouble_excused(session, self._wire):
            with session.calling("cancel.quiescent", budget, self._hook):
                try:
                    session.live.start(budget, self._answer)
                finally:
                    self._started.set()
                self._wait_until(lambda: bool(self._answers or self._canceller))
                if self._canceller:
                    self._canceller.result()
            if self._returned_early:
                raise broken(
                    "cancel() returned while the search was still inside a game call",
                    rule="cancel.quiescent",
                )
            with session.calling("cancel.answer", budget, self._hook):
                self._wait_until(lambda: bool(self._answers))
                if self._errors:
                    raise self._errors[0]
        with session.calling("cancel.quiescent"):
            session.live.cancel()
        if self._wire.landed:
            session.note("cancel.quiescent", "cancels from another thread")
        if not self._answers:
            raise broken("the search ended without an answer", rule="cancel.answer")
        require_one_answer(session)
        return self._answers[0], self._wire

    def _hook(self, method: str, state: int) -> None:
        thread = threading.current_thread()
        if thread is self._caller or (self._canceller and self._canceller.owns(thread)):
            return
        self._searchers.add(thread)
        self._started.wait()  # Nobody can cancel a search before start() has returned.
        if self._canceller and self._canceller.finished.is_set():
            self._returned_early = True
        self._wire(method, state)
        if self._canceller and self._wire.calls_after % _SETTLE_EVERY == 0:
            self._canceller.settle()  # In case it had not yet set its flag.

    def _cancel(self) -> None:
        canceller = BackgroundCall(self._session.live.cancel)
        self._returned_early = canceller.settle()
        self._canceller = canceller
        self._news.set()

    def _answer(self, result: object) -> None:
        self._answers.append(result)
        self._news.set()

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        """Or until no thread is left that could bring it about."""
        while not (condition() and (self._canceller or not self._wire.landed)):
            alive = set(threading.enumerate())
            if self._errors or (
                self._searchers and not alive - (self._bystanders - self._searchers)
            ):
                return
            self._news.wait(_POLL)
            self._news.clear()

    @contextmanager
    def _catching_errors(self) -> Iterator[None]:
        usual = threading.excepthook
        threading.excepthook = lambda raised: self._errors.append(raised.exc_value or SystemExit())
        try:
            yield
        finally:
            threading.excepthook = usual


def require_one_answer(session: Session) -> None:
    if len(session.answers) > 1:
        summary = f"one search answered {len(session.answers)} times"
        raise broken(summary, rule="cancel.answer")
