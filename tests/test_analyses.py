"""Analyses are added, replaced and dropped one by one, the cheap ones first."""

import random
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from conftest import Command
from scenery import album, counts, raster, save, scene, skipped
from test_video import film, held
from toy_models import Toy

import quadrat


@pytest.fixture
def photos(tmp_path):
    return album(tmp_path / "photos", 6)


@pytest.fixture
def model(tmp_path):
    return Toy("clip").save(tmp_path / "clip")


def sql(cli, statement):
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalogue, catalogue:
        return catalogue.execute(statement).fetchall()


def progress(result):
    return {each["name"]: (each["done"], each["total"]) for each in result["analyses"]}


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def indexer_held_at(path, cli, faults, *arguments):
    """Runs `index` on one thread until its worker opens the file, and gives the held workers."""
    environment = faults(SIGNAL=int(signal.SIGSTOP), ON_OPENING=path)
    line = cli.line("index", *arguments, "--threads", 1)
    with psutil.Popen(line, env=environment, stdout=subprocess.DEVNULL) as indexer:

        def stopped():
            return [w for w in indexer.children() if w.status() == psutil.STATUS_STOPPED]

        try:
            wait_until(stopped)
            yield indexer, stopped
        finally:
            if indexer.poll() is None:
                for process in [*indexer.children(), indexer]:
                    process.kill()


def test_adding_an_analysis_rewrites_no_other(cli, photos, model):
    cli("index", photos)
    stored = "SELECT rowid, * FROM vectors WHERE extractor LIKE 'picture%'"
    before = sql(cli, stored), sql(cli, "SELECT rowid, * FROM thumbnails")
    assert counts(cli("index", "--tiles")) == {"updated": 6}
    tiles = sql(cli, "SELECT rowid, * FROM tiles")
    assert counts(cli("index", "--model", model)) == {"updated": 6}
    assert (sql(cli, stored), sql(cli, "SELECT rowid, * FROM thumbnails")) == before
    assert sql(cli, "SELECT rowid, * FROM tiles WHERE extractor LIKE 'tile%'") == tiles


def test_dropping_an_analysis_decodes_nothing(cli, photos, model, monkeypatch, tmp_path):
    plain = Command(tmp_path / "plain")
    plain("index", photos)
    cli("index", photos, "--tiles", "--model", model)
    monkeypatch.setenv("QUADRAT_WORKER", "/bin/false")
    assert counts(cli("index", "--tiles=false", "--model", "none")) == {"unchanged": 6}
    assert (cli("info")["tiles"], sql(cli, "SELECT count(*) FROM vectors")) == (0, [(6,)])
    distances = [[hit["distance"] for hit in each.hits(photos / "0.jpg")] for each in (cli, plain)]
    assert distances[0] == distances[1]


def test_passes_give_the_vectors_of_one_decoding(cli, tmp_path, model):
    video = film(tmp_path / "in" / "a.mp4", held([1, 2, 3]))
    picture = save(tmp_path / "in" / "b.png", scene(1))
    cli("index", video.parent, "--tiles", "--model", model)
    for path, fragment in [(video, "t=1.5&"), (picture, "")]:
        # Other bytes, so that the example is decoded and not looked up.
        stranger = tmp_path / f"stranger{path.suffix}"
        stranger.write_bytes(path.read_bytes() + bytes(8))
        assert cli.hits(stranger)[0]["distance"] == pytest.approx(0, abs=1e-3)
        tile = cli.hits(f"{stranger}#{fragment}xywh=64,0,64,64", "--tiles")[0]
        assert (tile["path"], tile["distance"]) == (str(path), pytest.approx(0, abs=0.1))


def test_every_file_is_findable_while_a_model_is_added(cli, photos, model, faults):
    cli("index", photos)
    with indexer_held_at(photos / "3.jpg", cli, faults, "--model", model):
        wait_until(lambda: progress(cli("info"))["model"] == (3, 6))
        answer = cli("search", photos / "0.jpg")
        assert (len(answer["hits"]), progress(answer)) == (5, {"model": (3, 6)})
        assert len(cli.hits(photos / "5.jpg")) == 5
        assert "model 3 of 6 files" in cli.run("info").stdout
        assert progress(quadrat.Collection(cli.collection).info())["model"] == (3, 6)
        cli("mark", photos / "0.jpg#xywh=0,0,128,64", "--as", "land")  # without waiting
        cli("mark", photos / "1.jpg#xywh=0,0,128,64", "--as", "water")
        cli("train")
    assert counts(cli("index")) == {"updated": 3, "unchanged": 3}
    assert cli("search", photos / "0.jpg")["analyses"] == []


def test_cheap_analyses_end_before_costly_ones_start(tmp_path, photos, model):
    seen = []
    collection = quadrat.Collection(tmp_path / "collection")

    def note(stage, done, total):
        if total > 0:
            seen.append(progress(quadrat.Collection(collection.folder).info()))

    collection.index(photos, tiles=True, model=model, progress=note)
    started = [state for state in seen if state.get("tiles", (0,))[0] > 0]
    assert {state["look"] for state in started} == {(6, 6)}
    assert {state["tiles"] for state in started if state["model"][0] > 0} == {(6, 6)}
    assert any(state["model"][0] == 0 for state in started)


