"""Folders as people have them, and as they change."""

import json
import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from PIL import Image
from scenery import album, by_name, counts, save, scene, skipped


@pytest.fixture
def photos(tmp_path):
    return album(tmp_path / "photos", 6)


@pytest.fixture
def spy(tmp_path, monkeypatch):
    """Runs the given shell code whenever a worker starts."""

    def install(code):
        script = tmp_path / "worker.sh"
        script.write_text(f"#!/bin/sh\n{code}\nexec {shutil.which('quadrat-worker')}\n")
        script.chmod(0o755)
        monkeypatch.setenv("QUADRAT_WORKER", str(script))

    return install


def test_indexing_again_reads_only_what_changed(cli, photos):
    assert counts(cli("index", photos)) == {"added": 6}
    save(photos / "0.jpg", scene(50))
    save(photos / "new.jpg", scene(51))
    (photos / "1.jpg").unlink()
    os.utime(photos / "2.jpg", (1, 1))
    assert counts(cli("index")) == {"added": 1, "updated": 1, "removed": 1, "unchanged": 4}
    assert cli("info")["files"] == cli("info")["items"] == 6
    probe = shutil.copy(photos / "0.jpg", photos.parent)
    assert by_name(cli.hits(probe, "-k", 1))["0.jpg"]["distance"] == 0


def test_moved_and_copied_files_are_not_decoded_again(cli, photos, spy):
    cli("index", photos)
    spy("exit 1")
    (photos / "sub").mkdir()
    (photos / "0.jpg").rename(photos / "sub" / "renamed.jpg")
    shutil.copy(photos / "1.jpg", photos / "copy.jpg")
    assert counts(cli("index", photos)) == {"added": 1, "moved": 1, "unchanged": 5}
    elsewhere = photos.rename(photos.with_name("elsewhere"))
    assert counts(cli("index", elsewhere)) == {"moved": 7}
    assert cli("index")["offline"] == []
    assert all(Path(hit["path"]).exists() for hit in cli.hits(elsewhere / "2.jpg"))


@pytest.mark.parametrize("left_behind", ["nothing", "an empty folder", "clutter"])
def test_an_unmounted_drive_is_offline_and_loses_nothing(cli, photos, left_behind):
    cli("index", photos)
    before = cli.hits(photos / "0.jpg")
    photos.rename(photos.with_name("unplugged"))
    if left_behind != "nothing":
        photos.mkdir()
    if left_behind == "clutter":
        (photos / ".DS_Store").touch()
        (photos / "lost+found").mkdir()
    report = cli("index", photos)
    assert (counts(report), report["offline"]) == ({}, [str(photos)])
    after = cli.hits(photos / "0.jpg", "--sheet", photos.parent / "sheet.jpg")
    assert after == [hit | {"state": "offline"} for hit in before]


def test_a_copy_from_an_unplugged_drive_is_no_move(cli, photos, tmp_path):
    cli("index", photos)
    (tmp_path / "desktop").mkdir()
    shutil.copy(photos / "0.jpg", tmp_path / "desktop")
    elsewhere = photos.rename(tmp_path / "elsewhere")
    assert counts(cli("index", tmp_path / "desktop")) == {"added": 1}
    assert cli("info")["files"] == 7
    assert counts(cli("index", elsewhere)) == {"moved": 6}


def test_a_moved_folder_may_be_indexed_in_parts(cli, photos, tmp_path):
    album(photos / "part", 2, first_seed=10)
    cli("index", photos)
    elsewhere = photos.rename(tmp_path / "elsewhere")
    cli("index", elsewhere / "part")
    assert cli("index", elsewhere)["moved"] == 6
    assert (cli("info")["files"], cli("index")["offline"]) == (8, [])


