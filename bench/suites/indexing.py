"""The whole of `index` against vipsthumbnail making 256-pixel thumbnails alone."""

import os
import subprocess
import tempfile
from pathlib import Path

from bench.harness import CORES, Report, data, median_seconds, quadrat
from bench.photos import photos


def index(folder: Path, scratch: Path, count: int) -> None:
    report = quadrat("index", folder, "--collection", tempfile.mkdtemp(dir=scratch))
    assert report["added"] == count, report


def vipsthumbnail(paths: list[Path], scratch: Path) -> None:
    """At its fastest: one process a core, each with one thread and its share of the files."""
    command = ["vipsthumbnail", "--size", "256", "-o", f"{tempfile.mkdtemp(dir=scratch)}/%s.jpg"]
    environment = {**os.environ, "VIPS_CONCURRENCY": "1"}
    shares = [[*command, *map(str, paths[core::CORES])] for core in range(CORES)]
    processes = [subprocess.Popen(share, env=environment) for share in shares]
    assert all(process.wait() == 0 for process in processes)


def compare(report: Report, what: str, folder: Path) -> None:
    paths = sorted(folder.rglob("*.jpg"))
    for path in paths:
        path.read_bytes()  # both read from the page cache
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        ours, peer = median_seconds(
            lambda: index(folder, scratch, len(paths)), lambda: vipsthumbnail(paths, scratch)
        )
    report.speedup(f"`index` of {len(paths):,} {what} on {CORES} cores", ours, peer, target=1)


def run(report: Report) -> None:
    compare(report, "12-megapixel JPEGs", photos(200))
    compare(report, "ucmerced pictures", data("ucmerced"))
