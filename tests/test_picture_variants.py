"""Pictures as odd cameras and programs write them, and those that are not read at all."""

import resource
import sqlite3
import struct
from contextlib import closing

import numpy as np
import pytest
from conftest import SANITIZED
from PIL import Image, ImageOps
from scenery import add_strangers, assert_twins, by_name, raster, save, scene, skipped, tool

PARIS = pytest.approx([2.2944, 48.8581] * 2, abs=1e-4)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pictures").mkdir()
    return tmp_path / "pictures"


def in_paris(date="2021:06:05 10:11:12"):
    exif = Image.Exif()
    exif[0x8769] = {0x9003: date}
    exif[0x8825] = {1: "N", 2: (48.0, 51.0, 29.0), 3: "E", 4: (2.0, 17.0, 40.0)}
    return exif.tobytes()


def patch(path, old, new):
    content = path.read_bytes()
    assert content.count(old) == 1
    path.write_bytes(content.replace(old, new))


def listed(cli, folder):
    cli("index", folder)
    return by_name(cli("list")["files"])


def test_exif_is_read_though_it_bends_the_standard(cli, folder):
    save(folder / "midnight.jpg", scene(1), exif=in_paris("2021:06:05 24:11:12"))
    signed = save(folder / "signed.jpg", scene(2), exif=in_paris())
    for tag in (2, 4):
        patch(signed, struct.pack(">HHI", tag, 5, 3), struct.pack(">HHI", tag, 10, 3))
    # Android leaves a JPEG's marker and length before the TIFF header.
    tiff = in_paris().removeprefix(b"Exif\0\0")
    android = save(folder / "android.avif", scene(3), exif=tiff + bytes(10))
    patch(android, bytes(4) + tiff + bytes(10), b"\0\0\0\x0a\xff\xe1\0\0Exif\0\0" + tiff)
    files = listed(cli, folder)
    assert {name: file["date"] for name, file in files.items()} == {
        "midnight.jpg": "2021-06-05T00:11:12",
        "signed.jpg": "2021-06-05T10:11:12",
        "android.avif": "2021-06-05T10:11:12",
    }
    assert [file["bounds"] for file in files.values()] == [PARIS] * 3


