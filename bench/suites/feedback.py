"""Relevant pictures found in four screens of 20 unseen hits, every hit being marked."""

from pathlib import Path
from typing import Literal

import numpy as np

import quadrat
from bench.classified import collection_of, of_class, some_pictures
from bench.harness import Report

Learner = Literal["auto", "mars", "mindreader"]

TARGETS = {"ucmerced": 48, "caltech": 30}
PAPER_LEARNERS: tuple[Learner, ...] = ("mars", "mindreader")
QUERIES = 150
SCREENS = 4


def found_without_marks(collection: quadrat.Collection, example: Path) -> int:
    return len(of_class(example, (hit.path for hit in collection.search(example, k=20 * SCREENS))))


def found_with_marks(collection: quadrat.Collection, example: Path, learner: Learner) -> int:
    like: list[str] = []
    unlike: list[str] = []
    for _ in range(SCREENS):
        hits = collection.search(example, like=like, unlike=unlike, learner=learner, k=20)
        like += of_class(example, (hit.path for hit in hits))
        unlike += [hit.path for hit in hits if hit.path not in like]
    return len(like)


def run(report: Report) -> None:
    for name, target in TARGETS.items():
        collection = collection_of(name)
        examples = some_pictures(name, QUERIES)
        plain = np.array([found_without_marks(collection, example) for example in examples])
        report.row(f"{name}: found without marks", f"{plain.mean():.1f}")

        found = np.array([found_with_marks(collection, example, "auto") for example in examples])
        report.at_least(f"{name}: found by auto", found.mean(), target)
        report.at_most(
            f"{name}: queries that auto made worse", 100 * np.mean(found < plain), 5, "%"
        )

        for learner in PAPER_LEARNERS:
            found = np.array([found_with_marks(collection, path, learner) for path in examples])
            worse = np.mean(found < plain)
            report.row(f"{name}: found by {learner}", f"{found.mean():.1f} ({worse:.0%} worse)")
