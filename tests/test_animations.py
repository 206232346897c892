"""Animations are videos, and every frame of one can be found."""

import numpy as np
import pytest
from PIL import Image
from test_video import error, ffmpeg, saved, shots, still, streams
from test_video import scene as smooth_scene

FORMATS = ["gif", "webp", "png", "avif", "jxl"]


def scene(seed):
    """In so few colours that a GIF holds it exactly."""
    picture = Image.fromarray(smooth_scene(seed).astype(np.uint8))
    return np.asarray(picture.quantize(200).convert("RGB"), float)


def animation(path, frames, durations):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".jxl":
        source = animation(path.parent.with_name("for_jxl.png"), frames, durations)
        losslessly = ("-c:v", "libjxl_anim", "-effort", 1, "-distance", 0)
        ffmpeg("-i", source, *losslessly, "-f", "rawvideo", path)
        return path
    first, *rest = (Image.fromarray(np.asarray(frame, np.uint8)) for frame in frames)
    first.save(
        path,
        save_all=True,
        append_images=rest,
        duration=durations,
        lossless=True,
        quality=95,
        speed=10,
    )
    return path


@pytest.mark.parametrize("extension", FORMATS)
def test_every_frame_is_found_at_its_time(cli, tmp_path, extension):
    durations = [200] * 5 if extension == "jxl" else [700, 40, 20, 1500, 100]
    path = animation(tmp_path / "in" / f"a.{extension}", [scene(i) for i in range(5)], durations)
    for seed in range(10, 35):
        saved(scene(seed), tmp_path / "in" / f"{seed}.png")
    cli("index", tmp_path / "in")
    [file] = cli("list", "--kind", "video")["files"]
    assert file["duration"] == pytest.approx(sum(durations) / 1000)
    for seed, time in enumerate(np.cumsum([0, *durations[:-1]]) / 1000):
        hit = cli.hits(saved(scene(seed), tmp_path / "frame.png"), "-k", 1)[0]
        assert (hit["path"], hit["time"]) == (str(path), pytest.approx(time))
        assert error(still(cli, hit["item"]), scene(seed)) < 4


@pytest.mark.parametrize("extension", ["gif", "webp", "png"])
def test_frames_are_drawn_over_each_other_and_on_white(cli, tmp_path, extension):
    frames = np.zeros((4, 96, 160, 4))
    for i, frame in enumerate(frames):
        frame[16:80, : 40 * i + 30] = np.dstack([scene(1) // 64 * 64, np.full((96, 160), 255)])[
            16:80, : 40 * i + 30
        ]
    path = animation(tmp_path / "in" / f"a.{extension}", frames, 500)
    for i, frame in enumerate(frames):
        expected = np.where(frame[..., 3:] > 0, frame[..., :3], 255)
        assert error(still(cli, f"{path}#t={i / 2 + 0.2}"), expected) < 1


@pytest.mark.parametrize("extension", ["gif", "webp", "png"])
def test_frames_without_a_delay_last_as_in_a_browser(cli, tmp_path, extension):
    path = animation(tmp_path / "in" / f"a.{extension}", [scene(i) for i in range(3)], 10)
    assert shots(cli, path)[-1]["end"] == pytest.approx(0.3)
    cli("export", path, "--out", tmp_path / "clip.mp4")
    assert streams(tmp_path / "clip.mp4")[0]["nb_frames"] == "3"


def test_one_frame_is_a_picture_and_half_an_animation_is_not_passed_off_as_whole(cli, tmp_path):
    for extension in FORMATS[:4]:
        animation(tmp_path / "in" / f"one.{extension}", [scene(1)], 100)
        half = animation(tmp_path / "in" / f"half.{extension}", [scene(i) for i in range(7)], 100)
        half.write_bytes(half.read_bytes()[: half.stat().st_size // 2])
        padded = animation(tmp_path / "in" / f"padded.{extension}", [scene(1), scene(2)], 100)
        padded.write_bytes(padded.read_bytes() + b"\r\n" * 3)
    report = cli("index", tmp_path / "in")
    complaints = str([report["warnings"], report["skipped"]])
    assert "padded" not in complaints
    pictures = {file["path"] for file in cli("list", "--kind", "picture")["files"]}
    assert pictures == {str(path) for path in tmp_path.glob("in/one.*")}
    for half in tmp_path.glob("in/half.*"):
        assert half.name in complaints


def test_tiles_added_later_show_the_frames_of_their_times(cli, tmp_path):
    path = animation(tmp_path / "in" / "a.gif", [scene(i) for i in range(4)], 50)
    cli("index", path.parent)
    cli("index", path.parent, "--tiles", "--tile-size", 32)
    patch = saved(scene(2)[32:64, 64:96], tmp_path / "patch.png")
    assert cli.hits(patch, "--tiles")[0]["item"] == f"{path}#t=0.1&xywh=64,32,32,32"
