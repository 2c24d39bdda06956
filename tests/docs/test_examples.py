"""The programs in examples/."""

import collections
import importlib

import numpy as np
import pytest
from PIL import Image, ImageSequence

import inkblit as ib
from tests.docs.test_manual import blocks
from tests.processes import ROOT, run_python

pytestmark = pytest.mark.slow

EXAMPLES, GUIDE = ROOT / "examples", ROOT / "docs" / "emulators.md"


def example(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLES)
        return importlib.import_module(name)


def run_example(name, folder, *arguments, first="sys.modules['pygame'] = None"):
    """As a command, where by default pygame cannot be imported."""
    path = str(EXAMPLES / f"{name}.py")
    program = [
        "import runpy, sys",
        f"sys.path[0], sys.argv[1:] = {str(EXAMPLES)!r}, {arguments!r}",
        first,
        f"runpy.run_path({path!r}, run_name='__main__')",
    ]
    run_python("\n".join(program), folder, SDL_VIDEODRIVER="dummy")


def colors(image):
    return np.asarray(image.convert("RGB"), int)


def read(path):
    with Image.open(path) as image:
        return colors(image)


# The examples with a window

PHOTOGRAPH_EACH_FRAME = """
import itertools, pygame
numbers = itertools.count()
pygame.display.flip = lambda: pygame.image.save(pygame.display.get_surface(), f"shown{next(numbers)}.bmp")
"""


@pytest.mark.parametrize(("name", "moves"), [("visual_novel", False), ("sprite_storm", True)])
def test_the_file_the_window_and_the_docs_show_one_picture(name, moves, tmp_path):
    run_example(name, tmp_path, "-o", "out.png")
    run_example(name, tmp_path, "--frames", "3", first=PHOTOGRAPH_EACH_FRAME)
    written, shown = read(tmp_path / "out.png"), [read(path) for path in sorted(tmp_path.glob("shown*.bmp"))]
    assert [np.array_equal(frame, written) for frame in shown] == [True, not moves, not moves]
    # Not to the bit: the art is painted in floats, and Pillow's font varies with FreeType.
    assert np.abs(written - read(ROOT / "docs" / "images" / f"{name}.png")).mean() < 2


def test_the_novels_batch_equals_its_layers_drawn_one_at_a_time_and_unfrozen(monkeypatch):
    novel, batch = example("visual_novel"), ib.Batch()
    together, apart = (ib.Surface.new(novel.lake.SIZE) for _ in range(2))
    for onto in (batch, apart):
        novel.add_scenery(onto)
        novel.add_message(onto, novel.SPEAKER, novel.LINE)
        monkeypatch.setattr(ib.Surface, "freeze", ib.Surface.copy)
    together.draw(batch)
    assert np.array_equal(together.pixels, apart.pixels)


@pytest.mark.parametrize(
    ("name", "seconds", "picture"), [("visual_novel", "5.1", "transition"), ("deep_dive", "4.95", "deep_dive")]
)
def test_the_docs_show_a_later_frame(name, seconds, picture, tmp_path):
    run_example(name, tmp_path, "-o", "out.png", "--at", seconds, first="")
    assert np.abs(read(tmp_path / "out.png") - read(ROOT / "docs" / "images" / f"{picture}.png")).mean() < 2


def test_the_rule_runs_from_none_to_all_with_its_dark_pixels_first():
    novel, rule = example("visual_novel"), np.arange(256, dtype=np.uint8)[None]

    def shown(progress):
        screen, opacity = ib.Surface.new((256, 1)), novel.rule_opacity(rule, progress)
        screen.blit(ib.Surface.new((256, 1), color="blue"), mode="kirikiri.cross_fade", opacity=opacity)
        return screen.to_array("RGB")[0, :, 2].tolist()

    assert (shown(0), shown(1)) == ([0] * 256, [255] * 256)
    assert shown(0.5) == sorted(shown(0.5), reverse=True)
    assert len(set(shown(0.5))) == novel.VAGUE + 2


RESIZE_AFTER_LOADING = """
import inkblit, pygame
def warm(*arguments, warm=inkblit.warm, **options):
    warm(*arguments, **options)
    pygame.image.save(pygame.display.get_surface(), "loading.bmp")
    pygame.display.set_mode((480, 400), pygame.RESIZABLE)
    pygame.display.flip = lambda: pygame.image.save(pygame.display.get_surface(), "shown.bmp")
inkblit.warm = warm
"""


def test_the_game_loads_and_then_fits_a_resized_window(tmp_path):
    run_example("deep_dive", tmp_path, "--frames", "3", first=RESIZE_AFTER_LOADING)
    run_example("deep_dive", tmp_path, "-o", "out.png", "--at", str(2 / 60), first="")
    assert read(tmp_path / "loading.bmp")[270, 670].tolist() == [0xFF, 0xA8, 0x50]  # the bar is full
    above, picture, below = np.split(read(tmp_path / "shown.bmp"), [65, 335])
    assert not above.any() and not below.any()
    assert np.array_equal(picture, ib.load(tmp_path / "out.png").resize((480, 270), filter="linear").to_array("RGB"))


