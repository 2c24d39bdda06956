"""Read and write image files."""

import os
import shutil
import uuid
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from inkblit.surface import Surface


def load(path: str | os.PathLike[str]) -> Surface:
    """Read an image file as an `argb8888` surface."""
    with Path(path).open("rb") as file:
        try:
            image = ImageOps.exif_transpose(Image.open(file)).convert("RGBA")
        except UnidentifiedImageError:
            raise ValueError(f"{path} is not an image file of a known type") from None
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
            raise ValueError(f"{path} cannot be read: {error}") from None
    return Surface(np.asarray(image).view(np.uint32)[..., 0], "abgr8888").convert("argb8888")


def save(surface: Surface, path: str | os.PathLike[str]) -> None:
    path = Path(path)
    kind = Image.registered_extensions().get(path.suffix.lower())
    if kind not in Image.SAVE:
        raise ValueError(f"cannot write {path}: its name must end in a type of image, such as .png")
    pixels = surface.convert("abgr8888").pixels
    image = Image.fromarray(pixels[..., None].view(np.uint8))
    if pixels.min(initial=0xFFFFFFFF) >> 24 == 255:
        image = image.convert("RGB")
    real = path.resolve()
    partial = real.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        image.save(partial, kind)
        if real.exists():
            shutil.copymode(real, partial)
        partial.replace(real)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        partial.unlink(missing_ok=True)
