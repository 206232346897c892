"""Each page of a TIFF is a picture of its own."""

import io
import json

import numpy as np
import pytest
from PIL import Image, TiffImagePlugin
from scenery import save, scene, tool
from serving import Server
from test_video import error, still

import quadrat

SUBFILE_TYPE, DESCRIPTION, ORIENTATION = 254, 270, 274
REDUCED, MASK = 1, 4
PAGES = [scene(1, 192, 128), scene(2, 128, 256), scene(3, 96, 64)]


def tiff(path, *directories, **options):
    """Each directory is pixels, or pixels and their tags."""
    path.parent.mkdir(exist_ok=True)
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as out:
        for directory in directories:
            pixels, tags = directory if isinstance(directory, tuple) else (directory, {})
            Image.fromarray(pixels).save(out, "TIFF", tiffinfo=tags, **options)
            out.newFrame()
    return path


@pytest.fixture
def scan(cli, tmp_path):
    path = tiff(tmp_path / "in" / "scan.tif", *PAGES, compression="tiff_lzw")
    for seed in (7, 8):
        save(path.with_name(f"{seed}.png"), scene(seed))
    cli("index", path.parent, "--tiles", "--tile-size", 32)
    return path


def test_pages_are_found_shown_and_exported(cli, scan, tmp_path):
    assert cli("list", scan)["files"][0]["pages"] == 3
    for page, pixels in enumerate(PAGES, 1):
        hit = cli.hits(save(tmp_path / "query.png", pixels))[0]
        assert (hit["item"], hit["page"]) == (f"{scan}#page={page}", page)
        assert (hit["height"], hit["width"]) == pixels.shape[:2]
        assert hit["distance"] < 0.01
        assert "time" not in hit
        assert error(still(cli, hit["item"]), pixels) == 0


def test_a_page_is_an_example_that_finds_the_other_pages(cli, scan):
    items = {hit["item"] for hit in cli.hits(f"{scan}#page=2")}
    assert {item for item in items if "#" in item} == {f"{scan}#page=1", f"{scan}#page=3"}
    cli("search", f"{scan}#page=2", "--unlike", f"{scan}#page=3", "--save", "kept")
    assert cli.hits("--resume", "kept") == cli.hits(f"{scan}#page=2", "--unlike", f"{scan}#page=3")


def test_tiles_lie_on_the_grid_of_their_own_page(cli, scan, tmp_path):
    patch = PAGES[1][192:224, 64:96]
    hits = cli.hits(save(tmp_path / "patch.png", patch), "--tiles", "-k", 1000)
    assert hits[0]["item"] == f"{scan}#page=2&xywh=64,192,32,32"
    assert [sum(hit.get("page") == page for hit in hits) for page in (1, 2, 3)] == [24, 32, 6]
    assert error(still(cli, hits[0]["item"]), patch) == 0
    others = cli.hits(hits[0]["item"], "--tiles", "-k", 1000)
    assert hits[0]["item"] not in {hit["item"] for hit in others}


def test_pages_are_marked_and_labelled_apart(cli, tmp_path):
    random = np.random.default_rng(0)
    water = random.normal((30, 70, 150), 3, (128, 192, 3)).astype(np.uint8)
    land = random.normal((150, 120, 70), 20, (256, 128, 3)).astype(np.uint8)
    path = tiff(tmp_path / "in" / "a.tif", water, land, water[:64])
    cli("index", path.parent, "--tiles", "--tile-size", 32)
    cli("mark", f"{path}#page=1&xywh=0,0,128,128", "--as", "water")
    cli("mark", f"{path}#page=2&xywh=0,0,128,128", "--as", "land")
    cli("train")
    labelled = cli("label", path, "--out", tmp_path / "out")["pictures"]
    found = [(each["page"], max(each["shares"], key=each["shares"].get)) for each in labelled]
    assert found == [(1, "water"), (2, "land"), (3, "water")]
    sizes = [Image.open(each).size for each in sorted(tmp_path.glob("out/*.labels.tif"))]
    assert sizes == [(6, 4), (4, 8), (6, 2)]
    assert cli.hits("--shares", "land=100")[0]["item"] == f"{path}#page=2"


def test_a_page_that_is_not_there_is_refused(cli, scan, tmp_path):
    outside = tiff(tmp_path / "outside.tif", *PAGES[:2])
    counts = {scan: "3 pages", outside: "2 pages", scan.with_name("7.png"): "1 page"}
    for path, count in counts.items():
        for command in (["search"], ["export", "--out", tmp_path / "out.png"]):
            assert f"has only {count}" in cli.error(*command, f"{path}#page=4", status=2)
    assert cli.hits(f"{outside}#page=2")[0]["item"] == f"{scan}#page=2"


