"""Words on the page: fetching a model, hits that improve as it reads, joining other searches."""

import os
import shutil

import numpy as np
import pytest
from browsing import button, cards, expect_hits, likes, search_words
from mock_hub import Hub
from playwright.sync_api import expect
from scenery import save, scene
from serving import Server
from toy_models import COLOURS, Toy

pytest_plugins = ["browsing"]


@pytest.fixture
def offered(cli):
    return next(model for model in cli("models")["recommended"] if model["reads_text"])


@pytest.fixture
def hub(tmp_path, offered):
    Toy("clip").save(tmp_path / "toy")
    with Hub() as hub:
        hub.publish(offered["name"], tmp_path / "toy")
        yield hub


@pytest.fixture
def photos(tmp_path):
    (folder := tmp_path.resolve() / "photos").mkdir()
    for seed, (name, tint) in enumerate(zip(COLOURS, np.eye(3), strict=True)):
        save(folder / f"{name}.png", (scene(seed) * 0.3 + 170 * tint).astype(np.uint8))
    return folder


@pytest.fixture
def server(browser, cli, photos, hub, tmp_path):
    models = {"HF_ENDPOINT": hub.url, "QUADRAT_MODELS": str(tmp_path / "models")}
    with Server(cli, photos, "--no-browser", env={"PATH": os.environ["PATH"], **models}) as server:
        server.wait_for_index()
        yield server


def get_model(page, offered):
    button(page, f"Get {offered['megabytes'] / 1000:.1f} GB").click()


def accept_model(page, offered):
    search_words(page, "green")
    button(page, "Search by what they show").click()
    get_model(page, offered)


def test_the_first_visit_offers_a_model_for_one_click(page, server, hub):
    offer = page.get_by_role("complementary", name="Search by meaning")
    expect(offer).to_contain_text("a download of 1.5 GB and under a minute")
    assert not hub.requests
    with page.expect_response("**/api/index"):
        button(offer, "Add the model").click()
    expect(offer).to_be_hidden()
    server.wait_for_index()
    assert server.call("search", text=["green"])["hits"][0]["path"].endswith("green.png")


def test_words_wait_for_the_model_that_is_on_its_way(page, hub):
    hub.on_the_way = lambda path, body: body[:100] if path.endswith(".onnx") else body
    hub.is_flowing.clear()
    button(page, "Add the model").click()
    expect(page.get_by_text("Downloading")).to_be_visible()
    search_words(page, "the harbour")
    expect(page.get_by_text("Getting ready to search by words")).to_be_visible()
    hub.on_the_way = lambda _path, body: body
    hub.is_flowing.set()
    expect(cards(page)).to_have_count(3)


def test_a_declined_model_is_not_offered_again(page, server, hub):
    button(page, "No thanks").click()
    expect(button(page, "Add the model")).to_be_hidden()
    assert (server.call("models")["offer"], hub.requests) == (False, [])


def test_words_find_pictures_and_join_an_example_only_when_asked(page, server, offered, photos):
    accept_model(page, offered)
    expect(page.get_by_role("heading", name="3 hits")).to_be_visible()
    expect(cards(page).first).to_have_accessible_name("green.png")

    button(page, "Clear").click()
    button(page, "red.png").click()
    search_words(page, "blue")
    expect(cards(page).first).to_have_accessible_name("blue.png")
    expect(cards(page)).to_have_count(3)
    expect(likes(page)).to_have_count(0)
    button(page, "Combine both").click()
    expect(likes(page)).to_have_count(1)
    expect(cards(page)).to_have_count(2)
    expect_hits(page, server.call("search", text=["blue"], like=[str(photos / "red.png")])["hits"])


def test_a_stalled_download_is_stopped_and_a_failed_one_tried_again(page, hub, offered):
    hub.on_the_way = lambda path, body: body[:100] if path.endswith(".onnx") else body
    hub.is_flowing.clear()
    accept_model(page, offered)
    expect(page.locator(".notice")).to_contain_text("Downloading")
    button(page, "Stop indexing").click()
    button(page, "Choose a model").click()

    hub.on_the_way = lambda _path, body: body
    hub.fault = lambda handler, _request: handler.answer(403)
    get_model(page, offered)
    expect(page.get_by_role("alert")).to_contain_text("Indexing stopped")
    hub.fault = None
    button(page, "Try again").click()
    expect(cards(page).first).to_have_accessible_name("green.png")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_model_whose_files_are_lost_is_offered_again(page, server, offered, tmp_path):
    accept_model(page, offered)
    expect(page.get_by_role("heading", name="3 hits")).to_be_visible()
    server.wait_for_index()
    shutil.rmtree(tmp_path / "models")
    page.reload()
    button(page, "Choose a model").click()
    get_model(page, offered)
    expect(cards(page).first).to_have_accessible_name("green.png")


def test_indexing_that_stops_for_a_lost_model_offers_to_fetch_it(page, server, offered):
    models = server.call("models")
    models["current"] = {"name": offered["name"], "reads_text": True, "present": False}
    stopped = server.get("/api/status") | {"error": "`quadrat index` mends this"}
    page.route("**/api/models", lambda route: route.fulfill(json=models))
    page.route("**/api/status", lambda route: route.fulfill(json=stopped))
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("are gone")
    with page.expect_request("**/api/index") as asked:
        button(page, "Get it again").click()
    assert asked.value.post_data_json == {"model": offered["name"]}


def test_hits_improve_while_files_are_read(page, server):
    """A toy model reads too fast to be watched, so the progress is made up."""
    status, read = server.get("/api/status"), [0]

    def search(route):
        hits = server.call("search", **route.request.post_data_json)["hits"][: read[0]]
        analyses = [{"name": "model", "done": read[0], "failed": 0, "total": 3}]
        unread = {"analyses": analyses, "unreached": 3 - read[0], "warnings": []}
        route.fulfill(json={"hits": hits, **unread})

    page.route("**/api/search", search)
    page.route(
        "**/api/status", lambda r: r.fulfill(json=status | {"indexing": True, "done": read[0]})
    )
    button(page, "red.png").click()
    expect(page.get_by_text("No hits yet")).to_be_visible()
    for read[0] in (1, 2):
        progress = f"The hits improve as files are read. The model: {read[0]} of 3 files."
        expect(page.get_by_text(progress)).to_be_visible()
        expect(cards(page)).to_have_count(read[0])
