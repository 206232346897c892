"""`search --same`, on posters that are planted in pictures, pages and videos."""

import os
import pty
import select
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import Command
from PIL import Image
from scenery import album, raster, save, scene
from scipy import ndimage

import quadrat
from bench.planted_views import SCENE, corners_seen, planted

POSTER = (300, 220)


def poster(seed):
    """Patches of colour with sharp edges."""
    noise = np.random.default_rng(seed).standard_normal((*POSTER[::-1], 3))
    return Image.fromarray(
        np.where(ndimage.gaussian_filter(noise, (4, 4, 0)) > 0, 220, 30).astype(np.uint8)
    )


def view(seed, place, tilt=30):
    """A poster in a scene, and its corners there."""
    chance = np.random.default_rng(place)
    corners = corners_seen(POSTER, tilt, 330, chance)
    return planted(poster(seed), Image.fromarray(scene(place, *SCENE)), corners, chance), corners


def make_archive(folder):
    """Poster 1 is in three pictures, on a second page and in the middle shot of a video."""
    album(folder / "others", 5)
    truth = {}
    for name, place, tilt in [("a.jpg", 1, 0), ("b.jpg", 2, 35), ("c.png", 3, 55)]:
        picture, truth[name] = view(1, place, tilt)
        picture.save(folder / name)
    view(2, 4)[0].save(folder / "other poster.jpg")
    second, truth["pages.tif"] = view(1, 5)
    view(3, 6)[0].save(folder / "pages.tif", save_all=True, append_images=[second])
    middle, truth["film.mp4"] = view(1, 7)
    frames = np.array([scene(8, *SCENE), middle, scene(9, *SCENE)]).repeat(10, axis=0)
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "800x600", "-r", "5", "-i", "-"]
    line = ["ffmpeg", "-v", "error", *source, "-c:v", "mpeg4", "-q:v", "3", folder / "film.mp4"]
    subprocess.run(line, input=frames.tobytes(), check=True)
    poster(1).save(folder.with_name("poster.png"))
    return truth


class Archive:
    def __init__(self, home):
        self.folder, self.example = home / "archive", home / "poster.png"
        self.truth = make_archive(self.folder)
        self.cli = Command(home / "collection")
        self.cli("index", self.folder, "--landmarks")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return Archive(tmp_path_factory.mktemp("same").resolve())


@pytest.fixture
def own(archive, tmp_path):
    """Copies of the pictures, and of the example beside them, for a test that changes things."""
    shutil.copy(archive.example, tmp_path)
    left_out = shutil.ignore_patterns("*.mp4", "*.tif")
    return shutil.copytree(archive.folder, tmp_path.resolve() / "own", ignore=left_out)


def names(hits):
    return sorted(Path(hit["path"]).name for hit in hits)


def box_around(corners):
    least, most = corners.min(axis=0), corners.max(axis=0)
    return np.array([*least, *(most - least)])


def crop_to(path, corners):
    return f"{path}#xywh=" + ",".join(str(round(side)) for side in box_around(corners))


def test_the_thing_is_outlined_in_pictures_pages_and_moments(archive):
    hits = archive.cli.hits(archive.example, "--same")
    assert names(hits) == sorted(archive.truth)
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    by_name = {Path(hit["path"]).name: hit for hit in hits}
    for name, corners in archive.truth.items():
        assert by_name[name]["corners"] == pytest.approx(corners, abs=4)
        assert by_name[name]["region"] == pytest.approx(box_around(corners), abs=5)
    assert by_name["pages.tif"]["item"].endswith("#page=2")
    moment = by_name["film.mp4"]
    assert (moment["start"], moment["end"]) == pytest.approx((2, 4), abs=0.21)
    assert 2 <= moment["time"] < 4


def test_a_crop_a_page_or_a_moment_is_an_example(archive):
    for name, part in [("b.jpg", "#"), ("pages.tif", "#page=2&"), ("film.mp4", "#t=3&")]:
        example = crop_to(archive.folder / name, archive.truth[name]).replace("#", part)
        assert names(archive.cli.hits(example, "--same")) == sorted(set(archive.truth) - {name})


def test_the_clutter_around_a_thing_is_not_outlined(archive, tmp_path):
    wall = np.hstack([np.asarray(poster(seed)) for seed in (7, 1)])
    hits = archive.cli.hits(save(tmp_path / "wall.png", wall), "--same", "--name", "a.jpg")
    assert hits[0]["corners"] == pytest.approx(archive.truth["a.jpg"], abs=25)


