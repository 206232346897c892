"""Georeferenced rasters and measurements, through the real program."""

import numpy as np
import pytest
from PIL import Image
from scenery import add_strangers, assert_twins, by_name, raster, save, scene, skipped, tool

RGB = ("-co", "PHOTOMETRIC=RGB")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scenes").mkdir()
    return tmp_path / "scenes"


@pytest.fixture
def example(tmp_path):
    return save(tmp_path / "example.png", scene(1))


def shown(cli, path, tmp_path):
    """The grey levels of the middle of a file's picture on a contact sheet."""
    sheet = tmp_path / f"{path.stem}-sheet.png"
    cli.run("search", path, "-k", 1, "--sheet", sheet)
    return np.asarray(Image.open(sheet).convert("L"))[80:200, 40:240]


MEASUREMENTS = {
    "reflectance": ("float32", 0.01, 0.5, 3),
    "scaled reflectance": ("uint16", 100, 5000, 4),
    "one band": ("uint16", 100, 4000, 1),
    "elevation": ("int16", -20, 2500, 1),
    "kelvin": ("float32", 270, 320, 1),
    "index": ("float32", -0.5, 0.9, 1),
}


@pytest.mark.parametrize("kind", MEASUREMENTS)
def test_measurements_are_visible_and_the_same_ground_looks_the_same(cli, folder, tmp_path, kind):
    dtype, low, high, bands = MEASUREMENTS[kind]
    ground = np.dstack([scene(1), scene(2)])[..., :bands].astype(float)
    ground = low + (high - low) * (ground - ground.min()) / np.ptp(ground)
    cloudy = ground.copy()
    cloudy[:, 128:] = high * 4
    raster(folder / "clear.tif", ground.astype(dtype))
    raster(folder / "cloudy.tif", cloudy.astype(dtype))
    cli("index", folder, "--tiles")
    (hit,) = cli.hits(f"{folder / 'clear.tif'}#xywh=64,64,64,64", "--tiles", "-k", 1)
    assert hit["item"] == f"{folder / 'cloudy.tif'}#xywh=64,64,64,64"
    assert hit["distance"] < 1e-5
    greys = shown(cli, folder / "clear.tif", tmp_path)
    assert 40 < greys.mean() < 215
    assert np.ptp(greys) >= 20


def test_water_stays_flat(cli, folder, tmp_path):
    water = np.random.default_rng(0).normal(300, 4, (240, 320, 3)).astype(np.uint16)
    raster(folder / "water.tif", water)
    cli("index", folder)
    assert shown(cli, folder / "water.tif", tmp_path).std() < 2


@pytest.mark.parametrize("name", ["counts.tif", "counts.png", "counts.pgm"])
def test_12_bit_counts_without_a_georeference_are_not_black(cli, folder, tmp_path, name):
    raster(folder / name, scene(1)[..., 0].astype(np.uint16) * 16, place=False)
    cli("index", folder)
    assert shown(cli, folder / name, tmp_path).mean() > 60


def test_bands_and_range_choose_what_is_shown(cli, folder, example):
    add_strangers(folder)
    bands = np.dstack([scene(2)[..., :1], scene(1)[..., ::-1], scene(3)[..., :2]])
    raster(folder / "six.tif", bands.astype(np.uint16) * 10 + 1000)
    raster(folder / "two.tif", bands[..., :2].astype(np.uint16))
    report = cli("index", folder, "--bands", "4,3,2", "--range", "1000,3550")
    assert "no band 4" in skipped(report)["two.tif"]
    assert_twins(cli, example, ["six.tif"], 0.01)


def test_a_thermal_frame_that_comes_out_flat_asks_for_a_range(cli, folder, tmp_path):
    add_strangers(folder)
    grey = scene(1)[..., 0]
    save(folder / "thermal.png", 29_000 + 4 * grey.astype(np.uint16))
    assert "--range" in cli.run("index", folder).stderr
    assert "--range" not in cli.run("index", folder, "--range", "29000,30020").stderr
    assert_twins(cli, save(tmp_path / "twin.png", grey), ["thermal.png"], 0.01)


def test_infrared_that_is_declared_as_alpha_can_be_chosen(cli, folder, example):
    add_strangers(folder)
    red, green, blue = np.moveaxis(scene(1), 2, 0)
    alpha = (*RGB, "-co", "ALPHA=YES")
    raster(folder / "infrared.tif", np.dstack([green, blue, scene(2)[..., 0], red]), *alpha)
    raster(folder / "opaque.tif", np.dstack([scene(1), np.full_like(red, 255)]), *alpha)
    cli("index", folder)
    cli("index", folder, "--bands", "4,1,2")
    assert_twins(cli, example, ["infrared.tif", "opaque.tif"], 0.01)


