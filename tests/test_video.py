import json
import os
import random
import sqlite3
import subprocess
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from toy_models import Toy

WIDTH, HEIGHT = 160, 96
MPEG4 = ("-c:v", "mpeg4", "-q:v", 2, "-g", 10)
TONE = ("-f", "lavfi", "-i", "sine=440:duration=3")
# As the migration leaves a video that 0.1.0 indexed.
WITHOUT_MOMENTS = (
    "DELETE FROM moments; UPDATE analyses SET state = 'stale'; UPDATE progress SET state = 'stale'"
)


def ffmpeg(*arguments, **options):
    line = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, **options).stdout


def streams(path):
    line = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    return json.loads(subprocess.check_output(line))["streams"]


def scene(seed, width=WIDTH):
    """Blotches of colour around a tint of its own."""
    rng = np.random.default_rng(seed)
    blotches = rng.integers(40, 170, 3) + rng.integers(-40, 70, (HEIGHT // 8, width // 8, 3))
    return np.asarray(Image.fromarray(blotches.astype(np.uint8)).resize((width, HEIGHT)), float)


def held(seeds, frames=25):
    return [scene(seed) for seed in seeds for _ in range(frames)]


def flight(seconds, rate=2):
    ground = scene(7, WIDTH + 4 * rate * seconds)
    return [ground[:, 4 * i : 4 * i + WIDTH] for i in range(rate * seconds)]


def film(path, frames, *options, rate=25):
    height, width, _ = frames[0].shape
    raw = ("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}", "-r", rate, "-i", "-")
    pixels = np.clip(frames, 0, 255).astype(np.uint8).tobytes()
    path.parent.mkdir(exist_ok=True)
    ffmpeg(*raw, *(options or MPEG4), path, input=pixels)
    return path


def shots(cli, path):
    return cli("shots", path)["shots"]


def starts(cli, path):
    return [shot["start"] for shot in shots(cli, path)]


def still(cli, item):
    out = cli.collection.parent / "still.png"
    cli("export", item, "--out", out)
    return np.asarray(Image.open(out).convert("RGB"), float)


def error(a, b):
    return np.abs(a - b).mean()


def saved(pixels, path):
    Image.fromarray(pixels.astype(np.uint8)).save(path)
    return path


# Time


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", (*MPEG4, "-bf", 2)),
        ("a.avi", (*MPEG4, "-bf", 2)),
        ("a.webm", ("-c:v", "libvpx-vp9", "-deadline", "realtime", "-pix_fmt", "yuv420p")),
        ("a.h264", ("-c:v", "libopenh264", "-g", 10)),
        ("late.mkv", (*MPEG4, "-output_ts_offset", 100)),
        ("late.ts", ("-c:v", "mpeg2video", "-q:v", 2, "-bf", 2, "-output_ts_offset", 100)),
        ("wrapping.ts", ("-c:v", "mpeg2video", "-q:v", 2, "-output_ts_offset", 2**33 / 9e4 - 3)),
    ],
)
def test_times_count_from_the_first_frame(cli, tmp_path, name, options):
    video = film(tmp_path / name, held([1, 2, 3]), *options)
    found = shots(cli, video)
    assert [shot["start"] for shot in found] == pytest.approx([0, 1, 2], abs=0.001)
    assert found[-1]["end"] == pytest.approx(3, abs=0.05)
    for time, seed in [(1.99, 2), (2, 3)]:
        assert error(still(cli, f"{video}#t={time}"), scene(seed)) < 6


def test_variable_frame_rate(cli, tmp_path):
    slowed = ("-vf", "setpts='if(lt(N,25),N,25+(N-25)*4)/25/TB'", "-fps_mode", "vfr")
    video = film(tmp_path / "a.mkv", held([1, 2, 3]), *MPEG4, *slowed)
    assert starts(cli, video) == [0, 1, 5]
    assert error(still(cli, f"{video}#t=4.99"), scene(2)) < 4


