"""Backups, and what restoring or merging does to classes."""

import json
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from conftest import Command
from test_labelling import PLAN, paint, tile
from test_teaching import fields, square, teach

import quadrat

FORMER = Path(__file__).parent / "stored" / "0.2.0"


@pytest.fixture
def picture(cli, tmp_path):
    path = paint(tmp_path / "files" / "a.png", PLAN)
    teach(quadrat.Collection(cli.collection), path)
    return path


@pytest.mark.parametrize("way", ["restore", "merge"])
def test_names_match_in_any_letter_case(cli, picture, tmp_path, way):
    other = Command(tmp_path / "other")
    other("classes", "--add", "road")
    other("mark", f"{picture}#xywh=192,192,64,64", "--as", "Water")
    other("backup", tmp_path / "other.json")
    added = cli(way, tmp_path / "other.json" if way == "restore" else other.collection)
    assert (added["classes"], added["marks"]) == (1, 1)
    assert fields(cli("classes")["classes"], "name", "code", "marks") == [
        ("water", 1, 2),
        ("field", 2, 1),
        ("town", 3, 1),
        ("road", 4, 0),
    ]


@pytest.mark.parametrize("name", ["", " ", "a\nb", "x" * 201])
def test_restore_refuses_what_classes_refuses(cli, picture, tmp_path, name):
    cli("backup", tmp_path / "taught.json")
    backup = json.loads((tmp_path / "taught.json").read_text())
    backup["classes"][1]["name"] = name
    (tmp_path / "taught.json").write_text(json.dumps(backup))
    other = Command(tmp_path / "other")
    assert "cannot name a class" in other.error("restore", tmp_path / "taught.json")
    assert other("classes")["classes"] == []


def test_a_backup_holds_all_that_training_needs(cli, picture, tmp_path):
    cli("mark", f"{picture}#xywh=0,0,256,64", "--as", "water")  # over part of a later class's mark
    cli("classes", "--delete", "town", "--yes")
    cli("mark", square(picture, 2), "--as", "city")
    cli("backup", tmp_path / "taught.json")
    picture.unlink()
    other = Command(tmp_path / "other")
    other("restore", tmp_path / "taught.json")
    taught = fields(other("train")["classes"], "name", "code", "tiles")
    assert taught == [("water", 1, 10), ("field", 2, 8), ("city", 4, 9)]


def test_an_older_backup_finds_a_renamed_class(cli, picture, tmp_path):
    cli("backup", tmp_path / "taught.json")
    cli("classes", "--rename", "water", "--to", "lake")
    cli("mark", square(picture, 0), "--remove")
    assert cli("restore", tmp_path / "taught.json")["classes"] == 0
    assert fields(cli("classes")["classes"], "name", "marks")[0] == ("lake", 1)


def test_a_deletion_that_a_backup_has_undone_leaves_nothing_behind(cli, picture, tmp_path):
    before = cli("classes")
    cli("backup", tmp_path / "taught.json")
    cli("classes", "--delete", "water", "--yes")
    cli("restore", tmp_path / "taught.json")
    assert cli("classes") == before


def test_a_backup_asks_before_replacing_one_with_more_marks(cli, picture, tmp_path):
    file = tmp_path / "taught.json"
    cli("backup", file)
    cli("classes", "--rename", "water", "--to", "lake")
    cli("backup", file)
    good = file.read_bytes()
    cli("mark", square(picture, 0), "--remove")
    assert "holds 1 mark that the collection lacks" in cli.error("backup", file, status=2)
    assert file.read_bytes() == good
    assert cli("backup", file, "--yes")["marks"] == 2
    assert "is no backup" in cli.error("backup", picture, "--yes")


def test_restored_marks_keep_their_place_among_older_and_newer_ones(cli, picture, tmp_path):
    cli("mark", tile(picture, 3, 0), "--as", "town")  # over field
    cli("backup", tmp_path / "taught.json")
    cli("mark", square(picture, 0), tile(picture, 3, 0), "--remove")
    cli("mark", tile(picture, 0, 0), "--as", "town")  # where water was
    assert cli("restore", tmp_path / "taught.json")["marks"] == 2
    assert [each["tiles"] for each in cli("train")["classes"]] == [8, 8, 11]
    cli("train")
    assert cli("labellers", "--compare", "default@1", "--compare", "default")["comparison"]["tiles"]


def test_the_marks_of_twins_are_each_backed_up_and_restored(cli, picture, tmp_path):
    file, copy = tmp_path / "taught.json", shutil.copy(picture, picture.with_name("copy.png"))
    cli("index", picture.parent)
    before = cli("mark", square(copy, 0), "--as", "town")["classes"]
    cli("backup", file)
    cli("mark", square(picture, 0), "--remove")
    assert "holds 1 mark" in cli.error("backup", file, status=2)
    assert cli("restore", file)["marks"] == 1

    picture.parent.rename(tmp_path / "moved")
    cli("index", tmp_path / "moved")
    assert cli("restore", file) == {"marks": 0, "classes": 0, "searches": 0, "warnings": []}
    assert cli("classes")["classes"] == before
    cli("backup", file)


