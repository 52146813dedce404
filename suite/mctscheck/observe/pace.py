"""How long a call of the engine may take."""

# A call may take the time-out, plus this many times what the engine's speed so far predicts.
_PATIENCE = 10


class Pace:
    """The work that an engine has done so far, and the time that it took."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._seconds = 0.0
        self._plies = 0.0
        self.iterations = 0
        """How many the engine has been asked for."""

    def allowance(self, iterations: int, plies: float) -> float:
        # An engine's time may go with the plies of its playouts, or with its iterations alone.
        share = max(plies / (self._plies or plies), iterations / (self.iterations or 1))
        return self._timeout + _PATIENCE * share * self._seconds

    def record(self, iterations: int, plies: float, seconds: float) -> None:
        # The first call may compile or load something, which says nothing about later ones.
        self._seconds += seconds if self._plies else 0.0
        self._plies += plies
        self.iterations += iterations
