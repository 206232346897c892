"""Vectors of many shapes against FAISS: single queries, a large k and batches; from Python, exact.

The parts, as in `vectors_shapes:gaussian,fashion`, are the keys of SHAPES.
"""

from collections.abc import Callable
from functools import partial

import faiss
import numpy as np

from bench.gabor_vectors import gabor_vectors
from bench.harness import CORES, Report, duration, median_seconds, typical_seconds
from bench.native_features import Floats
from bench.vector_peers import (
    K,
    batch_scan,
    best_panorama,
    check_neighbours,
    fashion_mnist,
    flat_index,
    one_by_one,
)
from quadrat import VectorIndex

BATCH = 1000
LARGE_K = 1000

Random = np.random.Generator


def gaussian(random: Random, count: int, dim: int) -> Floats:
    return random.standard_normal((count, dim), np.float32)


def heavy_tails(random: Random, count: int, dim: int) -> Floats:
    return random.standard_t(2, (count, dim)).astype(np.float32)


def slow_spectrum(random: Random, count: int, dim: int) -> Floats:
    """Unit vectors without clusters, whose n-th principal axis has variance 1 / (n + 4)."""
    rotation = np.linalg.qr(random.standard_normal((dim, dim)))[0]
    mixing = (rotation / np.sqrt(np.arange(dim) + 5)).T.astype(np.float32)
    vectors: Floats = gaussian(random, count, dim) @ mixing
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def drawn(
    draw: Callable[[Random, int, int], Floats], count: int, dim: int
) -> tuple[Floats, Floats]:
    vectors = draw(np.random.default_rng(0), count + BATCH, dim)
    return vectors[BATCH:], vectors[:BATCH]


def fashion() -> tuple[Floats, Floats]:
    return fashion_mnist("train"), fashion_mnist("t10k")


# A title, the vectors with their queries, and the numbers of levels that Panorama tries.
SHAPES: dict[str, tuple[str, Callable[[], tuple[Floats, Floats]], tuple[int, ...]]] = {
    "gabor": ("Gabor", partial(gabor_vectors, 90_774), (4, 6, 10, 15, 30)),
    "fashion": ("Fashion-MNIST", fashion, (14, 28, 49, 98)),
    "embeddings": ("Synthetic embeddings", partial(drawn, slow_spectrum, 100_000, 512), (4, 8, 16)),
    "long": ("Synthetic embeddings", partial(drawn, slow_spectrum, 20_000, 1536), (8, 16)),
    "gaussian": ("Gaussian", partial(drawn, gaussian, 200_000, 128), (2, 8)),
    "tails": ("Student's t, 2 degrees", partial(drawn, heavy_tails, 100_000, 64), (2, 8)),
    "few": ("Gaussian", partial(drawn, gaussian, 10_000, 128), (2, 8)),
    "fewest": ("Gaussian", partial(drawn, gaussian, 1_000, 128), (2, 8)),
}


def compare(ours: Callable[[], object], *peers: Callable[[], object], queries: int = 1) -> str:
    seconds, *others = (typical_seconds(each) / queries for each in (ours, *peers))
    return f"{min(others) / seconds:.1f}× ({duration(seconds)})"


def run(report: Report) -> None:
    report.columns = ["Vectors", "Building", "A query", f"k = {LARGE_K:,}", f"A batch of {BATCH:,}"]
    report.columns += [f"On {CORES} threads"]
    for part in report.parts or SHAPES:
        title, make, levels = SHAPES[part]
        vectors, queries = make()
        few, batch = queries[:20], queries[:BATCH]
        (building,) = median_seconds(partial(VectorIndex, vectors, threads=1), repeats=1)
        index, flat = VectorIndex(vectors), flat_index(vectors)
        check_neighbours(vectors, index, flat, batch)
        panorama, _ = best_panorama(vectors, few[:5], levels)

        cells = [f"{title}, {len(vectors):,} × {index.dim:,}", duration(building)]
        for k in (K, LARGE_K):
            runs = (one_by_one(each, few, k) for each in (index, flat, panorama))
            cells.append(compare(*runs, queries=len(few)))
        # Panorama's queries share nothing, so where one is slow its batch is hopeless.
        prunes = median_seconds(one_by_one(panorama, few))[0] / len(few) < 2e-3
        for threads in (1, CORES):
            faiss.omp_set_num_threads(threads)
            peers = [batch_scan(flat, batch)]
            if prunes:
                peers.append(partial(panorama.search, batch, K))
            cells.append(compare(partial(index.search, batch, K, threads=threads), *peers))
        faiss.omp_set_num_threads(1)
        report.cells(*cells)
