"""`quadrat search` from start to exit, on 1,000 pictures and on 100,000."""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from bench.harness import Report, cached, data, duration, median_seconds, quadrat

SIDE = 96
QUERIES = 21


def crops(count: int) -> Path:
    """Different squares of the aerial pictures and photos."""

    def make(folder: Path) -> None:
        paths = sorted([*data("ucmerced").glob("*/*.jpg"), *data("caltech").glob("*/*.jpg")])
        random = np.random.default_rng(count)
        for first, source in enumerate(random.permutation(len(paths))[:count]):
            with Image.open(paths[source]) as opened:
                picture = opened.convert("RGB")
            (folder / str(first)).mkdir(parents=True)
            for number in range(first, count, len(paths)):
                side = int(min(picture.size) * random.uniform(0.3, 0.9))
                x, y = (int(random.integers(length - side)) for length in picture.size)
                jpeg = io.BytesIO()
                picture.resize((SIDE, SIDE), box=(x, y, x + side, y + side)).save(jpeg, "JPEG")
                (folder / str(first) / f"{number}.jpg").write_bytes(jpeg.getvalue())

    return cached(f"crops-{count}", make)


def collection_of(count: int) -> Path:
    collection = cached(f"crops-{count}-collection", Path.mkdir)
    quadrat("index", crops(count), "--collection", collection)
    return collection


def run_quietly(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)


def run(report: Report) -> None:
    collections = {count: collection_of(count) for count in (1_000, 100_000)}
    (faiss,) = median_seconds(partial(run_quietly, sys.executable, "-c", "import faiss"), repeats=7)

    def search(count: int, examples: list[Path]) -> None:
        run_quietly("quadrat", "search", examples.pop(), "--collection", collections[count])

    with tempfile.TemporaryDirectory() as scratch:
        outside = [Path(scratch) / f"{number}.jpg" for number in range(QUERIES)]
        for source, path in zip(sorted(data("ucmerced").glob("*/*50.jpg")), outside, strict=True):
            path.write_bytes(source.read_bytes())
        for kind in ("an indexed example", "an example to decode"):
            searches = []
            for count in collections:
                indexed = [crops(count) / str(i) / f"{i}.jpg" for i in range(QUERIES)]
                examples = indexed if kind == "an indexed example" else list(outside)
                searches.append(partial(search, count, examples))
            small, large = median_seconds(*searches, repeats=QUERIES)
            times = f"{large / small:.2f}× ({duration(large)} against {duration(small)})"
            report.row(f"100,000 pictures against 1,000, {kind}", times, "≤ 2×", large <= 2 * small)
            report.speedup(f"Against `import faiss`, {kind}", large, faiss, target=1)
