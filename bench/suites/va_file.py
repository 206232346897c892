"""The experiment of Newsam et al., section 3.6, and its Figures 4 and 5.

The paper's two filters run as printed, in NumPy, on a plain VA-file; quadrat's index answers the
same rounds. The figures are written to the folder $QUADRAT_FIGURES, if that is set.
"""

import heapq
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from bench.gabor_vectors import gabor_vectors
from bench.harness import Report
from bench.native_features import Floats
from bench.vector_peers import Doubles, Round, mars_round, mindreader_round
from quadrat import VectorIndex

BITS = range(2, 9)


@dataclass
class Outcome:
    """Of one round at one resolution."""

    standard_bound: float  # the k-th smallest upper bound
    adaptive_bound: float  # the farthest of the last round's answer
    standard: int  # Phase I candidates
    adaptive: int
    visits: int  # Phase II, the same for both filters


class VaFile:
    """Each dimension's range, cut into 2^bits equal cells."""

    def __init__(self, vectors: Floats, bits: int) -> None:
        low = vectors.min(0)
        step = np.ptp(vectors, axis=0) / 2**bits
        self.centres = low + (np.minimum((vectors - low) // step, 2**bits - 1) + 0.5) * step
        self.half = step / 2

    def bounds(self, asked: Round) -> tuple[Floats, Floats]:
        """Section 3.3: a rotated cell is replaced by the rectangle around it."""
        mapping = _mapping(asked).astype(np.float32)
        gaps = np.abs((self.centres - asked.query) @ mapping)
        half = self.half @ np.abs(mapping)
        return _lengths(np.maximum(gaps - half, 0)), _lengths(gaps + half)


def _lengths(rows: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths


def _mapping(asked: Round) -> Doubles:
    """Equation 17: to where the metric is Euclidean."""
    if asked.weights.ndim == 1:
        return np.diag(np.sqrt(asked.weights))
    values, axes = np.linalg.eigh(asked.weights)
    mapping: Doubles = axes * np.sqrt(values)
    return mapping


def _standard_filter(lower: Floats, upper: Floats, k: int) -> tuple[int, float]:
    """Section 3.1: one pass, against the k-th smallest upper bound so far."""
    heap = [-np.inf] * k  # negated
    candidates = 0
    for low, high in zip(lower.tolist(), upper.tolist(), strict=True):
        if low <= -heap[0]:
            candidates += 1
            heapq.heappushpop(heap, -high)
    return candidates, -heap[0]


def _play(vectors: Floats, index: VectorIndex, va_file: VaFile, asked: Round) -> Outcome:
    k = len(asked.previous)
    lower, upper = va_file.bounds(asked)
    standard, bound = _standard_filter(lower, upper, k)
    radius = np.linalg.norm((vectors[asked.previous] - asked.query) @ _mapping(asked), axis=1).max()
    dist2, ids = index.search(asked.query, k, weights=asked.weights)
    assert (lower[ids] <= min(bound, radius)).all(), "a filter lost a neighbour"
    visits = int((lower <= np.sqrt(dist2[-1])).sum())
    return Outcome(bound, radius, standard, int((lower <= radius).sum()), visits)


def _ours(index: VectorIndex, asked: Round, adaptive: bool) -> tuple[int, int]:
    previous = asked.previous if adaptive else None
    *_, (stats,) = index.search(
        asked.query, len(asked.previous), weights=asked.weights, previous=previous, stats=True
    )
    return stats.candidates, stats.visits


def _dense_and_outlying(vectors: Floats, index: VectorIndex) -> Floats:
    """Of 200 vectors, the ten whose 20th neighbour is nearest and the ten whose is farthest."""
    order = np.argsort(index.search(vectors[:200], 20)[0][:, -1])
    return vectors[[*order[:10], *order[-10:]]]


def _means(vectors: Floats, rounds: list[Round], bits: int) -> dict[str, float]:
    index, va_file = VectorIndex(vectors, bits), VaFile(vectors, bits)
    outcomes = [_play(vectors, index, va_file, asked) for asked in rounds]
    cold, warm = (
        np.array([_ours(index, r, adaptive) for r in rounds]) for adaptive in (False, True)
    )
    columns = {key: np.array([vars(each)[key] for each in outcomes]) for key in vars(outcomes[0])}
    columns |= {
        "gain": columns["standard"] / columns["adaptive"],  # Equation 18
        "our_standard": cold[:, 0],
        "our_adaptive": warm[:, 0],
        "our_gain": cold[:, 0] / warm[:, 0],
        "our_visits": warm[:, 1],
    }
    return {name: float(np.mean(values)) for name, values in columns.items()}


def _plot(title: str, means: list[dict[str, float]], path: Path) -> None:
    panels = {
        "(a) Filter bound": {"standard_bound": "standard", "adaptive_bound": "adaptive"},
        "(b) Phase I candidates": {
            "standard": "VA-file, standard",
            "adaptive": "VA-file, adaptive",
            "our_standard": "quadrat",
            "our_adaptive": "quadrat with previous",
        },
        "(c) Gain of the adaptive filter": {"gain": "VA-file", "our_gain": "quadrat"},
    }
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    figure.suptitle(title)
    for axes, (name, curves) in zip(figure.subplots(1, 3), panels.items(), strict=True):
        for key, label in curves.items():
            colour = "C1" if key.startswith("our") else "C0"
            style = "o--" if "standard" in key else "s-"
            axes.plot(BITS, [row[key] for row in means], style, color=colour, label=label)
        axes.set(
            title=name,
            xlabel="bits a dimension",
            yscale="log" if name.startswith("(b)") else "linear",
        )
        axes.legend(fontsize="small")
    figure.savefig(path, dpi=80)


def run(report: Report) -> None:
    vectors, _ = gabor_vectors(90_774)
    index = VectorIndex(vectors)
    queries = _dense_and_outlying(vectors, index)
    for name, make in (("weights", mars_round), ("matrix", mindreader_round)):
        rounds = [make(vectors, index, query) for query in queries]
        means = [_means(vectors, rounds, bits) for bits in BITS]
        for bits, row in zip(BITS, means, strict=True):
            report.row(
                f"{name}, {bits} bits: candidates standard / adaptive, visits",
                "VA-file {standard:,.0f} / {adaptive:,.0f}, {visits:,.0f}; "
                "quadrat {our_standard:,.0f} / {our_adaptive:,.0f}, {our_visits:,.0f}".format(
                    **row
                ),
            )
        if folder := os.environ.get("QUADRAT_FIGURES"):
            _plot(
                f"A second round, under the new {name}", means, Path(folder) / f"va-file-{name}.png"
            )
