"""Memory while indexing photos."""

import tempfile
from pathlib import Path

from bench.harness import Report, data, peak_memory
from bench.photos import photos


def largest_process(path: Path, *options: str) -> float:
    with tempfile.TemporaryDirectory() as collection:
        command = ("quadrat", "index", path, "--collection", collection, *options)
        return peak_memory(*command).largest_process


def run(report: Report) -> None:
    for count in (20, 200):
        peak = largest_process(photos(count))
        report.at_most(f"Largest process, {count} 12-megapixel JPEGs", peak, 300, " MB")
    peak = largest_process(photos(20), "--tiles")
    report.at_most("Largest process, 20 of them with `--tiles`", peak, 300, " MB")
    peak = largest_process(data("formats") / "200MP.heic", "--tiles")
    report.row("Largest process, a 200-megapixel HEIC with `--tiles`", f"{peak:.0f} MB")
