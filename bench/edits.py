"""Edits with known cuts, fades and dissolves, and with flashes, pans and jumps in exposure."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bench.footage import ffmpeg, x264
from bench.harness import cached, data

RATE = 25
WIDTH, HEIGHT = 320, 180
Frames = NDArray[np.float32]

# Unbroken shots: file, start and end.
TAKES = [
    ("big_buck_bunny_0_30.webm", 3, 11.5),
    ("big_buck_bunny_0_30.webm", 12, 15.5),
    ("big_buck_bunny_0_30.webm", 16, 22.5),
    ("big_buck_bunny_0_30.webm", 23.2, 29.5),
    ("bikes.mp4", 3.1, 5.4),
    ("bikes.mp4", 5.6, 7.4),
    ("bikes.mp4", 7.6, 9.6),
    ("book.mkv", 0, 3.5),
    ("bottle-detection.mp4", 3, 11),
    ("car-detection.mp4", 4, 10),
    ("one-by-one-person-detection.mp4", 3, 11),
    ("IR_BIRD_002.mp4", 0, 8),
    ("hdr10-av1.mp4", 0, 4),
]


@dataclass
class Edit:
    path: Path
    cuts: list[float]
    transitions: list[tuple[float, float]]  # the start and end of each fade and dissolve


@cache
def take(number: int) -> NDArray[np.uint8]:
    name, start, end = TAKES[number]
    raw = ffmpeg(
        *("-ss", start, "-t", end - start, "-i", data("videos") / name, "-f", "rawvideo"),
        *("-vf", f"fps={RATE},scale={WIDTH}:{HEIGHT}", "-pix_fmt", "rgb24", "-"),
    )
    return np.frombuffer(raw, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)


def pan(scene: Path, count: int, random: np.random.Generator) -> Frames:
    """A shaky sweep to and fro over a picture, at up to three frame widths a second."""
    picture = Image.open(scene).convert("RGB").resize((4 * WIDTH, 4 * HEIGHT))
    phase = np.arange(count) / RATE * random.uniform(0.1, 2) + random.uniform(0, 6)
    left = WIDTH * (1.5 + 1.4 * np.sin(phase)) + random.normal(0, 1.5, count)
    top = HEIGHT * (1.5 + 0.5 * np.cos(phase)) + random.normal(0, 1.5, count)
    boxes = [(x, y, x + WIDTH, y + HEIGHT) for x, y in zip(left, top, strict=True)]
    views = [np.asarray(picture.resize((WIDTH, HEIGHT), box=box)) for box in boxes]
    return np.stack(views).astype(np.float32)


def disturb(shot: Frames, random: np.random.Generator) -> None:
    """Adds a flash to a third of the longer shots, and a jump in exposure to a sixth."""
    if len(shot) < 2 * RATE:
        return
    at, dice = len(shot) // 2, random.integers(6)
    if dice < 2:
        flash = shot[at : at + random.integers(1, 4)]
        flash[:] = flash * random.uniform(1.3, 3) + random.uniform(40, 200)
    elif dice == 2:
        shot[at:] *= random.choice([0.55, 1.5])
    shot.clip(0, 255, out=shot)


def shots(random: np.random.Generator) -> list[Frames]:
    scenes = sorted(data("dubai").rglob("*.jpg"))
    made = []
    for source in random.permutation(len(TAKES) + 7):
        count = int(random.integers(5, 12) if random.random() < 0.12 else random.integers(40, 125))
        if source < len(TAKES):
            start = random.integers(max(1, len(take(source)) - count))
            made.append(take(source)[start : start + count].astype(np.float32))
        else:
            made.append(pan(scenes[random.integers(len(scenes))], count, random))
        disturb(made[-1], random)
    return made


def make_edit(folder: Path, seed: int, height: int, boxed: bool) -> None:
    random = np.random.default_rng(seed)
    tail, *rest = shots(random)
    done: list[Frames] = []
    cuts, transitions = [], []
    for shot in rest:
        now = (sum(map(len, done)) + len(tail)) / RATE
        length = min(int(random.integers(8, 40)), len(tail) // 2 - 4, len(shot) // 2 - 4)
        kind = random.choice(["cut", "dissolve", "fade"], p=[0.6, 0.2, 0.2])
        if kind == "cut" or length < 6:
            cuts.append(now)
        else:
            rise = np.linspace(0, 1, length, dtype=np.float32).reshape(-1, 1, 1, 1)
            tail[-length:] *= 1 - rise
            shot[:length] *= rise
            if kind == "dissolve":
                tail[-length:] += shot[:length]
                shot = shot[length:]
            transitions.append((now - length / RATE, now + (kind == "fade") * length / RATE))
        done.append(tail)
        tail = shot
    folder.mkdir()
    raw = folder / "frames.rgb"
    np.concatenate([part.round().astype(np.uint8) for part in [*done, tail]]).tofile(raw)
    bars = ",pad=iw:iw*3/4:0:(oh-ih)/2" if boxed else ""
    x264(
        *("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{WIDTH}x{HEIGHT}", "-r", RATE, "-i", raw),
        *("-vf", f"scale=-2:{height}{bars}", "-preset", "veryfast", folder / "edit.mp4"),
    )
    raw.unlink()
    (folder / "truth.json").write_text(json.dumps({"cuts": cuts, "transitions": transitions}))


def edit(seed: int, height: int = HEIGHT, boxed: bool = False) -> Edit:
    """Twenty shots, about a minute; if `boxed`, between black bars."""
    name = f"edit-{seed}-{height}p{'-boxed' * boxed}"
    folder = cached(name, lambda folder: make_edit(folder, seed, height, boxed))
    return Edit(folder / "edit.mp4", **json.loads((folder / "truth.json").read_text()))
