"""The labeller against scikit-learn, and semantic search against NumPy, on one thread."""

import numpy as np
from numpy.typing import NDArray
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from bench.harness import Report, median_seconds
from bench.native_labelling import NO_LABEL, Labels, call, dubai, label, score, train, truth_of

FRAMES = 100_000
ROWS, COLUMNS = 11, 20  # of a 1280 × 720 frame
SEARCH_CLASSES = 8
HITS = 20


def compare_classifiers(report: Report) -> None:
    lessons, test = dubai("train", 64), dubai("test", 64)
    vectors, unseen = (
        np.concatenate([scene.vectors.reshape(scene.truth.size, -1) for scene in scenes])
        for scenes in (lessons, test)
    )
    truth = truth_of(lessons)
    known = truth != NO_LABEL
    # The same kernel width, cost and folds. Without the ensemble it predicts four times as fast.
    svm = CalibratedClassifierCV(SVC(C=4, cache_size=2000), cv=4, ensemble=False)
    peer = make_pipeline(StandardScaler(), svm)
    ours, theirs = median_seconds(
        lambda: train(lessons, choose_settings=False),
        lambda: peer.fit(vectors[known], truth[known]),
        repeats=1,
    )
    report.speedup(f"Training on {known.sum():,} tiles", ours, theirs, 3)
    ours, theirs = median_seconds(lambda: label(test), lambda: peer.predict_proba(unseen))
    report.speedup(f"Predicting {len(unseen):,} tiles", ours, theirs, 20)
    accuracy, balanced = score(peer.predict(unseen), test)
    report.row(
        "scikit-learn's accuracy on these vectors", f"{accuracy:.3f} (balanced {balanced:.3f})"
    )


def best(distances: NDArray[np.float32]) -> NDArray[np.intp]:
    """Ties go to the earlier frame."""
    shortlist = np.flatnonzero(distances <= np.partition(distances, HITS - 1)[HITS - 1])
    return shortlist[np.argsort(distances[shortlist], kind="stable")[:HITS]]


def numpy_layouts(query: Labels, frames: Labels) -> NDArray[np.intp]:
    """Eq. 9 in sixteenths, on bytes, a cache's worth of frames at a time."""
    sums = []
    for part in np.array_split(frames, FRAMES // 500):
        weights = sum(
            (part == query[rank]).view(np.uint8) * np.uint8(4 >> rank) for rank in range(3)
        )
        first, second, third = np.moveaxis(np.asarray(weights), 1, 0)
        cells = 4 * first + (first == 0) * (2 * second + (second == 0) * third)
        sums.append(cells.sum(axis=1, dtype=np.uint16))
    return best(-np.concatenate(sums).astype(np.float32))


def compare_layouts(report: Report, frames: Labels) -> None:
    def ours() -> NDArray[np.intp]:
        scores = np.empty(FRAMES, np.float32)
        call("layout_similarities", frames[0], frames, FRAMES, ROWS, COLUMNS, scores)
        return best(-scores)

    assert np.array_equal(ours(), numpy_layouts(frames[0], frames))
    times = median_seconds(ours, lambda: numpy_layouts(frames[0], frames), repeats=7)
    report.speedup(f"Layout search of {FRAMES:,} frames, same ranking", times[0], times[1], 10)


def compare_shares(report: Report, random: np.random.Generator) -> None:
    shares = random.dirichlet(np.full(SEARCH_CLASSES, 0.5), FRAMES).astype(np.float32)
    by_class = np.ascontiguousarray(shares.T)
    call("store_shares", shares, FRAMES, SEARCH_CLASSES)
    halves = np.array([0.5, 0.5] + [-1] * (SEARCH_CLASSES - 2), np.float32)
    for name, wanted in (("two classes", halves), ("an example", shares[0])):

        def ours(wanted: NDArray[np.float32] = wanted) -> NDArray[np.int32]:
            found = np.empty(HITS, np.int32)
            call("nearest_shares", wanted, SEARCH_CLASSES, HITS, found)
            return found

        def peer(wanted: NDArray[np.float32] = wanted[wanted >= 0]) -> NDArray[np.intp]:
            excess = by_class[: len(wanted)] - wanted[:, None]
            return best(np.abs(excess).sum(axis=0) + np.abs(excess.sum(axis=0)))

        assert np.array_equal(ours(), peer())
        times = median_seconds(ours, peer, repeats=51)
        report.speedup(f"Share search by {name}, same ranking", times[0], times[1], 10)


def run(report: Report) -> None:
    random = np.random.default_rng(0)
    orders = random.permuted(np.tile(np.arange(SEARCH_CLASSES, dtype=np.uint8), (999, 1)), axis=1)
    cells = random.integers(len(orders), size=(FRAMES, ROWS * COLUMNS), dtype=np.uint16)
    with threadpool_limits(1):
        compare_layouts(report, np.stack([orders[:, rank][cells] for rank in range(3)], axis=1))
        compare_shares(report, random)
        compare_classifiers(report)
