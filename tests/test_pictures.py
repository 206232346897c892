"""Photos as people have them, through the real program."""

import json

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps
from scenery import add_strangers, assert_twins, by_name, raster, save, scene, skipped, tool


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    add_strangers(tmp_path / "photos")
    return tmp_path / "photos"


@pytest.fixture
def original(tmp_path):
    return save(tmp_path / "original.png", scene(1))


def test_every_format_is_read_by_its_content(cli, folder, original):
    picture = Image.open(original)
    files = {"JPEG": "a.png", "PNG": "b.JPG", "WEBP": "c.gif", "TIFF": "d.heic", "BMP": "e.tif"}
    files |= {"GIF": "f.bmp", "AVIF": "g.jpeg", "JPEG2000": "h.Png", "PPM": "i.webp"}
    for kind, name in files.items():
        picture.save(folder / name, kind, quality=100)
    tool("vips", "jxlsave", original, folder / "j.avif", "--lossless", "--effort", 1)
    picture.save(folder / "k[shrink=2].jpg", quality=100, progressive=True)
    done = cli.run("index", folder, "--json")
    assert json.loads(done.stdout)["skipped"] == []
    assert_twins(cli, original, [*files.values(), "j.avif", "k[shrink=2].jpg"])


@pytest.mark.parametrize("extension", ["jpg", "png", "tif", "webp", "avif"])
def test_orientation_is_applied_once(cli, folder, original, extension):
    upright = scene(1)
    stored = [upright, upright[:, ::-1], upright[::-1, ::-1], upright[::-1]]
    stored += [pixels.transpose(1, 0, 2) for pixels in stored]
    for orientation, pixels in enumerate(stored, start=1):
        exif = Image.Exif()
        exif[0x0112] = orientation
        quality = {} if extension == "tif" else {"quality": 100}
        save(folder / f"{orientation}.{extension}", pixels, exif=exif, **quality)
    cli("index", folder, "--tiles")
    names = [f"{orientation}.{extension}" for orientation in range(1, 9)]
    hits = assert_twins(cli, original, names)
    assert {(hits[name]["width"], hits[name]["height"]) for name in names} == {(320, 240)}
    patches = cli.hits(f"{original}#xywh=192,64,64,64", "--tiles", "-k", 8)
    assert [hit["region"] for hit in patches] == [[192, 64, 64, 64]] * 8


def test_colour_spaces_match_their_srgb_twin(cli, folder, original):
    picture = Image.open(original)
    picture.convert("CMYK").save(folder / "inks.jpg", quality=100)
    picture.convert("CMYK").save(folder / "inks.tif")
    picture.quantize().save(folder / "palette.png")
    picture.convert("RGBA").save(folder / "opaque.png")
    lab = ImageCms.buildTransform(*map(ImageCms.createProfile, ["sRGB", "LAB"]), "RGB", "LAB")
    ImageCms.applyTransform(picture, lab).save(folder / "lab.tif")
    for name in ("p3.jpg[Q=100]", "p3.png", "p3.avif[Q=100,effort=0]"):
        tool("vips", "icc_transform", original, folder / name, "p3")
    tool("vips", "icc_transform", original, folder / "p3-deep.tif", "p3", "--depth", 16)
    tool("vips", "icc_transform", original, folder / "press.jpg[Q=100]", "cmyk")
    cli("index", folder)
    assert_twins(cli, original, [p.name for p in folder.iterdir() if "stranger" not in p.name], 0.4)


def test_transparency_shows_white(cli, folder, tmp_path):
    alpha = np.tile(np.linspace(-255, 500, 320).clip(0, 255).astype(np.uint8), (240, 1))
    cut_out = Image.fromarray(np.dstack([scene(1), alpha]))
    cut_out.save(folder / "cut-out.png")
    flat = Image.alpha_composite(Image.new("RGBA", cut_out.size, "white"), cut_out)
    flat.convert("RGB").save(tmp_path / "flat.png")
    cli("index", folder)
    assert_twins(cli, tmp_path / "flat.png", ["cut-out.png"])


@pytest.mark.parametrize("channels", [slice(3), 1])
def test_a_16_bit_photo_matches_its_8_bit_twin(cli, folder, tmp_path, channels):
    pixels = scene(1)[..., channels]
    deep = pixels.astype(np.uint16) * 257
    raster(folder / "deep.png", deep, place=False)
    colours = "RGB" if deep.ndim == 3 else "MINISBLACK"
    raster(folder / "deep.tif", deep, "-co", f"PHOTOMETRIC={colours}", place=False)
    cli("index", folder)
    assert_twins(cli, save(tmp_path / "twin.png", pixels), ["deep.png", "deep.tif"], 0.02)


