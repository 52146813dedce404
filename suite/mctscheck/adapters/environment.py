"""Any game as a Gymnasium environment."""

from copy import copy, deepcopy
from typing import Any, Self

from mctscheck_spec.build import tabulate
from mctscheck_spec.game import CHANCE, Game, InputError, has_rewards
from mctscheck_spec.table import Table

try:
    import numpy as np
    from gymnasium import Env, Space
    from gymnasium.spaces import Discrete
except ImportError:
    raise InputError("an environment needs Gymnasium: pip install gymnasium") from None


class Environment(Env[Any, Any]):
    """A step plays one move, and then the moves of chance that follow it.

    The observation is the state. The reward is for whoever made the move, and the last one holds
    the payoff. Like most environments, this one owns its generator, so a copy draws what the
    original would have drawn.
    """

    def __init__(
        self,
        game: Game[Any],
        state: Any = None,
        seed: int | None = None,
        *,
        max_steps: int | None = None,
        actions: int | None = None,
    ) -> None:
        """`actions` is the size of the action space. Without it, the game is written out once."""
        self.game: Any = game
        self.max_steps = max_steps
        self._start = game.initial() if state is None else state
        self._rewarded = has_rewards(game)
        table = getattr(game, "table", game)
        if isinstance(table, Table):
            self.observation_space = Discrete(len(table.states))
        else:
            self.observation_space = _States()
            table = None if actions else tabulate(game, self._start)
        self.action_space = Discrete(actions or _width(table))
        self.reset(seed=seed)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Back to the state that the environment was made with."""
        super().reset(seed=seed)
        self.state, self.steps = self._start, 0
        self._roll()
        return self.state, self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._legal:
            raise self._refusal("STEP_AFTER_THE_END", "the episode had terminated")
        if self._is_out_of_time():
            raise self._refusal("STEP_AFTER_TRUNCATION", "the episode had been truncated")
        mover = self.game.player(self.state)
        reward = self._play(int(action)) + self._roll()
        self.steps += 1
        if not self._legal:
            reward += self.game.payoff(self.state)
        return (
            self.state,
            mover * reward + 0.0,
            not self._legal,
            self._is_out_of_time(),
            self._info(),
        )

    def legal_actions(self) -> list[int]:
        return list(self._legal)

    def action_masks(self) -> np.ndarray[Any, np.dtype[np.int8]]:
        """1 for each legal action, as `action_space.sample` takes it."""
        mask = np.zeros(self.action_space.n, np.int8)  # type: ignore[attr-defined]
        mask[self._legal] = 1
        return mask

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Searches copy at every node, so what never changes is shared."""
        twin = memo[id(self)] = copy(self)
        fixed = {"game", "state", "_start", "_legal", "action_space", "observation_space"}
        for name in vars(self).keys() - fixed:
            setattr(twin, name, deepcopy(getattr(self, name), memo))
        return twin

    def _play(self, action: int) -> float:
        before, self.state = self.state, self.game.apply(self.state, action)
        return float(self.game.reward(before, action)) if self._rewarded else 0.0

    def _roll(self) -> float:
        """Play chance's moves. Returns what they pay player +1."""
        paid, game = 0.0, self.game
        while (legal := game.actions(self.state)) and game.player(self.state) == CHANCE:
            odds = np.array([game.chance(self.state, action) for action in legal], float)
            paid += self._play(legal[self.np_random.choice(len(legal), p=odds / odds.sum())])
        self._legal: list[int] = legal
        return paid

    def _is_out_of_time(self) -> bool:
        return bool(self._legal) and self.max_steps is not None and self.steps >= self.max_steps

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks()}

    def _refusal(self, kind: str, why: str) -> ValueError:
        """A watched game also notes it, in case the engine swallows the exception."""
        what = f"step() was called, though {why}"
        refuse = getattr(self.game, "refuse", None)
        error: ValueError = refuse(kind, what) if refuse else ValueError(what)
        return error


class _States(Space[Any]):
    """Whatever a game uses for its states."""

    def contains(self, x: Any) -> bool:
        return True


def _width(table: Any) -> int:
    actions = [action for row in table.states if row.player != CHANCE for action in row.actions]
    if min(actions, default=0) < 0:
        raise InputError(f"action {min(actions)} is negative, so it has no place in a mask")
    return int(max(actions, default=0)) + 1
