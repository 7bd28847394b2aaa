"""Labels that hold for the rows beneath them: merged cells, labels written once, and section headings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geda.tables import words
from geda.tables.body import Body
from geda.tables.cells import Objects
from geda.tables.grid import DATE, EMPTY, NUMBER, TEXT, YEAR, Mask
from geda.tables.text import fold
from geda.tables.totals import Totals

_MOST_PLAIN = 500


class Heading(NamedTuple):
    row: int
    label: str
    level: tuple[int, ...]  # the lower, the more it spans


def fill_labels(body: Body) -> None:
    labels = body.columns(TEXT, YEAR, DATE)
    for box in body.grid.sheet.merged:
        if box.height > 1 and box.left in labels:
            first, end = np.searchsorted(body.rows, [box.top, box.bottom + 1]).tolist()
            if end - first > 1 and body.rows[first] == box.top:
                body.inherit(box.left, np.arange(first + 1, end), [first])
    figures = body.columns(NUMBER)
    if len(figures) > 1 and _is_code_of_next(body, figures[0]):
        labels = sorted([*labels, figures.pop(0)])
    if not figures:
        return
    has_figures = np.any([body.sorts[column] >= YEAR for column in figures], axis=0)
    leading = [column for column in labels if column < figures[0]]
    for column in leading[:-1]:
        if not _is_written_once(body, column, leading[-1], has_figures, nested=column != leading[0]):
            break
        filled = body.sorts[column] != EMPTY
        sources = np.maximum.accumulate(np.where(filled, np.arange(len(body)), 0))
        ends = [
            row
            for row in np.flatnonzero(filled).tolist()
            if words.TOTAL.search(fold(body.text(row, column))) and not body.sorts[leading[-1]][row]
        ]
        blanks = np.flatnonzero(~filled & filled[sources] & ~np.isin(sources, ends))
        body.inherit(column, blanks, sources[blanks])


def _is_code_of_next(body: Body, column: int) -> bool:
    """A first column of numbers that stands only beside a group's name."""
    if column != min(body.usual) or body.usual.get(column + 1) != TEXT:
        return False
    filled = body.sorts[column] != EMPTY
    return not filled.all() and bool((filled == (body.sorts[column + 1] != EMPTY)).all())


def _is_written_once(body: Body, column: int, inner: int, has_figures: Mask, nested: bool) -> bool:
    """As in a pivot table: a group's name stands by its first row only. A column with gaps is otherwise."""
    filled, items = body.sorts[column] != EMPTY, has_figures & (body.sorts[inner] != EMPTY)
    if (
        not items.any()
        or items.sum() * 2 < has_figures.sum()
        or not filled[: int(np.argmax(items)) + 1].any()
    ):
        return False
    if (~filled[items]).mean() < 0.25:
        return False
    names = [name for name in body.cells[column][filled].tolist() if not words.TOTAL.search(fold(str(name)))]
    return nested or len(set(names)) == len(names)


def find_headings(body: Body) -> tuple[list[Heading], Mask]:
    """The section headings, and all rows that hold nothing but a heading or a group's name."""
    figures = body.columns(NUMBER)
    bare = np.zeros(len(body), bool)
    if not figures:
        return [], bare
    groups = [column for column in body.inherited if not body.inherited[column].all() and column < figures[0]]
    others = [column for column in body.sorts if column not in groups]
    counts = np.sum([body.sorts[column] != EMPTY for column in others], axis=0)
    bare = counts == 0
    found: dict[int, int] = {}
    for column in (column for column in others if column < figures[0]):
        found |= dict.fromkeys(
            np.flatnonzero((counts == 1) & (body.sorts[column] == TEXT))[:20_000].tolist(), column
        )
    found.pop(len(body) - 1, None)
    if not found:
        return [], bare
    rows = sorted(found)
    if len(rows) > _MOST_PLAIN and rows[0]:  # a long list with many gaps
        return [], bare
    sure = {row for row in rows if _looks_like_heading(body, row, found[row], rows[0] == 0)}
    if rows[0] == 0 and (sure or len(rows) > 1):
        # Sections that nothing sets apart still show in the first row being one, and in their length.
        plain = (
            not sure - {0}
            and len(rows) * 2 <= len(body)
            and (np.median(counts) > 2 or _labels_recur(body, found[0]))
        )
        sure |= set(rows) if plain else {0} if sure else set()
    sure |= {row for row in rows if row - 1 in sure and row + 1 not in found and _has_run(sure, found, row)}
    headings = []
    for row in sorted(sure):
        column = found[row]
        level = (column, body.grid.indent(int(body.rows[row]), column), int(row + 1 not in sure))
        headings.append(Heading(row, body.text(row, column).rstrip(": "), level))
        bare[row] = True
    return headings, bare


def _has_run(sure: set[int], found: dict[int, int], row: int) -> bool:
    """A line without figures right under a heading is a subheading if a later one of its kind is."""
    return any(later > row and later - 1 not in found for later in sure)