def test_a_mark_that_has_been_contradicted_is_never_dropped_in_silence(cli, picture, tmp_path):
    file, other = tmp_path / "taught.json", paint(picture.with_name("b.png"), PLAN.T)
    cli("index", picture.parent)
    cli("search", picture, "--like", other, "--save", "mine")
    cli("backup", file)
    cli("mark", square(picture, 0), "--as", "town")
    cli("search", "--resume", "mine", "--unlike", other)
    assert "holds 2 marks" in cli.error("backup", file, status=2)
    [warning] = cli("restore", file)["warnings"]
    assert "left out 2 marks" in warning and f"{square(picture, 0)} as water" in warning
    assert fields(cli("classes")["classes"], "marks") == [(0,), (1,), (2,)]


def test_searches_without_marks_are_guarded_too(cli, tmp_path):
    def backup_of(name, **query):
        search = {"name": "boats", "query": query, "marks": []}
        text = json.dumps({"quadrat_backup": 2, "classes": [], "searches": [search]})
        (tmp_path / name).write_text(text)
        return tmp_path / name

    sails, oars = backup_of("a.json", text=["sails"]), backup_of("b.json", text=["oars"])
    cli("restore", backup_of("c.json", text=["sails", "masts"]))
    assert cli("restore", sails)["searches"] == 0
    assert "holds 1 saved search" in cli.error("backup", oars, status=2)
    assert "'boats (restored)'" in cli("restore", oars)["warnings"][0]
    assert cli("restore", oars)["searches"] == 0
    saved = {each["name"]: each["query"]["text"] for each in cli("searches")["searches"]}
    assert saved == {"boats": ["sails", "masts"], "boats (restored)": ["oars"]}
    assert cli("backup", sails)["searches"] == 2
    cli("searches", "--delete", "boats")
    assert "holds 1 saved search" in cli.error("backup", sails, status=2)


def test_restore_says_what_is_wrong_with_a_file(cli, picture, tmp_path):
    assert cli.error("restore", picture).endswith("a.png: is not from `quadrat backup`\n")
    file = tmp_path / "taught.json"
    cli("backup", file)
    file.write_bytes(file.read_bytes()[:1000])
    assert "taught.json: is damaged" in cli.error("restore", file)


def backed_up_under_duress(collection, duress, tmp_path):
    """Runs `backup` on a copy of the collection, on a small disk of its own."""
    disk = tmp_path / "disk"
    disk.mkdir()
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode != 0:
        pytest.skip("needs a mount namespace")
    script = f"""set -e
        mount -t tmpfs -o size=2m none disk
        cp -r {shlex.quote(str(collection))} disk/c
        {"cat /dev/zero > disk/rest || true" if duress == "full" else "mount -o remount,ro disk"}
        quadrat backup taught.json --collection disk/c --json
        cmp disk/c/catalog.sqlite {shlex.quote(str(collection / "catalog.sqlite"))}"""
    line = ["unshare", "-rm", "sh", "-c", script]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("duress", ["full", "read-only"])
@pytest.mark.parametrize("logged", [False, True])
def test_a_collection_that_cannot_be_written_is_backed_up(cli, picture, tmp_path, duress, logged):
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as holder:
        if logged:  # an open connection keeps the last mark in the write-ahead log
            holder.execute("SELECT * FROM classes").fetchall()
        cli("mark", f"{picture}#xywh=0,256,64,64", "--as", "town")
        left = shutil.copytree(
            cli.collection, tmp_path / "left", ignore=lambda *_: ["catalog.sqlite-shm"]
        )
    assert backed_up_under_duress(left, duress, tmp_path)["marks"] == 4


@pytest.mark.parametrize("duress", ["full", "read-only"])
def test_a_collection_that_cannot_be_migrated_is_backed_up(cli, tmp_path, duress):
    assert backed_up_under_duress(FORMER / "collection", duress, tmp_path)["marks"] == 6
    assert cli("restore", tmp_path / "taught.json")["marks"] == 6
    assert cli("restore", FORMER / "backup.json")["marks"] == 0
    assert [each["name"] for each in cli("train")["classes"]] == ["land", "water"]


def test_migration_joins_classes_that_differ_in_letter_case(tmp_path):
    cli = Command(shutil.copytree(FORMER / "collection", tmp_path / "collection"))
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalog, catalog:
        catalog.execute("INSERT INTO classes VALUES (0, 'road', 1), (9, 'Water', 2)")
        catalog.execute(
            "UPDATE marks SET name = 'Water' WHERE id = "
            "(SELECT max(id) FROM marks WHERE name = 'water')"
        )
    classes = fields(cli("classes")["classes"], "name", "code", "marks")
    assert classes == [("road", 3, 0), ("land", 1, 2), ("water", 2, 2)]
    hits = cli.hits("--resume", "land")
    cli("classes", "--rename", "land", "--to", "ground")
    assert cli("labellers")["current"]["classes"][0]["name"] == "ground"
    assert cli.hits("--resume", "land") == hits
    assert cli("train")["tiles"] == 4


def test_migration_revives_no_class_that_only_a_labeller_has(tmp_path):
    cli = Command(shutil.copytree(FORMER / "collection", tmp_path / "collection"))
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalog, catalog:
        catalog.executescript("""
            UPDATE classes SET name = 'lake' WHERE name = 'water';
            UPDATE marks SET name = 'lake' WHERE name = 'water';
            DELETE FROM classes WHERE name = 'land';
            DELETE FROM marks WHERE owner = 'class' AND name = 'land';""")
    assert fields(cli("classes")["classes"], "name", "marks") == [("lake", 2)]
    given = fields(cli("labellers")["current"]["classes"], "name", "code")
    assert given == [("land", 1), ("water", 2)]
    assert cli.hits("--resume", "land")
