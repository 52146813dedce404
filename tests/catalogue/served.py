"""`served.py MODULE:NAME` serves an engine of the catalogue over the wire, with its tree."""

import json
import sys
from importlib import import_module
from pathlib import Path

import msgspec

from mctscheck.declarations import declarations_of
from mctscheck_spec.table import Table


def listed(root):
    nodes, entries = [root], []
    for node in nodes:
        children = range(len(nodes), len(nodes) + len(node.children))
        entries.append({"action": node.action, "n": node.n, "w": node.w, "children": [*children]})
        nodes += node.children
    return entries


sys.path[0] = str(Path(__file__).parents[1])
module, name = sys.argv[1].split(":")
search = getattr(import_module(module), name)
hello = {"protocol": 1, "declarations": declarations_of(search)}
print(msgspec.json.encode(hello).decode(), flush=True)
for request in map(json.loads, sys.stdin):
    if "game" in request:
        game = msgspec.convert(request["game"], Table)
    if declarations_of(search).discount not in (None, game.discount):
        sys.exit("the game lacks the declared discount")
    result = search(game, request["state"], request["iterations"], request["seed"])
    print(json.dumps({"action": result.action, "tree": listed(result.tree)}), flush=True)
