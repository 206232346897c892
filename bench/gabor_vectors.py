"""Real texture vectors by the million: the 60 Gabor moments of 64-pixel tiles."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from bench.harness import cached, data
from bench.native_features import Floats, gabor_moments, read, tile_corners

STRIDE = 8
QUERIES = 2000
MILLION = 1_000_000
# Angles and scales. Each is used only if those before it have too few tiles.
VIEWS = [(0, 1.0), (90, 1.25), (20, 1.5), (90, 0.7), (65, 1.75)]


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
    """Every tile is as likely to be drawn as any other."""
    sizes = [_size(picture) for picture in pictures]
    tiles: list[list[int]] = []
    for view in VIEWS:
        tiles.append([len(tile_corners(_view_size(size, *view), STRIDE)) for size in sizes])
        if np.sum(tiles) >= count:
            break
    drawn = random.multivariate_hypergeometric(np.ravel(tiles), count).reshape(len(tiles), -1)
    vectors = np.empty((count, 60), np.float32)
    rows = random.permutation(count)
    for index in np.flatnonzero(drawn.any(axis=0)):
        picture = read(pictures[index])
        for view, wanted in zip(VIEWS, drawn[:, index], strict=False):
            if wanted:
                seen = _view(picture, *view)
                corners = random.choice(tile_corners(seen.size, STRIDE), wanted, replace=False)
                vectors[rows[:wanted]] = np.log(gabor_moments(seen, corners) + 0.01)
                rows = rows[wanted:]
    return vectors


def _size(path: Path) -> tuple[int, int]:
    with Image.open(path) as picture:
        return picture.size


def _view_size(size: tuple[int, int], angle: int, scale: float) -> tuple[int, int]:
    """A rectangle that lies inside the turned and scaled picture."""
    cos, sin = abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
    width, height = size if cos > sin else size[::-1]
    fit = min(size[0] / (width * cos + height * sin), size[1] / (width * sin + height * cos))
    return round(width * fit * scale), round(height * fit * scale)


def _view(picture: Image.Image, angle: int, scale: float) -> Image.Image:
    if (angle, scale) == (0, 1):
        return picture
    size = _view_size(picture.size, angle, scale)
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    turn = np.array([[cos, -sin], [sin, cos]]) / scale
    shift = (np.array(picture.size) - turn @ size) / 2
    matrix = np.column_stack([turn, shift]).ravel().tolist()
    return picture.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC)
