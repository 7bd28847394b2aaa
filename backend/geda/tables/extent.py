"""Where a table's rows end: at the next table, or at the notes under it."""

import numpy as np

from geda.tables import words
from geda.tables.grid import DATE, EMPTY, FILLER, NUMBER, TEXT, YEAR, Indexes, Mask, Sorts
from geda.tables.headers import Strip, can_head
from geda.tables.text import fold

_LOOK_AHEAD = 30


def body_rows(strip: Strip, header: range, start: int, floor: int) -> tuple[Indexes, int]:
    """The positions of a table's rows, and where the search for the next table goes on."""
    if start >= len(strip):
        return np.arange(0), start
    usual, size = strip.usual(start), 256
    while True:  # in growing steps, so that a sheet of many small tables takes linear time
        stop = min(len(strip), start + size)
        repeats = repeated_headers(strip, header, start, stop)
        end, dropped = _next_table(strip, header, range(start, stop), usual, repeats, floor)
        if end < stop or stop == len(strip):
            break
        size *= 16
    body = start + np.flatnonzero(~dropped[: end - start])
    body = body[: _without_notes(strip, body, usual)]
    return body, int(body[-1]) + 1 if len(body) else end


def repeated_headers(strip: Strip, header: range, start: int, stop: int) -> Mask:
    """Rows that say again what a header row says, or the first part of it."""
    repeats, fewest = np.zeros(stop - start, bool), min(2, strip.box.width)
    cells = strip.grid.cells[:, strip.box.left :]
    for at in header:
        columns = np.flatnonzero(strip.sorts[at])
        if len(columns) < fewest:
            continue
        alike = np.zeros(stop - start, bool)
        for column in {columns[fewest - 1], columns[len(columns) // 2]}:
            top = strip.rows[at]
            same = cells[top : strip.rows[stop - 1] + 1, column].equal(0)
            alike |= same[strip.rows[start:stop] - top]
        names = [fold(text) for text in strip.texts(at)]
        alike &= strip.filled[start:stop] >= max(fewest, len(columns) / 2)
        for other in np.flatnonzero(alike).tolist():
            texts = zip(strip.texts(start + other), names, strict=True)
            repeats[other] |= all(not text or fold(text) == name for text, name in texts)
    return repeats


def _next_table(
    strip: Strip, header: range, span: range, usual: Sorts, repeats: Mask, floor: int
) -> tuple[int, Mask]:
    """Where another table begins, and the rows before it that only repeat the top of a printed page."""
    start, part = span.start, strip.sorts[span.start : span.stop]
    filled, gaps = strip.filled[start : span.stop], strip.gaps[start : span.stop]
    has_data = np.asarray((part[:, usual >= YEAR] >= YEAR).any(1) if (usual >= YEAR).any() else filled > 1)
    typical = float(np.median(filled[has_data][:_LOOK_AHEAD])) if has_data.any() else 0
    suspects = repeats | _may_begin_tables(part, filled, gaps, usual)
    suspects &= np.cumsum(has_data & ~repeats) - (has_data & ~repeats) > 0
    titles = {_page_title(strip, at) for at in range(max(floor, header.start - 10), header.start)}
    dropped = repeats.copy()
    for index in np.flatnonzero(suspects).tolist():
        at = first = start + index
        while (
            first > start
            and not has_data[first - 1 - start]
            and not repeats[first - 1 - start]
            and at - first < 10
        ):
            is_wide = strip.filled[first - 1] * 2 > max(2, typical)
            if is_wide and _page_title(strip, first - 1) not in titles:
                break
            first -= 1
        if not repeats[index]:
            if _page_title(strip, at) not in titles and _begins_table(strip, at, usual, first < at):
                return first, dropped
        elif all(_page_title(strip, line) in titles | {""} for line in range(first, at)):
            dropped[first - start : index] = True
        elif strip.gaps[first : at + 1].any() or titles:
            return first, dropped
    return span.stop, dropped


def _may_begin_tables(sorts: Sorts, filled: Indexes, gaps: Indexes, usual: Sorts) -> Mask:
    """The few rows that are worth a closer look."""
    values, captioned = usual >= YEAR, np.r_[False, filled[:-1] == 1]
    names = (sorts[:, values] == TEXT).sum(axis=1) + (sorts[:, usual == NUMBER] >= YEAR).sum(axis=1)
    misplaced = np.asarray((sorts[:, ~values] >= YEAR).any(axis=1))
    other_shape = ((sorts != EMPTY) != (usual != EMPTY)).any(axis=1) | captioned | (gaps > 1)
    wordy = ~(sorts >= NUMBER).any(axis=1)
    heads = wordy & ((names > 0) | np.r_[misplaced[1:], False] | (other_shape & ~values.any()))
    after_break = (gaps > 0) | captioned
    pair = (gaps > 0) & (filled == 2) & (np.count_nonzero(usual) > 2)
    names_all = wordy & (names >= max(2, values.sum()))
    return np.asarray((filled > 1) & ((after_break & (heads | misplaced)) | pair | names_all))


def _page_title(strip: Strip, at: int) -> str:
    return words.PAGE.sub("", fold(strip.line(at))).strip()


def _begins_table(strip: Strip, at: int, usual: Sorts, captioned: bool) -> bool:
    row, texts = strip.sorts[at], strip.texts(at)
    if (row >= NUMBER).any() or ((row == DATE) & (usual == DATE)).any():
        return _begins_other_data(strip, at, usual, texts)
    if at + 1 == len(strip) or not can_head(strip, at):
        return False
    below = strip.usual(at + 1)
    after_gap = bool(strip.gaps[at] or (captioned and strip.gaps[at - 1]))
    names_all = (row != EMPTY)[below != EMPTY][1:].all()
    apart = after_gap or (captioned and names_all and strip.filled[at - 1] == 1)
    # What stands where the table so far has figures: names, or a remark such as "on leave" in a record.
    odd = (usual >= YEAR) & (row != EMPTY) & (row != FILLER) & (row != usual)
    names = [texts[column] for column in np.flatnonzero(odd)]
    if (row == YEAR).any():
        return bool(apart and (row == YEAR).sum() > 1 and len(set(names)) > 1)
    if len(set(names)) > 1:
        distinct = len(set(names)) == (usual >= YEAR).sum() and not any(name.islower() for name in names)
        return bool(apart or (distinct and names_all and (below >= YEAR).any()))
    if not apart:
        return False
    if len(names) == 1 and names[0].islower() == texts[int(np.argmax(row != EMPTY))].islower():
        return True
    if ((row == TEXT) & (usual <= TEXT) & (below >= YEAR) & (strip.sorts[at + 1] >= YEAR)).any():
        return True
    # Two tables of text alone: another width, or a wide gap, is all that tells them apart.
    other_columns = ((row != EMPTY) != (usual != EMPTY)).any() and ((row != EMPTY) == (below != EMPTY)).all()
    return not (usual >= YEAR).any() and after_gap and bool(other_columns or captioned or strip.gaps[at] > 1)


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
    if values.any():  # a row without figures is a record only if it has all its labels
        has_labels = strip.filled[tail] >= max(2, width - values.sum())
        is_data &= has_labels | (strip.sorts[tail][:, usual >= YEAR] > TEXT).any(axis=1)
    if not is_data.any():
        return len(body)
    last = int(np.flatnonzero(is_data)[-1])
    closed = words.TOTAL.match(fold(strip.line(tail[last]))) is not None
    for index in range(last + 1, len(tail)):
        at = tail[index]
        line, first = fold(strip.line(at)), int(np.argmax(strip.sorts[at] != EMPTY))
        longest = max(len(strip.texts(other)[first]) for other in tail[max(0, last - 20) : last + 1])
        unlike = strip.sorts[at, first] != usual[first] or len(strip.texts(at)[first]) > max(30, 2 * longest)
        if (
            strip.gaps[at]
            or closed
            or unlike
            or words.NOTE.match(line)
            or (width > 3 and strip.filled[at] == 1)
        ):
            return len(body) - len(tail) + index
    return len(body)
