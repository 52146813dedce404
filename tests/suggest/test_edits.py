"""The kinds of edit: each mistake's undoing is among the candidates, and no text else changes."""

import random
import runpy
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from mctscheck.suggest.candidates import candidates
from mctscheck.suggest.diff import unified
from mctscheck.suggest.messages import Traced
from mctscheck.suggest.scope import Project
from mctscheck.suggest.source import SourceFile
from mctscheck.suggest.tracing import Tracer
from mctscheck_spec.build import from_sketch

SOUND = """\
import math


class Node:
    def __init__(self, state, parent=None):
        self.state, self.parent = state, parent
        self.children = {}
        self.visits = 0
        self.wins = 0.0

    def score(self):
        return self.wins / self.visits + math.sqrt(math.log(self.parent.visits) / self.visits)


def search(game, state, rng):
    root = Node(state)
    for _ in range(9):
        node = root
        untried = list(game.actions(node.state))
        while node.children and len(node.children) == len(untried):
            node = max(node.children.values(), key=Node.score)
            untried = list(game.actions(node.state))
        if untried:
            action = untried[len(node.children)]
            child = Node(game.apply(node.state, action), parent=node)
            node.children[action] = child
            node = child
        state = node.state
        while game.actions(state):
            state = game.apply(state, rng.choice(game.actions(state)))
        value = -game.player(node.state) * game.payoff(state)
        while node is not None:
            node.visits += 1
            if value > 0:
                node.wins += 1
            elif value == 0:
                node.wins += 0.5
            value = -value
            node = node.parent
"""
MISTAKES = {
    "max for min": ("node = max(", "node = min("),
    "a lost negation": ("value = -game", "value = game"),
    "an extra negation": ("return self.wins", "return -self.wins"),
    "a lost factor": ("-game.player(node.state) * ", ""),
    "the wrong attribute": ("log(self.parent.visits)", "log(self.visits)"),
    "the wrong variable": ("state = node.state", "state = root.state"),
    "the wrong constant": ("+= 0.5", "+= 1.0"),
    "the wrong operator": ("self.wins / self", "self.wins // self"),
    "a total for a mean": ("self.wins / self.visits", "self.wins"),
    "a lost function": ("math.log(self.parent.visits)", "self.parent.visits"),
    "an early parenthesis": (") / self.visits)", ")) / self.visits"),
    "a lost argument": (", parent=node", ""),
    "a lost flip": ("            value = -value\n", ""),
    "a lost step": ("            node = child\n", ""),
    "a lost child": ("            node.children[action] = child\n", ""),
    "a lost draw": ("            elif value == 0:\n                node.wins += 0.5\n", ""),
    "a line commented out": ("value = -value", "# value = -value"),
    "an extra statement": ("            value = -value\n", "            value = -value\n" * 2),
    "= for +=": ("node.visits += 1", "node.visits = 1"),
    "if for while": ("while node is", "if node is"),
    "a loop that stops short": ("while node is", "while node.parent is"),
    "the wrong block": ("            value = -value\n", "                value = -value\n"),
}
SAVED_AS = {
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Latin-1": lambda text: f"# coding: latin-1\n# é\n{text}".encode("latin-1"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "wide characters": lambda text: text.replace("value", "値").replace("node", "nœud").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "a form feed": lambda text: text.replace("\n\n\n", "\n\f\n# \u2028\n").encode(),
}


def edits_of(source, folder):
    path = folder / "engine.py"
    path.write_bytes(source)
    search, tracer = runpy.run_path(str(path))["search"], Tracer({str(path): str(path)})
    game = from_sketch([[[1, -1], [0, 1]], [[0, 0], [-1, 1]]])
    with tracer.watching():
        try:
            search(game, game.start, random.Random(0))
        except ArithmeticError, AttributeError, ValueError:
            assert tracer.hits
    traced = Traced(tracer.hits, set(), set(), [], set(), set(), tracer.names, set())
    everywhere = SimpleNamespace(blames_the_game=False, cost=lambda scope, line: 0.0)
    return (
        each.edited for each in candidates(Project([SourceFile(str(path))], traced), everywhere)
    )


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_can_be_undone(mistake, tmp_path):
    right, wrong = MISTAKES[mistake]
    assert right in SOUND
    assert SOUND.encode() in edits_of(SOUND.replace(right, wrong).encode(), tmp_path)


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("mistake", ["a lost flip", "max for min"])
def test_a_file_stays_as_it_was_saved(way, mistake, tmp_path):
    save = SAVED_AS[way]
    assert save(SOUND) in edits_of(save(SOUND.replace(*MISTAKES[mistake])), tmp_path)


def test_numbers_may_be_spelt_in_any_way(tmp_path):
    source = SOUND.replace("range(9)", "range(0b1001 + 0XF * 0 + 1_0 - 0o12)")
    assert source.encode() in edits_of(source.replace("= max", "= min").encode(), tmp_path)


@pytest.mark.skipif(not shutil.which("git"), reason="there is no git")
@pytest.mark.parametrize("way", SAVED_AS)
def test_git_applies_the_diff_in_a_subfolder_of_a_repository(way, tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    name, here = Path("my engine/é.py"), tmp_path / "below"
    (here / name).parent.mkdir(parents=True)
    old, new = SAVED_AS[way](SOUND.replace("node.parent\n", "None\n")), SAVED_AS[way](SOUND)
    (here / name).write_bytes(old)
    command = ["git", "-c", "core.autocrlf=false", "apply"]
    subprocess.run(command, input=unified(name, old, new), cwd=here, check=True)
    assert (here / name).read_bytes() == new
