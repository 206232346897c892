"""What the model benchmarks share: DINOv2-small in quadrat, and the same in float from Python."""

import tempfile
from pathlib import Path

import numpy as np

import quadrat
from bench import dinov2
from bench.classified import pictures
from bench.harness import MissingData, cached, data
from bench.native_features import Floats

MODEL = "facebook/dinov2-small"
EVERY = 5  # of the pictures, for the float network


def checkpoint() -> Path:
    """The model's folder; quadrat downloads it on first use."""
    with tempfile.TemporaryDirectory() as folder:
        collection = quadrat.Collection(folder)
        try:
            collection.index(pictures("ucmerced")[0], model=MODEL)
        except quadrat.Error as error:
            raise MissingData(str(error)) from error
        return Path(collection.run("models")["current"]["folder"])


def float_model() -> Path:
    return cached("dinov2-float", lambda folder: dinov2.export(checkpoint(), folder))


def model_collection(name: str, *, tiles: bool = False) -> quadrat.Collection:
    """Kept between runs."""
    checkpoint()
    collection = quadrat.Collection(cached(f"{name}-dinov2", Path.mkdir))
    collection.index(sorted(data(name).glob("*/images")) or data(name), model=MODEL, tiles=tiles)
    return collection


def sample(name: str) -> list[Path]:
    return pictures(name)[::EVERY]


def float_tokens(name: str) -> Floats:
    """Of shape (pictures of the sample, 1 + patches, dim)."""

    def make(path: Path) -> None:
        session = dinov2.open_session(float_model())
        np.save(path, np.array([dinov2.embed(session, picture) for picture in sample(name)]))

    tokens: Floats = np.load(cached(f"{name}-dinov2-tokens.npy", make))
    return tokens