def test_the_game_can_be_played():
    dive = example("deep_dive")
    game = dive.Game()

    def hold(key, frames):
        for _ in range(frames):
            game.update(collections.defaultdict(bool, {key: True}))

    start = game.player.rect.copy()
    hold(dive.pygame.K_LEFT, 30)
    hold(dive.pygame.K_UP, 30)
    assert game.player.rect.x < start.x and game.player.rect.y < start.y - 40
    hold(dive.pygame.K_SPACE, 120)
    assert game.score > 0

    next(iter(game.jellies)).rect.center = game.player.rect.center
    game.torpedoes.empty()
    hold(dive.pygame.K_LEFT, 1)
    assert game.score == 0


@pytest.mark.parametrize("seconds", [0, 7.3, 86_400])
def test_the_storm_keeps_raging(seconds):
    storm = example("sprite_storm")
    positions, areas, opacity = storm.Storm().at(seconds)
    screen = ib.Surface.new(storm.SIZE)
    screen.blits(storm.islands.petals(), positions, area=areas, opacity=opacity)
    assert len(positions) == 10_000
    assert np.count_nonzero(screen.pixels) > screen.pixels.size / 5


# Console arithmetic in plain NumPy, on arrays whose last axis is red, green and blue in 0..31


def fields(bgr555):
    return np.asarray(bgr555, int)[..., None] >> [0, 5, 10] & 31


def widened(field):
    return field << 3 | field >> 2


def gba_alpha(back, front, eva, evb):
    return np.minimum((front * np.minimum(eva, 16) + back * np.minimum(evb, 16)) >> 4, 31)


def gba_darken(front, evy):
    return front * (16 - np.minimum(evy, 16)) >> 4


def choose(condition, yes, no):
    return np.where(condition[..., None], yes, no)


# The scanline renderer


def whole_frame(scanline, video, lines, sprites):
    """What `render` draws, a layer at a time instead of a line at a time."""
    y, x = np.indices((scanline.HEIGHT, scanline.WIDTH))
    r, palette, is_floor = lines[y], fields(video.palette), y >= scanline.HORIZON

    skyline = np.block([[video.tiles[number] for number in row] for row in video.tile_map])
    tile = np.where(is_floor, 0, skyline[y % len(skyline), (x + r["scroll"]) % skyline.shape[1]])
    frame = choose(tile > 0, palette[tile], fields(r["backdrop"]))

    u, v = ((r[start] + x * r[step]) // scanline.ONE % len(video.floor) for start, step in [("u", "du"), ("v", "dv")])
    fog = r["fog"][..., None]
    frame = choose(is_floor, gba_alpha(frame, palette[video.floor[v, u]], 16 - fog, fog), frame)

    in_front = np.where(is_floor | (tile > 0), scanline.SCENERY, scanline.BACKDROP)
    for number, left, top, priority, eva, evb in sprites.tolist():
        shape = np.pad(video.shapes[number], 1)
        index = shape[(y - top + 1).clip(0, len(shape) - 1), (x - left + 1).clip(0, shape.shape[1] - 1)]
        shows = (index > 0) & (priority >= in_front)
        frame = choose(shows, gba_alpha(frame, palette[index], eva, evb), frame)
        in_front[shows] = priority

    frame = choose((r["left"] <= x) & (x < r["right"]), frame, gba_darken(frame, r["shade"][..., None]))
    return gba_darken(frame, r["fade"][..., None])


def test_every_frame_of_the_gif_equals_plain_numpy(tmp_path):
    run_example("scanline", tmp_path, "-o", "out.gif")
    scanline = example("scanline")
    video = scanline.circuit.video()
    with Image.open(tmp_path / "out.gif") as gif:
        assert gif.n_frames == scanline.FRAMES
        for number, image in enumerate(ImageSequence.Iterator(gif)):
            time = number / scanline.FRAMES
            expected = whole_frame(scanline, video, scanline.registers_at(time), scanline.sprites_at(time))
            assert np.array_equal(colors(image), widened(expected).repeat(2, 0).repeat(2, 1)), f"frame {number}"


def test_any_registers_on_any_line_equal_plain_numpy():
    scanline, rng = example("scanline"), np.random.default_rng(0)

    def records(count, dtype, **ranges):
        return np.array([tuple(rng.integers(*ranges[name]) for name in dtype.names) for _ in range(count)], dtype)

    weight, place, step = (0, 17), (-(1 << 26), 1 << 26), (-(1 << 18), 1 << 18)
    floor = {"u": place, "v": place, "du": step, "dv": step, "fog": weight}
    window = {"left": (0, 121), "right": (120, 241), "shade": weight}
    lines = records(160, scanline.LINE, backdrop=(0, 1 << 15), scroll=(-999, 999), fade=(0, 9), **floor, **window)
    places = {"x": (-60, 250), "y": (-60, 170)}
    sprites = records(60, scanline.SPRITE, number=(0, 5), priority=(0, 3), eva=(0, 32), evb=weight, **places)
    scene = scanline.circuit.video(), lines, sprites
    assert np.array_equal(fields(scanline.render(*scene)), whole_frame(scanline, *scene))


def test_the_guide_quotes_the_renderer_as_it_is():
    start = GUIDE.read_text().splitlines().index("## A scanline renderer")
    quotes = [code for line, code in blocks(GUIDE, "python").items() if line > start]
    assert quotes
    assert [code for code in quotes if code not in (EXAMPLES / "scanline.py").read_text()] == []
