"""Read and write image files. Pixels with masks are this package's business, and the rest is Pillow's."""

from inkblit.files.loading import load
from inkblit.files.saving import save

__all__ = ["load", "save"]
