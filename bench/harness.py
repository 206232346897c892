"""What every benchmark shares: its data, its clock and its table."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

CHECKOUT = Path(__file__).resolve().parent.parent
CORES = len(psutil.Process().cpu_affinity())


class MissingData(Exception):
    """A benchmark's input is not on this machine."""


def data(name: str) -> Path:
    """A public data set, from $QUADRAT_DATA or ../shared/data."""
    path = Path(os.environ.get("QUADRAT_DATA", CHECKOUT.parent / "shared" / "data")) / name
    if not path.exists():
        raise MissingData(f"{path} is missing")
    return path.resolve()


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """A generated input, kept between runs. `make` creates the file or folder that it is given."""
    path = Path(os.environ["QUADRAT_CACHE"]) / "bench" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"{os.getpid()}-{path.name}")
        make(unfinished)
        unfinished.rename(path)
    return path


def quadrat(*arguments: object) -> Any:
    """Runs the command and returns its JSON."""
    return json.loads(subprocess.check_output(["quadrat", *map(str, arguments), "--json"]))


def median_seconds(*contenders: Callable[[], object], repeats: int = 3) -> list[float]:
    """Times the contenders in turn, so that a drift in the machine's speed touches all alike."""
    samples: list[list[float]] = [[] for _ in contenders]
    for _ in range(repeats):
        for contender, seconds in zip(contenders, samples, strict=True):
            start = time.perf_counter()
            contender()
            seconds.append(time.perf_counter() - start)
    return [statistics.median(seconds) for seconds in samples]


def typical_seconds(work: Callable[[], object]) -> float:
    """One run of slow work; of quick work, the median of as many as fit in half a second."""
    samples: list[float] = []
    while sum(samples) < 0.5 and len(samples) < 200:
        samples += median_seconds(work, repeats=1)
    return statistics.median(samples)


@dataclass
class PeakMemory:
    """Resident megabytes of a command and its workers."""

    largest_process: float = 0
    all_processes: float = 0


def peak_memory(*command: object) -> PeakMemory:
    """Runs a command, sampling its memory a hundred times a second."""
    peak = PeakMemory()
    process = psutil.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            sizes = [member.memory_info().rss / 1e6 for member in family]
            peak.largest_process = max(peak.largest_process, *sizes)
            peak.all_processes = max(peak.all_processes, sum(sizes))
        time.sleep(0.01)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return peak


class Report:
    """Prints a Markdown table, a row as soon as it is measured."""

    def __init__(self, title: str, parts: Sequence[str] = ()) -> None:
        self.parts = parts  # of a suite that has any; none means all
        self.columns = ["What", "Measured", "Target", "Met"]  # may be set until the first row
        self._started = False
        print(f"\n## {title}\n")

    def cells(self, *cells: str) -> None:
        header = [] if self._started else [self.columns, ["---"] * len(self.columns)]
        self._started = True
        for line in (*header, cells):
            print(f"| {' | '.join(line)} |", flush=True)

    def row(self, what: str, measured: str, target: str = "", met: bool | None = None) -> None:
        verdict = "" if met is None else "yes" if met else "**no**"
        self.cells(what, measured, target, verdict)

    def at_least(self, what: str, value: float, target: float, unit: str = "") -> None:
        self.row(what, f"{value:.3g}{unit}", f"≥ {target:g}{unit}", value >= target)

    def at_most(self, what: str, value: float, target: float, unit: str = "") -> None:
        self.row(what, f"{value:.3g}{unit}", f"≤ {target:g}{unit}", value <= target)

    def speedup(self, what: str, ours: float, peer: float, target: float | None = None) -> None:
        """Compares two times in seconds."""
        measured = f"{peer / ours:.2f}× ({duration(ours)} against {duration(peer)})"
        if target is None:
            self.row(what, measured)
        else:
            self.row(what, measured, f"≥ {target:g}×", peer / ours >= target)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
