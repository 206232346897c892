import csv
import os
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont
from scenery import add_strangers, save, scene

from bench.planted_copies import EDITS, edited, families


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "files"
    path.mkdir()
    return path


def names(result):
    """Of each family, the best first."""
    return [[Path(file["path"]).name for file in family] for family in families(result)]


def groups(cli, folder):
    cli("index", folder)
    return names(cli("duplicates"))


def taken_at(time):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2020:05:17 {time}"
    return exif


def test_finds_every_kind_of_copy(cli, folder):
    chance = random.Random(1)
    for seed, kind in enumerate([*EDITS, *EDITS]):
        original = Image.fromarray(scene(seed, 480, 360))
        original.save(folder / f"{seed}.png")
        edited(original, kind, chance).save(folder / f"{seed}-copy.png")
    add_strangers(folder)
    assert {frozenset(group) for group in groups(cli, folder)} == {
        frozenset({f"{seed}.png", f"{seed}-copy.png"}) for seed in range(2 * len(EDITS))
    }


def test_every_turn_mirror_and_shape_is_one_group(cli, folder):
    original = Image.fromarray(scene(1))
    original.save(folder / "original.png")
    for turn in Image.Transpose:
        original.transpose(turn).save(folder / f"{turn.name}.jpg")
    original.resize((128, 128)).save(folder / "squeezed.jpg")
    original.convert("L").save(folder / "grey.jpg")
    assert [len(group) for group in groups(cli, folder)] == [10]


def test_similar_pictures_are_not_copies(cli, folder):
    wide = scene(2, 440, 240)
    first = wide[:, :320]
    visited = first.copy()
    visited[100:116, 150:160] = 20
    save(folder / "first.png", first)
    save(folder / "visited.png", visited)
    save(folder / "panned.png", wide[:, 120:])
    save(folder / "detail.png", first[20:140, 20:140])
    save(folder / "recoloured.png", (first + np.array([30, -15, 0])).clip(0, 255).astype(np.uint8))
    assert groups(cli, folder) == []


def test_shots_seconds_apart_are_not_copies(cli, folder):
    save(folder / "shot1.jpg", scene(1), exif=taken_at("10:00:00"))
    save(folder / "shot2.jpg", scene(1), exif=taken_at("10:00:02"))
    save(folder / "clock.jpg", scene(2), exif=taken_at("10:00:00"))
    save(folder / "clock corrected.jpg", scene(2), exif=taken_at("11:00:00"))
    assert [set(group) for group in groups(cli, folder)] == [{"clock.jpg", "clock corrected.jpg"}]


def statement(total):
    page = Image.new("RGB", (1000, 700), "white")
    draw, font, chance = ImageDraw.Draw(page), ImageFont.load_default(13), random.Random(0)
    draw.rectangle((0, 0, 150, 700), fill="steelblue")
    for y in range(60, 620, 22):
        draw.text((200, y), "item " * chance.randint(2, 20), "black", font)
    draw.text((850, 640), total, "black", font)
    return page


def test_pages_that_differ_in_a_digit_are_not_copies(cli, folder):
    statement("1234").save(folder / "march.png")
    statement("1234").resize((750, 525)).save(folder / "march.jpg", quality=60)
    statement("1284").save(folder / "april.png")
    assert groups(cli, folder) == [["march.png", "march.jpg"]]

    (folder / "april.png").unlink()
    result = cli("duplicates")
    assert [len(group) for group in names(result)] == [3]
    assert "thumbnails alone" in result["warnings"][0]


def test_a_burst_within_a_second_is_told_apart_by_a_small_change(cli, folder):
    pixels = np.array(Image.fromarray(scene(1)).resize((1200, 900)))
    save(folder / "first.jpg", pixels, exif=taken_at("10:00:00"), quality=90)
    save(folder / "first again.jpg", pixels, exif=taken_at("10:00:00"), quality=50)
    pixels[400:404, 600:605] = 0
    save(folder / "second.jpg", pixels, exif=taken_at("10:00:00"), quality=90)
    assert groups(cli, folder) == [["first.jpg", "first again.jpg"]]


def test_a_live_photo_is_one_file(cli, folder):
    for name in ["IMG_1", "IMG_2"]:
        still = save(folder / f"{name}.jpg", scene(1), exif=taken_at("10:00:00"))
        dated = (
            "-metadata",
            "com.apple.quicktime.creationdate=2020-05-17T10:00:00",
            "-movflags",
            "use_metadata_tags",
        )
        ffmpeg("-loop", 1, "-i", still, "-t", 2, "-c:v", "mpeg4", *dated, folder / f"{name}.mov")
    assert [set(group) for group in groups(cli, folder)] == [{"IMG_1.jpg", "IMG_2.jpg"}]


def test_blank_and_tiny_pictures_are_copies_only_if_identical(cli, folder):
    noise = np.random.default_rng(0)
    sky = np.linspace(120, 200, 96)[:, None, None]
    for i in range(30):
        save(folder / f"sky{i}.png", (sky + noise.normal(0, 2, (96, 128, 3))).astype(np.uint8))
    for i, shape in enumerate([(1, 1), (1, 900), (900, 2), (3, 3), (50, 50)]):
        save(folder / f"flat{i}.png", np.full((*shape, 3), 40 * i, np.uint8))
        save(folder / f"noise{i}.png", noise.integers(0, 255, (*shape, 3), np.uint8))
    shutil.copy2(folder / "flat4.png", folder / "flat4 again.png")
    assert groups(cli, folder) == [["flat4.png", "flat4 again.png"]]


