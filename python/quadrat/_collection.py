from __future__ import annotations

import pathlib
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from quadrat import _core
from quadrat._options import IndexOptions, Items, Path, Paths, SearchOptions, plain, plain_marks
from quadrat._results import CollectionWarning, Hits, Result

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

    def search(self, *examples: Items, **options: Unpack[SearchOptions]) -> Hits:
        arguments: dict[str, object] = {**options}
        arguments["examples"] = [item for given in examples for item in plain_marks(given)]
        for marks in ("like", "unlike"):
            arguments[marks] = plain_marks(options.get(marks))
        if isinstance(among := options.get("among"), Hits) and among.survivors is not None:
            arguments["among"] = among.survivors
        return Hits(self._call("search", arguments))

    def searches(self, *, delete: str | None = None) -> Result:
        """Lists the saved searches."""
        return self._call("searches", {"delete": delete})

    def info(self) -> Result:
        return self._call("info", {})

    def forget(self, paths: Paths) -> Result:
        """Erases what the collection holds about the files. They stay on disk."""
        return self._call("forget", {"paths": paths})

    def run(self, command: str, /, *, progress: Progress | None = None, **options: Any) -> Result:
        """Runs any of the command line's commands."""
        return self._call(command, options, progress)

    def _call(
        self, command: str, options: dict[str, object], progress: Progress | None = None
    ) -> Result:
        arguments = {name: plain(value) for name, value in options.items()}
        result = Result(self._native.call(command, arguments, progress))
        for message in result["warnings"]:
            warnings.warn(message, CollectionWarning, stacklevel=3)
        return result
