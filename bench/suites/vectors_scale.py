"""Ten million Gabor vectors: how time grows, and the memory of a saved 4-bit index."""

import multiprocessing
import tempfile
import time
from pathlib import Path

import psutil

from bench.gabor_vectors import gabor_vectors
from bench.harness import Report, duration, median_seconds
from bench.native_features import Floats
from bench.vector_peers import K, one_by_one
from quadrat import VectorIndex


def run(report: Report) -> None:
    vectors, queries = gabor_vectors(10_000_000)
    _growth(report, vectors, queries)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "index"
        VectorIndex(vectors, bits=4).save(path)
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            resident, seconds = fresh.apply(_load_and_search, (path, queries))
    report.at_most(
        f"With 4 bits, resident after {len(queries):,} queries ({resident / 1e6:.0f} MB, "
        f"{duration(seconds)} each), as a share of the floats",
        resident / vectors.nbytes,
        0.25,
    )


def _growth(report: Report, vectors: Floats, queries: Floats) -> None:
    indexes = VectorIndex(vectors[:1_000_000]), VectorIndex(vectors)
    small, large = median_seconds(*(one_by_one(index, queries[:500]) for index in indexes))
    times = f"{duration(large / 500)} against {duration(small / 500)}"
    report.at_most(f"Time at ten million over time at one ({times})", large / small, 5, "×")


def _load_and_search(path: Path, queries: Floats) -> tuple[int, float]:
    """The resident bytes that this adds, mapped pages included, and a query's time."""
    before = psutil.Process().memory_info().rss
    index = VectorIndex.load(path)
    start = time.perf_counter()
    index.search(queries, K, threads=1)
    seconds = (time.perf_counter() - start) / len(queries)
    return psutil.Process().memory_info().rss - before, seconds
