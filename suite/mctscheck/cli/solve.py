"""`mctscheck solve`"""

import click

from mctscheck.cli.positions import position, position_options


@click.command()
@position_options
@click.option("--all", "whole", is_flag=True, help="Solve and count every position from here on.")
@click.option("--depth", type=click.IntRange(0), help="Count a game as a draw after so many moves.")
@click.option(
    "--max-positions",
    type=click.IntRange(1),
    help="The most to store.  [default: 5 million; compiled, 12 million]",
)
def solve(
    name: str | None,
    own_game: str | None,
    moves: str,
    whole: bool,
    depth: int | None,
    max_positions: int | None,
) -> None:
    """Print a position's exact value and every optimal move.

    GAME is a name such as stones:10, nim:3,4,5, kayles:12, tictactoe or connect4:5x4.
    """
    from mctscheck.cli.solution import show_solution

    if whole and depth is not None:
        raise click.UsageError("--all solves to the end, so it takes no --depth")
    with position(name, own_game, moves) as (game, state):
        show_solution(game, state, whole=whole, depth=depth, max_positions=max_positions)
