"""Tables that stand one above another, each as its header and its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from geda.sheets import Box, Region
from geda.tables import words
from geda.tables.extent import body_rows, repeated_headers
from geda.tables.grid import DATE, EMPTY, NUMBER, TEXT, YEAR, Grid, Indexes, Sorts, trimmed
from geda.tables.headers import Strip, can_head, header_around, metadata_rows, names_labels
from geda.tables.text import fold

_LOOK_AHEAD = 30


@dataclass(frozen=True, eq=False)
class Block:
    box: Box
    header: list[int]  # the sheet rows that name the columns
    header_rows: int  # from the top of the box to the last row before the body
    rows: Indexes  # the body, without empty rows and repeated headers
    name: str = ""
    totals_rows: int = 0
    pairs: bool = False  # labels beside their values
    notes: Sequence[str] = ()


def found_blocks(grid: Grid, sorts: Sorts, box: Box) -> Iterator[Block]:
    strip, floor = Strip(grid, sorts, box), 0
    while floor < len(strip):
        anchor = _first_wide_row(strip, floor)
        if anchor is None:
            yield from _list(strip, floor)
            return
        header = _header(strip, anchor, floor)
        yield from _pairs_above(strip, floor, header.start)
        start = header.stop + (metadata_rows(strip, header[-1]) if header else 0)
        body, end = body_rows(strip, header, start, floor)
        if len(body):
            yield _block(strip, header, start, body)
        floor = max(end, anchor + 1)


def marked_block(grid: Grid, region: Region) -> Block | None:
    """An Excel Table or the user's own range: all of it is one table."""
    box = trimmed(grid.sorts, region.box)
    if box is None:
        return None
    if region.header_rows is None:
        strip = Strip(grid, grid.sorts, box)
        header = _header(strip, _first_wide_row(strip, 0) or 0, 0)
    else:
        # Whole columns start where their cells do.
        box = box._replace(top=box.top if region.box.bottom >= len(grid.sorts) else region.box.top)
        strip = Strip(grid, grid.sorts, box)
        header = range(int(np.searchsorted(strip.rows, box.top + region.header_rows)))
    body = np.arange(header.stop, len(strip))
    body = body[~repeated_headers(strip, header, header.stop, len(strip))]
    if not len(body):
        return None
    rows, names = strip.rows[body], strip.rows[header.start : header.stop].tolist()
    top = names[0] if names else int(rows[0])
    totals = int((rows > region.box.bottom - region.totals_rows).sum())
    return Block(box._replace(top=top), names, names[-1] - top + 1 if names else 0, rows, region.name, totals)


def _first_wide_row(strip: Strip, floor: int) -> int | None:
    """The first row that is about as full as those under it, and so is no title."""
    for at in (floor + np.flatnonzero(strip.filled[floor : floor + 1000] > 1)).tolist():
        filled = strip.filled[at : at + _LOOK_AHEAD]
        gaps = np.flatnonzero(strip.gaps[at + 2 : at + _LOOK_AHEAD])
        widest = filled[: gaps[0] + 2].max() if len(gaps) else filled.max()
        if _describes_series(strip, at):
            continue
        if filled[0] == widest or (at + 2 < len(strip) and names_labels(strip, at + 1)):
            return int(at)
        if any(text.endswith(":") for text in strip.texts(at)):
            continue
        next_is_wider_header = filled[1] > filled[0] and (strip.sorts[at + 1] <= TEXT).all()
        if strip.gaps[at + 1] and next_is_wider_header:
            continue
        under = strip.sorts[at + 1 : at + 4]
        heads_its_like = (filled[1:4] == filled[0]).all() and (under >= NUMBER).any(axis=1).all()
        if filled[0] >= 0.6 * widest or (heads_its_like and can_head(strip, at)):
            return int(at)
    return None


def _describes_series(strip: Strip, at: int) -> bool:
    """Lines such as "Unit | tonnes" over a table that has its years across the columns."""
    filled = strip.filled[at : at + 12]
    wide = at + int(np.argmax(filled > 2))
    if wide == at or (strip.sorts[at:wide] >= NUMBER).any() or (strip.sorts[at:wide] == YEAR).sum() > 1:
        return False
    return bool((strip.sorts[wide] == YEAR).sum() > 1) and not (strip.sorts[wide] >= NUMBER).any()


