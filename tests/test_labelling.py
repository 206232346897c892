import csv
import json
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from scenery import tool

TILE = 64
COLOURS = {"water": (20, 60, 160), "field": (60, 150, 50), "town": (150, 140, 135)}
NAMES = list(COLOURS)
PLAN = np.repeat(np.repeat([[0, 1, 2], [2, 0, 1]], 3, axis=0), 3, axis=1)
STEP = 1e-5  # degrees a pixel


def pixels_of(plan):
    return np.kron(plan, np.ones((TILE, TILE), int)).astype(np.uint8)


def paint(path, plan, seed=0, step=None):
    """A picture whose tiles have their class's colour and roughness; with `step`, a GeoTIFF."""
    classes = pixels_of(plan)
    noise = np.random.default_rng(seed).normal(size=classes.shape) * np.array([2, 10, 30])[classes]
    rgb = np.array(list(COLOURS.values()))[classes] + noise[..., None]
    tags = {
        33550: (step, step, 0.0),
        33922: (0.0, 0.0, 0.0, 10.0, 1.0, 0.0),
        34735: (1, 1, 0, 2, 1024, 0, 1, 2, 2048, 0, 1, 4326),
    }
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(rgb.clip(0, 255).astype(np.uint8)).save(path, tiffinfo=tags if step else {})
    return path


def names_of(plan):
    return np.array(NAMES)[plan].tolist()


def tile(path, column, row):
    return f"{path}#xywh={column * TILE},{row * TILE},{TILE},{TILE}"


@pytest.fixture
def lesson(tmp_path):
    """The arguments that train from one picture and its grey mask."""
    paint(tmp_path / "images" / "a.png", PLAN)
    (tmp_path / "masks").mkdir()
    Image.fromarray(pixels_of(PLAN)).save(tmp_path / "masks" / "a.png")
    (tmp_path / "classes.csv").write_text("name,value\nwater,0\nfield,1\ntown,2\n")
    return [
        "train",
        *("--images", tmp_path / "images"),
        *("--masks", tmp_path / "masks"),
        *("--classes", tmp_path / "classes.csv"),
    ]


@pytest.mark.parametrize(
    ("mode", "table"),
    [
        ("L", "\ufeffLand cover\r\n\r\nValue;Name\r\n0;water\r\n1;field\r\n2;town\r\n"),
        ("P", "water,0\nfield,1\ntown,2"),
        ("P", "name,value\nwater,#0000FF\nfield,#00ff00\ntown,#FF0000\n"),
        ("RGB", "name,r,g,b\nwater,0,0,255\nfield,0,255,0\ntown,255,0,0\n"),
    ],
)
def test_masks_teach_a_picture_that_was_never_indexed(cli, lesson, tmp_path, mode, table):
    mask = Image.fromarray(pixels_of(PLAN))
    if mode != "L":
        mask.putpalette([0, 0, 255, 0, 255, 0, 255, 0, 0])
    mask.convert(mode).save(tmp_path / "masks" / "a.png")
    (tmp_path / "classes.csv").write_text(table)
    report = cli(*lesson)
    assert [(each["name"], each["tiles"]) for each in report["classes"]] == [(n, 18) for n in NAMES]
    [picture] = cli("label", paint(tmp_path / "b.png", PLAN.T, 1), "--no-context")["pictures"]
    assert picture["labels"] == names_of(PLAN.T)
    assert picture["shares"]["town"] == pytest.approx(1 / 3)


def test_bad_teaching_names_its_cause(cli, lesson, tmp_path):
    assert "quadrat train" in cli.error("label", tmp_path / "images")
    Image.fromarray(pixels_of(PLAN.T)).save(tmp_path / "masks" / "a.png")
    assert "its mask has 384 × 576" in cli.error(*lesson, status=2)
    (tmp_path / "classes.csv").write_text("name,value\nwater,blue\nfield,1\ntown,2\n")
    assert "'blue' is neither" in cli.error(*lesson)


def test_requests_that_cannot_be_meant_are_pointed_out(cli, lesson, tmp_path):
    cli(*lesson)
    cli("index", tmp_path / "images")
    assert "no times" in cli.error("label", f"{tmp_path}/images/a.png#t=3", status=2)
    Image.new("RGB", (20, 20)).save(tmp_path / "small.png")
    assert "no whole tile" in cli.run("label", tmp_path / "small.png").stderr
    assert "percentages" in cli.run("search", "--shares", "water=0.5,town=0.5").stderr


