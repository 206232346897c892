"""The C++ feature code, called on arrays of pixels."""

import ctypes
import functools
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float32]
TILE = 64


@functools.cache
def load_library(name: str = "bench_features.so") -> ctypes.CDLL:
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f"{name} is not on PATH: use ./dev bench")
    return ctypes.CDLL(path)


def pointer(array: NDArray[Any]) -> ctypes.c_void_p:
    return array.ctypes.data_as(ctypes.c_void_p)


def read(path: Path) -> Image.Image:
    with Image.open(path) as picture:
        return picture.convert("RGB")


def tile_corners(size: tuple[int, int], stride: int, side: int = TILE) -> NDArray[np.int32]:
    """The x and y of every whole tile of a picture, row by row."""
    xs, ys = (np.arange(0, length - side + 1, stride, dtype=np.int32) for length in size)
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def gabor_moments(picture: Image.Image, corners: NDArray[np.int32], side: int = TILE) -> Floats:
    """For each tile of an RGB picture, the 30 mean magnitudes and then the 30 deviations."""
    pixels, corners = np.asarray(picture), np.ascontiguousarray(corners)
    out = np.empty((len(corners), 60), np.float32)
    load_library().gabor_moments(
        pointer(pixels), *picture.size, pointer(corners), len(corners), side, pointer(out)
    )
    return out


def tile_vectors(picture: Image.Image, corners: NDArray[np.int32], side: int = TILE) -> Floats:
    pixels, corners = np.asarray(picture), np.ascontiguousarray(corners)
    out = np.empty((len(corners), load_library().tile_dim()), np.float32)
    load_library().tile_vectors(
        pointer(pixels), *picture.size, pointer(corners), len(corners), side, pointer(out)
    )
    return out


def picture_vector(picture: Image.Image) -> Floats:
    pixels = np.asarray(picture)
    out = np.empty(load_library().picture_dim(), np.float32)
    load_library().picture_vector(pointer(pixels), *picture.size, pointer(out))
    return out