def test_a_mark_follows_its_picture_when_a_burst_is_renumbered(cli, photos):
    pixels = scene(50)
    save(photos / "a.png", pixels)
    pixels[:3, :3] = 0
    save(photos / "b.png", pixels)
    cli("index", photos)
    cli("search", photos / "b.png", "--save", "dot")
    (photos / "b.png").rename(photos / "c.png")
    (photos / "a.png").rename(photos / "b.png")
    cli("index")
    assert cli.hits("--resume", "dot")[0]["path"] == str(photos / "b.png")


def test_a_drive_that_is_mounted_during_a_run_loses_nothing(cli, photos, tmp_path, spy):
    cli("index", photos)
    unplugged = photos.rename(tmp_path / "unplugged")
    cli("index", album(tmp_path / "others", 1, first_seed=10))
    save(tmp_path / "others" / "new.jpg", scene(11))
    spy(f"mv {unplugged} {photos}")
    assert counts(cli("index")) == {"added": 1, "unchanged": 1}
    assert counts(cli("index")) == {"unchanged": 8}


def test_a_link_into_an_unmounted_drive_is_offline(cli, photos, tmp_path):
    (tmp_path / "link").symlink_to(photos)
    cli("index", tmp_path / "link")
    photos.rename(tmp_path / "unplugged")
    assert cli("index", tmp_path / "link")["offline"] == [str(photos)]


@pytest.mark.parametrize("named", [True, False])
def test_a_folder_that_moved_and_left_a_link_is_indexed_once(cli, photos, tmp_path, named):
    cli("index", photos)
    photos.symlink_to(photos.rename(tmp_path / "elsewhere"))
    assert counts(cli("index", *[photos] * named)) == {"moved": 6}
    assert counts(cli("index")) == {"unchanged": 6}
    assert cli("info")["roots"] == [str(tmp_path / "elsewhere")]


@pytest.mark.parametrize("folder", [".hidden", ".hidden/below"])
def test_a_hidden_folder_that_was_named_is_kept_up_to_date(cli, photos, folder):
    hidden = album(photos / folder, 2, first_seed=10)
    cli("index", photos, hidden)
    assert counts(cli("index", photos)) == {"unchanged": 6}
    (hidden / "10.jpg").unlink()
    assert counts(cli("index")) == {"removed": 1, "unchanged": 7}


def test_the_scan_ends_and_lists_what_it_skipped(cli, photos, tmp_path):
    (photos / "dangling.jpg").symlink_to("nowhere")
    (photos / "cycle").symlink_to(photos)
    (photos / "self.jpg").symlink_to("self.jpg")
    os.mkfifo(photos / "pipe.jpg")
    (photos / "link.jpg").symlink_to(save(tmp_path / "outside.jpg", scene(9)))
    report = cli("index", photos)
    assert counts(report) == {"added": 7}
    assert set(skipped(report)) == {"dangling.jpg", "cycle", "self.jpg", "pipe.jpg"}
    assert "link.jpg" in by_name(cli.hits(photos / "0.jpg"))
    assert cli("index", photos)["skipped"] == report["skipped"]


def test_clutter_is_neither_item_nor_failure(cli, photos):
    (photos / "@eaDir").mkdir()
    for name in ["._0.jpg", "@eaDir/thumb.jpg", "0.thm"]:
        shutil.copy(photos / "0.jpg", photos / name)
    for name in [".DS_Store", "0.xmp", "notes.pdf", "README", "data.bin"]:
        (photos / name).write_text("not a picture")
    shutil.copy(photos / "0.jpg", photos / "no-extension")
    cli.collection = photos / "collection"
    for expected in ({"added": 7}, {"unchanged": 7}):
        report = cli("index", photos)
        assert (counts(report), report["skipped"]) == (expected, [])


def test_own_outputs_are_not_indexed_unless_named(cli, photos):
    cli("index", photos)
    cli("search", photos / "0.jpg", "--sheet", photos / "sheet.jpg")
    assert counts(cli("index")) == {"unchanged": 6}
    assert counts(cli("index", photos / "sheet.jpg")) == {"added": 1}


