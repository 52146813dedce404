"""Board games on bitboards. Player +1 is X and starts.

Every state ends with the player to move. `key` packs a state into one integer for the solver.
"""

from typing import NamedTuple

from mctscheck_spec.compiling.vocabulary import WORD_BITS, bits, compilable, count_bits
from mctscheck_spec.games.stones import Triple, low_bits

type Discs = tuple[int, int, int, int]

BOTTOM_ROW = 0x01010101010101
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
HAS_LINE = bytes(any(marks & line == line for line in LINES) for marks in range(512))


def mark(place: int, last: int, taken: int, player: int) -> str:
    """The sign at bit `place`, where `last` holds the marks of `player`'s opponent."""
    if not taken >> place & 1:
        return "."
    return "X" if bool(last >> place & 1) == (player < 0) else "O"


@compilable
class TicTacToe(NamedTuple):
    """A state is (the last mover's cells, all taken cells, player). Cells 0-8 go row by row."""

    cells: int = 0o777

    def initial(self) -> Triple:
        return 0, 0, 1

    def actions(self, state: Triple, /) -> list[int]:
        return bits(0 if HAS_LINE[state[0]] else self.cells ^ state[1])

    def apply(self, state: Triple, action: int, /) -> Triple:
        last, taken, player = state
        taken |= 1 << action
        return last ^ taken, taken, -player

    def player(self, state: Triple, /) -> int:
        return state[2]

    def payoff(self, state: Triple, /) -> float:
        return float(-state[2] * (HAS_LINE[state[0]] != 0))

    def key(self, state: Triple, /) -> int:
        return state[0] << 9 | state[1]

    def describe(self, state: Triple, /) -> str:
        rows = (range(start, start + 3) for start in (0, 3, 6))
        return "\n".join(" ".join(mark(cell, *state) for cell in row) for row in rows)


@compilable
class ConnectFour(NamedTuple):
    """A state is (the last mover's discs, all discs, the open columns, player).

    Each column has eight bits, bottom first; those above `height` stay clear and so keep lines
    from wrapping. A win closes every column.
    """

    width: int = 7
    height: int = 6

    def initial(self) -> Discs:
        return 0, 0, low_bits(self.width), 1

    def actions(self, state: Discs, /) -> list[int]:
        return bits(state[2])

    def apply(self, state: Discs, action: int, /) -> Discs:
        last, taken, columns, player = state
        taken |= taken + (1 << 8 * action)
        last ^= taken
        columns ^= (taken >> (8 * action + self.height - 1) & 1) << action
        return last, taken, 0 if has_four(last) else columns, -player

    def player(self, state: Discs, /) -> int:
        return state[3]

    def payoff(self, state: Discs, /) -> float:
        return float(-state[3] * has_four(state[0]))

    def key(self, state: Discs, /) -> int:
        return state[0] + state[1]

    def board(self) -> int:
        return BOTTOM_ROW * low_bits(self.height) & low_bits(8 * self.width)

    def shortlist(self, state: Discs, /) -> list[int]:
        """For the solver: a win at once, or else the moves that do not allow one, or else any."""
        last, taken, _, _ = state
        board = self.board()
        cells = taken + BOTTOM_ROW & board
        wins = completing(last ^ taken) & cells
        if wins:
            return columns_of(wins & -wins)
        threats = completing(last) & board & ~taken
        forced = cells & threats
        safe = (forced if forced else cells) & ~(threats >> 1)
        if safe == 0 or count_bits(forced) > 1:
            return columns_of(cells & -cells)
        return columns_of(safe)

    def promise(self, state: Discs, action: int, /) -> int:
        """For the solver's order of moves: first by the threats made, then the central ones."""
        last, taken, _, _ = state
        taken |= taken + (1 << 8 * action)
        threats = count_bits(completing(last ^ taken) & self.board() & ~taken)
        return 8 * threats + self.width - abs(2 * action + 1 - self.width)

    def least_positions(self, state: Discs, /) -> int:
        """How many the solver is known to need, so that it can refuse without trying.

        Measured, by running it into this limit from the empty board and after each first move.
        """
        return 12_000_000 if self == (7, 6) and count_bits(state[1]) < 2 else 0

    def fits_in_words(self) -> bool:
        return self.width <= 7 and self.height <= 6

    def describe(self, state: Discs, /) -> str:
        last, taken, _, player = state
        return "\n".join(
            " ".join(mark(8 * column + row, last, taken, player) for column in range(self.width))
            for row in reversed(range(self.height))
        )


def columns_of(cells: int) -> list[int]:
    """The columns that hold any of `cells`."""
    # Adding 63 carries into the seventh bit of each such column. Those bits are then gathered.
    flags = cells + 63 * BOTTOM_ROW >> 6 & BOTTOM_ROW
    flags |= flags >> 7
    flags |= flags >> 14
    return bits((flags | flags >> 28) & 127)


def has_four(discs: int) -> bool:
    up, falling = discs & discs >> 1, discs & discs >> 7
    across, rising = discs & discs >> 8, discs & discs >> 9
    return (
        up & up >> 2 | falling & falling >> 14 | across & across >> 16 | rising & rising >> 18
    ) != 0


def completing(discs: int) -> int:
    """The cells, on the board or off it, that would give `discs` four in a row."""
    cells = discs << 1 & discs << 2 & discs << 3
    for step in (7, 8, 9):
        before, after = discs << step & discs << 2 * step, discs >> step & discs >> 2 * step
        cells |= before & (discs << 3 * step | discs >> step)
        cells |= after & (discs >> 3 * step | discs << step)
    return cells


@compilable
class DotsAndBoxes(NamedTuple):
    """A state is (a bit for each undrawn line, player +1's lead in boxes, player).

    Lines are numbered row by row, first the horizontal ones and then the vertical. Closing a box
    earns another turn. The payoff is the lead as a share of all boxes.
    """

    width: int = 2
    height: int = 2

    def initial(self) -> Triple:
        return low_bits(2 * self.width * self.height + self.width + self.height), 0, 1

    def actions(self, state: Triple, /) -> list[int]:
        return bits(state[0])

    def apply(self, state: Triple, action: int, /) -> Triple:
        undrawn, lead, player = state
        closed = 0
        for box in range(self.width * self.height):
            closed += undrawn & self.sides(box) == 1 << action
        return undrawn ^ 1 << action, lead + player * closed, player if closed else -player

    def sides(self, box: int) -> int:
        left = self.width * (self.height + 1) + box + box // self.width
        return 1 << box | 1 << (box + self.width) | 3 << left

    def player(self, state: Triple, /) -> int:
        return state[2]

    def payoff(self, state: Triple, /) -> float:
        return state[1] / (self.width * self.height)

    def key(self, state: Triple, /) -> int:
        return state[0] << 7 | (state[1] + 32) << 1 | (state[2] < 0)

    def fits_in_words(self) -> bool:
        return self.initial()[0].bit_length() + 7 <= WORD_BITS

    def describe(self, state: Triple, /) -> str:
        def draw(first: int, count: int, stroke: str) -> list[str]:
            lines = range(first, first + count)
            return [" " * len(stroke) if state[0] >> line & 1 else stroke for line in lines]

        width, rows = self.width, []
        for row in range(self.height + 1):
            rows.append("+" + "+".join(draw(row * width, width, "--")) + "+")
            first = width * (self.height + 1) + row * (width + 1)
            rows.append("  ".join(draw(first, width + 1, "|")).rstrip())
        return "\n".join([*rows[:-1], f"player +1 leads by {state[1]}"])
