"""`search --same`: the covers among all other pictures (part `covers`), planted views (`views`),
and the time and space of the analysis (`analysis`)."""

import shutil
import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
from PIL import Image

from bench.harness import CORES, Report, cached, data, duration, median_seconds, quadrat
from bench.photos import photos
from bench.planted_views import Corners, corners_seen, planted

TUNED_ON = 10  # the covers up to this number
OTHER_SETS = ("caltech", "dubai", "eurosat", "flickr", "flowers", "ucmerced")
TILTS = (15, 40, 50, 60)
THINGS = 50
PICTURES = 10_000


def things() -> list[Path]:
    """Everyday photos, objects and views from above, of which none was used for tuning."""
    flickr, caltech, aerial = (
        sorted(data(name).rglob("*.jpg")) for name in ("flickr", "caltech", "ucmerced")
    )
    return [*flickr[470:], *caltech[100::150], *aerial[100::210]][:THINGS]


def view_of(number: int, tilt: int) -> tuple[Corners, np.random.Generator]:
    chance = np.random.default_rng([number, tilt])
    with Image.open(things()[number]) as thing:
        return corners_seen(thing.size, tilt, chance.uniform(170, 400), chance), chance


def plant(out: Path) -> None:
    out.mkdir()
    grounds = iter(sorted(data("flickr").rglob("*.jpg"))[200:])
    for number, thing in enumerate(things()):
        for tilt in TILTS:
            view = planted(Image.open(thing), Image.open(next(grounds)), *view_of(number, tilt))
            view.save(out / f"{number}-{tilt}.jpg", quality=80)


def fill(out: Path, count: int) -> None:
    """Mirror images of everyday photos, as large as the covers' photos."""
    out.mkdir()
    sources = sorted(
        path for name in ("flowers", "flickr", "caltech") for path in data(name).rglob("*.jpg")
    )
    for number, source in enumerate(sources[-count:]):
        mirrored = Image.open(source).convert("RGB").transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        mirrored.resize((640, 480)).save(out / f"{number}.jpg", quality=85)


def index_all(collection: Path) -> int:
    folders = [data("covers"), cached("planted-views", plant), *map(data, OTHER_SETS)]
    lacking = (
        PICTURES - quadrat("index", *folders, "--landmarks", "--collection", collection)["added"]
    )
    quadrat(
        "index",
        cached(f"fillers-{lacking}", partial(fill, count=lacking)),
        "--collection",
        collection,
    )
    return int(quadrat("info", "--collection", collection)["files"])


def same(collection: Path, example: object, *options: object) -> list[dict[str, Any]]:
    return list(
        quadrat("search", example, "--same", "-k", 100, *options, "--collection", collection)[
            "hits"
        ]
    )