def test_a_large_jpeg_matches_a_small_copy(cli, folder, original):
    large = Image.open(original).resize((4800, 3600), Image.Resampling.BICUBIC)
    large.save(folder / "large.jpg", quality=90)
    large.save(folder / "progressive.jpg", quality=90, progressive=True)
    large.save(folder / "windows.png", compress_level=1)
    cli("index", folder)
    assert_twins(cli, original, ["large.jpg", "progressive.jpg", "windows.png"])


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_without_its_end_marker_is_indexed_with_a_warning(
    cli, folder, original, progressive
):
    path = save(folder / "open.jpg", scene(1), quality=100, progressive=progressive)
    path.write_bytes(path.read_bytes()[:-2])
    assert "end marker" in cli.run("index", folder).stderr
    assert_twins(cli, original, ["open.jpg"])


def test_half_copied_and_empty_files_are_skipped_with_their_cause(cli, tmp_path):
    (folder := tmp_path / "copies").mkdir()
    for extension in ("jpg", "png", "webp", "gif", "tif", "bmp", "avif", "jp2", "ppm"):
        path = save(folder / f"half.{extension}", scene(1))
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    (folder / "empty.jpg").touch()
    report = cli("index", folder)
    reasons = skipped(report)
    assert report["added"] == 0
    assert "empty" in reasons.pop("empty.jpg")
    assert len(reasons) == 9
    assert all("truncated" in reason or "cut short" in reason for reason in reasons.values())


def test_no_file_is_taken_for_a_raw_because_of_its_length(cli, tmp_path):
    (folder := tmp_path / "copies").mkdir()
    (folder / "reserved.jpg").write_bytes(bytes(6 << 20))
    (folder / "half.mkv").write_bytes(np.random.default_rng(0).bytes(768 << 10))
    assert skipped(cli("index", folder)).keys() == {"reserved.jpg", "half.mkv"}


