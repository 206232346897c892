"""A feedback round over HTTP on a million tiles, against the same call in the library."""

from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Any

import quadrat as library
from bench.harness import Report, cached, duration, median_seconds, quadrat
from bench.serving import Client, serving
from bench.suites import huge_raster

TILE = 32  # cuts the huge raster into 1,048,576 tiles
SEARCHES = 10
ROUNDS = 4
REPEATS = 5

Options = dict[str, Any]


def make(collection: Path) -> None:
    raster = cached("huge.tif", huge_raster.make)
    quadrat("index", raster, "--tiles", "--tile-size", TILE, "--collection", collection)


def rounds(client: Client, raster: str, k: int) -> list[Options]:
    """Each round likes three more hits and unlikes two."""
    found = []
    for search in range(1, SEARCHES + 1):
        like = [f"{raster}#xywh={search * 97 * TILE},{search * 61 * TILE},{TILE},{TILE}"]
        options: Options = {"like": like, "unlike": [], "tiles": True, "k": k}
        for _ in range(ROUNDS):
            items = [hit["item"] for hit in client.call("search", options)["hits"]]
            marks = {"like": options["like"] + items[:3], "unlike": options["unlike"] + items[-2:]}
            options = options | marks
            found.append(options)
    return found


def in_turn(call: Callable[[Options], object], searches: list[Options]) -> Callable[[], object]:
    turns = cycle(searches)
    return lambda: call(next(turns))


def run(report: Report) -> None:
    folder = cached("million-tiles", make)
    collection = library.Collection(folder)
    with serving("--collection", folder) as server:
        client = Client(server)
        client.wait_for_index()
        info = client.call("info", {})
        report.row("Tiles", f"{info['tiles']:,}")
        for k in (20, 100):
            searches = rounds(client, info["roots"][0], k)
            ours = collection.run("search", **searches[-1])["hits"]
            assert ours == client.call("search", searches[-1])["hits"]
            over_http, direct, empty = median_seconds(
                in_turn(lambda options: client.call("search", options), searches),
                in_turn(lambda options: collection.run("search", **options), searches),
                lambda: client.get("/icon.svg"),
                repeats=REPEATS * len(searches),
            )
            limit = 2 * direct + empty
            target = f"≤ {duration(limit)} (2 × {duration(direct)} + {duration(empty)})"
            report.row(f"A round of {k} hits", duration(over_http), target, over_http <= limit)