def test_several_examples_filters_and_k(archive, tmp_path):
    cli, example = archive.cli, archive.example
    poster(2).save(tmp_path / "2.png")
    poster(9).save(tmp_path / "9.png")
    assert names(cli.hits(example, tmp_path / "2.png", "--same")) == sorted(
        [*archive.truth, "other poster.jpg"]
    )
    assert cli.hits(tmp_path / "9.png", "--same") == []
    assert names(cli.hits(example, "--same", "--kind", "video")) == ["film.mp4"]
    assert cli.hits(example, "--same", "--under", archive.folder / "others") == []
    assert cli.hits(example, "--same", "-k", 2) == cli.hits(example, "--same")[:2]


def test_the_table_counts_landmarks(archive):
    best = archive.cli.hits(archive.example, "--same")[0]
    table = archive.cli.run("search", archive.example, "--same").stdout
    assert table.splitlines()[1].split()[:2] == ["1", str(int(best["score"]))]


def test_python_and_the_sheet(archive, tmp_path):
    collection = quadrat.Collection(archive.cli.collection)
    (hit,) = collection.search(poster(1), same=True, name="b.jpg", sheet=tmp_path / "sheet.png")
    assert hit.corners == pytest.approx(archive.truth["b.jpg"], abs=4)
    sheet = np.asarray(Image.open(tmp_path / "sheet.png"))
    for x, y in np.array(hit.corners) * 256 / SCENE[0] + (12 + 268, 12 + 32):  # the second cell
        assert tuple(sheet[int(y), int(x)]) == (255, 196, 61)


def test_a_hit_in_a_raster_has_the_ground_of_the_thing(archive, cli, tmp_path):
    picture, corners = view(1, 2)
    cli("index", raster(tmp_path / "scene.tif", np.asarray(picture), "-co", "PHOTOMETRIC=RGB"))
    (whole,), (thing,) = cli.hits(archive.example), cli.hits(archive.example, "--same")
    share = (thing["bounds"][2] - thing["bounds"][0]) / (whole["bounds"][2] - whole["bounds"][0])
    assert share == pytest.approx(box_around(corners)[2] / SCENE[0], abs=0.02)


@pytest.mark.parametrize(
    "options",
    [["--tiles"], ["--text", "a"], ["--weight", "colour=1"], ["--keep", 5], ["--unlike", "a.jpg"]],
)
def test_what_cannot_go_with_it_is_refused(archive, options):
    assert "cannot go with" in archive.cli.error(
        "search", archive.example, "--same", *options, status=2
    )


def test_an_example_that_will_not_do_is_refused(archive, tmp_path):
    def error(*examples):
        return archive.cli.error("search", *examples, "--same", status=2)

    assert "needs an example" in error()
    assert "film.mp4#t=" in error(archive.folder / "film.mp4")
    assert "blank.png: has too little detail" in error(
        save(tmp_path / "blank.png", np.full((99, 99), 9, np.uint8))
    )


def test_the_first_search_adds_landmarks_and_reports_the_files_that_lack_them(cli, own, tmp_path):
    cli("index", own)
    (own / "b.jpg").rename(tmp_path / "b.jpg")
    answer = cli("search", tmp_path / "poster.png", "--same")
    assert (names(answer["hits"]), answer["unreached"]) == (["a.jpg", "c.png"], 1)
    assert "1 file without landmarks" in answer["warnings"][0]
    assert "unreached" not in cli("search", tmp_path / "poster.png", "--same", "--name", "a.jpg")

    (tmp_path / "b.jpg").rename(own / "b.jpg")
    cli("index")
    assert names(cli.hits(tmp_path / "poster.png", "--same")) == ["a.jpg", "b.jpg", "c.png"]
    cli("index", "--landmarks=false")
    assert [each["name"] for each in cli("info")["analyses"]] == ["look", "moments"]
    assert list(cli.collection.rglob("*.landmarks")) == []


def test_a_mistake_in_the_first_search_starts_no_analysis(cli, own, tmp_path):
    cli("index", own)
    blank = save(tmp_path / "blank.png", np.full((99, 99), 9, np.uint8))
    assert "No such file" in cli.error("search", tmp_path / "postre.png", "--same")
    assert "too little detail" in cli.error("search", blank, "--same", status=2)
    assert "sorter" in cli.error("search", tmp_path / "poster.png", "--same", "--class", "a")
    assert "landmarks" not in [each["name"] for each in cli("info")["analyses"]]


