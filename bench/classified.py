"""Pictures whose folder is their class, as collections to search."""

import random
from collections.abc import Iterable
from pathlib import Path

import quadrat
from bench.harness import cached, data

NAMES = ("ucmerced", "eurosat", "caltech")


def pictures(name: str) -> list[Path]:
    return sorted(data(name).glob("*/*"))


def some_pictures(name: str, count: int) -> list[Path]:
    return random.Random(0).sample(pictures(name), count)


def collection_of(name: str) -> quadrat.Collection:
    """Kept between runs, and searched on one thread."""
    folder = cached(f"{name}-collection", Path.mkdir)
    quadrat.Collection(folder).index([data(name)])
    return quadrat.Collection(folder, threads=1)


def of_class(example: Path, items: Iterable[str]) -> list[str]:
    return [item for item in items if Path(item).parent == example.parent]
