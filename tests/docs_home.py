"""A home folder with small made-up files under the names that the manual uses."""

import json
import os
import shutil
from datetime import datetime

import numpy as np
from kinds import make_kinds
from PIL import ImageColor
from scenery import album, raster, save, scene
from serving import film

TILE = 64
EXAMPLES = ("a", "b", "c", "beach", "dunes", "pool", "harbor", "portrait")

# Each class's colour in the masks, then the colour and the roughness of its ground.
CLASSES = {
    "water": ("#1F78B4", (30, 70, 150), 3),
    "road": ("#999999", (110, 110, 110), 8),
    "building": ("#E31A1C", (170, 110, 90), 40),
    "vegetation": ("#33A02C", (50, 120, 50), 20),
}


def land(seed, columns, rows):
    """Pixels and their mask. Each class has a quarter, and seed 0 puts them in reading order."""
    random = np.random.default_rng(seed)
    quarters = np.roll(np.arange(4), seed).reshape(2, 2)
    kinds = quarters.repeat(rows * TILE // 2, 0).repeat(columns * TILE // 2, 1)
    codes, colours, roughness = (np.array(each) for each in zip(*CLASSES.values(), strict=True))
    noise = random.standard_normal(kinds.shape) * roughness[kinds]
    pixels = (colours[kinds] + noise[..., None]).clip(1, 255).astype(np.uint8)
    return pixels, np.array([ImageColor.getrgb(code) for code in codes], np.uint8)[kinds]


def make_archive(home):
    pictures = album(home / "Pictures", 8)
    for path in album(pictures / "2024", 4, first_seed=8).iterdir():
        os.utime(path, (datetime(2024, 5, 1).timestamp(),) * 2)
    album(pictures / "Screenshots", 1, first_seed=12)
    save(pictures / "copy.jpg", scene(0, 192, 128), quality=60)
    for seed, name in enumerate(EXAMPLES):
        save(home / f"{name}.jpg", scene(seed, 192, 128))
    (home / "Videos").mkdir()
    film(home / "clip.mp4", "mpeg4", 10)
    shutil.copy(home / "clip.mp4", home / "Videos")
    save(home / "still.jpg", scene(51, 192, 128))


def make_survey(home):
    for folder in ("scenes", "landsat", "survey"):
        (home / folder).mkdir()
    raster(home / "scenes/a.tif", land(0, 20, 12)[0], "-co", "PHOTOMETRIC=RGB")
    raster(home / "scenes/b.tif", land(1, 8, 6)[0], "-co", "PHOTOMETRIC=RGB")
    counts = land(2, 4, 4)[0][..., [2, 2, 1, 0]].astype(np.uint16) * 11
    raster(home / "landsat/a.tif", counts)
    film(home / "survey/flight.mp4", "mpeg4", 2)


def area(name, column, row):
    """Three tiles by three of scenes/a.tif, in its UTM coordinates."""
    west, north, side = 500_000 + column * TILE * 10, 5_000_000 - row * TILE * 10, 3 * TILE * 10
    ring = [
        (west + x * side, north - y * side) for x, y in [(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]
    ]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return {"type": "Feature", "properties": {"class": name}, "geometry": geometry}


def make_lessons(home):
    for folder in ("images", "masks"):
        (home / "train" / folder).mkdir(parents=True)
    for seed in range(4):
        pixels, mask = land(seed, 4, 4)
        save(home / f"train/images/{seed}.jpg", pixels, quality=95)
        save(home / f"train/masks/{seed}.png", mask)
    rows = "".join(f"{name},{code}\n" for name, (code, *_) in CLASSES.items())
    (home / "classes.csv").write_text(f"name,value\n{rows}")
    (home / "grid.csv").write_text("water,water\nbuilding,*\n")
    areas = [area(name, 12 * (i % 2), 7 * (i // 2)) for i, name in enumerate(CLASSES)]
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}}
    collection = {"type": "FeatureCollection", "crs": crs, "features": areas}
    (home / "areas.geojson").write_text(json.dumps(collection))


def make_home(home):
    make_archive(home)
    make_survey(home)
    make_lessons(home)
    make_kinds(home / "examples", range(2))