def test_every_layout_gives_the_same_tiles(cli, folder, example):
    layouts = {
        "strips.tif": RGB,
        "planes.tif": (*RGB, "-co", "INTERLEAVE=BAND", "-co", "COMPRESS=LZW"),
        "cog.tif": ("-of", "COG", "-co", "BLOCKSIZE=128"),
        "wavelets.jp2": ("-co", "REVERSIBLE=YES", "-co", "QUALITY=100"),
    }
    for name, options in layouts.items():
        raster(folder / name, scene(1), *options)
    cli("index", folder, "--tiles")
    assert cli("info")["tiles"] == 4 * 5 * 3
    hits = cli.hits(f"{example}#xywh=128,64,64,64", "--tiles", "-k", 4)
    assert by_name(hits).keys() == layouts.keys()
    assert all(hit["region"] == [128, 64, 64, 64] and hit["distance"] < 1e-5 for hit in hits)


def test_a_raster_read_in_windows_gives_the_tiles_of_its_crops(cli, folder, tmp_path):
    pixels = np.zeros((4400, 4400), np.uint8)
    pixels[-640:, -640:] = scene(1, 640, 640)[..., 0]
    options = ("-a_nodata", 0, "-co", "TILED=YES", "-co", "COMPRESS=PACKBITS")
    raster(folder / "wide.tif", pixels, *options)
    cli("index", folder, "--tiles")
    assert cli("info")["tiles"] == 9 * 9
    for corner in (3776, 4288):
        crop = save(tmp_path / "crop.png", pixels[corner : corner + 64, corner : corner + 64])
        (hit,) = cli.hits(crop, "--tiles", "-k", 1)
        assert (hit["region"], hit["distance"] < 1e-5) == ([corner, corner, 64, 64], True)


def test_a_region_of_any_size_finds_its_texture(cli, folder, tmp_path):
    for seed in range(1, 6):
        save(folder / f"{seed}.png", scene(seed))
    cli("index", folder, "--tiles")
    outside = save(tmp_path / "outside.png", scene(3))
    for region in ("10,20,40,40", "5,5,300,100", "200,100,500,500"):
        assert by_name(cli.hits(f"{outside}#xywh={region}", "--tiles", "-k", 1)).keys() == {"3.png"}
    assert "outside the picture" in cli.error("search", f"{outside}#xywh=400,0,9,9", status=2)


def test_gaps_are_left_out_however_they_are_marked(cli, folder):
    ground = scene(1)[..., 0].astype(np.float32)
    has_data = np.tile(np.arange(320) < 150, (240, 1))
    alpha = has_data * np.float32(255)
    raster(folder / "nan.tif", np.where(has_data, ground, np.nan))
    raster(folder / "nodata.tif", np.where(has_data, ground, -9999), "-a_nodata", -9999)
    raster(folder / "mask.tif", np.dstack([ground, alpha]), "-b", 1, "-mask", 2)
    raster(folder / "alpha.tif", np.dstack([ground, alpha]), "-colorinterp", "gray,alpha")
    raster(folder / "void.tif", ground * np.nan)
    cli("index", folder, "--tiles")
    assert cli("info")["tiles"] == 4 * 2 * 3
    hits = by_name(cli.hits(folder / "nan.tif"))
    assert [hits[name]["distance"] for name in ("nodata.tif", "mask.tif", "alpha.tif")] == [0] * 3


def test_hits_and_tiles_carry_their_bounds(cli, folder, example):
    corners = ("-a_srs", "EPSG:4326", "-a_ullr", 10, 50.24, 10.32, 50)
    raster(folder / "degrees.tif", scene(1), *corners, place=False)
    cli("index", folder, "--tiles")
    assert cli.hits(example)[0]["bounds"] == pytest.approx([10, 50, 10.32, 50.24])
    (tile,) = cli.hits(example, "--tiles", "--bbox", "10.07,50.2,10.08,50.21")
    assert tile["bounds"] == pytest.approx([10.064, 50.176, 10.128, 50.24])


def test_a_georeference_beside_the_file_is_used(cli, folder, example):
    raster(folder / "inside.tif", scene(1))
    raster(folder / "aux.png", scene(1))
    for name, world in (("world.jpg", "world.jgw"), ("UPPER.TIF", "UPPER.TFW")):
        save(folder / name, scene(1))
        (folder / world).write_bytes(b"10\r\n0\r\n0\r\n-10\r\n500005\r\n4999995\r\n")
        (folder / world).with_suffix(".prj").write_bytes(
            tool("gdalsrsinfo", "-o", "wkt_esri", "EPSG:32633")
        )
    save(folder / "degrees.png", scene(2))
    (folder / "degrees.pgw").write_text("0.001\n0\n0\n-0.001\n20.0005\n30.2395\n")
    cli("index", folder)
    hits = by_name(cli.hits(example, "--bbox", "14,45,16,46"))
    assert hits.keys() == {"inside.tif", "aux.png", "world.jpg", "UPPER.TIF"}
    assert all(
        hit["bounds"] == pytest.approx(hits["inside.tif"]["bounds"]) for hit in hits.values()
    )
    (hit,) = cli.hits(example, "--bbox", "20,30,21,31")
    assert hit["bounds"] == pytest.approx([20, 30, 20.32, 30.24])


