"""Indexing 1080p H.264 against merely decoding it. $QUADRAT_VIDEO_SECONDS sets the length."""

import os
import subprocess
import tempfile

from bench.footage import SYSTEM_FFMPEG, ffmpeg, full_hd
from bench.harness import Report, median_seconds, quadrat


def run(report: Report) -> None:
    seconds = int(os.environ.get("QUADRAT_VIDEO_SECONDS", 600))
    video = full_hd(seconds)

    def index() -> None:
        with tempfile.TemporaryDirectory() as collection:
            assert quadrat("index", video, "--collection", collection)["added"] == 1

    decode = ("-i", video, "-an", "-f", "null", "-")
    detect = ["scenedetect", "--quiet", "--input", str(video), "detect-content"]
    ours, own_ffmpeg, system_ffmpeg, scenedetect = median_seconds(
        index,
        lambda: ffmpeg(*decode),
        lambda: ffmpeg(*decode, program=SYSTEM_FFMPEG),
        lambda: subprocess.run(detect, check=True),
        repeats=1 if seconds > 60 else 3,
    )
    what = f"`index` of {seconds} s against"
    report.speedup(f"{what} the faster `ffmpeg -f null`", ours, min(own_ffmpeg, system_ffmpeg), 1)
    report.speedup(f"{what} PySceneDetect's `detect-content`", ours, scenedetect, 2)
