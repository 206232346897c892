"""What a raster's numbers mean: scale, complex samples, gaps, and which way is up."""

import numpy as np
import pytest
from PIL import Image
from scenery import by_name, raster, save, scene, tool

RGB = ("-co", "PHOTOMETRIC=RGB")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scenes").mkdir()
    return tmp_path / "scenes"


def distances(cli, example):
    return {name: hit["distance"] for name, hit in by_name(cli.hits(example, "-k", 50)).items()}


def greys_along(cli, path, tmp_path):
    """A row across the picture, as a contact sheet shows it."""
    cli.run("search", path, "-k", 1, "--sheet", tmp_path / "sheet.png")
    return np.asarray(Image.open(tmp_path / "sheet.png").convert("L"))[140, 18:262].astype(int)


def sentinel(folder):
    counts = scene(1).astype(np.uint16) * 8
    raster(folder / "2021.tif", counts, "-a_scale", 0.0001)
    return raster(folder / "2023.tif", counts + 1000, "-a_scale", 0.0001, "-a_offset", -0.1)


@pytest.mark.parametrize("options", [(), ("--range", "0,0.204")])
def test_scale_and_offset_are_applied(cli, folder, tmp_path, options):
    later = sentinel(folder)
    unscaled = tmp_path / "unscaled.tif"
    tool("gdal_translate", "-unscale", "-ot", "Float32", later, unscaled)
    cli("index", folder, *options)
    assert distances(cli, folder / "2021.tif") == {"2023.tif": 0}
    assert max(distances(cli, unscaled).values()) < 1e-3


def test_a_range_that_only_stored_values_can_reach_is_of_those(cli, folder, tmp_path):
    sentinel(folder)
    cli("index", folder, "--range", "0,2040")
    assert distances(cli, save(tmp_path / "twin.png", scene(1)))["2021.tif"] < 1e-5


@pytest.mark.parametrize(("kind", "twin"), [("CFloat32", "float32"), ("CInt16", "uint16")])
def test_complex_samples_are_shown_by_their_magnitude(cli, folder, tmp_path, kind, twin):
    magnitude = scene(1)[..., 0].astype(float)
    phase = np.random.default_rng(0).choice([3 + 4j, -4 + 3j, 5j, -5], magnitude.shape)
    raster(folder / "radar.tif", (magnitude * phase).astype(np.complex64), "-ot", kind)
    cli("index", folder)
    example = raster(tmp_path / "magnitude.tif", (5 * magnitude).astype(twin))
    assert distances(cli, example)["radar.tif"] < 1e-5


def test_brighter_floats_are_never_shown_darker(cli, folder, tmp_path):
    ramp = np.geomspace(0.001, 60_000, 256, dtype=np.float32)
    path = raster(folder / "ramp.tif", np.broadcast_to(ramp[:, None], (256, 256, 3)).copy())
    cli("index", folder)
    greys = greys_along(cli, path, tmp_path)
    assert np.diff(greys).min() >= -2  # the picture has been through JPEG
    assert greys[-1] - greys[0] > 200


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_near_infrared_that_is_declared_as_alpha_hides_nothing(cli, folder, tmp_path, dtype):
    infrared = scene(2)[..., 0].astype(dtype) * (1 if dtype == "uint8" else 20)
    infrared[:150] = 0  # a lake
    bands = np.dstack([scene(1).astype(dtype), infrared])
    raster(folder / "alpha.tif", bands, *RGB, "-co", "ALPHA=YES")
    cli("index", folder, "--tiles")
    assert cli("info")["tiles"] == 5 * 3
    assert distances(cli, raster(tmp_path / "rgb.tif", bands[..., :3].copy(), *RGB)) == {
        "alpha.tif": 0
    }


@pytest.mark.parametrize(("dtype", "opaque"), [("uint8", 254), ("uint16", 4095), ("int16", 32767)])
def test_true_transparency_hides_at_any_depth(cli, folder, dtype, opaque):
    alpha = np.tile(np.where(np.arange(320) < 64, 0, opaque), (240, 1))
    raster(folder / "a.tif", np.dstack([scene(1), alpha]).astype(dtype), *RGB, "-co", "ALPHA=YES")
    cli("index", folder, "--tiles")
    assert cli("info")["tiles"] == 4 * 3


@pytest.mark.parametrize(
    ("dtype", "bands", "fill"),
    [("uint16", 3, 0), ("uint8", 3, 0), ("uint16", 1, 0), ("float32", 1, -9999)],
)
def test_a_collar_is_left_out_though_it_is_not_declared(cli, folder, dtype, bands, fill):
    values = scene(1)[..., :bands].astype(dtype)
    y, x = np.mgrid[:240, :320]
    values[x + y > 330] = fill
    options = RGB if bands == 3 else ()
    silent = raster(folder / "silent.tif", values, *options)
    raster(folder / "declared.tif", values, *options, "-a_nodata", fill)
    said = cli.run("index", folder, "--tiles").stderr
    assert f"silent.tif: it declares no nodata value, so the {fill} " in said
    assert cli("info")["tiles"] == 2 * (5 + 4 + 3)
    assert distances(cli, silent) == {"declared.tif": 0}


