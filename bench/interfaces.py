"""Times the same request through the command line, Python and HTTP."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

from bench.harness import MissingData, median_seconds, typical_seconds
from bench.serving import Client, serving
from quadrat import Collection

GNU_TIME = "/usr/bin/time"
POSITIONAL = {"examples", "items", "paths", "sources", "video"}

Options = dict[str, Any]
Call = Callable[[str, Options], object]


@dataclass
class Work:
    """A command, with options as Python and HTTP spell them. Its requests are made in turn."""

    command: str
    requests: Sequence[Options]
    collection: Path | None = None  # None: an empty one
    changes: bool = False  # whether each run needs its own copy of the collection
    served: bool = True  # whether HTTP offers it


def words_of(options: Options) -> list[str]:
    words: list[str] = []
    for name, value in options.items():
        flag = [] if name in POSITIONAL else ["-k" if name == "k" else f"--{name}"]
        for each in value if isinstance(value, list) else [value]:
            words += flag if each is True else [*flag, str(each)]
    return words


class CommandLine:
    """From start to exit. Keeps the peak resident size of the largest process."""

    megabytes = 0.0

    @contextmanager
    def __call__(self, collection: Path) -> Iterator[Call]:
        # A child of this process would inherit its peak.
        if not shutil.which(GNU_TIME):
            raise MissingData(f"{GNU_TIME} is missing")

        def call(command: str, options: Options) -> None:
            line = [GNU_TIME, "-f", "%M", "quadrat", command, *words_of(options)]
            line += ["--collection", str(collection), "--json"]
            ran = subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            if ran.returncode != 0:
                raise OSError(ran.stderr.decode())
            self.megabytes = max(self.megabytes, int(ran.stderr.split()[-1]) * 1024 / 1e6)

        yield call


@contextmanager
def python(collection: Path) -> Iterator[Call]:
    opened = Collection(collection)
    yield lambda command, options: getattr(opened, command)(
        *options.get("examples", ()), **{k: v for k, v in options.items() if k != "examples"}
    )


@contextmanager
def http(collection: Path) -> Iterator[Call]:
    with serving("--collection", collection) as server:
        client = Client(server)
        client.wait_for_index()

        def call(command: str, options: Options) -> None:
            client.call(command, options)
            while command == "index" and client.is_indexing():
                time.sleep(0.002)

        yield call


def seconds_through(interface: Callable[[Path], AbstractContextManager[Call]], work: Work) -> float:
    requests = cycle(work.requests)
    if work.collection and not work.changes:
        with interface(work.collection) as call:
            return typical_seconds(lambda: call(work.command, next(requests)))

    def once() -> float:
        with tempfile.TemporaryDirectory() as scratch:
            if work.collection:
                shutil.copytree(work.collection, scratch, dirs_exist_ok=True)
                os.sync()
            with interface(Path(scratch)) as call:
                return median_seconds(lambda: call(work.command, next(requests)), repeats=1)[0]

    first = once()
    return first if first > 0.3 else statistics.median([first, once(), once()])
