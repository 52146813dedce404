"""Whatever an engine calls itself or says, it stays text in every format."""

from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from junitparser import JUnitXml
from markdown_it import MarkdownIt
from reports.made_up import HOSTILE, on_screen, report, rule, saying

from mctscheck.reports import files, junit, markdown, markup, matrix, page, terminal
from mctscheck.reports.comparison import compare
from mctscheck.text import one_line

hostile = pytest.mark.parametrize("text", HOSTILE.values(), ids=HOSTILE)
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def compared(text):
    earlier = report(rule(text), rule("f.waived"), engine=text)
    return compare([earlier, saying(text)], [text, text])


def harmless_twin(text):
    """Text of several lines is set as a block, so the twin has several too."""
    return "plain words\nmore" if "\n" in text else "plain words"


def is_printable(output):
    return output.replace("\n", "").isprintable()


@hostile
@pytest.mark.parametrize(
    "as_html",
    [
        lambda text: page.render(saying(text)),
        lambda text: GITHUB.render(markdown.render(saying(text))),
        lambda text: matrix.as_html(compared(text)),
        lambda text: GITHUB.render(matrix.as_markdown(compared(text))),
    ],
    ids=["html", "markdown", "html matrix", "markdown matrix"],
)
def test_text_adds_no_markup(as_html, text):
    output = as_html(text)
    assert is_printable(output)
    assert Parsed(output).tags == Parsed(as_html(harmless_twin(text))).tags
    assert one_line(text.split("\n")[0]) in Parsed(output).text


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.text("\\`*_[]()<>|&~#!-+=:;.1a \n\t") | st.text())
@example("a_b_ c__d __e__")
def test_markdown_text_reads_back_as_it_was(text):
    parsed = Parsed(GITHUB.render(markup.text(text)))
    assert parsed.text.strip() == one_line(text).strip()
    assert {tag for tag, _ in parsed.tags} <= {"p"}


def test_github_makes_no_link_mention_or_emoji():
    escaped = markup.text("https://x.test www.x.test @someone #1 :tada: $x$")
    assert escaped == r"https\://x.test www\.x.test \@someone \#1 \:tada: \$x\$"


@hostile
def test_the_terminal_gets_no_escape_or_markup(text):
    for output in (
        on_screen(terminal.show, saying(text), width=500),
        on_screen(terminal.show_summary, [saying(text)], width=500),
        on_screen(matrix.show, compared(text), width=500),
        terminal.explain(saying(text).rules[0]),
    ):
        assert is_printable(output)
        assert one_line(text) in output


def test_an_engine_cannot_forge_a_line_of_ours():
    lines = on_screen(terminal.show, saying("x\nPASS     It conforms.")).splitlines()
    assert not [line for line in lines if line.startswith("PASS")]


@hostile
def test_junit_holds_it_as_text(text):
    [suite] = JUnitXml.fromstring(junit.render(saying(text)).encode())
    first, *others = suite
    assert (suite.name, first.name, first.result[0].message) == (one_line(text),) * 3
    assert len(others) == len(saying(text).rules) - 1


@hostile
def test_json_keeps_it_exactly(text, tmp_path):
    files.write_report(saying(text), tmp_path)
    assert is_printable((tmp_path / "report.json").read_text("ascii"))
    assert files.read_report(tmp_path) == saying(text)
