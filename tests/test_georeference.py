"""Where rasters lie on Earth, checked against GDAL's own tools."""

import json

import numpy as np
import pytest
from PIL import Image
from scenery import raster, save, scene, tool

SIDE = 256
POLAR = "+proj=stere +lat_0=-90 +lon_0={} +datum=WGS84"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scenes").mkdir()
    return tmp_path / "scenes"


@pytest.fixture
def example(tmp_path):
    """Of the tile at 128,192."""
    return save(tmp_path / "tile.png", scene(1, SIDE, SIDE)[192:, 128:192])


def transformed(points, *options):
    text = "".join(f"{x} {y}\n" for x, y in points).encode()
    answer = tool("gdaltransform", "-output_xy", *options, input=text)
    return np.array(answer.split(), float).reshape(-1, 2)


CORNERS = [(128, 192), (128, 256), (192, 256), (192, 192)]


def box_of(points):
    """West is greater than east if the points lie on both sides of the date line."""
    longitudes = (points[:, 0] - points[0, 0] + 180) % 360 - 180 + points[0, 0]
    west, east = (np.array([longitudes.min(), longitudes.max()]) + 180) % 360 - 180
    return [west, points[:, 1].min(), east, points[:, 1].max()]


def on_swath(pixels, meridian):
    metres = [((x - 160) * 1000, 2_800_000 - y * 1000) for x, y in pixels]
    return transformed(metres, "-s_srs", POLAR.format(meridian), "-t_srs", "EPSG:4326")


def swath(path, meridian, step=64, turn=lambda longitude: longitude):
    pixels = [(x, y) for x in range(0, SIDE + 1, step) for y in range(0, SIDE + 1, step)]
    options = ["-a_srs", "EPSG:4326"]
    for pixel, (longitude, latitude) in zip(pixels, on_swath(pixels, meridian), strict=True):
        options += ["-gcp", *pixel, turn(longitude), latitude]
    return raster(path, scene(1, SIDE, SIDE), *options, place=False)


@pytest.mark.parametrize(
    ("meridian", "options"),
    [
        (125, {}),
        (125, {"step": 8}),
        (180, {}),
        (180, {"turn": lambda longitude: longitude % 360}),
        (0, {"turn": lambda longitude: longitude % 360}),
    ],
)
def test_control_points_place_each_tile(cli, folder, example, meridian, options):
    swath(folder / "swath.tif", meridian, **options)
    cli("index", folder, "--tiles")
    (hit,) = cli.hits(example, "--tiles", "-k", 1)
    assert hit["bounds"] == pytest.approx(box_of(on_swath(CORNERS, meridian)), abs=5e-4)


def test_control_points_that_contradict_each_other_still_place_the_raster(cli, folder, example):
    points = [(0, 0, 1, 2), (3, 3, 1, 2), (320, 0, 2, 2), (0, 240, 1, 1), (320, 240, 2, 1)]
    options = [word for point in points for word in ("-gcp", *point)]
    raster(folder / "a.tif", scene(1), "-a_srs", "EPSG:4326", *options, place=False)
    cli("index", folder)
    assert cli.hits(example)[0]["bounds"] == pytest.approx([1, 1, 2, 2])


def camera(longitude):
    """Rational polynomials of a turned and slightly bent view, as an _RPC.TXT has them."""
    offsets = {"LINE": 128, "SAMP": 128, "LAT": 45, "LONG": longitude, "HEIGHT": 800}
    scales = {"LINE": 128, "SAMP": 128, "LAT": 0.01, "LONG": 0.01, "HEIGHT": 500}
    terms = {
        "LINE_NUM": {2: 0.2, 3: -1, 5: 0.02},
        "LINE_DEN": {1: 1},
        "SAMP_NUM": {2: 1, 3: 0.2, 4: 0.1},
        "SAMP_DEN": {1: 1, 3: 0.02},
    }
    lines = [f"{name}_OFF: {value}" for name, value in offsets.items()]
    lines += [f"{name}_SCALE: {value}" for name, value in scales.items()]
    lines += [f"{n}_COEFF_{i}: {each.get(i, 0)}" for n, each in terms.items() for i in range(1, 21)]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("longitude", [15, 179.999])
