"""Examples held in memory. They become files, so they are read just as indexed pictures are."""

import itertools
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

Pixels = NDArray[Any] | Image.Image
FileFor = Callable[[Pixels], Path]


def is_pixels(value: object) -> TypeGuard[Pixels]:
    """An array of names, or a stack of pictures, is a list of examples instead."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "buif" and value.ndim <= 3
    return isinstance(value, Image.Image)


def image_of(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.size == 0 or not (array.ndim == 2 or array.shape[2:] in [(3,), (4,)]):
        raise ValueError(
            f"an array of shape {array.shape} is no picture: "
            "give (height, width), or (height, width, 3 or 4) for RGB or RGBA"
        )
    if array.dtype == np.uint8 or (array.ndim == 2 and array.dtype in (bool, np.uint16)):
        return Image.fromarray(array)
    if array.ndim == 2:
        return Image.fromarray(array.astype(np.float32))
    if array.dtype.kind == "f" and array.min() >= 0 and array.max() <= 1:
        return Image.fromarray((array * 255).round().astype(np.uint8))
    raise ValueError(
        f"colours must be uint8, or floats from 0 to 1, but these are {array.dtype} from "
        f"{array.min()} to {array.max()}; save several bands of measurements as a TIFF instead"
    )


def save(pixels: Pixels, stem: Path) -> Path:
    image = image_of(pixels) if isinstance(pixels, np.ndarray) else ImageOps.exif_transpose(pixels)
    if image.mode in ("CMYK", "F") or image.mode.startswith("I"):
        path = stem.with_suffix(".tif")
        image.save(path, compression="raw")
    else:
        path = stem.with_suffix(".png")
        image = image.convert("RGB") if image.mode in ("HSV", "RGBX", "YCbCr") else image
        image.save(path, compress_level=0)
    return path


@contextmanager
def temporary_files() -> Iterator[FileFor]:
    """Gives a function that saves pixels as a file, which lasts until the context ends."""
    numbers = itertools.count(1)
    with ExitStack() as stack:

        def file_for(pixels: Pixels) -> Path:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="quadrat-"))
            return save(pixels, Path(folder, f"picture-{next(numbers)}"))

        yield file_for


def refuse_pixels(pixels: Pixels) -> Path:
    raise ValueError(
        "an example in memory cannot reach a cluster; save it where the workers see it"
    )
