"""No slip of the hand or of the server may cost a painted mark."""

import numpy as np
import pytest
from browsing import button, drag, open_file, visit
from conftest import Command
from playwright.sync_api import expect
from scenery import raster
from serving import Server, ground

pytest_plugins = ["browsing"]

TOP_ROW = (0.1, 0.12), (0.9, 0.12)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """Of one raster of 4 by 4 tiles, whose last holds no data."""
    folder = tmp_path_factory.mktemp("marks").resolve()
    pixels = ground(["wwww", "wwww", "llll", "llll"])
    pixels[192:, 192:] = np.uint8(0)
    coast = raster(folder / "coast.tif", pixels, "-a_nodata", 0)
    with Server(Command(folder / "collection"), coast, "--no-browser") as server:
        server.wait_for_index()
        yield server


@pytest.fixture
def viewer(page, server):
    """Ready to paint water; land is the other class."""
    for each in server.call("classes")["classes"]:
        server.call("classes", delete=each["name"], yes=True)
    for name in ("water", "land"):
        server.call("classes", add=name)
    page.reload()
    visit(page, "Teach")
    viewer = open_file(page, "coast.tif")
    expect(button(viewer, "water 0 tiles")).to_have_attribute("aria-pressed", "true")
    return viewer


def stored(viewer, server):
    """Each class's number of marks, once the page says that all is saved."""
    expect(viewer.get_by_text("Saved", exact=True)).to_be_visible()
    return {each["name"]: each["marks"] for each in server.call("classes")["classes"]}


def test_painting_over_and_erasing_can_be_undone(page, viewer, server):
    drag(page, *TOP_ROW)
    page.keyboard.press("2")
    drag(page, (0.1, 0.12), (0.1, 0.4))
    page.keyboard.press("0")
    drag(page, (0.9, 0.12), (0.9, 0.6))  # over unmarked tiles too
    assert stored(viewer, server) == {"water": 2, "land": 2}
    for _ in range(2):
        page.keyboard.press("Control+z")
    assert stored(viewer, server) == {"water": 4, "land": 0}
    page.keyboard.press("Control+Shift+z")
    assert stored(viewer, server) == {"water": 3, "land": 2}


def test_a_renamed_and_deleted_class_comes_back_whole(page, viewer, server):
    drag(page, *TOP_ROW)
    assert stored(viewer, server) == {"water": 4, "land": 0}
    before = server.call("classes")
    button(viewer, "Rename water").click()
    page.get_by_label("Name", exact=True).fill("sea")
    page.keyboard.press("Enter")
    button(viewer, "Delete sea").click()
    button(page.get_by_role("dialog", name="and its 4 marks"), "Delete").click()
    expect(button(viewer, "Delete sea")).to_be_hidden()
    for _ in range(2):
        button(viewer, "Undo").click()
    assert stored(viewer, server) == {"water": 4, "land": 0}
    after = server.call("classes")
    assert after["marks"] == before["marks"]
    assert before["classes"][0] in after["classes"]


def test_a_tile_without_data_costs_no_other_and_shift_paints_nothing(page, viewer, server):
    drag(page, (0.1, 0.88), (0.9, 0.88))
    assert stored(viewer, server) == {"water": 3, "land": 0}
    page.keyboard.down("Shift")
    drag(page, *TOP_ROW)
    page.keyboard.up("Shift")
    assert stored(viewer, server) == {"water": 3, "land": 0}


@pytest.mark.parametrize("fault", ["no answer", "the disk is full"])
def test_strokes_wait_until_the_server_can_store_them(page, viewer, server, fault):
    def fail(route):
        route.abort() if fault == "no answer" else route.fulfill(status=422, json={"error": fault})

    page.route("**/api/mark", fail)
    drag(page, *TOP_ROW)
    drag(page, (0.1, 0.4))
    expect(viewer.get_by_role("alert")).to_contain_text("2 unsaved edits")
    expect(viewer.get_by_role("alert")).to_contain_text(fault, ignore_case=True)
    with page.expect_event("dialog") as question:
        page.evaluate("setTimeout(() => location.reload())")
    question.value.dismiss()
    page.unroute("**/api/mark")
    assert stored(viewer, server) == {"water": 5, "land": 0}
