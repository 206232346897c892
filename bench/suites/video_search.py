"""Finding the moment: a random frame, halved and saved as JPEG, among all the sample videos."""

import statistics
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bench.footage import ffmpeg, samples
from bench.harness import Report, cached, data, quadrat

ORBIT = "aphill_240_1fps_crf32.mp4"

# Files that show the same footage, and when each starts in the first of them.
COPIES: list[dict[str, float]] = [
    {
        "big_buck_bunny_0_30.webm": 0,
        "bbb_800x640_768kbps_30fps_avc_2b_firstpts_10_sec.mp4": 15.467,
        "bbb_642x642_768kbps_30fps_vp9.webm": 15.467,
    },
    {ORBIT: 0, "aphill_klv_10s.ts": 0},
]


def is_fixed(sample: dict[str, Any]) -> bool:
    return "Fixed" in sample["note"]


def query_count(sample: dict[str, Any]) -> int:
    wanted = 100 if sample["file"] == ORBIT else 40 if is_fixed(sample) else 10
    return min(wanted, int(sample["frames"]))


def make_queries(folder: Path) -> None:
    """Frames by the ffmpeg program, each named after its time. HDR is left as ffmpeg leaves it."""
    random = np.random.default_rng(2)
    for sample in samples():
        numbers = sorted(random.choice(sample["frames"], query_count(sample), replace=False))
        size = (sample["width"] // 2, sample["height"] // 2)
        chosen = "+".join(f"eq(n,{number})" for number in numbers)
        graph = f"setpts=PTS-STARTPTS,select='{chosen}',scale={size[0]}:{size[1]}"
        out = folder / sample["file"]
        out.mkdir(parents=True)
        ffmpeg(
            *("-i", sample["path"], "-map", "0:v:0", "-vf", graph, "-fps_mode", "passthrough"),
            *("-enc_time_base", "1/1000", "-frame_pts", 1, "-pix_fmt", "rgb24", out / "%d.bmp"),
        )
        for frame in list(out.iterdir()):
            Image.open(frame).save(frame.with_suffix(".jpg"), quality=85)
            frame.unlink()


def time_in(hit: dict[str, Any], file: str, time: float) -> float | None:
    """When the hit's video shows the frame; None if it is other footage."""
    other = Path(hit["path"]).name
    for starts in COPIES:
        if file in starts and other in starts:
            return time + starts[file] - starts[other]
    return time if other == file else None


def run(report: Report) -> None:
    queries = cached("video-queries-2", make_queries)
    held: dict[str, list[bool]] = {}
    errors: dict[str, list[float]] = {}
    lengths: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        collection = ("--collection", folder)
        quadrat("index", data("videos"), *collection)
        for query in sorted(queries.glob("*/*.jpg")):
            file = query.parent.name
            [hit] = quadrat("search", query, "-k", 1, *collection)["hits"]
            time = time_in(hit, file, int(query.stem) / 1000)
            is_held = time is not None and hit["start"] - 0.002 <= time < hit["end"]
            held.setdefault(file, []).append(is_held)
            errors.setdefault(file, []).append(np.inf if time is None else abs(hit["time"] - time))
            lengths.setdefault(file, []).append(hit["end"] - hit["start"])
        fixed = [sample for sample in samples() if is_fixed(sample)]
        shots = [quadrat("shots", sample["path"], *collection)["shots"] for sample in fixed]

    shares = [100 * statistics.fmean(held[sample["file"]]) for sample in samples()]
    by_frame = statistics.fmean(shares, [sample["frames"] for sample in samples()])
    report.at_least("The first hit's range holds the frame, any frame alike", by_frame, 95, "%")
    report.at_least("The same, any video alike", statistics.fmean(shares), 95, "%")
    missed = [f"{file} {found.count(False)}" for file, found in held.items() if not all(found)]
    report.row("Misses", ", ".join(missed))

    def within(seconds: float, file: str) -> float:
        return 100 * statistics.fmean(error <= seconds for error in errors[file])

    report.at_least("Orbit: the first hit is within 5 s", within(5, ORBIT), 95, "%")
    for file in [ORBIT, *(sample["file"] for sample in fixed)]:
        length = statistics.median(lengths[file])
        report.row(
            f"Within 1 s, within 5 s, median length of the range: {file}",
            f"{within(1, file):.0f}%, {within(5, file):.0f}%, {length:.0f} s",
        )
    for sample, found in zip(fixed, shots, strict=True):
        rate = sum(len(shot["keyframes"]) for shot in found) / sample["duration_s"]
        report.at_most(f"Key frames a second, {sample['file']}", rate, 0.2)