def test_edit_list_hides_the_frames_before_it(cli, tmp_path):
    whole = film(tmp_path / "whole.mp4", held([1, 2, 3]), "-c:v", "mpeg4", "-q:v", 2, "-g", 100)
    ffmpeg("-ss", 1.4, "-i", whole, "-c", "copy", tmp_path / "trimmed.mp4")
    assert starts(cli, tmp_path / "trimmed.mp4") == pytest.approx([0, 0.6])


def test_time_runs_on_across_joined_recordings(cli, tmp_path):
    parts = [film(tmp_path / f"{i}.ts", held([i], 50), "-q:v", 2).read_bytes() for i in (1, 2)]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    assert starts(cli, tmp_path / "joined.ts") == pytest.approx([0, 2], abs=0.15)
    assert error(still(cli, f"{tmp_path}/joined.ts#t=3.5"), scene(2)) < 4


@pytest.mark.parametrize("extension", ["ts", "mpg"])
def test_moments_of_a_joined_stream_open_in_any_order(cli, tmp_path, extension):
    options = ("-c:v", "mpeg2video", "-q:v", 2, "-bf", 2, "-g", 12)
    frames = flight(8, rate=25)
    halves = [film(tmp_path / f"{i}.{extension}", frames[i : i + 100], *options) for i in (0, 100)]
    video = tmp_path / "in" / f"joined.{extension}"
    video.parent.mkdir()
    video.write_bytes(b"".join(half.read_bytes() for half in halves))
    cli("index", film(tmp_path / "other" / "a.mp4", held([1], 1)))
    numbers = [130, 12, 190, 104, 61, 160]
    # One worker opens them all, and each is compared with what a fresh one opens.
    items = [f"{video}#t={number / 25 + 0.01}&xywh=0,0,64,64" for number in numbers]
    for number, item in zip(numbers, items, strict=True):
        assert error(still(cli, item), frames[number][:64, :64]) < 5, number
    one, other = (cli.hits(*order, "--threads", 1)[0]["distance"] for order in (items, items[::-1]))
    assert one == pytest.approx(other, rel=1e-5)


def test_one_wild_timestamp_hides_nothing(cli, tmp_path):
    wild = ("-bsf:v", r"setts=pts=if(eq(N\,30)\,PTS+20/TB\,PTS):dts=DTS")
    video = film(tmp_path / "a.ts", held([1, 2, 3, 4]), "-c:v", "libopenh264", *wild)
    found = shots(cli, video)
    assert [shot["start"] for shot in found] == pytest.approx([0, 1, 2, 3])
    assert found[-1]["end"] == pytest.approx(4)


def test_a_time_past_the_end_is_refused(cli, tmp_path):
    video = film(tmp_path / "a.mp4", held([1]))
    for out in ("a.jpg", "b.mp4"):
        assert "ends at 1.000 s" in cli.error(
            "export", f"{video}#t=9,10", "--out", tmp_path / out, status=2
        )
        assert not (tmp_path / out).exists()


# Frames as a player shows them


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
@pytest.mark.parametrize("mirror", [(), ("-display_hflip",)])
def test_rotation_and_mirroring_agree_with_ffmpeg(cli, tmp_path, angle, mirror):
    stored, video = film(tmp_path / "stored.mp4", held([1], 2)), tmp_path / "turned.mp4"
    ffmpeg("-display_rotation", angle, *mirror, "-i", stored, "-c", "copy", video)
    ffmpeg("-i", video, "-frames:v", 1, tmp_path / "peer.png")
    assert error(still(cli, video), np.asarray(Image.open(tmp_path / "peer.png"), float)) < 4


def test_oblong_pixels_become_square(cli, tmp_path):
    video = film(tmp_path / "a.mp4", held([1], 2), *MPEG4, "-vf", "scale=iw/2:ih,setsar=2")
    assert error(still(cli, video), scene(1)) < 6


