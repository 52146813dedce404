"""`mctscheck suggest`, as a user runs it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLAIN = (ROOT / "examples/plain_uct.py").read_text("utf-8")
RIGHT, WRONG = "math.log(self.visits)", "math.log(child.visits)"


def faulty(right=RIGHT, wrong=WRONG, source=PLAIN):
    assert right in source
    return source.replace(right, wrong)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def apply(patch, folder):
    if not shutil.which("git"):
        pytest.skip("there is no git to apply the patch")
    command = ["git", "-c", "core.autocrlf=false", "apply"]
    subprocess.run(command, input=patch, cwd=folder, check=True)


@pytest.mark.slow
def test_it_mends_a_neighbouring_file_and_keeps_its_bytes(tmp_path, run_cli):
    def saved(source):
        return f"# coding: latin-1\n# Größe\n{source}".replace("\n", "\r\n").encode("latin-1")

    folder = tmp_path / "my engine"
    folder.mkdir()
    (folder / "uct.py").write_bytes(saved(faulty()))
    (folder / "glue.py").write_text("from uct import search\n")
    before = contents(tmp_path)
    done = run_cli("suggest", "my engine/glue.py:search", encoding=None)
    assert done.returncode == 0, done.stderr
    assert contents(tmp_path) == before
    apply(done.stdout, tmp_path)
    assert (folder / "uct.py").read_bytes() == saved(PLAIN)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("sign * child.total", "child.total"),
        ("        node.visits += 1\n", ""),
        ("        node.total += outcome", "    node.total += outcome"),
        ("state = game.apply(state, rng", "game.apply(state, rng"),
    ],
    ids=["a lost factor", "a lost statement", "the wrong block", "an endless loop"],
)
def test_the_patch_restores_the_engine(tmp_path, run_cli, right, wrong):
    (tmp_path / "uct.py").write_bytes(faulty(right, wrong).encode())
    done = run_cli("suggest", "uct.py", "--time-limit", 300, encoding=None)
    assert done.returncode == 0, done.stderr
    apply(done.stdout, tmp_path)
    assert sorted((tmp_path / "uct.py").read_text("utf-8").split("\n")) == sorted(PLAIN.split("\n"))


@pytest.mark.slow
def test_with_two_mistakes_it_gives_up_in_time_and_names_lines(tmp_path, run_cli):
    (tmp_path / "uct.py").write_text(faulty("visits).action", "action).action", faulty()))
    done = run_cli("suggest", "uct.py", "--time-limit", 20, "--jobs", 1)
    assert (done.returncode, done.stdout) == (1, "")
    assert "No patch within the time limit" in done.stderr
    assert "uct.py:37: bonus = C * math.sqrt(math.log(child.visits)" in done.stderr
    assert "edits tried, after" in done.stderr


@pytest.mark.slow
def test_a_sound_engine_has_nothing_to_mend(run_cli):
    done = run_cli("suggest", ROOT / "examples/plain_uct.py")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Nothing to mend" in done.stderr


def test_an_engine_that_does_not_load_is_an_error(tmp_path, run_cli):
    (tmp_path / "uct.py").write_text("def search(:\n")
    done = run_cli("suggest", "uct.py")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Mend the syntax in uct.py, line 1" in done.stderr


def test_check_mentions_it_only_after_a_failure(tmp_path, run_cli):
    (tmp_path / "uct.py").write_text(faulty("node.total += outcome", "node.total = outcome"))
    failed = run_cli("check", "uct.py", "--only", "tree.values", "--seed", 3)
    assert "To search for a patch: mctscheck suggest uct.py --seed 3\n" in failed.stdout
    passed = run_cli("check", ROOT / "examples/plain_uct.py", "--only", "tree.counts")
    assert (passed.returncode, "mctscheck suggest" in passed.stdout) == (0, False)


def test_a_check_and_a_screen_do_not_import_the_editing_library():
    modules = "mctscheck.cli, mctscheck.cli.checking, mctscheck.suggest.screen"
    script = f"import sys, {modules}; sys.exit('libcst' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