ODD_NAMES = [b"\xff\xfe.jpg", b"a\nb.jpg", b"=1+1.jpg", b"-k.jpg", b'"<q>",.jpg', b"a#t=3.jpg"]
ODD_NAMES += [b"%41 [x].jpg", b"b@2", "é\x1b[31m.jpg".encode()]


def test_every_printed_item_is_accepted_back(cli, photos):
    for seed, name in enumerate(ODD_NAMES):
        Image.fromarray(scene(20 + seed)).save(photos / os.fsdecode(name), "JPEG")
    assert counts(cli("index", photos)) == {"added": 6 + len(ODD_NAMES)}
    items = [hit["item"] for hit in cli.hits(photos / "0.jpg")]
    for item in items:
        others = {hit["item"] for hit in cli.hits("--like", item)}
        assert others == {*items, str(photos / "0.jpg")} - {item}
    table = cli.run("search", photos / "0.jpg").stdout
    assert len(table.splitlines()) == len(items) + 1
    assert "\x1b" not in table


def test_exclusions_are_remembered(cli, photos):
    album(photos / "raw", 2, first_seed=10)
    assert counts(cli("index", photos, "--exclude", "raw/", "--exclude", "[01].JPG")) == {
        "added": 4
    }
    assert counts(cli("index", photos)) == {"unchanged": 4}
    assert counts(cli("index", "--unexclude", "raw")) == {"added": 2, "unchanged": 4}


@pytest.mark.parametrize(
    ("words", "added"),
    [
        ("photos --exclude photos/raw", 6),
        ("photos --exclude **/raw/**", 6),
        ("photos --exclude *photos*", 8),
        ("photos --exclude raw 0.jpg 1.jpg", 4),
        ("--exclude raw photos [2019]", 7),
        ("photos --exclude raw -- -x [2019]", 8),
        ("photos/0.jpg photos/1.jpg --exclude 1.*", 1),
    ],
)
def test_paths_and_exclusions_as_people_type_them(cli, photos, tmp_path, words, added):
    for seed, (name, count) in enumerate([("photos/raw", 2), ("[2019]", 1), ("-x", 1)], 1):
        album(tmp_path / name, count, first_seed=10 * seed)
    line = [*cli.line("index", "--json"), *words.split()]
    assert json.loads(subprocess.check_output(line, cwd=tmp_path))["added"] == added


def test_new_settings_reach_every_folder(cli, photos, tmp_path):
    others = album(tmp_path / "others", 2, first_seed=10)
    cli("index", photos, others)
    assert "--tiles" in cli.error("search", photos / "0.jpg", "--tiles")
    others.rename(tmp_path / "unplugged")
    assert counts(cli("index", photos, "--tiles")) == {"updated": 6}
    answer = cli("search", f"{photos / '0.jpg'}#xywh=0,0,64,64", "--tiles")
    assert "left out 2 files" in answer["warnings"][0]
    (tmp_path / "unplugged").rename(others)
    assert counts(cli("index")) == {"updated": 2, "unchanged": 6}
    assert cli("info")["tiles"] == 8 * 6


def test_a_raw_and_its_jpeg_are_one_hit(cli, photos):
    Image.fromarray(scene(0)).save(photos / "0.DNG", "TIFF")
    cli("index", photos)
    assert set(by_name(cli.hits(photos / "5.jpg"))) == {f"{i}.jpg" for i in range(5)}
    (photos / "0.jpg").unlink()
    cli("index", photos)
    assert "0.DNG" in by_name(cli.hits(photos / "5.jpg"))


def test_a_file_that_changes_while_it_is_read_is_read_again(cli, tmp_path, spy):
    photos = album(tmp_path / "photos", 1)
    spy(f"echo more >> {photos / '0.jpg'}")
    assert skipped(cli("index", photos)) == {"0.jpg": "changed while it was read"}
    spy("")
    assert counts(cli("index", photos)) == {"added": 1}


