"""A collection in shards, indexed, searched and labelled on a Dask cluster."""

from __future__ import annotations

import functools
import pathlib
import warnings
from itertools import chain
from typing import TYPE_CHECKING, Any

from quadrat import _core
from quadrat._collection import Collection
from quadrat._options import (
    IndexOptions,
    Items,
    Path,
    Paths,
    SearchOptions,
    plain,
    search_arguments,
)
from quadrat._results import CollectionWarning, Hits, Result, warn_of

if TYPE_CHECKING:
    from distributed import Client
    from typing_extensions import Unpack


@functools.cache
def _kept(folder: pathlib.Path) -> Collection:
    """On a worker, whose every thread is given a task. Kept, so that its index stays mapped."""
    return Collection(folder, threads=1)


def _open(folder: pathlib.Path) -> Collection:
    shard = _kept(folder)
    if folder.exists():  # quadrat 0.2.0 made its shards without a lock to take turns by
        shard._native.take_turns()
    return shard


def _run(folder: pathlib.Path, command: str, options: dict[str, Any]) -> dict[str, Any]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", CollectionWarning)  # the result carries them home
        return dict(_open(folder).run(command, **options))


def _answer(folder: pathlib.Path, request: bytes) -> bytes:
    return _core.answer_as_shard(_open(folder)._native, request)


def _absolute(paths: Paths) -> list[str]:
    """Workers have other working directories."""
    given = plain(paths)
    names = given if isinstance(given, list) else [given]
    return [str(pathlib.Path(str(name)).expanduser().absolute()) for name in names]


class Shards:
    """Ordinary collections in one folder, each holding its share of the files.

    The client and every worker must see the folder, and the pictures, under the same paths.
    """

    def __init__(self, client: Client, folder: Path, count: int | None = None) -> None:
        """`count` is fixed when the shards are made; by default, one for each worker thread."""
        self._client = client
        self.folder = pathlib.Path(folder).expanduser().absolute()
        made = {int(shard.name.rpartition("-")[2]) for shard in self.folder.glob("*-of-*")}
        if len(made | ({count} if count else set())) > 1:
            raise ValueError(f"{self.folder}: is already split into {min(made)} shards")
        total = min(made) if made else count or max(1, sum(client.nthreads().values()))
        self.shards = [self.folder / f"{number}-of-{total}" for number in range(1, total + 1)]

    def index(self, paths: Paths = (), **options: Unpack[IndexOptions]) -> Result:
        """As Collection.index. A lost worker or a second run repeats nothing that was committed."""
        common = {"paths": _absolute(paths), **{k: plain(v) for k, v in options.items()}}
        shares = [f"{number + 1}/{len(self.shards)}" for number in range(len(self.shards))]
        reports = self._run_each("index", [{**common, "shard": share} for share in shares])
        total = Result()
        for name, first in reports[0].items():
            values = [report[name] for report in reports]
            total[name] = list(chain(*values)) if isinstance(first, list) else sum(values)
        total["offline"] = sorted(set(total["offline"]))
        total["warnings"] = list(dict.fromkeys(total["warnings"]))
        return warn_of(total)

    def search(self, *examples: Items, **options: Unpack[SearchOptions]) -> Hits:
        """The hits of Collection.search on the merged shards. A missing shard is an error."""

        def ask(request: bytes, first: int, last: int) -> list[bytes]:
            shards = self.shards[first:last]
            tasks = self._client.map(_answer, shards, [request] * len(shards), pure=False)
            return list(self._client.gather(tasks))

        arguments = search_arguments(examples, options)
        return Hits(warn_of(Result(_core.search_shards(len(self.shards), ask, arguments))))

    def label(self, labeller: Path) -> Result:
        """Labels every shard with a labeller file, and returns the pictures in order of address."""
        for shard in self.shards:
            if not (shard / "catalog.sqlite").exists():
                raise _core.Error(f"{shard}: this shard is missing")
        self._run_each("labellers", [{"import": _absolute(labeller)[0]}] * len(self.shards))
        results = self._run_each("label", [{}] * len(self.shards))
        pictures = [picture for result in results for picture in result["pictures"]]
        return warn_of(
            Result(
                classes=results[0]["classes"],
                pictures=sorted(pictures, key=lambda picture: picture["item"].partition("#t=")[0]),
                warnings=[warning for result in results for warning in result["warnings"]],
            )
        )

    def merge(self, destination: Path) -> Collection:
        """Joins the shards into one collection, on this machine."""
        merged = Collection(destination)
        merged.merge(self.shards)
        return merged

    def _run_each(self, command: str, options: list[dict[str, Any]]) -> list[dict[str, Any]]:
        tasks = self._client.map(_run, self.shards, [command] * len(options), options, pure=False)
        return list(self._client.gather(tasks))
