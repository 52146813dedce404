"""A sound engine as a program, for systems that have neither node nor a C++ compiler."""

import json
import sys
from pathlib import Path

import msgspec

from mctscheck_spec.table import Table

sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))
from plain_uct import search

print(json.dumps({"protocol": 1}), flush=True)
for request in map(json.loads, sys.stdin):
    if "game" in request:
        game = msgspec.convert(request["game"], Table)
    result = search(game, request["state"], request["iterations"], request["seed"])
    print(json.dumps({"action": result.action}), flush=True)
