"""Saved searches, and marks that are given by hash, as files and settings change."""

import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scenery import album, by_name, raster, save, scene
from test_one_query import ground, teach
from toy_models import Toy

import quadrat


@pytest.fixture
def photos(cli, tmp_path):
    cli("index", album(tmp_path / "photos", 8, size=(96, 64)))
    return tmp_path / "photos"


def ranks(hits):
    return [(Path(hit["path"]).name, round(hit["distance"], 9)) for hit in hits]


def test_a_radius_is_saved(cli, photos):
    radius = cli.hits(photos / "0.jpg")[2]["distance"]
    hits = cli.hits(photos / "0.jpg", "--within", repr(radius), "--save", "near")
    assert len(hits) == 3
    assert cli.hits("--resume", "near") == hits
    assert cli("searches")["searches"][0]["query"]["within"] == radius


def test_vectors_of_another_range_are_never_compared(cli, photos):
    for name, seed in (("a", 1), ("b", 2), ("c", 3)):
        save(photos / f"{name}.png", 4 * scene(seed, 96, 64)[..., 0].astype(np.uint16) + 29_000)
    cli("index")
    before = cli.hits(photos / "a.png", "--save", "lone")
    cli("search", photos / "a.png", photos / "b.png", "--save", "pair")
    cli("search", photos / "0.jpg", "--save", "photo")
    for name in ("a.png", "0.jpg"):
        (photos / name).unlink()
    cli("index", "--range", "29000,30020")

    assert "a.png: is gone or has changed, and was marked" in cli.error("search", "--resume=lone")
    answer = cli("search", "--resume", "pair", "--unlike", f"{photos}/1.jpg@0")
    assert "a.png" in answer["warnings"][0]
    assert answer["hits"] == cli.hits(photos / "b.png")
    assert cli("search", "--resume", "photo")["warnings"] == []

    cli("index", "--range", "auto")
    assert ranks(cli.hits("--resume", "lone")) == [r for r in ranks(before) if r[0] != "0.jpg"]
    assert cli("search", "--resume", "pair")["warnings"] == []


@pytest.mark.usefixtures("downloads")
def test_a_gone_example_outlives_a_new_model(cli, photos, tmp_path):
    before = cli.hits(photos / "0.jpg", "--save", "mine")
    (photos / "0.jpg").unlink()
    cli("index", "--model", Toy("clip").save(tmp_path / "clip"))
    answer = cli("search", "--resume", "mine")
    assert ranks(answer["hits"]) == ranks(before)
    assert "without the feature model: its file is gone" in answer["warnings"][0]

    # Beside a mark that has the model, it takes nothing from the search.
    answer = cli("search", "--resume", "mine", "--like", photos / "1.jpg", "--explain")
    assert all(hit["features"]["model"] > 0 for hit in answer["hits"])


def test_a_gone_patch_keeps_to_its_ground_size(cli, tmp_path):
    (tmp_path / "scenes").mkdir()
    for name, metres in (("a", 10), ("b", 10), ("coarse", 100)):
        raster(tmp_path / "scenes" / f"{name}.tif", scene(metres, 128, 64), metres=metres)
    cli("index", tmp_path / "scenes", "--tiles")
    cli("search", f"{tmp_path}/scenes/a.tif#xywh=0,0,64,64", "--tiles", "--save", "mine")
    (tmp_path / "scenes" / "a.tif").unlink()
    cli("index")
    assert set(by_name(cli.hits("--resume", "mine"))) == {"b.tif"}


@pytest.mark.filterwarnings("ignore::quadrat.CollectionWarning")
def test_layouts_and_shares_outlive_their_files_and_their_classes_names(cli, tmp_path):
    folder = tmp_path / "pictures"
    folder.mkdir()
    for seed in range(8):
        save(folder / f"{seed}.png", ground(np.random.default_rng(seed).integers(0, 3, (2, 3))))
    cli("index", folder)
    teach(quadrat.Collection(cli.collection), tmp_path / "lessons")
    (tmp_path / "grid.csv").write_text("Water,*\n*,town\n")
    searches = {
        "layout": ["--layout", folder / "0.png", "--under", folder],
        "like": ["--shares-like", folder / "0.png"],
        "file": ["--layout", tmp_path / "grid.csv"],
        "both": ["--grid", "water,*", "--shares", " WATER=40"],
    }
    before = {name: ranks(cli.hits(*flags, "--save", name)) for name, flags in searches.items()}

    def assert_unchanged(*but):
        for name, expected in before.items():
            hits = ranks(cli.hits("--resume", name))
            assert [h for h in hits if h[0] not in but] == [h for h in expected if h[0] != "0.png"]

    (tmp_path / "grid.csv").unlink()
    (folder / "0.png").rename(folder / "renamed.png")
    cli("index")
    cli("classes", "--rename", "water", "--to", "sea")
    assert_unchanged("renamed.png")
    assert "renamed.png" not in by_name(cli.hits("--resume", "layout"))

    (folder / "renamed.png").unlink()
    cli("index")
    cli("classes", "--rename", "town", "--to", "city")
    assert_unchanged()
    listed = {each["name"]: each["query"] for each in cli("searches")["searches"]}
    assert set(listed["like"]["shares"]) == {"sea", "field", "city"}
    assert np.shape(listed["layout"]["grid"]) == (2, 3)
    assert listed["file"]["grid"] == [["sea", "*"], ["*", "city"]]

    cli("backup", tmp_path / "backup.json")
    for name in searches:
        cli("searches", "--delete", name)
    cli("restore", tmp_path / "backup.json")
    assert_unchanged()


