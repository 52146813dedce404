"""`mctscheck init`."""

from pathlib import Path

import click

from mctscheck_spec.game import InputError


@click.command()
@click.argument("path", default="mcts_adapter.py", type=click.Path(path_type=Path))
@click.option("--any-game", is_flag=True, help="For an engine that can play the suite's games.")
def init(path: Path, any_game: bool) -> None:
    """Write a starter adapter to PATH (by default mcts_adapter.py). Never overwrites.

    PATH ends in .py, .js, .cpp or .java. All but Python get a support file beside it.
    """
    from mctscheck.text import one_line

    for line in (_python if path.suffix == ".py" else _program)(path, any_game):
        click.echo(one_line(line))


def _python(path: Path, any_game: bool) -> list[str]:
    from mctscheck.system import join_command

    starter = Path(__file__).with_name("starter_any_game.py" if any_game else "starter.py")
    _write(path, starter.read_bytes())
    command = join_command(["mctscheck", "check", f"{path}:search"])
    return [f"Wrote {path}. Check it with: {command}"]


def _program(path: Path, any_game: bool) -> list[str]:
    from mctscheck.cli.languages import FOLDER, LANGUAGES
    from mctscheck.system import join_command

    if path.suffix not in LANGUAGES:
        raise InputError(f"{path} must end in .py, .js, .cpp or .java")
    starter = LANGUAGES[path.suffix](path, any_game)
    support, content = path.with_name(starter.support), (FOLDER / starter.support).read_bytes()
    if path.name.lower() == support.name.lower():
        raise InputError(f"{support.name} is the name of the support file. Name another file")
    _write(path, starter.source.encode())
    if not (support.exists() or support.is_symlink()):
        _write(support, content)
        lines = [f"Wrote {path}, which is yours to edit, and {support}, which it uses."]
    elif support.is_file() and support.read_bytes() == content:
        lines = [f"Wrote {path}. It uses {support}, which was there already."]
    else:
        lines = [
            f"Wrote {path}. Kept {support}, which differs from this version's.",
            "For a fresh copy, run init in an empty folder.",
        ]
    if starter.build:
        lines += [f"It needs {starter.needs}.", f"Build it with: {join_command(starter.build)}"]
    command = join_command(["mctscheck", "check", "--exec", join_command(starter.run)])
    return [*lines, f"Check it with: {command}"]


def _write(path: Path, content: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Name another file") from None
