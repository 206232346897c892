"""A million real Gabor vectors against FAISS: from Python, one thread, exact."""

from collections.abc import Callable

import numpy as np

from bench.gabor_vectors import gabor_vectors
from bench.harness import Report, median_seconds
from bench.native_features import Floats
from bench.vector_peers import (
    K,
    Round,
    batch_scan,
    contest,
    mars_round,
    mindreader_round,
    one_by_one,
)
from quadrat import VectorIndex


def run(report: Report) -> None:
    vectors, queries = gabor_vectors(1_000_000)
    race = contest(vectors, queries[:100], levels=(4, 6, 10, 15, 30))
    race.report(report, "Euclidean", flat=10, best=5)

    for name, make, count, target in (
        ("A MARS round", mars_round, 100, 10),
        ("A MindReader round, k = 70", mindreader_round, 50, 2),
    ):
        rounds = [make(vectors, race.index, query) for query in queries[:count]]
        _check(vectors, race.index, rounds[0])
        ours, flat = median_seconds(_play(race.index, rounds), one_by_one(race.flat, queries[:20]))
        report.speedup(f"{name}, against the unweighted flat scan", ours / count, flat / 20, target)

    batch = queries[:1000]
    ours, *peers = median_seconds(
        lambda: race.index.search(batch, K, threads=1),
        batch_scan(race.flat, batch),
        lambda: race.panorama.search(batch, K),
        repeats=1,
    )
    best = "flat" if peers[0] < peers[1] else "Panorama"
    report.speedup(f"A batch of 1,000, against the best ({best})", ours, min(peers), 2)

    (building,) = median_seconds(lambda: VectorIndex(vectors, threads=1), repeats=1)
    report.at_most(f"Building ({building:.2f} s), in flat scans", building / race.flat_scan, 300)


def _play(index: VectorIndex, rounds: list[Round]) -> Callable[[], object]:
    return lambda: [each.play(index) for each in rounds]


def _check(vectors: Floats, index: VectorIndex, asked: Round) -> None:
    matrix = np.diag(asked.weights) if asked.weights.ndim == 1 else asked.weights
    differences = (part - asked.query.astype(float) for part in np.array_split(vectors, 200))
    exact = np.concatenate([((part @ matrix) * part).sum(1) for part in differences])
    found, _ = asked.play(index)
    np.testing.assert_allclose(found, np.sort(exact)[: len(found)], rtol=1e-6)
