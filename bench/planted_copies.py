"""Copies of a picture, as people and programs make them."""

import io
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

Edit = Callable[[Image.Image, random.Random], Image.Image]


def _shrunk(picture: Image.Image, scale: float) -> Image.Image:
    size = round(picture.width * scale), round(picture.height * scale)
    return picture.resize(size, Image.Resampling.LANCZOS)


def resize(picture: Image.Image, chance: random.Random) -> Image.Image:
    return _shrunk(picture, chance.choice([0.25, 0.5, 0.75]))


def recompress(picture: Image.Image, chance: random.Random) -> Image.Image:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=chance.choice([30, 50]))
    return Image.open(file)


def turn_or_mirror(picture: Image.Image, chance: random.Random) -> Image.Image:
    return picture.transpose(chance.choice(list(Image.Transpose)))


def tilt(picture: Image.Image, chance: random.Random) -> Image.Image:
    degrees = chance.choice([-1, 1]) * chance.uniform(1, 8)
    return picture.rotate(degrees, Image.Resampling.BICUBIC, expand=chance.random() < 0.5)


def crop(picture: Image.Image, chance: random.Random) -> Image.Image:
    left, top, right, bottom = (chance.uniform(0, 0.15) for _ in range(4))
    width, height = picture.size
    return picture.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))


def retone(picture: Image.Image, chance: random.Random) -> Image.Image:
    amount = chance.uniform(1.1, 1.3) ** chance.choice([-1, 1])
    way = chance.choice([ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color, None])
    if way is None:
        return picture.point(lambda level: 255 * (level / 255) ** amount)
    return way(picture).enhance(amount)


EDITS: dict[str, list[Edit]] = {
    "resized": [resize],
    "recompressed": [recompress],
    "turned or mirrored": [turn_or_mirror],
    "tilted": [tilt],
    "cropped": [crop],
    "cropped, turned, resized and recompressed": [crop, turn_or_mirror, resize, recompress],
    "lighter, darker, harder or richer": [retone],
}


def edited(picture: Image.Image, kind: str, chance: random.Random) -> Image.Image:
    picture = picture.convert("RGB")
    for edit in EDITS[kind]:
        picture = edit(picture, chance)
    return picture


def enlarge(picture: Image.Image, chance: random.Random) -> Image.Image:
    scale = chance.choice([1.25, 1.5, 2, 3])
    size = round(picture.width * scale), round(picture.height * scale)
    filters = [Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS]
    return picture.resize(size, chance.choice(filters))


def frame(picture: Image.Image, chance: random.Random) -> Image.Image:
    width = round(chance.uniform(0.03, 0.12) * min(picture.size))
    return ImageOps.expand(picture, width, chance.choice(["white", "black", "grey"]))


def make_grey(picture: Image.Image, _: random.Random) -> Image.Image:
    return picture.convert("L")


def sharpen(picture: Image.Image, chance: random.Random) -> Image.Image:
    return picture.filter(ImageFilter.UnsharpMask(1, chance.choice([30, 60]), 0))


def sharpen_strongly(picture: Image.Image, chance: random.Random) -> Image.Image:
    radius, percent = chance.choice([(1, 100), (1, 150), (2, 80), (2, 150)])
    return picture.filter(ImageFilter.UnsharpMask(radius, percent, chance.choice([0, 3])))


def repeat_pixels(picture: Image.Image, chance: random.Random) -> Image.Image:
    scale = chance.choice([1.25, 1.5, 2])
    size = round(picture.width * scale), round(picture.height * scale)
    return picture.resize(size, Image.Resampling.NEAREST)


def add_grain(picture: Image.Image, chance: random.Random) -> Image.Image:
    shape = picture.height, picture.width, chance.choice([1, 3])
    grain = np.random.default_rng(chance.getrandbits(32)).normal(0, chance.uniform(2, 8), shape)
    return Image.fromarray((np.asarray(picture) + grain).round().clip(0, 255).astype(np.uint8))


def denoise(picture: Image.Image, chance: random.Random) -> Image.Image:
    """Moves each pixel towards the median around it, by a few levels at most."""
    levels, most = np.asarray(picture, int), chance.choice([2, 4, 8])
    change = np.asarray(picture.filter(ImageFilter.MedianFilter(3))) - levels
    return Image.fromarray((levels + change.clip(-most, most)).astype(np.uint8))


def watermark(picture: Image.Image, chance: random.Random, lines: int = 16) -> Image.Image:
    marked = picture.copy()
    font = ImageFont.load_default(max(160, picture.height) // lines)
    corner = chance.uniform(0.05, 0.6) * picture.width, chance.uniform(0.1, 0.85) * picture.height
    ink = 255, 255, 255, chance.choice([70, 130, 255])
    ImageDraw.Draw(marked, "RGBA").text(corner, "© sample", ink, font)
    return marked


# How a lesser version is made, and the formats and qualities that it may be saved in.
JPEGS = [("jpg", 75), ("jpg", 85), ("jpg", 90), ("jpg", 95)]
ANY = [*JPEGS, ("png", 0)]
ALTERATIONS: dict[str, tuple[list[Edit], list[tuple[str, int]]]] = {
    "reduced": ([resize], ANY),
    "reduced and sharpened": ([resize, sharpen], ANY),
    "saved at a lower quality": ([], [("jpg", 30), ("jpg", 50), ("jpg", 65)]),
    "saved at a higher quality": ([], [("jpg", 92), ("jpg", 95), ("jpg", 100)]),
    "converted to PNG": ([], [("png", 0)]),
    "converted to WebP": ([], [("webp", 60), ("webp", 80), ("webp", 95)]),
    "grey": ([make_grey], ANY),
    "framed": ([frame], ANY),
    "enlarged": ([enlarge], ANY),
    "cropped": ([crop], ANY),
    "cropped and enlarged": ([crop, enlarge], ANY),
    "turned or mirrored": ([turn_or_mirror], JPEGS),
    "tilted": ([tilt], ANY),
    "lighter, darker, harder or richer": ([retone], ANY),
    "sharpened": ([sharpen], ANY),
    "watermarked": ([watermark], ANY),
    "given a small watermark": ([partial(watermark, lines=40)], ANY),
    "strongly sharpened": ([sharpen_strongly], ANY),
    "reduced and strongly sharpened": ([resize, sharpen_strongly], ANY),
    "denoised": ([denoise], ANY),
    "grainy": ([add_grain], ANY),
    "enlarged and sharpened": ([enlarge, sharpen_strongly], ANY),
    "enlarged and grainy": ([enlarge, add_grain], ANY),
    "enlarged by repeating pixels": ([repeat_pixels], ANY),
}


def save_altered(source: Path, kind: str, stem: Path, chance: random.Random) -> None:
    """Saves a lesser version of a picture, with no metadata, as `stem` with some extension."""
    edits, formats = ALTERATIONS[kind]
    picture = Image.open(source).convert("RGB")
    for edit in edits:
        picture = edit(picture, chance)
    picture.info.clear()
    extension, quality = chance.choice(formats)
    picture.save(f"{stem}.{extension}", quality=quality)


def families(result: Any) -> list[list[Any]]:
    """The files of each family in the result of `duplicates`."""
    by_number: dict[int, list[Any]] = {}
    for group in result["details"]:
        by_number.setdefault(group[0]["family"], []).extend(group)
    return list(by_number.values())
