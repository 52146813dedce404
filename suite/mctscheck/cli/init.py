"""`mctscheck init`."""

from pathlib import Path

import click

from mctscheck_spec.game import InputError


@click.command()
@click.argument("path", default="mcts_adapter.py", type=click.Path(path_type=Path))
@click.option("--any-game", is_flag=True, help="For an engine that can play the suite's games.")
def init(path: Path, any_game: bool) -> None:
    """Write a starter adapter to PATH (by default mcts_adapter.py). Never overwrites."""
    from mctscheck.system import join_command
    from mctscheck.text import one_line

    if path.suffix != ".py":
        raise InputError(f"{path} must end in .py")
    starter = (
        Path(__file__).with_name("starter_any_game.py" if any_game else "starter.py")
    ).read_bytes()
    try:
        with path.open("xb") as file:
            file.write(starter)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Name another file") from None
    command = join_command(["mctscheck", "check", f"{path}:search"])
    click.echo(one_line(f"Wrote {path}. Check it with: {command}"))
