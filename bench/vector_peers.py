"""FAISS's exact indexes, and the feedback rounds of Newsam et al., for the vector benchmarks."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from bench.harness import MissingData, Report, median_seconds
from bench.native_features import Floats
from quadrat import VectorIndex

K = 20
FASHION = Path("/usr/share/datasets/fashion-mnist")
Doubles = NDArray[np.float64]

faiss.omp_set_num_threads(1)


def fashion_mnist(part: str) -> Floats:
    path = FASHION / f"{part}-images-idx3-ubyte.gz"
    if not path.exists():
        raise MissingData(f"{path} is missing (Debian's dataset-fashion-mnist)")
    pixels = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=16)
    return pixels.reshape(-1, 784).astype(np.float32)


def flat_index(vectors: Floats) -> Any:
    index = faiss.IndexFlatL2(vectors.shape[1])
    index.add(vectors)
    return index


def one_by_one(index: Any, queries: Floats, k: int = K) -> Callable[[], object]:
    """A run of single queries, on one thread, through quadrat or FAISS."""
    search = partial(index.search, threads=1) if isinstance(index, VectorIndex) else index.search
    return lambda: [search(query[None], k) for query in queries]


def batch_scan(flat: Any, queries: Floats) -> Callable[[], object]:
    """FAISS's batch as a matrix product, which it does not choose by itself for short vectors."""

    def search() -> None:
        usual = faiss.cvar.distance_compute_blas_threshold
        faiss.cvar.distance_compute_blas_threshold = 1
        flat.search(queries, K)
        faiss.cvar.distance_compute_blas_threshold = usual

    return search


def best_panorama(vectors: Floats, queries: Floats, levels: tuple[int, ...]) -> tuple[Any, int]:
    """Panorama after PCA, at the number of levels that answers these queries fastest."""
    dim = vectors.shape[1]
    pca = faiss.PCAMatrix(dim, dim)
    pca.train(vectors[:20_000])
    rotated = pca.apply(vectors)
    trials = []
    for count in levels:
        panorama = faiss.IndexFlatL2Panorama(dim, count)
        panorama.add(rotated)
        index = faiss.IndexPreTransform(pca, panorama)
        trials.append((median_seconds(one_by_one(index, queries))[0], count, index))
    _, count, index = min(trials)
    return index, count


def check_neighbours(vectors: Floats, index: VectorIndex, flat: Any, queries: Floats) -> None:
    """Fails unless the neighbours are FAISS's, apart from swaps that its rounding can cause."""
    for query, ours in zip(queries[:20], index.search(queries, K)[1], strict=False):
        np.testing.assert_array_equal(ours, index.search(query, K)[1])
        theirs = flat.search(query[None], K)[1][0]
        distances = [((vectors[ids] - query.astype(float)) ** 2).sum(1) for ids in (ours, theirs)]
        np.testing.assert_allclose(distances[0], distances[1], rtol=1e-5)


@dataclass
class Contest:
    """quadrat and FAISS's two exact indexes on the same vectors, with seconds for each query."""

    index: VectorIndex
    flat: Any
    panorama: Any
    levels: int
    ours: float
    flat_scan: float
    pruned_scan: float

    def report(self, report: Report, what: str, flat: float | None, best: float | None) -> None:
        report.speedup(f"{what}, against the flat scan", self.ours, self.flat_scan, flat)
        name = f"Panorama, {self.levels} levels" if self.pruned_scan < self.flat_scan else "flat"
        fastest = min(self.flat_scan, self.pruned_scan)
        report.speedup(f"{what}, against the best ({name})", self.ours, fastest, best)


def contest(vectors: Floats, queries: Floats, levels: tuple[int, ...]) -> Contest:
    index, flat = VectorIndex(vectors), flat_index(vectors)
    check_neighbours(vectors, index, flat, queries[:20])
    panorama, count = best_panorama(vectors, queries[:20], levels)
    few = queries[:20]  # a flat scan takes the same time for any query
    ours, flat_scan, pruned_scan = median_seconds(
        one_by_one(index, queries), one_by_one(flat, few), one_by_one(panorama, queries)
    )
    each = (ours / len(queries), flat_scan / len(few), pruned_scan / len(queries))
    return Contest(index, flat, panorama, count, *each)


def mars(relevant: Floats) -> Doubles:
    """Equation 12, with a floor under the variances."""
    variances = np.maximum(relevant.astype(float).var(0), 1e-6)
    weights: Doubles = np.exp(np.log(variances).mean()) / variances
    return weights


def mindreader(relevant: Floats, query: Floats) -> Doubles:
    """Equations 13 and 14, with equal relevance."""
    differences = relevant.astype(float) - query
    covariance = differences.T @ differences / len(relevant) + 1e-10 * np.eye(len(query))
    scale = np.exp(np.linalg.slogdet(covariance)[1] / len(query))
    matrix: Doubles = scale * np.linalg.inv(covariance)
    return matrix


@dataclass
class Round:
    """A second round of the paper's section 3.6: the nearest results of the first were relevant."""

    query: Floats
    weights: Doubles
    previous: NDArray[np.int64]

    def play(self, index: VectorIndex) -> tuple[Doubles, NDArray[np.int64]]:
        k = len(self.previous)
        return index.search(self.query, k, weights=self.weights, previous=self.previous, threads=1)


def mars_round(vectors: Floats, index: VectorIndex, query: Floats) -> Round:
    ids = index.search(query, 20)[1]
    return Round(query, mars(vectors[ids[:15]]), ids)


def mindreader_round(vectors: Floats, index: VectorIndex, query: Floats) -> Round:
    ids = index.search(query, index.dim + 10)[1]
    return Round(query, mindreader(vectors[ids[: index.dim + 5]], query), ids)
