"""`index --model` against a Python loop of Pillow and the same network in float, on one core; and
the wait for a search by words."""

import tempfile
from functools import partial

from bench.embeddings import MODELS, checkpoint, float_network, siglip_collection
from bench.harness import Report, duration, median_seconds, quadrat, typical_seconds
from bench.photos import photos

PHOTOS = 40


def race(report: Report, model: str) -> None:
    paths = sorted(photos(200).iterdir())[:PHOTOS]
    checkpoint(model)
    float_network(model)

    def index() -> None:
        with tempfile.TemporaryDirectory() as folder:
            done = quadrat(
                "index", *paths, "--model", MODELS[model], "--threads", 1, "--collection", folder
            )
        assert done["added"] == len(paths), done

    def loop() -> None:
        network = float_network(model)
        for path in paths:
            network.embed(path, draft=True)

    ours, peer = median_seconds(index, loop, repeats=2)
    report.speedup(f"{model}: {len(paths)} 12-megapixel JPEGs", ours, peer, 2)


def wait_for_words(report: Report) -> None:
    collection = siglip_collection("ucmerced")
    command = partial(quadrat, "search", "--text", "a harbour", "--collection", collection.folder)
    report.row("`quadrat search --text`", duration(median_seconds(command, repeats=5)[0]))
    again = partial(collection.search, text="a harbour")
    again()
    report.row("The same from a program that has searched before", duration(typical_seconds(again)))


def run(report: Report) -> None:
    for part in report.parts or [*MODELS, "words"]:
        if part == "words":
            wait_for_words(report)
        else:
            race(report, part)
