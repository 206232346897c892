"""quadrat.Collection, against the command line."""

import datetime
import json
import os
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from scenery import album

import quadrat


@pytest.fixture
def photos(tmp_path):
    return album(tmp_path / "photos", 12)


@pytest.fixture
def collection(cli, photos):
    collection = quadrat.Collection(cli.collection)
    assert collection.index([photos]).added == 12
    return collection


def test_keywords_mirror_the_flags(cli, collection, photos):
    a, b, c = (photos / f"{number}.jpg" for number in range(3))
    options = {"k": np.int64(5), "weight": {"colour": 2}, "after": datetime.date(2001, 1, 1)}
    hits = collection.search(like={a: 2, b: 1}, unlike=c, **options)
    flags = ["-k", 5, "--weight", "colour=2", "--after", "2001"]
    assert hits == cli.hits("--like", f"{a}@2", "--like", b, "--unlike", c, *flags)
    assert (hits[0].item, hits[0].width, hits[0].time) == (hits[0]["item"], 192, None)
    assert collection.info().files == 12


def test_results_are_dictionaries_with_attributes_at_any_depth(collection):
    info = collection.info()
    assert (info.items, info.features[0].name) == (12, "colour")
    assert dict(info.items()) == json.loads(json.dumps(info)) == pickle.loads(pickle.dumps(info))


def test_hits_give_the_command_lines_csv_and_geojson(cli, collection, photos):
    hits = collection.search(photos / "0.jpg")
    assert hits.to_csv() == cli.run("search", photos / "0.jpg", "--csv").stdout
    geojson = cli.run("search", photos / "0.jpg", "--geojson").stdout
    assert hits.__geo_interface__ == json.loads(geojson)


def test_a_repeated_filter_follows_the_collection(collection, photos):
    def found():
        return {Path(hit.path).name for hit in collection.search(photos / "0.jpg", name="1.JPG")}

    assert found() == found() == {"1.jpg", "11.jpg"}
    (photos / "5.jpg").rename(photos / "51.jpg")
    collection.index()
    assert found() == {"1.jpg", "11.jpg", "51.jpg"}


def test_hits_serve_as_marks_and_as_survivors(collection, photos):
    first = collection.search(photos / "0.jpg", keep=6, k=2)
    second = collection.search(like=first, among=first)
    assert {hit.item for hit in second} == set(first.survivors) - {hit.item for hit in first}


def test_a_name_that_is_not_utf8_can_be_opened(collection, photos):
    odd = (photos / "1.jpg").rename(photos / os.fsdecode(b"\xff.jpg"))
    assert collection.index().moved == 1
    assert odd in [Path(hit.path) for hit in collection.search(photos / "0.jpg")]
    assert len(collection.search(odd)) == 11


def test_failures_and_warnings_are_pythons_own(collection, photos):
    with pytest.raises(ValueError, match="no option 'kk'"):
        collection.search(photos / "0.jpg", kk=3)
    with pytest.raises(quadrat.Error, match=r"gone\.jpg"):
        collection.search("gone.jpg")
    photos.rename(photos.with_name("unplugged"))
    with pytest.warns(quadrat.CollectionWarning, match="offline"):
        collection.index()


def test_ctrl_c_interrupts_indexing(cli, photos, faults, monkeypatch):
    for name, value in faults(SIGNAL=signal.SIGSTOP.value, ON_OPENING=photos / "9.jpg").items():
        monkeypatch.setenv(name, value)
    collection = quadrat.Collection(cli.collection, threads=1)

    def progress(stage, done, total):
        if stage == "Indexing" and done >= total - 1:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        collection.index(photos, progress=progress)
    assert collection.info().files == 11


def test_threads_search_while_another_indexes(collection, photos):
    expected = collection.search(photos / "0.jpg")
    more = album(photos.with_name("more"), 150, first_seed=100, size=(64, 48))
    with ThreadPoolExecutor(4) as pool:
        indexing = pool.submit(collection.index, more)
        while not indexing.done():
            answers = pool.map(
                lambda _: collection.search(photos / "0.jpg", under=photos), range(3)
            )
            assert list(answers) == [expected] * 3
    assert indexing.result().added == 150
