"""The page never loses the user's place: the search, its steps, and how far a list is scrolled."""

import csv

import pytest
from browsing import (
    answer_name,
    button,
    cards,
    expect_hits,
    like_first_hit,
    likes,
    save_search,
    visit,
)
from conftest import Command
from playwright.sync_api import expect
from scenery import album
from serving import Server

pytest_plugins = ["browsing"]


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = album(tmp_path_factory.mktemp("place").resolve() / "photos", 10)
    album(folder / "trips" / "alps", 3, first_seed=20)
    return folder


@pytest.fixture(scope="module")
def server(browser, photos):
    with Server(Command(photos.with_name("collection")), photos, "--no-browser") as server:
        server.wait_for_index()
        yield server


@pytest.fixture
def marked(page):
    """A search by 1.jpg, with three more likes."""
    button(page, "1.jpg").click()
    for _ in range(3):
        like_first_hit(page)
    return page


@pytest.fixture
def endless(page, server):
    """The list's answers are made up: indexing so many files is a benchmark's job."""
    sample, total = server.call("list")["files"][0], 100_000

    def answer(route):
        asked = route.request.post_data_json
        if "items" in asked:
            return route.fulfill(json={"total": 1, "files": [sample]})
        numbers = range(total)[asked["offset"] :][: asked["limit"]]
        files = [sample | {"item": f"/{asked['order']}{number}.jpg"} for number in numbers]
        return route.fulfill(json={"total": total, "files": files})

    page.route("**/api/list", answer)
    page.reload()
    return page


def saved_likes(server, name):
    searches = server.call("searches")["searches"]
    return len(next(each for each in searches if each["name"] == name)["query"]["like"])


def test_undo_steps_back_from_what_is_on_screen(page, marked):
    page.go_back()
    page.go_back()
    expect(likes(page)).to_have_count(2)
    page.reload()
    button(page, "Undo").click()
    expect(likes(page)).to_have_count(1)
    expect(button(page, "Undo")).to_be_disabled()


def test_a_search_outlasts_a_visit_and_a_saved_one_has_nothing_to_undo(page, marked):
    save_search(page, "four")
    like_first_hit(page)
    visit(page, "Saved")
    visit(page, "Search")
    expect(likes(page)).to_have_count(5)
    visit(page, "Saved")
    page.get_by_role("link", name="four").click()
    expect(likes(page)).to_have_count(4)
    expect(button(page, "Undo")).to_be_disabled()


def test_saving_under_a_taken_name_asks_first(page, marked, server):
    save_search(page, "taken")
    button(page, "Clear").click()
    button(page, "1.jpg").click()
    button(page, "Save").click()
    answer_name(page, "taken")
    question = page.get_by_role("dialog", name="Replace the saved search")
    expect(question).to_contain_text("3 marks would be lost")
    page.keyboard.press("Enter")  # once too often
    expect(question).to_be_hidden()
    assert saved_likes(server, "taken") == 4
    answer_name(page, "taken")
    button(question, "Replace").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert saved_likes(server, "taken") == 1


