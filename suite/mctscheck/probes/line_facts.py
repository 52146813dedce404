"""What is known of a part of an engine's own game. States are lines; values are for player +1."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import islice
from random import Random
from typing import cast

from mctscheck.adapters.handed import prior_weight
from mctscheck.adapters.rulebook import Rulebook, rulebook_of
from mctscheck.cases import Position
from mctscheck.probes.facts import Below, Facts, SolvedFacts, facts_of
from mctscheck.subgames import MOST_SOLVED_LINES, Line, Subgame, in_words, name_of
from mctscheck_spec.build import Seat
from mctscheck_spec.game import CHANCE, InputError
from mctscheck_spec.table import Row, Table

_CLEAR_GAP = 0.5
"""Between the values of a right and a wrong move, where scores or chance make them any number."""
_SURE_GAP = 0.05
"""The same, where the worst line of the right move beats the best line of the wrong one."""
_SHALLOW = 3
_MOST_REPLIES = 120
"""Moves times replies. Among more, an engine with a large c has not yet found the one that wins."""


class OpenFacts(Facts):
    """A position too large to solve. Only the next move is looked at."""

    def __init__(self, subgame: Subgame) -> None:
        super().__init__(subgame)
        self.subgame, self.book = subgame, rulebook_of(subgame)

    def priors(self, state: Line) -> dict[int, float]:
        if not self.book.evaluated:
            return super().priors(state)
        weights = {action: prior_weight(name_of(action)) for action in self.game.actions(state)}
        total = sum(weights.values())
        return {action: weight / total for action, weight in weights.items()}

    def nearly_over(self, state: Line) -> list[Line]:
        return [(*state, name) for name in self.book.endings(state)]

    def known_value(self, state: Line) -> float | None:
        if self.winning(state):
            return self.values.for_player(self.game.player(state), self.values.greatest)
        return self.constant(state)

    def winning(self, state: Line) -> list[int]:
        """The actions that win at once."""
        mover, endings = self.game.player(state), self.book.endings(state)
        return [
            action
            for action in (self.game.actions(state) if endings and mover != CHANCE else ())
            if name_of(action) in endings
            and self.values.outcome(mover, endings[name_of(action)]) == "win"
        ]


class TacticalFacts(OpenFacts):
    """A large position with a win in one, or with a loss in two to avoid."""

    def best(self, state: Line) -> tuple[int, ...]:
        return self._best if state == self.subgame.start else super().best(state)

    def fair(self, state: Line) -> bool:
        return state == self.subgame.start and 0 < len(self._best) < len(self.game.actions(state))

    @cached_property
    def _best(self) -> tuple[int, ...]:
        """Empty where a sound engine may fail to tell the right moves from the wrong ones."""
        start, actions = self.subgame.start, self.game.actions(self.subgame.start)
        if wins := self.winning(start):
            if self.only_safe_moves:
                return self.only_safe_moves
            # A slower win looks as good as the quick one for as long as all its playouts win.
            sure = [a for a in actions if a not in wins and self._plays_out_as("win", a, 2)]
            # Where many do, cleverer playouts than ours may win after the other moves too.
            return tuple(sorted(wins + sure)) if len(sure) <= len(actions) / 3 else ()
        replies = (self.game.actions(self.game.apply(start, action)) for action in actions)
        if len(actions) > _MOST_REPLIES or sum(map(len, replies)) > _MOST_REPLIES:
            return ()
        safe = tuple(a for a in actions if not self._loses(self.game.apply(start, a), 1))
        sound = (
            not self._loses(self.game.apply(start, a), 5) and not self._plays_out_as("loss", a, 1)
            for a in safe
        )
        # An engine that overlooks the threat must be likely to walk into it.
        return safe if len(safe) <= len(actions) * 2 / 3 and all(sound) else ()

    @cached_property
    def only_safe_moves(self) -> tuple[int, ...]:
        """Those that leave the opponent no win in one; none unless they are few."""
        start, actions = self.subgame.start, self.game.actions(self.subgame.start)
        most = len(actions) // 4
        safe = (a for a in actions if not self._loses(self.game.apply(start, a), 1))
        found = tuple(islice(safe, most + 1))
        return found if len(found) <= most else ()

    def _plays_out_as(self, outcome: str, action: int, times: int) -> bool:
        line, mover = self.game.apply(self.subgame.start, action), self._mover
        rng = Random(str(line))
        with self.book.asking(line):
            ends = (self.book.place(line).playout(rng).turn.payoff or 0 for _ in range(times))
            return all(self.values.outcome(mover, end) == outcome for end in ends)

    def _loses(self, line: Line, plies: int) -> bool:
        """Whether the opponent can force a win within so many plies."""
        if (value := self.known_value(line)) is not None:
            return self.values.outcome(self._mover, value) == "loss"
        if plies <= 1:
            return False
        later = (self._loses(self.game.apply(line, a), plies - 1) for a in self.game.actions(line))
        if self.game.player(line) != -self._mover:
            return all(later)
        # Past a wide choice, no engine would find the win either.
        return len(self.game.actions(line)) ** (plies // 2) <= _MOST_REPLIES and any(later)

    @cached_property
    def _mover(self) -> int:
        return self.game.player(self.subgame.start)


class EndgameFacts(OpenFacts):
    """A position whose every line has been written into a table for the oracle."""

    looks_ahead = True

    def __init__(self, subgame: Subgame) -> None:
        super().__init__(subgame)
        lines, rows = [subgame.start], []
        for line in lines:
            player, actions, payoff, odds = self.book.turn(line)
            if len(lines) > MOST_SOLVED_LINES:
                raise InputError(
                    f"{subgame.name} is too large to solve after {in_words(subgame.start)}"
                )
            seat = cast(Seat, player if actions else 1)
            successors = tuple(range(len(lines), len(lines) + len(actions)))
            lines += (subgame.apply(line, action) for action in actions)
            rows.append(Row(seat, tuple(map(int, actions)), successors, payoff, odds))
        self.rows = {line: row for row, line in enumerate(lines)}
        self.solved = SolvedFacts(Table(tuple(rows)))

    def below(self, state: Line) -> Below:
        return self.solved.below(self.rows[state])

    def known_value(self, state: Line) -> float:
        return self.solved.value(self.rows[state])

    def nearly_over(self, state: Line) -> list[Line]:
        return Facts.nearly_over(self, state)

    def best(self, state: Line) -> tuple[int, ...]:
        best = self.solved.best(self.rows[state])
        return tuple(action for action in self.game.actions(state) if action in best)

    def fair(self, state: Line) -> bool:
        best, actions = self.best(state), self.game.actions(state)
        if self.game.player(state) == CHANCE or len(best) in (0, len(actions)):
            return False
        if self.solved.is_win_draw_or_loss:
            return self.solved.fair(self.rows[state])
        return all(self._is_plainly_worse(state, a, best[0]) for a in actions if a not in best)

    @cached_property
    def random_play(self) -> Mapping[Line, float]:
        return {line: self.solved.random_play[row] for line, row in self.rows.items()}

    def _is_plainly_worse(self, state: Line, wrong: int, right: int) -> bool:
        """With scores or chance. Many sound engines care only for who wins."""
        worse, better = self.worth(state, wrong), self.worth(state, right)
        if (worse > 0) - (worse < 0) == (better > 0) - (better < 0):
            return False
        mover = self.game.player(state)
        of_wrong, of_right = (
            [self.values.for_player(mover, end) for end in self.below((*state, name_of(a)))[:2]]
            for a in (wrong, right)
        )
        if min(of_right) - max(of_wrong) >= _SURE_GAP:
            return True
        by_luck = self.worth(state, right, at_random=True) - self.worth(
            state, wrong, at_random=True
        )
        shows = self.below(state).height <= _SHALLOW or by_luck >= _CLEAR_GAP / 2
        return better - worse >= _CLEAR_GAP and shows


def as_table(position: Position) -> tuple[Table, int]:
    """A solved position as a row of a table, whichever way it is given."""
    facts = facts_of(position.game)
    if isinstance(facts, EndgameFacts):
        return facts.solved.table, facts.rows[position.line]
    return position.table, position.row


_KINDS = {"solved": EndgameFacts, "tactics": TacticalFacts, "rules": OpenFacts}


@facts_of.register
def line_facts(subgame: Subgame) -> OpenFacts:
    return _facts_under(rulebook_of(subgame), subgame)


@lru_cache(maxsize=4096)
def _facts_under(_: Rulebook, subgame: Subgame) -> OpenFacts:
    """Another engine in this process may have another game of the same name."""
    return _KINDS[subgame.known](subgame)
