import csv
import io
import json
import os
import re
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import psutil
import pytest
from conftest import Command
from openapi_spec_validator import validate
from PIL import Image
from scenery import save, scene
from serving import ODD_NAME, Server, make_archive


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return make_archive(tmp_path_factory.mktemp("archive").resolve())


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    return Command(tmp_path_factory.mktemp("served") / "collection")


@pytest.fixture(scope="module")
def server(served, archive):
    with Server(served, archive, "--tiles", "--no-browser") as server:
        server.wait_for_index()
        yield server


def media(server, path):
    return f"/api/media/{server.call('list', items=[str(path)])['files'][0]['content']}"


def pixels(jpeg):
    return np.asarray(Image.open(io.BytesIO(jpeg)), float)


def test_the_document_is_valid_openapi(server):
    validate(server.document)


def test_a_search_answers_as_the_command_line_does(server, served, archive):
    like, unlike = str(archive / "scene1.jpg"), str(archive / ODD_NAME)
    hits = server.call("search", like=[like], unlike=[unlike], k=5)["hits"]
    assert hits == served.hits("--like", like, "--unlike", unlike, "-k", 5)
    table = server.call("search", like=[like], unlike=[unlike], k=5, csv=True).decode()
    assert [row["item"] for row in csv.DictReader(io.StringIO(table))] == [h["item"] for h in hits]


def test_a_search_among_survivors_and_as_geojson(server, archive):
    patch = {"like": [f"{archive}/coast/west.png#xywh=0,0,64,64"], "tiles": True}
    survivors = server.call("search", **patch, keep=7, explain=True)["survivors"]
    assert {h["item"] for h in server.call("search", **patch, among=survivors)["hits"]} == {
        *survivors
    }
    placed = json.loads(server.call("search", **patch, bbox=[0, 0, 90, 90], geojson=True))
    assert {feature["geometry"]["type"] for feature in placed["features"]} == {"Polygon"}


def test_pages_of_the_list_make_up_the_collection(server, archive):
    pages = [server.call("list", order="path", offset=n, limit=7) for n in (0, 7, 14, 21)]
    wanted = sorted(str(p) for p in archive.rglob("*.*") if p.name != "empty.jpg")
    assert [file["path"] for page in pages for file in page["files"]] == wanted
    assert {page["total"] for page in pages} == {len(wanted)} == {server.call("info")["files"]}
    dates = [file["date"] for file in server.call("list")["files"]]
    assert dates == sorted(dates, reverse=True)
    assert server.call("list", kind="video")["total"] == 2
    assert server.call("list", under=[str(archive / "coast")])["total"] == 3
    assert "negative" in server.call("list", 400, offset=-1)["error"]


def test_folders_are_listed_with_their_files(server, archive):
    coast = {"folder": str(archive / "coast"), "files": 3}
    assert server.get("/api/folders") == {"parent": str(archive), "folders": [coast]}
    assert server.get(f"/api/folders?under={archive}/coast")["folders"] == []
    everything = {"folder": f"/{archive.parts[1]}", "files": server.call("info")["files"]}
    assert server.get("/api/folders?under=/")["folders"] == [everything]


def test_a_download_keeps_an_odd_name(server, archive):
    response, _ = server.send("GET", media(server, archive / ODD_NAME) + "/original")
    assert response.headers.get_filename() == ODD_NAME


def test_a_saved_search_is_recalled_without_its_files(cli, archive, tmp_path):
    cli("index", archive / "coast")
    outside = save(tmp_path / "outside.jpg", scene(1))
    hits = cli.hits(outside, "--save", "mine")
    outside.unlink()
    with Server(cli, "--no-browser") as server:
        query = server.call("searches")["searches"][0]["query"]
        for recall in (None, "another"):
            assert "is gone" in server.call("search", 422, **query, recall=recall)["cause"]
        server.call("search", 404, layout=str(outside), recall="mine")
        more = {"unlike": [hits[0]["item"]], "recall": "mine"}
        assert len(server.call("search", **query | more)["hits"]) == len(hits) - 1
        assert server.call("search", **query, recall="mine", save="copy")["hits"] == hits
    assert cli.hits("--resume", "mine") == cli.hits("--resume", "copy") == hits


