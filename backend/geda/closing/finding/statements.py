"""A profit and loss statement, or a balance sheet, read from its cells."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from geda.catalog import places
from geda.closing import terms
from geda.closing.books import (
    AMOUNT,
    COLUMN,
    FLIP,
    MONTH,
    MONTHS,
    ORIGIN,
    ROW,
    Books,
    Item,
    Origin,
    Side,
    total_of_kind,
)
from geda.closing.finding.headings import Heading, headings_of
from geda.closing.finding.structure import Row, Terms, leaves, sums_of
from geda.sheets import Box, Cell, CellError, Sheet, Workbook
from geda.tables.numbers import format_currency, parse_number
from geda.tables.text import fold, shown

LINE, SECTION = "Line", "Section"
_KINDS: dict[str, terms.Kind] = {"costs": "cost", "revenue": "income"}
MOST_ROWS, MOST_COLUMNS = 500, 120
_RATIO = re.compile(r"%|\bper\b|\bratio\b|\bgrowth\b|\beps\b|percent")
_SCALE = re.compile(r"(?i)\b(thousands|millions|[kmt]eur|[km]usd)\b|['’£$€ (]000s?\b|[£$€][km]\b")

# Without their origins, which would keep the sheet alive.
_read: WeakKeyDictionary[Sheet, tuple[int, tuple[Books, Box] | None]] = WeakKeyDictionary()


def statements_in(workbooks: Sequence[Workbook], year_start: int) -> list[Books]:
    """A statement's budget may stand on a sheet of its own."""
    found: list[Books] = []
    for book, sheet in ((own, sheet) for own in workbooks for sheet in own.sheets):
        if sheet.hidden or sheet.output or sheet.height > MOST_ROWS or sheet.width > MOST_COLUMNS:
            continue
        if _read.get(sheet, (0, None))[0] != year_start:
            _read[sheet] = year_start, _statement(sheet, PurePath(book.name).stem, year_start)
        if own := _read[sheet][1]:
            origins = [Origin(book.id, book.name, sheet, own[1])]
            name = (
                sheet.name if all(one.name != sheet.name for one in found) else f"{sheet.name} ({book.name})"
            )
            found.append(
                replace(own[0], name=name, sides=[replace(s, origins=origins) for s in own[0].sides])
            )
    actual = [books for books in found if books.side(terms.ACTUAL)]
    for other in [books for books in found if not books.side(terms.ACTUAL)]:
        alike = [books for books in actual if list(books.layout) == list(other.layout)]
        if len(alike) == 1 and not alike[0].side(other.sides[0].version):
            actual[actual.index(alike[0])] = replace(alike[0], sides=[*alike[0].sides, *other.sides])
    return actual


def _number(cell: Cell) -> float | None:
    if isinstance(cell, str) and len(cell) < 25 and (read := parse_number(cell)) and not cell.endswith("%"):
        return read.point if read.point is not None else read.comma
    return float(cell) if isinstance(cell, int | float) and not isinstance(cell, bool) else None


def _is_label(cell: Cell) -> bool:
    return isinstance(cell, str) and any(map(str.isalpha, cell)) and _number(cell) is None


@lru_cache(4_096)
def _marks_a_statement(label: str) -> bool:
    folded = fold(label)
    return any(own.search(folded) for own in (terms.PROFIT, terms.REVENUE, terms.BALANCES))


