"""One slip must be cheap to undo, and a loss is announced before it happens."""

import os
import pty
import resource
import shutil
import subprocess

import pytest
from scenery import album, by_name, counts, raster, save, scene, skipped

import quadrat


@pytest.fixture
def photos(tmp_path):
    return album(tmp_path / "home" / "Pictures", 12, size=(96, 64))


@pytest.fixture
def no_decoding(monkeypatch):
    return lambda: monkeypatch.setenv("QUADRAT_WORKER", "/bin/false")


def answered(cli, answer, *arguments):
    """Runs a command on a terminal, types an answer, and returns its status and what it showed."""
    ours, theirs = pty.openpty()
    os.write(ours, answer.encode() + b"\n")
    done = subprocess.run(cli.line(*arguments), stdin=theirs, stderr=theirs, stdout=theirs)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    return done.returncode, shown


def test_a_new_shard_asks_first_and_is_shown(cli, photos):
    cli("index", photos)
    message = cli.error("index", "--shard", "1/8", status=2)
    assert "of its 12 files" in message and "--yes" in message
    with pytest.raises(ValueError, match="yes=True"):
        quadrat.Collection(cli.collection).index(shard="1/8")
    info = cli("info")
    assert (info["files"], info["shard"], info["unfinished"]) == (12, None, False)

    removed = cli("index", "--shard", "1/8", "--yes")["removed"]
    assert f"removes {removed} of" in message
    assert cli("info")["shard"] == [1, 8] and "1/8" in cli.run("info").stdout
    assert cli("index", "--shard", "1/1")["added"] == removed


def test_dropping_an_analysis_of_many_files_asks_first(cli, photos):
    for number in range(1000):
        (photos / f"link{number}.jpg").hardlink_to(photos / "0.jpg")
    cli("index", photos, "--tiles")
    assert "'tiles' of 1,012 files" in cli.error("index", "--tiles=false", status=2)
    assert cli("info")["tiles"] == 1012
    cli("index", "--tiles=false", "--yes")
    assert cli("info")["tiles"] == 0


def test_a_terminal_asks(cli, photos):
    cli("index", photos)
    status, shown = answered(cli, "", "forget", photos)
    assert (status, cli("info")["files"]) == (1, 12)
    assert "12 of the collection's 12 files" in shown and "[y/N]" in shown
    assert (answered(cli, "Y", "forget", photos)[0], cli("info")["files"]) == (0, 0)


def test_a_wrong_exclusion_is_undone_without_decoding(cli, photos, no_decoding):
    cli("index", photos, "--tiles")
    before = cli.hits(photos / "0.jpg")
    no_decoding()
    assert counts(cli("index", "--exclude", "*.jpg")) == {"removed": 12}
    cli("index")
    assert counts(cli("index", "--unexclude", "*.jpg")) == {"added": 12}
    assert (cli.hits(photos / "0.jpg"), cli("info")["tiles"]) == (before, 12)


def test_forget_erases_what_an_exclusion_kept(cli, photos):
    secret = album(photos / "secret", 1, first_seed=50)
    cli("index", photos)
    cli("export", secret / "50.jpg", "--out", photos.parent / "secret.png")
    cli("index", "--exclude", "50.jpg")
    cli("forget", secret)
    stored = b"".join(f.read_bytes() for f in cli.collection.rglob("*") if f.is_file())
    assert b"secret" not in stored


def test_forget_counts_the_marks_of_a_deleted_class(cli, photos):
    cli("index", photos)
    cli("mark", photos / "0.jpg", "--as", "water")
    cli("classes", "--delete", "water", "--yes")
    assert "1 mark (1 of a deleted class)" in cli.error("forget", photos / "0.jpg", status=2)
    assert cli("forget", photos / "0.jpg", "--yes")["marks"] == 1


def test_bands_that_a_file_lacks_name_it_and_lose_nothing(cli, photos, no_decoding):
    field = raster(photos / "field.bin2", scene(1).astype("uint16") * 20, "-of", "GTiff")
    cli("index", photos, "--tiles")
    before = cli.hits(field)
    report = cli("index", "--bands", "7,3,2")
    assert "7" in skipped(report)["field.bin2"] and report["removed"] == 0
    assert [each["failed"] for each in cli("info")["analyses"]] == [1, 0, 1]
    assert "Unfinished" not in cli.run("info").stdout
    no_decoding()
    assert counts(cli("index", "--bands", "auto")) == {"unchanged": 13}
    assert (cli.hits(field), cli("info")["skipped"]) == (before, [])


