"""Shot boundaries against labels and planted truth, beside PySceneDetect's detectors."""

from collections import Counter, defaultdict
from pathlib import Path

import cv2
import scenedetect

from bench.edits import Edit, edit
from bench.footage import samples
from bench.harness import Report, quadrat

TOLERANCE = 0.15
PEERS = ("ContentDetector", "AdaptiveDetector", "HashDetector", "HistogramDetector")


def peer_boundaries(path: Path) -> dict[str, list[float]]:
    """Each detector as it comes, and allowed short shots; the video is decoded once for all."""
    detectors = {
        f"{name}, shots of {shortest} frames or more": getattr(scenedetect, name)(
            min_scene_len=shortest
        )
        for name in PEERS
        for shortest in (4, 15)
    }
    found: dict[str, list[float]] = {name: [] for name in detectors}
    video = scenedetect.open_video(str(path))
    width, height = video.frame_size
    while (frame := video.read()) is not False:
        small = cv2.resize(frame, (256, 256 * height // width))  # as its scene manager does
        for name, detector in detectors.items():
            found[name] += [cut.seconds for cut in detector.process_frame(video.position, small)]
    return found


def tally(found: list[float], truth: Edit) -> Counter[str]:
    left = list(found)
    counts = Counter(cuts=len(truth.cuts), transitions=len(truth.transitions))
    for kind, spans in ("cuts", [(t, t) for t in truth.cuts]), ("transitions", truth.transitions):
        for start, end in spans:
            if within := [t for t in left if start - TOLERANCE <= t <= end + TOLERANCE]:
                left.remove(within[0])
                counts[f"{kind} found"] += 1
    counts["false"] = len(left)
    return counts


def f1(counts: Counter[str], *kinds: str) -> float:
    found = sum(counts[f"{kind} found"] for kind in kinds)
    return 2 * found / (found + counts["false"] + sum(counts[kind] for kind in kinds))


def compare(report: Report, title: str, videos: list[Edit]) -> None:
    ours: Counter[str] = Counter()
    peers: dict[str, Counter[str]] = defaultdict(Counter)
    for video in videos:
        ours += tally([shot["start"] for shot in quadrat("shots", video.path)["shots"][1:]], video)
        for name, found in peer_boundaries(video.path).items():
            peers[name] += tally(found, video)
    for kinds in [("cuts",), ("cuts", "transitions")][: 2 if ours["transitions"] else 1]:
        score = f1(ours, *kinds)
        peer_score, peer = max((f1(counts, *kinds), name) for name, counts in peers.items())
        report.row(
            f"{title}: F1 of {' and '.join(f'{ours[kind]} {kind}' for kind in kinds)}",
            f"{score:.3f} against {peer_score:.3f} ({peer})",
            "≥ 0.95 and ≥ the peer",
            score >= max(0.95, peer_score),
        )
    totals = f"{ours['cuts found']}, {ours['transitions found']}, {ours['false']}"
    report.row(f"{title}: cuts found, transitions found, false boundaries", totals)


def run(report: Report) -> None:
    labelled = [
        Edit(sample["path"], sample["shot_starts_s"][1:], [])
        for sample in samples()
        if "shot_starts_s" in sample and sample["codec"] != "av1"  # which OpenCV cannot decode
    ]
    compare(report, "Labelled clips", labelled)
    unseen = [edit(20), edit(31), edit(32), edit(33), edit(35, boxed=True)]
    compare(report, "Edits on which no rule was chosen", unseen)
    compare(report, "An edit at 720p, where quadrat skips frames", [edit(13, height=720)])
