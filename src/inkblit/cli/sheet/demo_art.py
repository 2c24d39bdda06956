"""The contact sheet's own pictures: a lake at dusk, and balloons under an aurora to draw on it.

Lengths are in picture heights, from the top left corner.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

Plane = NDArray[np.floating]

WIDTH, HEIGHT = 720, 495
SHORE = 0.74
SUN = (1.0, 0.47)
GORES = ("#14122b", "#f5203c", "#ff9410", "#ffe83a", "#ffffff", "#22d46a", "#12b8ff", "#5a3cf0", "#f03cc8")


def back() -> Image.Image:
    """Opaque, and from near black to near white, since many modes turn on the destination's brightness."""
    x, y = _grid()
    depth = np.maximum(y - SHORE, 0)
    # The lake mirrors the land, squeezed so that the sun shows in it.
    ripple = np.sin(60 * np.sqrt(depth) + 2 * np.sin(7 * x)) * depth * 0.16
    land = _land(x + ripple, np.minimum(y, SHORE) - depth * 1.7)
    return _image(_mix(land, _rgb("#0c1c48"), (depth > 0) * (0.18 + 1.5 * depth)), np.ones_like(x))


def _land(x: Plane, y: Plane) -> Plane:
    color = _ramp(y / 0.62, "#101a4e", "#3b3488", "#a4508f", "#f5826a", "#ffd08a")
    from_sun = np.hypot(x - SUN[0], y - SUN[1])
    color = _mix(color, _rgb("#ffd98c"), 0.85 * np.exp(-((from_sun / 0.3) ** 2)))
    color = _mix(color, _rgb("#fffbe8"), from_sun < 0.115)
    ridges = ((0.58, 0.13, "#a85a8c", "#e8908a"), (0.66, 0.14, "#54357a", "#8c5088"))
    for n, (base, height, peak, haze) in enumerate((*ridges, (0.745, 0.12, "#0e0f2a", "#241c4a"))):
        jagged = sum(np.abs(np.sin(2.3 * 2.1**k * x + 1.9 * n + 1.3 * k)) / 2.1**k for k in range(5))
        valley = 0.35 + np.abs(x - SUN[0])
        top = base - height * (1.9 - jagged) * valley * 1.3
        color = _mix(color, _ramp((y - top) / 0.2, peak, haze), y > top)
    return color


def front() -> Image.Image:
    """Solid, translucent and clear parts. Clear pixels have colours too, for modes that ignore alpha."""
    x, y = _grid()
    color = _ramp(x / x.max(), "#2a78e8", "#18d8d0", "#58f080", "#e8e850", "#ff58b0")
    below_hem = y - (0.3 - 0.07 * x + 0.06 * np.sin(5.2 * x + 2.4))
    curtain = np.exp(-((below_hem / np.where(below_hem > 0, 0.035, 0.15)) ** 2))
    color = _mix(color, _rgb("#283868"), 0.88 * (1 - curtain))
    alpha = np.maximum(0.9 * curtain - 0.05, 0)
    for left, top, radius, opacity in ((0.44, 0.41, 0.32, 1.0), (1.16, 0.6, 0.17, 0.55)):
        paint, inside = _balloon((x - left) / radius, (y - top) / radius)
        color, alpha = _mix(color, paint, inside), np.where(inside, opacity, alpha)
    return _image(color, alpha)


def _balloon(x: Plane, y: Plane) -> tuple[Plane, NDArray[np.bool]]:
    """The colours and the shape of a balloon of radius 1 about the origin."""
    # A sphere, and below it the cone that touches it.
    half_width = np.where(y < 0.62, np.sqrt(np.maximum(1 - y * y, 1e-9)), np.maximum(1.275 - 0.79 * y, 1e-9))
    across = np.clip(x / half_width, -1, 1)
    gore = np.rint((0.6 * np.arcsin(across) / np.pi + 0.2 * across + 0.5) * len(GORES) - 0.5).astype(int)
    color = np.array([_rgb(name) for name in GORES])[np.clip(gore, 0, len(GORES) - 1)]
    color = _mix(color, _rgb("#100c28"), 0.6 * np.clip((y + 0.1) / 1.4, 0, 1) ** 2)
    envelope = (np.abs(x) < half_width) & (y < 1.32)
    ropes = (np.abs(np.abs(x) - (0.21 - 0.35 * (y - 1.32))) < 0.016) & (y >= 1.32) & (y < 1.52)
    basket = (np.abs(x) < 0.16 - 0.15 * (y - 1.5)) & (y >= 1.5) & (y < 1.7)
    return _mix(color, _rgb("#e0a868"), ropes | basket), envelope | ropes | basket


def _grid() -> tuple[Plane, Plane]:
    y, x = np.indices((HEIGHT, WIDTH)) / HEIGHT
    return x, y


def _rgb(name: str) -> Plane:
    return np.array(ImageColor.getrgb(name), float)


def _ramp(position: Plane, *names: str) -> Plane:
    """A gradient through evenly spaced colours, as `position` goes from 0 to 1."""
    stops = np.linspace(0, 1, len(names))
    channels = np.transpose([_rgb(name) for name in names])
    return np.dstack([np.interp(position, stops, channel) for channel in channels])


def _mix(under: Plane, over: Plane, amount: Plane | NDArray[np.bool]) -> Plane:
    return under + (over - under) * amount[..., None]


def _image(color: Plane, alpha: Plane) -> Image.Image:
    return Image.fromarray(np.dstack([color, alpha * 255]).round().astype(np.uint8))
