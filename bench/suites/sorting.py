"""Groups, and sorting from five examples of each class. The first run embeds 1,000 pictures."""

import shutil
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

import quadrat
from bench.embeddings import model_collection
from bench.harness import Report, cached, data
from bench.native_features import Floats

EXAMPLES = 5
DRAWS = 10
TARGET = 0.93


def class_of(path: str) -> str:
    return Path(path).parent.name


def plain_collection(name: str) -> quadrat.Collection:
    collection = quadrat.Collection(cached(f"{name}-sorting", Path.mkdir))
    collection.index(data(name))
    return collection


@contextmanager
def merged(*sources: quadrat.Collection) -> Iterator[quadrat.Collection]:
    """So that no training stays in a collection that is kept."""
    with tempfile.TemporaryDirectory() as folder:
        collection = quadrat.Collection(folder)
        collection.merge([source.folder for source in sources])
        yield collection


def vectors_of(collection: quadrat.Collection) -> tuple[list[str], Floats]:
    """Those that quadrat goes by, centred and scaled to length 1, as suits the peers best."""
    found = collection.vectors()
    values = found.values[:, found.features.get("model", slice(None))]
    return found.items, normalize(values - values.mean(0))


def draw(items: list[str], seed: int) -> list[int]:
    random, classes = np.random.default_rng(seed), np.array([class_of(item) for item in items])
    rows = [np.flatnonzero(classes == name) for name in np.unique(classes)]
    return [int(row) for own in rows for row in random.choice(own, EXAMPLES, replace=False)]


def train_on(collection: quadrat.Collection, examples: list[str]) -> float:
    """Returns the accuracy that `train` reports."""
    with tempfile.TemporaryDirectory() as folder:
        for example in examples:
            (Path(folder) / class_of(example)).mkdir(exist_ok=True)
            shutil.copy(example, Path(folder) / class_of(example))
        return float(collection.train(folders=folder).accuracy)


def few_shot(source: quadrat.Collection, *strangers: quadrat.Collection) -> dict[str, float]:
    items, vectors = vectors_of(source)
    truth = np.array([class_of(item) for item in items])
    figures = defaultdict(list)
    with merged(source, *strangers) as collection:
        for seed in range(DRAWS):
            taught = draw(items, seed)
            rest = np.setdiff1d(np.arange(len(items)), taught)
            figures["reported"].append(train_on(collection, [items[row] for row in taught]))
            given = {each["item"]: each for each in collection.label().pictures}
            own = [given.pop(item) for item in items]
            figures["right"].append(fmean(own[row]["class"] == truth[row] for row in rest))
            figures["sure"].append(fmean(own[row]["confidence"] for row in rest))
            figures["none"].append(fmean(own[row]["class"] is None for row in rest))
            figures["strangers"] += [each["class"] is None for each in given.values()]
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                peer = LogisticRegression(C=10).fit(vectors[taught], truth[taught])
            figures["peer"].append(peer.score(vectors[rest], truth[rest]))
    return {name: fmean(values) for name, values in figures.items() if values}


def report_few_shot(report: Report, name: str, figures: dict[str, float], target: bool) -> None:
    what = f"{name}: right from {EXAMPLES} examples each"
    if target:
        report.at_least(what, figures["right"], TARGET)
    else:
        report.row(what, f"{figures['right']:.3f}")
    report.row(f"{name}: scikit-learn's logistic regression", f"{figures['peer']:.3f}")
    report.row(
        f"{name}: reported accuracy, mean confidence, given no class",
        ", ".join(f"{figures[each]:.3f}" for each in ("reported", "sure", "none")),
    )


def report_strangers(
    report: Report, flowers: quadrat.Collection, flickr: quadrat.Collection
) -> None:
    figures = few_shot(flowers, flickr)
    what = "flowers right, and flickr's photos among them given no class"
    report.row(f"SigLIP 2: {what}", f"{figures['right']:.3f}, {figures['strangers']:.3f}")
    names = sorted(set(map(class_of, flowers.vectors().items)))
    with merged(flowers, flickr) as collection:
        collection.train(text=names)
        given = [(class_of(each["item"]), each["class"]) for each in collection.label().pictures]
    right = fmean(truth == name for truth, name in given if truth in names)
    strangers = fmean(name is None for truth, name in given if truth not in names)
    report.row("The same from the five names alone", f"{right:.3f}, {strangers:.3f}")


def report_groups(report: Report, name: str, collection: quadrat.Collection) -> None:
    groups = collection.groups().groups
    number_of = {item: number for number, group in enumerate(groups) for item in group}
    items, vectors = vectors_of(collection)
    truth = [class_of(item) for item in items]
    ours = normalized_mutual_info_score(truth, [number_of[item] for item in items])
    peer = KMeans(len(groups), n_init=3, random_state=0).fit_predict(vectors)
    report.row(
        f"{name}: groups for {len(set(truth))} classes; their NMI, and k-means' with as many",
        f"{len(groups)}; {ours:.3f}, {normalized_mutual_info_score(truth, peer):.3f}",
    )


def run(report: Report) -> None:
    flowers, flickr = (model_collection(n, "siglip2", [data(n)]) for n in ("flowers", "flickr"))
    report_few_shot(report, "flowers, SigLIP 2", few_shot(flowers), target=True)
    report_strangers(report, flowers, flickr)
    report_groups(report, "flowers, SigLIP 2", flowers)
    for name in ("flowers", "caltech", "ucmerced", "eurosat"):
        collection = plain_collection(name)
        report_few_shot(report, f"{name}, no model", few_shot(collection), target=False)
        report_groups(report, f"{name}, no model", collection)
