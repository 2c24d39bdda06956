"""Have Pillow encode a raster, in a mode that keeps all that the type of file can hold."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from inkblit.drawing.buffers import Pixels
from inkblit.drawing.converting import converted
from inkblit.drawing.raster import Raster
from inkblit.formats import ARGB8888
from inkblit.interop.channels import to_array
from inkblit.interop.pillow import to_pillow

# Pillow takes an alpha channel for several other types, and drops it without a word.
_HOLD_ALPHA = {"AVIF", "ICNS", "ICO", "IM", "JPEG2000", "PDF", "PNG", "QOI", "SGI", "TGA", "TIFF", "WEBP"}
_HOLD_OPAQUE_PALETTE = {"BMP", "DIB", "PCX", "TGA", "TIFF"}
_SETTINGS: dict[str, dict[str, Any]] = {
    "WEBP": {"lossless": True, "exact": True},
    # By default these halve the resolution of colour, which smears pixel art.
    "JPEG": {"quality": 95, "subsampling": "4:4:4"},
    "AVIF": {"quality": 95, "subsampling": "4:4:4"},
}
_LARGEST_ICON = 256
_REMEDY = "save it as .png, or first draw it on an opaque surface"


def alphas(raster: Raster) -> Pixels:
    return converted(raster, ARGB8888).pixels >> 24


def write(raster: Raster, path: Path, kind: str) -> None:
    if kind == "GIF":
        return _write_gif(raster, path)
    opaque = alphas(raster).min() == 255
    if not opaque and kind not in _HOLD_ALPHA:
        raise ValueError(f"{kind} cannot hold the picture's transparency: {_REMEDY}")
    if raster.palette is not None and kind == "PNG":
        image = to_pillow(raster)
    elif raster.palette is not None and kind in _HOLD_OPAQUE_PALETTE and opaque:
        image = _without_palette_alpha(to_pillow(raster))
    else:
        image = Image.fromarray(to_array(raster, "RGB" if opaque else "RGBA"))
    image.save(path, kind, **_settings(kind, (raster.width, raster.height)))


def _settings(kind: str, size: tuple[int, int]) -> dict[str, Any]:
    if kind == "ICO":  # by default it holds only scaled copies
        if max(size) > _LARGEST_ICON:
            raise ValueError(f"an icon has at most {_LARGEST_ICON} pixels a side")
        return {"sizes": [size]}
    return _SETTINGS.get(kind, {})


def _without_palette_alpha(image: Image.Image) -> Image.Image:
    image.putpalette(image.getpalette("RGB") or [])
    return image


def _write_gif(raster: Raster, path: Path) -> None:
    """A GIF has up to 256 colours, of which one may be clear."""
    alpha = alphas(raster)
    clear = alpha == 0
    if (alpha[~clear] != 255).any():
        raise ValueError(f"GIF cannot hold the picture's partial transparency: {_REMEDY}")
    if raster.palette is not None:
        image = _without_palette_alpha(to_pillow(raster))
        clear_indices = [*raster.pixels[clear][:1], *np.flatnonzero(raster.palette[:256] >> 24 == 0)]
    else:
        colors = to_array(raster, "RGB")
        colors[clear] = colors.reshape(-1, 3)[clear.argmin()]  # so that hidden colours take up no entries
        clear_indices = [255] if clear.any() else []
        image = Image.fromarray(colors).quantize(256 - len(clear_indices))
        image.putpalette(bytes(image.getpalette() or []).ljust(3 * 256, b"\0"))
    if clear_indices:
        image.info["transparency"] = index = int(clear_indices[0])
        image.paste(index, mask=Image.fromarray(clear))
    image.save(path, "GIF", optimize=False)  # which would renumber the colours
