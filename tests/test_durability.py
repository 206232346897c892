"""Crashes, failing disks, damage, and moving what was taught between collections."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from conftest import Command
from scenery import album, counts

# Of each command's writes and syncs, how many get each kind of fault. 0 is all of them.
FAULT_SAMPLE = int(os.environ.get("QUADRAT_FAULT_SAMPLE", 3))
PAGE = 4096  # bytes, in the catalogue


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A collection with tiles, a saved search, marked tiles and a labeller."""
    top = tmp_path_factory.mktemp("original")
    cli = Command(top / "collection")
    cli.photos = album(top / "photos", 4)
    cli.more = album(top / "more", 2, first_seed=10)
    cli("index", cli.photos, "--tiles")
    cli("search", cli.photos / "0.jpg", "--unlike", cli.photos / "1.jpg", "--save", "mine")
    for number, name in enumerate(["land", "water"]):
        tiles = [f"{cli.photos}/{number}.jpg#xywh={x},0,64,64" for x in (0, 64, 128)]
        cli("mark", *tiles, "--as", name)
    cli("train")
    cli.shard = Command(top / "shard")
    cli.shard("index", cli.more, "--tiles")
    return cli


def copy_of(original, folder):
    shutil.rmtree(folder, ignore_errors=True)
    return Command(shutil.copytree(original.collection, folder))


@pytest.fixture
def copy(original, tmp_path):
    return copy_of(original, tmp_path / "copy")


def answers(cli):
    """What a user would compare, less the ids that depend on the order of indexing."""
    searches = [["--resume", "mine"], ["--shares", "land=100"]]
    return [[(h["item"], h["distance"]) for h in cli.hits(*flags)] for flags in searches]


def sql(cli, statement):
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalog, catalog:
        return catalog.execute(statement).fetchall()


def marks_of(cli):
    """All but the time at which each was made."""
    columns = sql(cli, "SELECT name FROM pragma_table_info('marks') WHERE name != 'made'")
    return sql(cli, f"SELECT {', '.join(name for (name,) in columns)} FROM marks ORDER BY id")


@pytest.mark.timeout(0 if FAULT_SAMPLE == 0 else 300)
@pytest.mark.parametrize("kind", ["kill", "fail", "full"])
@pytest.mark.parametrize("command", ["index", "train", "label", "forget", "mark", "merge"])
def test_a_fault_at_any_write_loses_nothing(original, tmp_path, faults, command, kind):
    arguments = {
        "index": [original.more],
        "train": [],
        "label": ["--out", tmp_path / "copy" / "maps"],
        "forget": [original.photos / "3.jpg"],
        "mark": [original.photos / "2.jpg#xywh=0,0,64,64", "--as", "land"],
        "merge": [original.shard.collection],
    }[command]
    undisturbed = copy_of(original, tmp_path / "copy")
    before = marks_of(undisturbed)
    undisturbed(command, *arguments, env=faults(LOG=tmp_path / "log"))
    expected, after = answers(undisturbed), marks_of(undisturbed)
    writes = range(1, (tmp_path / "log").stat().st_size + 1)
    assert writes

    sample = min(FAULT_SAMPLE or len(writes), len(writes))
    print(f"{sample} of {len(writes)} writes")
    for write in random.Random(command + kind).sample(writes, sample):
        cli = copy_of(original, tmp_path / "copy")
        line = cli.line(command, *arguments)
        struck = subprocess.run(line, env=faults(AT=write, KIND=kind), capture_output=True)
        assert struck.returncode in ([0, -9] if kind == "kill" else [0, 1]), (write, struck.stderr)
        assert cli("check")["ok"], write
        assert marks_of(cli) in ([after] if struck.returncode == 0 else [before, after]), write
        if command != "forget" or cli("info")["files"] == 4:
            cli(command, *arguments)
        assert answers(cli) == expected, write


@pytest.mark.parametrize("damage", ["delete", "truncate", "alter"])
@pytest.mark.parametrize("pattern", ["frames-*.vectors", "frames-*.rows"])
def test_a_damaged_search_index_is_rebuilt(original, copy, pattern, damage):
    copy("check")
    (path,) = copy.collection.rglob(pattern)
    content = path.read_bytes()
    path.unlink()
    if damage != "delete":
        path.write_bytes(content[:-9] + (b"" if damage == "truncate" else b"\x55" * 9))
    answer = copy("search", "--resume", "mine")
    assert "rebuilding" in answer["warnings"][0]
    assert answer["hits"] == original.hits("--resume", "mine")
    assert copy("check")["repaired"] == []


