"""Reports made up for the renderers' tests."""

from io import StringIO

from msgspec.structs import replace
from rich.console import Console

from mctscheck.cases import Case, Position, Search
from mctscheck.reports.records import (
    Convergence,
    Drawn,
    Finding,
    Proof,
    Rate,
    Report,
    RuleResult,
    Run,
)
from mctscheck_spec.build import from_sketch

TRAP = Drawn(
    None,
    "you",
    0,
    7500,
    "7300",
    children=(
        Drawn(
            1,
            "opponent",
            -1,
            7431,
            "7394",
            marked=True,
            children=(Drawn(2, "end", 1, 7412, "7412"), Drawn(5, "end", -1, 18, "-18")),
        ),
        Drawn(4, "end", 0, 69, "0"),
    ),
)


def rule(id, status="pass", message="", **fields):
    return replace(RuleResult(id, "must", status, 12, message, f"Statement of {id}."), **fields)


def failure(id, summary="Chose 1 in 12 of 12 seeds.", follows=None, **fields):
    case = Case(id, (Search(Position(from_sketch([[1, -1], 0])), 7500, 3),))
    finding = replace(Finding(summary, picture=TRAP, case=case), **fields)
    return rule(id, "fail", summary, finding=finding, follows=follows)


def report(*rules, **fields):
    failed = [result.id for result in rules if result.status == "fail"]
    plain = Report(
        verdict="fail" if failed else "pass",
        engine="mine.py:search",
        complete=True,
        message="It does not conform." if failed else "It conforms.",
        fix_first=failed[0] if failed else None,
        rules=rules,
        declared={},
        inferred={},
        run=Run("mctscheck check mine.py:search", 0, "full", False, {"python": "3.11"}, 2.5),
    )
    return replace(plain, **fields)


def saying(text):
    """A report with `text` in every place that takes text."""
    rates = (Rate(10, 5, 20), Rate(100, 20, 20))
    picture = replace(TRAP, w=text)
    words = {"evidence": (text,), "cause": text, "steps": (text,), "replay": text}
    return report(
        failure(text, text, picture=picture, **words),
        failure(f"follower {text}", text, follows=text),
        rule("c.warned", "warn", text, finding=Finding(text, **words), statement=text),
        rule("d.skipped", "skip", text),
        rule("e.blocked", "error", text, follows=text),
        rule("f.waived", "warn", text, waiver=text),
        rule("g.passed", effects={text: 3}, theorems=(text,)),
        engine=text,
        message=text,
        declared={text: text},
        inferred={text: text},
        convergence=(Convergence(text, rates, rates, text),),
        theorems=(Proof(text, "unknown", False, 1, text),),
        run=Run(text, 0, text, True, {text: text}, 1.0),
    )


HOSTILE = {
    "html": '"><script>alert(1)</script><img src=x onerror=alert(1)></pre></style>&amp;',
    "markdown": "**b** _i_ [a](http://x.test) ![i](x) `c` | d ~~s~~ <b> www.x.test \\* &lt;",
    "blocks": "one\n# heading\n```\n- item\n\n    code\n> quote\n---",
    "openings": "1. one",
    "bullet": "- one",
    "escapes": "\x1b[2J\x1b]8;;http://x.test\x07 \x9b31m [bold red]x[/] [/oops]",
    "controls": "a\x00b\x08c\rd\x0ce\x7f\x85\u2028\u202e\ufffe\uffff",
    "surrogate": "lone \ud800 and \udcff",
    "xml": "]]><failure/><!-- &#0; <?x?>",
    "template": "{{ 7 * 7 }} {% raw %} {0} %s",
    "unicode": "蒙特卡洛 é 🎲",
}


def on_screen(show, *arguments, width=100):
    """What `show` prints to a colourless terminal."""
    console = Console(file=StringIO(), width=width)
    show(*arguments, console=console)
    return console.file.getvalue()