def test_back_closes_the_viewer_and_keeps_its_marks(page):
    button(page, "1.jpg").click()
    cards(page).first.click()
    button(page.get_by_role("dialog"), "More like this").click()
    expect(page.get_by_role("heading", name="Hit 2")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(likes(page)).to_have_count(2)


def test_a_double_click_is_one_action(page):
    def double_click(target, once_done):
        """As slow as a hand, so that the page changes between the clicks."""
        target.hover()
        page.mouse.down()
        page.mouse.up()
        expect(likes(page)).to_have_count(once_done)
        expect(page.locator(".results")).to_have_attribute("aria-busy", "false")
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        expect(page.locator(".results")).to_have_attribute("aria-busy", "false")
        assert (likes(page).count(), page.get_by_role("dialog").count()) == (once_done, 0)

    double_click(cards(page).nth(8), 1)
    page.get_by_text("Mark hits with the thumbs").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.evaluate("getSelection().isCollapsed")
    cards(page).first.hover()
    double_click(button(page, "More like this").first, 2)


def test_back_returns_to_the_same_place_and_order(page, endless):
    page.get_by_label("Order").select_option("By folder")
    expect(button(page, "path0.jpg")).to_be_visible()
    page.locator(".grid").evaluate("grid => grid.scrollTo(0, 50_000)")
    expect(button(page, "path0.jpg")).to_be_hidden()
    chosen = button(page, cards(page).nth(15).get_attribute("aria-label"))
    before = chosen.bounding_box()
    chosen.click()
    expect(likes(page)).to_have_count(1)
    for come_back in (page.go_back, page.reload):
        come_back()
        assert chosen.bounding_box() == pytest.approx(before, abs=1)
    expect(page.get_by_label("Order")).to_have_value("path")


def test_a_long_list_scrolls_to_its_end_on_a_narrow_screen(page, endless):
    page.set_viewport_size({"width": 360, "height": 700})
    button(page, "newest0.jpg").press("End")
    expect(button(page, "newest99999.jpg")).to_be_focused()
    expect(button(page, "newest99999.jpg")).to_be_in_viewport()
    assert cards(page).count() < 40
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_hits_are_narrowed_to_a_folder_by_picking_it(page, server, photos):
    button(page, "1.jpg").click()
    button(page, "Options").click()
    for folder in ("trips", "alps"):
        page.get_by_label("Options").get_by_role("link", name=f"{folder} 3").click()
    expect(cards(page)).to_have_count(3)
    under = [str(photos / "trips" / "alps")]
    expect_hits(page, server.call("search", like=[str(photos / "1.jpg")], under=under)["hits"])


def test_an_export_has_the_likes_and_the_stated_rows(page, marked):
    expect(page.locator(".results")).to_have_attribute("aria-busy", "false")
    first_hit = cards(page).first.get_attribute("aria-label")
    button(page, "Export").press("ArrowDown")
    page.get_by_label("Number of hits").fill("5")
    with page.expect_download() as download:
        button(page, "Export 9 rows").click()
    names = [row["item"].split("/")[-1] for row in csv.DictReader(download.value.path().open())]
    assert (len(names), names[0], names[4]) == (9, "1.jpg", first_hit)


def test_a_failed_download_is_tried_again_and_a_stalled_one_cancelled(page):
    button(page, "1.jpg").click()
    button(page, "Export").click()
    held = []
    page.route("**/api/search", lambda route: held.append(route))
    button(page, "Export 13 rows").click()
    with page.expect_event("requestfailed"):
        button(page.locator(".toast"), "Cancel").click()
    expect(page.locator(".toast")).to_have_count(0)

    page.route("**/api/search", lambda route: route.abort())
    button(page, "Export").click()
    button(page, "Export 13 rows").click()
    expect(page.get_by_role("alert")).to_contain_text("no answer")
    page.unroute("**/api/search")
    with page.expect_download():
        button(page, "Try again").click()


def test_an_error_names_an_option_as_the_page_does(page):
    button(page, "1.jpg").click()
    button(page, "Options").click()
    for label, wrong in {"Hits from one file": "0", "Area in degrees": "Paris"}.items():
        page.get_by_label(label).fill(wrong)
        page.keyboard.press("Enter")
        expect(page.locator(".notice")).to_contain_text(f"{label}: ")
        expect(page.locator(".notice")).not_to_contain_text("per_file")
        button(page, "Take the last step back").click()
    expect(cards(page).first).to_be_visible()


def test_a_name_beside_an_example_is_only_a_filter(page):
    button(page, "1.jpg").click()
    button(page, "Options").click()
    page.get_by_label("Path contains").fill("alps")
    page.keyboard.press("Enter")
    expect(cards(page)).to_have_count(3)
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(page.get_by_text("found by their names")).to_be_hidden()