def test_rational_polynomials_place_each_tile(cli, folder, example, longitude):
    text = save(folder / "text.tif", scene(1, SIDE, SIDE))
    cli("index", folder, "--tiles")
    (folder / "text_RPC.TXT").write_text(camera(longitude))
    tool("gdal_translate", text, folder / "tag.tif")
    tool("gdal_translate", "-co", "PROFILE=BASELINE", text, folder / "rpb.tif")
    assert cli("index")["skipped"] == []
    exactly = ("-to", "RPC_HEIGHT=800", "-to", "RPC_PIXEL_ERROR_THRESHOLD=0.001")
    expected = pytest.approx(box_of(transformed(CORNERS, "-rpc", *exactly, text)), abs=1e-5)
    assert [hit["bounds"] for hit in cli.hits(example, "--tiles", "-k", 3)] == [expected] * 3


def test_geojson_follows_the_edges_of_a_turned_tile(cli, folder, example):
    path = save(folder / "turned.png", scene(1, SIDE, SIDE))
    (folder / "turned.pgw").write_text("7\n7\n7\n-7\n500000\n5000000\n")
    (folder / "turned.prj").write_bytes(tool("gdalsrsinfo", "-o", "wkt_esri", "EPSG:32633"))
    cli("index", folder, "--tiles")
    found = cli.run("search", example, "--tiles", "-k", 1, "--geojson").stdout
    (feature,) = json.loads(found)["features"]
    ring = transformed([*CORNERS, CORNERS[0]], "-t_srs", "EPSG:4326", "-s_srs", "EPSG:32633", path)
    assert feature["geometry"]["type"] == "Polygon"
    assert np.array(feature["geometry"]["coordinates"]) == pytest.approx(ring[None], abs=1e-7)


@pytest.mark.parametrize(
    ("crs", "corners", "kind", "area"),
    [
        ("EPSG:4326", (179, 10, 182, 8), "MultiPolygon", 6),
        ("EPSG:4326", (-180, 90, 180, -90), "Polygon", 360 * 180),
        # The mean distance from the middle of a square to its edge is 0.561 of its side.
        (POLAR.format(10), (-5.1e5, 4.9e5, 4.9e5, -5.1e5), "MultiPolygon", 360 * 561 / 111.7),
    ],
)
def test_outlines_keep_to_the_range_of_longitudes(cli, folder, example, crs, corners, kind, area):
    raster(folder / "wide.tif", scene(1), "-a_srs", crs, "-a_ullr", *corners, place=False)
    cli("index", folder)
    outline = cli.hits(example)[0]["outline"]
    assert outline["type"] == kind
    polygons = outline["coordinates"] if kind == "MultiPolygon" else [outline["coordinates"]]
    rings = [np.array(ring) for (ring,) in polygons]
    assert all(np.abs(ring[:, 0]).max() <= 180 and (ring[0] == ring[-1]).all() for ring in rings)
    assert sum(-np.trapezoid(ring[:, 1], ring[:, 0]) for ring in rings) == pytest.approx(area, 0.01)


def test_polygons_teach_on_a_swath_across_the_date_line(cli, folder, tmp_path):
    path = swath(folder / "swath.tif", 180)

    def area(name, top):
        corners = [(0, top), (0, top + 64), (256, top + 64), (256, top), (0, top)]
        ring = on_swath(corners, 180).tolist()
        geometry = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"class": name}, "geometry": geometry}

    areas = {"type": "FeatureCollection", "features": [area("north", 0), area("south", 192)]}
    (tmp_path / "areas.geojson").write_text(json.dumps(areas))
    taught = cli("train", "--images", path, "--polygons", tmp_path / "areas.geojson")
    assert [each["tiles"] for each in taught["classes"]] == [4, 4]


def test_a_map_of_a_swath_lies_where_the_swath_does(cli, folder, tmp_path):
    path = swath(folder / "swath.tif", 180)
    for name, y in (("north", 0), ("south", 192)):
        cli("mark", f"{path}#xywh=0,{y},256,64", "--as", name)
    cli("train")
    cli("label", path, "--out", tmp_path / "out")
    labels = tmp_path / "out" / "swath.labels.tif"
    assert Image.open(labels).size == (4, 4)
    found = transformed(np.array(CORNERS) / 64, "-tps", labels)
    assert box_of(found) == pytest.approx(box_of(on_swath(CORNERS, 180)), abs=1e-6)
