"""`mctscheck search`"""

from typing import Any

import click

from mctscheck.cli.positions import position, position_options

DEFAULT_ITERATIONS = 1000


@click.command()
@position_options
@click.option("--iterations", type=click.IntRange(0), help="[default: 1000, without --seconds]")
@click.option("--seconds", type=click.FloatRange(0), help="Stop after this time.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--c", type=float, help="The exploration constant.  [default: sqrt(2)]")
@click.option("--selection", type=click.Choice(["uct", "puct"]), help="[default: uct]")
@click.option("--any-scale", is_flag=True, help="Allow returns beyond [-1, 1], and normalise them.")
@click.option("--temperature", type=float, help="Draw the move by N ** (1 / temperature).")
@click.option("--threads", type=click.IntRange(1), help="Trees to grow side by side and add up.")
@click.option("--max-memory", type=click.IntRange(1), metavar="BYTES", help="[default: 4 GiB]")
@click.option("--trace", is_flag=True, help="Print each iteration's path, playout and outcome.")
@click.option("--draw", is_flag=True, help="Draw the tree, with N, W and the oracle's values.")
@click.option(
    "--depth", type=click.IntRange(1, 100), default=2, show_default=True, help="Levels to draw."
)
def search(
    name: str | None,
    own_game: str | None,
    moves: str,
    draw: bool,
    depth: int,
    **options: Any,
) -> None:
    """Search a position with the reference engine.

    GAME is a name such as stones:10, nim:3,4,5, kayles:12, tictactoe or connect4.
    """
    from mctscheck.cli.searching import show_search

    if options["iterations"] is None and options["seconds"] is None:
        options["iterations"] = DEFAULT_ITERATIONS
    with position(name, own_game, moves) as (game, state):
        show_search(game, state, drawn_plies=depth if draw else None, **options)