def test_a_damaged_vector_is_reported_then_read_again(original, copy):
    sql(copy, "UPDATE vectors SET vector = randomblob(length(vector)) WHERE content = 1")
    shutil.rmtree(copy.collection / "search-index")
    assert "catalog.sqlite: is damaged" in copy.error("search", "--resume", "mine")
    assert "its record was damaged" in copy("check")["repaired"][0]
    assert counts(copy("index")) == {"added": 1, "unchanged": 3}
    assert answers(copy) == answers(original)


def test_damage_that_cannot_be_repaired_fails_the_check(copy):
    sql(copy, "UPDATE labeller_files SET file = randomblob(length(file))")
    assert "labeller_files" in copy.run("check", status=1).stdout
    (copy.collection / "catalog.sqlite").write_bytes(b"something else entirely" * 100)
    assert "catalog.sqlite: file is not a database" in copy.error("check")


def test_an_emptied_catalogue_is_not_taken_for_a_new_one(copy):
    (copy.collection / "catalog.sqlite").write_bytes(b"")
    assert "catalog.sqlite: is damaged" in copy.error("info")


def test_a_ruined_page_is_reported_and_never_changes_an_answer(original, tmp_path):
    expected = original.hits("--resume", "mine")
    content = (copy_of(original, tmp_path / "copy").collection / "catalog.sqlite").read_bytes()
    pages = range(0, len(content), PAGE)
    for start in random.Random(0).sample(pages, 3 * FAULT_SAMPLE or len(pages)):
        cli = copy_of(original, tmp_path / "copy")
        noise = random.Random(start).randbytes(PAGE)
        ruined = content[:start] + noise + content[start + PAGE :]
        (cli.collection / "catalog.sqlite").write_bytes(ruined)
        done = subprocess.run(cli.line("search", "--resume", "mine", "--json"), capture_output=True)
        if done.returncode == 0:
            assert json.loads(done.stdout)["hits"] == expected, start
        else:
            assert done.returncode == 1 and b"catalog.sqlite" in done.stderr, (start, done.stderr)


def test_marks_can_be_rescued_from_a_damaged_catalogue(original, copy, tmp_path):
    sql(copy, "UPDATE marks SET vectors = randomblob(length(vectors)) WHERE id = 1")
    assert "1 mark will be read" in copy("check")["repaired"][0]
    sql(copy, "UPDATE marks SET vectors = randomblob(length(vectors)) WHERE id = 2")
    sql(copy, "UPDATE searches SET query = randomblob(length(query))")
    roots = sql(copy, "SELECT rootpage FROM sqlite_schema WHERE name IN ('files', 'outputs')")
    with (copy.collection / "catalog.sqlite").open("r+b") as catalog:
        for (page,) in roots:
            catalog.seek((page - 1) * PAGE)
            catalog.write(bytes(PAGE))
    failed = copy.run("check", status=1)
    assert "quadrat backup" in failed.stdout + failed.stderr
    assert copy("backup", tmp_path / "taught.json")["marks"] == 8

    anew = Command(tmp_path / "anew")
    anew("index", original.photos, "--tiles")
    anew("restore", tmp_path / "taught.json")
    anew("train")
    assert answers(anew) == answers(original)


def test_a_newer_format_is_refused_untouched(original, copy):
    sql(copy, "PRAGMA user_version = 99")
    before = (copy.collection / "catalog.sqlite").read_bytes()
    for command in [["info"], ["check"], ["index", original.more], ["forget", original.photos]]:
        assert "has format 99" in copy.error(*command)
    assert (copy.collection / "catalog.sqlite").read_bytes() == before


def test_what_was_taught_can_be_backed_up_and_restored(original, cli, tmp_path):
    taught = {"marks": 8, "classes": 2, "searches": 1, "warnings": []}
    assert original("backup", tmp_path / "taught.json") == taught
    cli("index", original.photos, "--tiles")
    assert cli("restore", tmp_path / "taught.json") == taught
    assert cli("restore", tmp_path / "taught.json")["marks"] == 0
    cli("train")
    assert answers(cli) == answers(original)
    (tmp_path / "other.json").write_text("[]")
    (tmp_path / "newer.json").write_text('{"quadrat_backup": 99}')
    assert "newer.json: has format 99" in cli.error("restore", tmp_path / "newer.json")
    assert "other.json: is not from" in cli.error("restore", tmp_path / "other.json")


def test_merged_collections_answer_as_one(original, copy, cli, tmp_path):
    shard = Command(tmp_path / "shard")
    shard("index", original.more)
    assert "index one again" in cli.error("merge", original.collection, shard.collection)
    shard("index", "--tiles")
    assert counts(cli("merge", original.collection, shard.collection)) == {"added": 6}
    assert counts(cli("merge", shard.collection, original.collection)) == {"unchanged": 6}
    copy("index", original.more)
    assert answers(cli) == answers(copy)
    assert "no collection here" in cli.error("merge", tmp_path / "missing")
