"""Made-up pictures and rasters, and checks on how quadrat ranks them."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

UTM = ("-a_srs", "EPSG:32633")
ENVI_TYPES = {"uint8": 1, "int16": 2, "float32": 4, "complex64": 6, "uint16": 12}


def scene(seed, width=320, height=240):
    """8-bit RGB with colours and a grain of its own, and brighter towards one corner."""
    random = np.random.default_rng(seed)
    noise = random.standard_normal((height, width, 3))
    grain = ndimage.gaussian_filter(noise, (*random.uniform(1, 7, 2), 0))
    y, x = np.mgrid[:height, :width]
    slope = (50 * x / width + 25 * y / height)[..., None]
    colours = grain / grain.std() @ random.uniform(-16, 16, (3, 3)) + random.uniform(50, 150, 3)
    return (colours + slope).clip(1, 255).astype(np.uint8)


def save(path, pixels, **options):
    Image.fromarray(pixels).save(path, **options)
    return path


def album(folder, count, first_seed=0, size=(192, 128)):
    """A folder of JPEGs, each named after its seed."""
    folder.mkdir(parents=True)
    for seed in range(first_seed, first_seed + count):
        save(folder / f"{seed}.jpg", scene(seed, *size), quality=90)
    return folder


def tool(*command, **options):
    """Runs a program of GDAL or libvips, from the environment that quadrat was built in."""
    projections = Path(shutil.which(command[0])).parents[1] / "share" / "proj"
    environment = {**os.environ, "PROJ_DATA": str(projections)}
    words = [str(word) for word in command]
    return subprocess.run(words, env=environment, check=True, capture_output=True, **options).stdout


def raster(path, values, *options, metres=10, place=True):
    """Writes an array in the format of the extension; by default with a place in UTM zone 33."""
    values = np.atleast_3d(values)
    height, width, bands = values.shape
    raw, header = path.with_name("raw.bin"), path.with_name("raw.hdr")
    values.tofile(raw)
    header.write_text(
        f"ENVI\nsamples = {width}\nlines = {height}\nbands = {bands}\ninterleave = bip\n"
        f"data type = {ENVI_TYPES[values.dtype.name]}\nbyte order = 0\n"
    )
    corners = (500_000, 5_000_000, 500_000 + width * metres, 5_000_000 - height * metres)
    tool("gdal_translate", *((*UTM, "-a_ullr", *corners) if place else ()), *options, raw, path)
    raw.unlink()
    header.unlink()
    return path


def add_strangers(folder):
    for seed in range(100, 108):
        save(folder / f"stranger{seed}.png", scene(seed))


def by_name(hits):
    return {Path(hit["path"]).name: hit for hit in hits}


def assert_twins(cli, example, names, share=0.3):
    """Each of the files is within a share of the distance to the nearest stranger."""
    hits = by_name(cli.hits(example, "-k", 100))
    stranger = min(hit["distance"] for name, hit in hits.items() if name.startswith("stranger"))
    assert {name for name in names if hits[name]["distance"] > share * stranger} == set()
    return hits


def skipped(report):
    return {Path(entry["path"]).name: entry["reason"] for entry in report["skipped"]}


def counts(report):
    """The counts of files that are not zero."""
    names = ["added", "updated", "moved", "unchanged", "removed"]
    return {name: report[name] for name in names if report.get(name)}
