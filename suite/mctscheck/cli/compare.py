"""`mctscheck compare`"""

from pathlib import Path

import click


@click.command()
@click.argument("reports", nargs=-1, required=True, metavar="REPORT...")
@click.option(
    "--format",
    "form",
    type=click.Choice(["terminal", "markdown", "html"]),
    help="Default: by the ending of --output, otherwise terminal.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this .md or .html file.",
)
@click.option(
    "--changes", is_flag=True, help="Read two reports as before and after, whatever their engines."
)
def compare(reports: tuple[str, ...], form: str | None, output: Path | None, changes: bool) -> None:
    """Set reports side by side, rule by rule.

    Each REPORT is a report.json, or the folder that holds one. Given an earlier and a later run
    of one engine, it also says what broke, what was mended and what is no longer checked.
    """
    from mctscheck.reports import comparison, files, matrix

    if changes and len(reports) != 2:
        raise click.UsageError("--changes takes exactly two reports: the earlier, then the later")
    if output:
        form = form or {".md": "markdown", ".html": "html"}.get(output.suffix.lower())
        if form in (None, "terminal"):
            raise click.UsageError("--output needs a .md or .html file, or --format markdown|html")
    compared = comparison.compare([files.read_report(path) for path in reports], reports, changes)
    if form in (None, "terminal"):
        matrix.show(compared)
        return
    text = matrix.as_html(compared) if form == "html" else matrix.as_markdown(compared)
    if output:
        files.write_text(output, text)
    else:
        click.echo(text.encode(), nl=False)
