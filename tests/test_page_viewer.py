"""The viewer shows the moment or the place that it says, and its keys do what they do elsewhere."""

import json
import re

import numpy as np
import pytest
from browsing import button, cards, drag, expect_overlay, follow_link, open_file, until
from conftest import Command
from PIL import Image
from playwright.sync_api import expect
from scenery import raster, scene, tool
from serving import Server, film, ground

pytest_plugins = ["browsing"]

VIDEO = "document.querySelector('video')"
PLACEMENT = "document.querySelector('.zoom > img').style.transform"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer").resolve()
    film(folder / "plain.webm", "libvpx-vp9", 2)
    tool(
        "ffmpeg",
        "-i",
        folder / "plain.webm",
        "-c",
        "copy",
        "-output_ts_offset",
        10,
        folder / "late.webm",
    )
    sound = ["-f", "lavfi", "-i", "sine=d=6", "-c:a", "ac3"]
    tool(
        "ffmpeg",
        "-i",
        folder / "plain.webm",
        *sound,
        "-vf",
        "scale=1280:720,setsar=1",
        "-c:v",
        "libopenh264",
        folder / "dolby.mp4",
    )
    raster(folder / "map.tif", ground(["wwllllll"] * 2 + ["llllllll"] * 6))
    pages = [Image.fromarray(scene(seed, 200, height)) for seed, height in ((1, 100), (2, 150))]
    pages[0].save(folder / "letter.tif", save_all=True, append_images=pages[1:])
    return folder


@pytest.fixture(scope="module")
def server(browser, files, tmp_path_factory):
    cli = Command(tmp_path_factory.mktemp("served") / "collection")
    with Server(cli, files, "--tiles", "--no-browser") as server:
        server.wait_for_index()
        yield server


def watch(page, path, seconds):
    follow_link(page, open=f"{path}#t={seconds}")
    until(page, f"{VIDEO}?.played.length > 0")


def test_a_video_that_starts_late_plays_and_is_searched_at_the_right_moment(page, files):
    watch(page, files / "late.webm", 2.2)
    page.keyboard.press("Space")
    until(page, f"{VIDEO}.paused")
    page.evaluate(f"{VIDEO}.currentTime = 3")
    until(page, f"!{VIDEO}.seeking")
    shown = page.evaluate(f"""() => {{
        const context = new OffscreenCanvas(192, 128).getContext("2d");
        context.drawImage({VIDEO}, 0, 0, 192, 128);
        return [...context.getImageData(0, 0, 192, 128).data];
    }}""")
    pixels = np.reshape(shown, (128, 192, 4))[..., :3]
    assert np.argmin([abs(pixels - scene(seed, 192, 128)).mean() for seed in (50, 51, 52)]) == 1
    button(page, "Search this frame").click()
    expect(page.get_by_title("late.webm at 0:03", exact=True)).to_be_visible()
    expect(cards(page).first).to_have_accessible_name(re.compile("#t=[23]"))


def test_space_pauses_wherever_the_focus_is(page, files):
    watch(page, files / "plain.webm", 0)
    page.get_by_role("heading", name="plain.webm").click()
    for state in ("", "!"):
        page.keyboard.press("Space")
        until(page, f"{state}{VIDEO}.paused && !{VIDEO}.ended")


def test_sound_that_the_browser_lacks_is_converted(page, files):
    watch(page, files / "dolby.mp4", 1)
    until(page, f"{VIDEO}.webkitAudioDecodedByteCount > 0")


def test_a_stretch_that_fails_is_tried_again_and_a_stalled_one_cancelled(page, files):
    page.route("**/clip?*", lambda route: None)
    follow_link(page, open=files / "late.webm")
    button(page, "Cancel").click()
    page.route("**/clip?*", lambda route: route.abort())
    button(page, "Try again").click()
    expect(page.get_by_text("This video could not be played")).to_be_visible()
    page.unroute("**/clip?*")
    button(page, "Try again").click()
    until(page, f"{VIDEO}?.played.length > 0")