def _statement(sheet: Sheet, file: str, year_start: int) -> tuple[Books, Box] | None:
    marks = [
        (row, column)
        for row, cells in enumerate(sheet.rows)
        for column, cell in enumerate(cells[:5])
        if isinstance(cell, str)
        and len(cell) < 60
        and _marks_a_statement(cell)
        and any(_number(own) is not None for own in cells[column + 1 :])
    ]
    if not marks:
        return None
    start = marks[0][1] + 1
    left = min(
        c for row, at in marks for c in range(at + 1, sheet.width) if _number(sheet.cell(row, c)) is not None
    )
    labels = {
        row: shown(found[-1]).rstrip(":")
        for row, cells in enumerate(sheet.rows)
        if (found := [cell for cell in cells[: max(left, start)] if _is_label(cell)])
    }

    def has_figures(row: int) -> bool:
        numbers = [own for cell in sheet.rows[row][left:] if (own := _number(cell)) is not None]
        return bool(numbers) and not all(own % 1 == 0 and 1990 <= own <= 2100 for own in numbers)

    filled = [row for row in labels if has_figures(row)]
    headed = [
        row for row in range(marks[0][0]) if not has_figures(row) and any(map(shown, sheet.rows[row][left:]))
    ]
    head = max(headed, default=-1)
    body = [row for row in filled if row > head]
    if len(body) < 3 or len({labels[row] for row in body}) < 0.7 * len(body):
        return None
    top = head
    while top - 1 in headed and head - top < 2 and top - 1 not in labels:
        top -= 1
    columns = [
        c for c in range(left, sheet.width) if any(_number(sheet.cell(r, c)) is not None for r in body)
    ]
    titles = [" ".join(filter(None, map(shown, cells))) for cells in sheet.rows[: max(top, 0)]]
    titles = [title for title in titles if title]
    texts = _header_texts(sheet, range(max(top, 0), head + 1), left, columns)
    headings = headings_of(texts, [*reversed(titles), labels.get(head, ""), sheet.name, file], year_start)
    if not headings:
        return None
    values = np.array(
        [[_number(sheet.cell(row, column)) for column in headings] for row in body], dtype=float
    )
    rows = [
        Row(row, labels[row], own) for row, own in zip(body, values, strict=True) if not np.isnan(own).all()
    ]
    rows = [row for row in rows if not _is_ratio(row)]
    if not any(row.is_named_total for row in rows):
        return None
    sums, off = sums_of(sheet, rows, list(headings))
    rows = _named_apart(rows, sums)
    items = _items(rows, sums)
    if not items:
        return None
    by_row = {row.at: row for row in rows}
    lines = {row.label: items[row.at] for row in rows if row.at not in sums}
    totals = {row.label: items[row.at] for row in rows if row.at in sums}
    sections = {by_row[at].label: _section(items[at], totals) for at in by_row if at not in sums}
    roles = _roles(lines, totals)
    for role, kind in _KINDS.items():  # totals that the sheet does not show
        if role not in roles and (own := [line for line in lines.values() if line.kind == kind]):
            total = total_of_kind(list(lines.values()), own, kind)
            total = (
                replace(total, label=total.label.replace("Total", "All")) if total.label in totals else total
            )
            totals[total.label], roles[role] = total, total.label
    words = " ".join([*titles, *texts.values(), labels.get(head, "")])
    formats = (format_currency(code) for (row, _), code in sheet.formats.items() if row in by_row)
    notes = [f"The sheet says: {own}" for own in (*titles, *texts.values()) if _SCALE.search(own)][:1]
    notes += [f"{row.label} on {sheet.name} is not the sum of the lines above it." for row in off]
    broken = [
        (row, c)
        for row in labels
        for c in headings
        if row > head and isinstance(sheet.cell(row, c), CellError)
    ]
    broken = [
        at for at in broken if not _RATIO.search(fold(labels[at[0]])) and "margin" not in fold(labels[at[0]])
    ]
    books = Books(
        name=sheet.name,
        title=titles[0] if titles else sheet.name,
        sides=list(_sides(sheet.name, rows, sums, headings, sections)),
        dimensions=[LINE, SECTION],
        line=LINE,
        lines=lines,
        totals=totals,
        roles=roles,
        layout=[row.label for row in rows],
        aliases={labels[head]: LINE} if head in labels else {},
        currency=places.currency_in(words) or next(filter(None, formats), None),
        year_start=year_start,
        by_effect=_shows_effects(sheet, rows, items, texts, headings),
        notes=notes,
        trouble=f"{sheet.name}!{Box(*broken[0], *broken[0]).address} holds an error; mend it first."
        if broken
        else "",
    )
    return books, Box(max(top, 0), 0, body[-1], columns[-1])


