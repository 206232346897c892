from __future__ import annotations

import pathlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from quadrat import _core
from quadrat._options import (
    IndexOptions,
    Items,
    Path,
    Paths,
    SearchOptions,
    plain,
    search_arguments,
)
from quadrat._results import Hits, Result, warn_of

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
        return Hits(self._call("search", search_arguments(examples, options)))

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
        return warn_of(Result(self._native.call(command, arguments, progress)), stacklevel=4)
