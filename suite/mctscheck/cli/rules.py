"""`mctscheck rules`"""

import click


@click.command()
@click.argument("globs", nargs=-1, metavar="[GLOB]...")
@click.option(
    "--details", is_flag=True, help="Add each rule's theorems, known causes and checking code."
)
@click.option("--markdown", is_flag=True, help="Print the specification as Markdown.")
def rules(globs: tuple[str, ...], details: bool, markdown: bool) -> None:
    """List the rules that an engine is checked against.

    GLOB picks rules by id, as in 'tree.*'. A single rule is explained, with an example of the
    mistake and what your engine needs for the rule to be checked.
    """
    from mctscheck.reports import specification

    chosen = specification.select(globs)
    if markdown:
        click.echo(specification.as_markdown(chosen), nl=False)
    else:
        specification.show(chosen, details=details)