def test_documents_under_a_pictures_name_are_not_rendered(cli, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><circle r="50"/></svg>'
    (folder / "drawing.png").write_text(svg)
    save(folder / "paper.jpg", scene(1), format="PDF")
    save(folder / "icon.gif", scene(1), format="ICO")
    report = cli("index", folder)
    assert (report["added"], len(report["skipped"])) == (0, 3)


def test_a_grey_tiff_that_names_a_camera_is_no_raw(cli, folder, tmp_path):
    grey = scene(1, 1200, 800)[..., 1]
    camera = {271: "Canon", 272: "Canon EOS 5D Mark III"}
    save(folder / "edited.tif", grey.astype(np.uint16) * 257, tiffinfo=camera)
    cli("index", folder)
    assert_twins(cli, save(tmp_path / "twin.png", grey), ["edited.tif"], 0.02)


@pytest.mark.parametrize("extension", ["jpg", "tif"])
def test_a_large_turned_photo_has_the_tiles_of_its_crops(cli, tmp_path, extension):
    stored = np.tile(scene(1, 410, 310), (14, 10, 1))
    stored[..., 2] = np.linspace(0, 250, len(stored))[:, None]
    exif = Image.Exif()
    exif[0x0112] = 6
    photo = save(tmp_path / f"turned.{extension}", stored, exif=exif)
    cli("index", photo, "--tiles", "--tile-size", 256)
    with Image.open(photo) as file:
        upright = ImageOps.exif_transpose(file)
    for x, y in [(0, 0), (3840, 256), (256, 3584), (3840, 3584)]:
        upright.crop((x, y, x + 256, y + 256)).save(tmp_path / "crop.png")
        (hit,) = cli.hits(tmp_path / "crop.png", "--tiles", "-k", 1)
        assert hit["region"] == [x, y, 256, 256]
        assert hit["distance"] < 0.02
    # The vector of the whole does not depend on whether tiles were made with it.
    (again := tmp_path / f"again.{extension}").write_bytes(photo.read_bytes() + b"\0")
    assert cli.hits(again)[0]["distance"] == 0


@pytest.mark.parametrize("extension", ["jpg", "png", "tif", "avif"])
def test_exif_gives_the_date_and_the_place(cli, folder, original, extension):
    exif = Image.Exif()
    exif[0x8769] = {0x9003: "2004:05:06 07:08:09"}
    exif[0x8825] = {1: "S", 2: (33.0, 51.0, 36.0), 3: "W", 4: (70.0, 30.0, 0.0)}
    save(folder / f"trip.{extension}", scene(1), exif=exif.tobytes())
    cli("index", folder)
    (hit,) = cli.hits(original, "--bbox=-71,-34,-70,-33")
    assert hit["bounds"] == pytest.approx([-70.5, -33.86, -70.5, -33.86])
    assert cli.hits(original, "--after", "2004-05-06", "--before", "2004-05-07") == [hit]


def test_the_sheet_shows_the_hits_and_takes_names_as_text(cli, tmp_path):
    (folder := tmp_path / "plain").mkdir()
    colours = {
        "<b>&amp.png": (200, 30, 30),
        "<span.png": (30, 200, 30),
        "ü ' \".png": (30, 30, 200),
    }
    for name, colour in colours.items():
        Image.new("RGB", (300, 200), colour).save(folder / name)
    cli("index", folder)
    cli.run("search", folder / "<span.png", "--sheet", tmp_path / "sheet.png")
    pixels = np.asarray(Image.open(tmp_path / "sheet.png").convert("RGB"), int)
    for colour in colours.values():
        assert (abs(pixels - colour).max(axis=2) < 8).sum() > 0.9 * 256 * 170


def test_real_files_give_their_sizes_bounds_and_twins(cli, data, original):
    expected = {e["file"]: e for e in json.loads((data / "formats/expected.json").read_text())}
    assert cli("index", data / "formats")["skipped"] == []
    hits = by_name(cli.hits(original, "-k", 1000))
    assert hits.keys() == expected.keys()
    for name, entry in expected.items():
        assert (hits[name]["width"], hits[name]["height"]) == (entry["width"], entry["height"])
        if "crs" in entry:
            bounds = entry.get("bounds_wgs84")
            assert hits[name].get("bounds") == (bounds and pytest.approx(bounds, abs=2e-5)), name

    # Files that show the same subject in other colours or in part are neither twins nor unrelated.
    def subject(name):
        if name.startswith("hopper"):
            return "hopper"
        return {"rgb1.tif": "rgb_deflate.tif"}.get(name, group(name))

    def group(name):
        return expected[name].get("same_picture_as", name)

    for name in expected:
        twins = {other for other in expected if group(other) == group(name)} - {name}
        if twins:
            ranking = by_name(cli.hits(data / "formats" / name, "-k", 1000))
            rivals = [
                other for other in ranking if other in twins or subject(other) != subject(name)
            ]
            assert set(rivals[: len(twins)]) == twins, name


def test_hdr_is_tone_mapped(cli, data):
    names = ["seine_hdr_rec2020.avif", "paris_exif_xmp_icc.jpg", "Landscape_1.jpg"]
    cli("index", *(data / "formats" / name for name in names))
    twin, stranger, _ = cli.hits(data / "formats/seine_sdr_gainmap_srgb.jpg")
    assert twin["path"].endswith(names[0])
    assert twin["distance"] < 0.4 * stranger["distance"]


def test_a_region_of_a_rotated_heif_grid_is_where_libvips_shows_it(cli, folder, data, tmp_path):
    photo = data / "formats/arrow.heic"
    tool("vips", "crop", photo, folder / "tip.png", 1300, 400, 600, 500)
    cli("index", folder)
    assert_twins(cli, f"{photo}#xywh=1300,400,600,500", ["tip.png"], 0.1)


def test_a_raws_preview_matches_its_developed_pixels(cli, folder, data):
    tool("vips", "dcrawload", data / "formats/sample_1mp.dng", folder / "developed.png")
    (folder / "named-wrongly.jpg").write_bytes((data / "formats/sample_1mp.dng").read_bytes())
    cli("index", folder, "--tiles")
    assert_twins(cli, folder / "developed.png", ["named-wrongly.jpg"], 0.7)
    (patch,) = cli.hits(f"{folder / 'developed.png'}#xywh=256,64,64,64", "--tiles", "-k", 1)
    assert (patch["path"], patch["region"]) == (
        str(folder / "named-wrongly.jpg"),
        [256, 64, 64, 64],
    )
