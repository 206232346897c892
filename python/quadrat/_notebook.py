"""Hits as pictures, for Jupyter and whatever else asks for `_repr_html_`."""

import base64
import functools
import html
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from quadrat import _core

MOST_SHOWN = 100
SIDE = 160


class Shown(Protocol):
    item: str
    distance: float
    _collection: Path | None


def as_text(text: str) -> str:
    """Safe in an element or an attribute, even if a file's name is not UTF-8."""
    return html.escape(os.fsencode(text).decode(errors="replace"))


def picture(hit: Shown, collection: _core.Collection) -> str:
    try:
        jpeg = base64.b64encode(collection.preview(hit.item)).decode()
    except (_core.Error, ValueError) as error:
        return f'<div title="{as_text(str(error))}" style="height:{SIDE}px">No picture</div>'
    style = f"width:{SIDE}px;height:{SIDE}px;object-fit:contain;margin:0"
    return f'<img src="data:image/jpeg;base64,{jpeg}" alt="" style="{style}">'


def figure(hit: Shown, content: str) -> str:
    name = as_text(hit.item.rpartition("/")[2])
    return (
        f'<figure title="{as_text(hit.item)}" style="width:{SIDE}px;margin:0">{content}'
        f'<figcaption style="font-size:12px;overflow-wrap:anywhere">{name}<br>'
        f"distance {hit.distance:.3g}</figcaption></figure>"
    )


def gallery(hits: Sequence[Shown]) -> str:
    opened = functools.cache(_core.Collection)
    figures = "".join(
        figure(hit, picture(hit, opened(hit._collection, 1)) if hit._collection else "")
        for hit in hits[:MOST_SHOWN]
    )
    if len(hits) > MOST_SHOWN:
        figures += f"<p>and {len(hits) - MOST_SHOWN:,} more</p>"
    # The classes stop MathJax from typesetting a name with dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="display:flex;flex-wrap:wrap;gap:8px">'
        f"{figures or 'No hits'}</div>"
    )
