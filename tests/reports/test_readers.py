"""Reports and cases come from outside: each gives the right record or a clear error."""

import json
from pathlib import Path

import jsonschema
import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reports.made_up import failure, on_screen, report, rule, saying

from mctscheck.cases import read_case
from mctscheck.reports import matrix
from mctscheck.reports.comparison import compare
from mctscheck.reports.files import as_json, read_report
from mctscheck.reports.schema import report_schema
from mctscheck_spec import jsonfile
from mctscheck_spec.game import InputError

SAMPLES = Path(__file__).parents[1] / "samples"
ORIGINALS = {read_report: saying("é"), read_case: failure("play.opponent").finding.case}

either_reader = pytest.mark.parametrize("read", ORIGINALS, ids=lambda read: read.__name__)
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

ANY_JSON = st.recursive(
    st.sampled_from([None, True, 0, -1, 2, 0.5, 10**30, 10**400, "", "fail", "\ud800"])
    | st.floats()
    | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "file.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def slots(data):
    """(container, key) of every value."""
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from slots(data[key])


def agrees(record, data):
    """Whether every value that both hold is the same. Defaults and unknown keys are in one only."""
    if isinstance(record, dict):
        return all(agrees(record[key], data[key]) for key in record.keys() & data.keys())
    if isinstance(record, list | tuple):
        return len(record) == len(data) and all(map(agrees, record, data))
    return record == (float(data) if isinstance(record, float) else data)


def check_reading(read, path):
    try:
        record = read(path)
    except InputError as error:
        assert str(path) in str(error)
        return
    assert agrees(msgspec.to_builtins(record), json.loads(path.read_bytes()))
    if read is read_report:
        compared = compare([ORIGINALS[read], record], ["a", "b"])
        assert compared.headline in matrix.as_markdown(compared)


@either_reader
@seeded
@given(st.integers(0, 10_000), st.booleans(), ANY_JSON)
def test_a_value_changed_or_removed(read, saved, place, remove, value):
    data = json.loads(as_json(ORIGINALS[read]))
    places = list(slots(data))
    container, key = places[place % len(places)]
    if remove:
        del container[key]
    else:
        container[key] = value
    check_reading(read, saved(json.dumps(data)))


@either_reader
@seeded
@given(st.integers(0, 10_000), st.sampled_from([0, 1, 7, 10_000]), st.binary(max_size=4))
def test_bytes_changed_or_cut(read, saved, place, cut, added):
    content = as_json(ORIGINALS[read]).encode()
    start = place % len(content)
    check_reading(read, saved(content[:start] + added + content[start + cut :]))


@either_reader
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_again_on_windows_reads_the_same(read, saved, encoding):
    text = json.dumps(json.loads(as_json(ORIGINALS[read])), indent=2, ensure_ascii=False)
    assert read(saved(text.replace("\n", "\r\n").encode(encoding))) == ORIGINALS[read]


@either_reader
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not JSON at line 1"),
        ("[]", "Expected `object`"),
        ('{"schema": 2}', "upgrade mctscheck"),
        ('{"rule": 1, "rule": 2}', "stands twice"),
        ('{"seed": NaN}', "not a finite number"),
        ('{"seed": 1e999}', "not a finite number"),
        (b'{"rule": "\xe9"}', "save the file as UTF-8"),
        pytest.param("[" * 201 + "]" * 201, "more than 200 levels", id="nested"),
        pytest.param("[" * 1_000_000, "more than 200 levels", id="nested beyond the stack"),
        pytest.param("," * (jsonfile.MAX_PARTS + 1), "more than 8,000,000 commas", id="crowded"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(read, saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(content))


@either_reader
def test_an_oversized_file_is_refused_unparsed(read, saved):
    path = saved("")
    with path.open("wb") as file:
        file.truncate(jsonfile.MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than 64 MiB"):
        read(path)


def test_a_report_with_a_rule_twice_is_refused(saved):
    with pytest.raises(InputError, match=r"'a\.b' twice"):
        read_report(saved(as_json(report(rule("a.b"), failure("a.b")))))


def test_a_case_has_no_place_for_code(saved):
    data = json.loads(as_json(ORIGINALS[read_case])) | {"engine": "os:abort"}
    with pytest.raises(InputError, match="unknown field `engine`"):
        read_case(saved(json.dumps(data)))


def test_the_first_versions_report_still_opens():
    sample = SAMPLES / "report-1.json"
    old = read_report(sample)
    assert (old.verdict, old.fix_first) == ("fail", "play.opponent")
    assert agrees(msgspec.to_builtins(old), json.loads(sample.read_bytes()))
    assert "play.opponent" in on_screen(matrix.show, compare([old], [""]))
    jsonschema.validate(json.loads(sample.read_bytes()), json.loads(report_schema()))


@pytest.mark.parametrize(("name", "is_live"), [("case-1.json", False), ("live-case-1.json", True)])
def test_the_first_versions_cases_still_open(name, is_live):
    case = read_case(SAMPLES / name)
    assert bool(case.steps) == is_live
    assert agrees(msgspec.to_builtins(case), json.loads((SAMPLES / name).read_bytes()))
