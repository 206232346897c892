"""Re-encoded videos among their originals and other clips from the same cameras."""

from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.footage import x264
from bench.harness import Report, cached, data, quadrat
from bench.planted_copies import families

# The second at which each five-second clip starts.
CLIPS = {
    "one-by-one-person-detection.mp4": [2, 8, 14],
    "car-detection.mp4": [3, 14],
    "bottle-detection.mp4": [2, 12],
    "IR_BIRD_002.mp4": [0, 5],
    "IR_AIRPLANE_001.mp4": [0, 5],
    "bikes.mp4": [0, 5],
    "aphill_klv_10s.ts": [0],
    "bigbuckbunny.mp4": [0],
}
ENCODINGS = {
    "half the size, CRF 32": ("scale=240:-2", 32),
    "8 frames a second, CRF 28": ("fps=8", 28),
    "cropped and mirrored, CRF 28": ("crop=0.9*iw:0.9*ih:0:0,hflip,scale=320:-2", 28),
}


def plant(out: Path) -> None:
    out.mkdir()
    for name, starts in CLIPS.items():
        for start in starts:
            clip = out / f"{name} {start}.mp4"
            cut = ("-ss", start, "-t", 5, "-i", data("videos") / name, "-vf", "scale=480:-2")
            x264(*cut, "-preset", "ultrafast", "-crf", 20, clip)
            for kind, (filters, quality) in ENCODINGS.items():
                copy = clip.with_stem(f"{clip.stem}={kind}")
                x264("-i", clip, "-vf", filters, "-preset", "veryfast", "-crf", quality, copy)


def run(report: Report) -> None:
    with TemporaryDirectory() as collection:
        quadrat("index", cached("planted-videos", plant), "--collection", collection)
        found = quadrat("duplicates", "--collection", collection)
    groups = [[Path(file["path"]).stem for file in family] for family in families(found)]
    spare = {Path(item).stem for group in found["groups"] for item in group[1:]}
    clips = sum(map(len, CLIPS.values()))
    for kind in ENCODINGS:
        count = sum(f"{name}={kind}" in group for group in groups for name in group)
        report.row(f"Found: {kind}", f"{count} of {clips}")
        report.row(f"Spare: {kind}", f"{sum(name.endswith(kind) for name in spare)} of {clips}")
    report.at_most("Originals called spare", sum("=" not in name for name in spare), 0)
    sources = [[name.partition("=")[0] for name in group] for group in groups]
    wrong = sum(a != b for group in sources for a, b in combinations(group, 2))
    report.at_most("Pairs from different clips", wrong, 0)
