"""Planted copies among caltech and ucmerced: how many are found, and how the time grows."""

import random
import shutil
from functools import cache
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image

from bench.harness import Report, cached, data, duration, median_seconds, quadrat
from bench.planted_copies import EDITS, edited

COPIES_OF_EACH_KIND = 120


def originals() -> list[Path]:
    return sorted([*data("caltech").glob("*/*.jpg"), *data("ucmerced").glob("*/*.jpg")])


def plant(out: Path) -> None:
    """Names each file NUMBER-KIND by its original. Every tenth, with its copy, is in `tenth`."""
    chance = random.Random(7)
    sources = originals()
    chosen = chance.sample(range(len(sources)), COPIES_OF_EACH_KIND * len(EDITS))
    kinds = dict(zip(chosen, list(EDITS) * COPIES_OF_EACH_KIND, strict=True))
    for number, source in enumerate(sources):
        folder = out / ("tenth" if number % 10 == 0 else "rest")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / f"{number}-original.jpg")
        if kind := kinds.get(number):
            copy = edited(Image.open(source), kind, chance)
            copy.save(folder / f"{number}-{kind}.jpg", quality=90)


def number_of(path: Path) -> int:
    return int(path.stem.partition("-")[0])


@cache
def is_real_duplicate(first: Path, second: Path) -> bool:
    """A second opinion on two originals: laid on each other by SIFT, their pixels correlate."""
    a, b = (np.asarray(Image.open(path).convert("L")) for path in (first, second))
    sift = cv2.SIFT.create()
    (points_a, looks_a), (points_b, looks_b) = (sift.detectAndCompute(p, None) for p in (a, b))
    if min(len(points_a), len(points_b)) < 3:
        return bool(np.array_equal(a, b))
    matches = cv2.BFMatcher(crossCheck=True).match(looks_a, looks_b)
    if len(matches) < 3:
        return False
    placement, _ = cv2.estimateAffine2D(
        np.array([points_a[match.queryIdx].pt for match in matches]),
        np.array([points_b[match.trainIdx].pt for match in matches]),
    )
    if placement is None:
        return False
    moved = cv2.warpAffine(a, placement, b.shape[::-1])
    shared = cv2.warpAffine(np.full_like(a, 255), placement, b.shape[::-1]) == 255
    return bool(shared.mean() > 0.4 and np.corrcoef(moved[shared], b[shared])[0, 1] > 0.95)


def score(report: Report, folder: Path, groups: list[list[str]]) -> None:
    pairs = [pair for group in groups for pair in combinations(map(Path, group), 2)]
    found = {number_of(a) for a, b in pairs if number_of(a) == number_of(b)}
    for kind in EDITS:
        planted = {number_of(path) for path in folder.glob(f"*/*-{kind}.jpg")}
        report.row(f"Found: {kind}", f"{len(planted & found)} of {len(planted)}")
    report.at_least("Recall", len(found) / (COPIES_OF_EACH_KIND * len(EDITS)), 0.95)

    sources = originals()
    others = [sorted(map(number_of, pair)) for pair in pairs]
    others = [[a, b] for a, b in others if a != b]
    wrong = sum(not is_real_duplicate(sources[a], sources[b]) for a, b in others)
    report.row("Pairs that were not planted", f"{len(others)}, of which SIFT rejects {wrong}")
    report.at_least("Precision, without those it confirms", len(found) / (len(found) + wrong), 0.99)
    report.row("Precision, counting all as wrong", f"{len(found) / len(pairs):.3f}")


def run(report: Report) -> None:
    folder = cached("planted-copies-7-kinds", plant)
    with TemporaryDirectory() as scratch:
        large, small = Path(scratch, "large"), Path(scratch, "small")
        quadrat("index", folder, "--collection", large)
        quadrat("index", folder / "tenth", "--collection", small)
        score(report, folder, quadrat("duplicates", "--collection", large)["groups"])
        slow, quick = median_seconds(
            lambda: quadrat("duplicates", "--collection", large),
            lambda: quadrat("duplicates", "--collection", small),
        )
    for part, seconds in [("tenth", quick), ("*", slow)]:
        report.row(f"Time for {len(list(folder.glob(f'{part}/*'))):,} pictures", duration(seconds))
    report.at_most("Ten times the pictures cost", slow / quick, 20, "×")
