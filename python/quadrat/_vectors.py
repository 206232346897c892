from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    import pandas


class Vectors:
    """Items and their vectors. NumPy takes it for the array `values`.

    Row i of `values` describes `items[i]`, and `features` gives each feature's columns. A search
    with one example measures sqrt(sum(weights * (x - y) ** 2)).
    """

    def __init__(
        self, items: list[str], values: NDArray[np.float32], blocks: list[dict[str, Any]]
    ) -> None:
        self.items = items
        self.values = values
        self.weights = np.empty(values.shape[1], np.float32)
        self.features: dict[str, slice] = {}
        start = 0
        for block in blocks:
            columns = self.features[block["name"]] = slice(start, start + block["size"])
            self.weights[columns] = block["weight"]
            start = columns.stop

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<quadrat.Vectors: {len(self):,} × {len(self.weights)}; {', '.join(self.features)}>"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.values.astype(dtype or self.values.dtype, copy=bool(copy))

    def to_pandas(self) -> pandas.DataFrame:
        """A table indexed by item, in which `table["colour"]` is that feature's columns."""
        import pandas

        columns = [
            (name, i) for name, run in self.features.items() for i in range(run.stop - run.start)
        ]
        return pandas.DataFrame(
            self.values,
            index=pandas.Index(self.items, name="item"),
            columns=pandas.MultiIndex.from_tuples(columns, names=["feature", "dimension"]),
        )
