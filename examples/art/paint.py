"""Just enough of a paint program. Colours are 0xRRGGBB, and coverage is an array of 0..1."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

import inkblit as ib

OVERSAMPLE = 3


def rgb(color):
    return np.array([color >> 16, color >> 8 & 255, color & 255], np.float32)


def gradient(t, stops):
    """`stops` maps values of `t` to colours."""
    return np.stack([np.interp(t, list(stops), field) for field in np.array([*map(rgb, stops.values())]).T], -1)


def ramp(t, start, end):
    """0 at `start` and 1 at `end`, smoothly."""
    t = np.clip((t - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def noise(seed, size, grain):
    """Clouds with a mean of 0 and a deviation of 1 that repeat seamlessly. `grain` is their width and height."""
    (width, height), (across, down) = size, grain
    frequency = np.hypot(np.fft.rfftfreq(width) * across, np.fft.fftfreq(height)[:, None] * down)
    white = np.random.default_rng(seed).standard_normal((height, width))
    clouds = np.fft.irfft2(np.fft.rfft2(white) / (1 + frequency**2) ** 1.1, (height, width))
    return (clouds - clouds.mean()) / clouds.std()


def blur(coverage, radius):
    image = Image.fromarray(np.uint8(coverage * 255))
    return np.asarray(image.filter(ImageFilter.GaussianBlur(radius))) / 255


class Canvas:
    """A clear picture, whose `x` and `y` count from `origin`."""

    def __init__(self, size, origin=(0, 0)):
        self.size, self.origin = size, origin
        self.x, self.y = np.meshgrid(np.arange(size[0]) - origin[0] + 0.5, np.arange(size[1]) - origin[1] + 0.5)
        self.color = np.zeros((*self.x.shape, 3), np.float32)  # premultiplied
        self.alpha = np.zeros(self.x.shape, np.float32)

    def distance(self, x, y):
        return np.hypot(self.x - x, self.y - y)

    def disc(self, x, y, radius):
        return np.clip(radius + 0.5 - self.distance(x, y), 0, 1)

    def shape(self, path, *, width=None, mirror=False):
        """The inside of a path such as "0,0! 9,4 0,8!", or a line along it. Corners without a ! are rounded."""
        words = [word.rstrip("!") for word in path.split() for _ in range(2 if "!" in word else 1)]
        points = np.array([word.split(",") for word in words], float)
        for _ in range(4):  # Chaikin's corner cutting
            step = np.roll(points, -1, 0) - points
            cut = np.stack([points + step / 4, points + step * 3 / 4], 1).reshape(-1, 2)
            points = np.vstack([points[0], cut[:-2], points[-1]]) if width else cut
        image = Image.new("L", tuple(side * OVERSAMPLE for side in self.size))
        for side in (1, -1) if mirror else (1,):
            outline = ((points * (side, 1) + self.origin) * OVERSAMPLE).ravel().tolist()
            if width:
                ImageDraw.Draw(image).line(outline, 255, round(width * OVERSAMPLE), "curve")
            else:
                ImageDraw.Draw(image).polygon(outline, 255)
        return np.asarray(image.reduce(OVERSAMPLE)) / 255

    def paint(self, coverage, color):
        coverage = np.broadcast_to(np.float32(coverage), self.alpha.shape)
        self.color += ((rgb(color) if isinstance(color, int) else color) - self.color) * coverage[..., None]
        self.alpha += (1 - self.alpha) * coverage
        return self

    def surface(self):
        straight = self.color / np.maximum(self.alpha, 1e-6)[..., None]
        rgba = np.dstack([straight, self.alpha * 255]).round().clip(0, 255).astype(np.uint8)
        return ib.Surface(rgba.view("<u4")[..., 0], "abgr8888").convert("argb8888")