def test_video_hits_are_judged_in_turn_and_a_clip_holds_its_hit(page, files):
    query = {"like": [f"{files / 'plain.webm'}#t=5"], "kind": "video", "name": "dolby"}
    follow_link(page, query=json.dumps(query))
    cards(page).first.click()
    with page.expect_download() as download:
        button(page, "Download this clip").click()
    frame = tool(
        "ffmpeg",
        "-i",
        download.value.path(),
        "-frames:v",
        1,
        "-pix_fmt",
        "rgb24",
        "-f",
        "rawvideo",
        "-",
    )
    small = Image.frombytes("RGB", (1280, 720), frame).resize((192, 128))
    assert abs(np.asarray(small, float) - scene(52, 192, 128)).mean() < 8

    viewer = page.get_by_role("dialog")
    for rank in (2, 3):
        button(viewer, "Less like this").click()
        expect(viewer.get_by_role("heading", name=f"Hit {rank}")).to_be_visible()
        expect(button(viewer, "Download this clip")).to_be_enabled()
    button(viewer, "Previous").click()
    expect(button(viewer, "Less like this")).to_have_attribute("aria-pressed", "true")


def test_the_strip_shows_a_key_frame_late_in_a_long_shot(page, files):
    shot = {"start": 0, "end": 6, "keyframes": [tenth / 10 for tenth in range(60)]}
    page.route("**/api/shots", lambda route: route.fulfill(json={"shots": [shot]}))
    watch(page, files / "plain.webm", 5.5)
    expect(page.locator(".strip button[aria-current=true]")).to_be_in_viewport()
    expect(page.locator(".strip button").first).not_to_be_in_viewport()


def test_keys_zoom_and_pan_a_raster(page):
    viewer = open_file(page, "map.tif")
    expect(page.locator(".zoom")).to_have_attribute("aria-busy", "false")

    def placement():
        return [float(part) for part in page.evaluate(PLACEMENT)[7:-1].split(",")]

    home = placement()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("+")
    until(page, f"new DOMMatrix({PLACEMENT}).a > {1.599 * home[0]}")
    zoomed = placement()
    page.keyboard.press("ArrowDown")
    until(page, f"new DOMMatrix({PLACEMENT}).f < {zoomed[5] - 100}")
    expect(viewer.get_by_role("heading").first).to_have_text("map.tif")


def test_a_box_on_a_raster_shows_its_hits_in_place(page):
    follow_link(page, query=json.dumps({"kind": "picture"}))
    viewer = open_file(page, "map.tif")
    button(viewer, "Search a patch").click()
    page.locator(".zoom").evaluate("zoom => zoom.dataset.kept = 'yes'")
    drag(page, (0.005, 0.005), (0.12, 0.12))
    expect(viewer.get_by_role("status")).to_contain_text(re.compile(r"6\d of the best"))
    expect(page.locator(".zoom")).to_have_attribute("data-kept", "yes")

    box = page.locator(".zoom").bounding_box()
    side = min(box["width"], box["height"])

    def right_edge(column, row):
        left, top = (box["width"] - side) / 2, (box["height"] - side) / 2
        return (left + side * (column + 1) / 8) / box["width"], (
            top + side * (row + 0.5) / 8
        ) / box["height"]

    expect_overlay(page, *right_edge(1, 1), "a == 255 && g > 200")  # water, like the box
    expect_overlay(page, *right_edge(5, 6), "a < 230")
    button(viewer, "See all hits").click()
    expect(cards(page).first).to_have_accessible_name(re.compile("map.tif#xywh=(0|64),(0|64),"))
    cards(page).first.click()
    page.keyboard.press("Escape")
    expect(cards(page).first).to_be_focused()


def test_each_page_of_a_file_is_shown_and_searched(page):
    viewer = open_file(page, "letter.tif")
    button(viewer, "Go to page 2").click()
    expect(viewer).to_contain_text("200 \N{MULTIPLICATION SIGN} 150")
    button(viewer, "Find similar").click()
    expect(page.get_by_title("letter.tif, page 2", exact=True)).to_be_visible()
    expect(cards(page).first).to_be_visible()