def _header_texts(sheet: Sheet, rows: range, left: int, columns: Sequence[int]) -> dict[int, str]:
    """A heading in an upper row holds for the columns up to the next one."""
    texts = dict.fromkeys(columns, "")
    for row in rows:
        above = ""
        for column in range(left, columns[-1] + 1):
            own = shown(sheet.cell(row, column))
            above = own or (above if row != rows[-1] else "")
            if column in texts:
                texts[column] = f"{texts[column]} {above}".strip()
    return texts


def _is_ratio(row: Row) -> bool:
    is_small = np.nanmax(np.abs(row.values)) <= 1.5
    return bool(_RATIO.search(fold(row.label)) or (is_small and re.search("margin|rate", fold(row.label))))


def _named_apart(rows: Sequence[Row], sums: Mapping[int, Terms]) -> list[Row]:
    """Two lines called Other get the name of their total, or else their row."""
    counts, labels = Counter(fold(row.label) for row in rows), {row.at: row.label for row in rows}
    named: dict[str, Row] = {}
    for row in rows:
        label, parent = row.label, next((labels[at] for at, own in sums.items() if row.at in own), "")
        if counts[fold(label)] > 1:
            label = (
                f"{label} ({parent})" if f"{label} ({parent})" not in named else f"{label} (row {row.at + 1})"
            )
        named[label] = replace(row, label=label)
    return list(named.values())


def _items(rows: Sequence[Row], sums: Mapping[int, Terms]) -> dict[int, Item]:
    """Each row with its effect on profit. Empty where the rows are no statement."""
    by_row = {row.at: row for row in rows}
    parts = {row.at: leaves(row.at, sums) for row in rows}
    size = {row.at: float(np.nansum(row.values)) for row in rows}
    said = {row.at: fold(row.label) for row in rows}
    profits = [at for at in by_row if at in sums and _is_profit(said[at])]
    revenue = next((at for at in by_row if _is_revenue(said[at]) and at in sums), None)
    effects: dict[int, float] = {}
    for at in sorted(profits, key=lambda at: len(parts[at])):
        effects |= parts[at]
    if not profits:  # income and costs, each with its total
        for at in by_row:
            kind = terms.plain_kind(by_row[at].label) if at in sums else None
            way = (1 if kind == "income" else -1) * (np.sign(size[at]) or 1)
            effects |= {leaf: weight * way for leaf, weight in parts[at].items()} if kind else {}
    ways = {np.sign(effect * size[at]) for at, effect in effects.items()}
    has_income = any(_is_revenue(text) for text in said.values())
    if not ({1, -1} <= ways and has_income) and not any(
        terms.BALANCES.search(said[at]) for at in sums if at in said
    ):
        return {}
    sold = set(parts[revenue]) if revenue is not None else set()
    items = {}
    for at, row in by_row.items():
        own = parts[at]
        turns = {effects.get(leaf, 0) * weight for leaf, weight in own.items()}
        effect = 1 if at in profits else int(np.sign(turns.pop())) if len(turns) == 1 else 0
        kind = None
        if effect and at not in profits:
            named = terms.plain_kind(row.label) if not size[at] else None
            gains = effect * size[at] > 0 or (
                not size[at] and (named == "income" or (effect > 0 and not named))
            )
            kind = "income" if gains or set(own) <= sold else "cost"
        weights = {by_row[leaf].label: weight for leaf, weight in own.items()}
        sign = -1 if at not in profits and size[at] < 0 else 1
        items[at] = Item(row.label, weights, kind, effect, sign, is_memo=not effect)
    return items


def _is_profit(text: str) -> bool:
    return bool(terms.PROFIT.search(text)) and not re.search(
        r"non-?operating|other|^total (operating )?income$", text
    )


def _is_revenue(text: str) -> bool:
    return (
        terms.usual_kind(text) == "income"
        and not _is_profit(text)
        and not re.search("other|interest|financ", text)
    )


