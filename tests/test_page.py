"""Walks through the page in a real browser."""

import re
from pathlib import Path

import pytest
from browsing import (
    button,
    cards,
    drag,
    expect_hits,
    expect_overlay,
    open_file,
    save_search,
    search_words,
    until,
    visit,
)
from conftest import Command
from playwright.sync_api import expect
from scenery import save, scene, tool
from serving import ODD_NAME, Server, make_archive

pytest_plugins = ["browsing"]


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return make_archive(tmp_path_factory.mktemp("archive").resolve())


@pytest.fixture(scope="module")
def server(browser, archive, tmp_path_factory):
    cli = Command(tmp_path_factory.mktemp("served") / "collection")
    with Server(cli, archive, "--tiles", "--no-browser") as server:
        server.wait_for_index()
        yield server


def test_feedback_undo_back_and_save(page, server, archive):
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

    save_search(page, "<b>mine</b>")
    visit(page, "Saved")
    page.get_by_role("link", name="<b>mine</b>").click()
    expect_hits(page, third)


def test_a_saved_search_outlives_its_example(page, server, tmp_path):
    page.locator("input[type=file]").set_input_files(save(tmp_path / "a.png", scene(8)))
    save_search(page, "orphan")
    for upload in Path(server.get("/api/status")["uploads"]).iterdir():
        upload.unlink()

    visit(page, "Saved")
    page.get_by_role("link", name="orphan").click()
    expect(cards(page).first).to_have_accessible_name("scene8.jpg")
    cards(page).first.press("y")
    button(page, "Save").click()
    button(page, "Replace").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    saved = {each["name"]: each["query"] for each in server.call("searches")["searches"]}
    assert len(saved["orphan"]["like"]) == 2


def test_hits_are_judged_one_after_another_in_the_viewer(page, server, archive):
    like = [str(archive / "scene3.jpg")]
    first, second = server.call("search", like=like, k=2)["hits"]
    button(page, "scene3.jpg").click()
    expect_hits(page, [first])
    cards(page).first.click()
    button(page.get_by_role("dialog"), "Less like this").click()
    expect(page.get_by_role("dialog")).to_contain_text(Path(second["path"]).name)
    page.keyboard.press("Escape")
    expect_hits(page, server.call("search", like=like, unlike=[first["item"]], k=3)["hits"])


def test_a_folder_is_a_filter_that_shows_and_can_be_dropped(page):
    page.get_by_role("group", name="Folders").get_by_role("link", name="coast 3").click()
    expect(cards(page)).to_have_count(3)
    visit(page, "Duplicates")
    expect(page.get_by_text("No duplicates")).to_be_visible()
    button(page, "In coast").click()
    expect(page.locator(".group", has_text="copy.jpg")).to_be_visible()


def test_a_name_finds_a_file_whose_like_has_any_name(page):
    search_words(page, "Scene10")
    expect(cards(page)).to_have_count(1)
    button(page, "scene10.jpg").click()
    expect(cards(page).nth(5)).to_be_visible()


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
    page.get_by_title("Your example", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("320 \N{MULTIPLICATION SIGN} 240")
    expect(page.locator(".zoom")).to_have_attribute("aria-busy", "false")
    page.keyboard.press("Escape")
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
    assert page.evaluate(f"{video}.currentTime") >= start

    page.evaluate(f"{video}.pause()")
    button(page, "Search this frame").click()
    twin = {"playable.webm": "unplayable.avi", "unplayable.avi": "playable.webm"}[name]
    expect(cards(page).first).to_have_accessible_name(re.compile(f"^{twin}#t="))


@pytest.mark.parametrize("has_h264", [True, False])
def test_converted_video_is_one_unbroken_stream(page, cli, tmp_path, has_h264):
    """Its sound ends early, which must not hold the picture up."""
    video = tmp_path / "long.avi"
    sources = ["-f", "lavfi", "-i", "testsrc=s=96x64:d=11", "-f", "lavfi", "-i", "sine=d=4"]
    tool("ffmpeg", *sources, "-c:v", "mpeg4", "-c:a", "ac3", video)
    if not has_h264:
        page.add_init_script("MediaSource.isTypeSupported = () => false")
    with Server(cli, video, "--no-browser") as server:
        server.wait_for_index()
        page.goto(f"{server.url}#open={video}%23t=1.5")
        buffered = "document.querySelector('video')?.buffered"
        until(page, f"{buffered}?.length == 1 && {buffered}.end(0) > 10.9")
        assert page.evaluate(f"{buffered}.start(0)") == pytest.approx(1.5, abs=0.1)
        page.evaluate("document.querySelector('video').currentTime = 0")
        until(page, f"{buffered}.length == 1 && {buffered}.start(0) < 0.1")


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
    with page.expect_download() as download:
        button(viewer, "Labels as GeoTIFF").click()
    assert download.value.suggested_filename == "north.labels.tif"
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
    save_search(page, "shore")
    visit(page, "Saved")
    page.get_by_role("link", name="shore").click()
    expect(page.get_by_label("Row 2, column 2: <i>land")).to_be_visible()
    expect(cards(page).first).to_have_accessible_name("west.png")
    button(page, "Clear").click()
    page.get_by_role("slider", name="water").fill("95")
    expect_hits(page, server.call("search", shares={"water": 95}, k=3)["hits"])

    visit(page, "Search")
    button(page, "Clear").click()
    shots = open_file(page, "playable.webm").get_by_role("list", name="Shots")
    expect(shots.locator(".shares")).to_have_count(3)


def test_duplicates_skipped_files_and_odd_names(page):
    expect(open_file(page, ODD_NAME).get_by_role("heading").first).to_have_text(ODD_NAME)
    expect(page.locator(".zoom")).to_have_attribute("aria-busy", "false")
    button(page, "Close").click()
    visit(page, "Duplicates")
    expect(page.locator(".group", has_text="copy.jpg")).to_contain_text(
        re.compile("^Best[^.]*scene0.jpg")
    )
    visit(page, "Collection")
    expect(page.get_by_role("region", name="Skipped files")).to_contain_text("empty.jpg")


def test_an_empty_collection_and_a_missing_token_are_explained(page, cli):
    with Server(cli, "--no-browser") as empty:
        page.goto(f"http://127.0.0.1:{empty.port}/")
        expect(page.get_by_text("This page needs its token")).to_be_visible()
        page.goto(empty.url)
        expect(page.get_by_text("quadrat serve ~/Pictures")).to_be_visible()
    expect(page.get_by_text("quadrat is not answering")).to_be_visible()
