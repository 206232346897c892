"""Search by example with each model. The first run embeds 4,600 pictures, and 900 in float."""

from pathlib import Path
from statistics import fmean

import numpy as np

import quadrat
from bench.classified import pictures, some_pictures
from bench.embeddings import (
    dinov2_collection,
    float_outputs,
    float_tokens,
    model_collection,
    sample,
    siglip_collection,
    siglip_sample,
)
from bench.harness import Report
from bench.native_features import Floats
from bench.suites.feedback import QUERIES, found_with_marks
from bench.suites.precision import precision, report_cost

# The model, the set, every how many of its pictures, and the precision wanted.
RANKINGS = [
    ("dinov2-small", "ucmerced", 1, 0.89),
    ("siglip2", "flowers", 1, 0.92),
    ("dinov2-small", "eurosat", 8, 0),
    ("siglip2", "ucmerced", 3, 0),
    ("siglip2", "caltech", 2, 0),
]
SAMPLE_K = 8  # the sample has 12 or 20 pictures of a class


def precision_among(vectors: Floats, paths: list[Path]) -> float:
    nearest = np.argsort(-vectors @ vectors.T)[:, 1 : SAMPLE_K + 1]
    classes = np.array([path.parent.name for path in paths])
    return float(np.mean(classes[nearest] == classes[:, None]))


def compare(
    report: Report, what: str, collection: quadrat.Collection, paths: list[Path], floats: Floats
) -> None:
    """The model alone, against Pillow and the network in float."""
    stored = collection.vectors()
    rows = [stored.items.index(str(path)) for path in paths]
    vectors = stored.values[rows, stored.features["model"]]
    ours, peer = precision_among(vectors, paths), precision_among(floats, paths)
    measured = f"{ours:.3f} against {peer:.3f}; cosine {np.mean(np.sum(vectors * floats, 1)):.4f}"
    report.row(f"{what}: precision at {SAMPLE_K}", measured, "within 0.01", peer - ours <= 0.01)


def ranking(report: Report) -> None:
    """The default order must also be no worse than the distance under the model alone."""
    for model, name, step, target in RANKINGS:
        collection = model_collection(name, model, pictures(name)[::step])
        others = {each.name: 0 for each in collection.info().features if each.name != "model"}
        alone = precision(collection, plain=True, weight=others)
        what = f"{model}, {name}: precision at 20"
        report.row(f"{what}, plain", f"{precision(collection, plain=True):.3f}")
        report.row(f"{what}, the model alone", f"{alone:.3f}")
        report.at_least(what, precision(collection), max(target, round(alone, 3)))
        report_cost(report, f"{model}, {name}", collection)


def dinov2(report: Report) -> None:
    for name in ("ucmerced", "caltech"):
        collection = dinov2_collection(name)
        compare(report, f"DINOv2, {name}", collection, sample(name), float_tokens(name)[:, 0])

    collection = dinov2_collection("ucmerced")
    examples = some_pictures("ucmerced", QUERIES)
    found = fmean(found_with_marks(collection, example, "auto") for example in examples)
    report.at_least("DINOv2, ucmerced: relevant found in four screens of 20", found, 70)


def siglip(report: Report) -> None:
    paths = siglip_sample("ucmerced")[::3]
    floats = float_outputs("ucmerced-siglip-float.npy", "siglip", paths)[:, 0]
    compare(report, "SigLIP, ucmerced", siglip_collection("ucmerced"), paths, floats)


def run(report: Report) -> None:
    for part in (ranking, dinov2, siglip):
        if not report.parts or part.__name__ in report.parts:
            part(report)
