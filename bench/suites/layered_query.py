"""Guldogan et al.'s experiments: their Table 1, and the cost and precision of each scaling rate."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import faiss
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

import quadrat
from bench.classified import NAMES, collection_of, pictures
from bench.harness import CHECKOUT, Report, cached, data, duration, median_seconds
from bench.native_features import Floats, picture_vector

PLOT = CHECKOUT / "docs" / "figures" / "scaling-rate.png"
DECODING_RATES = (1, 2, 4, 8)
FEATURE_RATES = (1, 2, 4, 8, 16, 32, 64)
QUERIES = 200

# For each scaling rate: seconds, bytes, and the precision at 20 on ucmerced.
Curve = dict[int, tuple[float, float, float]]


def decoded(path: Path, rate: int) -> Image.Image:
    """The paper's T1: a JPEG reduced in the DCT domain."""
    with Image.open(path) as picture:
        picture.draft("RGB", (picture.width // rate, picture.height // rate))
        return picture.convert("RGB")


def described(paths: Sequence[Path], rate: int) -> Floats:
    return np.array([picture_vector(decoded(path, rate)) for path in paths])


def vectors_of(name: str, rate: int = 1) -> Floats:
    def make(path: Path) -> None:
        np.save(path, described(pictures(name), rate))

    vectors: Floats = np.load(cached(f"{name}-vectors-{rate}.npy", make))
    return vectors


def reduced(vectors: Floats, rate: int) -> Floats:
    """The paper's T2: the leading principal components."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, ::-1]
    return np.ascontiguousarray(centred @ axes[:, : vectors.shape[1] // rate])


def flat_index(vectors: Floats) -> Any:
    index = faiss.IndexFlatL2(vectors.shape[1])
    index.add(vectors)
    return index


def precision(vectors: Floats) -> float:
    classes = np.array([path.parent.name for path in pictures("ucmerced")])
    neighbours = flat_index(vectors).search(vectors, 21)[1][:, 1:]
    return float(np.mean(classes[neighbours] == classes[:, None]))


def seconds_each(call: Callable[[Any], object], arguments: Sequence[Any]) -> float:
    return median_seconds(lambda: list(map(call, arguments)))[0] / len(arguments)


def scan_seconds(vectors: Floats) -> float:
    queries = list(vectors[:: len(vectors) // QUERIES, None])
    return seconds_each(partial(flat_index(vectors).search, k=20), queries)


def decoding_curve() -> Curve:
    scenes = sorted(data("dubai").glob("*/images/area8*"))
    return {
        rate: (
            median_seconds(partial(described, scenes, rate))[0] / len(scenes),
            fmean(np.asarray(decoded(scene, rate)).nbytes for scene in scenes),
            precision(vectors_of("ucmerced", rate)),
        )
        for rate in DECODING_RATES
    }


def feature_curve(vectors: Floats) -> Curve:
    curve = {}
    for rate in FEATURE_RATES:
        short = reduced(vectors, rate)
        quality = precision(reduced(vectors_of("ucmerced"), rate))
        curve[rate] = (scan_seconds(short), float(short.nbytes), quality)
    return curve


def report_sequential_table(report: Report, vectors: Floats) -> None:
    """As in the paper: a rate of 4, a quarter of the items kept, and every layer a plain scan."""
    ordinary = scan_seconds(vectors)
    first = scan_seconds(reduced(vectors, 4))
    second = scan_seconds(vectors[::4])
    index = quadrat.VectorIndex(vectors, threads=1)
    exact = seconds_each(
        partial(index.search, threads=1), list(vectors[:: len(vectors) // QUERIES])
    )
    report.row(f"Table 1, {len(vectors):,} pictures: ordinary scan", duration(ordinary))
    for what, seconds in (
        ("layer 1", first),
        ("layers 1 and 2", first + second),
        ("quadrat's exact index", exact),
    ):
        report.row(f"Table 1: {what}", f"{duration(seconds)} ({1 - seconds / ordinary:.0%} saved)")


def report_product_table(report: Report, name: str, examples: Sequence[object]) -> None:
    collection = collection_of(name)
    items = collection.info()["items"]
    options: dict[str, dict[str, Any]] = {
        "exact": {},
        "layer 1": {"layer": 1},
        "layers 1 and 2, keeping a quarter": {"keep": items // 4},
    }
    for what, chosen in options.items():
        seconds = seconds_each(partial(collection.search, plain=True, **chosen), examples)
        report.row(f"`Collection.search`, {name}, {items:,} items: {what}", duration(seconds))


def plot(curves: dict[str, Curve]) -> None:
    figure = Figure(figsize=(9, 2.9), layout="constrained")
    titles = ("Time, % of rate 1", "Memory, % of rate 1", "Precision at 20 on ucmerced")
    for column, (axes, title) in enumerate(zip(figure.subplots(1, 3), titles, strict=True)):
        for label, curve in curves.items():
            unit = curve[1][column] / 100 if column < 2 else 1
            axes.plot(
                list(curve), [row[column] / unit for row in curve.values()], "o-", label=label
            )
        axes.set(
            title=title, xlabel="Scaling rate", xscale="log", ylim=(0, 105 if column < 2 else 0.8)
        )
        axes.set_xticks(FEATURE_RATES, map(str, FEATURE_RATES))
        axes.minorticks_off()
    axes.legend(frameon=False)
    figure.savefig(PLOT, dpi=100)


def run(report: Report) -> None:
    faiss.omp_set_num_threads(1)
    vectors = np.vstack([vectors_of(name) for name in NAMES])
    report_sequential_table(report, vectors)
    report_product_table(report, "eurosat", pictures("eurosat")[::100])
    report_product_table(report, "videos", [f"{data('videos')}/bikes.mp4#t={t}" for t in range(4)])

    curves = {"Indexing (T1)": decoding_curve(), "Search (T2)": feature_curve(vectors)}
    for label, curve in curves.items():
        for rate, (seconds, size, quality) in curve.items():
            measured = f"{duration(seconds)}, {size / 1e6:.3g} MB, precision {quality:.3f}"
            report.row(f"{label} at a rate of {rate}", measured)
    plot(curves)
