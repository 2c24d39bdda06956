"""The `inkblit` command. Each subcommand is one module and one line here.

Importing Numba takes most of a second, so a subcommand's module reaches it only while the command runs.
"""

import atexit
import gc
from importlib import metadata
from typing import Annotated

import typer

from inkblit.cli import accuracy, blend, convert, explain, modes, warm
from inkblit.cli.sheet.command import sheet
from inkblit.cli.terminal import Commands

app = typer.Typer(cls=Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(blend.blend)
app.command()(convert.convert)
app.command()(explain.explain)
app.command()(modes.modes)
app.command()(sheet)
app.command()(warm.warm)
app.add_typer(accuracy.app, name="accuracy")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"inkblit {metadata.version('inkblit')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Blend pictures with the exact rounding of the engine you name."""
    atexit.register(gc.freeze)  # or Python spends a third of a second collecting Numba as it exits