def areas_of(path, kind="Polygon"):
    """GeoJSON of the first three squares of PLAN, or of a point in each."""
    side = 3 * TILE * STEP
    features = []
    for i, name in enumerate(NAMES):
        corners = [(i, 0), (i + 1, 0), (i + 1, 1), (i, 1), (i, 0), (i + 0.5, 0.5)]
        *ring, centre = ([10 + x * side, 1 - y * side] for x, y in corners)
        geometry = {"type": kind, "coordinates": [ring] if kind == "Polygon" else centre}
        features.append({"type": "Feature", "properties": {"Class": name}, "geometry": geometry})
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_another_encoding_is_read_when_it_is_named(cli, lesson, tmp_path, encoding):
    table = "name\tvalue\r\nwater\t0\r\nforêt\t1\r\ntown\t2\r\n"
    (tmp_path / "classes.csv").write_bytes(table.encode(encoding))
    assert "classes.csv: is not UTF-8" in cli.error(*lesson)
    assert cli(*lesson, "--encoding", encoding)["classes"][1]["name"] == "forêt"


def test_points_teach_the_collections_rasters(cli, tmp_path):
    paint(tmp_path / "files" / "scene.tif", PLAN, step=STEP)
    paint(tmp_path / "files" / "photo.png", PLAN)
    cli("index", tmp_path / "files")
    report = cli("train", "--polygons", areas_of(tmp_path / "points.geojson", "Point"))
    assert [each["tiles"] for each in report["classes"]] == [1, 1, 1]
    [warning] = report["warnings"]
    assert "few tiles show water (1)" in warning


@pytest.mark.parametrize(
    ("sound", "damaged", "cause"),
    [
        ('"Feature",', '"feature",', 'feature 1 lacks "type"'),
        ('"Polygon"', '"Poligon"', "feature 1 has no valid geometry"),
        ("[[[10.0,", '[[["10.0",', "feature 1 has no valid geometry"),
        ("[[[10.0,", "[[[NaN,", "feature 1 has no valid geometry"),
        ("[[[10.0,", "[[[500000,", "feature 1 is not in degrees"),
    ],
)
def test_a_damaged_feature_is_named(cli, tmp_path, sound, damaged, cause):
    areas = areas_of(tmp_path / "areas.geojson")
    areas.write_text(areas.read_text().replace(sound, damaged, 1))
    scene = paint(tmp_path / "scene.tif", PLAN, step=STEP)
    assert cause in cli.error("train", "--images", scene, "--polygons", areas)


def test_polygons_teach_and_outputs_keep_the_georeference(cli, tmp_path):
    scene = paint(tmp_path / "scene.tif", PLAN, step=STEP)
    areas = areas_of(tmp_path / "areas.geojson")
    assert cli("train", "--images", scene, "--polygons", areas)["tiles"] == 27

    coarse = paint(tmp_path / "coarse.tif", PLAN, step=10 * STEP)
    out = tmp_path / "out"
    result = cli("label", scene, coarse, "--out", out, "--no-context")
    assert "m of ground" in result["skipped"][0]["reason"]
    assert sorted(result["written"]) == sorted(map(str, out.iterdir()))
    with Image.open(out / "scene.labels.tif") as raster:
        assert np.array_equal(raster, PLAN + 1)
        assert raster.tag_v2[33550][0] == pytest.approx(TILE * STEP)
    [row] = csv.DictReader((out / "shares.csv").read_text().splitlines())
    assert float(row["water"]) == pytest.approx(1 / 3, abs=1e-3)

    (out / "scene.overlay.jpg").write_text("mine")
    assert "did not write" in cli.error("label", scene, "--out", out)
    assert (out / "scene.overlay.jpg").read_text() == "mine"


def test_marks_teach_and_outlast_their_file(cli, tmp_path):
    picture = paint(tmp_path / "pictures" / "a.png", PLAN)
    other = paint(tmp_path / "pictures" / "b.png", PLAN.T, 1)
    cli("index", picture.parent, "--tiles")
    cli("mark", tile(picture, 1, 1), tile(picture, 8, 5), "--as", "town")
    cli("mark", tile(picture, 8, 5), "--remove")
    for i, name in enumerate(NAMES):
        taught = cli("mark", *(tile(picture, 3 * i + 1, row) for row in range(3)), "--as", name)
    assert [each["marks"] for each in taught["classes"]] == [3, 3, 3]
    assert cli("train")["tiles"] == 9
    sheet = tmp_path / "doubtful.jpg"
    suggested = {each["item"] for each in cli("suggest", "-k", 100, "--sheet", sheet)["tiles"]}
    assert suggested
    assert sheet.exists()
    assert not suggested & {each["item"] for each in taught["marks"]}

    picture.unlink()
    cli("index")
    assert cli("train")["version"] == 2
    assert cli("label", other, "--no-context")["pictures"][0]["labels"] == names_of(PLAN.T)


def test_a_region_between_key_frames_teaches_each_of_its_tiles(cli, tmp_path):
    still = paint(tmp_path / "a.png", PLAN)
    clip = tmp_path / "clip.mp4"
    encode = ["ffmpeg", "-v", "error", "-loop", "1", "-r", "5", "-i", still, "-t", "2"]
    subprocess.run([*encode, "-c:v", "mpeg4", "-q:v", "2", clip], check=True)
    [shot] = cli("shots", clip)["shots"]
    time = next(time for time in (0.2, 0.6, 1.4) if time not in shot["keyframes"])
    for i, name in enumerate(NAMES):
        cli("mark", f"{clip}#t={time}&xywh={3 * i * TILE},0,{3 * TILE},{2 * TILE}", "--as", name)
    assert [each["tiles"] for each in cli("train")["classes"]] == [6, 6, 6]
    assert cli("label", clip, "--no-context")["pictures"][0]["labels"] == names_of(PLAN)