def test_a_merger_keeps_the_landmarks_of_any_source(archive, cli, tmp_path):
    Command(tmp_path / "plain")("index", album(tmp_path / "album", 1))
    cli("merge", tmp_path / "plain", archive.cli.collection)
    cli("index")
    landmarks = cli("info")["analyses"][-1]
    assert (landmarks["name"], landmarks["done"]) == ("landmarks", landmarks["total"])


@pytest.mark.parametrize(
    ("reply", "status", "resumes"), [("n", 1, False), ("y", 0, False), ("n", 1, True)]
)
def test_a_terminal_is_asked_first(cli, own, tmp_path, reply, status, resumes):
    cli("index", own)
    search = [tmp_path / "poster.png", "--same"]
    if resumes:
        cli("search", *search, "--save", "poster")
        cli("index", "--landmarks=false")
        search = ["--resume", "poster"]
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{reply}\n".encode())
    line = cli.line("search", *search)
    assert subprocess.run(line, stdin=terminal, stderr=terminal).returncode == status
    shown = b""
    while b"landmarks of 9 files" not in shown:
        assert select.select([keyboard], [], [], 10)[0], shown
        shown += os.read(keyboard, 4096)
    assert (cli("info")["analyses"][-1]["name"] == "landmarks") == (status == 0)
    os.close(keyboard)
    os.close(terminal)


def test_the_index_follows_files_and_is_rebuilt(cli, own, tmp_path):
    def found():
        return names(cli.hits(tmp_path / "poster.png", "--same"))

    cli("index", own, "--landmarks")
    (own / "a.jpg").rename(own / "moved.jpg")
    (own / "b.jpg").unlink()
    view(1, 20)[0].save(own / "new.jpg")
    cli("index")
    assert found() == ["c.png", "moved.jpg", "new.jpg"]
    (segment,) = cli.collection.rglob("*.landmarks")
    segment.write_bytes(segment.read_bytes()[:1000])
    assert found() == ["c.png", "moved.jpg", "new.jpg"]
    cli("forget", own / "c.png")
    assert found() == ["moved.jpg", "new.jpg"]
    assert not segment.exists()


def test_an_offline_example_goes_by_its_stored_landmarks(archive, cli, own):
    cli("index", own, "--landmarks")
    own.rename(own.with_name("away"))
    hits = cli.hits(crop_to(own / "a.jpg", archive.truth["a.jpg"]), "--same")
    assert (names(hits), hits[0]["state"]) == (["b.jpg", "c.png"], "offline")


def test_a_saved_search_outlives_its_example_and_a_backup(cli, own, tmp_path):
    cli("index", own, "--landmarks")
    hits = cli.hits(tmp_path / "poster.png", "--same", "--save", "poster")
    (tmp_path / "poster.png").unlink()
    view(1, 20)[0].save(own / "new.jpg")
    cli("index")
    assert names(cli.hits("--resume", "poster", "--new")) == ["new.jpg"]
    cli("backup", tmp_path / "backup.json")
    cli("searches", "--delete", "poster")
    cli("restore", tmp_path / "backup.json")
    assert [hit for hit in cli.hits("--resume", "poster") if "new.jpg" not in hit["item"]] == hits


def test_shards_and_their_merger_answer_as_one_collection(archive, cli, tmp_path):
    def essence(hits):
        return [(hit["item"], hit["score"], hit["corners"], hit.get("end")) for hit in hits]

    shards = [quadrat.Collection(tmp_path / str(number)) for number in (1, 2, 3)]
    for number, shard in enumerate(shards, 1):
        shard.index(archive.folder, shard=f"{number}/3", landmarks=True)

    def ask(request, first, last):
        return [quadrat._core.answer_as_shard(each._native, request) for each in shards[first:last]]

    cli("merge", *(tmp_path / number for number in "123"))
    for example in (
        str(archive.example),
        crop_to(archive.folder / "b.jpg", archive.truth["b.jpg"]),
    ):
        expected = essence(archive.cli.hits(example, "--same", "-k", 3))
        answer = quadrat._core.search_shards(3, ask, {"examples": [example], "same": True, "k": 3})
        assert essence(answer["hits"]) == essence(cli.hits(example, "--same", "-k", 3)) == expected
