"""Engines in other processes: the two examples, and each way to break the protocol."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from calibration.common import ROOT, failures
from hypothesis import given, settings
from hypothesis import strategies as st

import mctscheck
from mctscheck import InputError
from mctscheck.adapters.wire import result_from
from mctscheck.adapters.wire_lines import Program, decode
from mctscheck.adapters.wire_messages import (
    MAX_LINE,
    Handshake,
    Reply,
    Request,
    Silence,
    WireFault,
    schema,
)
from mctscheck.reports import program_hints, terminal
from mctscheck.system import join_command

HELLO = """print('{"protocol": 1}', flush=True)"""


@pytest.fixture
def jsonschema():
    """It needs a system library that Wine 8 lacks."""
    return pytest.importorskip("jsonschema", exc_type=ImportError)


def check(script, **options):
    command = join_command([sys.executable, "-c", f"import sys\n{script}"])
    return mctscheck.check(command=command, only="engine.answers", jobs=1, **options)


def replying(reply):
    return f"{HELLO}\nfor line in sys.stdin:\n  {reply}\n  sys.stdout.flush()"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("print('thinking...')", "'thinking...' is not JSON"),
        ("""print('{"action":\\n1}')""", """'{"action":' is only part of a message"""),
        (f"print('x' * {MAX_LINE + 70000})", "longer than 64 MiB; it began 'xxx"),
        ("""print('{"action": [1, 2]}')""", """'{"action": [1, 2]}' is no reply"""),
        ("""print('{"depth": 3}')""", 'has no "action"'),
        ("""print('{"error": "no board"}')""", "the error 'no board'"),
        ("""print('{"action": 0, "tree": [{"n": 1, "children": [7]}]}')""", "lists child 7"),
        ("""print('{"action": 0, "tree": [{"n": NaN}]}')""", "NaN"),
        ("sys.exit('out of cheese')", "ended with status 1 It printed: out of cheese"),
        (
            """print('{"action', end='')""",
            """silent for 5 s, after the unfinished line '{"action'""",
        ),
    ],
)
def test_a_bad_reply_is_quoted(reply, words):
    report = check(replying(reply), timeout=5 if "silent" in words else 30)
    finding = failures(report)["engine.answers"].finding
    assert words in " ".join([finding.summary, *finding.evidence])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("""print('{"protocol": 2}')""", '"protocol": 2'),
        ("print('Engine v1.0')", "'Engine v1.0' is not JSON"),
        ("""print('{"protocol": 1, "declarations": {"cc": 1}}')""", "unknown field `cc`"),
        ("sys.exit('no such model')", "It printed: no such model"),
        ("input()", "silent for 1 s"),
    ],
)
def test_without_a_handshake_nothing_is_checked(script, words):
    with pytest.raises(InputError, match=f"(?s)no handshake.*{re.escape(words)}"):
        check(script, timeout=1 if "silent" in words else 30)


def test_a_program_that_reads_nothing_is_silent_whatever_the_size_of_the_request():
    script = f"{HELLO}; import threading; threading.Event().wait()"
    with closing(Program(join_command([sys.executable, "-c", script]))) as program:
        program.exchange(None, Handshake, 30)
        with pytest.raises(Silence):
            program.exchange(Request("search", name="x" * 10**7), Reply, 0.2)


def test_a_command_keeps_its_backslashes_spaces_and_quotes():
    words = ["C:\\my engines\\", 'say "a&b"', "it's", "", "play.*"]
    script = "import json, sys; print(json.dumps({'error': json.dumps(sys.argv[1:])}))"
    with closing(Program(join_command([sys.executable, "-c", script, *words]))) as program:
        assert json.loads(program.exchange(None, Reply, 30).error) == words


def test_a_program_that_does_not_exist():
    with pytest.raises(InputError, match="cannot start 'no-such-engine --fast'"):
        mctscheck.check(command="no-such-engine --fast", jobs=1)


def test_a_program_with_its_own_board_gets_the_moves():
    command = join_command([sys.executable, "-B", "-c", OWN_BOARD])
    report = mctscheck.check(command=command, only=["play.win", "move.legal"], effort="quick")
    assert [result.status for result in report.rules] == ["pass", "pass"]


OWN_BOARD = f"""
import json, sys
sys.path.insert(0, {str(ROOT / "examples")!r})
from own_board import Board, best_move
print('{{"protocol": 1, "declarations": {{"games": ["tictactoe"]}}}}', flush=True)
for request in map(json.loads, sys.stdin):
    print("its own log", file=sys.stderr)
    move = best_move(Board(request["moves"]), request["iterations"], request["seed"])
    print(json.dumps({{"action": move}}), flush=True)
