"""The videos that the video benchmarks read, and how they are made."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from bench.harness import MissingData, cached, data

SYSTEM_FFMPEG = "/usr/bin/ffmpeg"
REEL_SECONDS = 30


def ffmpeg(*arguments: object, program: str = "ffmpeg") -> bytes:
    return subprocess.check_output([program, "-v", "error", "-nostdin", *map(str, arguments)])


def x264(*arguments: object) -> None:
    """Encodes with x264, which quadrat's own LGPL FFmpeg lacks."""
    if not shutil.which(SYSTEM_FFMPEG) or b"libx264" not in ffmpeg(
        "-encoders", program=SYSTEM_FFMPEG
    ):
        raise MissingData(f"{SYSTEM_FFMPEG} with x264 is missing")
    *options, out = arguments
    ffmpeg(*options, "-an", "-c:v", "libx264", "-pix_fmt", "yuv420p", out, program=SYSTEM_FFMPEG)


def samples() -> list[dict[str, Any]]:
    """The sample videos, as expected.json describes them, each with its `path`."""
    entries = json.loads(data("videos/expected.json").read_text())
    return [
        entry | {"path": data("videos") / entry["file"]} for entry in entries if entry["frames"]
    ]


def make_reel(out: Path) -> None:
    parts = [
        ("big_buck_bunny_0_30.webm", 9, 10),
        ("bikes.mp4", 0, 8),
        ("bigbuckbunny.mp4", 0, 4),
        ("car-detection.mp4", 4, 4),
        ("one-by-one-person-detection.mp4", 4, 4),
    ]
    inputs: list[object] = []
    for name, start, seconds in parts:
        inputs += ["-ss", start, "-t", seconds, "-i", data("videos") / name]
    graph = "".join(f"[{i}:v]fps=30,scale=1920:1080,setsar=1[v{i}];" for i in range(len(parts)))
    graph += "".join(f"[v{i}]" for i in range(len(parts))) + f"concat=n={len(parts)}"
    x264(*inputs, "-filter_complex", graph, "-t", REEL_SECONDS, out)


def repeated(source: Path, seconds: int) -> Path:
    """A video played over and over, without encoding it again."""
    return cached(
        f"{seconds}s-{source.name}",
        lambda out: ffmpeg("-stream_loop", -1, "-i", source, "-t", seconds, "-c", "copy", out),
    )


def full_hd(seconds: int) -> Path:
    """1080p H.264 at 30 frames a second, with x264's defaults."""
    return repeated(cached("reel-1080p.mp4", make_reel), seconds)
