"""A real browser on the page of a test module's `server`, and what people do there.

It is both imported and a plugin, hence PYTEST_DONT_REWRITE.
"""

import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("the page was NOT tested: there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def page(browser, server, request):
    """Fails the test on a script's error, a breach of the security policy or an outside request."""
    if "hub" not in request.fixturenames and server.call("models")["offer"]:
        server.call("models", decline=True)  # or the offer would move things as it appears
    page = browser.new_page(viewport={"width": 1300, "height": 950}, reduced_motion="reduce")
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    page.goto(server.url)
    yield page
    page.close()
    assert not faults, faults


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def visit(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def follow_link(page, **fields):
    """As from a bookmark."""
    page.goto(f"{page.url.split('#')[0]}#{urlencode(fields)}")


def cards(page):
    return page.locator(".card > button")


def open_file(page, name):
    button(page, name).press("o")
    return page.get_by_role("dialog", name="Viewer")


def likes(page):
    return page.get_by_role("group", name="Like", exact=True).locator(".example")


def like_first_hit(page):
    expect(page.locator(".results")).to_have_attribute("aria-busy", "false")
    count = likes(page).count()
    cards(page).first.press("y")
    expect(likes(page)).to_have_count(count + 1)


def search_words(page, words):
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")


def answer_name(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")


def save_search(page, name):
    button(page, "Save").click()
    answer_name(page, name)
    expect(page.get_by_text(f"Saved as “{name}”")).to_be_visible()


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