@pytest.mark.filterwarnings("ignore::quadrat.CollectionWarning")
@pytest.mark.parametrize("option", ["--layout", "--shares-like"])
def test_a_search_by_labels_keeps_no_path_of_a_forgotten_example(cli, tmp_path, option):
    folder = tmp_path / "pictures"
    folder.mkdir()
    for seed in range(5):
        save(folder / f"{seed}.png", ground(np.random.default_rng(seed).integers(0, 3, (2, 3))))
    secret = shutil.copy(folder / "0.png", folder / "secret.png")
    cli("index", folder)
    teach(quadrat.Collection(cli.collection), tmp_path / "lessons")
    before = [h for h in ranks(cli.hits(option, secret, "--save", "mine")) if h[0] != "0.png"]
    for forgotten in (secret, folder / "0.png"):
        cli("forget", forgotten)
        stored = b"".join(f.read_bytes() for f in cli.collection.rglob("*") if f.is_file())
        assert bytes(forgotten) not in stored
    assert ranks(cli.hits("--resume", "mine")) == before


def test_a_search_by_labels_in_an_old_backup_is_brought_up_to_date(cli, tmp_path):
    options = {"layout": "/photos/0.jpg#t=1"}, {"grid": [["a", ""]]}, {"shares_like": "/b.jpg"}
    searches = [
        {"name": str(number), "query": {"k": 3, "by_labels": each}, "marks": []}
        for number, each in enumerate(options)
    ]
    backup = tmp_path / "backup.json"
    backup.write_text(json.dumps({"quadrat_backup": 1, "classes": [], "searches": searches}))
    cli("restore", backup)
    for saved, expected in zip(cli("searches")["searches"], options, strict=True):
        assert saved["query"].items() >= (expected | {"k": 3}).items()


def test_marks_are_not_erased_unasked_or_untold(cli, photos):
    marks = [photos / "0.jpg", "--unlike", photos / "1.jpg", photos / "2.jpg"]
    cli("search", *marks, "--save", "mine")
    assert "erases 3 marks" in cli.error("searches", "--delete", "mine", status=2)
    assert cli("search", "--resume", "mine", "--save", "mine")["warnings"] == []
    (warning,) = cli("search", photos / "0.jpg", "--save", "mine", "--replace")["warnings"]
    assert "erases 2 marks" in warning
    assert cli("searches", "--delete", "mine")["searches"] == []


@pytest.mark.filterwarnings("ignore::quadrat.CollectionWarning")
def test_a_mark_with_a_hash_follows_its_file(cli, photos, tmp_path):
    collection = quadrat.Collection(cli.collection)
    hits = collection.search(photos / "0.jpg")
    like, unlike = ({"item": hit.item, "hash": hit.hash} for hit in hits[:2])
    before = collection.run("search", like=like, unlike=unlike)

    Path(like["item"]).rename(photos / "renamed.jpg")
    assert collection.run("search", like=like)["examples"][0]["state"] == "gone"
    edited = Path(unlike["item"]).read_bytes()
    Path(unlike["item"]).write_bytes(edited[:2] + b"\xff\xfe\x00\x06note" + edited[2:])
    collection.index()
    after = collection.run("search", like=like, unlike=unlike)
    assert (after["hits"], after["warnings"]) == (before["hits"], [])
    assert [Path(each["item"]) for each in after["examples"]] == [
        photos / "renamed.jpg",
        Path(unlike["item"]),
    ]

    # A hash opens no file outside the collection, and a lost mark does not end the search.
    outside = {"item": str(save(tmp_path / "outside.png", scene(50))), "hash": "0" * 32}
    answer = collection.run("search", like=like, unlike=outside)
    assert answer["hits"] == collection.run("search", like=like)["hits"]
    assert "its mark is not used" in answer["warnings"][0]

    # An example from outside stays outside, so that its copy is still found.
    (upload,) = collection.run("search", like=shutil.copy(hits[3].path, tmp_path))["examples"]
    assert collection.run("search", like=upload)["hits"][0]["item"] == hits[3].item


def test_hits_say_whether_their_files_are_there(cli, photos, tmp_path):
    cli("index", album(tmp_path / "drive", 1, first_seed=20))
    shutil.rmtree(tmp_path / "drive")
    (photos / "1.jpg").unlink()
    for entries in (cli.hits(photos / "0.jpg"), cli("list")["files"]):
        states = {name: each["state"] for name, each in by_name(entries).items() if "state" in each}
        assert states == {"1.jpg": "gone", "20.jpg": "offline"}


def test_the_liked_can_be_handed_on_with_the_hits(cli, photos):
    query = [photos / "0.jpg", photos / "1.jpg", "--unlike", photos / "2.jpg", "-k", 2]
    rows = list(
        csv.DictReader(io.StringIO(cli.run("search", *query, "--with-liked", "--csv").stdout))
    )
    assert [row["liked"] for row in rows] == ["true", "true", "false", "false"]
    expected = [*map(str, query[:2]), *(hit["item"] for hit in cli.hits(*query))]
    assert [row["item"] for row in rows] == expected
