"""Tables that stand one above another: where each one's header is, and where its rows end."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from geda.sheets import Box, Region
from geda.tables import words
from geda.tables.grid import DATE, EMPTY, NUMBER, TEXT, YEAR, Grid, Indexes, Mask, Sorts, trimmed
from geda.tables.headers import Strip, can_head, header_around, metadata_rows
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
        body, end = _body(strip, header, start, floor)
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
    body = body[~_repeats(strip, header, header.stop, len(strip))]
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
        if filled[0] == widest:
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


def _header(strip: Strip, anchor: int, floor: int) -> range:
    if _starts_pairs(strip, anchor):
        return range(anchor, anchor)
    if can_head(strip, anchor):
        return header_around(strip, anchor, floor)
    # The first full row is data. A header with gaps may stand above it, or above its section's heading.
    values = strip.sorts[anchor] >= YEAR
    values[: int(np.argmax(strip.sorts[anchor] != EMPTY)) + 1] = False
    for at in range(anchor - 1, max(floor, anchor - 4) - 1, -1):
        if strip.sorts[at, values].any():
            return header_around(strip, at, floor) if can_head(strip, at) else range(anchor, anchor)
    start = anchor - (anchor > floor and not strip.gaps[anchor] and _has_headings(strip, anchor))
    return range(start, start)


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


def _body(strip: Strip, header: range, start: int, floor: int) -> tuple[Indexes, int]:
    """The positions of a table's rows, and where the search for the next table goes on."""
    if start >= len(strip):
        return np.arange(0), start
    usual, size = strip.usual(start), 256
    while True:  # in growing steps, so that a sheet of many small tables takes linear time
        stop = min(len(strip), start + size)
        repeats = _repeats(strip, header, start, stop)
        end, dropped = _next_table(strip, header, range(start, stop), usual, repeats, floor)
        if end < stop or stop == len(strip):
            break
        size *= 16
    body = start + np.flatnonzero(~dropped[: end - start])
    body = body[: _without_notes(strip, body, usual)]
    return body, int(body[-1]) + 1 if len(body) else end


