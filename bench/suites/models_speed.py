"""`index --model` against a Python loop of Pillow and the same network in ONNX Runtime's own 8
bits, on one core; and the wait for a search by words."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from bench.embeddings import MODELS, float_outputs, int8_network, model_collection
from bench.harness import (
    Report,
    data,
    duration,
    median_seconds,
    peak_memory,
    quadrat,
    typical_seconds,
)
from bench.photos import photos
from quadrat import Collection

TARGET = 1.6
LARGE_PHOTOS = 40
COMPARED_EVERY = 20


def everyday_photos() -> list[Path]:
    return sorted(data("flickr/photos").iterdir())


def race(model: str, paths: list[Path], folder: Path) -> list[float]:
    """Leaves a collection of the paths in the folder."""
    int8_network(model)

    def index() -> None:
        options = ("--model", MODELS[model], "--threads", 1, "--collection", folder)
        done = quadrat("index", *paths, *options)
        assert done["added"] == len(paths), done

    def loop() -> None:
        network = int8_network(model)
        for path in paths:
            network.embed(path, draft=True)

    return median_seconds(index, loop, repeats=1)


def speed(report: Report, model: str) -> None:
    paths = everyday_photos()
    with tempfile.TemporaryDirectory() as folder:
        ours, peer = race(model, paths, Path(folder))
        target = None if model == "dinov2-small" else TARGET
        report.speedup(f"{model}: {len(paths)} photos of flickr", ours, peer, target)
        stored = Collection(folder).vectors()

    sample, network = paths[::COMPARED_EVERY], int8_network(model)
    floats = float_outputs(f"flickr-{model}-float.npy", model, sample)[:, 0]
    rows = [stored.items.index(str(path)) for path in sample]
    cosine = np.mean(np.sum(floats * stored.values[rows, stored.features["model"]], axis=1))
    of_peer = np.mean(np.sum(floats * [network.embed(path)[0] for path in sample], axis=1))
    measured = f"{cosine:.4f} against {of_peer:.4f}"
    report.row(f"{model}: cosine to float", measured, "≥ 0.995", bool(cosine >= 0.995))


def large_photos(report: Report) -> None:
    paths = sorted(photos(200).iterdir())[:LARGE_PHOTOS]
    with tempfile.TemporaryDirectory() as folder:
        ours, peer = race("siglip2", paths, Path(folder))
    report.speedup(f"siglip2: {len(paths)} 12-megapixel JPEGs", ours, peer)


def wait_for_words(report: Report) -> None:
    collection = model_collection("flickr", "siglip2", everyday_photos())
    line = ("search", "--text", "a dog", "--collection", collection.folder)
    seconds = median_seconds(partial(quadrat, *line), repeats=5)[0]
    megabytes = peak_memory("quadrat", *line).all_processes
    report.row("`quadrat search --text`", f"{duration(seconds)}, {megabytes:.0f} MB")
    again = partial(collection.search, text="a dog")
    again()
    report.row("The same from a program that has searched before", duration(typical_seconds(again)))


def run(report: Report) -> None:
    others = {"large": large_photos, "words": wait_for_words}
    for part in report.parts or [*MODELS, *others]:
        if part in others:
            others[part](report)
        else:
            speed(report, part)
