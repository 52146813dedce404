"""Reports as HTML: one file each, with no script and nothing to fetch."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from mctscheck.reports import outline, picture, plot
from mctscheck.reports.records import Report
from mctscheck.text import counted, printable


def render(report: Report) -> str:
    return fill("report.html", report=report, parts=outline.Outline(report))


def fill(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def _harmless(value: object) -> object:
    """Escaping leaves control characters alone. A macro's output has been through here."""
    return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


_TEMPLATES = Environment(
    loader=PackageLoader("mctscheck.reports"),
    autoescape=True,
    finalize=_harmless,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals.update(outline=outline, picture=picture, plot=plot, counted=counted)
