"""Exact nearest neighbours of NumPy vectors, under a metric that may change with every query."""

from __future__ import annotations

import math
import operator
import tempfile
from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from quadrat._core import Index, SearchStats

Distances = NDArray[np.float64]
Ids = NDArray[np.int64]


class VectorIndex:
    """An index of the rows of an (n, d) array, stored as float32. A row's id is its position.

    `bits`, from 2 to 16, sets the size of each dimension's code: fewer take less memory and more
    time, and never change an answer. `blocks` lists the sizes of runs of dimensions that queries
    will weigh as wholes or leave out. All methods release the GIL and may be called from several
    threads at once. `threads=0` means every core.
    """

    def __init__(
        self,
        vectors: ArrayLike,
        bits: int | None = None,
        *,
        blocks: Sequence[int] = (),
        threads: int = 0,
    ) -> None:
        rows = _numbers("vectors", vectors, np.float32)
        if rows.ndim != 2:
            raise ValueError(f"vectors: expected shape (n, d), not {rows.shape}")
        if bits is not None and bits not in range(2, 17):
            raise ValueError(f"bits: expected 2 to 16, not {bits}")
        if threads < 0:
            raise ValueError(f"threads: expected 0 or more, not {threads}")
        self._index = Index.build(rows, int(bits or 0), list(blocks), threads)

    @classmethod
    def load(cls, path: str | PathLike[str], *, verify: bool = True) -> VectorIndex:
        """Maps a saved index. `verify` reads the file once, to notice any altered byte."""
        loaded = cls.__new__(cls)
        loaded._index = Index.load(Path(path).expanduser(), verify)
        return loaded

    def save(self, path: str | PathLike[str]) -> None:
        """Writes one file, whole or not at all. It replaces no file but an index."""
        self._index.save(Path(path).expanduser())

    def __getstate__(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "index"))
            return path.read_bytes()

    def __setstate__(self, saved: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "index")).write_bytes(saved)
            self._index = Index.load(path, True)  # a mapped file outlives its name

    @cached_property
    def dim(self) -> int:
        return self._index.dim()

    @property
    def next_id(self) -> int:
        """The number of ids given out, those removed included: the length of `allowed`."""
        return self._index.size()

    @property
    def code_bytes(self) -> int:
        """The size of all but the floats: what searching a loaded index keeps in memory."""
        return self._index.code_bytes()

    def __len__(self) -> int:
        return self.next_id - self._index.removed_count()

    def __repr__(self) -> str:
        return f"<quadrat.VectorIndex of {len(self):,} × {self.dim}>"

    def vectors(self, ids: ArrayLike) -> NDArray[np.float32]:
        """A copy of the stored vectors, with the shape of `ids` and then d."""
        found = np.empty((*np.shape(ids), self.dim), np.float32)
        self._index.read_vectors(_ids("ids", ids), found)
        return found

    def add(self, vectors: ArrayLike) -> Ids:
        """Adds one vector or an (m, d) array of them, and returns their ids."""
        rows = np.atleast_2d(self._vectors("vectors", vectors))
        return self._index.add(rows) + np.arange(len(rows), dtype=np.int64)

    def remove(self, ids: ArrayLike) -> None:
        """Leaves these vectors out of every later answer. Other ids do not change."""
        self._index.remove(_ids("ids", ids))

    @overload
    def search(
        self,
        query: ArrayLike,
        k: int = ...,
        *,
        weights: ArrayLike | None = ...,
        previous: ArrayLike | None = ...,
        allowed: ArrayLike | None = ...,
        within: float = ...,
        threads: int = ...,
        first_layer_only: bool = ...,
        stats: Literal[False] = ...,
    ) -> tuple[Distances, Ids]: ...

    @overload
    def search(
        self,
        query: ArrayLike,
        k: int = ...,
        *,
        weights: ArrayLike | None = ...,
        previous: ArrayLike | None = ...,
        allowed: ArrayLike | None = ...,
        within: float = ...,
        threads: int = ...,
        first_layer_only: bool = ...,
        stats: Literal[True],
    ) -> tuple[Distances, Ids, list[SearchStats]]: ...

    def search(
        self,
        query: ArrayLike,
        k: int = 20,
        *,
        weights: ArrayLike | None = None,
        previous: ArrayLike | None = None,
        allowed: ArrayLike | None = None,
        within: float = math.inf,
        threads: int = 0,
        first_layer_only: bool = False,
        stats: bool = False,
    ) -> tuple[Distances, Ids] | tuple[Distances, Ids, list[SearchStats]]:
        """Squared distances and ids of the k nearest vectors, nearest first, ties by id.

        A query of shape (d,) gives arrays of shape (k,), and (m, d) gives (m, k). Places that no
        vector fills hold inf and -1.

        weights: (d,) weights, or a positive semi-definite (d, d) matrix.
        previous: ids that are probably near, such as the last answer; a speed-up, never a filter.
        allowed: one boolean for each id.
        within: the largest squared distance to return.
        first_layer_only: rank by a quarter of the principal axes; approximate.
        stats: also return, for each query, what each layer kept and read.
        """
        query = self._vectors("query", query)
        if operator.index(k) < 1:
            raise ValueError(f"k: expected 1 or more, not {k}")
        shape = (*query.shape[:-1], k)
        dist2, ids = np.empty(shape), np.empty(shape, np.int64)
        reports = self._index.search(
            query,
            None if weights is None else self._weights(weights),
            None if previous is None else _previous(previous, query.size // self.dim),
            None if allowed is None else self._mask(allowed),
            float(within),
            operator.index(threads),
            bool(first_layer_only),
            dist2,
            ids,
            bool(stats),
        )
        return (dist2, ids, reports) if stats else (dist2, ids)

    def _vectors(self, name: str, values: ArrayLike) -> NDArray[np.float32]:
        array, d = _numbers(name, values, np.float32), self.dim
        if array.ndim > 2 or array.shape[-1] != d:
            raise ValueError(f"{name}: expected shape ({d},) or (m, {d}), not {array.shape}")
        return array

    def _weights(self, values: ArrayLike) -> NDArray[np.float64]:
        array, d = _numbers("weights", values, np.float64), self.dim
        if array.shape not in ((d,), (d, d)):
            raise ValueError(f"weights: expected shape ({d},) or ({d}, {d}), not {array.shape}")
        return array

    def _mask(self, values: ArrayLike) -> NDArray[np.uint8]:
        array = np.asarray(values)
        if array.shape != (self.next_id,):
            raise ValueError(f"allowed: expected shape ({self.next_id},), not {array.shape}")
        if array.dtype != bool and not ((array == 0) | (array == 1)).all():
            raise ValueError("allowed: expected a boolean for each id, not a list of ids")
        return np.ascontiguousarray(array, dtype=bool).view(np.uint8)


def _numbers(name: str, values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name}: expected real numbers, not {array.dtype}")
    if array is not values and np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise ValueError(f"{name}: has masked values; fill them first")
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.aligned else array.copy()


def _ids(name: str, values: ArrayLike) -> Ids:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise ValueError(f"{name}: expected integers, not {array.dtype}")
    return _numbers(name, array, np.int64)


def _previous(values: ArrayLike, queries: int) -> Ids:
    """A row of ids for each query; a single row serves them all."""
    rows = np.atleast_2d(_ids("previous", values))
    if rows.ndim > 2 or len(rows) not in (1, queries):
        raise ValueError(f"previous: expected shape (j,) or ({queries}, j), not {rows.shape}")
    return rows if len(rows) == queries else np.repeat(rows, queries, axis=0)
