"""What every command shows besides its result: errors and progress, both on stderr."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.text import Text
from typer.core import TyperGroup

T = TypeVar("T")


class Commands(TyperGroup):
    """Turns the library's complaints about any subcommand's input into one line and exit status 1."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows, Typer would take an output such as frame[1].png for a pattern, and replace frame1.png.
        kwargs["windows_expand_args"] = False
        return super().main(*args, **kwargs)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # the reader has had enough, and Typer leaves quietly
        except (OSError, TypeError, ValueError) as error:
            message = Text.assemble(("error: ", "bold red"), _cause(error))
            Console(stderr=True).print(message, soft_wrap=True)
            raise typer.Exit(1) from None


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def _progress() -> Progress:
    console = Console(stderr=True)
    console.quiet = not console.is_terminal  # or some versions of Rich end a hidden bar with a blank line
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    return Progress(*columns, TimeElapsedColumn(), console=console, transient=True, disable=console.quiet)


@contextmanager
def working(description: str) -> Iterator[None]:
    """Show a pulsing bar during one step of unknown length."""
    with _progress() as progress:
        progress.add_task(description, total=None)
        yield


@contextmanager
def working_through(items: Sequence[T], description: str) -> Iterator[Iterator[T]]:
    """Show a bar that fills as the items are taken. It is gone before any error is printed."""
    with _progress() as progress:
        yield iter(progress.track(items, description=description))


def progress_bar(description: str) -> Callable[[Sequence[T]], Iterator[T]]:
    """What the library's long calls take as `progress`."""

    def progress(steps: Sequence[T]) -> Iterator[T]:
        with working_through(steps, description) as taken:
            yield from taken

    return progress