@pytest.mark.parametrize(
    ("option", "warning"),
    [
        (["--bands", "3,2,1"], "bands applies to no file"),
        (["--exclude", "*.jgp"], "'*.jgp' matches no file"),
        (["--unexclude", "raw"], "'raw' is not one of"),
        (["--tile-size", 512], "there are no tiles"),
    ],
)
def test_an_option_that_applies_to_no_file_is_named(cli, photos, option, warning):
    raster(photos / "grey.tif", scene(1)[..., 0].astype("uint16") * 20)
    assert cli("index", photos, "--range", "0,5000", "--exclude", "1.jpg")["warnings"] == []
    [message] = cli("index", *option)["warnings"]
    assert warning in message


def test_a_range_for_plain_photos_is_named(cli, photos):
    assert "range applies to no file" in cli("index", photos, "--range", "0,100")["warnings"][0]


def test_a_root_that_was_added_by_mistake_can_be_dropped_alone(cli, photos, no_decoding):
    home = photos.parent
    album(home / "Downloads", 2, first_seed=50)
    cli("index", photos)
    cli("search", photos / "0.jpg", "--save", "mine")
    cli("index", home)
    message = cli.error("forget", home, status=2)
    assert "1 mark" in message and str(photos) in message and "--only-root" in message
    assert cli("info")["files"] == 14

    assert cli("forget", home, "--only-root") == {"files": 2, "marks": 0, "warnings": []}
    no_decoding()
    assert counts(cli("index")) == {"unchanged": 12}
    assert (cli("info")["roots"], cli("info")["marks"]) == ([str(photos)], 1)
    assert "is not a root" in cli.error("forget", photos / "0.jpg", "--only-root", status=2)


def test_dropping_a_root_inside_another_keeps_its_files(cli, photos):
    collection = quadrat.Collection(cli.collection)
    collection.index([photos, photos.parent])
    assert collection.forget(photos, only_root=True)["files"] == 0
    assert (collection.info()["roots"], collection.info()["files"]) == ([str(photos.parent)], 12)


def test_files_that_swap_names_are_noticed(cli, tmp_path, no_decoding):
    folder = tmp_path / "in"
    folder.mkdir()
    a, b = (save(folder / f"{name}.bmp", scene(seed)) for seed, name in enumerate("ab"))
    probe = shutil.copy(a, tmp_path / "probe.bmp")
    for path in (a, b):
        os.utime(path, (1e9, 1e9))
    cli("index", folder)
    no_decoding()
    a.rename(folder / "spare")
    b.rename(a)
    (folder / "spare").rename(b)
    assert counts(cli("index")) == {"updated": 2}
    assert by_name(cli.hits(probe))["b.bmp"]["distance"] == 0


def test_an_edit_that_keeps_size_and_time_is_noticed(cli, tmp_path, no_decoding):
    path = save(tmp_path / "a.bmp", scene(1))
    cli("index", path)
    before = path.stat()
    save(path, scene(2))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts(cli("index")) == {"updated": 1}
    no_decoding()
    path.chmod(0o600)
    assert counts(cli("index")) == {"unchanged": 1}


def test_editing_a_keyword_makes_nothing_new(cli, photos):
    cli("index", photos)
    cli("search", photos / "0.jpg", "--save", "mine")
    for keyword in (b"boats", b"boats, harbour"):
        data = (photos / "1.jpg").read_bytes()
        comment = b"\xff\xfe" + (len(keyword) + 2).to_bytes(2, "big") + keyword
        (photos / "1.jpg").write_bytes(data[:20] + comment + data[20:])
        assert cli("index")["updated"] == 1
    save(photos / "2.jpg", scene(70, 96, 64))
    cli("index")
    assert list(by_name(cli.hits("--resume", "mine", "--new"))) == ["2.jpg"]


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="sanitizers need all the address space")
def test_a_file_that_was_refused_under_a_memory_limit_is_tried_again(cli, tmp_path, no_decoding):
    (tmp_path / "broken.jpg").write_bytes(b"\xff\xd8 nothing")

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (64 << 30, resource.RLIM_INFINITY))

    assert list(skipped(cli("index", tmp_path, preexec_fn=limit))) == ["broken.jpg"]
    no_decoding()
    assert list(skipped(cli("index", preexec_fn=limit))) == ["broken.jpg"]
    assert "quadrat-worker" in cli.error("index")
