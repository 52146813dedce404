"""The starters for engines that are not in Python, and the commands that build and run them."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from mctscheck_spec.game import InputError

FOLDER = Path(__file__).with_name("starters")
GSON = "/usr/share/java/gson.jar"


class Starter(NamedTuple):
    source: str
    support: str
    """The name of the file in FOLDER that goes beside it."""
    run: list[str]
    build: list[str] | None = None
    needs: str = ""


def _template(name: str, any_game: bool) -> str:
    """The lines after `//: own` or `//: any` are for that kind of game alone, until `//: all`."""
    head, *rest = re.split(r"(?m)^//: (\w+)\n", (FOLDER / name).read_text("utf-8"))
    wanted = ("all", "any" if any_game else "own")
    parts = zip(rest[::2], rest[1::2], strict=True)
    return head + "".join(text for kind, text in parts if kind in wanted)


def _is_es_module(path: Path) -> bool:
    """Node asks the nearest package.json how to read a .js file."""
    if path.suffix != ".js":
        return path.suffix == ".mjs"
    for folder in path.absolute().parents:
        try:
            return bool(json.loads((folder / "package.json").read_bytes())["type"] == "module")
        except OSError:
            continue
        except ValueError, KeyError, TypeError:
            break
    return False


def _node(path: Path, any_game: bool) -> Starter:
    source = _template("starter.js", any_game)
    if _is_es_module(path):
        source = re.sub(r"const (\{.*\}) = require\((.*)\)", r"import \1 from \2", source)
    return Starter(source, "mctscheck.cjs", ["node", str(path)])


def _cpp(path: Path, any_game: bool) -> Starter:
    # A shell does not look for a bare name in the current folder.
    program = os.path.join(os.curdir, path.with_suffix(""))
    return Starter(
        _template("starter.cpp", any_game),
        "mctscheck.hpp",
        [program],
        ["g++", "-std=c++17", "-O2", "-o", program, str(path)],
        "nlohmann/json (Debian: nlohmann-json3-dev)",
    )


def _java(path: Path, any_game: bool) -> Starter:
    if not path.stem.isidentifier():
        raise InputError(f"{path.stem!r} cannot name a Java class. Try MyAdapter.java")
    support, classes = path.with_name("Mctscheck.java"), str(path.with_name("classes"))
    return Starter(
        _template("starter.java", any_game).replace("Starter", path.stem),
        support.name,
        ["java", "-cp", os.pathsep.join([classes, GSON]), path.stem],
        ["javac", "-cp", GSON, "-d", classes, str(path), str(support)],
        "Java 17 and Gson (Debian: libgoogle-gson-java; elsewhere, put in your gson.jar's path)",
    )


LANGUAGES = {".js": _node, ".mjs": _node, ".cjs": _node, ".cpp": _cpp, ".java": _java}
