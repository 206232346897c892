"""Videos as cameras, broadcasters and scanners really write them."""

import os
import struct
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image
from test_video import MPEG4, TONE, error, ffmpeg, film, held, saved, scene, shots, still, streams

H264 = ("-c:v", "libopenh264", "-b:v", "1M", "-g", 25)
MPEG2 = ("-c:v", "mpeg2video", "-q:v", 2)

# From linear BT.709, as ITU-R BT.2087 and SMPTE EG 432 give them.
GAMUTS = {
    "bt709": np.eye(3),
    "bt2020": [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]],
    "smpte432": [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]],
}
MATRICES = {
    "bt709": [[0.2126, 0.7152, 0.0722], [-0.1146, -0.3854, 0.5], [0.5, -0.4542, -0.0458]],
    "bt2020nc": [[0.2627, 0.678, 0.0593], [-0.1396, -0.3604, 0.5], [0.5, -0.4598, -0.0402]],
    "ycgco": [[0.25, 0.5, 0.25], [-0.25, 0.5, -0.25], [0.5, 0, -0.5]],
}


def pq(light):
    power = (light * 203 / 10000) ** (2610 / 16384)
    return ((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32)


CURVES = {"bt709": lambda light: light ** (1 / 2.4), "smpte2084": pq, "linear": lambda light: light}


@pytest.fixture(autouse=True)
def in_greenwich(monkeypatch):
    monkeypatch.setenv("TZ", "UTC")


def listed(cli, folder):
    cli("index", folder)
    return {Path(file["path"]).name: file for file in cli("list")["files"]}


@pytest.mark.parametrize(
    ("primaries", "curve", "matrix", "levels"),
    [
        ("bt709", "smpte2084", "bt709", "tv"),
        ("bt2020", "bt709", "bt2020nc", "tv"),
        ("smpte432", "bt709", "bt709", "tv"),
        ("smpte432", "smpte2084", "bt2020nc", "pc"),
        ("bt709", "linear", "bt709", "tv"),
        ("bt709", "bt709", "ycgco", "tv"),
        ("bt709", "bt709", "ycgco", "pc"),
    ],
)
def test_any_colour_space_matches_its_plain_twin(cli, tmp_path, primaries, curve, matrix, levels):
    twin = np.array([[[56, 158, 57], [190, 60, 50], [60, 70, 180], [128, 128, 128]]])
    twin = twin.repeat(16, axis=0).repeat(16, axis=1)
    signal = CURVES[curve]((twin / 255) ** 2.4 @ np.transpose(GAMUTS[primaries]))
    mixed = signal @ np.transpose(MATRICES[matrix])
    codes = (
        mixed * [876, 896, 896] + [64, 512, 512] if levels == "tv" else mixed * 1023 + [0, 512, 512]
    )
    tags = f"setparams=color_primaries={primaries}:color_trc={curve}"
    raw = ("-f", "rawvideo", "-pix_fmt", "yuv444p10le", "-s", "64x16", "-i", "-")
    coding = ("-colorspace", matrix, "-color_range", levels)
    planes = np.moveaxis(codes.round(), 2, 0).astype("<u2").tobytes()
    ffmpeg(*coding, *raw, *coding, "-vf", tags, "-c:v", "ffv1", tmp_path / "a.mkv", input=planes)
    assert np.abs(still(cli, tmp_path / "a.mkv") - twin).max() <= 3


@pytest.mark.parametrize(
    "pieces",
    [
        [H264, (*H264, "-mpegts_start_pid", 512, "-tables_version", 1), H264],
        [H264, (*MPEG2, "-c:a", "ac3", "-tables_version", 1), H264],
        [MPEG2, (*H264, "-mpegts_start_pid", 768, "-mpegts_service_id", 7), MPEG2],
    ],
    ids=["pid", "codec", "program"],
)
def test_a_transport_stream_is_followed_through_changes(cli, tmp_path, pieces):
    video = tmp_path / "joined.ts"
    with video.open("wb") as joined:
        for seed, options in enumerate(pieces):
            joined.write(
                film(tmp_path / "piece.ts", held([seed], 75), *TONE, *options).read_bytes()
            )
    found = shots(cli, video)
    assert [shot["end"] for shot in found] == pytest.approx([3, 6, 9], abs=0.25)
    for seed in (2, 1, 0):
        assert error(still(cli, f"{video}#t={3 * seed + 2.5}"), scene(seed)) < 6
    cli("export", video, "--out", tmp_path / "clip.mp4")
    sound = np.frombuffer(ffmpeg("-i", tmp_path / "clip.mp4", "-ac", 1, "-f", "f32le", "-"), "<f4")
    assert min(part.std() for part in np.array_split(sound, 9)) > 0.05


def test_two_programs_at_once_are_not_mixed(cli, tmp_path):
    other = film(tmp_path / "other.ts", held([2], 50), *MPEG2)
    both = ("-i", other, "-map", 0, "-map", 1, "-program", "st=0", "-program", "st=1")
    video = film(tmp_path / "a.ts", held([1], 50), *both, *MPEG2)
    assert len(shots(cli, video)) == 1
    assert error(still(cli, f"{video}#t=1.9"), scene(1)) < 6


def test_a_long_pause_in_an_ogg_is_kept(cli, tmp_path):
    paused = (
        "-vf",
        "setpts='PTS+gte(N,25)*100/TB'",
        "-fps_mode",
        "vfr",
        "-c:v",
        "libvpx",
        "-g",
        25,
    )
    video = film(tmp_path / "a.ogv", held([1, 2]), *paused)
    assert shots(cli, video)[-1]["end"] == pytest.approx(102, abs=0.1)
    assert error(still(cli, f"{video}#t=101.5"), scene(2)) < 6


@pytest.mark.parametrize(
    ("layout", "channels", "codec"),
    [("ambisonic 1", 4, ("libopus", "-mapping_family", 2)), ("11C", 11, ("pcm_s16le",))],
)
def test_sound_without_loudspeakers_reaches_the_clip(cli, tmp_path, layout, channels, codec):
    tone = np.zeros((48000, channels), "<i2")
    tone[:, 0] = 10000 * np.sin(np.arange(48000) / 20)
    tone.tofile(tmp_path / "tone")
    sound = ("-f", "s16le", "-ar", 48000, "-ch_layout", layout, "-i", tmp_path / "tone")
    video = film(tmp_path / "a.mkv", held([1]), *sound, *MPEG4, "-c:a", *codec)
    cli("export", video, "--out", tmp_path / "clip.mp4")
    assert streams(tmp_path / "clip.mp4")[1]["channels"] == 2
    samples = np.frombuffer(ffmpeg("-i", tmp_path / "clip.mp4", "-f", "f32le", "-"), "<f4")
    assert samples.reshape(-1, 2).std(axis=0).min() > 0.1


def with_header_dates(path, created, changed):
    content = bytearray(film(path, held([1], 2)).read_bytes())
    struct.pack_into(">II", content, content.index(b"mvhd") + 8, created, changed)
    path.write_bytes(content)


def with_keys(path, frames, **keys):
    tags = [
        word
        for key in keys.items()
        for word in ("-metadata", "com.apple.quicktime.{}={}".format(*key))
    ]
    return film(path, frames, *MPEG4, *tags, "-movflags", "use_metadata_tags")


def test_dates_and_places_in_other_forms(cli, tmp_path):
    def seconds(year, since):
        return int((datetime(year, 7, 1, 12) - datetime(since, 1, 1)).total_seconds())

    folder = tmp_path / "in"
    with_header_dates(folder / "scan.mp4", seconds(1962, 1904), 0)
    with_header_dates(folder / "older.mp4", seconds(1950, 1904), seconds(2020, 1904))
    with_header_dates(folder / "oldest.mp4", seconds(1925, 1904), seconds(1925, 1904))
    with_header_dates(folder / "from_1970.mp4", seconds(2009, 1970), seconds(2009, 1970))
    with_header_dates(folder / "unset.mp4", 90, 90)
    os.utime(folder / "unset.mp4", (0, seconds(2015, 1970)))
    with_keys(folder / "keys.mov", held([1], 2), creationdate="1962-07-01T12:00:00+0100")
    film(folder / "a.mxf", held([1], 2), *MPEG2, "-metadata", "creation_time=2003-07-01T12:00:00Z")
    film(folder / "minutes.mkv", held([1], 2), *MPEG4, "-metadata", "location=+4852.20+00221.00/")
    files = listed(cli, folder)
    assert files.pop("minutes.mkv")["bounds"] == pytest.approx([2.35, 48.87] * 2)
    years = {"scan.mp4": 1962, "older.mp4": 1950, "oldest.mp4": 1925, "from_1970.mp4": 2009}
    years |= {"unset.mp4": 2015, "keys.mov": 1962, "a.mxf": 2003}
    dates = {name: file["date"] for name, file in files.items()}
    assert dates == {name: f"{year}-07-01T12:00:00" for name, year in years.items()}


def apple_note(identifier):
    entries = struct.pack(">HHHIIHHIII", 2, 1, 9, 1, 14, 0x11, 2, len(identifier) + 1, 44, 0)
    return b"Apple iOS\0\0\1MM" + entries + identifier.encode() + b"\0"


def test_a_clip_is_a_live_photos_only_if_dates_or_identifiers_agree(cli, tmp_path):
    folder = tmp_path / "in"
    then = {"creationdate": "2024-05-05T09:59:59+0200"}
    long_ago = {"creationdate": "2017-09-09T09:00:00+0200"}
    clips = {
        "live": (2, then),
        "older": (2, long_ago),
        "undated": (2, {}),
        "long": (8, then),
        "redated": (2, {**long_ago, "content.identifier": "ID-of-redated"}),
        "stranger": (2, {**then, "content.identifier": "ID-of-another"}),
    }
    for seed, (name, (seconds, keys)) in enumerate(clips.items()):
        with_keys(folder / f"{name}.mov", held([seed], 25 * seconds), **keys)
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif).update(
            {
                ExifTags.Base.DateTimeOriginal: "2024:05:05 10:00:00",
                ExifTags.Base.MakerNote: apple_note(f"ID-of-{name}"),
            }
        )
        Image.fromarray(scene(10 + seed).astype(np.uint8)).save(folder / f"{name}.jpg", exif=exif)
    files = listed(cli, folder)
    assert {name for name in clips if f"{name}.mov" not in files} == {"live", "redated"}
    assert cli.hits(saved(scene(1), tmp_path / "frame.png"))[0]["path"] == str(folder / "older.mov")