def test_the_other_commands_answer_as_documented(server, archive):
    north = str(archive / "coast" / "north.tif")
    assert len(server.call("shots", video=str(archive / "unplayable.avi"))["shots"]) == 3
    server.call("search", like=[north], save="coasts")
    assert [saved["name"] for saved in server.call("searches")["searches"]] == ["coasts"]
    copies = [str(archive / "scene0.jpg"), str(archive / "copy.jpg")]
    assert copies in server.call("duplicates")["groups"]
    assert copies[1] in server.call("duplicates", csv=True).decode()

    assert server.call("labellers")["current"] is None
    for name, y in {"water": 0, "land": 192}.items():
        server.call("classes", add=name)
        tiles = [f"{north}#xywh={x},{y},64,64" for x in (0, 64, 128, 192)]
        server.call("mark", **{"items": tiles, "as": name})
    assert server.call("train")["version"] == server.call("labellers")["current"]["version"]
    labels = server.call("label", items=[north])["pictures"][0]["labels"]
    assert labels == [["water"] * 4] * 2 + [["land"] * 4] * 2
    classes = pixels(server.get(media(server, north) + "/labels"))
    assert classes.shape == (4, 4)
    assert (classes == classes[0, 0]).tolist() == [[True] * 4] * 2 + [[False] * 4] * 2
    assert len(server.call("suggest", items=[north], k=2)["tiles"]) == 2


def test_pictures_show_the_part_that_is_asked_for(server, archive):
    url = media(server, archive / "scene3.jpg")
    assert pixels(server.get(f"{url}/thumbnail")).shape == (192, 256, 3)
    assert pixels(server.get(f"{url}/picture?size=80")).shape == (60, 80, 3)
    part = pixels(server.get(f"{url}/picture?xywh=100,40,64,32"))
    assert np.abs(part - scene(3)[40:72, 100:164]).mean() < 4
    for wrong in ("size=0", "size=99999", "xywh=1,2", "xywh=-1,0,9,9", "t=soon", "t=-1"):
        server.get(f"{url}/picture?{wrong}", 400)


def test_video_comes_as_frames_ranges_and_playable_clips(server, archive, tmp_path):
    video = archive / "unplayable.avi"
    url = media(server, video)
    assert np.abs(pixels(server.get(f"{url}/thumbnail?t=5.1")) - scene(51, 192, 128)).mean() < 6
    assert server.get(f"{url}/original") == video.read_bytes()
    assert server.get(f"{url}/original", 206, Range="bytes=10-99") == video.read_bytes()[10:100]

    (tmp_path / "clip.mp4").write_bytes(server.get(f"{url}/clip?t=4&seconds=2"))
    line = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", tmp_path / "clip.mp4"]
    stream = json.loads(subprocess.check_output(line))["streams"][0]
    assert (stream["codec_name"], float(stream["duration"])) == ("h264", pytest.approx(2, abs=0.3))
    server.get(f"{url}/clip?seconds=31", 400)


def test_an_upload_is_an_example(server, archive):
    upload = server.post("/api/uploads?name=../../a.jpg", (archive / "scene4.jpg").read_bytes())
    assert server.call("search", like=[upload["item"]])["hits"][0]["path"].endswith("scene4.jpg")
    assert pixels(server.get(f"/api/media/{upload['id']}/thumbnail")).shape == (192, 256, 3)
    facts = server.get(f"/api/media/{upload['id']}/facts")
    assert (facts["kind"], facts["width"], facts["height"]) == ("picture", *scene(4).shape[1::-1])
    folder = Path(upload["item"]).parent
    assert str(folder) == server.get("/api/status")["uploads"]
    assert folder.stat().st_mode & 0o077 == 0


def test_old_uploads_make_room_unless_a_saved_search_marks_them(server):
    def upload(shade):
        png = io.BytesIO()
        Image.new("L", (16, 16), shade).save(png, "png")
        return Path(server.post("/api/uploads", png.getvalue())["item"])

    marked = upload(255)
    server.call("search", like=[str(marked)], save="white")
    uploads = [upload(shade) for shade in range(66)]
    assert {*marked.parent.iterdir()} == {marked, *uploads[-64:]}
    server.call("searches", delete="white")


def test_an_upload_must_be_a_picture_or_video_sent_as_it_is(server):
    assert server.post("/api/uploads?name=a.jpg", b"words", 422)["error"].startswith("a.jpg")
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    server.post("/api/uploads", b"--x--", 415, **form)


