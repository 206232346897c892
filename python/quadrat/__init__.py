"""Search pictures, videos and aerial imagery by what they show."""

from quadrat import _core
from quadrat._collection import Collection
from quadrat._core import Error, LayerStats, SearchStats
from quadrat._results import CollectionWarning, Hit, Hits, Result
from quadrat._vector_index import VectorIndex
from quadrat._vectors import Vectors

__version__ = _core.version
__all__ = [
    "Collection",
    "CollectionWarning",
    "Error",
    "Hit",
    "Hits",
    "LayerStats",
    "Result",
    "SearchStats",
    "VectorIndex",
    "Vectors",
]
