"""Pictures shown in other pictures, as a camera would see them from the side."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Corners = NDArray[np.float64]  # four of x and y, clockwise from the top left

SCENE = (800, 600)


def corners_seen(
    size: tuple[int, int], tilt: float, side: float, chance: np.random.Generator
) -> Corners:
    """Of a sheet that leans `tilt` degrees any way, and would be `side` pixels long upright."""

    def turn(angle: float) -> NDArray[np.float64]:
        return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])

    sheet = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * np.array(size) / (2 * max(size))
    x, y = (sheet @ turn(chance.uniform(0, 2 * np.pi))).T
    depth = 1 + x * np.sin(np.radians(tilt)) / 2.5
    seen = np.stack([x * np.cos(np.radians(tilt)), y], axis=1) / depth[:, None]
    seen = side * seen @ turn(chance.uniform(0, 2 * np.pi))
    least, most = -seen.min(axis=0), np.array(SCENE) - seen.max(axis=0)
    corners: Corners = seen + least + chance.uniform(size=2) * (most - least)
    return corners


def planted(
    thing: Image.Image, ground: Image.Image, corners: Corners, chance: np.random.Generator
) -> Image.Image:
    """The thing on the ground, in other light, slightly out of focus and with noise."""
    width, height = thing.size
    own = [(0, 0), (width, 0), (width, height), (0, height)]
    rows = []
    for (x, y), (u, v) in zip(2 * corners, own, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    back = np.linalg.solve(rows, np.ravel(own)).tolist()
    gamma, gain = np.exp(chance.uniform(-0.4, 0.4)), chance.uniform(0.5, 1)
    lit = thing.convert("RGB").point(lambda level: 255 * gain * (level / 255) ** gamma)
    twice = (2 * SCENE[0], 2 * SCENE[1])
    seen = (
        lit.convert("RGBA")
        .transform(twice, Image.Transform.PERSPECTIVE, back, Image.Resampling.BILINEAR)
        .reduce(2)
    )
    scene = ground.convert("RGB").resize(SCENE, Image.Resampling.BICUBIC)
    scene.paste(seen, mask=seen)
    pixels = np.asarray(scene.filter(ImageFilter.GaussianBlur(chance.uniform(0, 1))))
    return Image.fromarray(
        (pixels + chance.normal(0, 3, pixels.shape)).clip(0, 255).astype(np.uint8)
    )
