"""Read and write image files. BMP, DDS, PCX, TGA and raw dumps have readers here, and the rest is Pillow's."""

from inkblit.files.loading import load
from inkblit.files.saving import save

__all__ = ["load", "save"]
