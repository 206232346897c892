"""Pictures of a few kinds that anyone could tell apart, each a little different."""

from pathlib import Path

import numpy as np
from scenery import save

TINTS = {"red": (190, 60, 50), "green": (50, 170, 70), "blue": (50, 70, 190), "grey": (128,) * 3}


def picture(kind, seed, side=128):
    """Noise in the kind's tint, each kind of another strength."""
    random = np.random.default_rng([seed, *TINTS[kind]])
    strength = 8 * 2 ** list(TINTS).index(kind)
    pixels = random.normal(TINTS[kind], 2) + random.normal(0, strength, (side, side, 1))
    return pixels.clip(0, 255).astype(np.uint8)


def make_kinds(folder, seeds, kinds=("red", "green", "blue")):
    """A subfolder for each kind."""
    for kind in kinds:
        (folder / kind).mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            save(folder / kind / f"{kind}-{seed}.png", picture(kind, seed))
    return folder.resolve()


def kind_of(item):
    return Path(item).name.split("-")[0]
