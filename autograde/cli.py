"""The `autograde` command. It only parses and prints; imports wait, so that --help is quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from autograde.errors import UserError

app = typer.Typer(
    help="Grade the course's notebooks, from the LMS download to the LMS upload.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.callback()
def main() -> None:
    pass


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None


@app.command()
@one_line_errors()
def build(
    lessons: Annotated[
        list[str] | None, typer.Argument(help="All of them, if none is named.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Run unchanged lessons too.")] = False,
) -> None:
    """Derive the notebooks from the lesson texts, the reference and the exercises."""
    from autograde.build import build

    written = build(lessons or [], force)
    for path in written:
        typer.echo(f"Wrote {path}")
    if not written:
        typer.echo("Everything is up to date.")
