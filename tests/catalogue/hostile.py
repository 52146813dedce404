"""Engines that do worse than play badly."""

import ctypes
import itertools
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


def hangs_in_native_code(game, state, iterations, seed):
    return sum(itertools.repeat(0))  # No other Python thread can run meanwhile.


def exits(game, state, iterations, seed):
    print("giving up", flush=True)
    os._exit(3)


def calls_exit(game, state, iterations, seed):
    sys.exit(0)


def segfaults(game, state, iterations, seed):
    return ctypes.c_int.from_address(8).value


def aborts(game, state, iterations, seed):
    os.abort()


def segfaults_at_the_end(game, state, iterations, seed):
    return (sound if game.actions(state) else segfaults)(game, state, iterations, seed)


def floods_for_ever(game, state, iterations, seed):
    while True:
        print("\x1b[2J" * 1000)


def chatters(game, state, iterations, seed):
    print("\u265e" * 100_000)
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


def start_a_helper():
    """Leaves this process's id and its helper's in the file `pids`."""
    waits = "import threading; threading.Event().wait()"
    helper = subprocess.Popen([sys.executable, "-c", waits])
    Path("draft").write_text(f"{os.getpid()} {helper.pid}")
    Path("draft").replace("pids")


def starts_a_helper(game, state, iterations, seed):
    start_a_helper()
    threading.Event().wait()


def abandons_a_helper(game, state, iterations, seed):
    start_a_helper()
    os._exit(3)