def test_what_is_past_a_limit_is_refused_with_that_limit(server, archive):
    def refusal(path, body, status, **headers):
        return server.post(path, body, status, **headers)["error"]

    # These two bodies never come, so the refusal cannot have waited for them.
    assert "2000 MB" in refusal("/api/uploads", b"", 413, **{"Content-Length": "2000000001"})
    assert "16 MB" in refusal("/api/search", b"", 413, **{"Content-Length": "16000001"})
    assert "64 deep" in refusal("/api/search", '{"like":' + "[" * 100_000, 400)
    like = [str(archive / "scene0.jpg")]
    assert "10,000 items" in server.call("search", 413, like=like * 10_001)["error"]
    assert server.call("search", like=like * 10_000, k=1_000_000)["hits"]
    assert re.search("1,?000,?000", server.call("search", 400, like=like, k=1_000_001)["error"])

    server.get("/api/status", Cookie="a" * 60_000)
    assert "65536 bytes" in server.get("/api/status", 400, Cookie="a" * 66_000)["error"]
    server.get("/api/status", 400, **{f"X-{number}": "1" for number in range(100)})
    server.get("/api/status?" + "a" * 8200, 414)


def test_slow_uploads_run_side_by_side_up_to_a_limit(server, archive):
    picture = (archive / "scene4.jpg").read_bytes()
    folder = Path(server.get("/api/status")["uploads"])
    with ExitStack() as stack:
        for count in range(1, 9):
            server.post("/api/uploads", picture)
            stack.enter_context(server.begin("POST", "/api/uploads", **{"Content-Length": "9"}))
            while len(list(folder.glob(".*"))) < count:
                time.sleep(0.01)
        assert "8 uploads at once" in server.post("/api/uploads", b"", 429)["error"]
    while list(folder.glob(".*")):
        time.sleep(0.01)
    server.post("/api/uploads", picture)


def test_conversions_are_limited(server, archive):
    url = media(server, archive / "unplayable.avi") + "/clip?format=webm"
    with ExitStack() as stack:
        clients = [stack.enter_context(server.begin("GET", url)) for _ in range(40)]
        assert any(client.getresponse().status == 429 for client in reversed(clients))


def test_all_data_needs_the_token(server):
    for path, methods in server.document["paths"].items():
        for method in methods if path != "/api/openapi.json" else ():
            for token in (None, "Bearer " + "0" * len(server.token)):
                response, _ = server.send(method.upper(), path.format(id=1), Authorization=token)
                assert response.status == 401, path
    server.get(f"/api/status?token={server.token}", Authorization=None)
    page, html = server.send("GET", "/", Authorization=None)
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert server.token.encode() not in html


def test_a_post_to_no_route_is_refused_before_its_body_is_read(server):
    for path, status in (("/other", 404), ("/api/a/b", 401), ("/api/", 401)):
        unsent = {"Content-Length": "300000000"}
        assert server.send("POST", path, b"", Authorization=None, **unsent)[0].status == status


def test_foreign_hosts_and_origins_are_refused(server):
    here = f"localhost:{server.port}"
    server.get("/api/status", Host=here, Origin=f"http://{here}")
    for host in ("example.test", f"localhost.example.test:{server.port}", "localhost:1@a.test"):
        server.get("/api/status", 403, Host=host)
    for origin in ("http://example.test", "null", f"http://127.0.0.1:{server.port + 1}"):
        server.post("/api/info", "{}", 403, Origin=origin)


def test_no_request_reads_or_writes_another_path(server, archive, tmp_path):
    private = save(tmp_path / "private.jpg", scene(30))
    known = str(archive / "scene0.jpg")
    uploads = server.get("/api/status")["uploads"]
    names = [private, tmp_path / "absent.jpg", f"file://{private}", f"{private}#xywh=0,0,9,9"]
    names += [f"{known}#t=1/../../..{private}", f"{uploads}/../catalog.sqlite", archive]
    for name in map(str, names):
        for options in ({"like": name}, {"unlike": [{"item": name}]}, {"among": [name]}):
            assert "neither in the collection" in server.call("search", 404, **options)["error"]
        server.call("search", 404, layout=name)
        server.call("label", 404, items=[name])

    out = str(tmp_path / "out.jpg")
    server.call("search", 403, like=[known], sheet=out)
    server.call("search", 403, like=[known], among=str(private))
    server.call("train", 403, images=[str(tmp_path)])
    server.call("labellers", 403, export=out)
    server.call("index", 403, paths=[str(tmp_path)])
    for path in ("/api/forget", "/api/export", "/api/merge", "/api/serve"):
        assert server.send("POST", path, "{}")[0].status == 404
    for path in ("/api/media/..%2Fcatalog.sqlite/original", "/api/media/9999/original", private):
        assert server.send("GET", str(path))[0].status == 404
    assert list(tmp_path.iterdir()) == [private]


