"""Copies of a picture, as people and programs make them."""

import io
import random
from collections.abc import Callable

from PIL import Image, ImageEnhance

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
