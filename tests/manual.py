"""The README and the pages under docs/, taken apart."""

import re
from collections import namedtuple
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
FENCE = re.compile(r"^( *)```(\S*)\n(.*?)^\1```\n", re.MULTILINE | re.DOTALL)

Block = namedtuple("Block", "language code")


class Page:
    def __init__(self, path):
        self.path = path
        self.name = path.relative_to(CHECKOUT).as_posix()
        self.text = path.read_text()
        self.blocks = [
            Block(language, re.sub(f"(?m)^{indent}", "", code))
            for indent, language, code in FENCE.findall(self.text)
        ]
        self.prose = FENCE.sub("", self.text)
        self.spans = [" ".join(span.split()) for span in re.findall("`([^`]+)`", self.prose)]
        self.links = re.findall(r"\]\(([^)\s]+)\)", re.sub("`[^`]+`", "", self.prose))

    def __str__(self):
        return self.name

    @property
    def anchors(self):
        """As GitHub makes them."""
        headings = re.findall("^#+ (.*)", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    @property
    def names(self):
        """Every word that the page sets as code."""
        return set(re.findall(r"\w+", " ".join([*self.spans, *(code for _, code in self.blocks)])))


def page(name):
    return Page(CHECKOUT / name)


PAGES = [page("README.md"), *map(Page, sorted((CHECKOUT / "docs").rglob("*.md")))]
