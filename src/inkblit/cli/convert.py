"""`inkblit convert`: from one type of file, or one pixel format, to another."""

from pathlib import Path
from typing import Annotated

import typer

from inkblit.cli.arguments import Output, parse_format, parse_integers
from inkblit.cli.inputs import load_input
from inkblit.cli.terminal import working
from inkblit.support.outputs import RAW, check_output, file_type

SIZE, BYTEORDER = "W,H", "little|big"
RAW_IN, RAW_OUT = "If IN is a raw dump", "If OUT is a raw dump (.raw or .bin)"


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="The picture to read, or - for standard input.")],
    output: Output,
    format: Annotated[
        str | None,
        typer.Option("--format", metavar="FORMAT", help="A name, or BITS,RED,GREEN,BLUE,ALPHA.", show_default="IN's"),
    ] = None,
    rounding: Annotated[str, typer.Option(metavar="truncate|nearest", help="How fields narrow.")] = "truncate",
    dither: Annotated[str | None, typer.Option(metavar="bayer|psx", help="Narrow with a pattern.")] = None,
    src_size: Annotated[str | None, typer.Option(metavar=SIZE, help="In pixels.", rich_help_panel=RAW_IN)] = None,
    src_format: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="As for --format.", rich_help_panel=RAW_IN)
    ] = None,
    src_pitch: Annotated[
        int | None, typer.Option(metavar="BYTES", help="From one row to the next.", rich_help_panel=RAW_IN)
    ] = None,
    src_offset: Annotated[int, typer.Option(metavar="BYTES", help="Before the first row.", rich_help_panel=RAW_IN)] = 0,
    src_byteorder: Annotated[
        str, typer.Option(metavar=BYTEORDER, help="Of each pixel.", rich_help_panel=RAW_IN)
    ] = "little",
    pitch: Annotated[
        int | None, typer.Option(metavar="BYTES", help="From one row to the next.", rich_help_panel=RAW_OUT)
    ] = None,
    byteorder: Annotated[
        str, typer.Option(metavar=BYTEORDER, help="Of each pixel.", rich_help_panel=RAW_OUT)
    ] = "little",
) -> None:
    """Save IN as another type of file, or in another pixel format."""
    wanted, stated = (None if text is None else parse_format(text) for text in (format, src_format))
    size = None if src_size is None else parse_integers("--src-size", src_size, SIZE)
    check_output(output)
    if wanted is None and (dither is not None or rounding != "truncate"):
        raise ValueError("--dither and --rounding need a --format to narrow to")
    if wanted is None and stated is None and file_type(output) == RAW:
        raise ValueError("a raw dump does not record its pixel format, so state one with --format")
    with working(f"Converting {source}"):
        layout = {"pitch": src_pitch, "offset": src_offset, "byteorder": src_byteorder}
        picture = load_input(source, output, native=True, size=size, format=stated, **layout)
        if wanted is not None:
            picture = picture.convert(wanted, rounding=rounding, dither=dither)  # type: ignore[arg-type]  # it checks
        picture.save(output, pitch=pitch, byteorder=byteorder)
