"""The starters for other languages, built and run by the commands that `init` prints."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from calibration.common import failures
from click.testing import CliRunner

import mctscheck
from mctscheck.cli.init import init
from mctscheck.cli.languages import GSON

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="reads commands as sh does")
SUFFIXES = [".js", *(pytest.param(each, marks=pytest.mark.slow) for each in (".cpp", ".java"))]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my engine").mkdir()


def started(suffix, *options, edit=str):
    """The command that runs a new starter, after `edit` has changed its source."""
    if not shutil.which(tool := {".cpp": "g++", ".java": "javac"}.get(suffix, "node")):
        pytest.skip(f"needs {tool}")
    if suffix == ".java" and not Path(GSON).exists():
        pytest.skip("needs Gson")
    path = Path("my engine", f"my_adapter{suffix}")
    said = CliRunner().invoke(init, [str(path), *options], catch_exceptions=False).output
    path.write_text(edit(path.read_text("utf-8")), "utf-8")
    for build in re.findall("Build it with: (.*)", said):
        done = subprocess.run(shlex.split(build), capture_output=True, text=True)
        if "nlohmann/json.hpp: No such file" in done.stderr:
            pytest.skip("needs nlohmann/json")
        assert done.returncode == 0, done.stderr
    return shlex.split(said.partition("Check it with: ")[2])[-1]


def talk(command, *requests):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    done = subprocess.run(shlex.split(command), input=lines, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


@pytest.mark.parametrize("options", [["--any-game"], []], ids=["any-game", "own-game"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_starter_passes_as_it_stands(suffix, options):
    needed = ["tree.counts", "select.formula", "replay.seed"]
    command = started(suffix, *options)
    report = mctscheck.check(command=command, require=needed, effort="quick", jobs=1)
    assert report.verdict == "pass", failures(report)
    assert not [result.id for result in report.rules if result.status == "warn"]
    assert ("game" in report.declared) == (not options)


READINGS = (
    "game.reward(0, 4), game.reward(1, 0), game.chance(0, 4), game.evaluate(0).value{call}, "
    "game.evaluate(0).priors{call}.{get}(4), game.discount{call}"
)
PRINTS = {
    ".js": f"console.log({READINGS.format(call='', get='get')});",
    ".cpp": f"for (double x : {{{READINGS.format(call='', get='at')}}}) std::cout << x << ' ';",
    ".java": f"System.out.println(List.of({READINGS.format(call='()', get='get')}));",
}
TABLE = {
    "discount": 0.9,
    "states": [
        {"player": 0, "actions": [1, 4], "successors": [1, 2], "chance": [0.25, 0.75]}
        | {"rewards": [0, 0.5], "value": 0.125, "priors": [[1, 0.4], [4, 0.6]]},
        {"player": 1, "actions": [0], "successors": [2]},
        {"player": -1, "payoff": 1},
    ],
}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_table_is_read_and_kept_and_prints_and_errors_do_no_harm(suffix):
    def edit(source):
        return re.sub("(?m)^(?=.*Call your engine)", PRINTS[suffix], source)

    search = {"op": "search", "state": 1, "iterations": 3, "seed": 1}
    requests = search | {"game": TABLE}, search | {"state": 9}, search, search | {"state": 2}
    (_, first, wrong, again, end), log = talk(started(suffix, "--any-game", edit=edit), *requests)
    assert [(node["n"], node["children"]) for node in first["tree"]] == [(3, [1]), (3, [])]
    assert (list(wrong), again, end["action"]) == (["error"], first, None)
    assert list(map(float, re.findall(r"[\d.]+", log)[:6])) == [0.5, 0, 0.75, 0.125, 0.6, 0.9]


def test_a_deep_tree_with_a_shared_node_is_exported():
    deep = """
    const leaf = { action: 0, visits: 1, total: 0 };
    let root = leaf;
    for (let i = 0; i < 50000; i++) root = { ...leaf, children: [root, null, leaf] };
    const action = 0;"""
    command = started(".js", edit=lambda source: re.sub(".*Call your engine.*", deep, source))
    (_, reply), _ = talk(command, {"op": "search", "moves": [], "iterations": 1, "seed": 1})
    assert len(reply["tree"]) == 50001


@pytest.mark.parametrize("suffix", [".js", ".mjs", ".cjs"])
def test_the_starter_runs_in_a_package_of_es_modules(suffix):
    Path("package.json").write_text('{"type": "module"}')
    (_, reply), _ = talk(started(suffix), {"op": "rules", "moves": [0, 3, 1, 4, 2]})
    assert reply == {"player": -1, "actions": [], "payoff": 1}


def test_nothing_is_overwritten():
    Path("mctscheck.hpp").write_text("mine")
    assert "Kept mctscheck.hpp" in CliRunner().invoke(init, ["a.cpp"]).output
    Path("b.js").write_text("mine")
    for name in ("b.js", "Mctscheck.java", "my-adapter.java", "a.rs"):
        assert isinstance(CliRunner().invoke(init, [name]).exception, mctscheck.InputError)
    assert {path.name for path in Path().glob("*.*")} == {"a.cpp", "b.js", "mctscheck.hpp"}
    assert Path("b.js").read_text() == Path("mctscheck.hpp").read_text() == "mine"


COINS = {
    ".js": """require("./mctscheck.cjs").serve({ search: () => ({}), game: {
        initial: () => "", actions: (s) => (s ? [] : ["h", "t"]), apply: (s, a) => s + a,
        player: () => 0, payoff: (s) => +(s === "h"), chance: () => 0.5,
        describe: (s) => s } });""",
    ".cpp": """#include "mctscheck.hpp"
        using S = std::string;
        struct Coin {
          S initial() { return ""; }
          std::vector<S> actions(S s) { if (s.empty()) return {"h", "t"}; return {}; }
          S apply(S s, S a) { return s + a; }
          int player(S) { return 0; }
          double payoff(S s) { return s == "h"; }
          double chance(S, S) { return 0.5; }
          S describe(S s) { return s; }
        };
        int main() { mctscheck::serve({}, Coin(), [](auto...) { return mctscheck::Result{}; }); }
    """,
    ".java": """import java.util.*;
        class my_adapter implements Mctscheck.Game<String, String> {
          public String initial() { return ""; }
          public List<String> actions(String s) {
            return s.isEmpty() ? List.of("h", "t") : List.of();
          }
          public String apply(String s, String a) { return s + a; }
          public int player(String s) { return 0; }
          public double payoff(String s) { return s.equals("h") ? 1 : 0; }
          public double chance(String s, String a) { return 0.5; }
          public String describe(String s) { return s; }
          public static void main(String[] args) {
            Mctscheck.serve(Map.of(), new my_adapter(), (game, state, n, seed) -> null);
          }
        }""",
}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_own_game_may_have_chance_named_actions_and_a_drawing(suffix):
    requests = ({"op": "rules", "moves": moves} for moves in ([], ["h"]))
    (hello, start, end), _ = talk(started(suffix, edit=lambda _: COINS[suffix]), *requests)
    assert hello["declarations"] == {"game": "game"}
    assert start == {"player": 0, "actions": ["h", "t"], "chance": [0.5, 0.5], "text": ""}
    assert end == {"player": 0, "actions": [], "payoff": 1, "text": "h"}
