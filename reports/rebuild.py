"""Rebuild the published reports, or with --check fail if their verdicts are out of date.

Run it with the Python that scripts/setup-peers has set up. `mcts` 1.0.4 runs in
.venv-old-mcts, which holds mctscheck and examples/requirements-old-mcts.txt.
"""

import argparse
import base64
import difflib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mctscheck.reports import files, markdown, matrix, page
from mctscheck.reports.comparison import Column, Comparison
from mctscheck.reports.records import Report

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
OLD_PYTHON = ROOT / ".venv-old-mcts" / "bin" / "python"


class Engine(NamedTuple):
    label: str
    adapter: str | None
    """In examples/. None is the reference engine."""
    fails_first: str | None = None
    """None for an engine that must pass, with nothing waived."""
    python: Path = Path(sys.executable)


REFERENCE = Engine("mctscheck reference", None)
OLD_MCTS = Engine("mcts 1.0.4", "old_mcts_adapter.py:search", "play.opponent", OLD_PYTHON)
ENGINES = (
    REFERENCE,
    Engine("OpenSpiel C++", "open_spiel_adapter.py:cpp"),
    Engine("OpenSpiel C++ solver", "open_spiel_adapter.py:cpp_solver"),
    Engine("OpenSpiel Python", "open_spiel_adapter.py:python"),
    Engine("OpenSpiel Python solver", "open_spiel_adapter.py:python_solver"),
    Engine("OpenSpiel ISMCTS", "open_spiel_adapter.py:ismcts"),
    Engine("monte-carlo-tree-search", "mcts_adapter.py:search"),
    Engine("mctx MuZero", "mctx_adapter.py:muzero"),
    Engine("mctx MuZero with rewards", "mctx_adapter.py:planner"),
    Engine("mctx Gumbel", "mctx_adapter.py:gumbel"),
    Engine("gymcts 1.5.1", "gymcts_adapter.py:search", "env.copies"),
    Engine("treequest 0.3.3", "treequest_adapter.py:stepwise"),
    Engine("llm-reasoners 1.0.2", "reasoners_adapter.py:max_reward"),
    Engine("llm-reasoners follow_max", "reasoners_adapter.py:follow_max", "sample.line"),
    OLD_MCTS,
)


def check(engine: Engine, scratch: Path) -> Report:
    """Run beside a copy of examples/, so that the report's commands hold no local path."""
    target = [f"examples/{engine.adapter}"] if engine.adapter else []
    command = [str(engine.python), "-m", "mctscheck", "check", *target, "--report", "out"]
    shutil.rmtree(scratch / "out", ignore_errors=True)
    run = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
    if run.returncode not in (0, 1) or not (scratch / "out" / "report.json").exists():
        sys.exit(f"{engine.label} could not be checked:\n{run.stdout}{run.stderr}")
    report = files.read_report(scratch / "out")
    print(f"{engine.label}: {report.verdict} in {report.run.seconds:.0f} s", flush=True)
    return report


def surprises(engine: Engine, report: Report) -> Iterator[str]:
    expected = "fail" if engine.fails_first else "pass"
    if (report.verdict, report.fix_first) != (expected, engine.fails_first):
        wanted = f"fail on {engine.fails_first} first" if engine.fails_first else "pass"
        yield f"{engine.label} should {wanted}, but: {report.message}"
        yield from (f"  {r.id}: {r.message}" for r in report.rules if r.status == "fail")
    alone = report.declared.get("players") == "1"
    if not alone and any(r.id == "play.opponent" and r.status == "skip" for r in report.rules):
        yield f"{engine.label} was not judged against an opponent"
    if not report.complete:
        yield f"{engine.label}: the run is incomplete"
    yield from (f"{engine.label} waives {r.id}" for r in report.rules if r.waiver is not None)


def pages(reports: dict[Engine, Report]) -> dict[str, str]:
    columns = [Column(engine.label, report) for engine, report in reports.items()]
    compared = Comparison(columns, before_and_after=False)
    return {
        "matrix.md": matrix.as_markdown(compared),
        "matrix.html": matrix.as_html(compared),
        "reference.json": files.as_json(reports[REFERENCE], indent=1),
        "reference.md": markdown.render(reports[REFERENCE]),
        "reference.html": page.render(reports[REFERENCE]),
        "mcts-1.0.4.html": page.render(reports[OLD_MCTS]),
    }


def local_paths(texts: dict[str, str], scratch: Path) -> Iterator[str]:
    for name, text in texts.items():
        for folder in (ROOT, scratch, sys.prefix, sys.base_prefix):
            if f"{folder}/" in text:
                yield f"{name} would hold the local path {folder}"


def out_of_date(matrix_text: str, reference: Report) -> Iterator[str]:
    """The matrix holds every rule's result, and nothing that varies from run to run."""
    published = (HERE / "matrix.md").read_text("utf-8").splitlines()
    yield from difflib.unified_diff(
        published, matrix_text.splitlines(), "published matrix.md", "now", n=0, lineterm=""
    )
    if files.read_report(HERE / "reference.json").theorems != reference.theorems:
        yield "reference.json lists other theorems than those proved now"


def photograph(source: Path, target: Path) -> None:
    """The verdict and the first failure, as a browser shows them."""
    sys.path.append(str(ROOT / "tests"))
    from reports.browser import launch, visit

    with launch() as browser:
        visit(browser, source, width=860)
        browser.execute_script(
            "document.querySelectorAll('main > :nth-child(n+3)').forEach(each => each.remove());"
            "document.querySelector('main').style.paddingBottom = '1px'"
        )
        height = browser.find_element("tag name", "main").size["height"]
        clip = {"x": 0, "y": 0, "width": 860, "height": height, "scale": 1}
        shot = browser.execute_cdp_cmd(
            "Page.captureScreenshot", {"clip": clip, "captureBeyondViewport": True}
        )
    target.write_bytes(base64.b64decode(shot["data"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    only_check = parser.parse_args().check
    if not OLD_PYTHON.exists():
        sys.exit(f"{OLD_PYTHON} is missing: reports/README.md says how to make it")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        shutil.copytree(ROOT / "examples", scratch / "examples")
        reports = {engine: check(engine, scratch) for engine in ENGINES}
    texts = pages(reports)
    problems = [line for engine, report in reports.items() for line in surprises(engine, report)]
    problems += local_paths(texts, scratch)
    if not only_check:
        for name, text in texts.items():
            files.write_text(HERE / name, text)
        photograph(HERE / "mcts-1.0.4.html", HERE / "failure.png")
    elif stale := list(out_of_date(texts["matrix.md"], reports[REFERENCE])):
        problems += [*stale, "The published reports are out of date: run reports/rebuild.py"]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