def test_interlaced_fields_are_not_woven(cli, tmp_path):
    woven = scene(1)
    woven[1::2] = scene(2)[1::2]
    options = ("-vf", "setfield=tff", "-c:v", "ffv1", "-pix_fmt", "yuv444p")
    assert error(still(cli, film(tmp_path / "a.mkv", [woven] * 2, *options)), scene(1)) < 4


def test_hdr_matches_its_sdr_twin(cli, tmp_path):
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    light = ((scene(1) / 255) ** 2.4 @ np.transpose(to_bt2020) * 203 / 10000) ** (2610 / 16384)
    signal = ((3424 + 2413 * 32 * light) / (4096 + 2392 * 32 * light)) ** (2523 / 32)
    tags = "setparams=color_trc=smpte2084:color_primaries=bt2020"
    convert = f"{tags},scale=out_color_matrix=bt2020,format=yuv444p10le"
    video = film(tmp_path / "a.mkv", [255 * signal + 0.5] * 2, "-vf", convert, "-c:v", "ffv1")
    assert error(still(cli, video), scene(1)) < 4


def test_range_applies_to_a_thermal_video(cli, tmp_path):
    greys = np.mean(held([1, 2], 10), axis=3)
    video = tmp_path / "in" / "thermal.mkv"
    video.parent.mkdir()
    raw = ("-f", "rawvideo", "-pix_fmt", "gray16le", "-s", f"{WIDTH}x{HEIGHT}", "-i", "-")
    ffmpeg(*raw, "-c:v", "ffv1", video, input=(29000 + 4 * greys).astype("<u2").tobytes())
    assert "nearly flat" in cli("index", video.parent)["warnings"][0]
    report = cli("index", video.parent, "--range", "29000,30020")
    assert (report["updated"], report.get("warnings", [])) == (1, [])
    assert starts(cli, video) == [0, 0.4]
    assert error(still(cli, f"{video}#t=0.5")[..., 0], greys[-1]) < 1
    assert cli.hits(saved(greys[-1], tmp_path / "query.png"))[0]["distance"] < 0.1
    cli("export", video, "--out", tmp_path / "clip.mp4")
    assert error(still(cli, tmp_path / "clip.mp4")[..., 0], greys[0]) < 5


def test_capture_date_and_place(cli, tmp_path):
    tags = (
        "-metadata",
        "creation_time=2021-06-15T12:00:00Z",
        "-metadata",
        "location=+48.5+002.25/",
    )
    film(tmp_path / "in" / "a.mp4", held([1], 2), *MPEG4, *tags)
    cli("index", tmp_path / "in")
    query = saved(scene(1), tmp_path / "query.png")
    [hit] = cli.hits(query, "--after", "2021-06-14", "--before", "2021-06-17")
    assert hit["bounds"] == [2.25, 48.5, 2.25, 48.5]


# Shots and key frames


def test_black_opening_flash_and_pan_make_one_shot_with_clear_key_frames(cli, tmp_path):
    ground = scene(1, 8 * WIDTH)
    lefts = [0] * 75 + [18 * i for i in range(50)]
    frames = [ground[:, x : x + WIDTH] * np.clip(i / 25 - 1, 0, 1) for i, x in enumerate(lefts)]
    frames[62] = frames[62] + 150
    [shot] = shots(cli, film(tmp_path / "a.mp4", frames))
    assert min(shot["keyframes"]) > 1.8
    assert 62 / 25 not in shot["keyframes"]


@pytest.mark.parametrize("box", ["pad=iw:ih*1.4:0:(oh-ih)/2", "pad=iw*2.5:ih:(ow-iw)/2:0"])
def test_black_bars_hide_no_cut(cli, tmp_path, box):
    frames = [40 + frame / 3 for frame in held([1, 2, 3], 12)]
    assert starts(cli, film(tmp_path / "a.mp4", frames, *MPEG4, "-vf", box)) == [0, 0.48, 0.96]


