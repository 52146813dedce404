"""Whether two lines of an endgame may reach one position, for an engine that would merge them."""

from collections import Counter, defaultdict
from functools import lru_cache

from mctscheck.adapters.rulebook import rulebook_of
from mctscheck.cases import Position
from mctscheck.subgames import Line, Subgame


@lru_cache(maxsize=8192)
def meeting_lines(position: Position) -> frozenset[Line]:
    """The lines that look like another, or hold the same moves in another order.

    The engine's own key is not known, and may leave out a history that the state holds.
    """
    game = position.game
    assert isinstance(game, Subgame)
    book, lines, alike = rulebook_of(game), [position.line], defaultdict[object, list[Line]](list)
    for line in lines:
        lines += (game.apply(line, action) for action in game.actions(line))
        plies = range(len(position.line), len(line))
        moves = Counter((game.player(line[:ply]), line[ply]) for ply in plies)
        with book.asking(line):
            keys = {frozenset(moves.items()), book.looks(book.place(line).state)}
        for key in keys:
            alike[key].append(line)
    return frozenset(line for group in alike.values() if len(group) > 1 for line in group)
