"""`inkblit blend`: draw one picture on another."""

from pathlib import Path
from typing import Annotated

import typer

from inkblit.cli.arguments import Output, ScreenFormat, parse_integers, parse_options
from inkblit.cli.inputs import check_inputs, load_input
from inkblit.cli.pictures import as_screen
from inkblit.cli.terminal import working
from inkblit.engines import find_mode
from inkblit.formula.recipe import settle
from inkblit.support.outputs import check_output

POSITION, AREA = "X,Y", "X,Y,W,H"


def blend(
    back: Annotated[Path, typer.Argument(metavar="BACK", help="The picture behind, which sets the size.")],
    front: Annotated[Path, typer.Argument(metavar="FRONT", help="The picture to draw on it.")],
    output: Output,
    mode: Annotated[
        str, typer.Option("--mode", "-m", metavar="NAME", help="One of those that 'inkblit modes' lists.")
    ] = "exact.over",
    position: Annotated[
        str, typer.Option("--position", "-p", metavar=POSITION, help="Where FRONT's top left corner goes.")
    ] = "0,0",
    area: Annotated[str | None, typer.Option(metavar=AREA, help="Draw only this part of FRONT.")] = None,
    flip_x: Annotated[bool, typer.Option("--flip-x", help="Mirror FRONT left to right.")] = False,
    flip_y: Annotated[bool, typer.Option("--flip-y", help="Turn FRONT upside down.")] = False,
    opacity: Annotated[str | None, typer.Option(metavar="0..255", help="The mode's opacity.")] = None,
    color: Annotated[str | None, typer.Option(metavar="0x[AA]RRGGBB", help="The mode's colour.")] = None,
    key: Annotated[
        str | None,
        typer.Option(metavar="PIXEL", help="Skip this colour of FRONT (0xFF00FF), or a range LOW,HIGH."),
    ] = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Any option of the mode. Repeatable.")
    ] = None,
    format: ScreenFormat = None,
    src_format: Annotated[str, typer.Option(metavar="FORMAT", help="FRONT's pixel format.")] = "argb8888",
) -> None:
    """Draw FRONT on BACK with one mode, and save the result."""
    chosen = find_mode(mode)
    flags = {"opacity": opacity, "color": color, "key": key}
    settings = [f"{name}={text}" for name, text in flags.items() if text is not None]
    options = parse_options(settings + (option or []))
    corner = parse_integers("--position", position, POSITION)
    part = None if area is None else parse_integers("--area", area, AREA)
    check_inputs(back, front)
    check_output(output)
    with working(f"Compiling and drawing {chosen}"):
        screen, sprite = as_screen(load_input(back, output), format), load_input(front, output).convert(src_format)
        settle(chosen, screen.format, sprite.format, options)  # or blit would take `area=` for its own
        screen.blit(sprite, corner, chosen, area=part, flip_x=flip_x, flip_y=flip_y, **options)
        screen.save(output)
