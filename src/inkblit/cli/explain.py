"""`inkblit explain`: show what a mode compiles to."""

from enum import StrEnum
from typing import Annotated

import typer

from inkblit.cli.arguments import parse_format, parse_options
from inkblit.cli.terminal import working
from inkblit.engines import find_mode
from inkblit.formula.recipe import Recipe, settle


class Form(StrEnum):
    TEXT = "text"
    C = "c"
    ASM = "asm"


def explain(
    mode: Annotated[str, typer.Argument(metavar="MODE", help="One of those that 'inkblit modes' lists.")],
    format: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="FORMAT", help="The screen's pixel format.", show_default="xrgb8888; a console's own"
        ),
    ] = None,
    src_format: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT", help="The source's pixel format.", show_default="the screen's; argb8888 for xrgb8888"
        ),
    ] = None,
    form: Annotated[
        Form, typer.Option("--as", help="The kernel's expressions, a C99 file with the same bits, or the inner loop.")
    ] = Form.TEXT,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Any option of the mode. Repeatable.")
    ] = None,
) -> None:
    """Show what MODE compiles to."""
    from inkblit.arrays import usual_src_format
    from inkblit.formula.listing import as_c, as_text
    from inkblit.formula.program import Program

    chosen = find_mode(mode)
    screen = parse_format(format or ("bgr555" if chosen.format16 == "bgr555" else "xrgb8888"))
    source = parse_format(src_format) if src_format else usual_src_format(screen)
    recipe, numbers = settle(chosen, screen, source, parse_options(option or []))
    title = f"{' '.join([chosen.name, *(option or [])])}, {source} onto {screen}"
    if form is Form.C:
        typer.echo(as_c(recipe, numbers, title))
    else:
        typer.echo(f"# {title}\n\n{as_text(Program(recipe)) if form is Form.TEXT else _as_assembly(recipe)}")


def _as_assembly(recipe: Recipe) -> str:
    from inkblit.jit.assembly import assembly, inner_loop
    from inkblit.kernels.blend.rows import kernel_for

    with working(f"Compiling {recipe.mode}"):
        return inner_loop(assembly(kernel_for(recipe).routine))
