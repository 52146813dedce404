"""`mctscheck rules`"""

import click


@click.command()
@click.argument("globs", nargs=-1, metavar="[GLOB]...")
@click.option("--markdown", is_flag=True, help="Print the specification as Markdown.")
def rules(globs: tuple[str, ...], markdown: bool) -> None:
    """List the rules that an engine is checked against.

    GLOB picks rules by id, as in 'tree.*'. A single rule is shown with its needs and theorems.
    """
    from mctscheck.reports import specification

    chosen = specification.select(globs)
    if markdown:
        click.echo(specification.as_markdown(chosen), nl=False)
    else:
        specification.show(chosen)
