"""Searching, against distances that the tests work out from the stored vectors."""

import csv
import io
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from conftest import Command
from PIL import Image
from scenery import album, by_name, raster, save, scene


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    """A collection with a saved segment, files removed from it, and files added since."""
    top = tmp_path_factory.mktemp("grown")
    cli = Command(top / "collection")
    album(top / "photos" / "b", 150, size=(64, 48))
    for day, path in enumerate(sorted((top / "photos" / "b").iterdir())):
        noon = datetime(2020, 1, 1, 12).timestamp() + day * 86400
        os.utime(path, (noon, noon))
    cli("index", top / "photos")
    for seed in range(10, 20):
        (top / "photos" / "b" / f"{seed}.jpg").unlink()
    for name in "ac":
        album(top / "photos" / name, 12, first_seed=ord(name) * 100, size=(64, 48))
        shutil.copy(top / "photos" / "b" / "1.jpg", top / "photos" / name / "copy.jpg")
    cli("index", top / "photos")
    cli.photos = top / "photos"
    return cli


def brute_force(cli, example, weights=None, keep=lambda path: True):
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalog:
        query = "SELECT path, vector FROM files JOIN vectors USING (content) WHERE extractor LIKE ?"
        rows = catalog.execute(query, ["picture/%"]).fetchall()
    vectors = {path: np.frombuffer(blob[:-8], np.float32).astype(float) for path, blob in rows}
    blocks = cli("info")["features"]
    per_block = [(weights or {}).get(block["name"], block["weight"]) for block in blocks]
    per_value = np.repeat(per_block, [block["size"] for block in blocks])
    point = vectors.pop(str(example))
    return sorted((np.sqrt(per_value @ (v - point) ** 2), p) for p, v in vectors.items() if keep(p))


def assert_same(hits, expected):
    assert [hit["path"] for hit in hits] == [path for _, path in expected]
    assert [hit["distance"] for hit in hits] == pytest.approx([d for d, _ in expected])


@pytest.mark.parametrize("k", [1, 20, 1000])
@pytest.mark.parametrize("weights", [{}, {"colour": 0, "texture": 4}])
def test_hits_are_the_exact_neighbours(grown, k, weights):
    flags = [word for name, weight in weights.items() for word in ("--weight", f"{name}={weight}")]
    for example in [grown.photos / "b" / "1.jpg", grown.photos / "a" / "9700.jpg"]:
        hits = grown.hits(example, "--plain", "-k", k, *flags)
        assert_same(hits, brute_force(grown, example, weights)[:k])


def test_filters_act_inside_the_scan(grown):
    example, folder = grown.photos / "b" / "1.jpg", grown.photos / "c"
    expected = brute_force(grown, example, keep=lambda path: Path(path).parent == folder)
    assert_same(grown.hits(example, "--under", folder, "-k", 10), expected[:10])

    def in_march(path):
        return f"{datetime.fromtimestamp(Path(path).stat().st_mtime):%Y-%m}" == "2020-03"

    hits = grown.hits(example, "--after", "March 2020", "--before", "2020/4/1")
    assert_same(hits, brute_force(grown, example, keep=in_march)[:20])
    assert grown.hits(example, "--kind", "video") == []


def test_an_example_need_not_be_indexed(grown, tmp_path):
    with Image.open(grown.photos / "b" / "7.jpg") as picture:
        picture.resize((128, 96), Image.Resampling.LANCZOS).save(tmp_path / "larger.png")
    assert Path(grown.hits(tmp_path / "larger.png")[0]["path"]).name == "7.jpg"


def test_within_is_a_plain_distance_and_includes_its_edge(grown):
    example = grown.photos / "b" / "3.jpg"
    hits = grown.hits(example, "-k", 30, "--plain")
    for count in (1, 7, 29):
        answer = grown("search", example, "--within", repr(hits[count - 1]["distance"]), "-k", 99)
        expected = [hit for hit in hits if hit["distance"] <= hits[count - 1]["distance"]]
        assert answer["hits"] == expected
        assert answer["survivors"] == [hit["item"] for hit in expected]


