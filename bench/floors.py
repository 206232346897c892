"""What a feature is compared with: a peer, or work that it cannot avoid."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from bench.footage import ffmpeg
from bench.harness import CORES, quadrat, typical_seconds
from bench.vector_peers import K, flat_index


class Floor(NamedTuple):
    name: str
    seconds: float


def _run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)


def _decode(paths: Sequence[Path]) -> None:
    for path in paths:
        with Image.open(path) as picture:
            picture.load()


@cache
def decoding(folder: Path) -> Floor:
    """Every pixel of every picture, by Pillow on all cores."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    shares = [paths[core::CORES] for core in range(CORES)]
    with ThreadPoolExecutor(CORES) as pool:
        return Floor("decoding", typical_seconds(lambda: list(pool.map(_decode, shares))))


@cache
def playing(video: Path) -> Floor:
    return Floor("decoding", typical_seconds(lambda: ffmpeg("-i", video, "-an", "-f", "null", "-")))


def listing(folder: Path) -> Floor:
    return Floor("stat of the files", typical_seconds(lambda: _run("find", folder, "-size", "-1")))


@cache
def starting() -> Floor:
    return Floor("`quadrat --version`", typical_seconds(lambda: _run("quadrat", "--version")))


def hashing(collection: Path) -> Floor:
    files = [path for path in collection.rglob("*") if path.is_file()]
    return Floor("`xxhsum` of it", typical_seconds(lambda: _run("xxhsum", "-q", "-H3", *files)))


def copying(collection: Path) -> Floor:
    def copy() -> None:
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(collection, scratch, dirs_exist_ok=True)
            os.sync()

    return Floor("copying it", typical_seconds(copy))


@cache
def flat_scan(collection: Path, tiles: bool = False) -> Floor:
    """FAISS on as many vectors, which is bound by memory bandwidth whatever their values."""
    info = quadrat("info", "--collection", collection)
    dim = sum(block["size"] for block in info["tile_features" if tiles else "features"])
    vectors = np.random.default_rng(0).random((info["tiles" if tiles else "items"], dim), "f")
    flat = flat_index(vectors)
    return Floor("FAISS's flat scan", typical_seconds(lambda: flat.search(vectors[:1], K)))
