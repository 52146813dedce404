"""Calling the user's own game, whose code may raise or hang as an engine's may."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from mctscheck.adapters.own_game import open_game
from mctscheck.adapters.tracebacks import headline, quote, where_raised
from mctscheck.cases import Case
from mctscheck.observe.failures import RuleBroken, Symptom, broken
from mctscheck.observe.harness import Harness
from mctscheck_spec.checked import GameFault
from mctscheck_spec.game import InputError

_RENEWALS_A_TIMEOUT = 20


class TimedGame:
    """`game`, or else the one that --game names. The time-out is for each of its calls."""

    def __init__(self, harness: Harness, game: object = None) -> None:
        self._host, self._timeout = harness.host, harness.options.timeout
        self._renew_at = 0.0
        with self.calling():
            self._game = open_game(harness.options.game or "") if game is None else game

    def __getattr__(self, name: str) -> Any:
        # Telling the host costs more than most game calls, so it is not done for every one.
        if time.monotonic() >= self._renew_at:
            self._renew()
        return getattr(self._game, name)

    @contextmanager
    def calling(self, line: Sequence[object] = ()) -> Iterator[None]:
        """Around the game's code. Trouble there breaks game.finite, at the end of `line`."""
        self._renew()
        try:
            yield
        except GameFault as fault:
            details = (f"It happens after {in_words(line)}.",)
            symptom = Symptom.INVALID_STATE
            raise broken(str(fault), symptom, details=details, rule="game.finite") from None
        except RuleBroken, InputError:
            raise
        except Exception as error:
            lines = (*where_raised(error), f"It happens after {in_words(line)}.")
            summary = f"the game raised {headline(error)}"
            raise broken(summary, Symptom.EXCEPTION, details=lines, rule="game.finite") from None
        finally:
            self._host.returned()

    def remember_moves(self) -> None:
        """From now on ask the game for each move only once. Its states must be known to be pure."""
        self.apply = cache(lambda state, action: self.__getattr__("apply")(state, action))

    def _renew(self) -> None:
        slack = self._timeout / _RENEWALS_A_TIMEOUT
        self._renew_at = time.monotonic() + slack
        self._host.calling(Case("game.finite", ()), self._timeout + slack)


def in_words(line: Sequence[object]) -> str:
    return f"the actions {quote(str(list(line)))}" if line else "no action: it is the start"
