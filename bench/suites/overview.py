"""Every feature through each interface, on a small input and a large one, beside a peer or floor.

The parts, as in `overview:search,tiles`, are the keys of CASES, and `vectors`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

from bench import floors
from bench import overview_inputs as inputs
from bench.floors import Floor
from bench.footage import full_hd
from bench.gabor_vectors import gabor_vectors
from bench.harness import Report, duration, typical_seconds
from bench.interfaces import CommandLine, Work, http, python, seconds_through
from bench.overview_inputs import by_crop, by_tile, crops, pictures, rounds
from bench.photos import photos
from bench.vector_peers import K, batch_scan, flat_index, mars_round, mindreader_round
from quadrat import VectorIndex

LONG = 10  # seconds, beside which an interface costs nothing: only the command line is timed


@dataclass
class Inputs:
    """A small and a large amount of something, and what a feature is compared with on each."""

    unit: str
    sizes: tuple[int, int]
    floor: Callable[[int], Floor]


PHOTOS = Inputs("photos", (20, 200), lambda n: floors.decoding(photos(n)))
FEW_PHOTOS = Inputs("photos", (2, 20), PHOTOS.floor)
CROPS = Inputs("pictures", (1_000, 10_000), lambda n: floors.decoding(crops(n)))
FILES = Inputs("pictures", (1_000, 100_000), lambda n: floors.listing(crops(n)))
VIDEO = Inputs("s of 1080p", (6, 60), lambda n: floors.playing(full_hd(n)))
SCENES = Inputs("scenes", (4, 48), lambda n: floors.decoding(inputs.scenes(n)))
SEARCHED = Inputs("pictures", FILES.sizes, lambda n: floors.flat_scan(pictures(n)))
TILES = Inputs(
    "tiles", (11_625, inputs.MILLION_TILES), lambda n: floors.flat_scan(inputs.tiles(n), True)
)
LABELLED = Inputs("pictures", CROPS.sizes, lambda _: floors.starting())
LISTED = Inputs("pictures", FILES.sizes, lambda _: floors.starting())
CHECKED = Inputs("pictures", FILES.sizes, lambda n: floors.hashing(pictures(n)))
COPIED = Inputs("pictures", CROPS.sizes, lambda n: floors.copying(pictures(n)))


def index(path: Path, **options: object) -> Work:
    return Work("index", [{"paths": [str(path)], **options}], served=False)


def search(count: int, **options: object) -> Work:
    return Work("search", by_crop(count, **options), pictures(count))


def feedback(count: int, **options: object) -> Work:
    return Work("search", rounds(pictures(count), by_crop(count), **options), pictures(count))


def tile_feedback(count: int) -> Work:
    return Work("search", rounds(inputs.tiles(count), by_tile(count)), inputs.tiles(count))


def semantic(count: int, **options: object) -> Work:
    return Work("search", [options], inputs.labelled(count))


def forget(count: int) -> Work:
    request = {"paths": [str(crops(count) / "0")]}
    return Work("forget", [request], pictures(count), changes=True, served=False)


def merge(count: int) -> Work:
    return Work("merge", [{"sources": [str(pictures(count))]}], served=False)


def by_stranger(count: int) -> Work:
    return Work("search", inputs.by_stranger(), pictures(count), served=False)


CASES: dict[str, list[tuple[str, Inputs, Callable[[int], Work]]]] = {
    "index": [
        ("Index 12-megapixel photos", PHOTOS, lambda n: index(photos(n))),
        ("Index small pictures", CROPS, lambda n: index(crops(n))),
        ("Index again, unchanged", FILES, lambda n: Work("index", [{}], pictures(n))),
        ("Index tiles", FEW_PHOTOS, lambda n: index(photos(n), tiles=True)),
    ],
    "video": [
        ("Index video", VIDEO, lambda n: index(full_hd(n))),
        ("`shots`", VIDEO, lambda n: Work("shots", [{"video": str(full_hd(n))}], served=False)),
    ],
    "search": [
        ("Search by an indexed example", SEARCHED, search),
        ("The same with `--plain`", SEARCHED, partial(search, plain=True)),
        ("Search by a new example", SEARCHED, by_stranger),
        ("A feedback round", SEARCHED, feedback),
        ("A MindReader round", SEARCHED, partial(feedback, learner="mindreader")),
        ("Search in one folder", SEARCHED, lambda n: search(n, under=[str(crops(n) / "1")])),
        ("Search by kind and date", SEARCHED, partial(search, kind="picture", after="2000")),
        ("Search with `--keep 1000`", SEARCHED, partial(search, keep=1000)),
    ],
    "tiles": [
        ("Search by a tile", TILES, lambda n: Work("search", by_tile(n), inputs.tiles(n))),
        ("A feedback round on tiles", TILES, tile_feedback),
    ],
    "labels": [
        ("`train`", SCENES, lambda n: Work("train", [inputs.lessons(n)], served=False)),
        ("`label`", CROPS, lambda n: Work("label", [{}], inputs.unlabelled(n), changes=True)),
        ("Search by shares", LABELLED, partial(semantic, shares=["road=50,building=50"])),
        ("Search by layout", LABELLED, partial(semantic, grid="land,land;road,*")),
    ],
    "upkeep": [
        ("`duplicates`", CROPS, lambda n: Work("duplicates", [{}], pictures(n))),
        ("`info`", LISTED, lambda n: Work("info", [{}], pictures(n))),
        ("`list`", LISTED, lambda n: Work("list", [{}], pictures(n))),
        ("`check`", CHECKED, lambda n: Work("check", [{}], pictures(n), served=False)),
        ("`merge`", COPIED, merge),
        ("`forget` one folder", COPIED, forget),
    ],
}


@dataclass
class Row:
    feature: str
    input: str
    floor: Floor
    megabytes: float
    command_line: float | None = None
    python: float | None = None
    http: float | None = None

    def cells(self) -> list[str]:
        times = [duration(t) if t else "" for t in (self.command_line, self.python, self.http)]
        floor = f"{self.floor.name}: {duration(self.floor.seconds)}"
        ratio = f"{self.floor.seconds / next(filter(None, (self.python, self.command_line))):.3g}×"
        return [self.feature, self.input, *times, f"{self.megabytes:.0f} MB", floor, ratio]


def command_rows(part: str) -> Iterator[Row]:
    for feature, given, make in CASES[part]:
        for size in given.sizes:
            work, floor, command_line = make(size), given.floor(size), CommandLine()
            seconds = seconds_through(command_line, work)
            row = Row(feature, f"{size:,} {given.unit}", floor, command_line.megabytes, seconds)
            if seconds < LONG:
                row.python = seconds_through(python, work)
                row.http = seconds_through(http, work) if work.served else None
            yield row


def added_megabytes(work: Callable[[], object]) -> float:
    """By how much the work raises this process's resident size at its peak."""

    def peak() -> int:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = peak()
    work()
    return (peak() - before) * 1024 / 1e6