def test_overviews_thumbnails_and_masks_are_no_pages(cli, tmp_path):
    small = (PAGES[0][::4, ::4], {SUBFILE_TYPE: REDUCED})
    mask = (np.ones((128, 192), bool), {SUBFILE_TYPE: MASK})
    turned = (np.rot90(PAGES[1]), {ORIENTATION: 6})
    two = tiff(tmp_path / "in" / "two.tif", small, PAGES[0], small, turned, mask)
    one = tiff(tmp_path / "in" / "one.tif", small, PAGES[2])
    cli("index", two.parent)
    assert [file.get("pages") for file in cli("list", one, two)["files"]] == [None, 2]
    for item, pixels in [(one, PAGES[2]), (two, PAGES[0]), (f"{two}#page=2", PAGES[1])]:
        assert error(still(cli, item), pixels) == 0


def test_directories_that_are_bands_make_one_page(cli, tmp_path):
    bands = [*np.moveaxis(PAGES[0], 2, 0), *np.moveaxis(PAGES[0][::-1], 2, 0)]
    first, *rest = (band.astype(np.uint16) * 4 for band in bands)
    ome = '<OME><Pixels DimensionOrder="XYZCT" SizeC="6" SizeT="1" SizeZ="1"/></OME>'
    one = tiff(tmp_path / "in" / "one.tif", (first, {DESCRIPTION: ome}), *rest)
    imagej = "ImageJ=1.54f\nimages=6\nchannels=3\nframes=2\n"
    two = tiff(tmp_path / "in" / "two.tif", (first, {DESCRIPTION: imagej}), *rest)
    cli("index", one.parent, "--bands", "1,2,3", "--range", "0,1020")
    assert [file.get("pages") for file in cli("list", one, two)["files"]] == [None, 2]
    assert error(still(cli, one), PAGES[0]) < 1
    assert error(still(cli, f"{two}#page=2"), PAGES[0][::-1]) < 1


@pytest.mark.parametrize("options", [("BIGTIFF=YES",), ("ENDIANNESS=BIG", "TILED=YES")])
def test_each_page_lies_at_its_own_place(cli, tmp_path, options):
    path = tmp_path / "in" / "scenes.tif"
    path.parent.mkdir()
    creation = [word for each in options for word in ("-co", each)]
    for west, pixels in zip((10, 20, 30), PAGES, strict=True):
        place = ("-a_srs", "EPSG:4326", "-a_ullr", west, 45.01, west + 0.01, 45)
        tool("gdal_translate", *place, *creation, save(tmp_path / "a.png", pixels), path)
        creation += ["-co", "APPEND_SUBDATASET=YES"]
    cli("index", path.parent, "--tiles", "--tile-size", 32)
    [hit] = cli.hits(save(tmp_path / "query.png", PAGES[0]), "--bbox", "19,44,21,46")
    assert (hit["page"], hit["bounds"]) == (2, pytest.approx([20, 45, 20.01, 45.01]))
    assert error(still(cli, hit["item"]), PAGES[1]) == 0
    cli("mark", f"{path}#page=2&xywh=0,0,128,128", "--as", "north")
    cli("mark", f"{path}#page=2&xywh=0,128,128,128", "--as", "south")
    cli("train")
    cli("label", f"{path}#page=2", "--out", tmp_path / "out")
    [labels] = tmp_path.glob("out/*.labels.tif")
    report = json.loads(tool("gdalinfo", "-json", labels))
    assert report["cornerCoordinates"]["upperLeft"] == pytest.approx([20, 45.01])


def test_lost_pages_are_reported(cli, tmp_path):
    heat = [page[..., 0].astype(np.float32) / 255 for page in PAGES]
    whole = tiff(tmp_path / "whole.tif", *heat).read_bytes()
    second = len(tiff(tmp_path / "first.tif", heat[0]).read_bytes())
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "between.tif").write_bytes(whole[:second])
    (tmp_path / "in" / "within.tif").write_bytes(whole[:-5000])
    report = cli("index", tmp_path / "in")
    assert "between.tif: cut short or damaged after page 1" in json.dumps(report["warnings"])
    assert "page 3: " in json.dumps(report["skipped"])


def test_pages_in_python_and_over_http(cli, scan):
    hit = quadrat.Collection(cli.collection).search(PAGES[1])[0]
    assert (hit.item, hit.page) == (f"{scan}#page=2", 2)
    with Server(cli, "--no-browser") as server:
        url = f"/api/media/{server.call('list', items=[str(scan)])['files'][0]['content']}"
        facts = server.get(f"{url}/facts?page=2")
        assert (facts["pages"], facts["width"], facts["height"]) == (3, 128, 256)
        for form in ("thumbnail", "picture"):
            shown = np.asarray(Image.open(io.BytesIO(server.get(f"{url}/{form}?page=2"))), float)
            assert error(shown, PAGES[1]) < 10
            server.get(f"{url}/{form}?page=4", 400)
