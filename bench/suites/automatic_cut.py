"""What `--keep auto` passes on, against a fixed count of the same mean size."""

from pathlib import Path
from statistics import fmean
from typing import Literal

import quadrat
from bench.classified import NAMES, collection_of, of_class, some_pictures
from bench.harness import Report

QUERIES = 400


def survivors(
    collection: quadrat.Collection, example: Path, keep: int | Literal["auto"]
) -> list[str]:
    return collection.search(example, keep=keep, layer=1).survivors or []


def run(report: Report) -> None:
    for name in NAMES:
        collection = collection_of(name)
        kept = {path: survivors(collection, path, "auto") for path in some_pictures(name, QUERIES)}
        nearest = {path: collection.search(path, plain=True) for path in kept}
        recall = fmean(hit.item in kept[path] for path in kept for hit in nearest[path])
        report.at_least(f"{name}: share of the exact top 20 kept", 100 * recall, 95, "%")

        # A fractional count is that share of the next larger one.
        size = fmean(map(len, kept.values()))
        fixed = 0.0
        for path in kept:
            *whole, last = survivors(collection, path, int(size) + 1)
            fixed += len(of_class(path, whole)) + size % 1 * len(of_class(path, [last]))
        fixed /= len(kept)
        ours = fmean(len(of_class(path, items)) for path, items in kept.items())
        what = f"{name}: of the example's class, among {size:.1f} kept"
        report.row(what, f"{ours:.2f}", f"> {fixed:.2f} (a fixed count)", ours > fixed)
