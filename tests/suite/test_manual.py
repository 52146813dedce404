"""The manual's examples run as they stand, and its links lead somewhere."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from calibration.common import ROOT, examine

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("reports/README.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def folder(tmp_path):
    for name in ("plain_uct.py", "own_board.py"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readmes_failure_is_what_the_command_prints(run_cli):
    printed = run_cli("check", ROOT / "examples/cooperative.py", "--only", "play.opponent").stdout
    assert " ".join(blocks("README.md", "text")[0].split()) in " ".join(printed.split())


def test_the_table_in_the_manual_is_the_example():
    example = json.loads((ROOT / "examples/gamble.json").read_text("utf-8"))
    assert json.loads(blocks("docs/named-game.md", "json")[0]) == example


@pytest.mark.slow
@pytest.mark.parametrize("source", blocks("docs/adapters.md", "python"), ids=["any", "one game"])
def test_an_adapter_of_the_manual_passes(folder, source):
    (folder / "mine.py").write_text(source)
    assert examine(str(folder / "mine.py")).verdict == "pass"


def test_the_readmes_adapter_passes(folder):
    (folder / "mine.py").write_text(blocks("README.md", "python")[0])
    report = examine(str(folder / "mine.py"), only=["game.*", "tree.values", "play.win"])
    assert {result.status for result in report.rules} == {"pass"}


def test_the_planner_of_the_manual_passes(folder):
    (folder / "mine.py").write_text(blocks("docs/planners.md", "python")[0])
    report = examine(str(folder / "mine.py"), only=["reward.*", "plan.*", "solo.*", "select.*"])
    judged = {result.id for result in report.rules if result.status == "pass"}
    assert report.verdict == "pass"
    assert {"reward.backup", "plan.discount", "solo.deepens", "select.formula"} <= judged


@pytest.mark.slow
def test_the_guides_run_from_top_to_bottom(folder, run_cli):
    (folder / "race.py").write_text(blocks("docs/named-game.md", "python")[0])
    commands = "".join(blocks("docs/checking.md", "sh") + blocks("docs/named-game.md", "sh"))
    recipe = re.findall(r"run: (mctscheck .*)", blocks("docs/checking.md", "yaml")[0])
    for line in commands.splitlines() + recipe:
        done = run_cli(*shlex.split(line)[1:])
        assert done.returncode == 0, (line, done.stdout, done.stderr)
    script, test = blocks("docs/checking.md", "python")
    (folder / "test_mine.py").write_text(test)
    for arguments in (["-c", script], ["-m", "pytest", "-q", "test_mine.py"]):
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "strict"),
    [
        ("plain_uct.py", True),
        ("live_uct.py:Engine", True),
        ("alphazero.py", False),
        ("own_board.py", False),
        ("othello.py", True),
    ],
)
def test_an_example_engine_passes(engine, strict):
    assert examine(f"{ROOT}/examples/{engine}", strict=strict).verdict == "pass"
