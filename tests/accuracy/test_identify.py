"""`identify`, and the probe picture."""

import numpy as np
import pytest

import inkblit as ib
from inkblit import accuracy
from inkblit.cli.demo_options import required_options
from tests import reference

pytestmark = pytest.mark.slow

DST, SRC = np.random.default_rng(0).integers(1 << 32, size=(2, 60, 80), dtype=np.uint32)


def found(matches):
    return [(match.mode, match.options) for match in matches.best]


@pytest.mark.parametrize(
    ("mode", "options", "dtype"),
    [
        ("kirikiri.alpha", {"opacity": 200, "dst_alpha": "premultiplied"}, np.uint32),
        ("pygame.blit", {}, np.uint32),
        ("mmf2.semi_transparent", {"transparency": 40}, np.uint32),
        ("sphere.blend_colors_weighted", {"weights": (3, 7)}, np.uint32),
        ("sphere.image_blend", {"color": 0xC0FF8040}, np.uint32),
        ("kirikiri.fill", {"opacity": 20, "color": 0xFF102030}, np.uint32),
        ("gba.alpha_rounded", {"eva": 5, "evb": 12}, np.uint16),
        ("directdraw.alpha5", {"opacity": 100}, np.uint16),
    ],
)
def test_it_finds_the_mode_and_its_options(mode, options, dtype):
    dst, src = DST.astype(dtype), SRC.astype(dtype)
    result = ib.blend(dst, src, mode, **options)
    matches = accuracy.identify(dst, src, result)
    assert matches.fits
    assert (mode, options) in found(matches)
    assert [match.mean_difference for match in matches] == sorted(match.mean_difference for match in matches)
    for match in matches[0], matches[-1]:
        drawn = ib.blend(dst, src, match.mode, **match.options)
        scored = (src >> 24 != 0) | (dtype == np.uint16) | (result != dst) | (drawn != dst)
        assert np.mean((drawn == result)[scored]) == match.matching


def test_it_fits_a_playstation_vertex_colour():
    dst, src = DST.astype(np.uint16), SRC.astype(np.uint16)
    matches = accuracy.identify(dst, src, ib.blend(dst, src, "psx.add", red=200, green=30))
    assert (matches.fits, matches[0].mode.name) == (True, "psx.add")


def test_ties_are_listed_as_ties():
    matches = accuracy.identify(DST, SRC, ib.blend(DST, SRC, "pillow.add"))
    assert {"pillow.add", "pygame.rgba_add", "pixman.add", "sphere.draw_add"} <= {match.mode for match in matches.best}
    assert f"{len(matches.best)} matches tie" in str(matches)


def test_nothing_fits():
    assert "Nothing fits" in str(accuracy.identify(DST, SRC, DST[::-1]))
    result = ib.blend(DST, SRC, "pixman.screen")
    result[:3] = 0x12345678
    matches = accuracy.identify(DST, SRC, result, modes="p*")
    assert (matches.fits, matches[0].mode, matches[0].matching) == (
        False,
        "pixman.screen",
        pytest.approx(0.95, abs=0.001),
    )


def test_a_small_sprite_on_a_large_screen():
    src = np.zeros_like(SRC)
    src[:4, :4] = SRC[:4, :4]
    result = ib.blend(DST, src, "exact.screen", opacity=90)
    assert ("exact.screen", {"opacity": 90}) in found(accuracy.identify(DST, src, result))


def test_known_options_narrow_the_search():
    result = ib.blend(DST, SRC, "exact.add", opacity=90, key=(0, 0x7FFFFF))
    assert found(accuracy.identify(DST, SRC, result, opacity=90, key=(0, 0x7FFFFF)))[0][0] == "exact.add"


@pytest.mark.parametrize("format", [None, "rgb565"])
def test_screenshots_that_lost_their_alpha(tmp_path, format):
    back, front = accuracy.probe()
    screen = back.convert(format or "argb8888")
    screen.blit(front, (0, 0), "kirikiri.ps_screen", opacity=201, dst_alpha="ignore")
    paths = [tmp_path / f"{name}.png" for name in ("dst", "src", "result")]
    for picture, path in zip(
        (back, front, ib.Surface(screen.convert("argb8888").pixels, "xrgb8888")), paths, strict=True
    ):
        picture.save(path)
    assert ("kirikiri.ps_screen", {"opacity": 201}) in found(accuracy.identify(*paths, format=format))


def test_pillow_images_of_a_16_bit_screen_and_source():
    back, front = accuracy.probe()
    screen = back.convert("rgb565")
    screen.blit(front.convert("rgb565"), (0, 0), "directdraw.alpha5", opacity=100)
    images = [picture.to_pillow() for picture in (back, front, screen)]
    matches = accuracy.identify(*images, format="rgb565", src_format="rgb565", modes="directdraw.*")
    assert matches.fits
    assert ("directdraw.alpha5", {"opacity": 100}) in found(matches)
    assert "Formats and colour keys are not searched" in str(accuracy.identify(*images, modes="directdraw.*"))


def test_the_probe_tells_modes_apart_as_well_as_a_larger_sample():
    def groups(dst, src):
        alike = {}
        for mode in ib.modes():
            result = reference.blend(dst, src, mode, "xrgb8888", "argb8888", **required_options(mode))
            alike.setdefault(hash(result.tobytes()), []).append(mode.name)
        return list(alike.values())

    probe = [picture.pixels[:, ::8].ravel() for picture in accuracy.probe()]
    noise = np.random.default_rng(0).integers(1 << 32, size=(2, 60_000), dtype=np.uint32)
    assert groups(*probe) == groups(*np.concatenate([probe, noise], axis=1))


@pytest.mark.parametrize(
    ("pictures", "options", "message"),
    [
        ((DST, SRC, DST[1:]), {}, "shapes must match"),
        ((DST, SRC, DST), {}, "dst and result are the same"),
        ((DST, SRC[1:], DST), {}, "cannot be found"),
        ((DST, SRC, SRC), {"position": (80, 0)}, "lies outside"),
        ((DST, SRC, SRC), {"position": "centre"}, r"must be \(x, y\) or 'find'"),
        ((DST[:0],) * 3, {}, "no pixels"),
        ((DST, SRC, DST.astype(float)), {}, "result has dtype float64"),
        ((DST, np.zeros((60, 80, 4), np.uint8), DST), {}, r"src must be .* Surface\.from_array"),
        ((DST, SRC, DST), {"modes": "exact.ovre"}, r"exact\.over"),
        ((DST, SRC, DST), {"gamma": 2}, "none of the modes takes 'gamma'"),
        ((DST, SRC, SRC), {"opacity": 256}, r"0\.\.255"),
    ],
)
def test_what_it_refuses(pictures, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        accuracy.identify(*pictures, **options)