def test_what_is_in_view_is_analysed_first(cli, photos, faults):
    cli("index", photos)
    with indexer_held_at(photos / "0.jpg", cli, faults, "--tiles") as (indexer, stopped):
        cli("list", "--name", "4.jpg")
        wait_until(lambda: not (cli.collection / "in-view").exists())
        while indexer.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for worker in stopped():
                    worker.resume()
            time.sleep(0.02)
    order = "SELECT path FROM tiles JOIN files USING (content) ORDER BY tiles.rowid"
    assert [Path(path).stem for (path,) in sql(cli, order)] == list("041235")


def test_a_failed_analysis_leaves_the_file_findable(cli, photos, faults):
    cli("index", photos)
    crash = faults(SIGNAL=int(signal.SIGSEGV), ON_OPENING=photos / "2.jpg")
    assert "without its tiles" in skipped(cli("index", "--tiles", env=crash))["2.jpg"]
    assert {"name": "tiles", "done": 5, "failed": 1, "total": 6} in cli("info")["analyses"]
    assert len(cli.hits(photos / "0.jpg")) == 5
    assert counts(cli("index")) == {"updated": 1, "unchanged": 5}
    assert cli("info")["skipped"] == []


def test_an_interrupted_run_is_told_of_everywhere(cli, photos, faults):
    with indexer_held_at(photos / "3.jpg", cli, faults, photos):
        wait_until(lambda: cli("info")["files"] == 3)
    cli("index", album(photos.parent / "more", 1, first_seed=50))  # which finishes only itself
    for command in [["search", photos / "0.jpg"], ["list"], ["duplicates"]]:
        result = cli(*command)
        assert result["unfinished"] and "has not finished" in result["warnings"][0]
    assert cli("info")["unfinished"] and "Unfinished" in cli.run("info").stdout
    cli("index")
    assert (cli("info")["unfinished"], cli("duplicates")["warnings"]) == (False, [])


def test_a_stale_look_that_has_not_changed_keeps_the_other_analyses(cli, photos):
    cli("index", photos, "--tiles")
    tiles = sql(cli, "SELECT rowid, * FROM tiles")
    sql(cli, "UPDATE analyses SET state = 'stale' WHERE name = 'look'")
    sql(cli, "UPDATE progress SET state = 'stale' WHERE name = 'look'")
    sql(cli, "UPDATE frames SET time = 1 WHERE content = 2")
    assert counts(cli("index")) == {"updated": 1, "unchanged": 5}
    assert len(set(tiles) - set(sql(cli, "SELECT rowid, * FROM tiles"))) <= 1
    assert (cli("info")["tiles"], progress(cli("info"))["look"]) == (36, (6, 6))


def test_new_bands_read_only_measurements_again(cli, photos, faults):
    field = raster(photos / "field.tif", np.dstack([scene(1)] * 2).astype("uint16") * 20)
    cli("index", photos, "--tiles")
    crash = faults(SIGNAL=int(signal.SIGSEGV), ON_OPENING=photos / "2.jpg")
    report = cli("index", "--bands", "3,2,1", env=crash)
    assert (counts(report), report["skipped"]) == ({"updated": 1, "unchanged": 6}, [])
    assert len(cli.hits(f"{field}#xywh=0,0,64,64", "--tiles", "-k", 100)) == 50


def test_the_space_of_removed_files_is_given_back(cli, tmp_path):
    photos = album(tmp_path / "photos", 40, size=(320, 256))
    cli("index", photos, "--tiles")
    full = cli("info")["bytes"]
    for path in sorted(photos.iterdir())[2:]:
        path.unlink()
    cli("index")
    assert cli("info")["bytes"] < full / 3
    assert sql(cli, "SELECT count(*) FROM removals") == [(0,)]


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_of_changes_ends_as_a_fresh_index_would(cli, photos, model, tmp_path, seed):
    choices = random.Random(seed)
    settings = {"--tiles": "false", "--tile-size": 64, "--model": "none"}
    for step in range(10):
        path, other = choices.sample(sorted(photos.iterdir()), 2)
        match choices.randrange(7):
            case 0:
                path.rename(photos / f"moved{step}.jpg")
            case 1:
                shutil.copy(path, photos / f"copy{step}.jpg")
            case 2:
                save(path, scene(100 + step, 192, 128))
            case 3:
                path.replace(other)
            case 4:
                settings["--tiles"] = choices.choice(["true", "true", "false"])
            case 5:
                settings["--tile-size"] = choices.choice([32, 64])
            case 6:
                settings["--model"] = choices.choice([model, model, "none"])
        flags = [f"{flag}={value}" for flag, value in settings.items()]
        cli("index", photos, *flags)
    fresh = Command(tmp_path / "fresh")
    fresh("index", photos, *flags)
    assert progress(cli("info")) == progress(fresh("info"))
    for tiles in {False, settings["--tiles"] == "true"}:
        ours, theirs = (quadrat.Collection(c.collection).vectors(tiles=tiles) for c in (cli, fresh))
        assert ours.items == theirs.items
        assert np.array_equal(ours.values, theirs.values)
    assert cli("check")["repaired"] == []