def _section(line: Item, totals: Mapping[str, Item]) -> str:
    """The smallest total of income or of costs that holds it. A line that has none is its own."""
    holding = [total for total in totals.values() if total.kind and line.label in total.weights]
    label = min(holding, key=lambda total: len(total.weights), default=line).label
    return re.sub(r"(?i)^(?:sub-?)?total (\w)", lambda match: match[1].upper(), label)


def _roles(lines: Mapping[str, Item], totals: Mapping[str, Item]) -> dict[str, str]:
    """Which row people mean by revenue, opex or net profit, whatever this statement calls it."""
    every = [*lines.values(), *totals.values()]
    profits = [item for item in totals.values() if item.effect and not item.kind]
    costs = [item for item in every if item.kind == "cost"]
    all_costs = {item.label for item in lines.values() if item.kind == "cost"}

    def called(pattern: str | re.Pattern[str], among: Sequence[Item]) -> list[Item]:
        return [item for item in among if re.search(pattern, fold(item.label))]

    income = [item for item in every if item.kind == "income" and _is_revenue(fold(item.label))]
    income = called("revenue|sales|turnover", [item for item in income if item.label in totals]) or income
    candidates = {
        "revenue": income if len(income) == 1 else [item for item in income if item.label in totals],
        "cost of sales": called(terms.DIRECT_COSTS, costs),
        "opex": called(terms.OVERHEADS, costs),
        "costs": [item for item in costs if set(item.weights) == all_costs],
        "gross profit": called(r"\bgross\b", profits),
        "ebitda": called(r"\bebitda\b", profits),
        "operating profit": called(r"\boperating\b|\bebit\b|from operations", profits),
        "profit before tax": called(r"before (?:income )?tax|pre-?tax|\b[ep]bt\b", profits),
        "net profit": called(r"\bnet (?!operating)|after tax|for the (?:year|period|month)|\bpat\b", profits),
        "profit": profits,
    }
    return {
        role: max(reversed(own), key=lambda item: len(item.weights)).label
        for role, own in candidates.items()
        if own
    }


def _sides(
    name: str,
    rows: Sequence[Row],
    sums: Mapping[int, Terms],
    headings: Mapping[int, Heading],
    sections: Mapping[str, str],
) -> Iterator[Side]:
    for version, view in dict.fromkeys((own.version, own.view) for own in headings.values()):
        figures = pd.DataFrame(
            {
                LINE: row.label,
                SECTION: sections.get(row.label, ""),
                AMOUNT: value,
                FLIP: 1.0,
                MONTH: own.span.first if own.span else np.nan,
                MONTHS: own.span.length if own.span else 1,
                ORIGIN: 0,
                ROW: row.at,
                COLUMN: column,
            }
            for row in rows
            for (column, own), value in zip(headings.items(), np.nan_to_num(row.values), strict=True)
            if (own.version, own.view) == (version, view)
        )
        is_total = figures[ROW].isin(sums)
        yield Side(version, view, name, figures[~is_total], [], figures[is_total])


def _shows_effects(
    sheet: Sheet,
    rows: Sequence[Row],
    items: Mapping[int, Item],
    texts: Mapping[int, str],
    headings: Mapping[int, Heading],
) -> bool:
    """Whether a column of the sheet has budget less actual for its costs, and actual less budget for
    income.
    """
    versions = [own.version for own in headings.values()]
    if terms.ACTUAL not in versions or terms.BUDGET not in versions:
        return False
    gaps = np.array(
        [row.values[versions.index(terms.ACTUAL)] - row.values[versions.index(terms.BUDGET)] for row in rows]
    )
    effects = gaps * [items[row.at].effect for row in rows]
    for column in set(texts) - set(headings):
        own = np.array([_number(sheet.cell(row.at, column)) for row in rows], dtype=float)
        known = ~np.isnan(own + gaps) & [not items[row.at].is_memo for row in rows]
        if (
            known.any()
            and np.allclose(own[known], effects[known], atol=1)
            and not np.allclose(own[known], gaps[known], atol=1)
        ):
            return True
    return False
