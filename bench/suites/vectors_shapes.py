"""Fewer, longer and unstructured vectors against FAISS: from Python, one thread, exact."""

import numpy as np

from bench.gabor_vectors import gabor_vectors
from bench.harness import Report, median_seconds
from bench.native_features import Floats
from bench.vector_peers import K, contest, fashion_mnist


def run(report: Report) -> None:
    vectors, queries = gabor_vectors(90_774)
    race = contest(vectors, queries[:500], levels=(4, 6, 10, 15, 30))
    race.report(report, "Gabor, 90,774 × 60", flat=None, best=2)

    random = np.random.default_rng(0)
    vectors = random.standard_normal((200_050, 128), np.float32)
    race = contest(vectors[50:], vectors[:50], levels=(2, 8))
    race.report(report, "Gaussian, 200,000 × 128", flat=2, best=None)
    batch = random.standard_normal((1000, 128), np.float32)
    ours, flat = median_seconds(
        lambda: race.index.search(batch, K, threads=1),
        lambda: race.flat.search(batch, K),
        repeats=1,
    )
    report.speedup("The same, a batch of 1,000, against the flat scan", ours, flat)

    vectors = _slow_spectrum(random, 100_050, 512)
    race = contest(vectors[50:], vectors[:50], levels=(4, 8, 16, 32))
    race.report(report, "Synthetic embeddings, 100,000 × 512", flat=None, best=2)

    race = contest(fashion_mnist("train"), fashion_mnist("t10k")[:200], levels=(14, 28, 49, 98))
    race.report(report, "Fashion-MNIST, 60,000 × 784", flat=None, best=2)


def _slow_spectrum(random: np.random.Generator, count: int, dim: int) -> Floats:
    """Unit vectors without clusters, whose n-th principal axis has variance 1 / (n + 4)."""
    rotation = np.linalg.qr(random.standard_normal((dim, dim)))[0]
    mixing = (rotation / np.sqrt(np.arange(dim) + 5)).T.astype(np.float32)
    vectors: Floats = random.standard_normal((count, dim), np.float32) @ mixing
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
