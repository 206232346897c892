"""The labeller's accuracy on the Dubai scenes."""

from dataclasses import replace

import numpy as np

from bench.harness import Report
from bench.native_labeling import (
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


def marked(scenes: list[Scene], seed: int) -> list[Scene]:
    """The scenes with the truth of only a few random tiles of each class."""
    random = np.random.default_rng(seed)
    truth = truth_of(scenes)
    marks = np.full_like(truth, NO_LABEL)
    for each in range(CLASSES):
        marks[random.choice(np.flatnonzero(truth == each), MARKS, replace=False)] = each
    parts = np.split(marks, np.cumsum([scene.truth.size for scene in scenes])[:-1])
    return [replace(scene, truth=part) for scene, part in zip(scenes, parts, strict=True)]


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

    few = []
    for seed in range(DRAWS):
        train(marked(dubai("train", 64), seed))
        few.append(score(label(dubai("test", 64)), dubai("test", 64))[0])
    spread = f"{np.mean(few):.3f} ({min(few):.3f} to {max(few):.3f})"
    report.row(f"Accuracy from {MARKS} marks a class, {DRAWS} draws", spread)
    report.at_most("Accuracy lost by that", accuracy - float(np.mean(few)), 0.08)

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
