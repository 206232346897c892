"""Whether the memory that indexing a video takes grows with its length."""

import tempfile

from bench.footage import repeated, x264
from bench.harness import Report, cached, data, peak_memory


def run(report: Report) -> None:
    # Small frames, so that anything kept for each of them would stand out.
    source = data("videos/bikes.mp4")
    reel = cached("reel-small.mp4", lambda out: x264("-i", source, "-r", 10, "-s", "256x108", out))
    peaks = []
    for seconds in (60, 3600):
        with tempfile.TemporaryDirectory() as collection:
            video = repeated(reel, seconds)
            peaks.append(peak_memory("quadrat", "index", video, "--collection", collection))
    minute, hour = peaks
    report.row(
        "The decoding process: a minute, an hour",
        f"{minute.largest_process:.0f} MB, {hour.largest_process:.0f} MB",
        "the same",
        hour.largest_process < 1.1 * minute.largest_process,
    )
    report.row(
        "All processes, with the results: a minute, an hour",
        f"{minute.all_processes:.0f} MB, {hour.all_processes:.0f} MB",
    )
