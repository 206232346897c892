"""The requests that scrolling makes in a collection of 100,000 files."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from bench.harness import Report, cached, duration, median_seconds, quadrat
from bench.serving import Client, serving

FOLDERS = 100
FILES_A_FOLDER = 1000
PAGE = 300


def make_files(root: Path) -> None:
    """Each folder holds copies of one picture, which spares decoding; a listing cannot tell."""
    for number in range(FOLDERS):
        jpeg = io.BytesIO()
        pixels = np.random.default_rng(number).integers(0, 256, (32, 32, 3), np.uint8)
        Image.fromarray(pixels).save(jpeg, "jpeg")
        (root / str(number)).mkdir(parents=True)
        for name in range(FILES_A_FOLDER):
            (root / str(number) / f"{name}.jpg").write_bytes(jpeg.getvalue())


def make(collection: Path) -> None:
    quadrat("index", cached("many-files", make_files), "--collection", collection)


def run(report: Report) -> None:
    with serving("--collection", cached("many-files-collection", make)) as server:
        client = Client(server)
        client.wait_for_index()
        total = client.call("list", {})["total"]
        assert total == FOLDERS * FILES_A_FOLDER

        def page(**options: object) -> object:
            return client.call("list", {"limit": PAGE, **options})

        def reorder() -> None:
            page(order="oldest")
            page(order="newest")

        requests: dict[str, Callable[[], object]] = {
            f"The first {PAGE} of {total:,} files": page,
            f"The last {PAGE}": partial(page, offset=total - PAGE),
            "The same, under a filter": partial(page, offset=total - PAGE, kind="picture"),
            "Two changes of order": reorder,
            "The folders, with their counts": partial(client.get, "/api/folders"),
            "A thumbnail": partial(client.get, "/api/media/1/thumbnail"),
        }
        for what, request in requests.items():
            report.row(what, duration(median_seconds(request, repeats=7)[0]))
