"""How a stroke and a training grow with the number of marks, in processor time on one thread."""

import random
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from itertools import pairwise

from PIL import Image

import quadrat
from bench.harness import Report, data, duration

TILE = 32
COUNTS = (200, 2_000, 20_000)
STROKE = 10  # tiles
REPEATS = 15
MOST_GROWTH = {"`mark`": 1.5, "`mark --remove`": 1.5, "`train`": 10}


def tiles_of_dubai() -> list[tuple[str, str]]:
    """Each tile of the training scenes with the colour at its centre in the mask, shuffled."""
    tiles = []
    for path in sorted((data("dubai") / "train" / "images").iterdir()):
        with Image.open(path.parents[1] / "masks" / f"{path.stem}.png") as file:
            mask = file.convert("RGB")
        for y in range(0, mask.height - TILE + 1, TILE):
            for x in range(0, mask.width - TILE + 1, TILE):
                colour = mask.getpixel((x + TILE // 2, y + TILE // 2))
                tiles.append((f"{path}#xywh={x},{y},{TILE},{TILE}", str(colour)))
    random.Random(0).shuffle(tiles)
    return tiles


def processor_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(collection: quadrat.Collection, stroke: list[str]) -> dict[str, float]:
    marking, removing = [], []
    for _ in range(REPEATS):
        marking.append(processor_seconds(lambda: collection.mark(stroke, "stroke")))
        removing.append(processor_seconds(lambda: collection.mark(stroke, remove=True)))
    seconds = [*map(statistics.median, (marking, removing)), processor_seconds(collection.train)]
    return dict(zip(MOST_GROWTH, seconds, strict=True))


def run(report: Report) -> None:
    tiles = tiles_of_dubai()
    stroke = [item for item, _ in tiles[-STROKE:]]
    seconds = {}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "few tiles show")
        collection = quadrat.Collection(folder, threads=1)
        collection.index(data("dubai") / "train" / "images", tiles=True, tile_size=TILE)
        for marked, count in pairwise((0, *COUNTS)):
            for name in sorted({name for _, name in tiles[marked:count]}):
                items = [item for item, given in tiles[marked:count] if given == name]
                collection.mark(sorted(items), name)
            seconds[count] = measure(collection, stroke)
    for what, most in MOST_GROWTH.items():
        for few, many in pairwise(COUNTS):
            before, after = seconds[few][what], seconds[many][what]
            measured = f"{after / before:.2f}× ({duration(before)} to {duration(after)})"
            title = f"{what}, from {few:,} to {many:,} marks"
            report.row(title, measured, f"≤ {most:g}×", after / before <= most)
