from __future__ import annotations

import pathlib
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from quadrat import _core
from quadrat._options import (
    FilterOptions,
    IndexOptions,
    Item,
    Items,
    LabelOptions,
    Marks,
    Path,
    Paths,
    SearchOptions,
    TrainOptions,
    plain_options,
    search_arguments,
)
from quadrat._pixels import temporary_files
from quadrat._results import Hits, Result, warn_of
from quadrat._vectors import Vectors

if TYPE_CHECKING:
    from typing_extensions import Unpack

Progress = Callable[[str, float, float], object]


class Collection:
    """Indexed pictures and videos. Keyword arguments mirror the command line's flags.

    A wrong argument raises ValueError, and any other failure quadrat.Error. Calls release the GIL,
    stop at Ctrl-C, and may come from several threads at once.
    """

    def __init__(self, folder: Path | None = None, threads: int = 0) -> None:
        """With no folder, opens the command line's default collection. 0 threads is all cores."""
        self._native = _core.Collection("" if folder is None else folder, threads)

    def __repr__(self) -> str:
        return f"quadrat.Collection({str(self.folder)!r})"

    @property
    def folder(self) -> pathlib.Path:
        return self._native.folder()

    def index(
        self,
        paths: Paths = (),
        *,
        progress: Progress | None = None,
        **options: Unpack[IndexOptions],
    ) -> Result:
        """Adds or updates files. `progress(stage, done, total)` is called as it goes."""
        return self._call("index", {"paths": paths, **options}, progress)

    def search(self, *examples: Marks, **options: Unpack[SearchOptions]) -> Hits:
        """An example or mark is an item, a hit, a NumPy array or a Pillow image."""
        with temporary_files() as file_for:
            arguments = search_arguments(examples, options, file_for)
            return Hits(self._call("search", arguments), self.folder)

    def vectors(self, *, tiles: bool = False, **options: Unpack[FilterOptions]) -> Vectors:
        """A copy of the vectors of all pictures and key frames, or of their tiles."""
        arguments = plain_options(options)
        items, values, blocks, messages = self._native.vectors(tiles, arguments)
        warn_of(Result(warnings=messages))
        return Vectors(items, values, blocks)

    def searches(self, *, delete: str | None = None, yes: bool = False) -> Result:
        """Lists the saved searches. Deleting one that has several marks needs `yes`."""
        return self._call("searches", {"delete": delete, "yes": yes})

    def shots(
        self, video: Path, *, storyboard: Path | None = None, progress: Progress | None = None
    ) -> Result:
        """The shots and key frames of any video, indexed or not."""
        return self._call("shots", {"video": video, "storyboard": storyboard}, progress)

    def export(
        self,
        item: Item,
        out: Path,
        *,
        max_side: int | None = None,
        progress: Progress | None = None,
    ) -> Result:
        """Writes an item as a still or a clip, as the extension of `out` says."""
        return self._call("export", {"item": item, "out": out, "max_side": max_side}, progress)

    def duplicates(
        self,
        folders: Paths = (),
        *,
        sheet: Path | None = None,
        progress: Progress | None = None,
        **options: Unpack[FilterOptions],
    ) -> Result:
        """Finds copies. Each group is a file to keep, followed by those that it makes spare."""
        return self._call("duplicates", {"folders": folders, "sheet": sheet, **options}, progress)

    def groups(
        self,
        folders: Paths = (),
        *,
        k: int | None = None,
        sheet: Path | None = None,
        open: int | None = None,
        as_: str | None = None,
        progress: Progress | None = None,
        **options: Unpack[FilterOptions],
    ) -> Result:
        """Divides the pictures into groups of like ones. `open` picks one, and `as_` names it."""
        own = {"folders": folders, "k": k, "sheet": sheet, "open": open, "as": as_}
        return self._call("groups", {**own, **options}, progress)

    def train(self, *, progress: Progress | None = None, **options: Unpack[TrainOptions]) -> Result:
        """Teaches a tile labeller from masks, polygons or marks.

        With `folders`, `pictures` or `text`, teaches a sorter of whole pictures instead.
        """
        return self._call("train", options, progress)

    def label(
        self,
        items: Items = (),
        *,
        progress: Progress | None = None,
        **options: Unpack[LabelOptions],
    ) -> Result:
        """Gives each picture or tile its class; with no items, throughout the collection."""
        return self._call("label", {"items": items, **options}, progress)

    def mark(
        self,
        items: Items = (),
        as_: str | None = None,
        *,
        class_id: int | None = None,
        remove: bool = False,
        if_marked: bool = False,
    ) -> Result:
        """Says which class some tiles show, to train from; with no items, lists the marks."""
        change = {"as": as_, "class_id": class_id, "remove": remove, "if_marked": if_marked}
        return self._call("mark", {"items": items, **change})

    def classes(
        self,
        *,
        add: str | None = None,
        colour: str | None = None,
        rename: str | None = None,
        to: str | None = None,
        delete: str | None = None,
        undelete: str | None = None,
        yes: bool = False,
    ) -> Result:
        """Lists the classes, after any change. Deleting one that has marks needs `yes`."""
        changes = {"add": add, "colour": colour, "rename": rename, "to": to, "delete": delete}
        return self._call("classes", {**changes, "undelete": undelete, "yes": yes})

    def suggest(
        self,
        items: Items = (),
        *,
        k: int | None = None,
        sheet: Path | None = None,
        progress: Progress | None = None,
    ) -> Result:
        """The tiles that the labeller is least sure of."""
        return self._call("suggest", {"items": items, "k": k, "sheet": sheet}, progress)

    def labellers(
        self,
        *,
        use: str | None = None,
        import_: Path | None = None,
        export: Path | None = None,
        name: str | None = None,
        delete: str | None = None,
        compare: Sequence[str] = (),
        yes: bool = False,
    ) -> Result:
        """Lists the labellers, after any change. `compare` scores some on the same marks."""
        changes = {"use": use, "import": import_, "export": export, "name": name, "delete": delete}
        return self._call("labellers", {**changes, "compare": compare, "yes": yes})

    def list(
        self,
        items: Items = (),
        *,
        order: Literal["newest", "oldest", "path"] | None = None,
        offset: int | None = None,
        limit: int | None = None,
        **options: Unpack[FilterOptions],
    ) -> Result:
        """A page of the collection's files, and their total."""
        page = {"items": items, "order": order, "offset": offset, "limit": limit}
        return self._call("list", {**page, **options})

    def models(
        self,
        *,
        use: str | None = None,
        timed: bool = False,
        decline: bool = False,
        progress: Progress | None = None,
    ) -> Result:
        """Lists the recommended neural models. `use` indexes again with one, or with "none"."""
        return self._call("models", {"use": use, "timed": timed, "decline": decline}, progress)

    def info(self) -> Result:
        return self._call("info", {})

    def forget(self, paths: Paths, *, only_root: bool = False, yes: bool = False) -> Result:
        """Erases what the collection holds about the files. They stay on disk."""
        return self._call("forget", {"paths": paths, "only_root": only_root, "yes": yes})

    def check(self, *, progress: Progress | None = None) -> Result:
        """Verifies the collection, and repairs what can be."""
        return self._call("check", {}, progress)

    def backup(self, file: Path, *, yes: bool = False) -> Result:
        """Writes the marks, classes and saved searches to a JSON file.

        Replacing a backup that holds marks which the collection lacks needs `yes`.
        """
        return self._call("backup", {"file": file, "yes": yes})

    def restore(self, file: Path) -> Result:
        """Adds the marks, classes and saved searches of a backup."""
        return self._call("restore", {"file": file})

    def merge(self, sources: Paths, *, progress: Progress | None = None) -> Result:
        """Adds the collections in these folders to this one."""
        return self._call("merge", {"sources": sources}, progress)

    def run(self, command: str, /, *, progress: Progress | None = None, **options: Any) -> Result:
        """Runs any of the command line's commands."""
        return self._call(command, options, progress)

    def _call(
        self, command: str, options: Mapping[str, object], progress: Progress | None = None
    ) -> Result:
        arguments = plain_options(options)
        return warn_of(self._native.call(command, arguments, progress, Result), stacklevel=4)
