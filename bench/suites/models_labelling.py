"""The labeller on the Dubai scenes, with the patch embeddings of DINOv2-small."""

import numpy as np

from bench.embeddings import dinov2_collection
from bench.harness import Report, data
from bench.native_labelling import dubai, score


def run(report: Report) -> None:
    root = data("dubai")
    collection = dinov2_collection("dubai", tiles=True)
    train = {part: root / "train" / part for part in ("images", "masks")}
    trained = collection.run("train", classes=root / "classes.csv", progress=None, **train)
    names = [each["name"] for each in trained["classes"]]
    pictures = collection.run("label", items=sorted((root / "test" / "images").iterdir()))
    labels = [
        names.index(name) for each in pictures["pictures"] for row in each["labels"] for name in row
    ]
    accuracy, balanced = score(np.array(labels, np.uint8), dubai("test"))
    report.at_least("Accuracy", accuracy, 0.94)
    report.row("Balanced accuracy", f"{balanced:.3f}")
