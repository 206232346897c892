"""What a collection's methods return: the fields of the command's JSON, as keys and attributes."""

import json
import warnings
from pathlib import Path
from typing import Any

from quadrat import _core
from quadrat._notebook import gallery


class CollectionWarning(UserWarning):
    """Something was left out or repaired, and the call went on."""


class Result(dict[str, Any]):
    """A dictionary whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name in self or name in getattr(type(self), "__annotations__", ()):
            return self.get(name)
        raise AttributeError(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    @property
    def items(self) -> Any:
        """The count that `info` gives. Calling it still gives the dictionary's pairs."""
        if "items" not in self:
            return super().items
        count = _ItemCount(self["items"])
        count.pairs = super().items()
        return count


class _ItemCount(int):
    pairs: object

    def __call__(self) -> object:
        return self.pairs

    def __reduce__(self) -> tuple[type[int], tuple[int]]:
        return int, (int(self),)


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
    corners: list[list[float]] | None
    bounds: list[float] | None
    outline: dict[str, Any] | None
    features: dict[str, float] | None
    page: int | None
    hash: str
    state: str | None
    partial: bool | None
    liked: bool | None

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
        self.unmatched: list[str] = answer.get("unmatched", [])
        self.warnings: list[str] = answer["warnings"]

    def to_csv(self) -> str:
        """The text of `search --csv`."""
        return _core.answer_as_csv({"hits": self})

    def to_geojson(self) -> str:
        """The text of `search --geojson`."""
        return _core.answer_as_geojson({"hits": self})

    @property
    def __geo_interface__(self) -> Any:
        """What `geopandas.GeoDataFrame.from_features(hits)` reads."""
        return json.loads(self.to_geojson())

    def _repr_html_(self) -> str:
        return gallery(self)


def warn_of(result: Result, stacklevel: int = 3) -> Result:
    for message in result["warnings"]:
        warnings.warn(message, CollectionWarning, stacklevel=stacklevel)
    return result
