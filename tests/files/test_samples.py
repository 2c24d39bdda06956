"""Files from other projects' test suites. They are not ours to ship, so these tests skip without them."""

import hashlib

import numpy as np
import pytest
from PIL import Image

import inkblit as ib
from inkblit.formats import NAMED
from tests.processes import ROOT

FOLDER = ROOT.parent / "shared" / "files"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the sample files are absent")

MASKED = [
    ("rgb16.bmp", "rgb16.png", "rgb555", "7d9ccd780e588396"),
    ("rgb16faketrns.bmp", "rgb16.png", "rgb555", "319c3cc96c700066"),
    ("rgb16-565.bmp", "rgb16-565.png", "rgb565", "6c628257ff1e7a7c"),
    ("rgba16-4444.bmp", "rgba16-4444.png", "argb4444", "84283a3755a109a9"),
    ("rgba16-5551.bmp", "rgba16-5551.png", "argb1555", "b1d65d8d9a8bce43"),
    ("V3_R5_G6_B5_Top_Down.bmp", "V3_R5_G6_B5_Top_Down.png", "rgb565", "9339fb58c605ec34"),
    ("bgr15.dds", "bgr15.png", "rgb555", "90ec346dd2865e4f"),
]


def digest(surface):
    return hashlib.sha256(surface.tobytes()).hexdigest()[:16]


@pytest.mark.parametrize(
    ("name", "reference", "depths"),
    [
        *((name, reference, NAMED[format].depths) for name, reference, format, _ in MASKED),
        ("b5-noattrib.tga", "b5-noattrib.png", (5, 5, 5)),
        ("b5-attrib.tga", "b5-noattrib.png", (5, 5, 5)),
        ("tm3n3p02.png", "tm3n3p02.check.png", (8, 8, 8)),
        ("tbbn0g04.png", "tbbn0g04.check.png", (8, 8, 8)),
    ],
)
def test_colours_match_the_reference_on_the_top_bits(name, reference, depths):
    ours, theirs = ib.load(FOLDER / name).to_array(), np.asarray(Image.open(FOLDER / reference).convert("RGBA"))
    visible, dropped = theirs[..., 3] > 0, 8 - np.array([*depths, 8])
    assert np.array_equal(ours[..., 3], theirs[..., 3])
    assert np.array_equal(ours[visible] >> dropped, theirs[visible] >> dropped)


@pytest.mark.parametrize(("name", "_", "format", "raw"), MASKED)
def test_packed_values_are_intact_and_survive_saving(name, _, format, raw, tmp_path):
    surface = ib.load(FOLDER / name, native=True)
    surface.save(tmp_path / name)
    for each in (surface, ib.load(tmp_path / name, native=True)):
        assert (each.format, digest(each)) == (format, raw)


@pytest.mark.parametrize("native", [False, True])
@pytest.mark.parametrize(
    ("name", "argb"),
    [("tbbn3p08.png", "963581fa7fb91abc"), ("tbwn0g16.png", "9b13bcf30183dec6"), ("basn6a16.png", "2aa7547cb62654d0")],
)
def test_pngs_match_their_digests(name, argb, native):
    assert digest(ib.load(FOLDER / name, native=native).convert("argb8888")) == argb


def test_a_24_bit_dds_gives_its_top_level():
    assert ib.load(FOLDER / "24-bit-uncompressed-bgr-odd.dds").pixels.tolist() == [[0xFF001D48] * 5] * 5


def test_palette_alpha_is_kept():
    assert (ib.load(FOLDER / "tm3n3p02.png", native=True).palette >> 24).tolist() == [0, 85, 170, 255]
