"""What the packages print or write cites nothing that only a checkout has."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = [
    "spec/mctscheck_spec",
    "oracle/mctscheck_oracle",
    "engine/mctscheck_engine",
    "suite/mctscheck",
]
CHECKOUT_ONLY = re.compile(
    r"\b(?:docs|spec|reports|examples|tests|scripts|benchmarks)/\S*|README|CHANGELOG"
    + "".join(rf"|\b{re.escape(page.name)}" for page in ROOT.glob("docs/*.md"))
)


def texts(file):
    """All of a data file or a starter. Of other code, the strings and the commands' help."""
    source = file.read_text("utf-8")
    if file.suffix != ".py" or file.name.startswith("starter"):
        return [source]
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return [
        node.value
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if file.parent.name == "cli" or node not in docstrings
    ]


@pytest.mark.parametrize("package", PACKAGES)
def test_no_message_cites_the_checkout(package):
    files = [f for f in (ROOT / package).rglob("*") if f.suffix in (".py", ".toml", ".html")]
    assert files
    cited = [(f.name, hit) for f in files for t in texts(f) for hit in CHECKOUT_ONLY.findall(t)]
    assert cited == []
