"""Writes a small JPEG of each layout into a folder, for the fuzzer to start from."""

import itertools
import sys
from pathlib import Path

import numpy as np
from PIL import Image

noise = Image.fromarray(np.random.default_rng(0).integers(256, size=(40, 56, 3), dtype=np.uint8))
LAYOUTS = [("L", 0), ("RGB", 0), ("RGB", 1), ("RGB", 2)]
for (mode, subsampling), progressive, restart in itertools.product(LAYOUTS, (0, 1), (0, 3)):
    noise.convert(mode).save(
        Path(sys.argv[1]) / f"{mode}{subsampling}{progressive}{restart}.jpg",
        subsampling=subsampling,
        progressive=progressive,
        restart_marker_blocks=restart,
    )
