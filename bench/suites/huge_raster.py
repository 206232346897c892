"""Indexing the tiles of a 32,768 × 32,768 GeoTIFF that has no overviews."""

import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from bench.harness import CORES, Report, cached, duration, peak_memory, quadrat
from bench.photos import mosaic

SIDE = 32_768
REPEAT = 4100  # not a multiple of the tile size, so that no two tiles are alike


def make(path: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        part = Path(scratch) / "part.tif"
        mosaic(REPEAT, REPEAT, 250, seed=0).save(part)
        parts = []
        for number in range(64):
            left, top = 500_000 + number % 8 * REPEAT, 5_000_000 - number // 8 * REPEAT
            corners = map(str, (left, top, left + REPEAT, top - REPEAT))
            parts.append(f"{scratch}/{number}.vrt")
            subprocess.check_call(["gdal_translate", "-q", "-a_ullr", *corners, part, parts[-1]])
        whole = f"{scratch}/whole.vrt"
        subprocess.check_call(["gdalbuildvrt", "-q", whole, *parts])
        options = ["TILED=YES", "COMPRESS=JPEG", "PHOTOMETRIC=YCBCR", "JPEG_QUALITY=85"]
        command = ["gdal_translate", "-q", "-srcwin", "0", "0", str(SIDE), str(SIDE)]
        command += ["-a_srs", "EPSG:32633", whole, str(path)]
        command += [word for option in options for word in ("-co", option)]
        projections = Path(os.environ["CONDA_PREFIX"]) / "share" / "proj"
        subprocess.check_call(command, env={**os.environ, "PROJ_DATA": str(projections)})


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(report: Report) -> None:
    path = cached("huge.tif", make)
    with tempfile.TemporaryDirectory() as collection:
        start, used = time.perf_counter(), processor_seconds()
        peak = peak_memory("quadrat", "index", path, "--tiles", "--collection", collection)
        seconds, used = time.perf_counter() - start, processor_seconds() - used
        tiles = quadrat("info", "--collection", collection)["tiles"]
    assert tiles == (SIDE // 64) ** 2
    report.at_most("Memory of all processes", peak.all_processes, 1000, " MB")
    report.row(f"Time for {tiles:,} tiles", duration(seconds))
    report.row("Cores kept busy", f"{used / seconds:.2f} of {CORES}")