def test_a_search_goes_on_among_the_survivors(grown, tmp_path):
    example = grown.photos / "b" / "3.jpg"
    first = grown("search", example, "--layer", 1, "--keep", 40, "-k", 5)
    assert [hit["item"] for hit in first["hits"]] == first["survivors"][:5]
    assert len(set(first["survivors"])) == 40
    (tmp_path / "first.json").write_text(json.dumps(first))
    hits = grown.hits(
        example, "--among", tmp_path / "first.json", "--weight=color=9", "-k", 99, "--plain"
    )
    assert_same(hits, brute_force(grown, example, {"colour": 9}, first["survivors"].__contains__))


def test_the_first_layer_estimates_new_files_like_the_others(grown):
    hits = grown.hits(grown.photos / "b" / "2.jpg", "--layer", 1, "-k", 500)
    distances = {hit["path"]: hit["distance"] for hit in hits}
    old, new = (distances[str(grown.photos / name)] for name in ("b/1.jpg", "a/copy.jpg"))
    assert new == pytest.approx(old, rel=0.002)


@pytest.mark.parametrize("learner", ["auto", "mars", "mindreader"])
def test_relevances_may_differ_by_any_factor(grown, learner):
    a, b, c = (grown.photos / "b" / f"{number}.jpg" for number in (1, 2, 3))
    marks = ["--like", f"{a}@1e300", "--like", f"{b}@1e-300", "--unlike", f"{c}@1e-300"]
    assert grown.hits(*marks, "--learner", learner)[0]["item"].endswith("copy.jpg")


def test_saved_marks_follow_a_change_of_range(cli, tmp_path):
    (tmp_path / "heat").mkdir()
    for name, seed in (("a", 1), ("b", 2), ("c", 3)):
        save(tmp_path / "heat" / f"{name}.png", 4 * scene(seed)[..., 0].astype(np.uint16) + 29_000)
    cli("index", tmp_path / "heat")
    before = cli.hits(tmp_path / "heat" / "a.png", "--save", "warm")
    cli("index", "--range", "29000,30020")
    assert cli.hits("--resume", "warm") == cli.hits(tmp_path / "heat" / "a.png") != before


def test_explain_accounts_for_the_distance(grown):
    example = grown.photos / "b" / "3.jpg"
    answer = grown("search", example, "--explain", "--keep", "auto", "--plain")
    assert [step["kept"] for step in answer["passes"]] == [len(answer["survivors"]), 20]
    hit = answer["hits"][0]
    only_colour = dict.fromkeys(hit["features"], 0) | {"colour": 1}
    colour = {path: d for d, path in brute_force(grown, example, only_colour)}[hit["path"]]
    assert hit["features"]["colour"] == pytest.approx((colour / hit["distance"]) ** 2)
    assert "colour" in grown.run("search", example, "--explain").stdout


def test_csv_holds_the_hits(grown):
    example = grown.photos / "b" / "3.jpg"
    rows = list(csv.DictReader(io.StringIO(grown.run("search", example, "--csv").stdout)))
    assert all(None not in row and None not in row.values() for row in rows)
    hits = [(hit["item"], hit["distance"]) for hit in grown.hits(example)]
    assert [(row["item"], float(row["distance"])) for row in rows] == hits


def test_geojson_holds_the_hits_bounds(cli, tmp_path):
    raster(tmp_path / "scene.tif", scene(1))
    cli("index", tmp_path / "scene.tif", "--tiles")
    query = ["search", f"{tmp_path / 'scene.tif'}#xywh=0,0,64,64", "--tiles"]
    features = json.loads(cli.run(*query, "--geojson").stdout)["features"]
    for feature, hit in zip(features, cli(*query)["hits"], strict=True):
        (ring,) = np.array(feature["geometry"]["coordinates"])
        assert [*ring.min(0), *ring.max(0)] == hit["bounds"]
        assert feature["properties"]["item"] == hit["item"]


def test_a_patchs_own_neighbours_do_not_fill_the_screen(cli, tmp_path):
    ground = scene(1, 1024, 512)
    ground[:320, :320] = np.tile(ground[:64, :64], (5, 5, 1))
    cli("index", save(tmp_path / "ground.png", ground), "--tiles")
    hits = cli.hits(f"{tmp_path / 'ground.png'}#xywh=128,128,64,64", "--tiles")
    assert [max(hit["region"][:2]) < 320 for hit in hits] == [True] * 4 + [False] * 16