def test_no_offered_option_takes_a_path_unchecked(server):
    """Catches a new option that reads a path without declaring so."""
    unchecked = set()
    for methods in server.document["paths"].values():
        forms = methods.get("post", {}).get("requestBody", {}).get("content", {})
        options = forms.get("application/json", {}).get("schema", {}).get("properties", {})
        for name, schema in options.items():
            takes_path = re.match(r"\S*(DIR|FILE|PATH|ITEM|OUT)", schema.get("description", ""))
            if takes_path and not schema["$ref"].endswith("ItemArgument"):
                unchecked.add(name)
    assert unchecked == {"under", "folders"}  # which are only compared with the catalogue's paths


def test_only_recommended_models_can_be_chosen(server, tmp_path):
    assert any(model["reads_text"] for model in server.call("models")["recommended"])
    server.call("index", 403, model=str(tmp_path))
    server.call("models", 400, use=str(tmp_path))
    server.call("index", model="none")
    server.wait_for_index()
    assert server.call("models", use="none")["index"]["unchanged"] > 0


@pytest.mark.parametrize("body", ["{", "[]", '{"k": "many"}', '{"colour": 1}', '{"like": [[1]]}'])
def test_bad_requests_get_a_cause(server, body):
    assert server.post("/api/search", body, 400)["error"]


def test_a_file_that_was_swapped_is_not_served(cli, tmp_path):
    (tmp_path / "photos").mkdir()
    photo = save(tmp_path / "photos" / "a.jpg", scene(1))
    with Server(cli, photo.parent, "--no-browser") as server:
        server.wait_for_index()
        url = media(server, photo)
        photo.unlink()
        photo.symlink_to(save(tmp_path / "private.jpg", scene(2)))
        assert "changed" in server.get(f"{url}/original", 404)["error"]
        server.get(f"{url}/picture", 404)


def test_clients_search_while_tiles_are_indexed(cli, archive):
    cli("index", archive / "coast")
    with Server(cli, archive, "--tiles", "--no-browser") as server, ThreadPoolExecutor(32) as pool:
        like = [str(archive / "coast" / "west.png")]
        answers = pool.map(lambda _: server.call("search", like=like, k=2), range(96))
        assert {len(answer["hits"]) for answer in answers} == {2}
        server.wait_for_index()
        before = server.get("/api/status")["revision"]
        save(added := archive / "added.jpg", scene(40))
        server.call("index")
        server.wait_for_index()
        added.unlink()
        assert server.get("/api/status")["revision"] > before
        assert server.call("list", items=[str(added)])["total"] == 1


def test_the_browser_gets_a_ticket_that_works_once(cli, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.part && mv {opened}.part {opened}\n')
    browser.chmod(0o755)
    with Server(cli, env={**os.environ, "BROWSER": str(browser)}) as server:
        while not opened.exists():
            time.sleep(0.02)
        path = opened.read_text().strip().removeprefix(f"http://127.0.0.1:{server.port}")
        assert server.token not in path
        first, second = (server.send("GET", path, Authorization=None)[0] for _ in range(2))
        assert first.headers["Location"] == f"/?token={server.token}"
        assert "Location" not in second.headers


def test_ctrl_c_waits_for_no_client_or_worker_and_leaves_none(cli, archive):
    cli("index", archive / "unplayable.avi")
    with ExitStack() as stack:
        with Server(cli, archive, "--tiles", "--no-browser") as server:
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            stalled.sendall(b"GET / HTTP/1.1\r\n")
            stack.enter_context(server.begin("POST", "/api/uploads", **{"Content-Length": "9"}))
            clip = media(server, archive / "unplayable.avi") + "/clip?format=webm"
            stack.enter_context(server.begin("GET", clip))
            children = psutil.Process(server.process.pid).children
            while not (workers := [each for each in children() if "worker" in each.name()]):
                time.sleep(0.01)
            for worker in workers:
                worker.suspend()  # as a decoder that hangs
        assert stalled.recv(100) == b""
    assert psutil.wait_procs(workers, timeout=20)[1] == []
    assert cli("index")["skipped"] == [{"path": str(archive / "empty.jpg"), "reason": ANY}]


def test_a_taken_port_or_a_missing_folder_is_an_error(cli, server, tmp_path):
    assert f"port {server.port}" in cli.error("serve", "--no-browser", "--port", server.port)
    assert "absent" in cli.error("serve", "--no-browser", tmp_path / "absent")
