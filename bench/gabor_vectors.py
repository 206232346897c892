"""Real texture vectors by the million: the 60 Gabor moments of 64-pixel tiles."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bench.harness import cached, data
from bench.native_features import Floats, gabor_moments, read, tile_corners

STRIDE = 8
QUERIES = 2000
MILLION = 1_000_000
# Turning a picture by 90° or mirroring it only reorders the six orientations.
VIEWS = [(0, 1, 2, 3, 4, 5), (3, 4, 5, 0, 1, 2), (0, 5, 4, 3, 2, 1), (3, 2, 1, 0, 5, 4)]


def gabor_vectors(count: int) -> tuple[Floats, Floats]:
    """Standardised logarithms in random order, and queries from pictures that gave no vector."""
    made = max(count, MILLION)
    with np.load(cached(f"gabor-{made}.npz", lambda path: _make(made, path))) as arrays:
        return arrays["vectors"][:count], arrays["queries"]


def _make(count: int, path: Path) -> None:
    random = np.random.default_rng(0)
    pictures = [
        *(file for name in ("ucmerced", "eurosat", "caltech") for file in data(name).glob("*/*")),
        *data("dubai").glob("*/images/*"),
    ]
    pictures.sort()
    queries = _sample(pictures[::20], QUERIES, random)
    del pictures[::20]
    vectors = _sample(pictures, count, random)
    mean, deviation = vectors[:MILLION].mean(0, np.float64), vectors[:MILLION].std(0, np.float64)
    for array in (vectors, queries):
        array -= mean
        array /= deviation
    np.savez(path, vectors=vectors, queries=queries)


def _sample(pictures: list[Path], count: int, random: np.random.Generator) -> Floats:
    """Draws tiles evenly, and adds turned and mirrored ones only if there are too few."""
    tiles = [len(_corners(picture)) for picture in pictures]
    views = -(-count // sum(tiles))
    drawn = random.multivariate_hypergeometric(tiles, -(-count // views))
    moments = np.vstack(
        [
            gabor_moments(read(picture), random.choice(_corners(picture), wanted, replace=False))
            for picture, wanted in zip(pictures, drawn, strict=True)
            if wanted
        ]
    )
    logarithms = np.log(moments + 0.01).reshape(len(moments), -1, 6)
    vectors = np.vstack([logarithms[:, :, VIEWS[view]].reshape(-1, 60) for view in range(views)])
    return vectors[random.permutation(count)]


def _corners(path: Path) -> NDArray[np.int32]:
    with Image.open(path) as picture:
        return tile_corners(picture.size, STRIDE)
