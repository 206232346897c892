"""What the model benchmarks share: collections with a model, and the same in float from Python."""

import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

import quadrat
from bench import float_networks
from bench.classified import pictures
from bench.harness import MissingData, cached, data
from bench.native_features import Floats

MODELS = {
    "dinov2-small": "facebook/dinov2-small",
    "siglip": "google/siglip-base-patch16-224",
    "siglip2": "google/siglip2-base-patch16-224",
}
EVERY = 5  # of the pictures, for the float network
EVERY_FOR_SIGLIP = {"ucmerced": 3, "caltech": 5, "eurosat": 10}


@cache
def checkpoint(model: str) -> Path:
    """The model's folder; quadrat downloads it on first use."""
    with tempfile.TemporaryDirectory() as folder:
        collection = quadrat.Collection(folder)
        try:
            collection.index(pictures("ucmerced")[0], model=MODELS[model], words=True)
        except quadrat.Error as error:
            raise MissingData(str(error)) from error
        return Path(collection.run("models")["current"]["folder"])


def exported(model: str) -> Path:
    return cached(f"{model}-float", partial(float_networks.export, checkpoint(model)))


def float_network(model: str) -> float_networks.Network:
    return float_networks.Network(exported(model))


def int8_network(model: str) -> float_networks.Network:
    folder = cached(f"{model}-int8", partial(float_networks.quantise, exported(model)))
    return float_networks.Network(folder)


def model_collection(
    name: str, model: str, paths: list[Path], *, tiles: bool = False
) -> quadrat.Collection:
    """Kept between runs."""
    checkpoint(model)
    collection = quadrat.Collection(cached(f"{name}-{model}", Path.mkdir))
    collection.index(paths, model=MODELS[model], tiles=tiles)
    return collection


def dinov2_collection(name: str, *, tiles: bool = False) -> quadrat.Collection:
    folders = sorted(data(name).glob("*/images")) or [data(name)]
    return model_collection(name, "dinov2-small", folders, tiles=tiles)


def siglip_sample(name: str) -> list[Path]:
    return pictures(name)[:: EVERY_FOR_SIGLIP[name]]


def siglip_collection(name: str) -> quadrat.Collection:
    return model_collection(name, "siglip", siglip_sample(name))


def sample(name: str) -> list[Path]:
    return pictures(name)[::EVERY]


def float_outputs(file: str, model: str, paths: list[Path]) -> Floats:
    """Of shape (pictures, tokens, dim), kept between runs. The first token is the embedding."""

    def make(path: Path) -> None:
        network = float_network(model)
        np.save(path, np.array([network.embed(picture) for picture in paths]))

    tokens: Floats = np.load(cached(file, make))
    return tokens


def float_tokens(name: str) -> Floats:
    """DINOv2's class token and patches, for each picture of the sample."""
    return float_outputs(f"{name}-dinov2-tokens.npy", "dinov2-small", sample(name))
