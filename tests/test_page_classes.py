"""A class is the same class in every view, whatever it is called, and composing loses nothing."""

import json

import pytest
from browsing import (
    answer_name,
    button,
    cards,
    expect_hits,
    follow_link,
    like_first_hit,
    likes,
    visit,
)
from conftest import Command
from playwright.sync_api import expect
from scenery import save
from serving import Server, ground

pytest_plugins = ["browsing"]

GROUNDS = {
    "north": ["wwww"] * 2 + ["llll"] * 2,
    "west": ["wwll"] * 4,
    "lake": ["wwww"] * 3 + ["wwwl"],
}


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """With two labellers of water and land."""
    folder = tmp_path_factory.mktemp("grounds").resolve()
    for name, kinds in GROUNDS.items():
        save(folder / f"{name}.png", ground(kinds))
    cli = Command(tmp_path_factory.mktemp("served") / "collection")
    with Server(cli, folder, "--no-browser") as server:
        server.wait_for_index()
        tiles = {
            "north": {"water": "0,0", "land": "0,192"},
            "west": {"water": "0,0", "land": "192,0"},
            "lake": {"water": "0,0", "land": "192,192"},
        }
        for picture, corners in tiles.items():
            for name, corner in corners.items():
                item = f"{folder}/{picture}.png#xywh={corner},64,64"
                server.call("mark", items=[item], **{"as": name})
        server.call("train")
        server.call("mark", items=[f"{folder}/north.png#xywh=64,0,192,64"], **{"as": "water"})
        server.call("train")
        yield server


def class_names(server):
    return sorted(each["name"] for each in server.call("classes")["classes"])


def test_a_renamed_class_is_renamed_among_the_guesses_and_in_the_search(page, server):
    follow_link(page, view="compose", query=json.dumps({"shares": {"water": 90}}))
    visit(page, "Teach")
    button(page, "Least sure tiles").click()
    tile = page.get_by_role("group", name="Tile").first
    expect(tile).to_contain_text("water")
    button(page, "Rename water").click()
    answer_name(page, "sea")
    tile.get_by_role("button", name="sea").click()
    expect(page.get_by_role("status").filter(has_text="Saved")).to_be_visible()
    assert class_names(server) == ["land", "sea"]
    page.evaluate("history.go(-2)")
    expect(page.get_by_role("slider", name="sea")).to_have_value("90")
    expect(cards(page).first).to_have_accessible_name("lake.png")
    visit(page, "Teach")
    for _ in range(2):
        button(page, "Undo").click()
    expect(button(page, "Rename water")).to_be_visible()


def test_a_mark_of_several_tiles_is_not_counted_as_one_tile(page):
    visit(page, "Teach")
    expect(button(page, "water 4 marks")).to_be_visible()
    expect(button(page, "land 3 tiles")).to_be_visible()


def test_a_taken_name_changes_nothing(page, server):
    visit(page, "Teach")
    button(page, "Rename water").click()
    answer_name(page, "Land")
    expect(page.get_by_role("dialog")).to_contain_text("There is a class “land” already")
    button(page, "Cancel").click()
    expect(page.locator(".classes [aria-pressed=true]")).to_contain_text("water")
    expect(button(page, "Undo")).to_be_disabled()
    assert class_names(server) == ["land", "water"]


def test_a_new_colour_shows_everywhere(page):
    visit(page, "Teach")
    page.get_by_label("Colour of land").fill("#ff00ff")
    colour = "background-color", "rgb(255, 0, 255)"
    report = page.get_by_role("region", name="Labeller").locator(".slider", has_text="land")
    expect(report.locator(".shares > span")).to_have_css(*colour)
    visit(page, "Compose")
    expect(button(page, "land").locator(".swatch")).to_have_css(*colour)


def test_shares_that_gave_way_return_and_a_share_can_be_any(page):
    visit(page, "Compose")
    water, land = (page.get_by_role("slider", name=name) for name in ("water", "land"))
    land.fill("40")
    water.press("End")
    expect(land).to_have_attribute("aria-valuetext", "0%")
    water.press("Home")
    expect(land).to_have_attribute("aria-valuetext", "40%")
    expect(water).to_have_attribute("aria-valuetext", "any")


def test_a_layout_shares_and_marks_all_count_and_are_undone_in_turn(page, server):
    visit(page, "Compose")
    page.get_by_label("Row 1, column 4").click()
    page.get_by_role("slider", name="land").fill("50")
    grid = [[None, None, None, "water"]] + [[None] * 4] * 3
    expect_hits(page, server.call("search", grid=grid, shares={"land": 50})["hits"])
    expect(cards(page).first).to_have_accessible_name("north.png")
    like_first_hit(page)
    button(page, "Undo").click()
    expect(likes(page)).to_have_count(0)
    page.get_by_role("slider", name="land").press("Control+z")
    expect(page.get_by_role("slider", name="land")).to_have_attribute("aria-valuetext", "any")
    expect(page.get_by_label("Row 1, column 4: water")).to_be_visible()


def test_labellers_are_compared_on_one_test_which_is_named(page, server):
    comparison = server.call("labellers", compare=["default@1", "default@2"])["comparison"]
    visit(page, "Teach")
    button(page, "Compare on one test").click()
    expect(page.get_by_role("dialog")).to_contain_text(comparison["test"])
    figures = [
        f"version {each['version']}Right on {each['accuracy']:.0%}"
        for each in comparison["labellers"]
    ]
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text(figures)


def test_the_size_of_a_blank_layout_costs_no_search(page):
    button(page, "lake.png").click()
    visit(page, "Compose")
    page.get_by_label("Cells").select_option("6")
    expect(page.get_by_label("Row 6, column 6")).to_be_visible()
    visit(page, "Search")
    expect(likes(page)).to_have_count(1)


def test_weights_come_and_go_with_the_example_that_uses_them(page):
    follow_link(page, view="compose", query=json.dumps({"shares": {"water": 90}}))
    button(page, "Options").click()
    like_first_hit(page)
    page.get_by_role("slider", name="colour").fill("2")
    button(page, "Remove lake.png").click()
    expect(cards(page)).to_have_count(3)
    expect(page.get_by_role("slider", name="colour")).to_be_hidden()
