"""What a collection's methods return: the fields of the command's JSON, as keys and attributes."""

import warnings
from pathlib import Path
from typing import Any

from quadrat._notebook import gallery


class CollectionWarning(UserWarning):
    """Something was left out or repaired, and the call went on."""


class Result(dict[str, Any]):
    """A dictionary's own methods win: write `info["items"]`."""

    def __getattr__(self, name: str) -> Any:
        if name in self or name in getattr(type(self), "__annotations__", ()):
            return self.get(name)
        raise AttributeError(name)


class Hit(Result):
    """One thing found. A field that does not apply to it is None."""

    item: str
    path: str
    distance: float
    width: int
    height: int
    date: str
    score: float | None
    time: float | None
    start: float | None
    end: float | None
    region: list[int] | None
    bounds: list[float] | None
    features: dict[str, float] | None

    _collection: Path | None  # its folder, which unlike a Collection can be pickled

    def _repr_html_(self) -> str:
        return gallery([self])


class Hits(list[Hit]):
    """Hits, best first. `pandas.DataFrame(hits)` makes a table of them."""

    def __init__(self, answer: dict[str, Any], collection: Path | None = None) -> None:
        super().__init__(map(Hit, answer["hits"]))
        for hit in self:
            hit._collection = collection
        self.survivors: list[str] | None = answer.get("survivors")
        self.passes: list[dict[str, Any]] | None = answer.get("passes")
        self.warnings: list[str] = answer["warnings"]

    def _repr_html_(self) -> str:
        return gallery(self)


def warn_of(result: Result, stacklevel: int = 3) -> Result:
    for message in result["warnings"]:
        warnings.warn(message, CollectionWarning, stacklevel=stacklevel)
    return result