@pytest.mark.parametrize(("fault", "cause"), [("SEGV", "crashed"), ("STOP", "hung")])
def test_a_decoder_that_crashes_or_hangs_costs_one_file(cli, photos, faults, fault, cause):
    environment = faults(SIGNAL=getattr(signal, f"SIG{fault}").value, ON_OPENING=photos / "3.jpg")
    report = cli("index", photos, env=environment | {"QUADRAT_WORKER_TIMEOUT": "5"})
    assert counts(report) == {"added": 5}
    assert cause in skipped(report)["3.jpg"]
    assert counts(cli("index", photos)) == {"added": 1, "unchanged": 5}


def test_a_missing_worker_is_an_error_not_a_folder_of_skipped_files(cli, photos, monkeypatch):
    monkeypatch.setenv("QUADRAT_WORKER", "/no/such/worker")
    assert "cannot start /no/such/worker" in cli.error("index", photos)


def test_while_one_indexes_others_search_and_wait_and_ctrl_c_resumes(cli, photos, faults):
    stalling = faults(SIGNAL=signal.SIGSTOP.value, ON_OPENING=photos / "5.jpg")
    first = psutil.Popen(cli.line("index", photos), env=stalling)
    while cli("info")["files"] < 5:
        time.sleep(0.05)
    assert len(cli.hits(photos / "0.jpg")) == 4
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    second = subprocess.Popen(cli.line("index", photos, "--json"), **pipes)
    assert b"waiting for another quadrat" in second.stderr.readline()

    workers = first.children()
    first.send_signal(signal.SIGINT)
    assert first.wait() == 130
    assert workers and not any(worker.is_running() for worker in workers)
    assert counts(json.loads(second.communicate()[0])) == {"added": 1, "unchanged": 5}


def test_forget_erases_thumbnails_vectors_and_marks(cli, photos):
    secret = album(photos / "secret", 1, first_seed=10) / "10.jpg"
    cli("index", photos)
    cli("search", photos / "0.jpg", "--like", secret, "--save", "mine")
    with sqlite3.connect(cli.collection / "catalog.sqlite") as catalog:
        tables = "files JOIN thumbnails USING (content) JOIN vectors USING (content)"
        query = f"SELECT jpeg, vector FROM {tables} WHERE path = ?"
        jpeg, vector = catalog.execute(query, [str(secret)]).fetchone()
    catalog.close()
    traces = [jpeg[900:940], vector[40:80], b"secret"]

    def found():
        stored = b"".join(f.read_bytes() for f in cli.collection.rglob("*") if f.is_file())
        return [trace in stored for trace in traces]

    assert all(found())
    assert cli("forget", secret.parent, "--yes") == {"files": 1, "marks": 1, "warnings": []}
    assert not any(found())
    assert secret.exists()
    assert len(cli.hits("--resume", "mine")) == 5
    assert "is not in the collection" in cli.error("forget", secret)


def test_forget_keeps_a_mark_until_the_last_copy_goes(cli, photos):
    copy = shutil.copy(photos / "0.jpg", photos / "copy.jpg")
    cli("index", photos)
    cli("search", photos / "0.jpg", "--save", "mine")
    assert cli("forget", photos / "0.jpg")["marks"] == 0
    assert cli("searches")["searches"][0]["query"]["like"][0]["item"] == str(copy)
    assert cli("forget", copy, "--yes")["marks"] == 1


def test_the_collection_is_private(cli, photos):
    cli("index", photos)
    assert stat.S_IMODE(cli.collection.stat().st_mode) == 0o700


def test_mistakes_are_named(cli, photos):
    assert "no collection here" in cli.error("search", photos / "0.jpg")
    assert not cli.collection.exists()
    assert f"{photos}s: No such file" in cli.error("index", f"{photos}s")
    assert "tile" in cli.error("index", photos, "--tile-size", 3, status=2)
    assert "--colour" in cli.error("index", photos, "--colour", status=2)
