"""The very same thing on the page: its analysis in one click, and the outlines."""

import pytest
from browsing import button, cards, expect_hits, expect_overlay
from playwright.sync_api import expect
from serving import Server
from test_same import make_archive

pytest_plugins = ["browsing"]


@pytest.fixture
def server(browser, cli, tmp_path):
    make_archive(tmp_path / "archive")
    with Server(cli, tmp_path / "archive", "--no-browser") as server:
        server.wait_for_index()
        yield server


def test_the_very_thing_is_found_and_outlined(page, server, tmp_path):
    page.locator("input[type=file]").first.set_input_files(tmp_path / "poster.png")
    button(page, "This very thing").click()
    button(page, "Find landmarks").click()
    expect(cards(page)).to_have_count(5)

    upload = server.post("/api/uploads", (tmp_path / "poster.png").read_bytes())["item"]
    hits = server.call("search", examples=[upload], same=True)["hits"]
    expect_hits(page, hits)
    points = cards(page).first.locator("polygon").first.get_attribute("points")
    assert [[float(n) for n in pair.split(",")] for pair in points.split()] == hits[0]["corners"]

    button(page, "b.jpg").click()
    expect(page.locator(".zoom")).to_have_attribute("aria-busy", "false")
    box = page.locator(".zoom").bounding_box()
    hit = next(hit for hit in hits if hit["path"].endswith("b.jpg"))
    expect(page.locator("dt:text-is('Landmarks') + dd")).to_have_text(str(int(hit["score"])))
    scale = min(box["width"] / hit["width"], box["height"] / hit["height"])
    (x0, y0), (x1, y1) = hit["corners"][:2]
    x = 0.5 + scale * (x0 + x1 - hit["width"]) / 2 / box["width"]
    y = 0.5 + scale * (y0 + y1 - hit["height"]) / 2 / box["height"]
    expect_overlay(page, x, y, "r > 200 && g > 180 && b < 120")
