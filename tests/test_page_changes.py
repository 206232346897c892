"""What the page shows follows the collection, as files move and models arrive."""

import os

import pytest
from browsing import button, cards, drag, like_first_hit, likes, open_file, visit
from PIL import Image
from playwright.sync_api import expect
from scenery import album, save, scene
from serving import Server

pytest_plugins = ["browsing"]


@pytest.fixture
def photos(tmp_path):
    return album(tmp_path.resolve() / "photos", 6)


@pytest.fixture
def server(browser, cli, photos):
    with Server(cli, photos, "--no-browser") as server:
        server.wait_for_index()
        yield server


def look_for_changes(page, found):
    visit(page, "Collection")
    button(page, "Look for changes").click()
    expect(page.get_by_role("status")).to_contain_text(found)


def test_a_mark_follows_its_file(page, photos):
    button(page, "1.jpg").click()
    liked = cards(page).first.get_attribute("aria-label")
    like_first_hit(page)
    expect(cards(page)).to_have_count(4)
    order = [card.get_attribute("aria-label") for card in cards(page).all()]
    (photos / liked).rename(photos / "renamed.jpg")
    look_for_changes(page, "1 file moved")
    page.go_back()
    expect(likes(page).get_by_title("renamed.jpg", exact=True)).to_be_visible()
    assert [card.get_attribute("aria-label") for card in cards(page).all()] == order
    button(page, "Remove renamed.jpg").click()
    expect(button(page, "renamed.jpg")).to_be_visible()


def test_hits_follow_what_is_indexed_meanwhile(page, cli, photos):
    button(page, "1.jpg").click()
    expect(cards(page)).to_have_count(5)
    save(photos / "twin.jpg", scene(1, 192, 128), quality=70)
    cli("index")
    expect(cards(page).first).to_have_accessible_name("twin.jpg")


def test_deleted_and_offline_files_look_so(page, photos):
    (photos / "2.jpg").unlink()
    button(page, "1.jpg").click()
    expect(button(page, "2.jpg")).to_have_text("Deleted")
    expect(button(page, "3.jpg")).to_have_text("")
    photos.rename(photos.with_name("unplugged"))
    look_for_changes(page, "no changes")
    expect(page.get_by_role("listitem").filter(has_text="photos")).to_contain_text("Offline")
    expect(page.get_by_role("main")).not_to_contain_text("quadrat forget")
    visit(page, "Search")
    expect(button(page, "3.jpg")).to_have_text("Offline")
    button(page, "3.jpg").click()
    expect(page.get_by_role("dialog")).to_contain_text("is offline")
    expect(page.get_by_role("link", name="Download")).to_be_hidden()


def test_duplicates_show_whole_pictures_their_folders_and_what_differs(page, photos):
    for folder in ("mine", "theirs"):
        (photos / folder / "2019").mkdir(parents=True)
    save(photos / "mine" / "2019" / "a.jpg", scene(30, 480, 320), quality=95)
    small = Image.fromarray(scene(30, 480, 320)).resize((240, 160))
    small.convert("L").save(photos / "theirs" / "2019" / "a.jpg")
    os.link(photos / "1.jpg", photos / "link.jpg")
    look_for_changes(page, "3 files added")
    visit(page, "Duplicates")
    best, copy = (page.locator(".copy", has_text=f"{who}/2019") for who in ("mine", "theirs"))
    expect(best).to_contain_text("Best")
    expect(copy).to_contain_text("grey")
    expect(page.get_by_text("Deleting the 2 spare files")).to_be_visible()
    expect(copy.locator("img")).to_have_css("object-fit", "contain")
    expect(page.locator(".group", has_text="link.jpg")).to_contain_text("frees no space")
    (photos / "theirs" / "2019" / "a.jpg").unlink()
    page.reload()
    expect(copy).to_contain_text("Missing")
    expect(copy).not_to_contain_text("0 kB")


def test_a_stroke_is_undone_after_its_file_has_moved(page, server, cli, photos):
    visit(page, "Teach")
    viewer = open_file(page, "1.jpg")
    viewer.get_by_label("New class").fill("sky")
    page.keyboard.press("Enter")
    expect(button(viewer, "sky 0 tiles")).to_have_attribute("aria-pressed", "true")
    drag(page, (0.5, 0.3))
    expect(viewer.get_by_text("Saved", exact=True)).to_be_visible()
    page.keyboard.press("Escape")
    (photos / "1.jpg").rename(photos / "renamed.jpg")
    cli("index")
    expect(button(page, "renamed.jpg")).to_be_visible()
    expect(button(page, "sky 1 tile")).to_be_visible()
    button(page, "Undo").click()
    expect(button(page, "sky 0 tiles")).to_be_visible()
    expect(page.get_by_role("status").filter(has_text="Saved")).to_be_visible()
    assert server.call("classes")["marks"] == []


def test_a_mark_whose_file_has_left_says_so(page, photos):
    button(page, "1.jpg").click()
    like_first_hit(page)
    (photos / "1.jpg").unlink()
    look_for_changes(page, "1 file removed")
    page.go_back()
    expect(likes(page).first).to_have_text("Deleted")
    likes(page).get_by_title("1.jpg", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("has been deleted or moved")