def _header(strip: Strip, anchor: int, floor: int) -> range:
    if _starts_pairs(strip, anchor):
        return range(anchor, anchor)
    if can_head(strip, anchor):
        return header_around(strip, anchor, floor)
    while anchor > floor and _is_sparser_row(strip, anchor - 1):
        anchor -= 1
    # The first full row is data. A header with gaps may stand above it, or above its section's heading.
    values = strip.sorts[anchor] >= YEAR
    values[: int(np.argmax(strip.sorts[anchor] != EMPTY)) + 1] = False
    for at in range(anchor - 1, max(floor, anchor - 4) - 1, -1):
        if strip.sorts[at, values].any():
            return header_around(strip, at, floor) if can_head(strip, at) else range(anchor, anchor)
    start = anchor - (anchor > floor and not strip.gaps[anchor] and _has_headings(strip, anchor))
    return range(start, start)


def _is_sparser_row(strip: Strip, at: int) -> bool:
    """Whether the line above a table's first full row is a row too, with some of its cells empty."""
    row, usual = strip.sorts[at], strip.usual(at + 1)
    figures = (row >= NUMBER) & (usual == NUMBER)
    misplaced = ((row == TEXT) & (usual >= YEAR)) | ((row >= DATE) & (usual <= TEXT))
    labelled = bool(row[np.argmax(usual != EMPTY)]) and strip.filled[at] > 1
    return (
        not strip.gaps[at + 1]
        and labelled
        and figures.any()
        and not misplaced.any()
        and not can_head(strip, at)
    )


def _has_headings(strip: Strip, anchor: int) -> bool:
    """Whether the line above a table without a header is the first of several section headings."""
    filled = strip.filled[anchor : anchor + _LOOK_AHEAD]
    return strip.filled[anchor - 1] == 1 and bool(((filled[:-1] == 1) & (filled[1:] > 1)).any())


def _starts_pairs(strip: Strip, at: int) -> bool:
    """A label beside a value that happens to be text is no header."""
    end = at + 1
    while end < min(len(strip), at + _LOOK_AHEAD) and not strip.gaps[end]:
        end += 1
    if strip.filled[at:end].max() != 2 or strip.filled[at] != 2:
        return False
    label, value = np.flatnonzero(strip.sorts[at])
    if all(strip.texts(row)[label].endswith(":") for row in range(at, min(end, at + 2))):
        return True
    under = strip.sorts[at + 1 : end]
    mixed = {DATE, NUMBER} <= set(under[:, value].tolist()) and (under[:, label] == TEXT).all()
    return bool(mixed) and not words.VALUE.search(fold(strip.texts(at)[value]))


def _block(strip: Strip, header: range, start: int, body: Indexes) -> Block:
    used = strip.sorts[body[0] : body[-1] + 1].any(axis=0) | strip.sorts[header.start : header.stop].any(
        axis=0
    )
    left, right = (np.flatnonzero(used)[[0, -1]] + strip.box.left).tolist()
    rows, names = strip.rows[body], strip.rows[header.start : header.stop].tolist()
    top = names[0] if names else int(rows[0])
    depth = int(strip.rows[start - 1]) - top + 1 if names else 0
    pairs = not names and used.sum() == 2 and bool((strip.sorts[body, left - strip.box.left] == TEXT).all())
    return Block(Box(top, left, int(rows[-1]), right), names, depth, rows, pairs=pairs)


def _pairs_above(strip: Strip, floor: int, end: int) -> Iterator[Block]:
    """Figures beside their labels, among the titles of a wider table."""
    above = np.arange(floor, end)
    above = above[(strip.filled[above] == 2) & (strip.sorts[above] >= NUMBER).any(axis=1)]
    if len(above) > 1:
        block = _block(strip, range(0), 0, above)
        if block.pairs:
            yield block


def _list(strip: Strip, floor: int) -> Iterator[Block]:
    """A table of one column. Lines of prose are none."""
    if floor or len(strip) < 2:
        return
    column = int(np.argmax(np.count_nonzero(strip.sorts, axis=0)))
    at = np.flatnonzero(strip.sorts[:, column])
    sorts = strip.sorts[at, column]
    if (sorts >= YEAR).sum() * 2 >= len(at):
        first = max(0, int(np.argmax(sorts >= YEAR)) - 1)
    else:
        first = int(np.argmax(strip.gaps[np.r_[at[1:], at[-1]]] == 0))
        wordy = np.mean([len(strip.line(row).split()) for row in at[:_LOOK_AHEAD]]) > 6
        if len(at) - first < 3 or (strip.gaps[at[first + 1 :]] > 0).mean() > 0.25 or (wordy and len(at) < 10):
            return
    header = range(at[first], at[first] + int(sorts[first] == TEXT))
    body = at[at >= header.stop]
    if len(body) > (not header):
        yield _block(strip, header, header.stop, body)
