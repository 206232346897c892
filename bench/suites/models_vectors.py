"""Exact search of DINOv2's patch embeddings against FAISS: from Python, one thread."""

import numpy as np

from bench.embeddings import float_tokens
from bench.harness import Report
from bench.vector_peers import contest

HELD_OUT_EVERY = 20
QUERIES = 60


def run(report: Report) -> None:
    patches = float_tokens("ucmerced")[:, 1:]
    is_held_out = np.arange(len(patches)) % HELD_OUT_EVERY == 0
    vectors, others = (
        patches[kept].reshape(-1, patches.shape[2]) for kept in (~is_held_out, is_held_out)
    )
    queries = np.random.default_rng(0).choice(others, QUERIES, replace=False)
    race = contest(vectors, queries, levels=(8, 16, 32))
    race.report(report, f"{len(vectors):,} patches of {vectors.shape[1]} values", flat=None, best=2)
