"""Walks through the page in a real browser."""

import csv
import os
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from conftest import Command
from playwright.sync_api import expect, sync_playwright
from scenery import save, scene
from serving import ODD_NAME, Server, make_archive
from toy_models import COLOURS, Toy

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("the page was NOT tested: there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return make_archive(tmp_path_factory.mktemp("archive").resolve())


@pytest.fixture(scope="module")
def server(browser, archive, tmp_path_factory):
    cli = Command(tmp_path_factory.mktemp("served") / "collection")
    with Server(cli, archive, "--tiles", "--no-browser") as server:
        server.wait_for_index()
        yield server


@pytest.fixture
def page(browser, server):
    """Fails the test on a script's error, a breach of the security policy or an outside request."""
    page = browser.new_page(viewport={"width": 1300, "height": 950}, reduced_motion="reduce")
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    page.goto(server.url)
    yield page
    page.close()
    assert faults == []


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def visit(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def cards(page):
    return page.locator(".card > button")


def open_file(page, name):
    button(page, name).press("o")
    return page.get_by_role("dialog", name="Viewer")


def expect_hits(page, hits):
    """The grid starts with these hits of the API."""
    for rank, hit in enumerate(hits):
        expect(cards(page).nth(rank)).to_have_accessible_name(hit["item"].split("/")[-1])


def drag(page, *points):
    """Drags over the viewer's square picture, between fractions of its side."""
    expect(page.locator(".zoom")).to_have_attribute("aria-busy", "false")
    box = page.locator(".zoom").bounding_box()
    side = min(box["width"], box["height"])
    for number, (x, y) in enumerate(points):
        left, top = box["x"] + (box["width"] - side) / 2, box["y"] + (box["height"] - side) / 2
        page.mouse.move(left + x * side, top + y * side)
        if number == 0:
            page.mouse.down()
    page.mouse.up()


def expect_overlay(page, x, y, test):
    """Waits until the [r, g, b, a] drawn at fractions of the viewer pass a test in JavaScript."""
    script = f"""() => {{
        const canvas = document.querySelector(".overlay");
        const at = [{x} * canvas.width, {y} * canvas.height, 1, 1];
        const [r, g, b, a] = canvas.getContext("2d").getImageData(...at).data;
        return {test};
    }}"""
    until(page, script)


def until(page, script):
    """Playwright's own wait needs eval, which the page forbids."""
    for _ in range(600):
        if page.evaluate(script):
            return
        page.wait_for_timeout(50)
    pytest.fail(f"never true: {script}")


def test_feedback_undo_back_save_and_export(page, server, archive):
    assert "token" not in page.url
    button(page, "scene1.jpg").click()
    like = [str(archive / "scene1.jpg")]
    first = server.call("search", like=like, k=4)["hits"]
    expect_hits(page, first)

    cards(page).first.hover()
    button(page, "Less like this").first.click()
    marks = {"like": like, "unlike": [first[0]["item"]]}
    second = server.call("search", **marks, k=4)["hits"]
    expect_hits(page, second)
    cards(page).first.press("ArrowRight")
    expect(cards(page).nth(1)).to_be_focused()
    page.keyboard.press("y")
    third = server.call("search", **marks | {"like": [*like, second[1]["item"]]}, k=4)["hits"]
    expect_hits(page, third)
    page.keyboard.press("Control+z")
    expect_hits(page, second)
    page.go_back()
    page.reload()
    expect_hits(page, third)

    with page.expect_download() as download:
        page.get_by_label("Export").select_option("CSV")
    assert next(csv.DictReader(download.value.path().open()))["item"] == third[0]["item"]
    button(page, "Save").click()
    page.get_by_label("Name").fill("<b>mine</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved as")).to_be_visible()
    visit(page, "Saved")
    page.get_by_role("link", name="<b>mine</b>").click()
    expect_hits(page, third)


def test_filters_weights_and_layers(page, server, archive):
    button(page, "Options").click()
    page.get_by_label("Kind").select_option("Videos")
    expect(cards(page)).to_have_count(2)
    page.get_by_label("Kind").select_option("Pictures")
    button(page, "scene2.jpg").click()
    page.get_by_role("slider", name="colour").fill("0")
    options = {"like": [str(archive / "scene2.jpg")], "kind": "picture", "weight": {"colour": 0}}
    expect_hits(page, server.call("search", **options, k=6)["hits"])
    page.get_by_label("It passes on").fill("3")
    page.keyboard.press("Enter")
    button(page, "Search among the 3 survivors").click()
    expect(page.get_by_label("Only the earlier survivors")).to_be_checked()
    expect(cards(page)).to_have_count(3)


def test_examples_are_uploaded_dropped_and_pasted(page, archive, tmp_path):
    page.locator("input[type=file]").set_input_files(save(tmp_path / "a.png", scene(5)))
    expect(cards(page).first).to_have_accessible_name("scene5.jpg")
    hand_over = """([event, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], "b.jpg"));
        dispatchEvent(event === "drop" ? new DragEvent(event, {dataTransfer: data})
                                       : new ClipboardEvent(event, {clipboardData: data}));
    }"""
    for event, name in {"drop": "scene6.jpg", "paste": "scene7.jpg"}.items():
        page.evaluate(hand_over, [event, list((archive / name).read_bytes())])
        expect(cards(page).first).to_have_accessible_name(name)
    page.evaluate(hand_over, ["drop", list(b"no picture")])
    expect(page.get_by_role("alert")).to_contain_text("b.jpg")


def test_a_box_finds_patches_and_the_viewer_draws_them(page):
    button(open_file(page, "north.tif"), "Search a patch").click()
    drag(page, (0.1, 0.1), (0.35, 0.35))
    expect(cards(page).first).to_have_accessible_name(re.compile("(north|west|lake).*#xywh="))
    cards(page).first.click()
    button(page, "Zoom in").click()
    drawn = """() => {
        const canvas = document.querySelector(".overlay");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.some(Boolean);
    }"""
    until(page, drawn)
    page.keyboard.press("Escape")
    expect(cards(page).first).to_be_focused()


def test_zooming_into_a_large_picture_fetches_finer_tiles(page):
    open_file(page, "wide.jpg")
    expect(page.locator(".zoom")).to_have_attribute("aria-busy", "false")
    with page.expect_response(re.compile("xywh=1024%2C0%2C1024%2C480&size=1024")) as finest:
        for _ in range(3):
            button(page, "Zoom in").click()
    assert finest.value.ok


@pytest.mark.parametrize(
    ("name", "start", "source"), [("playable.webm", 4, "http:"), ("unplayable.avi", 8, "blob:")]
)
def test_video_plays_from_a_moment_and_a_frame_is_a_query(page, archive, name, start, source):
    page.goto(f"{page.url}#open={archive / name}%23t={start}")
    shots = page.get_by_role("list", name="Shots").get_by_role("listitem")
    expect(shots).to_have_count(3)
    video = "document.querySelector('video')"
    until(page, f"{video}.src.startsWith('{source}') && {video}.played.length > 0")
    expect(shots.nth(2)).to_have_attribute("aria-current", "true")
    assert page.evaluate(f"{video}.played.start(0)") == (start if source == "http:" else 0)

    page.evaluate(f"{video}.pause()")
    button(page, "Search this frame").click()
    twin = {"playable.webm": "unplayable.avi", "unplayable.avi": "playable.webm"}[name]
    expect(cards(page).first).to_have_accessible_name(re.compile(f"^{twin}#t="))


def test_teach_correct_and_compose(page, server):
    visit(page, "Teach")
    viewer = open_file(page, "north.tif")
    for name, y in {"water": 0.12, "<i>land": 0.88}.items():
        viewer.get_by_label("New class").fill(name)
        page.keyboard.press("Enter")
        expect(button(viewer, f"{name} 0 tiles")).to_have_attribute("aria-pressed", "true")
        drag(page, (0.1, y), (0.9, y))
        expect(button(viewer, f"{name} 4 tiles")).to_be_visible()
    viewer.get_by_label("Colour of water").fill("#0000ff")
    button(viewer, "Train").click()
    expect(viewer.get_by_role("img", name=re.compile("50% water"))).to_be_visible()
    expect_overlay(page, 0.4, 0.4, "b > 250 && r < 5 && a > 0")
    button(viewer, "Eraser").click()
    drag(page, (0.1, 0.1))
    expect(button(viewer, "water 3 tiles")).to_be_visible()
    page.keyboard.press("Escape")

    button(page, "Least sure tiles").click()
    page.get_by_role("group", name="Tile").first.get_by_role("button", name="water").click()
    expect(button(page, "water 4 tiles")).to_be_visible()

    visit(page, "Compose")
    page.get_by_label("Cells").select_option("2")
    for name, column in {"water": 1, "<i>land": 2}.items():
        button(page, name).click()
        for row in (1, 2):
            page.get_by_label(f"Row {row}, column {column}").click()
    expect_hits(page, server.call("search", grid=[["water", "<i>land"]] * 2, k=3)["hits"])
    expect(cards(page).first).to_have_accessible_name("west.png")
    page.get_by_role("slider", name="water").fill("95")
    expect_hits(page, server.call("search", shares={"water": 95}, k=3)["hits"])

    visit(page, "Search")
    shots = open_file(page, "playable.webm").get_by_role("list", name="Shots")
    expect(shots.locator(".shares")).to_have_count(3)


def test_duplicates_skipped_files_and_odd_names(page):
    expect(open_file(page, ODD_NAME).get_by_role("heading").first).to_have_text(ODD_NAME)
    expect(page.locator(".zoom")).to_have_attribute("aria-busy", "false")
    button(page, "Close").click()
    visit(page, "Duplicates")
    expect(page.locator(".group", has_text="copy.jpg")).to_contain_text("Bestscene0.jpg")
    visit(page, "Collection")
    expect(page.get_by_role("region", name="Skipped files")).to_contain_text("empty.jpg")


def test_one_click_fetches_a_model_and_words_then_find_pictures(page, cli, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for seed, (name, tint) in enumerate(zip(COLOURS, np.eye(3), strict=True)):
        save(photos / f"{name}.png", (scene(seed) * 0.3 + 170 * tint).astype(np.uint8))
    offered = next(model for model in cli("models")["recommended"] if model["reads_text"])
    Toy("clip").save(tmp_path / "hub" / offered["name"] / "resolve" / "main")
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        environment = {
            "PATH": os.environ["PATH"],
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "QUADRAT_MODELS": str(tmp_path / "models"),
        }
        with Server(cli, photos, "--no-browser", env=environment) as server:
            server.wait_for_index()
            page.goto(server.url)
            page.get_by_role("searchbox").fill("green")
            page.keyboard.press("Enter")
            with page.expect_response("**/api/index"):
                button(page, f"Get {offered['megabytes']} MB").click()
            server.wait_for_index()
            page.get_by_role("searchbox").press("Enter")
            expect(page.get_by_role("heading", name="3 hits")).to_be_visible()
            expect(cards(page).first).to_have_accessible_name("green.png")
        hub.shutdown()


def test_a_long_list_scrolls_to_its_end_on_a_narrow_screen(page, server):
    """The list's answers are made up: indexing so many files is a benchmark's job."""
    sample, total = server.call("list", kind="picture")["files"][0], 100_000

    def answer(route):
        asked = route.request.post_data_json
        numbers = range(total)[asked["offset"] :][: asked["limit"]]
        files = [sample | {"item": f"/{number}.jpg"} for number in numbers]
        route.fulfill(json={"total": total, "files": files})

    page.route("**/api/list", answer)
    page.set_viewport_size({"width": 360, "height": 700})
    page.reload()
    button(page, "0.jpg").press("End")
    expect(button(page, "99999.jpg")).to_be_focused()
    expect(button(page, "99999.jpg")).to_be_in_viewport()
    assert cards(page).count() < 40
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_empty_collection_and_a_missing_token_are_explained(page, cli):
    with Server(cli, "--no-browser") as empty:
        page.goto(f"http://127.0.0.1:{empty.port}/")
        expect(page.get_by_text("This page needs its token")).to_be_visible()
        page.goto(empty.url)
        expect(page.get_by_text("quadrat serve ~/Pictures")).to_be_visible()
    expect(page.get_by_text("quadrat is not answering")).to_be_visible()