"""


def example(file):
    """Its source, which finds its support file from any folder."""
    return (ROOT / "examples" / file).read_text("utf-8").replace('"../', f'"{ROOT.as_posix()}/')


def javascript(source, folder):
    if not shutil.which("node"):
        pytest.skip("needs node")
    (folder / "engine.js").write_text(source)
    return join_command(["node", str(folder / "engine.js")])


def cpp(source, folder):
    if not shutil.which("g++"):
        pytest.skip("needs g++")
    command = ["g++", "-std=c++17", "-O1", "-x", "c++", "-", "-o", folder / "engine"]
    subprocess.run(command, input=source, text=True, check=True)
    return join_command([str(folder / "engine")])


@pytest.mark.parametrize(
    ("file", "build"),
    [("engine.js", javascript), pytest.param("engine.cpp", cpp, marks=pytest.mark.slow)],
)
def test_an_example_passes_and_fails_with_its_sign_flipped(tmp_path, file, build):
    source = example(file)
    live = ["reroot.keep", "cancel.atomic", "commit.stale"] if build is javascript else []
    report = mctscheck.check(command=build(source, tmp_path), require=live)
    assert report.verdict == "pass", failures(report)
    flipped, count = re.subn(r"\? 1 : -1(?=.*prefers low values)", "? 1 : 1", source)
    assert count == 1
    report = mctscheck.check(command=build(flipped, tmp_path), only=["play.*", "select.*"])
    assert report.fix_first == "play.opponent"


@pytest.mark.parametrize(
    ("c", "only", "hint"),
    [
        ("C", ["play.win", "chance.*", "budget.deadline"], 'declare "supports": ["chance"]'),
        ("5", ["select.formula"], 'Or declare "c": 1.4'),
    ],
)
def test_a_program_gets_hints_that_it_can_follow(tmp_path, capsys, c, only, hint):
    command = javascript(example("engine.js").replace("c: C", f"c: {c}"), tmp_path)
    terminal.show(mctscheck.check(command=command, only=only, jobs=1, effort="quick"))
    said = " ".join(capsys.readouterr().out.split())
    assert hint in said
    assert said.count(program_hints.WHERE) == 1
    assert "a class" not in said


def test_declarations_are_reworded_as_json():
    hint = 'supports={"sampled"} and draws=False, if so'
    assert program_hints.as_json(hint) == '"supports": ["sampled"] and "draws": false, if so'


def test_the_published_schema_is_current_and_admits_the_manual(jsonschema):
    published = json.loads((ROOT / "spec/wire.schema.json").read_text("utf-8"))
    assert published == json.loads(json.dumps(schema()))
    messages = re.findall(
        r"```json\n(.*?)```", (ROOT / "docs/wire.md").read_text("utf-8"), re.DOTALL
    )
    for text, kind in zip(messages, ["Handshake", "Request", "Reply"], strict=True):
        jsonschema.validate(json.loads(text), published | {"$ref": f"#/$defs/{kind}"})


@pytest.mark.parametrize(
    "message",
    [
        {"op": "serch"},
        {"op": "search", "state": 0, "seed": 1},
        {"op": "overwrite"},
        {"protocol": 2},
        {"protocol": 1, "live": ["everything"]},
        {"declarations": {}},
        {"action": [1, 2]},
    ],
)
def test_the_schema_refuses_a_wrong_message(jsonschema, message):
    assert not jsonschema.Draft202012Validator(schema()).is_valid(message)


def test_the_schema_admits_all_that_a_live_check_sends(jsonschema, tmp_path):
    log = tmp_path / "requests"
    listener = (
        "process.stdin.on('data', (part) => "
        f"require('fs').appendFileSync({json.dumps(str(log))}, part));\n"
    )
    command = javascript(example("engine.js") + listener, tmp_path)
    mctscheck.check(command=command, only=["commit.*", "reroot.keep"], jobs=1, effort="quick")
    requests = map(json.loads, log.read_text("utf-8").splitlines())
    by_shape = {(request["op"], *request): request for request in requests}
    assert len({op for op, *_ in by_shape}) == 8
    for request in by_shape.values():
        jsonschema.validate(request, schema())


_keys = st.sampled_from(["action", "tree", "n", "w", "children", "protocol", "declarations", "c"])
_json = st.recursive(
    st.none() | st.integers(-1, 2) | st.floats() | st.text(max_size=2) | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_keys, inner, max_size=4),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.binary(max_size=20) | _json.map(lambda value: json.dumps(value).encode()))
def test_any_line_is_a_message_or_a_clear_fault(line):
    for read in (lambda: decode(line, Handshake), lambda: result_from(decode(line, Reply))):
        try:
            assert read() is not None
        except WireFault as fault:
            assert 0 < len(str(fault)) < 1000


def test_deep_nesting_is_refused():
    with pytest.raises(WireFault):
        decode(b'{"x":' + b"[" * 10**6, Reply)
