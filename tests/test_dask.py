"""Blending and rendering on a real cluster of worker processes."""

import os

import numpy as np
import pytest

import inkblit as ib
from tests import reference

distributed, dask_array = pytest.importorskip("distributed"), pytest.importorskip("dask.array")
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client():
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **loopback) as cluster,
        cluster.get_client() as client,
    ):
        assert os.getpid() not in client.run(os.getpid).values()
        yield client


def noise(seed, shape):
    return reference.noise(np.random.default_rng(seed), shape, "argb8888")


def test_blending_the_blocks_of_an_array(client):
    dst, src = noise(0, (4, 400, 400)), noise(1, (4, 400, 400))
    blocks = [dask_array.from_array(each, (1, 400, 400)) for each in (dst, src)]
    result = dask_array.map_blocks(ib.blend, *blocks, "kirikiri.alpha", format="xrgb8888", opacity=99, dtype=np.uint32)
    expected = reference.blend(dst, src, "kirikiri.alpha", "xrgb8888", "argb8888", opacity=99)
    assert np.array_equal(client.compute(result).result(), expected)


def test_a_users_own_mode(client):
    mode, dst, src = ib.channel_mode(lambda d, s, a: d ^ s), noise(0, 999), noise(1, 999)
    assert np.array_equal(client.submit(ib.blend, dst, src, mode).result(), dst ^ (src & 0xFFFFFF))


def render(time, back, layer, view, batch):
    frame = back.copy()
    frame.blit(layer, (-time, 0))
    frame.blit(view, (time, time))
    frame.draw(batch)
    return frame


def test_rendering_frames_from_a_scattered_scene(client):
    back, art, batch = ib.Surface(noise(0, (400, 400)), "xrgb8888"), ib.Surface(noise(1, (32, 32))), ib.Batch()
    batch.blits(art.freeze(), [(3, 4), (50, 60)], "kirikiri.alpha")
    scene = [back, ib.Tilemap(art, (8, 8), [[0, 5], [-1, 9]], (400, 400)), ib.Affine.rotozoom(art, 30), batch]
    scattered = client.scatter(scene, broadcast=True)
    frames = client.gather([client.submit(render, time, *scattered) for time in range(8)])
    for time, frame in enumerate(frames):
        assert np.array_equal(frame.pixels, render(time, *scene).pixels)
    frames[0].fill(7)  # what comes back can be drawn on
    assert np.all(frames[0].pixels & 0xFFFFFF == 7)