def test_crowds_of_close_copies_do_not_hide_each_other(cli, folder):
    pixels = scene(3)
    for quality in range(60, 100):
        save(folder / f"whole{quality}.jpg", pixels, quality=quality)
        save(folder / f"cropped{quality}.jpg", pixels[25:, 30:], quality=quality)
    assert [len(group) for group in groups(cli, folder)] == [80]


def test_the_best_comes_first_with_its_reason(cli, folder):
    Image.open(save(folder / "a2.jpg", scene(1))).resize((240, 180)).save(folder / "a1.png")
    save(folder / "b2.jpg", scene(2), quality=70, exif=taken_at("10:00:00"))
    save(folder / "b1.jpg", scene(2), quality=70)
    save(folder / "c2.jpg", scene(3), quality=95)
    save(folder / "c1.jpg", scene(3), quality=50)
    shutil.copy(save(folder / "d2.png", scene(4)), folder / "d1.png")
    os.utime(folder / "d2.png", (1e9, 1e9))
    cli("index", folder)
    before = {path: path.read_bytes() for path in folder.iterdir()}

    result = cli("duplicates")
    assert [group[0] for group in names(result)] == ["a2.jpg", "b2.jpg", "c2.jpg", "d2.png"]
    reasons = [group[0]["reason"] for group in result["details"]]
    assert reasons == ["more detail", "more metadata", "less loss by compression", "oldest file"]
    assert [group[1]["identical"] for group in result["details"]] == [False, False, False, True]
    small = result["details"][0][1]
    assert (small["width"], small["height"]) == (240, 180)
    assert small["bytes"] == (folder / "a1.png").stat().st_size
    assert "4 files to keep and 4 spare" in cli.run("duplicates").stdout
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_filters_choose_the_files(cli, folder):
    (folder / "inner").mkdir()
    for name in ["a.png", "inner/b.png", "inner/c.png"]:
        save(folder / name, scene(1))
    cli("index", folder)
    assert names(cli("duplicates", "--under", folder / "inner")) == [["b.png", "c.png"]]
    assert names(cli("duplicates", folder / "inner")) == [["b.png", "c.png"]]
    assert "no indexed files" in cli("duplicates", folder / "iner")["warnings"][0]
    assert cli("duplicates", "--kind", "video")["groups"] == []


def test_groups_come_as_a_table_and_as_a_sheet(cli, folder, tmp_path):
    for name in ("a, b.png", "c.png"):
        Image.new("RGB", (300, 200), (200, 30, 30)).save(folder / name)
        os.utime(folder / name, (1e9, 1e9))
    add_strangers(folder)
    cli("index", folder)
    table = cli.run("duplicates", "--csv", "--sheet", tmp_path / "sheet.png").stdout
    rows = [(row["group"], row["role"], row["path"]) for row in csv.DictReader(table.splitlines())]
    assert rows == [("1", "best", str(folder / "c.png")), ("1", "same", str(folder / "a, b.png"))]
    pixels = np.asarray(Image.open(tmp_path / "sheet.png").convert("RGB"), int)
    red = (abs(pixels - (200, 30, 30)).max(axis=2) < 8).sum()
    assert red == pytest.approx(2 * 256 * 171, rel=0.05)


def test_needs_a_collection(cli):
    assert "index" in cli.error("duplicates")


def ffmpeg(*arguments, frames=None):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], input=frames, check=True)


def film(path, passes_at):
    """Six seconds from a fixed camera, in which something crosses the picture."""
    frames = np.repeat(scene(5)[None], 120, axis=0)
    for step in range(40):
        frames[20 * passes_at + step, 100:140, 7 * step : 7 * step + 30] = 240
    raw = ("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "320x240", "-r", 20, "-i", "-")
    ffmpeg(*raw, "-c:v", "mpeg4", "-q:v", 2, path, frames=frames.tobytes())
    return path


def test_videos_are_copies_only_if_the_same_happens(cli, folder):
    early = film(folder / "early.mp4", passes_at=1)
    film(folder / "late.mp4", passes_at=3)
    ffmpeg("-i", early, "-vf", "scale=160:120,fps=12", "-q:v", 8, folder / "small.avi")
    ffmpeg("-i", early, "-vf", "hflip", "-c:v", "mpeg2video", "-q:v", 8, folder / "mirrored.mkv")
    ffmpeg("-i", early, "-frames:v", 1, folder / "still.png")
    assert [set(group) for group in groups(cli, folder)] == [
        {"early.mp4", "small.avi", "mirrored.mkv"}
    ]

    (folder / "small.avi").unlink()
    result = cli("duplicates")
    assert [set(group) for group in names(result)] == [{"early.mp4", "mirrored.mkv"}]
    assert "small.avi" in result["warnings"][0]
