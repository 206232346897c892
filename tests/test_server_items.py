"""Over HTTP an item follows its content, and labels are stored without being asked for."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from scenery import album, save
from serving import Server, film, ground


@pytest.fixture
def photos(tmp_path):
    return album(tmp_path.resolve() / "photos", 4)


@pytest.fixture
def server(cli, photos):
    with Server(cli, photos, "--no-browser") as server:
        server.wait_for_index()
        yield server


def named(server, path, fragment=""):
    (file,) = server.call("list", items=[str(path)])["files"]
    return {"item": file["item"] + fragment, "hash": file["hash"]}


def test_an_item_with_a_hash_follows_its_file(server, cli, photos):
    whole, tile = (named(server, photos / "1.jpg", part) for part in ("", "#xywh=0,0,64,64"))
    hits = server.call("search", like=[whole])["hits"]
    (photos / "1.jpg").rename(photos / "moved.jpg")
    cli("index")
    assert server.call("search", like=[whole])["hits"] == hits
    (made,) = server.call("mark", items=[tile], **{"as": "sky"})["marks"]
    assert made["item"] == f"{photos}/moved.jpg#xywh=0,0,64,64"

    (photos / "moved.jpg").unlink()
    cli("index")
    server.call("mark", 404, items=[made["item"]], **{"as": "sky"})
    assert server.call("mark", items=[made["item"]], remove=True)["removed"] == [made]


def test_a_hash_is_no_way_to_a_file_outside_the_collection(server, cli, photos, tmp_path):
    stays, leaves = (named(server, photos / name) for name in ("1.jpg", "2.jpg"))
    outside = shutil.move(photos / "2.jpg", tmp_path / "2.jpg")
    cli("index")
    answer = server.call("search", like=[stays, leaves | {"item": str(outside)}])
    assert answer["hits"] == server.call("search", like=[stays])["hits"]
    assert "2.jpg" in answer["warnings"][0]


def test_serving_a_shard_removes_no_file_unasked(cli, photos):
    cli("index", photos)
    for consent, is_kept in (([], True), (["--yes"], False)):
        with Server(cli, "--shard", "1/1000", *consent, "--no-browser") as server:
            while (status := server.get("/api/status"))["indexing"]:
                time.sleep(0.05)
            assert ("--yes" in status["error"]) == is_kept
        assert (cli("info")["files"] == 4) == is_kept


def test_labels_are_stored_after_training(server, cli, photos):
    shore = save(photos / "shore.png", ground(["wwww"] * 2 + ["llll"] * 2))
    film(photos / "film.avi", "mpeg4", 1)  # `train` leaves a video for later
    cli("index")
    for name, y in {"water": 0, "land": 128}.items():
        server.call("mark", items=[f"{shore}#xywh=0,{y},256,128"], **{"as": name})
    server.call("train")
    while server.get("/api/status")["labelling"]:
        time.sleep(0.05)
    with closing(sqlite3.connect(cli.collection / "catalog.sqlite")) as catalogue:
        assert catalogue.execute("SELECT count(DISTINCT content) FROM layouts").fetchone() == (6,)
