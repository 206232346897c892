"""Shards on a real Dask scheduler with worker processes, against one whole collection."""

import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from distributed import Client, LocalCluster
from kinds import kind_of, make_kinds
from scenery import album, counts

import quadrat
from quadrat.cluster import Shards


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    photos = album(tmp_path_factory.mktemp("cluster") / "photos", 120)
    for copy in range(6):
        shutil.copy(photos / "1.jpg", photos / f"copy{copy}.jpg")
    slides = [
        "-r",
        "1",
        "-i",
        photos / "%d.jpg",
        "-t",
        "12",
        "-r",
        "5",
        "-c:v",
        "mpeg4",
        "-q:v",
        "2",
    ]
    subprocess.run(["ffmpeg", "-v", "error", *slides, photos / "slides.mp4"], check=True)
    return photos


@pytest.fixture(scope="module")
def whole(photos):
    whole = quadrat.Collection(photos.with_name("whole"))
    whole.index(photos, tiles=True)
    return whole


@pytest.fixture(scope="module")
def shards(client, photos):
    shards = Shards(client, photos.with_name("shards"), count=5)
    assert counts(shards.index(photos, tiles=True)) == {"added": 127}
    return shards


def comparable(hits):
    return [{name: hit[name] for name in hit if name != "content"} for hit in hits]


def test_shards_answer_exactly_as_one_collection(shards, whole, photos):
    a, b, c = (photos / f"{number}.jpg" for number in (1, 2, 3))
    tile = "#xywh=64,0,64,64"
    for options in [
        {"like": a, "k": 3},
        {"like": a, "k": 500},
        {"like": a, "within": 0.9, "weight": {"colour": 0}},
        {"like": [a, b], "unlike": c},
        {"like": [a, b], "learner": "mindreader", "kind": "video", "per_file": 2},
        {"like": f"{photos}/slides.mp4#t=4.5"},
        {"like": f"{a}{tile}", "tiles": True, "per_file": 1},
        {"like": [f"{a}{tile}", f"{b}{tile}"], "unlike": f"{c}{tile}", "tiles": True},
    ]:
        expected = whole.search(**options)
        assert expected
        assert comparable(shards.search(**options)) == comparable(expected), options


def test_shards_find_the_same_moments_between_key_frames(client, photos, tmp_path):
    folder = tmp_path / "videos"
    folder.mkdir()
    for start in range(3):
        pan = f"scale=640:-2,crop=160:96:40*t+{start}:0"
        source = ["-loop", "1", "-i", photos / "1.jpg", "-t", "8", "-r", "5", "-vf", pan]
        subprocess.run(["ffmpeg", "-v", "error", *source, folder / f"{start}.mp4"], check=True)
    whole = quadrat.Collection(tmp_path / "whole")
    whole.index(folder)
    shards = Shards(client, tmp_path / "shards", count=2)
    shards.index(folder)
    for second in (1, 4, 7):
        example = f"{folder}/0.mp4#t={second}"
        hits = whole.search(example, k=2)
        assert all(abs(hit.time - second) < 0.7 for hit in hits)
        assert comparable(shards.search(example, k=2)) == comparable(hits)


def test_a_second_run_repeats_nothing_and_merging_duplicates_nothing(client, shards, whole, photos):
    assert counts(Shards(client, shards.folder).index()) == {"unchanged": 127}
    merged = shards.merge(photos.with_name("merged"))
    assert comparable(merged.search(photos / "1.jpg")) == comparable(whole.search(photos / "1.jpg"))
    assert counts(merged.index()) == {"unchanged": 127}
    with pytest.raises(ValueError, match="already split into 5"):
        Shards(client, shards.folder, count=6)


def test_a_missing_shard_is_an_error(client, shards, photos, tmp_path):
    shutil.copytree(shards.folder, tmp_path / "shards", ignore=shutil.ignore_patterns("4-of-5"))
    with pytest.raises(quadrat.Error, match="4-of-5"):
        Shards(client, tmp_path / "shards").search(photos / "1.jpg")
    with pytest.warns(quadrat.CollectionWarning, match="only 4 of 5 shards"):
        quadrat.Collection(tmp_path / "merged").run(
            "merge", sources=(tmp_path / "shards").iterdir()
        )
    shutil.copytree(shards.shards[0], tmp_path / "shards" / "4-of-5")
    with pytest.raises(quadrat.Error, match="is not shard 4 of 5"):
        Shards(client, tmp_path / "shards").search(photos / "1.jpg")


def test_an_interrupted_shard_is_an_error(client, photos, tmp_path):
    def interrupt(*progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quadrat.Collection(tmp_path / "1-of-1").index(photos, progress=interrupt)
    with pytest.raises(quadrat.Error, match="has not finished"):
        Shards(client, tmp_path).search(photos / "1.jpg")


@pytest.mark.filterwarnings("ignore:few tiles")
def test_shards_are_labelled_as_one_collection(shards, whole, photos, tmp_path):
    for number, name in enumerate(["land", "water"]):
        tiles = [f"{photos}/{number}.jpg#xywh={x},0,64,64" for x in (0, 64, 128)]
        whole.run("mark", items=tiles, **{"as": name})
    whole.run("train")
    whole.run("labellers", export=tmp_path / "ground.labeller")
    assert shards.label(tmp_path / "ground.labeller").pictures == whole.run("label").pictures


def test_shards_filter_by_class_only_with_one_sorter(client, tmp_path):
    photos = make_kinds(tmp_path / "photos", range(4))
    shards = Shards(client, tmp_path / "shards", count=2)
    shards.index(photos)
    teacher = quadrat.Collection(tmp_path / "teacher")
    teacher.train(folders=photos)
    teacher.run("labellers", export=tmp_path / "kinds.labeller")
    shards.label(tmp_path / "kinds.labeller")
    example = photos / "red" / "red-0.png"
    assert [kind_of(hit.path) for hit in shards.search(example, class_="blue")] == ["blue"] * 4

    others = make_kinds(tmp_path / "others", range(10, 14))
    quadrat.Collection(shards.shards[1]).train(folders=others)
    with pytest.raises(quadrat.Error, match="another labeller"):
        shards.search(example, class_="blue")


def test_a_killed_worker_loses_and_duplicates_nothing(client, whole, photos, tmp_path):
    shards = Shards(client, tmp_path / "shards", count=6)
    victim = min(client.run(os.getpid).values())
    with ThreadPoolExecutor(1) as pool:
        indexing = pool.submit(shards.index, photos, tiles=True)
        while len(list(shards.folder.glob("*/files.lock"))) < 3 and not indexing.done():
            time.sleep(0.002)
        os.kill(victim, signal.SIGKILL)
        assert not indexing.done()
    assert sum(counts(indexing.result()).values()) == 127
    query = {"like": photos / "1.jpg", "k": 500}
    assert comparable(shards.search(**query)) == comparable(whole.search(**query))


def open_catalogues(pid):
    paths = [file.path for file in psutil.Process(pid).open_files()]
    return [path for path in paths if "catalog.sqlite" in path]


def test_no_worker_keeps_a_shard_open(client, shards, photos, tmp_path):
    """The copy is as 0.2.0 left its shards."""
    shutil.copytree(shards.folder, tmp_path / "old", ignore=shutil.ignore_patterns("turn.lock"))
    for folder in (shards.folder, tmp_path / "old"):
        assert Shards(client, folder).search(photos / "1.jpg")
    for pid in client.run(os.getpid).values():
        assert open_catalogues(pid) == []
