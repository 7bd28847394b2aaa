"""Columns of text as cells. Only what can be read in no other way becomes a number or a date here."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from geda.progress import Progress
from geda.tables import words
from geda.tables.cells import BLANK, DAY, FLOAT, MOMENT, STRING, Cells
from geda.tables.text import fold

Texts = Any  # an Arrow array of strings

_PLAIN = r"^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][-+]\d\d?)?$"
_NUMBER_LIKE = r"^\W*\d[\d.,' ]*\W*$"
_THOUSANDS = r"^-?[1-9]\d{0,2}\.\d{3}$"
_ISO = r"^[12]\d{3}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?$"
_SAMPLE = 5_000
_HEADER_ROWS = 20


def typed_cells(
    column: Callable[[int], Texts], height: int, width: int, point_is_sure: bool, progress: Progress
) -> Cells:
    """Without `point_is_sure`, 1.234 stays text unless another cell shows that the point is decimal."""
    types, values = np.zeros((height, width), np.uint8, "F"), np.zeros((height, width), order="F")

    def fill(at: int) -> NDArray[np.object_]:
        progress.check()
        own = _column(column(at), point_is_sure)
        types[:, at], values[:, at] = own.types, own.values
        return own.pool

    with ThreadPoolExecutor(
        min(4, os.cpu_count() or 1) if height > _SAMPLE else 1
    ) as threads:  # Arrow lets go of the interpreter
        pools = list(threads.map(fill, range(width)))
    # Moving a column's places costs a pass over it, which the one with the most texts is spared.
    order, start = sorted(range(width), key=lambda at: -len(pools[at])), 0
    for at in order:
        if start and len(pools[at]):
            np.add(values[:, at], start, out=values[:, at], where=types[:, at] == STRING)
        start += len(pools[at])
    return Cells(types, values, np.concatenate([np.empty(0, object), *(pools[at] for at in order)]))


def _column(texts: Texts, point_is_sure: bool) -> Cells:
    names = (fold(text) for text in texts[:_HEADER_ROWS].to_pylist())
    is_versions = any(len(name) < 30 and words.VERSION.search(name) for name in names)  # 1.10 is not 1.1
    if len(pc.unique(texts[:_SAMPLE])) > 0.8 * _SAMPLE:
        return _typed(texts, point_is_sure and not is_versions, is_versions)
    coded = _coded(texts)
    rows: NDArray[np.int32] = coded.indices.to_numpy()
    return _typed(coded.dictionary, point_is_sure and not is_versions, is_versions)[rows]


def _typed(texts: Texts, point_is_sure: bool, is_versions: bool) -> Cells:
    if pc.any(pc.starts_with(texts, " ")).as_py():
        texts = pc.ascii_ltrim(texts, " ")
    is_text = np.asarray(pc.binary_length(texts)) > 0
    types, values = np.where(is_text, np.uint8(STRING), np.uint8(BLANK)), np.zeros(len(texts))
    plain = _numbers(texts, is_text, point_is_sure, is_versions)
    if plain.any():
        types[plain], values[plain] = FLOAT, np.asarray(texts.filter(plain).cast(pa.float64()))
    elif _matching(texts[:_SAMPLE], _ISO).any():
        dated = _matching(texts, _ISO)
        with suppress(pa.ArrowInvalid):  # such as the 30th of February
            moments = texts.filter(dated)
            values[dated] = np.asarray(moments.cast(pa.timestamp("us")).cast(pa.int64()))
            types[dated] = np.where(np.asarray(pc.binary_length(moments)) > 10, MOMENT, DAY)
    is_text = types == STRING
    texts = texts if is_text.all() else texts.filter(is_text)
    if len(texts) > _SAMPLE and _ascend(texts):
        values[is_text] = np.arange(len(texts))
        return Cells(types, values, texts.to_numpy(zero_copy_only=False))
    coded = _coded(texts)
    values[is_text] = coded.indices.to_numpy()
    return Cells(types, values, coded.dictionary.to_numpy(zero_copy_only=False))


def _numbers(
    texts: Texts, filled: NDArray[np.bool_], point_is_sure: bool, is_versions: bool
) -> NDArray[np.bool_]:
    """The plain ones, unless the column casts doubt on them: 0012, or 1.234 beside 9,5."""
    if len(texts) > _SAMPLE and not _matching(texts[len(texts) // 2 :][:_SAMPLE], _PLAIN).any():
        return np.zeros(len(texts), bool)
    plain = _matching(texts, _PLAIN)
    others = filled & ~plain
    if others.sum() > max(5, len(texts) // 2) or _matching(texts.filter(others), _NUMBER_LIKE).any():
        return np.zeros(len(texts), bool)
    if not point_is_sure:
        pointed = plain & _matching(texts, r"\.")
        if is_versions or _matching(texts.filter(pointed), _THOUSANDS).all():
            return plain & ~pointed
    return plain


def _ascend(texts: Texts) -> bool:
    """Under their header, as ids do. That shows them all different far quicker than hashing does."""
    head, body = texts[:_HEADER_ROWS], texts[_HEADER_ROWS:]
    return bool(
        pc.all(pc.less(body[:-1], body[1:])).as_py()
        and len(pc.unique(head)) == len(head)
        and not any(body[0].as_py() <= text <= body[-1].as_py() for text in head.to_pylist())
    )


def _matching(texts: Texts, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts, pattern), bool)


def _coded(texts: Texts) -> Any:
    coded = texts.dictionary_encode()
    return coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
