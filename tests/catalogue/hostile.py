"""Engines that do worse than play badly."""

import ctypes
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from catalogue.bases.uct import Uct
from mctscheck import Node, Result


def sound(game, state, iterations, seed):
    return Uct(game, state, seed).search(iterations)


def hangs(game, state, iterations, seed):
    while True:
        pass


def exits(game, state, iterations, seed):
    print("giving up", flush=True)
    os._exit(3)


def calls_exit(game, state, iterations, seed):
    sys.exit(0)


def segfaults(game, state, iterations, seed):
    ctypes.string_at(0)


def segfaults_at_the_end(game, state, iterations, seed):
    return sound(game, state, iterations, seed) if game.actions(state) else ctypes.string_at(0)


def floods_for_ever(game, state, iterations, seed):
    while True:
        print("\x1b[2J" * 1000)


def chatters(game, state, iterations, seed):
    print("x" * 100_000)
    os.write(2, b"\xff" * 1000)
    return sound(game, state, iterations, seed)


def eats_memory(game, state, iterations, seed):
    held = []
    while True:
        held.append(b"x" * 10**6)


def reads_input(game, state, iterations, seed):
    return int(input())


def is_slow(game, state, iterations, seed):
    """Its largest searches take longer than the time-out that the test gives it."""
    time.sleep(iterations / 1000)
    return sound(game, state, iterations, seed)


def raises(game, state, iterations, seed):
    return game.actions(state)[0] // 0


def returns_text(game, state, iterations, seed):
    return "left"


def returns_a_pair(game, state, iterations, seed):
    return game.actions(state)[0], None


def returns_nan(game, state, iterations, seed):
    result = sound(game, state, iterations, seed)
    for child in result.tree.children:
        child.w = float("nan")
    return result


def returns_a_cycle(game, state, iterations, seed):
    root = Node(game.actions(state)[0], iterations, 0, [])
    root.children.append(root)
    return Result(root.action, root)


def returns_its_own_nodes(game, state, iterations, seed):
    return Result(game.actions(state)[0], Uct(game, state, seed).root)


def starts_a_helper(game, state, iterations, seed):
    """Says its own and its helper's process ids into a named pipe, and then blocks."""
    waits = "import threading; threading.Event().wait()"
    helper = subprocess.Popen([sys.executable, "-c", waits])
    Path("pids").write_text(f"{os.getpid()} {helper.pid}")
    threading.Event().wait()
