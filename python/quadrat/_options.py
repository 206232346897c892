"""Keyword arguments: their types, and their plain form for the native module."""

import datetime
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypedDict

from quadrat._results import Hit, Hits

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Item = Path | Hit
Items = Item | Iterable[Item]
Marks = Items | Mapping[str, float]  # an item, several, or each with its relevance
Date = str | datetime.date


class IndexOptions(TypedDict, total=False):
    exclude: str | Iterable[str]
    unexclude: str | Iterable[str]
    shard: str
    tiles: bool
    tile_size: int
    bands: Sequence[int] | Literal["auto"]
    range: Sequence[float] | Literal["auto"]
    model: Path


class SearchOptions(TypedDict, total=False):
    like: Marks
    unlike: Marks
    text: str | Iterable[str]
    not_text: str | Iterable[str]
    k: int
    tiles: bool
    weight: Mapping[str, float]
    learner: Literal["auto", "mars", "mindreader"]
    per_file: int
    layer: Literal[1, 2]
    keep: int | Literal["auto"]
    within: float
    among: Hits | Iterable[Item] | Path
    explain: bool
    under: Paths
    kind: Literal["picture", "video"]
    after: Date
    before: Date
    bbox: Sequence[float]
    layout: Item
    grid: Sequence[Sequence[str | None]] | str
    shares: Mapping[str, float]
    shares_like: Item
    save: str
    replace: bool
    resume: str
    new: bool
    sheet: Path


def plain(value: object) -> object:
    """The value in JSON's types."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, os.PathLike | bytes):
        return os.fsdecode(value)
    if isinstance(value, datetime.datetime):
        return value.strftime("%Y-%m-%d %H:%M:%S")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Hit):
        return value.item
    if isinstance(value, Mapping):
        return {plain(key): plain(child) for key, child in value.items()}
    if isinstance(value, Iterable):
        return [plain(child) for child in value]
    raise TypeError(f"an option cannot be a {type(value).__name__}")


def plain_marks(marks: object) -> list[object]:
    converted = plain(marks)
    if isinstance(converted, dict):
        return [{"item": item, "relevance": grade} for item, grade in converted.items()]
    if converted is None:
        return []
    return converted if isinstance(converted, list) else [converted]


def search_arguments(examples: Iterable[Items], options: SearchOptions) -> dict[str, object]:
    arguments = {name: plain(value) for name, value in options.items()}
    arguments["examples"] = [item for given in examples for item in plain_marks(given)]
    for marks in ("like", "unlike"):
        arguments[marks] = plain_marks(options.get(marks))
    if isinstance(among := options.get("among"), Hits) and among.survivors is not None:
        arguments["among"] = among.survivors
    return arguments
