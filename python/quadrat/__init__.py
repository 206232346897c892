"""Search pictures, videos and aerial imagery by what they show."""

from quadrat._core import Error, LayerStats, SearchStats
from quadrat._vector_index import VectorIndex

__all__ = ["Error", "LayerStats", "SearchStats", "VectorIndex"]