def _repeats(strip: Strip, header: range, start: int, stop: int) -> Mask:
    """Rows that say again what a header row says."""
    repeats = np.zeros(stop - start, bool)
    for at in header:
        columns = np.flatnonzero(strip.sorts[at])
        if len(columns) < min(2, strip.box.width):
            continue
        names, rows = [fold(text) for text in strip.texts(at)], strip.rows[start:stop]
        probes = columns[:2] + strip.box.left, columns[len(columns) // 2 :][:1] + strip.box.left
        alike = np.zeros(stop - start, bool)
        for column in {int(probes[0][-1]), int(probes[1][0])}:
            maybe = np.flatnonzero(strip.sorts[start:stop, column - strip.box.left] == strip.sorts[at, column - strip.box.left])
            alike[maybe] |= strip.grid.cells[rows[maybe], column] == strip.grid.cells[strip.rows[at], column]
        for other in np.flatnonzero(alike & (strip.filled[start:stop] * 2 >= len(columns)))[:50_000]:
            texts = strip.texts(start + other)
            repeats[other] |= all(not text or fold(text) == name for text, name in zip(texts, names, strict=True)) and (
                strip.filled[start + other] >= min(2, strip.box.width)
            )
    return repeats


def _next_table(strip: Strip, header: range, span: range, usual: Sorts, repeats: Mask, floor: int) -> tuple[int, Mask]:
    """Where another table begins, and the rows before it that only repeat the top of a printed page."""
    start, part = span.start, strip.sorts[span.start : span.stop]
    filled, gaps = strip.filled[start : span.stop], strip.gaps[start : span.stop]
    has_data = (part[:, usual >= YEAR] >= YEAR).any(axis=1) if (usual >= YEAR).any() else filled > 1
    typical = float(np.median(filled[has_data][:_LOOK_AHEAD])) if has_data.any() else 0
    no_numbers = ~(part >= NUMBER).any(axis=1)
    over_values = (part[:, usual >= YEAR] == TEXT).any(axis=1) | (part[:, usual == NUMBER] >= YEAR).any(axis=1)
    out_of_place = (part[:, usual <= TEXT] >= DATE).any(axis=1)
    after_break = (gaps > 0) | np.r_[False, filled[:-1] == 1]
    suspects = repeats | ((filled > 1) & no_numbers & (over_values | after_break))
    suspects |= (gaps > 0) & (filled == 2) & (typical > 2)
    suspects |= after_break & out_of_place & (filled > 1)
    suspects &= np.cumsum(has_data & ~repeats) - (has_data & ~repeats) > 0
    titles = {_page_title(strip, at) for at in range(max(floor, header.start - 10), header.start)}
    dropped = repeats.copy()
    for index in np.flatnonzero(suspects).tolist():
        at = first = start + index
        while first > start and not has_data[first - 1 - start] and not repeats[first - 1 - start] and at - first < 10:
            if strip.filled[first - 1] > 1 and strip.filled[first - 1] * 2 > typical:
                break
            first -= 1
        if not repeats[index]:
            if _begins_table(strip, at, usual, first < at):
                return first, dropped
        elif all(_page_title(strip, line) in titles | {""} for line in range(first, at)):
            dropped[first - start : index] = True
        elif strip.gaps[first : at + 1].any() or titles:
            return first, dropped
    return span.stop, dropped


def _page_title(strip: Strip, at: int) -> str:
    return words.PAGE.sub("", fold(strip.line(at))).strip()


def _begins_table(strip: Strip, at: int, usual: Sorts, captioned: bool) -> bool:
    row, apart = strip.sorts[at], bool(strip.gaps[at]) or captioned
    texts = strip.texts(at)
    if (row >= NUMBER).any() or ((row == DATE) & (usual == DATE)).any():
        return _begins_other_data(strip, at, usual, texts)
    if at + 1 == len(strip) or not can_head(strip, at):
        return False
    names = [text for text, sort, kind in zip(texts, row, usual, strict=True) if kind >= YEAR and sort not in (EMPTY, kind)]
    if (row == YEAR).any():
        return apart and (row == YEAR).sum() > 1 and len(set(names)) > 1
    names = [name for name in names if fold(name) not in words.FILLERS]
    below = strip.usual(at + 1)
    if names and len(set(names)) == len(names) and not all(name.islower() for name in names[: 1 + len(names) // 2 * 9]) | (len(names) > 1):
        return apart and bool((below >= YEAR).any() or strip.gaps[at])
    if len(names) > 1 and len(set(names)) > 1:
        return apart or (len(set(names)) == (usual >= YEAR).sum() and (below >= YEAR).any())
    if not apart:
        return False
    if ((row == TEXT) & (usual <= TEXT) & (below >= YEAR) & (strip.sorts[at + 1] >= YEAR)).any():
        return True
    # Two tables of text alone: another width, or a caption after a gap, is all that tells them apart.
    other_columns = ((row != EMPTY) != (usual != EMPTY)).any() and ((row != EMPTY) == (below != EMPTY)).all()
    set_off = strip.gaps[at] > 1 or (captioned and strip.gaps[at - 1] > 0)
    return not (usual >= YEAR).any() and bool((other_columns and strip.gaps[at]) or set_off)


def _begins_other_data(strip: Strip, at: int, usual: Sorts, texts: list[str]) -> bool:
    """Figures under a table that are not its rows, such as a tax rate beside its label."""
    row = strip.sorts[at]
    label = fold(next(text for text in texts if text))
    if words.TOTAL.search(label) or words.RESULT.fullmatch(label):
        return False
    if ((row >= DATE) & (usual == TEXT)).sum() * 2 > (row >= YEAR).sum():
        return True
    band = strip.filled[at : at + _LOOK_AHEAD]
    band = band[: 1 + int(np.argmax(np.r_[strip.gaps[at + 1 : at + len(band)], 1] > 0))]
    after_total = words.TOTAL.search(fold(strip.line(at - 1))) is not None
    narrow = band.max() == 2 and (usual != EMPTY).sum() >= (3 if after_total or label.endswith(":") else 5)
    return bool(narrow and strip.gaps[at] and row[np.flatnonzero(row)[0]] == TEXT)


def _without_notes(strip: Strip, body: Indexes, usual: Sorts) -> int:
    """How many of these rows are left once the notes at the foot are taken off."""
    tail = body[-200:]
    values = usual >= YEAR
    values[0] &= values.sum() == 1  # "2024" or a time stamp alone in the first column may be a note too
    width = int((usual != EMPTY).sum())
    is_data = strip.filled[tail] * 2 > max(width, 2) if width > 1 else strip.gaps[tail] == 0
    is_data |= (strip.sorts[tail][:, values] >= YEAR).any(axis=1)
    if values.any():
        is_data &= (strip.sorts[tail][:, usual >= YEAR] > TEXT).any(axis=1) | (strip.filled[tail] >= width - values.sum()) & (strip.filled[tail] > 1)
    if not is_data.any():
        return len(body)
    last = int(np.flatnonzero(is_data)[-1])
    closed = words.TOTAL.match(fold(strip.line(tail[last]))) is not None
    for index in range(last + 1, len(tail)):
        at = tail[index]
        line, first = fold(strip.line(at)), int(np.argmax(strip.sorts[at] != EMPTY))
        longest = max(len(strip.texts(other)[first]) for other in tail[max(0, last - 20) : last + 1])
        unlike = strip.sorts[at, first] != usual[first] or len(strip.texts(at)[first]) > max(30, 2 * longest)
        if strip.gaps[at] or closed or unlike or words.NOTE.match(line) or (width > 3 and strip.filled[at] == 1):
            return len(body) - len(tail) + index
    return len(body)


def _block(strip: Strip, header: range, start: int, body: Indexes) -> Block:
    used = strip.sorts[body[0] : body[-1] + 1].any(axis=0) | strip.sorts[header.start : header.stop].any(axis=0)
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
