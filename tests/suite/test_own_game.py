"""A user's own game, in Python or as a table in JSON."""

import json

import pytest
from calibration.common import ROOT, examine
from catalogue import games
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mctscheck import InputError, solve, tabulate
from mctscheck.adapters.own_game import open_game

SOUND = "catalogue.hostile:sound"
EXAMPLE = json.loads((ROOT / "examples/gamble.json").read_text())


@pytest.mark.parametrize(("name", "rule"), games.FAULTY.items())
def test_a_faulty_game_breaks_its_rule(name, rule):
    report = examine(SOUND, game=f"catalogue.games:{name}", only="game.*", measure=True)
    assert (report.verdict, report.fix_first, report.convergence) == ("fail", rule, ())


def test_a_sound_engine_is_told_that_it_has_no_bug():
    report = examine(SOUND, game="catalogue.games:Race", only="game.*", measure=True)
    [curve] = report.convergence
    assert report.verdict == "pass"
    assert curve.engine[0].optimal < curve.engine[-1].optimal == curve.reference[-1].optimal


def test_a_faulty_engine_is_told_that_it_has_one():
    engine = f"{ROOT}/examples/cooperative.py:search"
    report = examine(engine, game="catalogue.games:Race", only="game.*", measure=True)
    assert "points to a bug" in report.convergence[0].reading


def test_a_feature_that_the_engine_lacks_is_not_held_against_it():
    report = examine(SOUND, game=f"{ROOT}/examples/gamble.json", only="game.*", measure=True)
    assert report.verdict == "pass"
    assert "chance" in report.convergence[0].reading


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = json.dumps(EXAMPLE, indent=1).replace("roll", "würfeln 🎲").replace("\n", "\r\n")
    text = text.replace('"player": 1,', '"player": 1.0,')
    (tmp_path / "g.json").write_bytes(text.encode(encoding))
    game = open_game(str(tmp_path / "g.json"))
    assert tabulate(game) == tabulate(open_game(f"{ROOT}/examples/gamble.json"))
    assert "würfeln 🎲" in [row.name for row in game.states]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"successors": ["win", "start"]}, "cycle: state 'roll' leads back to state 'start'"),
        ({"successors": ["win", "lsoe"]}, "state 'roll' leads to 'lsoe', but no state"),
        ({"successors": ["win", 99]}, "state 'roll' leads by action 1 to state 99"),
        ({"chance": [0.5, 0.4]}, "state 'roll' has probabilities that add up to 0.9"),
        ({"chance": [1.5, -0.5]}, "state 'roll' has the probabilities"),
        ({"payoff": 1}, "state 'roll' has both actions and a payoff"),
        ({"actions": [2, 1]}, "must ascend"),
        ({"name": "win"}, "both named 'win'"),
        ({"player": None}, "state 'roll' has no player"),
        ({"sucessors": []}, "unknown field `sucessors`"),
    ],
)
def test_a_fault_in_a_file_is_named_with_its_place(tmp_path, change, words):
    states = [row | change if row["name"] == "roll" else row for row in EXAMPLE["states"]]
    (tmp_path / "g.json").write_text(json.dumps({"states": states}))
    with pytest.raises(InputError, match=words):
        open_game(str(tmp_path / "g.json"))


_numbers = st.integers(-1, 3) | st.sampled_from([0.5, 10**30, 1e308, "a", None, True])
_rows = st.fixed_dictionaries(
    {},
    optional={
        "name": st.sampled_from(["a", "b"]),
        "player": st.integers(-1, 2),
        "payoff": _numbers,
        "successors": st.lists(_numbers, max_size=2),
        "actions": st.lists(st.integers(-1, 3), max_size=2),
        "chance": st.lists(st.sampled_from([0, 0.5, 1]), max_size=2),
    },
) | st.just({"payoff": 1})
_files = st.fixed_dictionaries(
    {"states": st.lists(_rows, max_size=3)}, optional={"start": _numbers}
)


@settings(
    derandomize=True, max_examples=300, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.binary(max_size=20) | _files.map(lambda file: json.dumps(file).encode()))
def test_any_file_is_refused_clearly_or_can_be_solved(tmp_path, content):
    (tmp_path / "g.json").write_bytes(content)
    try:
        game = open_game(str(tmp_path / "g.json"))
    except InputError as error:
        assert "g.json" in str(error)
    else:
        assert -1 <= solve(game, game.initial()).value <= 1
