"""Random draws with turns, filters, planes and several sources, in any mode, beside the same done in two steps.

The first step copies a sprite onto a clear canvas, which `test_turning.py` checks against geometry. The second is
the mode's formula in NumPy.
"""

import numpy as np

import inkblit as ib
from inkblit.options import Pair
from tests import draws, reference


def some_pose(rng, size):
    return {
        "position": tuple(rng.uniform(-5, np.add(size, 5)).tolist()),
        "angle": draws.pick(rng, [0, 90, -180, *rng.uniform(-720, 720, 4).tolist()]),
        "scale_x": draws.pick(rng, [1, 2, *rng.uniform(0.1, 4, 2).tolist()]),
        "scale_y": draws.pick(rng, [1, 300, *rng.uniform(0.1, 4, 4).tolist()]),
        "origin": draws.pick(rng, ["center", (0, 0), tuple(rng.uniform(-9, 30, 2).tolist())]),
        "area": (*rng.integers(-2, 4, 2).tolist(), *rng.integers(60, size=2).tolist()),
        "flip_x": rng.random() < 0.3,
        "flip_y": rng.random() < 0.3,
    }


def landed(src, size, pose, filter, key):
    """What the sprite puts at each pixel of a screen of `size`, and the options that are still to be applied."""
    if filter == "nearest":
        numbers = np.arange(1, src.pixels.size + 1, dtype=np.uint32).reshape(src.pixels.shape)
        canvas = ib.Surface.new(size, "argb8888")
        canvas.blit(ib.Surface(numbers), mode="exact.copy", **pose)
        y, x = np.divmod(np.maximum(canvas.pixels, 1) - 1, src.width)
        return reference.Picture.of(src, y, x, present=canvas.pixels > 0), key
    format = "pargb8888" if src.format.premultiplied else "argb8888"
    on_zeros, on_ones = (ib.Surface(np.full(size[::-1], word, np.uint32), format) for word in (0, 0xFFFFFFFF))
    for canvas in (on_zeros, on_ones):
        canvas.blit(src, mode="exact.copy", filter=filter, **pose, **key)
    return reference.Picture.of(on_zeros, present=on_zeros.pixels == on_ones.pixels), {}


def check_posed_draw(number, settings=8):
    rng, chosen = np.random.default_rng([3, number]), draws.setting(number % settings)
    options, size = draws.options_for(rng, chosen), draws.some_size(rng)
    filter = "nearest" if chosen.mode.refuse else draws.pick(rng, ["nearest", "linear"])
    key = {"key": options.pop("key")} if "key" in options else {}
    memory = draws.restrided(rng, reference.noise(rng, (size[1] + 2, size[0] + 2), chosen.format))
    screen, before = ib.Surface(memory[1:-1, 1:-1], chosen.format), memory.copy()
    pictures = [draws.some_surface(rng, chosen, draws.some_size(rng)) for _ in range(2)]
    sources = [draws.pick(rng, pictures) for _ in range(rng.integers(1, 5))]
    poses = [some_pose(rng, size) for _ in sources]

    numbers = [option for option in chosen.numbers if not isinstance(option, Pair)]
    varied = numbers[0] if numbers and rng.random() < 0.4 else None
    levels, which = [draws.number_for(rng, varied) for _ in range(3)] if varied else [None], 0
    if varied:
        which = rng.integers(3, size=draws.pick(rng, [size[::-1], (size[1], 1), (1, size[0])]))
    for src, pose in zip(sources, poses, strict=True):
        picture, unapplied = landed(src, size, pose, filter, key)
        for index, level in enumerate(levels):
            mask, value = np.broadcast_to(which == index, size[::-1]), {varied.name: level} if varied else {}
            reference.blit(screen, picture, chosen.mode, mask=mask, **options | unapplied | value)
    expected, memory[...] = memory.copy(), before

    options |= key | {"filter": filter} | ({varied.name: ib.Plane(np.array(levels)[which])} if varied else {})
    onto = draws.pick(rng, [screen, ib.Batch()])
    if rng.random() < 0.5:
        columns = {name: [pose[name] for pose in poses] for name in poses[0]}
        onto.blits(sources, columns.pop("position"), chosen.mode, **options | columns)
    else:
        for src, pose in zip(sources, poses, strict=True):
            onto.blit(src, mode=chosen.mode, **options | pose)
    if onto is not screen:
        screen.draw(onto)
    assert np.array_equal(memory, expected), f"posed draw {number} of {settings} settings: {chosen}, {filter}"
