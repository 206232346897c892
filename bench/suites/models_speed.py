"""`index --model` against a Python loop of Pillow and the same network in float, on one core."""

import tempfile
from functools import partial

from bench import dinov2
from bench.embeddings import MODEL, checkpoint, float_model
from bench.harness import Report, median_seconds, quadrat
from bench.photos import photos

PHOTOS = 40


def run(report: Report) -> None:
    paths = sorted(photos(200).iterdir())[:PHOTOS]
    exported = float_model()
    checkpoint()

    def index() -> None:
        with tempfile.TemporaryDirectory() as folder:
            done = quadrat(
                "index", *paths, "--model", MODEL, "--threads", 1, "--collection", folder
            )
        assert done["added"] == PHOTOS, done

    def loop(draft: bool) -> None:
        session = dinov2.open_session(exported)
        for path in paths:
            dinov2.embed(session, path, draft=draft)

    ours, plain, reduced = median_seconds(
        index, partial(loop, draft=False), partial(loop, draft=True), repeats=1
    )
    report.speedup(f"{PHOTOS} 12-megapixel JPEGs, against the loop", ours, plain, 2)
    report.speedup("The same, against the loop with Pillow's reduced decoding", ours, reduced, 2)