def test_zeros_that_mean_something_are_kept(cli, folder):
    values = scene(1)
    values[:, :128] = 0
    save(folder / "night.tif", values)
    raster(folder / "coast.tif", values[..., 0].astype(np.int16))
    raster(folder / "classes.tif", values[..., 0] // 32)
    raster(folder / "declared.tif", values, "-a_nodata", 255)
    shadow = scene(1)
    shadow[64:192, 64:192] = 0
    raster(folder / "shadow.tif", shadow, *RGB)
    cli("index", folder, "--tiles")
    assert cli("info")["tiles"] == 5 * 5 * 3


def test_ground_that_fades_or_winds_to_zero_is_no_collar(cli, folder):
    y, x = np.mgrid[:240, :320]
    ground = scene(1).astype(np.uint16) * 8 + 1
    glow = np.clip(1 - np.hypot(x - 160, y - 120) / 150, 0, 1)
    raster(folder / "lights.tif", (ground[..., 0] * glow).astype(np.uint16))
    raster(folder / "shore.tif", ground * (x > 100 + 40 * np.sin(y / 9))[..., None], *RGB)
    rare = np.random.default_rng(0).random((240, 320)) < 0.3
    raster(folder / "cover.tif", ground[..., 0] * (rare & (x + y < 330)))
    assert "nodata" not in cli.run("index", folder, "--tiles").stderr
    assert cli("info")["tiles"] == 3 * 5 * 3


@pytest.mark.parametrize(
    ("dtype", "bands", "low", "high", "scaling"),
    [
        ("float32", 3, 0.02, 0.4, ()),
        ("float32", 3, 0, 1, ()),
        ("float32", 3, 0, 255, ()),
        ("float32", 3, 200, 4000, ()),
        ("uint16", 3, 1200, 5000, ("-a_scale", 0.0001, "-a_offset", -0.1)),
        ("uint8", 1, 0, 250, ("-a_scale", 0.004)),
        ("int16", 1, 500, 20_000, ("-a_scale", 0.1)),
    ],
)
def test_common_kinds_of_values_keep_their_contrast(
    cli, folder, tmp_path, dtype, bands, low, high, scaling
):
    ramp = np.broadcast_to(np.linspace(low, high, 256)[:, None], (256, 256, bands))
    path = raster(folder / "ramp.tif", ramp.astype(dtype), *scaling)
    cli("index", folder)
    greys = greys_along(cli, path, tmp_path)
    assert greys[-1] - greys[0] > 115


@pytest.mark.parametrize("axes", [(0,), (1,), (0, 1)])
def test_a_raster_stored_in_reverse_is_shown_north_up(cli, folder, tmp_path, axes):
    pixels = scene(1, 330, 250)
    xs = (10.33, 10) if 1 in axes else (10, 10.33)
    ys = (50, 50.25) if 0 in axes else (50.25, 50)
    corners = ("-a_srs", "EPSG:4326", "-a_ullr", xs[0], ys[0], xs[1], ys[1])
    raster(folder / "reverse.tif", np.flip(pixels, axes).copy(), *RGB, *corners, place=False)
    cli("index", folder, "--tiles")
    example = save(tmp_path / "north-up.png", pixels)
    assert distances(cli, example) == {"reverse.tif": 0}
    (hit,) = cli.hits(f"{example}#xywh=64,0,64,64", "--tiles", "-k", 1)
    assert (hit["region"], hit["distance"] < 1e-5) == ([64, 0, 64, 64], True)
    assert hit["bounds"] == pytest.approx([10.064, 50.186, 10.128, 50.25])


def test_a_plain_mask_is_stored_as_its_south_up_raster_is(cli, folder, tmp_path):
    pixels = np.vstack([scene(1, 256, 64), scene(2, 256, 192)])
    corners = ("-a_srs", "EPSG:4326", "-a_ullr", 10, 50, 10.256, 50.256)
    path = raster(folder / "a.tif", pixels, *RGB, *corners, place=False)
    (tmp_path / "masks").mkdir()
    save(
        tmp_path / "masks" / "a.png", np.repeat(np.uint8([1, 2, 2, 2]), 64 * 256).reshape(256, 256)
    )
    (tmp_path / "masks" / "a.psd").write_bytes(b"8BPS" + bytes(100))
    (tmp_path / "classes.csv").write_text("south,1\nnorth,2\n")
    cli(
        "train",
        "--images",
        folder,
        "--masks",
        tmp_path / "masks",
        "--classes",
        tmp_path / "classes.csv",
    )
    (picture,) = cli("label", path, "--no-context")["pictures"]
    assert picture["labels"] == [["north"] * 4] * 3 + [["south"] * 4]