def turned(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    return exif


@pytest.mark.parametrize("orientation", [2, 6, 7])
def test_exif_turns_a_heif_that_has_no_rotation_of_its_own(cli, folder, tmp_path, orientation):
    add_strangers(folder)
    # Pillow would move the tag into a box, so it is written under another number at first.
    exif = Image.Exif()
    exif[0x128] = orientation
    path = save(folder / "turned.avif", scene(1), exif=exif.tobytes(), quality=95)
    patch(path, struct.pack(">HHI", 0x128, 3, 1), struct.pack(">HHI", 0x112, 3, 1))
    stored = save(tmp_path / "stored.png", scene(1), exif=turned(orientation))
    upright = ImageOps.exif_transpose(Image.open(stored))
    upright.save(tmp_path / "upright.png")
    file = listed(cli, folder)["turned.avif"]
    assert (file["width"], file["height"]) == upright.size
    assert_twins(cli, tmp_path / "upright.png", ["turned.avif"], 0.1)


@pytest.mark.parametrize("name", ["thermal.tif", "thermal.png"])
@pytest.mark.parametrize("options", [(), ("--range", "500,4580")])
def test_a_thermal_frame_is_turned_upright(cli, folder, tmp_path, name, options):
    counts = scene(1)[..., 0].astype(np.uint16) * 16 + 500
    save(folder / name, counts, exif=turned(6))
    cli("index", folder, *options)
    (hit,) = cli.hits(save(tmp_path / "upright.tif", np.rot90(counts, -1).copy()))
    assert (hit["width"], hit["height"], hit["distance"]) == (240, 320, 0)


def test_premultiplied_colours_are_not_darkened_again(cli, folder, tmp_path):
    add_strangers(folder)
    pixels = np.dstack([scene(1), np.full((240, 320), 128, np.uint8)])
    save(folder / "veil.avif", pixels, alpha_premultiplied=True, quality=100)
    cli("index", folder)
    over_white = (scene(1) * (128 / 255) + 127).round().astype(np.uint8)
    assert_twins(cli, save(tmp_path / "twin.png", over_white), ["veil.avif"], 0.1)


def test_pictures_in_formats_that_are_not_read_are_listed(cli, folder):
    source = raster(folder / "scene.tif", scene(1)[..., 0])
    drivers = {"a.vrt": "VRT", "b.img": "HFA", "c.ntf": "NITF", "d.asc": "AAIGrid"}
    drivers |= {"e.dat": "ENVI", "f": "ENVI", "g.gpkg": "GPKG", "h.bil": "EHdr"}
    for name, driver in drivers.items():
        options = ["-co", "ICORDS=N"] if driver == "NITF" else []
        tool("gdal_translate", "-of", driver, *options, source, folder / name)
    heads = {"poster": b"8BPS\0\1", "grid.nc": b"CDF\1", "sky.hdr": b"#?RADIANCE\n"}
    for name, head in heads.items():
        (folder / name).write_bytes(head + bytes(100))
    by_pillow = {save(folder / name, scene(2)).name for name in ("i.TGA", "j.pcx", "k.dds")}

    tool("gdaltindex", folder / "polygons.gpkg", source)
    for name in ("notes.dat", "key.asc", "disk.img", "run.fit"):
        (folder / name).write_text("no picture")
    save(folder / "misnamed.psd", scene(3), format="JPEG")

    for report in (cli("index", folder), cli("index")):
        assert skipped(report).keys() == {*drivers, *heads, *by_pillow}
        assert skipped(report)["poster"] == "is in a format that quadrat does not read: Photoshop"
    assert cli("info")["files"] == 2


def test_other_programs_previews_are_not_items(cli, folder):
    library = "Photos Library.photoslibrary"
    own = [
        f"{library}/originals/A/a.jpg",
        "resources/b.jpg",
        "Old.aplibrary/Masters/Previews/c.jpg",
    ]
    previews = [
        f"{library}/resources/derivatives/A/a_1_105_c.jpg",
        "Old.aplibrary/Previews/d.jpg",
        "Catalog Smart Previews.lrdata/0/e.jpg",
        "shoot/CaptureOne/Cache/Proxies/f.jpg",
    ]
    for seed, name in enumerate(own + previews):
        (folder / name).parent.mkdir(parents=True)
        save(folder / name, scene(seed, 64, 64))
    assert listed(cli, folder).keys() == {"a.jpg", "b.jpg", "c.jpg"}
    assert "d.jpg" in listed(cli, folder / "Old.aplibrary/Previews")
    assert "d.jpg" in listed(cli, folder)


def test_previews_that_were_once_indexed_leave(cli, folder):
    (folder / "cache").mkdir()
    save(folder / "cache" / "preview.jpg", scene(1))
    save(folder / "photo.jpg", scene(2))
    cli("index", folder)
    (folder / "cache").rename(folder / "Previews.lrdata")
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as database, database:
        database.execute("UPDATE files SET path = replace(path, '/cache/', '/Previews.lrdata/')")
    assert listed(cli, folder).keys() == {"photo.jpg"}


@pytest.mark.skipif(SANITIZED, reason="a sanitizer reserves terabytes")
def test_a_lack_of_memory_is_not_taken_for_damage(cli, folder):
    pixels = np.tile(scene(1, 500, 500), (6, 6, 1))
    save(folder / "a.jpg", pixels, progressive=True, subsampling="4:4:4")
    save(folder / "a.webp", pixels, method=0)
    save(folder / "a.avif", pixels, speed=10)
    strip = save(folder / "a.tif", pixels, compression="tiff_lzw", strip_size=1 << 30)
    tool("vips", "copy", strip, f"{folder}/a.png[interlace,compression=1]")
    raster(folder / "geo.tif", pixels, "-co", "COMPRESS=ZSTD", "-co", "BLOCKYSIZE=2999")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))

    reasons = skipped(cli("index", folder, "--threads", 1, preexec_fn=cap))
    assert len(reasons) >= 4
    assert not [reason for reason in reasons.values() if "damaged" in reason]
    assert cli("index")["added"] == len(reasons)
