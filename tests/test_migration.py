"""A collection of 0.2.0 with a model, tiles, a raster read with chosen bands, a video's moments,
marks, a labeller and saved searches of each kind. 0.2.0 wrote it, and its answers in expected.json,
with the files and the model out of reach, as they are here."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from conftest import Command
from PIL import Image
from scenery import UTM, album, raster
from test_labelling import NAMES, PLAN, names_of, paint
from test_teaching import fields, square

import quadrat

ARCHIVE = Path(__file__).parent / "stored" / "0.2.0" / "archive"
EXPECTED = json.loads((ARCHIVE / "expected.json").read_text())
FAULT_SAMPLE = int(os.environ.get("QUADRAT_FAULT_SAMPLE", 3))


def fresh_copy(folder):
    shutil.rmtree(folder, ignore_errors=True)
    return Command(shutil.copytree(ARCHIVE / "collection", folder))


@pytest.fixture
def old(tmp_path):
    return fresh_copy(tmp_path / "old")


def sql(cli, statement):
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalogue:
        return catalogue.execute(statement).fetchall()


def assert_whole(cli, searches=EXPECTED["searches"]):
    info = cli("info")
    assert {name: info[name] for name in EXPECTED["info"]} == EXPECTED["info"]
    assert [[m["item"], m["class"]] for m in cli("classes")["marks"]] == EXPECTED["marks"]
    assert {p["item"]: p["shares"] for p in cli("label")["pictures"]} == EXPECTED["shares"]
    for search in searches:
        hits = cli.hits(*search["arguments"])
        assert [hit["item"] for hit in hits] == search["items"], search["arguments"]
        assert [hit["distance"] for hit in hits] == pytest.approx(search["distances"], abs=1e-4)


def test_it_opens_whole_with_its_files_offline(old):
    assert_whole(old)
    assert old("check") == {"ok": True, "repaired": [], "problems": [], "warnings": []}
    progress = {each["name"]: (each["done"], each["total"]) for each in old("info")["analyses"]}
    assert progress["moments"] == (1, 1)
    assert {progress[name] for name in ("look", "tiles", "model", "labels")} == {(7, 7)}


def test_its_search_index_can_be_built_again(old):
    shutil.rmtree(old.collection / "search-index")
    assert_whole(old)


def test_it_can_be_merged_into_a_new_collection(old, cli):
    cli("merge", old.collection)
    assert_whole(cli)


def test_its_backup_restores_every_mark_and_search(cli):
    assert cli("restore", ARCHIVE / "backup.json")["searches"] == 3
    assert [[m["item"], m["class"]] for m in cli("classes")["marks"]] == EXPECTED["marks"]
    saved = {search["name"]: search["query"] for search in cli("searches")["searches"]}
    assert saved["wet"]["shares"] == {"water": 70}


def test_it_gets_the_tables_of_a_new_catalogue(old, cli, tmp_path):
    def tables(of):
        names = [name for (name,) in sql(of, "SELECT name FROM sqlite_schema ORDER BY name")]
        pragmas = ["table_xinfo", "foreign_key_list", "index_xinfo"]
        return {name: [sql(of, f"PRAGMA {each}('{name}')") for each in pragmas] for name in names}

    old("info")
    cli("index", album(tmp_path / "photos", 1))
    assert tables(old) == tables(cli)


def test_no_id_is_given_out_twice(old):
    counters = "SELECT name, seq FROM sqlite_sequence WHERE name IN ('files', 'contents')"
    with closing(sqlite3.connect(old.collection / "catalog.sqlite")) as catalogue, catalogue:
        catalogue.execute("UPDATE sqlite_sequence SET seq = seq + 50")  # as after removals
    before = sorted(sql(old, counters))
    old("info")
    assert sorted(sql(old, counters)) == before


@pytest.mark.timeout(0 if FAULT_SAMPLE == 0 else 300)
@pytest.mark.parametrize("kind", ["kill", "fail", "full"])
def test_a_fault_at_any_write_of_the_migration_loses_nothing(tmp_path, faults, kind):
    fresh_copy(tmp_path / "old")("info", env=faults(LOG=tmp_path / "log"))
    writes = range(1, (tmp_path / "log").stat().st_size + 1)
    assert len(writes) > 20
    for write in random.Random(kind).sample(writes, FAULT_SAMPLE or len(writes)):
        cli = fresh_copy(tmp_path / "old")
        struck = subprocess.run(
            cli.line("info"), env=faults(AT=write, KIND=kind), capture_output=True
        )
        assert struck.returncode in ([0, -9] if kind == "kill" else [0, 1]), (write, struck.stderr)
        assert cli("check")["ok"], write
        assert_whole(cli, EXPECTED["searches"][:2])


def test_processes_that_open_it_together_migrate_it_once(old):
    started = [subprocess.Popen(old.line("info"), stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [process.wait() for process in started] == [0] * 4
    assert_whole(old, [])


def stored_on_its_side(path, pixels, how):
    """Returns where the three upper squares of the stored pixels are in the upright picture."""
    if how == "south up":
        raster(path, pixels, *UTM, "-a_ullr", 500_000, 0, 505_760, 3840, place=False)
        return [f"{path}#xywh={192 * number},192,192,192" for number in range(3)]
    if how == "upright":
        raster(path, pixels)
        return [square(path, number) for number in range(3)]
    Image.fromarray(pixels[..., 2].astype(np.float32)).save(path, tiffinfo={274: 6})
    return [f"{path}#xywh=192,{192 * number},192,192" for number in range(3)]


@pytest.mark.parametrize("how", ["south up", "turned by a tag", "upright"])
def test_its_marks_stay_on_their_ground_when_a_picture_is_turned(cli, tmp_path, how):
    path = tmp_path / "scene.tif"
    upright = stored_on_its_side(path, np.array(Image.open(paint(tmp_path / "a.png", PLAN))), how)
    cli("index", path)
    [digest] = [each["hash"] for each in cli("list")["files"]]
    old = Command(shutil.copytree(ARCHIVE.parent / "collection", tmp_path / "old"))
    with closing(sqlite3.connect(old.collection / "catalog.sqlite")) as catalogue, catalogue:
        catalogue.execute("DELETE FROM marks")
        catalogue.execute("INSERT INTO classes VALUES (7, 'field', 0), (8, 'town', 1)")
        marks = [("class", name, 192 * number) for number, name in enumerate(NAMES)]
        catalogue.executemany(
            "INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, NULL, NULL, ?, 0, 192, 192, 1, x'00')",
            [
                (owner, name, digest, str(path), x)
                for owner, name, x in [*marks, ("search", "land", 0)]
            ],
        )

    # While the file is away, nothing tells how it lies. A backup keeps the question open.
    away = path.rename(tmp_path / "away")
    old("search", "--resume", "land", "--grid", "*,land")
    old("backup", tmp_path / "backup.json")
    cli("restore", tmp_path / "backup.json")
    away.rename(path)
    for each, first_step in ((old, ["train"]), (cli, ["index"])):
        warnings = each(*first_step)["warnings"]
        assert ["moved its 4 marks" in text for text in warnings] == [True] * (how != "upright")
        each("restore", tmp_path / "backup.json")
        assert each("train")["tiles"] == 27
        assert fields(each("mark")["marks"], "item", "class") == [*zip(upright, NAMES, strict=True)]
    if how == "south up":
        assert old("label", path, "--no-context")["pictures"][0]["labels"] == names_of(PLAN[::-1])


def test_a_saved_vector_index_answers_as_brute_force():
    index = quadrat.VectorIndex.load(ARCHIVE / "saved.index")
    vectors = index.vectors(range(300))
    nearest = np.argsort(((vectors - vectors[7]) ** 2).sum(axis=1))[:10]
    assert list(index.search(vectors[7], k=10)[1]) == list(nearest)