def vector_rows(count: int) -> Iterator[Row]:
    """On one thread."""
    vectors, queries = gabor_vectors(count)
    ours, flat, batch = VectorIndex(vectors), flat_index(vectors), queries[:1000]
    scan = Floor("FAISS's flat scan", typical_seconds(lambda: flat.search(queries[:1], K)))
    product = Floor("FAISS's flat batch", typical_seconds(batch_scan(flat, batch)))
    turns = cycle(queries)
    cases: list[tuple[str, Callable[[], object], Floor]] = [
        ("building", partial(VectorIndex, vectors, threads=1), scan),
        ("a query", lambda: ours.search(next(turns), K, threads=1), scan),
        ("1,000 queries", partial(ours.search, batch, K, threads=1), product),
    ]
    for name, make in (("a MARS round", mars_round), ("a MindReader round", mindreader_round)):
        played = cycle([make(vectors, ours, query) for query in queries[:50]])
        cases.append((name, partial(lambda turn: next(turn).play(ours), played), scan))
    for name, work, floor in cases:
        held = 0 if name == "building" else (ours.code_bytes + vectors.nbytes) / 1e6
        megabytes = held + added_megabytes(work)
        seconds = typical_seconds(work)
        yield Row(f"`VectorIndex`, {name}", f"{count:,} × 60", floor, megabytes, python=seconds)


def run(report: Report) -> None:
    report.columns = ["Feature", "Input", "CLI", "Python", "HTTP", "Peak memory"]
    report.columns += ["Peer or floor", "Speed against it"]
    parts = {part: [command_rows(part)] for part in CASES}
    parts["vectors"] = [vector_rows(100_000), vector_rows(1_000_000)]
    if unknown := set(report.parts) - set(parts):
        raise SystemExit(f"No part {', '.join(sorted(unknown))}. There are: {', '.join(parts)}")
    for part in report.parts or parts:
        for rows in parts[part]:
            for row in rows:
                report.cells(*row.cells())
