"""Keyword arguments: their types, and their plain form for the native module."""

import datetime
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypedDict

from quadrat._pixels import FileFor, Pixels, is_pixels, refuse_pixels
from quadrat._results import Hit, Hits

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Item = Path | Hit
Items = Item | Iterable[Item]
Example = Item | Pixels
Marks = Example | Iterable[Example] | Mapping[str, float]  # one, several, or each with a relevance
Date = str | datetime.date


class IndexOptions(TypedDict, total=False):
    exclude: str | Iterable[str]
    unexclude: str | Iterable[str]
    shard: str
    tiles: bool
    tile_size: int
    landmarks: bool
    bands: Sequence[int] | Literal["auto"]
    range: Sequence[float] | Literal["auto"]
    model: Path
    words: bool
    yes: bool


class FilterOptions(TypedDict, total=False):
    under: Paths
    name: str
    kind: Literal["picture", "video"]
    after: Date
    before: Date
    bbox: Sequence[float]
    class_: str | Iterable[str]
    confidence: float


class SearchOptions(FilterOptions, total=False):
    like: Marks
    unlike: Marks
    text: str | Iterable[str]
    not_text: str | Iterable[str]
    k: int
    same: bool
    yes: bool
    tiles: bool
    weight: Mapping[str, float]
    learner: Literal["auto", "mars", "mindreader"]
    plain: bool
    per_file: int
    layer: Literal[1, 2]
    keep: int | Literal["auto"]
    within: float
    among: Hits | Iterable[Item] | Path
    explain: bool
    layout: Item
    grid: str | Sequence[Sequence[str | None]]
    shares: Mapping[str, float]
    shares_like: Item
    encoding: str
    save: str
    replace: bool
    resume: str
    recall: str
    new: bool
    with_liked: bool
    sheet: Path


class TrainOptions(TypedDict, total=False):
    images: Paths
    masks: Path
    classes: Path
    encoding: str
    polygons: Path
    field: str
    marks: bool
    tile_size: int
    name: str
    folders: Paths
    pictures: bool
    text: Iterable[str]


class LabelOptions(TypedDict, total=False):
    out: Path
    no_context: bool
    greedy: bool
    probabilities: bool
    labeller: str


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


def plain_options(options: Mapping[str, object]) -> dict[str, object]:
    """A name that Python reserves, such as `class`, is typed with a trailing underscore."""
    return {name.removesuffix("_"): plain(value) for name, value in options.items()}


def plain_marks(marks: object, file_for: FileFor) -> list[object]:
    if marks is None:
        return []
    if isinstance(marks, str):
        return [marks]
    if isinstance(marks, numbers.Number):
        raise ValueError(f"{marks} is not an example; for that many hits, write k={marks}")
    if is_pixels(marks):
        return [plain(file_for(marks))]
    if isinstance(marks, bytes | Hit) or not isinstance(marks, Iterable):
        return [plain(marks)]
    if isinstance(marks, Mapping):
        return [{"item": plain(item), "relevance": plain(grade)} for item, grade in marks.items()]
    return [mark for child in marks for mark in plain_marks(child, file_for)]


def search_arguments(
    examples: Iterable[Marks], options: SearchOptions, file_for: FileFor = refuse_pixels
) -> dict[str, object]:
    arguments: dict[str, object] = {**options, "examples": examples}
    for form in ("csv", "geojson"):
        if arguments.get(form):
            raise ValueError(f"{form}: call to_{form}() on the hits instead")
    for marks in ("examples", "like", "unlike"):
        arguments[marks] = plain_marks(arguments.get(marks), file_for)
    if isinstance(among := options.get("among"), Hits) and among.survivors is not None:
        arguments["among"] = among.survivors
    return plain_options(arguments)
