"""From an overview to a sorted collection, on the page."""

import pytest
from browsing import answer_name, button, cards, visit
from conftest import Command
from kinds import kind_of, make_kinds
from playwright.sync_api import expect
from serving import Server

pytest_plugins = ["browsing"]

SIZES = {"green": 12, "red": 10, "blue": 4}


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    for kind, size in SIZES.items():
        make_kinds(folder, range(size), [kind])
    cli = Command(tmp_path_factory.mktemp("served") / "collection")
    with Server(cli, folder, "--no-browser") as server:
        server.wait_for_index()
        yield server


def group(page, number):
    return page.get_by_role("region", name=f"Group {number}", exact=True)


def test_a_click_opens_a_group_and_back_returns(page, server):
    visit(page, "Groups")
    expect(group(page, 2)).to_contain_text("10 pictures, most in red")
    group(page, 2).get_by_role("link").click()
    expect(cards(page)).to_have_count(10)
    most_typical = server.call("groups")["groups"][1][0]
    expect(cards(page).first).to_have_accessible_name(most_typical.split("/")[-1])
    page.go_back()
    page.get_by_label("How many").select_option("5")
    expect(page.get_by_role("heading", name="5 groups")).to_be_visible()


def test_named_groups_sort_the_collection(page, server):
    visit(page, "Groups")
    for number, name in [(1, "lawns"), (2, "<b>roofs")]:
        button(group(page, number), "Name it").click()
        page.get_by_role("dialog").get_by_role("button", pressed=True).last.click()
        answer_name(page, name)
        expect(group(page, number)).to_contain_text(name)
    button(page, "Sort by the marks").click()
    sorter = page.get_by_role("region", name="Sorter")
    expect(sorter).to_contain_text("From 16 pictures. Right on 100%")
    marks = {(kind_of(each["item"]), each["class"]) for each in server.call("mark")["marks"]}
    assert marks == {("green", "lawns"), ("red", "<b>roofs")}
    assert server.call("label")["pictures"][0]["class"] is None

    sorter.get_by_role("link", name="None of these 4 files").click()
    expect(cards(page)).to_have_count(4)
    button(page, "Options").click()
    page.get_by_role("combobox", name="Class").select_option("lawns")
    expect(cards(page)).to_have_count(12)
    cards(page).first.press("o")
    whole = page.get_by_role("region", name="Whole picture")
    expect(whole).to_contain_text("lawns, 9")
    with page.expect_response("**/api/mark") as answer:
        whole.get_by_label("Marked as").select_option("<b>roofs")
    assert [each["class"] for each in answer.value.json()["marks"]] == ["<b>roofs"]
