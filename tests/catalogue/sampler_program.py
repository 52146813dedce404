"""One of the catalogue's samplers as a program: `python sampler_program.py MODULE:NAME`."""

import json
import sys
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from mctscheck.adapters.watched import WatchedGame
from mctscheck_spec.table import Table

sys.path[0] = str(Path(__file__).parents[1])
search = resolve_name(sys.argv[1])


def listed(root):
    nodes, rows = [root], []
    for node in nodes:
        places = range(len(nodes), len(nodes) + len(node.children))
        rows.append({"action": node.action, "n": node.n, "w": node.w, "children": list(places)})
        nodes += node.children
    return rows


declared = msgspec.to_builtins(search.mctscheck_declarations)
print(json.dumps({"protocol": 1, "declarations": declared}), flush=True)
for request in map(json.loads, sys.stdin):
    if "game" in request:
        game = WatchedGame(msgspec.convert(request["game"], Table))
    try:
        found = search(game, request["state"], request["iterations"], request["seed"])
        reply = {"tree": listed(found.tree), "line": found.line, "value": found.value}
        reply["action"] = found.action
    except IndexError as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
