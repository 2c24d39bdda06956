"""Use a picture's EXIF data to turn it upright, and never let that data stop it from loading."""

import io
from contextlib import suppress
from typing import IO

from PIL import ExifTags, Image, ImageFile, TiffTags

from inkblit.files.reading import read_up_to

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def open_image(file: IO[bytes], formats: tuple[str, ...] | None = None) -> ImageFile.ImageFile:
    """`Image.open`, which parses the EXIF of some types at once, and gives up if that fails."""
    try:
        image = Image.open(file, formats=formats)
    except Exception:
        stripped = _without_exif(file)
        if stripped is None:
            raise
        image = Image.open(io.BytesIO(stripped), formats=formats)
    if image.format == "TIFF":  # as it decodes, Pillow follows these links to EXIF and GPS data, sound or not
        for link in TiffTags.TAGS_V2_GROUPS:
            image.getexif().pop(link, None)
    return image


def _without_exif(file: IO[bytes]) -> bytes | None:
    start = read_up_to(file, 0, 8)
    if start.startswith(b"\x89PNG"):
        before, name, after = read_up_to(file, 0).partition(b"eXIf")
        # A chunk is its length, its name, its data and a checksum.
        return before[:-4] + after[int.from_bytes(before[-4:]) + 4 :] if name else None
    if start.startswith(b"\xff\xd8") or start.endswith(b"ftyp"):  # JPEG and AVIF skip what they know no name for
        return read_up_to(file, 0).replace(b"Exif", b"skip", 1)
    return None


def upright_turn(image: Image.Image) -> Image.Transpose | None:
    """For an image that has been decoded."""
    with suppress(Exception):  # damaged EXIF raises errors of any class, and says nothing against the pixels
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return None
