"""What `solve` and `search` share: naming a position, and describing it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from mctscheck_spec.game import CHANCE, Game, InputError

_GAME_HELP = "A built-in game, FILE.py:NAME or FILE.json; the same as the argument GAME."


def position_options[Command: Callable[..., Any]](command: Command) -> Command:
    moves = click.option("--moves", default="", metavar="A,B,...", help="Actions played first.")
    own = click.option("--game", "own_game", metavar="GAME", help=_GAME_HELP)
    return click.argument("name", required=False, metavar="[GAME]")(own(moves(command)))


@contextmanager
def position(name: str | None, own_game: str | None, moves: str) -> Iterator[tuple[Game[Any], Any]]:
    """The game and the state after `moves`. An exception in the game's code is the user's."""
    from mctscheck.adapters.own_game import open_game
    from mctscheck.adapters.tracebacks import headline, where_raised
    from mctscheck_spec.checked import unchecked

    if (name is None) == (own_game is None):
        raise InputError("name one game, such as stones, tictactoe or --game FILE.py:NAME")
    game = open_game(name or own_game or "")
    try:
        yield game, _after(game, moves)
    except InputError, BrokenPipeError, MemoryError:
        raise
    except Exception as error:
        if unchecked(game) is game:
            raise
        lines = [f"the game caused {headline(error)}", *where_raised(error)]
        raise InputError("\n  ".join(lines)) from None


def _after(game: Game[Any], moves: str) -> Any:
    state = game.initial()
    for number, word in enumerate(moves.replace(",", " ").split(), 1):
        legal = {str(action): action for action in game.actions(state)}
        if word not in legal:
            why = f"the legal actions are {', '.join(legal)}" if legal else "the game is over"
            raise InputError(f"move {number} of --moves is {word!r}, but {why}")
        state = game.apply(state, legal[word])
    return state


def say(text: str = "") -> None:
    from mctscheck.reports.screen import Screen

    Screen().line(text)


def introduce(game: Any, state: Any) -> None:
    if hasattr(game, "describe"):
        say(str(game.describe(state)))
    mover = game.player(state)
    if not game.actions(state):
        say("The game is over.")
    else:
        say("Chance moves." if mover == CHANCE else f"Player {mover:+} moves.")