@pytest.mark.parametrize("learner", ["auto", "mars", "mindreader"])
def test_marks_teach_what_matters(cli, tmp_path, learner):
    """The user wants fine stripes of any colour; one example alone also finds its colour."""
    random = np.random.default_rng(0)
    (tmp_path / "photos").mkdir()
    for number in range(40):
        for name, frequency in [("fine", 1.0), ("coarse", 0.5)]:
            stripes = 12 * np.sin(np.arange(96) * frequency + number)[:, None]
            pixels = random.uniform(60, 200, 3) + stripes + random.normal(0, 6, (96, 96, 1))
            save(tmp_path / "photos" / f"{name}{number}.png", pixels.astype(np.uint8))
    cli("index", tmp_path / "photos")

    def found(*arguments):
        hits = by_name(cli.hits(*arguments, "--weight", "colour=10", "--learner", learner))
        return sum(name.startswith("fine") for name in hits)

    liked = [tmp_path / "photos" / f"fine{number}.png" for number in range(6)]
    unliked = [f"--unlike={tmp_path}/photos/coarse{number}.png" for number in range(3)]
    assert found(liked[0]) < found(*liked, *unliked)


def test_relevance_is_graded(grown):
    a, b = grown.photos / "b" / "1.jpg", grown.photos / "b" / "2.jpg"
    hits = grown.hits("--like", f"{a}@1000", "--like", b, "--learner", "mars", "-k", 2)
    assert [Path(hit["path"]).name for hit in hits] == ["copy.jpg"] * 2
    assert grown.hits("--like", a, "--like", f"{b}@0", "-k", 1) == grown.hits(a, "-k", 1)


def test_a_saved_search_outlives_moves_edits_and_vanished_files(cli, tmp_path):
    photos = album(tmp_path / "photos", 10)
    cli("index", photos)
    cli("search", photos / "0.jpg", "--unlike", photos / "1.jpg", "--save", "mine")
    before = cli.hits("--resume", "mine", "--like", photos / "2.jpg")
    assert len(before) == 7
    assert "already a saved search" in cli.error(
        "search", photos / "3.jpg", "--save=mine", status=2
    )

    (photos / "0.jpg").rename(photos / "moved.jpg")
    original = (photos / "1.jpg").read_bytes()
    (photos / "1.jpg").write_bytes(original[:2] + b"\xff\xfe\x00\x06note" + original[2:])
    (photos / "2.jpg").unlink()
    cli("index")
    (photos / "1.jpg").rename(photos / "edited.jpg")
    cli("index")
    assert cli.hits("--resume", "mine") == before

    save(photos / "new.jpg", scene(77))
    cli("index")
    assert "new.jpg" in by_name(cli.hits("--resume", "mine", "--new"))
    assert "5.jpg" not in by_name(cli.hits("--resume", "mine", "--new"))
    assert cli("searches", "--delete", "mine", "--yes")["searches"] == []
    assert cli("info")["marks"] == 0


def marks_of(cli):
    (query,) = (search["query"] for search in cli("searches")["searches"])
    return [sorted(Path(mark["item"]).name for mark in query[key]) for key in ("like", "unlike")]


@pytest.fixture
def photos(cli, tmp_path):
    cli("index", album(tmp_path / "photos", 10))
    return tmp_path / "photos"


def test_words_after_unlike_are_unliked(cli, photos):
    a, b, c = (photos / f"{number}.jpg" for number in range(3))
    cli("search", a, "--unlike", b, c, "--save", "mine")
    assert marks_of(cli) == [["0.jpg"], ["1.jpg", "2.jpg"]]
    assert cli.hits("--unlike", b, a) == cli.hits(a, "--unlike", b)
    assert "2.jpg: follows --unlike" in cli.error("search", "--like", a, "--unlike", b, c, status=2)


def test_marks_that_are_added_at_once_are_all_kept(cli, photos):
    cli("search", photos / "0.jpg", "--save", "mine")
    names = [f"{number}.jpg" for number in range(1, 9)]
    lines = [cli.line("search", "--resume", "mine", "--unlike", photos / name) for name in names]
    running = [subprocess.Popen(line, stdout=subprocess.DEVNULL) for line in lines]
    assert [process.wait() for process in running] == [0] * 8
    assert marks_of(cli) == [["0.jpg"], names]


