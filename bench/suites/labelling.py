"""The labeller's accuracy on the Dubai scenes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bench.harness import Report
from bench.native_labelling import (
    CLASSES,
    NO_LABEL,
    STAGES,
    Scene,
    dubai,
    label,
    score,
    train,
    truth_of,
)

MARKS = 20
DRAWS = 20
SQUARES = 12


def marked(scenes: list[Scene], seed: int) -> list[Scene]:
    """The scenes with the truth of only a few random tiles of each class."""
    random = np.random.default_rng(seed)
    truth = truth_of(scenes)
    marks = np.full_like(truth, NO_LABEL)
    for each in range(CLASSES):
        marks[random.choice(np.flatnonzero(truth == each), MARKS, replace=False)] = each
    parts = np.split(marks, np.cumsum([scene.truth.size for scene in scenes])[:-1])
    return [replace(scene, truth=part) for scene, part in zip(scenes, parts, strict=True)]


def outlined(scenes: list[Scene], seed: int) -> list[Scene]:
    """The scenes with the truth of a few pure squares of each class, as polygons would give it."""
    random = np.random.default_rng(seed)
    marks = [np.full_like(scene.truth, NO_LABEL) for scene in scenes]
    for each in range(CLASSES):
        for side in (4, 3, 2, 1):
            squares = [
                mark[y : y + side, x : x + side]
                for scene, mark in zip(scenes, marks, strict=True)
                for y, x in np.argwhere(
                    sliding_window_view(scene.truth == each, (side, side)).all(axis=(2, 3))
                )
            ]
            if len(squares) >= 3 * SQUARES:
                break
        for chosen in random.choice(len(squares), SQUARES, replace=False):
            squares[chosen][:] = each
    return [replace(scene, truth=mark) for scene, mark in zip(scenes, marks, strict=True)]


def mean_accuracy(
    report: Report, what: str, pick: Callable[[list[Scene], int], list[Scene]]
) -> float:
    accuracies = []
    for seed in range(DRAWS):
        train(pick(dubai("train", 64), seed))
        accuracies.append(score(label(dubai("test", 64)), dubai("test", 64))[0])
    spread = f"{np.mean(accuracies):.3f} ({min(accuracies):.3f} to {max(accuracies):.3f})"
    report.row(f"Accuracy from {what} a class, {DRAWS} draws", spread)
    return float(np.mean(accuracies))


def compare_stages(report: Report, side: int, gain: float) -> tuple[float, float]:
    train(dubai("train", side))
    test = dubai("test", side)
    scores = [score(label(test, stage), test) for stage in STAGES.values()]
    for name, (accuracy, balanced) in zip(STAGES, scores, strict=True):
        report.row(f"{side} pixels, {name}", f"{accuracy:.4f} (balanced {balanced:.4f})")
    alone, _, surrounded, full = (balanced for _, balanced in scores)
    report.at_least(f"{side} pixels, balanced gain from all context", full - alone, gain)
    report.at_least(f"{side} pixels, of that from the field", full - surrounded, gain)
    return scores[-1]


def run(report: Report) -> None:
    accuracy, balanced = compare_stages(report, 64, 0.01)
    report.at_least("Accuracy", accuracy, 0.925)
    report.at_least("Balanced accuracy", balanced, 0.88)

    few = mean_accuracy(report, f"{MARKS} marks", marked)
    report.at_most("Accuracy lost by that", accuracy - few, 0.08)
    mean_accuracy(report, f"{SQUARES} squares", outlined)

    train(dubai("train", 64, grey=True))
    grey = dubai("test", 64, grey=True)
    report.at_least("Accuracy on grey pictures", score(label(grey), grey)[0], 0.88)

    compare_stages(report, 32, 0.03)

    scenes = sorted(dubai("train", 64) + dubai("test", 64), key=lambda scene: scene.name)
    labels = []
    for area in sorted({scene.name.split("_")[0] + "_" for scene in scenes}):
        train([scene for scene in scenes if not scene.name.startswith(area)])
        labels.append(label([scene for scene in scenes if scene.name.startswith(area)]))
    accuracy, balanced = score(np.concatenate(labels), scenes)
    report.row("Leaving one area out", f"{accuracy:.3f} (balanced {balanced:.3f})")
