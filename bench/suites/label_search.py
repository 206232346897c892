"""Layout and share search of 100,000 labelled frames, with the reading of their labels."""

import ctypes
import ctypes.util
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from bench.harness import Report, cached, duration, median_seconds, quadrat
from bench.interfaces import Options, words_of
from bench.native_labelling import CLASSES
from bench.overview_inputs import lessons, pictures
from quadrat import Collection

FRAMES = 100_000
ROWS, COLUMNS = 11, 20  # of a 1280 × 720 frame
SEARCHES: dict[str, Options] = {
    "Layout": {"grid": "land,land;road,*"},
    "Shares": {"shares": "road=50,building=50"},
}


def blob_writer() -> Callable[[bytes], bytes]:
    """Adds the checksum that docs/formats.md asks for."""
    checksum = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits
    checksum.restype = ctypes.c_uint64
    return lambda data: data + int(checksum(data, len(data))).to_bytes(8, "little")


def make(folder: Path) -> None:
    """Small pictures, given the random labels of large ones: those would take hours to index."""
    shutil.copytree(pictures(FRAMES), folder)
    quadrat("train", *words_of(lessons(4)), "--collection", folder)
    random = np.random.default_rng(0)
    blob = blob_writer()
    probabilities = blob(bytes(3 * ROWS * COLUMNS))

    def labels() -> bytes:
        best = random.choice(CLASSES, ROWS * COLUMNS, p=random.dirichlet([0.5] * CLASSES))
        return blob(((best + np.arange(3)[:, None]) % CLASSES).astype(np.uint8).tobytes())

    with closing(sqlite3.connect(folder / "catalog.sqlite")) as catalog, catalog:
        frames = catalog.execute("SELECT content, frame FROM frames").fetchall()
        catalog.executemany(
            "INSERT INTO layouts VALUES (NULL, ?, ?, 1, ?, ?, ?, ?)",
            ((*frame, COLUMNS, ROWS, labels(), probabilities) for frame in frames),
        )


def run(report: Report) -> None:
    folder = cached(f"crops-{FRAMES}-layouts", make)
    collection = Collection(folder)
    for name, options in SEARCHES.items():
        again = partial(collection.run, "search", **options)
        again()
        (first,) = median_seconds(
            partial(quadrat, "search", *words_of(options), "--collection", folder), repeats=5
        )
        (later,) = median_seconds(again, repeats=21)
        report.row(f"{name}, from the command line", duration(first))
        report.row(f"{name}, again in one process", duration(later))