def test_plain_colours_are_shots(cli, tmp_path):
    colours = [(255, 0, 0), (0, 128, 0), (0, 0, 255), (128, 128, 128)]
    frames = [np.full((HEIGHT, WIDTH, 3), colour) for colour in colours for _ in range(25)]
    assert starts(cli, film(tmp_path / "a.mp4", frames)) == [0, 1, 2, 3]


@pytest.mark.parametrize("frames", [held([1], 1), held([1], 12), [np.zeros((48, 64, 3))] * 30])
def test_a_brief_or_black_video_has_one_key_frame(cli, tmp_path, frames):
    [shot] = shots(cli, film(tmp_path / "a.mp4", frames))
    assert len(shot["keyframes"]) == 1
    assert shot["end"] == pytest.approx(len(frames) / 25)


def test_large_video_gives_the_same_on_any_number_of_threads(cli, tmp_path):
    video = film(tmp_path / "a.mp4", held([1, 2, 3], 20), *MPEG4, "-bf", 2, "-s", "1280x720")
    one, four = (cli("shots", video, "--threads", threads)["shots"] for threads in (1, 4))
    assert one == four
    assert [shot["start"] for shot in one] == pytest.approx([0, 0.8, 1.6], abs=0.1)
    assert one[-1]["end"] == pytest.approx(2.4)


def test_shots_are_the_same_indexed_or_not_and_can_be_drawn(cli, tmp_path):
    video = film(tmp_path / "in" / "a.mp4", held([1, 2, 3]))
    before = shots(cli, video)
    assert not cli.collection.exists()
    cli("index", video.parent, "--tiles", "--tile-size", 32)
    assert cli("shots", video, "--storyboard", tmp_path / "board.jpg")["shots"] == before
    assert Image.open(tmp_path / "board.jpg").width > 3 * WIDTH
    assert cli("info")["tiles"] == 3 * 15


# Damage, and files that are no video


