"""How many of the first 20 hits are of the example's class, and whether altered copies match."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from PIL import Image, ImageEnhance

import quadrat
from bench.classified import collection_of, of_class, pictures, some_pictures
from bench.harness import Report
from bench.native_features import read

TARGETS = {"ucmerced": 0.60, "eurosat": 0.74, "caltech": 0.35}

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


def precision(collection: quadrat.Collection, example: Path) -> float:
    return len(of_class(example, (hit.path for hit in collection.search(example, k=20)))) / 20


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
        scores = {example: precision(collection, example) for example in pictures(name)}
        report.at_least(f"{name}: precision at 20", fmean(scores.values()), target)
        # The search for blocks and their scales used examples of the other classes only.
        held_out = sorted({example.parent for example in scores})[1::2]
        unseen = fmean(score for example, score in scores.items() if example.parent in held_out)
        report.row(f"{name}: the same for the held-out classes", f"{unseen:.3f}")
    report_copies(report)
