"""Planted copies: which file is called best (part `best`), and among caltech and ucmerced how many
are found and how the time grows (part `found`)."""

import random
import shutil
from collections import Counter
from functools import cache
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
from PIL import ExifTags, Image

from bench.harness import Report, cached, data, duration, median_seconds, quadrat
from bench.planted_copies import ALTERATIONS, EDITS, edited, families, save_altered

COPIES_OF_EACH_KIND = 120

# The thresholds were set on caltech, which is therefore not among these.
UNSEEN = {"flowers": "*/*.jpg", "flickr": "**/*.jpg", "ucmerced": "*/*.jpg"}
ALTERED_OF_EACH_KIND = 12  # in each set
STRIPPED = "stripped of its metadata"
# As docs/duplicates.md defines copies, so these count only for safety.
NO_COPIES = ["watermarked", "given a small watermark"]
# These change so much that many are no longer taken for copies, and so are kept.
STRONG = [kind for kind in ALTERATIONS if "strongly" in kind]
PLAIN = ["reduced", "saved at a lower quality", "saved at a higher quality", "converted to PNG"]
PLAIN += ["grey", "framed", "enlarged", "cropped", STRIPPED]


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


def score(report: Report, folder: Path, result: Any) -> None:
    paths = [[Path(file["path"]) for file in family] for family in families(result)]
    pairs = [pair for family in paths for pair in combinations(family, 2)]
    found = {number_of(a) for a, b in pairs if number_of(a) == number_of(b)}
    for kind in EDITS:
        planted = {number_of(path) for path in folder.glob(f"*/*-{kind}.jpg")}
        report.row(f"Found: {kind}", f"{len(planted & found)} of {len(planted)}")
    report.at_least("Recall", len(found) / (COPIES_OF_EACH_KIND * len(EDITS)), 0.98)

    sources = originals()
    others = [sorted(map(number_of, pair)) for pair in pairs]
    others = [[a, b] for a, b in others if a != b]
    wrong = sum(not is_real_duplicate(sources[a], sources[b]) for a, b in others)
    report.row("Pairs that were not planted", f"{len(others)}, of which SIFT rejects {wrong}")
    report.at_least("Precision, without those it confirms", len(found) / (len(found) + wrong), 0.99)
    report.row("Precision, counting all as wrong", f"{len(found) / len(pairs):.3f}")


def with_a_caption(jpeg: bytes) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.ImageDescription] = "A caption"
    block = exif.tobytes()
    return jpeg[:2] + b"\xff\xe1" + (len(block) + 2).to_bytes(2) + block + jpeg[2:]


def plant_altered(out: Path) -> None:
    """An original's name and date say nothing: it is the longer and the newer of a pair."""
    out.mkdir()
    chance = random.Random(13)
    kinds = [*ALTERATIONS, STRIPPED] * ALTERED_OF_EACH_KIND
    for name, pattern in UNSEEN.items():
        sources = chance.sample(sorted(data(name).glob(pattern)), len(kinds))
        for number, (source, kind) in enumerate(zip(sources, kinds, strict=True)):
            stem = out / f"{name}{number}={kind}"
            original = source.read_bytes()
            if kind == STRIPPED:
                Path(f"{stem}.jpg").write_bytes(original)
                original = with_a_caption(original)
            else:
                save_altered(source, kind, stem, chance)
            Path(f"{stem}=original.jpg").write_bytes(original)


def score_bests(report: Report) -> None:
    with TemporaryDirectory() as collection:
        quadrat(
            "index",
            cached(f"altered-copies-{len(ALTERATIONS)}-kinds", plant_altered),
            "--collection",
            collection,
        )
        result = quadrat("duplicates", "--collection", collection)
    found, spare, lost = Counter[str](), Counter[str](), Counter[str]()
    for family in families(result):
        roles = {Path(file["path"]).stem: file["role"] for file in family}
        for stem, role in roles.items():
            kind = stem.split("=")[1]
            if stem.endswith("=original"):
                lost[kind] += role != "best"
            elif f"{stem}=original" in roles:
                found[kind] += 1
                spare[kind] += role != "best"

    planted = ALTERED_OF_EACH_KIND * len(UNSEEN)
    kinds = [*ALTERATIONS, STRIPPED]
    for kind in kinds:
        counts = f"{found[kind]} found, {spare[kind]} spare, {lost[kind]} originals spare"
        report.row(f"Of {planted}: {kind}", counts)
    copies = [kind for kind in kinds if kind not in NO_COPIES]
    report.at_least("Original is best", 1 - lost.total() / found.total(), 0.98)
    milder = [kind for kind in copies if kind not in STRONG]
    for what, some in [("Recall", copies), ("Recall, but for strong sharpening", milder)]:
        report.at_least(what, sum(found[kind] for kind in some) / (planted * len(some)), 0.98)
    for what, some in [("plain lesser copies", PLAIN), ("all copies", copies)]:
        share = sum(spare[kind] for kind in some) / (planted * len(some))
        report.row(f"Called spare, of {what}", f"{share:.3f}")


def score_finding(report: Report) -> None:
    folder = cached("planted-copies-7-kinds", plant)
    with TemporaryDirectory() as scratch:
        large, small = Path(scratch, "large"), Path(scratch, "small")
        quadrat("index", folder, "--collection", large)
        quadrat("index", folder / "tenth", "--collection", small)
        score(report, folder, quadrat("duplicates", "--collection", large))
        slow, quick = median_seconds(
            lambda: quadrat("duplicates", "--collection", large),
            lambda: quadrat("duplicates", "--collection", small),
        )
    for part, seconds in [("tenth", quick), ("*", slow)]:
        report.row(f"Time for {len(list(folder.glob(f'{part}/*'))):,} pictures", duration(seconds))
    report.at_most("Ten times the pictures cost", slow / quick, 20, "×")


def run(report: Report) -> None:
    for part, measure in {"best": score_bests, "found": score_finding}.items():
        if not report.parts or part in report.parts:
            measure(report)