@pytest.mark.parametrize("name", ["a.ts", "a.mkv", "a.mp4"])
def test_decoding_goes_on_after_damage_and_reports_it(cli, tmp_path, name):
    grain = np.random.default_rng(0).normal(0, 3, (200, HEIGHT, WIDTH, 1))
    video = film(tmp_path / name, list(held([1, 2, 3, 4], 50) + grain))
    content = bytearray(video.read_bytes())
    start, length = len(content) * 30 // 100, len(content) // 20
    content[start : start + length] = random.Random(0).randbytes(length)
    video.write_bytes(content)
    done = cli.run("shots", video, "--json")
    result = json.loads(done.stdout)
    assert [shot["start"] for shot in result["shots"]] == [0, 2, 4, 6]
    assert "damaged from 2." in result["warnings"][0]
    assert len(done.stderr.splitlines()) == len(result["warnings"])  # FFmpeg itself is silent


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4"])
def test_a_half_copied_video_is_read_as_far_as_it_goes(cli, tmp_path, name):
    index_first = ("-movflags", "faststart") if name == "a.mp4" else ()
    video = film(tmp_path / name, held([1, 2, 3, 4], 50), *MPEG4, *index_first)
    os.truncate(video, video.stat().st_size * 6 // 10)
    result = cli("shots", video)
    assert len(result["shots"]) == 3
    assert "cut short" in result["warnings"][-1]


def test_files_without_video_are_skipped_with_their_cause(cli, tmp_path):
    folder = tmp_path / "in"
    headless = film(folder / "headless.mp4", held([1]))
    os.truncate(headless, headless.stat().st_size // 2)
    ffmpeg(*TONE, folder / "sound.mp4")
    cover = ("-i", saved(scene(1), tmp_path / "cover.jpg"), "-c:v", "copy")
    ffmpeg(*TONE, *cover, "-disposition:v", "attached_pic", folder / "album.mp4")
    (folder / "notes.mp4").write_text("Buy milk.\n" * 100)
    report = cli("index", folder)
    reasons = {Path(each["path"]).name: each["reason"] for each in report["skipped"]}
    assert report["added"] == 0
    assert "incomplete" in reasons["headless.mp4"]
    assert "audio but no video" in reasons["sound.mp4"]
    assert "cover art" in reasons["album.mp4"]
    assert "not a picture or video" in reasons["notes.mp4"]


def test_frames_beyond_the_limit_are_refused(cli, tmp_path):
    (tmp_path / "a.y4m").write_bytes(b"YUV4MPEG2 W16000 H10000 F25:1 C420\nFRAME\n" + bytes(9999))
    assert "16000 by 10000 pixels are beyond the limit" in cli.error("shots", tmp_path / "a.y4m")


@pytest.mark.parametrize(
    "text",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.ts\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile real.ts\n",
    ],
)
def test_playlists_are_not_followed(cli, tmp_path, text):
    film(tmp_path / "real.ts", held([1]))
    (tmp_path / "list.mp4").write_text(text)
    assert "playlist" in cli.error("shots", tmp_path / "list.mp4")


@pytest.mark.parametrize("name", ["concat:other.ts", "frame%d.jpg", "list.m3u8"])
def test_a_name_is_only_a_name(cli, tmp_path, name):
    film(tmp_path / "other.ts", held([1]))
    film(tmp_path / "real.mp4", held([1, 2])).rename(tmp_path / name)
    assert len(cli("shots", name, cwd=tmp_path)["shots"]) == 2


# Search


def test_a_long_flight_gives_many_hits_and_the_right_one_first(cli, tmp_path):
    frames = flight(120)
    video = film(tmp_path / "in" / "flight.mp4", frames, rate=2)
    [shot] = shots(cli, video)
    assert max(b - a for a, b in pairwise([0, *shot["keyframes"], 120])) < 12
    cli("index", video.parent)
    query = saved(frames[141], tmp_path / "query.png")
    hits = cli.hits(query)
    assert hits[0]["start"] <= 70.5 < hits[0]["end"]
    assert 4 <= len(hits) < len(shot["keyframes"])
    ranges = sorted((hit["start"], hit["end"]) for hit in hits)
    assert all(a[1] == b[0] for a, b in pairwise(ranges))
    assert cli.hits(query, "-k", 1) == hits[:1]
    assert cli.hits(query, "--per-file", 2) == hits[:2]


def test_a_view_that_recurs_is_one_hit(cli, tmp_path):
    frames = held([1], 120)
    for visit in range(3):
        for frame in frames[20 + 36 * visit : 38 + 36 * visit]:
            frame[:, 20:70] = scene(20 + visit)[:, 20:70].mean(axis=2, keepdims=True) / 2
    video = film(tmp_path / "in" / "room.mp4", frames, rate=2)
    [shot] = shots(cli, video)
    assert 5 <= len(shot["keyframes"]) <= 12
    cli("index", video.parent)
    [hit] = cli.hits(saved(scene(1), tmp_path / "empty.jpg"))
    assert (hit["start"], hit["end"]) == (0, 60)


def busy_room():
    """Two frames a second of a fixed view, with another thing in it every second."""
    frames = held([1], 120)
    for number, frame in enumerate(frames):
        frame[20:80, 30:110] = scene(100 + number // 2)[20:80, 30:110]
    return frames


def test_the_hit_is_the_very_moment_before_a_fixed_camera(cli, tmp_path):
    frames = busy_room()
    video = film(tmp_path / "in" / "room.mp4", frames, rate=2)
    [shot] = shots(cli, video)
    assert len(shot["keyframes"]) <= 12
    cli("index", video.parent)
    for second in (3, 22, 41, 58):
        query = saved(frames[2 * second], tmp_path / f"{second}.jpg")
        hit, *others = hits = cli.hits(query)
        assert hit["start"] <= second <= hit["time"] < second + 1 <= hit["end"] < hit["start"] + 13
        assert hit["item"] == f"{video}#t={hit['time']:g}"
        assert all(other["distance"] > hit["distance"] for other in others)
    assert cli.hits(query, "-k", 1) == hits[:1]
    within = cli("search", query, "--within", hit["distance"])
    assert (within["hits"], within["survivors"]) == ([hit], [hit["item"]])


def test_an_excerpt_is_placed_before_a_fixed_camera(cli, tmp_path):
    frames = busy_room()
    cli("index", film(tmp_path / "in" / "room.mp4", frames, rate=2))
    [hit] = cli.hits(film(tmp_path / "excerpt.mp4", frames[53:81], rate=2))
    assert 20 <= hit["start"] <= hit["time"] < hit["end"] <= 47


def test_a_moment_can_be_marked_and_drawn_with_its_video_gone(cli, tmp_path):
    frames = busy_room()[:24]
    video = film(tmp_path / "in" / "room.mp4", frames, rate=2)
    second = min(set(range(12)) - {int(time) for time in shots(cli, video)[0]["keyframes"]})
    query = saved(frames[2 * second], tmp_path / "in" / "query.png")
    cli("index", video.parent)
    video.unlink()
    hit = cli.hits(query, "--sheet", tmp_path / "sheet.jpg")[0]
    assert int(hit["time"]) == second
    back = cli.hits(hit["item"])[0]
    assert (back["path"], back["distance"]) == (str(query), pytest.approx(hit["distance"]))


def test_a_video_without_moments_answers_until_it_is_read_again(cli, tmp_path):
    frames = busy_room()[:24]
    video = film(tmp_path / "in" / "room.mp4", frames, rate=2)
    keyframes = shots(cli, video)[0]["keyframes"]
    second = min(set(range(12)) - {int(time) for time in keyframes})
    query = saved(frames[2 * second], tmp_path / "query.png")
    cli("index", video.parent)
    hits = cli.hits(query)
    merged = type(cli)(tmp_path / "merged")
    merged("merge", cli.collection)
    assert merged.hits(query) == hits

    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalogue, catalogue:
        catalogue.executescript(WITHOUT_MOMENTS)
    assert cli.hits(query)[0]["time"] in keyframes
    cli("index", video.parent)
    assert cli.hits(query) == hits


def test_a_moment_can_be_marked_under_a_model_while_its_video_is_offline(cli, tmp_path):
    video = film(tmp_path / "in" / "a.mp4", flight(4), rate=2)
    other = saved(scene(3), tmp_path / "other.png")
    cli("index", video.parent, other, "--model", Toy("clip").save(tmp_path / "clip"))
    assert 0 not in shots(cli, video)[0]["keyframes"]
    video.parent.rename(tmp_path / "unplugged")
    assert str(other) in [hit["path"] for hit in cli.hits(f"{video}#t=0")]


def test_a_video_without_moments_keeps_its_marks_when_it_is_retagged(cli, tmp_path):
    video = film(tmp_path / "in" / "a.mp4", held([1, 2, 3]))
    cli("index", video.parent)
    cli("search", f"{video}#t=0.5", "--save", "mine")
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalogue:
        # As 0.1.0 might have left it, with a key frame that today's rules would not choose.
        catalogue.executescript(WITHOUT_MOMENTS)
        catalogue.execute("DELETE FROM vectors WHERE frame = 2")
        catalogue.execute("UPDATE frames SET time = time + 0.04 WHERE frame = 2")
        catalogue.commit()
        ffmpeg("-i", video, "-c", "copy", "-metadata", "title=new", tmp_path / "tagged.mp4")
        (tmp_path / "tagged.mp4").replace(video)
        cli("index")
        assert (
            len(catalogue.execute("SELECT 1 FROM marks JOIN contents USING (hash)").fetchall()) == 1
        )


def test_a_clip_or_a_range_finds_the_video_that_holds_it(cli, tmp_path):
    long = film(tmp_path / "in" / "long.mp4", held([1, 2, 3, 4, 5]))
    film(tmp_path / "in" / "shares-one-scene.mp4", held([3, 8, 9]))
    cli("index", long.parent)
    excerpt = film(tmp_path / "excerpt.mp4", held([3, 4]))
    for example in (excerpt, f"{film(tmp_path / 'mix.mp4', held([9, 3, 4]))}#t=1,3"):
        hit = cli.hits(example)[0]
        assert (hit["path"], hit["start"], hit["end"]) == (str(long), 2, 4)


# Export


@pytest.mark.parametrize(("name", "codecs"), [("b.mp4", "h264 aac"), ("b.webm", "vp9 opus")])
def test_a_clip_keeps_its_pictures_and_sound_together(cli, tmp_path, name, codecs):
    tone_from_two = ("-af", "volume=0:enable='lt(t,2)'", "-c:a", "pcm_s16le")
    video = film(tmp_path / "a.mkv", held([1, 2, 3]), *TONE, *MPEG4, *tone_from_two)
    clip = tmp_path / name
    assert cli("export", f"{video}#t=1.5,2.7", "--out", clip)["duration"] == pytest.approx(1.2)
    assert [stream["codec_name"] for stream in streams(clip)] == codecs.split()
    assert starts(cli, clip) == pytest.approx([0, 0.5], abs=0.002)
    assert error(still(cli, clip), scene(2)) < 6
    sound = np.frombuffer(ffmpeg("-i", clip, "-ac", 1, "-ar", 8000, "-f", "f32le", "-"), "<f4")
    assert len(sound) / 8000 == pytest.approx(1.2, abs=0.05)
    assert np.argmax(np.abs(sound) > 0.05) / 8000 == pytest.approx(0.5, abs=0.04)


def test_the_clip_of_a_hit_stays_within_its_shot(cli, tmp_path):
    video = film(tmp_path / "in" / "a.mp4", held([1, 2, 3]))
    cli("index", video.parent)
    hit = cli.hits(saved(scene(2), tmp_path / "query.png"))[0]
    clip = cli("export", hit["item"], "--out", tmp_path / "b.mp4", "--max-side", 80)
    assert (clip["duration"], clip["width"], clip["height"]) == (1, 80, 48)
    assert starts(cli, tmp_path / "b.mp4") == [0]


def test_a_tile_of_a_video_gives_a_clip_and_a_picture_does_not(cli, tmp_path):
    video = film(tmp_path / "a.mp4", held([1]))
    clip = tmp_path / "b.mp4"
    assert cli("export", f"{video}#t=0.5&xywh=0,0,64,64", "--out", clip)["duration"] == 1
    picture = saved(scene(1), tmp_path / "a.png")
    assert "is a picture" in cli.error("export", picture, "--out", clip, status=2)


def test_export_replaces_nothing_of_the_users(cli, tmp_path):
    video = film(tmp_path / "a.mp4", held([1]))
    content = video.read_bytes()
    assert "exists" in cli.error("export", video, "--out", video)
    assert ".webm" in cli.error("export", video, "--out", tmp_path / "a.avi", status=2)
    assert video.read_bytes() == content


# Real files


def test_sample_videos_agree_with_their_labels(cli, data):
    report = cli("index", data / "videos")
    assert [each["reason"] for each in report["skipped"]] == ["holds audio but no video"]
    for expected in json.loads((data / "videos" / "expected.json").read_text()):
        if not expected["has_video"]:
            continue
        found, name = cli("shots", data / "videos" / expected["file"]), expected["file"]
        assert (found["width"], found["height"]) == (expected["width"], expected["height"]), name
        assert found["duration"] == pytest.approx(expected["duration_s"], abs=0.05), name
        assert not found.get("warnings"), name
        if labelled := expected.get("shot_starts_s"):
            found_starts = [shot["start"] for shot in found["shots"]]
            assert found_starts == pytest.approx(labelled, abs=0.002), name
        if "Fixed" in expected["note"]:
            assert len(found["shots"][0]["keyframes"]) <= found["duration"] / 5, name