def _labels_recur(body: Body, column: int) -> bool:
    labels = body.cells[column][body.sorts[column] == TEXT][:500].tolist()
    return len(set(labels)) < 0.8 * len(labels)


def _looks_like_heading(body: Body, row: int, column: int, opens_with_one: bool) -> bool:
    """Rather than like a record whose figures are missing."""
    grid, at, label = body.grid, int(body.rows[row]), body.text(row, column)
    following = body.text(row + 1, column)
    if body.usual[column] != TEXT or label.endswith(":") or grid.merged_width(at, column) > 1:
        return True
    if not following:
        return opens_with_one and any(body.sorts[other][row + 1] == TEXT for other in body.columns(TEXT))
    if grid.indent(int(body.rows[row + 1]), column) > grid.indent(at, column) + 1:
        return True
    if opens_with_one and label.isupper() and len(label) > 3 and not following.isupper():
        return True
    after_gap = row > 0 and body.rows[row - 1] < at - 1 and body.rows[row + 1] == at + 1
    above = fold(" ".join(body.text(row - 1, other) for other in body.columns(TEXT))) if row else ""
    rest = words.TOTAL.sub("", above).strip(": ")
    after_total = words.TOTAL.search(above) is not None and bool(
        not rest or words.SUBTOTAL.search(above) or words.SUMMED.search(rest) or body.has_above(row - 1, rest)
    )
    name = fold(label)
    later = (fold(body.text(other, column)) for other in range(row + 1, min(row + 60, len(body))))
    return after_gap or after_total or any(name in text and words.TOTAL.search(text) for text in later)


def section_columns(body: Body, headings: Sequence[Heading], totals: Totals) -> list[Objects]:
    """For each depth, the heading or parent that every row stands under."""
    spans = _heading_spans(len(body), headings, totals)
    details = np.flatnonzero(~totals.is_total)
    for first, end, label in totals.parents.values():
        covers_all = len(details) and first <= details[0] and end > details[-1]
        if label and not covers_all and not words.TOTAL.search(fold(label)):
            spans.append((first, end, label))
    columns: list[Objects] = []
    open_until: list[int] = []
    for first, end, label in sorted(spans, key=lambda span: (span[0], -span[1])):
        while open_until and open_until[-1] <= first:
            open_until.pop()
        if len(open_until) == len(columns):
            columns.append(np.full(len(body), None, object))
        columns[len(open_until)][first:end] = label
        open_until.append(end)
    return columns[:4]


def _heading_spans(length: int, headings: Sequence[Heading], totals: Totals) -> list[tuple[int, int, str]]:
    """A section ends at the next heading of its rank, or with its own total."""
    spans: list[tuple[int, int, str]] = []
    stack: list[Heading] = []
    by_row = {heading.row: heading for heading in headings}
    counted = np.r_[0, np.cumsum(~totals.is_total)]

    def close(end: int) -> None:
        heading = stack.pop()
        spans.append((heading.row, end, heading.label))

    for row in sorted([*by_row, *totals.starts]) if headings else ():
        if row in by_row:
            while stack and stack[-1].level >= by_row[row].level:
                close(row)
            stack.append(by_row[row])
            continue
        start = totals.starts[row]
        while stack and start is not None and (start < 0 or counted[start] < counted[stack[-1].row]):
            close(row)
        if stack and (start is None or counted[start] == counted[stack[-1].row]):
            close(row + 1)
    while stack:
        close(length)
    return spans


def label_totals(body: Body, totals: Totals) -> None:
    """A total belongs to a group if all its rows do, and one with no label is called Total."""
    labels = body.columns(TEXT)
    groups = [*labels, *body.columns(YEAR)]
    for row, start in totals.starts.items():
        unlabelled = not any(body.sorts[c][row] == TEXT and not _inherits(body, row, c) for c in body.sorts)
        summed = np.arange(max(start, 0), row) if start is not None else np.arange(0)
        summed = summed[~totals.is_total[summed]]
        words_of_row = fold(" ".join(body.text(row, column) for column in labels))
        for column in groups:
            if body.sorts[column][row] and not _inherits(body, row, column):
                continue
            names = body.cells[column][summed]
            if (
                len(summed)
                and body.sorts[column][summed[0]]
                and names.equal(0).all()
                and (len(summed) > 1 or column == groups[0])
            ):
                body.inherit(column, [row], summed[:1])
            elif len(summed):
                body.sorts[column][row] = EMPTY
            elif (
                row
                and body.text(row - 1, column)
                and f" {fold(body.text(row - 1, column))} " in f" {words_of_row} "
            ):
                body.inherit(column, [row], [row - 1])
        free = [column for column in labels if not body.sorts[column][row]]
        if unlabelled and free:
            body.inherit(free[0], [row], [row])
            body.cells[free[0]][row], body.sorts[free[0]][row] = "Total", TEXT


def _inherits(body: Body, row: int, column: int) -> bool:
    return column in body.inherited and bool(body.inherited[column][row])
