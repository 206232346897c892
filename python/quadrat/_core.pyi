from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Result = TypeVar("_Result", bound=dict[str, Any])

version: str

class Error(RuntimeError): ...

class Collection:
    def __init__(self, folder: str | PathLike[str], threads: int, /) -> None: ...
    def folder(self) -> Path: ...
    def preview(self, item: str, /) -> bytes: ...
    def take_turns(self) -> None: ...
    def vectors(
        self, tiles: bool, filter: dict[str, object], /
    ) -> tuple[list[str], NDArray[np.float32], list[dict[str, Any]], list[str]]: ...
    def call(
        self,
        command: str,
        options: dict[str, object],
        progress: Callable[[str, float, float], object] | None,
        result_type: type[_Result],
        /,
    ) -> _Result: ...

def answer_as_shard(shard: Collection, request: bytes, /) -> bytes: ...
def search_shards(
    count: int, ask: Callable[[bytes, int, int], list[bytes]], options: dict[str, object], /
) -> dict[str, Any]: ...
def answer_as_csv(answer: dict[str, Any], /) -> str: ...
def answer_as_geojson(answer: dict[str, Any], /) -> str: ...
def options_by_command() -> dict[str, list[str]]: ...

class LayerStats:
    name: str
    dimensions: int
    vectors_in: int
    vectors_kept: int
    bytes_read: int

class SearchStats:
    layers: list[LayerStats]
    candidates: int
    visits: int

class Index:
    @staticmethod
    def build(
        vectors: NDArray[np.float32], bits: int, blocks: list[int], threads: int, /
    ) -> Index: ...
    @staticmethod
    def load(path: PathLike[str], verify: bool, /) -> Index: ...
    def save(self, path: PathLike[str], /) -> None: ...
    def dim(self) -> int: ...
    def size(self) -> int: ...
    def removed_count(self) -> int: ...
    def code_bytes(self) -> int: ...
    def read_vectors(self, ids: NDArray[np.int64], vectors: NDArray[np.float32]) -> None: ...
    def add(self, vectors: NDArray[np.float32], /) -> int: ...
    def remove(self, ids: NDArray[np.int64], /) -> None: ...
    def search(
        self,
        queries: NDArray[np.float32],
        weights: NDArray[np.float64] | None,
        previous: NDArray[np.int64] | None,
        allowed: NDArray[np.uint8] | None,
        within: float,
        threads: int,
        first_layer_only: bool,
        dist2: NDArray[np.float64],
        ids: NDArray[np.int64],
        explain: bool,
    ) -> list[SearchStats]: ...