def test_a_labeller_moves_and_earlier_versions_stay(cli, lesson, tmp_path):
    cli(*lesson)
    cli(*lesson, "--tile-size", 32)
    assert cli("labellers", "--use", "default@1")["current"]["tile_size"] == 64
    file = tmp_path / "cover.labeller"
    cli("labellers", "--export", file)
    elsewhere = type(cli)(tmp_path / "elsewhere")
    assert elsewhere("labellers", "--import", file)["current"]["name"] == "cover"
    request = ("label", tmp_path / "images", "--probabilities")
    assert elsewhere(*request) == cli(*request)
    file.write_bytes(file.read_bytes()[:-20])
    assert "damaged" in elsewhere.error("labellers", "--import", file)


def test_search_by_layout_and_shares(cli, lesson, tmp_path):
    cli(*lesson)
    folder = tmp_path / "pictures"
    coast = paint(folder / "coast.png", np.repeat([[0] * 6, [2] * 6], 3, axis=0))
    paint(folder / "large_coast.png", np.repeat([[0] * 8, [2] * 8], 4, axis=0))
    paint(folder / "flipped.png", np.repeat([[2] * 6, [0] * 6], 3, axis=0))
    cli("index", folder)
    paint(folder / "later" / "fields.png", np.ones((6, 6), int))
    cli("index", folder)
    shutil.rmtree(folder / "later")

    def found(*arguments):
        return [hit["path"].rsplit("/")[-1].removesuffix(".png") for hit in cli.hits(*arguments)]

    assert found("--layout", coast)[0] == "large_coast"
    assert "coast" not in found("--shares-like", coast)
    grid = tmp_path / "grid.csv"
    grid.write_text("Town;*\n;water\n")
    assert found("--layout", grid)[0] == found("--grid", "town;*")[0] == "flipped"
    assert found("--shares", "field=90")[0] == found("--shares", " Field = 90 %,")[0] == "fields"
    assert found("--shares", "water=50,town=50")[-1] == "fields"
    assert found("--shares", "water=50", "--under", folder / "later", "-k", 1) == ["fields"]
    assert "water, field, town" in cli.error("search", "--shares", "road=50", status=2)
    assert "over 100" in cli.error("search", "--shares", "water=80,town=80", status=2)
    assert "twice" in cli.error("search", "--shares", "town=10,town=20", status=2)


def test_stray_separators_do_not_change_a_grid(cli, lesson, tmp_path):
    cli(*lesson)
    cli("index", tmp_path / "images")
    grid = tmp_path / "grid.csv"
    grid.write_text("water,field,*,\n,,,\ntown,,field,\n,,,\n")
    assert cli.hits("--layout", grid)[0]["score"] == 1
    assert cli.hits("--grid", "water,field,town;town,water,field;")[0]["score"] == 1
    grid.write_text("water,\ntown,\n")
    assert "column 2" in cli.error("search", "--layout", grid, status=2)


def test_a_search_by_labels_is_saved_and_shows_what_is_new(cli, lesson, tmp_path):
    cli(*lesson)
    cli("index", tmp_path / "images")
    hits = cli.hits("--shares", "water=100", "--save", "lakes")
    cli.hits("--grid", "water,*", "--save", "coasts")
    assert cli.hits("--resume", "lakes") == hits
    coasts, lakes = (each["query"] for each in cli("searches")["searches"])
    assert (coasts["grid"], lakes["shares"]) == ([["water", "*"]], {"water": 100})

    lake = paint(tmp_path / "images" / "lake.png", np.zeros((2, 2), int))
    cli("index")
    cli("backup", tmp_path / "backup.json")
    assert [hit["path"] for hit in cli.hits("--resume", "lakes", "--new")] == [str(lake)]
    cli("searches", "--delete", "lakes")
    cli("restore", tmp_path / "backup.json")
    assert cli.hits("--resume", "lakes")[0]["path"] == str(lake)


def test_a_mask_that_is_almost_blank_is_not_taken_for_a_bomb(cli, lesson, tmp_path):
    paint(tmp_path / "images" / "b.png", PLAN)
    blank = ("-outsize", 8200, 8200, "-co", "SPARSE_OK=YES", "-co", "TILED=YES")
    blocks = ("-co", "BLOCKXSIZE=1024", "-co", "BLOCKYSIZE=1024")
    tool("gdal_create", *blank, *blocks, tmp_path / "masks" / "b.tif")
    done = subprocess.run(cli.line(*lesson), capture_output=True, text=True)
    assert "8200" in done.stderr.replace(",", "")  # it was read, and is not of its picture's size
    assert "blank or damaged" not in done.stderr