@pytest.mark.parametrize(
    ("crs", "corners", "bounds"),
    [
        ("EPSG:4326", (179, 10, 182, 8), [179, 8, -178, 10]),
        ("EPSG:4326", (-180, 90, 180, -90), [-180, -90, 180, 90]),
        ("EPSG:4326", (200, 10, 210, 8), [-160, 8, -150, 10]),
        ("IAU_2015:49900", (10, 10, 12, 8), None),
        ('LOCAL_CS["site",UNIT["metre",1]]', (0, 24, 32, 0), None),
    ],
)
def test_bounds_are_right_or_absent(cli, folder, example, crs, corners, bounds):
    raster(folder / "odd.tif", scene(1), "-a_srs", crs, "-a_ullr", *corners, place=False)
    cli("index", folder)
    assert cli.hits(example)[0].get("bounds") == (bounds and pytest.approx(bounds))


def test_tiles_of_very_different_ground_size_are_not_alike(cli, folder):
    raster(folder / "example.tif", scene(1), metres=10)
    raster(folder / "similar.tif", scene(1), metres=12)
    raster(folder / "drone.tif", scene(1), metres=0.05)
    cli("index", folder, "--tiles")
    hits = by_name(cli.hits(f"{folder / 'example.tif'}#xywh=0,0,64,64", "--tiles", "-k", 5))
    assert "similar.tif" in hits
    assert "drone.tif" not in hits


def test_a_half_copied_cog_is_skipped_though_its_overviews_are_whole(cli, folder):
    path = raster(folder / "half.tif", scene(1, 1100, 1100), "-of", "COG", "-co", "BLOCKSIZE=128")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert "truncated" in skipped(cli("index", folder))["half.tif"]


def point_to_overviews(path, elsewhere):
    path.with_name(path.name + ".aux.xml").write_text(
        f'<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{elsewhere}</MDI>'
        "</Metadata></PAMDataset>"
    )


def test_pointers_to_other_files_are_not_followed(cli, folder, tmp_path):
    add_strangers(folder)
    elsewhere = raster(tmp_path / "elsewhere.tif", scene(2, 540, 540), *RGB)
    tool("gdal_translate", "-of", "VRT", elsewhere, folder / "virtual.tif")
    pixels = scene(1, 1100, 1100)
    raster(folder / "own.tif", pixels, *RGB)
    point_to_overviews(folder / "own.tif", elsewhere)
    raster(folder / "chained.tif", pixels, *RGB)
    tool("gdaladdo", "-ro", folder / "chained.tif", 2)
    point_to_overviews(folder / "chained.tif.ovr", elsewhere)
    before = sorted(folder.iterdir())
    assert skipped(cli("index", folder)).keys() == {"virtual.tif"}
    assert_twins(cli, save(tmp_path / "twin.png", pixels), ["own.tif", "chained.tif"], 0.01)
    assert sorted(folder.iterdir()) == before


def test_a_mask_does_not_lead_to_another_file(cli, folder, tmp_path):
    add_strangers(folder)
    pixels = scene(1, 1100, 1100)
    outside = ("--config", "GDAL_TIFF_INTERNAL_MASK", "NO")
    tool("gdaladdo", *outside, raster(folder / "masked.tif", pixels, *RGB), 2)
    flags = [word for band in (1, 2, 3) for word in ("-mo", f"INTERNAL_MASK_FLAGS_{band}=2")]
    full = np.full((1100, 1100), 255, np.uint8)
    mask = raster(folder / "masked.tif.msk", full, "-of", "GTiff", *flags, place=False)
    point_to_overviews(mask, raster(tmp_path / "elsewhere.tif", np.zeros((550, 550), np.uint8)))
    cli("index", folder)
    assert_twins(cli, save(tmp_path / "twin.png", pixels), ["masked.tif"], 0.01)


def test_another_file_does_not_decide_what_is_a_photo(cli, folder, tmp_path):
    counts = scene(1)[..., 0].astype(np.uint16) * 16
    bright = raster(tmp_path / "bright.tif", np.full((120, 160), 60_000, np.uint16))
    point_to_overviews(save(folder / "counts.tif", counts), bright)
    cli("index", folder)
    [hit] = cli.hits(save(tmp_path / "twin.tif", counts + 1))
    assert hit["distance"] < 0.1
