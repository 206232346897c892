"""Search by words with SigLIP, for the name of each class. The first run embeds 1,400 pictures."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

import quadrat
from bench.embeddings import EVERY_FOR_SIGLIP, siglip_collection, siglip_sample
from bench.harness import Report

SCREEN = 10
JOINED = "baseball|dense|golf|medium|mobile|home|parking|sparse|storage|tennis"


def words_for(folder: str) -> str:
    """`mobilehomepark`, `grand_piano` and `SeaLake` as people type them."""
    return re.sub(rf"({JOINED}|[a-z](?=[A-Z]))", r"\1 ", folder).replace("_", " ").lower()


def class_of(path: str | Path) -> str:
    return Path(path).parent.name


def average_precision(ranking: Iterable[str], wanted: str) -> float:
    """A class that has been seen in full counts as found."""
    ranks = np.flatnonzero([class_of(path) == wanted for path in ranking]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks)) if len(ranks) else 1


def measure(collection: quadrat.Collection, paths: list[Path], wanted: str) -> dict[str, float]:
    def ranking(**options: Any) -> list[str]:
        return [hit.path for hit in collection.search(k=len(paths), **options)]

    text = words_for(wanted)
    first = ranking(text=text)
    like = [path for path in first[:SCREEN] if class_of(path) == wanted]
    unlike = [path for path in first[:SCREEN] if path not in like]
    wrong = [path for path in first if class_of(path) != wanted][:SCREEN]
    rival = Counter(map(class_of, wrong)).most_common(1)[0][0]
    example = next(path for path in paths if class_of(path) == wanted)
    rankings = {
        "Words": first,
        "With the likeliest wrong class as `--not-text`": ranking(
            text=text, not_text=words_for(rival)
        ),
        "Words, without the first wrong hit": [path for path in first if path != wrong[0]],
        "The same with it as `--unlike`": ranking(text=text, unlike=wrong[0]),
        "One example": ranking(like=example),
        "One example and words": ranking(like=example, text=text),
        f"Words, after the first {SCREEN}": first[SCREEN:],
        "The same with those marked": ranking(text=text, like=like, unlike=unlike),
    }
    precisions = {what: average_precision(each, wanted) for what, each in rankings.items()}
    return {f"Words: precision at {SCREEN}": len(like) / SCREEN, **precisions}


def run(report: Report) -> None:
    columns = []
    for name in EVERY_FOR_SIGLIP:
        collection, paths = siglip_collection(name), siglip_sample(name)
        columns.append([measure(collection, paths, each) for each in set(map(class_of, paths))])
    report.columns = ["Mean average precision", *EVERY_FOR_SIGLIP]
    for what in columns[0][0]:
        report.cells(what, *(f"{fmean(each[what] for each in column):.3f}" for column in columns))
