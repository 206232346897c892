"""The C++ labeller and semantic searches, called on arrays, and the Dubai scenes to try them on."""

import ctypes
import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.harness import data
from bench.native_features import Floats, load_library, pointer, read, tile_corners, tile_vectors

Labels = NDArray[np.uint8]
NO_LABEL = 255
CLASSES = 5

# The context, and whether the random field runs.
STAGES = {
    "tile alone": (0, 0),
    "tile and the paper's greedy pass": (1, 0),
    "tile and surroundings": (2, 0),
    "tile, surroundings and random field": (2, 1),
}


@dataclass
class Scene:
    name: str
    vectors: Floats  # rows, columns, values
    truth: Labels


@functools.cache
def dubai(split: str, side: int = 64, grey: bool = False) -> list[Scene]:
    """A tile's truth is the class that covers more than half of it."""
    rows = (data("dubai") / "classes.csv").read_text().split()[1:]
    colours = [int(row.partition("#")[2], 16) for row in rows]
    scenes = []
    for path in sorted((data("dubai") / split / "images").iterdir()):
        picture = read(path).convert("L").convert("RGB") if grey else read(path)
        height, width = picture.height // side, picture.width // side
        vectors = tile_vectors(picture, tile_corners(picture.size, side, side), side)
        mask = read(path.parents[1] / "masks" / f"{path.stem}.png").convert("RGBX")
        pixels = np.asarray(mask).view(">u4")[: height * side, : width * side, 0] >> 8
        tiles = pixels.reshape(height, side, width, side)
        truth = np.full((height, width), NO_LABEL, np.uint8)
        for label, colour in enumerate(colours):
            truth[2 * np.count_nonzero(tiles == colour, axis=(1, 3)) > side * side] = label
        scenes.append(Scene(path.stem, vectors.reshape(height, width, -1), truth))
    return scenes


def call(function: str, *arguments: int | NDArray[Any]) -> None:
    values = [value if isinstance(value, int) else pointer(value) for value in arguments]
    library: ctypes.CDLL = load_library("bench_labelling.so")
    getattr(library, function)(*values)


def train(scenes: list[Scene], choose_settings: bool = True) -> None:
    """On one thread. The result is what `label` then uses."""
    call("begin_training", CLASSES)
    for scene in scenes:
        call("add_scene", scene.vectors, *scene.vectors.shape, scene.truth)
    call("train_labeller", choose_settings)


def label(scenes: list[Scene], stage: tuple[int, int] = (2, 1)) -> Labels:
    labels = [np.empty(scene.truth.size, np.uint8) for scene in scenes]
    for scene, out in zip(scenes, labels, strict=True):
        call("label_scene", scene.vectors, *scene.vectors.shape, *stage, out)
    return np.concatenate(labels)


def truth_of(scenes: list[Scene]) -> Labels:
    return np.concatenate([scene.truth.ravel() for scene in scenes])


def score(labels: Labels, scenes: list[Scene]) -> tuple[float, float]:
    """Accuracy and balanced accuracy."""
    truth = truth_of(scenes)
    right = labels == truth
    by_class = [right[truth == each].mean() for each in range(CLASSES)]
    return float(right[truth != NO_LABEL].mean()), float(np.mean(by_class))
