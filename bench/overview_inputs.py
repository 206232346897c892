"""The inputs of the overview that no other suite has, each cut from one that does."""

import os
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bench.harness import cached, data, quadrat
from bench.interfaces import Options, words_of
from bench.photos import photos
from bench.suites import http_feedback, start_up
from quadrat import Collection

TILE = http_feedback.TILE
MILLION_TILES = 1 << 20


def _subset(name: str, root: Path, files: Iterable[Path]) -> Path:
    def make(folder: Path) -> None:
        for file in files:
            copy = folder / file.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
        os.sync()

    return cached(name, make)


def crops(count: int) -> Path:
    """Pictures of 96 pixels. Ten thousand are a tenth of the hundred thousand."""
    if count != 10_000:
        return start_up.crops(count)
    whole = start_up.crops(100_000)
    return _subset("crops-a-tenth", whole, whole.glob("*/*0.jpg"))


@cache
def _indexed(name: str, *arguments: object) -> Path:
    """Indexed on each run, so that no timing includes what a new version has to redo."""
    folder = cached(name, Path.mkdir)
    quadrat("index", *arguments, "--collection", folder)
    return folder


def pictures(count: int) -> Path:
    """The collection of `crops(count)`."""
    return _indexed(f"crops-{count}-collection", crops(count))


def tiles(count: int) -> Path:
    """The collection of one photo's tiles, or of a million of one raster."""
    if count == MILLION_TILES:
        return _indexed(cached("million-tiles", http_feedback.make).name)
    return _indexed("photo-tiles", photos(1) / "0000.jpg", "--tiles", "--tile-size", TILE)


def scenes(count: int) -> Path:
    """The first of the 48 training scenes of Dubai, with their masks."""
    root = data("dubai/train")
    files = (
        file for kind in ("images", "masks") for file in sorted(root.glob(f"{kind}/*"))[:count]
    )
    return _subset(f"dubai-{count}-scenes", root, files)


def lessons(count: int) -> Options:
    folders = {kind: str(scenes(count) / kind) for kind in ("images", "masks")}
    return {**folders, "classes": str(data("dubai/classes.csv"))}


def unlabelled(count: int) -> Path:
    """The collection of `crops(count)`, with nine tiles each and a labeller not yet applied."""

    def make(folder: Path) -> None:
        tiled = ("--tile-size", TILE, "--collection", folder)
        quadrat("train", *words_of(lessons(4)), *tiled)
        quadrat("index", crops(count), "--tiles", *tiled)

    return cached(f"crops-{count}-unlabelled", make)


def labelled(count: int) -> Path:
    def make(folder: Path) -> None:
        shutil.copytree(unlabelled(count), folder)
        quadrat("label", "--collection", folder)

    return cached(f"crops-{count}-labelled", make)


def by_crop(count: int, **options: object) -> list[Options]:
    """Searches by indexed pictures."""
    files = (next((crops(count) / str(folder)).glob("*")) for folder in range(0, 200, 10))
    return [{"examples": [str(file)], **options} for file in files]


def by_stranger() -> list[Options]:
    """Searches by pictures that no collection holds; too many for one to be asked for twice."""
    return [{"examples": [str(file)]} for file in sorted(data("ucmerced").glob("*/*0.jpg"))]


def by_tile(count: int) -> list[Options]:
    (picture,) = Collection(tiles(count)).info().roots
    corners = (f"{step * 6 * TILE},{step * 4 * TILE}" for step in range(20))
    return [{"examples": [f"{picture}#xywh={at},{TILE},{TILE}"], "tiles": True} for at in corners]


def rounds(collection: Path, searches: list[Options], **options: object) -> list[Options]:
    """Four rounds after each of the first five searches, liking three hits and unliking two."""
    opened, found = Collection(collection), []
    for search in searches[:5]:
        marked: Options = {**search, "like": [], "unlike": [], **options}
        for _ in range(4):
            items = [hit["item"] for hit in opened.run("search", **marked).hits]
            marks = {"like": items[:3], "unlike": items[-2:]}
            marked = marked | {name: marked[name] + more for name, more in marks.items()}
            found.append(marked)
    return found
