"""What a file holds that `load` leaves behind, and that saving over it would therefore destroy."""

import re
from typing import IO

from PIL import ExifTags, ImageFile

from inkblit.files import bmp, dds, pcx, tga
from inkblit.files.decoding import stored_mode
from inkblit.files.exif import open_image
from inkblit.files.loading import DAMAGE, reader_of
from inkblit.files.reading import read_up_to


def left_behind(file: IO[bytes]) -> str | None:
    """In words. The file is one that `load` has read."""
    reader = reader_of(file)
    if reader in (pcx, tga):
        return None
    if reader in (bmp, dds):
        pictures, bits = reader.count_pictures(file), reader.channel_bits(file)
    else:
        image = open_image(file)
        if image.mode in ("CMYK", "LAB"):
            return f"{image.mode} colours"
        try:
            bits, pictures = _channel_bits(image, file), _count_pictures(image)
        except DAMAGE:
            return "damaged data after its first frame"
    if pictures > 1:
        return "more than one frame or picture"
    return "more than 8 bits a channel" if bits > 8 else None


def _count_pictures(image: ImageFile.ImageFile) -> int:
    icon_sizes = image.info.get("sizes", ())
    icon_entries = image.ico.entry if hasattr(image, "ico") else ()  # two may differ only in depth
    return max(getattr(image, "n_frames", 1), len(icon_sizes), len(icon_entries))


def _channel_bits(image: ImageFile.ImageFile, file: IO[bytes]) -> int:
    """Pillow gives deep colour a mode of 8 bits, so each type that has any must be asked in its own way."""
    if image.mode[0] in "IF" or re.search(r";16[BLN]", stored_mode(image)):
        return 16
    match image.format:
        case "TIFF":
            bits = image.getexif().get(ExifTags.Base.BitsPerSample, 1)
            return int(max(bits) if isinstance(bits, tuple) else bits)
        case "PPM":  # the largest value follows the mode, unless it is 255
            arguments = image.tile[0].args
            return arguments[-1].bit_length() if isinstance(arguments, tuple) else 8
        case "SGI":
            return 8 * read_up_to(file, 3, 1)[0]
        case "JPEG2000":  # the first component's precision, in the codestream's SIZ segment
            return (_byte_after(file, b"\xff\x4f\xff\x51", 38) & 0x7F) + 1
        case "AVIF":  # the codec's high_bitdepth flag
            return 10 if _byte_after(file, b"av1C", 2) & 0x40 else 8
    return 8


def _byte_after(file: IO[bytes], mark: bytes, distance: int) -> int:
    following = read_up_to(file, 0).partition(mark)[2]
    return int.from_bytes(following[distance : distance + 1])
