"""Precision and feedback with DINOv2-small. The first run embeds 3,600 pictures."""

from pathlib import Path
from statistics import fmean

import numpy as np

import quadrat
from bench.classified import of_class, pictures, some_pictures
from bench.embeddings import float_tokens, model_collection, sample
from bench.harness import Report
from bench.suites.feedback import QUERIES, found_with_marks
from bench.suites.precision import precision

TARGETS = {"ucmerced": 0.80, "caltech": 0.92}
SAMPLE_K = 8  # the sample has 12 or 20 pictures of a class


def model_alone(collection: quadrat.Collection) -> dict[str, float]:
    names = (block["name"] for block in collection.info()["features"])
    return {name: float(name == "model") for name in names}


def precision_in_sample(collection: quadrat.Collection, paths: list[Path]) -> float:
    weight = model_alone(collection)
    answers = (collection.search(path, k=SAMPLE_K, among=paths, weight=weight) for path in paths)
    return fmean(
        len(of_class(path, (hit.path for hit in hits))) / SAMPLE_K
        for path, hits in zip(paths, answers, strict=True)
    )


def float_precision_in_sample(name: str) -> float:
    vectors = float_tokens(name)[:, 0]
    nearest = np.argsort(-vectors @ vectors.T)[:, 1 : SAMPLE_K + 1]
    classes = np.array([path.parent.name for path in sample(name)])
    return float(np.mean(classes[nearest] == classes[:, None]))


def run(report: Report) -> None:
    for name, target in TARGETS.items():
        collection = model_collection(name)
        mean = fmean(precision(collection, example) for example in pictures(name))
        report.at_least(f"{name}: precision at 20", mean, target)

        ours, peer = precision_in_sample(collection, sample(name)), float_precision_in_sample(name)
        what = f"{name}: precision at {SAMPLE_K} in a sample, lost against Pillow and float"
        report.row(
            what, f"{peer - ours:.4f} ({ours:.4f}, {peer:.4f})", "≤ 0.01", peer - ours <= 0.01
        )

    collection = model_collection("ucmerced")
    examples = some_pictures("ucmerced", QUERIES)
    found = fmean(found_with_marks(collection, example, "auto") for example in examples)
    report.at_least("ucmerced: relevant found in four screens of 20", found, 70)
