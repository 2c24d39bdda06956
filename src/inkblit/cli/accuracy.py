"""`inkblit accuracy`."""

import typer

app = typer.Typer(no_args_is_help=True, help="Measure a blend's error, check your own, or name an unknown one.")
