"""Modes from the user's own formulas, which are checked when they are defined."""

from inkblit.custom.channels import channel_mode
from inkblit.custom.pixels import pixel_mode

__all__ = ["channel_mode", "pixel_mode"]
