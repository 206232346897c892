"""How many of the first 20 hits are of the example's class, and whether altered copies match."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from PIL import Image, ImageEnhance

import quadrat
from bench.classified import collection_of, of_class, some_pictures
from bench.harness import Report, median_seconds
from bench.native_features import read

TARGETS = {"ucmerced": 0.75, "eurosat": 0.79, "caltech": 0.44, "flowers": 0.44}

# How each copy is made, and its JPEG quality.
COPIES: dict[str, tuple[Callable[[Image.Image], Image.Image], int]] = {
    "JPEG quality 20": (lambda picture: picture, 20),
    "CMYK": (lambda picture: picture.convert("CMYK"), 85),
    "20% brighter": (lambda picture: ImageEnhance.Brightness(picture).enhance(1.2), 85),
    "turned by 90°": (lambda picture: picture.rotate(90, expand=True), 85),
    "128 pixels wide": (lambda picture: picture.reduce(2), 85),
    "64 pixels wide": (lambda picture: picture.reduce(4), 85),
    "32 pixels wide": (lambda picture: picture.reduce(8), 85),
}


def precision(collection: quadrat.Collection, **options: Any) -> float:
    """Every picture of the collection is the example in turn."""
    return fmean(
        len(of_class(Path(item), (hit.path for hit in collection.search(item, **options)))) / 20
        for item in collection.vectors().items
    )


def report_cost(report: Report, what: str, collection: quadrat.Collection) -> None:
    examples = collection.vectors().items[:200]

    def search_all(plain: bool) -> object:
        return [collection.search(example, plain=plain) for example in examples]

    ranked, plain = median_seconds(partial(search_all, False), partial(search_all, True))
    report.at_most(f"{what}: reordering adds", 1e3 * (ranked - plain) / len(examples), 2, " ms")


def report_copies(report: Report) -> None:
    collection = collection_of("ucmerced")
    with tempfile.TemporaryDirectory() as folder:
        for kind, (alter, quality) in COPIES.items():
            found = []
            for original in some_pictures("ucmerced", 100):
                copy = Path(folder, f"{kind}-{original.name}")
                alter(read(original)).save(copy, quality=quality)
                found.append(collection.search(copy, k=1)[0].path == str(original))
            report.row(f"ucmerced: a copy finds its original first: {kind}", f"{fmean(found):.0%}")


def run(report: Report) -> None:
    for name, target in TARGETS.items():
        collection = collection_of(name)
        report.row(f"{name}: precision at 20, plain", f"{precision(collection, plain=True):.3f}")
        report.at_least(f"{name}: precision at 20", precision(collection), target)
        report_cost(report, name, collection)
    report_copies(report)