def test_a_mark_that_cannot_be_described_anew_is_kept_but_not_used(cli, photos):
    cli("search", *(photos / f"{number}.jpg" for number in range(3)), "--save", "mine")
    (photos / "1.jpg").unlink()
    save(photos / "2.jpg", scene(99))
    cli("index", "--tiles")
    answer = cli("search", "--resume", "mine", "--tiles", "--unlike", photos / "3.jpg")
    assert ["is not used" in warning for warning in answer["warnings"]] == [True, True]
    assert marks_of(cli) == [["0.jpg", "1.jpg", "2.jpg"], ["3.jpg"]]
    assert cli("search", "--resume", "mine")["warnings"] == []


def test_a_mark_follows_a_file_that_came_back_elsewhere_and_was_edited(cli, photos):
    cli("search", photos / "0.jpg", "--save", "mine")
    original = (photos / "0.jpg").read_bytes()
    (photos / "0.jpg").unlink()
    cli("index")
    for comment in (b"", b"\xff\xfe\x00\x06note"):
        (photos / "back.jpg").write_bytes(original[:2] + comment + original[2:])
        cli("index")
    assert marks_of(cli) == [["back.jpg"], []]


def test_resuming_narrows_to_a_folder_and_marking_keeps_what_is_new(cli, photos):
    cli("search", photos / "0.jpg", "--under", photos, "--save", "mine")
    cli("index", album(photos / "later", 2, first_seed=20))
    assert set(by_name(cli.hits("--resume", "mine", "--under", photos / "later"))) == {
        "20.jpg",
        "21.jpg",
    }
    cli("search", "--resume", "mine", "--unlike", photos / "later" / "20.jpg")
    assert set(by_name(cli.hits("--resume", "mine", "--new"))) == {"21.jpg"}


def test_filters_that_name_nothing_known_are_reported(grown, tmp_path):
    example, known = grown.photos / "b" / "1.jpg", grown.photos / "b" / "2.jpg"
    answer = grown("search", example, "--under", *[known] * 1100, tmp_path)
    assert len(answer["hits"]) == 1
    assert answer["warnings"] == [f"{tmp_path}: has no indexed files"]
    (tmp_path / "old.json").write_text(json.dumps([str(known), '/moved/"' + "[" * 99]))
    answer = grown("search", example, "--among", tmp_path / "old.json")
    assert len(answer["hits"]) == 1
    assert "left out 1 item" in answer["warnings"][0]
    (tmp_path / "deep.json").write_text("[" * 100_000)
    assert "nested" in grown.error("search", example, "--among", tmp_path / "deep.json", status=2)


def test_a_sheet_never_costs_a_photo(grown, tmp_path):
    example, photo = grown.photos / "b" / "1.jpg", grown.photos / "b" / "2.jpg"
    content = photo.read_bytes()
    assert "did not write it" in grown.error("search", "--sheet", photo, example)
    assert photo.read_bytes() == content
    for k in (3, 9):
        grown("search", example, "--sheet", tmp_path / "sheet.jpg", "-k", k)
    assert [path.name for path in tmp_path.iterdir()] == ["sheet.jpg"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-k", "0"], "k is 0"),
        (["-k", "many"], 'k: "many" is not'),
        (["--weight", "smell=1"], "there are: colour"),
        (["--weight", "colour=-1"], "weight of colour is -1"),
        (["--weight", "colour=nan"], "not a finite number"),
        (["--after", "01/02/2024"], "year first"),
        (["--bbox", "-10,50,10"], "west, south, east and north"),
        (["--learner", "magic"], "one of auto, mars, mindreader"),
        (["--resume", "nothing"], "no saved search"),
        (["--csv", "--json"], "choose one"),
    ],
)
def test_wrong_usage_is_named(grown, flags, message):
    assert message in grown.error("search", grown.photos / "b" / "1.jpg", *flags, status=2)


def test_a_bad_example_is_named(grown, tmp_path):
    assert "gone.jpg: No such file" in grown.error("search", tmp_path / "gone.jpg")
    (tmp_path / "text.jpg").write_text("not a picture")
    assert "text.jpg: " in grown.error("search", tmp_path / "text.jpg")
    assert "at least one example" in grown.error("search", status=2)
