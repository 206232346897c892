"""One collection, used by several threads and processes at once."""

import multiprocessing
import signal
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from scenery import album

import quadrat


@pytest.fixture
def photos(tmp_path):
    return album(tmp_path / "photos", 6)


def test_programs_that_make_one_collection_together_all_succeed(cli, photos):
    with ThreadPoolExecutor(6) as pool:
        reports = list(pool.map(lambda path: cli("index", path), photos.iterdir()))
    assert [report["added"] for report in reports] == [1] * 6
    assert cli("info")["files"] == 6


def test_searches_see_whole_commits_while_files_come_and_go(cli, photos, tmp_path):
    more = album(tmp_path / "more", 6, first_seed=10)
    cli("index", photos, more)
    distances = {hit["item"]: hit["distance"] for hit in cli.hits(photos / "0.jpg")}

    def churn():
        for _ in range(3):
            cli("forget", more)
            cli("index", more)

    with ThreadPoolExecutor(1) as pool:
        churning = pool.submit(churn)
        while not churning.done():
            found = {hit["item"]: hit["distance"] for hit in cli.hits(photos / "0.jpg")}
            assert len(found) >= 5 and found == pytest.approx({k: distances[k] for k in found})
        churning.result()


@pytest.fixture
def other_writer(cli, photos):
    cli("index", photos, "--tiles")
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalog:
        catalog.execute("BEGIN IMMEDIATE")
        yield catalog


def test_ctrl_c_ends_a_wait_that_nothing_else_would(cli, photos, other_writer):
    marking = psutil.Popen(cli.line("mark", photos / "0.jpg#xywh=0,0,64,64", "--as", "land"))
    while not any(file.path.endswith(".sqlite") for file in marking.open_files()):
        time.sleep(0.01)
    marking.send_signal(signal.SIGINT)
    assert marking.wait() == 130


def test_python_can_interrupt_its_wait_for_another_writer(cli, photos, other_writer):
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        quadrat.Collection(cli.collection).forget([photos])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_collection_works_on_both_sides_of_a_fork(cli, photos, tmp_path):
    strangers = sorted(album(tmp_path / "strangers", 3, first_seed=10).iterdir())
    collection = quadrat.Collection(cli.collection)
    collection.index([photos])
    expected = [cli.hits(path) for path in strangers]

    def in_child(number):
        assert collection.search(strangers[number], save=f"child {number}") == expected[number]

    fork = multiprocessing.get_context("fork")
    children = [fork.Process(target=in_child, args=[number]) for number in (1, 2)]
    for child in children:
        child.start()
    assert collection.search(strangers[0]) == expected[0]
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0, 0]
    assert len(cli("searches")["searches"]) == 2
    assert cli("check")["ok"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_during_indexing_is_told_and_holds_up_nobody(cli, photos):
    collection = quadrat.Collection(cli.collection)
    fork = multiprocessing.get_context("fork")
    parent_is_done = fork.Event()

    def in_child():
        with pytest.raises(quadrat.Error, match="spawn it instead"):
            collection.index()
        parent_is_done.wait()

    child = fork.Process(target=in_child)
    collection.index([photos], progress=lambda *_: child.pid or child.start())
    assert cli("index")["unchanged"] == 6
    parent_is_done.set()
    child.join()
    assert child.exitcode == 0