def shows_part_of(scan: Path, photo: Path) -> bool:
    """A second opinion: SIFT finds a part of the cover, at least a tenth of it, in the photo."""
    a, b = (np.asarray(Image.open(path).convert("L")) for path in (scan, photo))
    (points_a, looks_a), (points_b, looks_b) = (
        cv2.SIFT.create().detectAndCompute(p, None) for p in (a, b)
    )
    pairs = cv2.BFMatcher().knnMatch(looks_a, looks_b, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(matches) < 20:
        return False
    here = np.array([points_a[match.queryIdx].pt for match in matches], np.float32)
    there = np.array([points_b[match.trainIdx].pt for match in matches], np.float32)
    agreeing = here[cv2.findHomography(here, there, cv2.RANSAC, 3)[1].ravel() > 0]
    return len(agreeing) >= 20 and cv2.contourArea(cv2.convexHull(agreeing)) > a.size / 10


def score_covers(report: Report, collection: Path, files: int) -> None:
    covers = data("covers")
    scans = sorted(covers.glob("scans/*.jpg"))[TUNED_ON:]
    right, first, strangers, others = 0, 0, 0, []
    for scan in scans:
        paths = [Path(hit["path"]) for hit in same(collection, scan)]
        is_right = [path.is_relative_to(covers) and path.name == scan.name for path in paths]
        right += sum(is_right)
        first += sum(is_right[:4])
        strangers += sum(not path.is_relative_to(covers) for path in paths)
        others += [
            (scan, path) for path in paths if path.is_relative_to(covers) and path.name != scan.name
        ]
    confirmed = sum(shows_part_of(*pair) for pair in others)
    report.at_least(
        f"Recall: the 4 photos of {len(scans)} scans, among {files:,} pictures",
        right / (4 * len(scans)),
        0.95,
    )
    report.row("The same, in the first four hits", f"{first / (4 * len(scans)):.3f}")
    report.row("Hits outside the covers", str(strangers))
    report.row("Hits of another cover", f"{len(others)}; SIFT sees this one too in {confirmed}")
    report.at_least(
        "Precision, without those it confirms",
        right / (right + strangers + len(others) - confirmed),
        0.99,
    )
    report.at_least(
        "Precision, counting all as wrong", right / (right + strangers + len(others)), 0.99
    )

    taken = [path for scan in scans for path in covers.glob(f"photos/*/{scan.name}")]
    found = [
        [Path(hit["path"]).name for hit in same(collection, path, "--under", covers / "scans")]
        for path in taken
    ]
    firsts = sum(names[:1] == [path.name] for path, names in zip(taken, found, strict=True))
    report.row("From a photo, its scan is the first among the scans", f"{firsts} of {len(taken)}")

    seconds = median_seconds(*(partial(same, collection, path) for path in [*scans, *taken[::4]]))
    report.at_most(
        "A search from the command line, median", 1000 * statistics.median(seconds), 200, " ms"
    )
    report.row("The slowest", duration(max(seconds)))


def score_views(report: Report, collection: Path) -> None:
    folder = cached("planted-views", plant)
    found, errors, wrong = Counter[int](), [], 0
    for number, thing in enumerate(things()):
        for hit in same(collection, thing, "--under", folder):
            shown, tilt = map(int, Path(hit["path"]).stem.split("-"))
            if shown != number:
                wrong += 1
                continue
            found[tilt] += 1
            errors.append(np.linalg.norm(hit["corners"] - view_of(number, tilt)[0], axis=1).mean())
    for tilt in TILTS:
        report.row(f"Planted views found, at {tilt}°", f"{found[tilt]} of {THINGS}")
    report.row("Views of another thing", str(wrong))
    report.row(
        "Error of their corners: median, nine in ten",
        "{:.1f}, {:.1f} pixels".format(*np.quantile(errors, [0.5, 0.9])),
    )


def sift(paths: list[Path], reduction: int) -> None:
    """At its fastest: a picture for each core, 600 points of it, and nothing stored."""

    def describe(path: Path) -> None:
        grey = cv2.imread(str(path), reduction)
        assert grey is not None
        cv2.SIFT.create(600).detectAndCompute(grey, None)

    cv2.setNumThreads(1)
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(describe, paths))


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def time_analysis(
    report: Report, what: str, folder: Path, reduction: int = cv2.IMREAD_GRAYSCALE
) -> None:
    paths = sorted(folder.rglob("*.jpg"))
    with TemporaryDirectory() as scratch:
        copies = [Path(scratch, str(number)) for number in range(4)]
        quadrat("index", folder, "--collection", copies[0])
        for copy in copies[1:]:
            shutil.copytree(copies[0], copy)
        waiting = iter(copies[1:])
        ours, peer = median_seconds(
            lambda: quadrat("index", "--landmarks", "--collection", next(waiting)),
            lambda: sift(paths, reduction),
        )
        added = size_of(copies[1]) - size_of(copies[0])
    report.speedup(
        f"`index --landmarks` of {len(paths)} {what}, against SIFT", ours, peer, target=3
    )
    report.row("On disk, for each", f"{added / len(paths) / 1000:.1f} kB")


def run(report: Report) -> None:
    parts = set(report.parts or ["covers", "views", "analysis"])
    if parts & {"covers", "views"}:
        with TemporaryDirectory() as scratch:
            files = index_all(Path(scratch))
            if "covers" in parts:
                score_covers(report, Path(scratch), files)
            if "views" in parts:
                score_views(report, Path(scratch))
    if "analysis" in parts:
        time_analysis(report, "covers", data("covers"))
        time_analysis(report, "flickr photos", data("flickr"))
        time_analysis(
            report,
            "12-megapixel JPEGs, both at a quarter",
            photos(60),
            cv2.IMREAD_REDUCED_GRAYSCALE_4,
        )
