"""What the server tells a browser of a video, and the clips that it hands out."""

import re

import pytest
from serving import Server
from test_video import MPEG4, TONE, error, film, held, scene, still, streams

H264 = ("-c:v", "libopenh264", "-pix_fmt", "yuv420p")


def urls(server):
    server.wait_for_index()
    files = server.call("list")["files"]
    return {file["path"].rsplit("/", 1)[1]: f"/api/media/{file['content']}" for file in files}


def test_facts_give_the_start_and_the_codecs(cli, tmp_path):
    vp9 = ("-c:v", "libvpx-vp9", "-deadline", "realtime", "-pix_fmt", "yuv420p")
    videos = {
        "late.mp4": ((*H264, "-output_ts_offset", 10), 10, r'video/mp4; codecs="avc1\.\w{6}"'),
        "ac3.mp4": ((*TONE, *H264, "-c:a", "ac3"), 0, r'video/mp4; codecs="avc1\.\w{6},ac-3"'),
        "a.webm": (
            (*TONE, *vp9, "-c:a", "libopus"),
            0,
            r'video/webm; codecs="vp09\.00\.[\d.]+,opus"',
        ),
        "a.avi": (MPEG4, 0, "None"),
    }
    for name, (options, _, _) in videos.items():
        film(tmp_path / "in" / name, held([1], 5), *options)
    with Server(cli, tmp_path / "in", "--no-browser") as server:
        found = {name: server.get(f"{url}/facts") for name, url in urls(server).items()}
    for name, (_, start, kind) in videos.items():
        assert found[name]["start"] == pytest.approx(start, abs=0.01), name
        assert re.fullmatch(kind, str(found[name]["type"])), found[name]


def test_the_clip_around_a_moment_shows_it_at_the_size_of_the_source(cli, tmp_path):
    frames = [scene(seed, 1280) for seed in (1, 2, 3) for _ in range(40)]
    film(tmp_path / "in" / "wide.mp4", frames, rate=2)
    clip = tmp_path / "clip.mp4"
    with Server(cli, tmp_path / "in", "--no-browser") as server:
        url = urls(server)["wide.mp4"]
        clip.write_bytes(server.get(f"{url}/clip?around=38"))
        server.get(f"{url}/clip?around=38&t=1", 400)
    [stream] = streams(clip)
    assert (stream["width"], float(stream["duration"])) == (1280, 7)  # the shot ends at 40 s
    assert error(still(cli, f"{clip}#t=6.9"), scene(2, 1280)) < 6
