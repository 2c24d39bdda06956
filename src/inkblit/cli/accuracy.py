"""`inkblit accuracy`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import inkblit as ib
from inkblit.cli.accuracy_arguments import (
    FAILED,
    Blend,
    DstFormat,
    Ideal,
    Json,
    Opacity,
    Options,
    Reference,
    SrcFormat,
    conclude,
    keywords,
    resolve,
)
from inkblit.cli.accuracy_limits import (
    KeepOpaque,
    Limits,
    MaxAlphaError,
    MaxBias,
    MaxError,
    MaxTranslucentError,
    MaxWrongShare,
)
from inkblit.cli.arguments import Output, parse_integers, parse_value
from inkblit.cli.inputs import check_inputs, load_input
from inkblit.support.outputs import check_output, replacing

_PLOTS = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")
_LOSSLESS = (".png", ".bmp", ".tga", ".dds", ".tif", ".tiff")
_PROBES = (Path("probe_dst.png"), Path("probe_src.png"))

app = typer.Typer(
    no_args_is_help=True,
    help="Measure a blend's error, check your own, or name an unknown one.",
    epilog=f"A check that runs and fails exits with status {FAILED}.",
)


def _picture(name: str, help: str) -> Any:
    return typer.Argument(metavar=name, help=help)


@app.command()
def measure(
    blend: Blend,
    ideal: Ideal = None,
    format: DstFormat = None,
    src_format: SrcFormat = None,
    opacity: Opacity = None,
    option: Options = None,
    max_error: MaxError = None,
    max_wrong_share: MaxWrongShare = None,
    max_bias: MaxBias = None,
    max_alpha_error: MaxAlphaError = None,
    max_translucent_error: MaxTranslucentError = None,
    keep_opaque: KeepOpaque = False,
    heat_map: Annotated[Path | None, typer.Option(metavar="OUT", help="Also draw the error's heat map.")] = None,
    histogram: Annotated[Path | None, typer.Option(metavar="OUT", help="Also draw the error's histogram.")] = None,
    as_json: Json = False,
) -> None:
    """Compare a blend with its real-number ideal, on every input of a channel and every pair of alphas."""
    plots = {name: path for name, path in (("heat_map", heat_map), ("histogram", histogram)) if path}
    _check_outputs(list(plots.values()), _PLOTS)
    chosen, given = resolve(blend), keywords("Measuring", format, src_format, opacity, option)
    given["ideal"] = resolve(ideal)
    report = ib.accuracy.measure(chosen, **given)
    for name, path in plots.items():
        _draw(path, name, chosen, **given)
    limits = Limits(max_error, max_wrong_share, max_bias, max_alpha_error, max_translucent_error, keep_opaque)
    failures = list(limits.failures(report))
    text = "\n".join([str(report), *limits.notes(report), *(f"Failed: {failure}" for failure in failures)])
    conclude(text, vars(report) | {"passed": not failures, "failures": failures}, as_json, not failures)


@app.command()
def compare(
    blend: Blend,
    reference: Reference,
    format: DstFormat = None,
    src_format: SrcFormat = None,
    opacity: Opacity = None,
    option: Options = None,
    alpha: Annotated[bool, typer.Option(help="Compare the result's alpha too.")] = True,
    as_json: Json = False,
) -> None:
    """Check that BLEND gives the same bits as REFERENCE and writes nothing else, or fail."""
    given = keywords("Comparing", format, src_format, opacity, option)
    comparison = ib.accuracy.compare(resolve(blend), resolve(reference), alpha=alpha, **given)
    conclude(comparison, {"equal": comparison.equal} | vars(comparison), as_json, comparison.equal)


@app.command()
def identify(
    dst: Annotated[Path, _picture("DST", "The picture before the blend.")],
    src: Annotated[Path, _picture("SRC", "What was drawn on it.")],
    result: Annotated[Path, _picture("RESULT", "The picture after.")],
    mode: Annotated[
        list[str] | None,
        typer.Option(
            "--mode", "-m", metavar="PATTERN", help="Try only these: 'kirikiri.*', or a function. Repeatable."
        ),
    ] = None,
    position: Annotated[
        str | None, typer.Option(metavar="X,Y|find", help="Where SRC lay.", show_default="find, if its size differs")
    ] = None,
    format: DstFormat = None,
    src_format: SrcFormat = None,
    opacity: Opacity = None,
    option: Options = None,
    as_json: Json = False,
) -> None:
    """Find the modes and options that made RESULT, and fail if nothing fits. Options given are taken as known."""
    given = keywords("Searching", format, src_format, opacity, option)
    given["position"] = position if position in (None, "find") else parse_integers("--position", position, "X,Y")
    matches = ib.accuracy.identify(*_frames(dst, src, result), modes=mode and [resolve(text) for text in mode], **given)
    listed = [vars(match) | {"mode": match.name} for match in matches]
    facts = {"fits": matches.fits, "ties": len(matches.best), "alpha_compared": matches.alpha_compared}
    conclude(matches, facts | {"position": matches.position, "matches": listed}, as_json, matches.fits)


@app.command()
def probe(
    dst: Annotated[Path, _picture("DST", "Where to write the picture behind.")] = _PROBES[0],
    src: Annotated[Path, _picture("SRC", "Where to write the picture in front.")] = _PROBES[1],
) -> None:
    """Write two pictures that tell modes apart, to be drawn in the program under study."""
    _check_outputs([dst, src], _LOSSLESS)
    pictures = dict(zip((dst, src), ib.accuracy.probe(), strict=True))
    for path, picture in pictures.items():
        # The user may never have named it.
        if path in _PROBES and path.exists() and ib.load(path).tobytes() != picture.tobytes("argb8888"):
            raise FileExistsError(f"{path} holds another picture: move it, or give other names")
    for path, picture in pictures.items():
        picture.save(path)
    typer.echo(f"Draw {src} on {dst}, unscaled. Save those 256 x 256 pixels as result.png, and run:")
    typer.echo(f"  inkblit accuracy identify {dst} {src} result.png")


@app.command()
def export(
    blend: Blend,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="A .npz, .csv, .h, .hex or .mem file.")],
    count: Annotated[str, typer.Option(metavar="N|all", help="'all' is every input of a channel.")] = "4096",
    seed: Annotated[int, typer.Option(help="Another seed gives other random vectors.")] = 1,
    format: DstFormat = None,
    src_format: SrcFormat = None,
    opacity: Opacity = None,
    option: Options = None,
    as_json: Json = False,
) -> None:
    """Write a blend's inputs and results as test vectors."""
    given = keywords("Writing", format, src_format, opacity, option)
    total = ib.accuracy.export(output, resolve(blend), count=parse_value(count), seed=seed, **given)
    conclude(f"Wrote {total:,} vectors to {output}.", {"vectors": total, "path": str(output)}, as_json, True)


@app.command()
def difference(
    first: Annotated[Path, _picture("FIRST", "A frame.")],
    second: Annotated[Path, _picture("SECOND", "Another of the same size.")],
    output: Output,
) -> None:
    """Draw where two frames differ, and by how much."""
    check_output(output, _PLOTS)
    _draw(output, "difference_image", *_frames(first, second, output=output))


def _frames(*paths: Path, output: Path | None = None) -> list[Any]:
    """As Pillow images, which `accuracy` takes to have come from files, as it does not a surface."""
    check_inputs(*paths)
    return [load_input(path, output).to_pillow() for path in paths]


def _check_outputs(paths: list[Path], suffixes: tuple[str, ...]) -> None:
    for path in paths:
        check_output(path, suffixes)
    if len({path.resolve() for path in paths}) < len(paths):
        raise ValueError(f"both pictures would be written to {paths[0]}")


def _draw(path: Path, plot: str, *arguments: Any, **given: Any) -> None:
    try:
        figure = getattr(ib.accuracy, plot)(*arguments, **given)
    except ImportError as error:
        raise ValueError(str(error)) from None
    with replacing(path, _PLOTS) as partial:
        figure.savefig(partial, dpi="figure")
