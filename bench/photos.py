"""Large inputs for the indexing benchmarks, made from the UC Merced pictures."""

import os
from pathlib import Path

import numpy as np
from PIL import Image

from bench.harness import cached, data

DISTINCT_PHOTOS = 12


def mosaic(width: int, height: int, side: int, seed: int) -> Image.Image:
    """Aerial pictures in a random order, each scaled to `side` pixels."""
    paths = sorted(data("ucmerced").glob("*/*.jpg"))
    random = np.random.default_rng(seed)
    result = Image.new("RGB", (width, height))
    for y in range(0, height, side):
        for x in range(0, width, side):
            with Image.open(paths[random.integers(len(paths))]) as part:
                result.paste(part.resize((side, side), Image.Resampling.BICUBIC), (x, y))
    return result


def photos(count: int) -> Path:
    """A folder of 12-megapixel JPEGs with a camera's grain and file size, no two files alike."""

    def make_originals(folder: Path) -> None:
        folder.mkdir()
        for seed in range(DISTINCT_PHOTOS):
            pixels = np.asarray(mosaic(4000, 3000, 500, seed))
            grain = np.random.default_rng(seed).integers(-4, 5, (3000, 4000, 1), np.int16)
            photo = Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8))
            photo.save(folder / f"{seed}.jpg", quality=92)

    def make_copies(folder: Path) -> None:
        folder.mkdir()
        originals = cached("photo-originals", make_originals)
        for number in range(count):
            content = (originals / f"{number % DISTINCT_PHOTOS}.jpg").read_bytes()
            # A comment gives each its own hash, or quadrat would decode it only once.
            comment = b"\xff\xfe\x00\x06" + number.to_bytes(4, "big")
            (folder / f"{number:04}.jpg").write_bytes(content[:2] + comment + content[2:])
        os.sync()

    return cached(f"photos-{count}", make_copies)
