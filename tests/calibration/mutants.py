"""cosmic-ray's mutants of the example engines, judged only by `mctscheck check --strict`."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from calibration.common import HANG_TIMEOUT, ROOT, page, share, table
from mctscheck_spec.rules import RULES

ENGINES = {"plain_uct.py": "search", "live_uct.py": "Engine"}
# Most mutants break one of these, and a check of a few rules takes a third of the time.
_FIRST = ("tree.counts", "tree.values", "select.formula", "move.final")


class Mutant(NamedTuple):
    file: str
    line: str
    """The mutated line."""
    rule: str | None
    """What the check said to fix first: "" if the engine did not load, None if it passed."""


def measure(jobs):
    with ThreadPoolExecutor(jobs) as threads:
        mutants = [mutant for found in threads.map(_mutants_of, ENGINES) for mutant in found]
    return summarise(mutants)


def summarise(mutants):
    reasons = tomllib.loads(Path(__file__).with_name("equivalent_mutants.toml").read_text())
    survivors = Counter((m.file, m.line) for m in mutants if m.rule is None)
    rows = []
    for file in ENGINES:
        own = [mutant for mutant in mutants if mutant.file == file]
        real = [m for m in own if m.rule is not None or m.line not in reasons[file]]
        rows.append(
            [
                f"examples/{file}",
                share(m.rule is not None for m in own),
                share(m.rule is not None for m in real),
                share(m.rule == "" or bool(m.rule and RULES[m.rule].level == "must") for m in real),
            ]
        )
    listed = [
        [file, f"`{line}`", reasons[file].get(line, "**A gap.**")]
        for file, line in sorted(survivors)
    ]
    text = page(
        "Mechanical mutants",
        "mutants",
        table(
            ["Engine", "Killed, of all", "Of the non-equivalent", "The same, without --strict"],
            rows,
        ),
        "The survivors, with the reason why each is equivalent. These labels are model-labelled.",
        table(["File", "Mutated line", "Reason"], listed),
    )
    return text, all(line in reasons[file] for file, line in survivors)


def _mutants_of(file):
    check = [sys.executable, "-m", "mctscheck", "check", f"{file}:{ENGINES[file]}", "--jobs=1"]
    check += [f"--timeout={HANG_TIMEOUT}", "--memory=1024"]
    first = shlex.join([*check, *(f"--only={rule}" for rule in _FIRST)])
    judge = shlex.join(["sh", "-c", f"{first} && {shlex.join([*check, '--strict'])}"])
    with tempfile.TemporaryDirectory() as folder:
        for each in ENGINES:
            shutil.copy(ROOT / "examples" / each, folder)
        Path(folder, "ray.toml").write_text(
            f'[cosmic-ray]\nmodule-path = "{file}"\ntimeout = 600.0\nexcluded-modules = []\n'
            f'test-command = {json.dumps(judge)}\n[cosmic-ray.distributor]\nname = "local"\n'
        )

        def ray(*arguments):
            command = [Path(sys.executable).with_name("cosmic-ray"), *arguments]
            return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout

        ray("baseline", "ray.toml")
        ray("init", "ray.toml", "session.sqlite")
        ray("exec", "ray.toml", "session.sqlite")
        results = [json.loads(line)[1] for line in ray("dump", "session.sqlite").splitlines()]
    mutants = [_read(file, result) for result in results]
    print(*mutants, sep="\n", flush=True)
    return mutants


def _read(file, result):
    added = re.findall(r"^\+(?!\+\+)(.*)", result["diff"], re.MULTILINE)
    removed = re.findall(r"^-(?!--)(.*)", result["diff"], re.MULTILINE)
    line = added[0].strip() if added else f"(without {''.join(removed).strip()})"
    if result["test_outcome"] == "survived":
        return Mutant(file, line.split("  #")[0], None)
    rule = re.search(r"Fix first: (\S+)", result["output"])
    return Mutant(file, line, rule[1] if rule else "")
