"""What a row's label and formulas say about whether it is a total."""

import re
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from geda.sheets import column_letters
from geda.tables import words
from geda.tables.body import Body
from geda.tables.cells import STRING
from geda.tables.grid import DATE, EMPTY, NUMBER, TEXT, YEAR, Indexes
from geda.tables.numbers import bare_format
from geda.tables.text import fold
from geda.tables.texts import Texts, holds

_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d+)(?::\$?([A-Z]{1,3})\$?(\d+))?")
_ROLL_UP = re.compile(
    r"(?:SUM|SUBTOTAL|AGGREGATE|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|ROUND|IFERROR|[-+*/=(),.\d\s\"])*"
)
_REPORT_ROWS = 400
_EVERY_ROW = 3_000  # in a longer table, only rows that stand out have their formulas read


class Strength(IntEnum):
    BLANK = 1  # no label where other rows have one: a total if it adds up
    MAYBE = 2  # "Total Fitness Ltd" or "Total costs": a total if it adds up
    LIKELY = 3  # "Total costs": a total if it is as large as one
    SURE = 4
    RESULT = 5  # "Gross profit"
    DERIVED = 6  # "Average" or "Margin %": no sum, but not to be summed


class Clue(NamedTuple):
    strength: Strength
    label: str = ""
    start: int | None = None  # the first row that its formula reads
    end: int | None = None  # past the last, where those rows are beneath it


def find_clues(body: Body, has_figures: np.ndarray) -> dict[int, Clue]:
    labels = body.columns(TEXT, DATE, YEAR)
    with_figures = np.count_nonzero(has_figures)
    usually_filled = [
        column
        for column in labels
        if np.count_nonzero(has_figures & (body.sorts[column] != EMPTY)) > 0.6 * with_figures
    ]
    clues: dict[int, Clue] = {}
    if labels:
        innermost = [column for column in usually_filled if column not in body.inherited] or labels
        blank = has_figures & ~np.any([body.written(column) for column in innermost], axis=0)
        clues = dict.fromkeys(np.flatnonzero(blank)[:20_000].tolist(), Clue(Strength.BLANK))
    for column in body.sorts:
        for label, found in body.once(column, "labels", partial(_telling_labels, body, column)).items():
            rows = np.array(found)[has_figures[found]]
            for row, strength in _strengths(body, column, label, rows, usually_filled).items():
                if row not in clues or strength > clues[row].strength:
                    clues[row] = Clue(strength, label)
    clues |= _closing_statistics(body, clues) | _rates(body, clues)
    if body.grid.sheet.formulas:
        rows_to_read = range(len(body)) if len(body) <= _EVERY_ROW else {*clues, 0, len(body) - 1}
        for row in rows_to_read:
            if clue := _formula_clue(body, row, clues.get(row)):
                clues[row] = clue
    return clues


def _telling_labels(body: Body, column: int) -> dict[str, list[int]]:
    """The rows of each label that has a word of totals in it."""
    at, texts = body.texts(column)
    codes, distinct = texts.codes, texts.distinct
    # One search through all the labels at once is far quicker than one for each.
    joined = texts.joined.lower() if texts.joined.isascii() else fold(texts.joined)
    hits = [
        found.start() for stem in words.STEMS if holds(joined, stem) for found in re.finditer(stem, joined)
    ]
    if not hits:
        return {}
    ends = np.cumsum([len(label) + 1 for label in joined.split("\0")])
    suspects = set(np.searchsorted(ends, hits, side="right").tolist())
    labels = {code: label for code in suspects if _is_telling(label := fold(distinct[code]).strip("*:.-=> "))}
    found: dict[str, list[int]] = {}
    telling = np.isin(codes, list(labels)) & (body.sorts[column][at] == TEXT)
    for row, code in zip(at[telling].tolist(), codes[telling].tolist(), strict=True):
        found.setdefault(labels[code], []).append(row)
    return found


def _is_telling(label: str) -> bool:
    return len(label) < 80 and bool(
        words.TOTAL.search(label) or words.RESULT.fullmatch(label) or words.RATIO.fullmatch(label)
    )


def _strengths(
    body: Body, column: int, label: str, rows: Indexes, usually_filled: list[int]
) -> dict[int, Strength]:
    others = [other for other in usually_filled if other != column]
    # A record has all its other fields. A total leaves some empty, or repeats its label across them.
    complete = np.ones(len(rows), bool)
    for other in others:
        complete &= (
            (body.sorts[other][rows] != EMPTY)
            & ~np.isin(body.cells[other][rows].objects(), ["-", "–", "—"])
            & (body.cells[other][rows].objects() != body.cells[column][rows].objects())
        )
    if words.RATIO.fullmatch(label):
        return dict.fromkeys(rows.tolist(), Strength.DERIVED)
    if words.RESULT.fullmatch(label):
        return dict.fromkeys(rows[rows > 0].tolist(), Strength.RESULT)
    rest = " ".join(re.sub(r"\W+", " ", words.TOTAL.sub(" ", label)).split())
    in_place = body.usual[column] == TEXT
    if (
        in_place
        and complete.all()
        and _may_be_name(label, rest)
        and not any(body.has_above(row, rest) for row in rows[:50].tolist())
    ):
        return dict.fromkeys(rows.tolist(), Strength.MAYBE)
    if words.SURELY_TOTAL.search(label) or (
        not rest and (not in_place or len(others) < 2 or _is_level(body, column, rows))
    ):
        return dict.fromkeys(rows.tolist(), Strength.SURE)
    if not in_place and body.usual[column] == NUMBER:
        return dict.fromkeys(rows[~complete].tolist(), Strength.MAYBE)
    strengths = dict.fromkeys(
        rows[~complete | (not in_place)].tolist(), Strength.LIKELY if rest and in_place else Strength.SURE
    )
    if len(body) > _EVERY_ROW and len(others) > 1:
        complete &= np.isin(rows, (0, len(body) - 1))
    for row in rows[complete][:5_000].tolist():
        named = rest and body.has_above(row, rest)
        likely = named or (words.SUMMED.search(rest) and len(others) < 2)
        strengths.setdefault(row, Strength.LIKELY if likely else Strength.MAYBE)
    return strengths


def _may_be_name(label: str, rest: str) -> bool:
    """Of a firm whose name only looks like a total, such as "Total Sales Ltd"."""
    if words.COMPANY.fullmatch(label) and words.TOTAL.match(label) and not words.SUBTOTAL.search(label):
        return True
    only_words = re.fullmatch(r"[^\W\d]+(?:[ &]+[^\W\d]+)*", label)
    return bool(words.GRAND_TOTAL.search(label) and only_words and rest and not words.SUMMED.search(rest))


def _is_level(body: Body, column: int, rows: Indexes) -> bool:
    """In a statistical table, "Total" comes round as often as "Men" and "Women" do."""
    counts = np.bincount(Texts(body.cells[column][body.sorts[column] == TEXT]).codes)
    return len(rows) > 1 and len(counts) > 2 and bool((counts == len(rows)).mean() > 0.8)


def _closing_statistics(body: Body, clues: dict[int, Clue]) -> dict[int, Clue]:
    """ "Average" and "Max" at the foot of a table. Among its rows they are a rating and a name."""
    found: dict[int, Clue] = {}
    for row in range(len(body) - 1, max(1, len(body) - 10), -1):
        texts = [fold(body.text(row, c)).rstrip(":. ") for c in body.sorts if body.sorts[c][row] == TEXT]
        figures = (body.cells[column] for column in body.columns(NUMBER))
        is_name = texts in (["max"], ["min"]) and not any(cells.equal(row)[:row].any() for cells in figures)
        is_name |= texts == ["media"] and not _holds_means(body, row, clues | found)  # Spanish, or a cost
        if len(texts) == 1 and words.STATISTIC.fullmatch(texts[0]) and not is_name:
            found[row] = Clue(Strength.DERIVED, texts[0])
        elif row not in clues:
            break
    return found


def _holds_means(body: Body, row: int, clues: dict[int, Clue]) -> bool:
    above = np.setdiff1d(np.arange(row), list(clues))
    for column in body.columns(NUMBER):
        values = body.cells[column].values
        filled = above[body.sorts[column][above] >= YEAR]
        if len(filled) and np.isclose(values[filled].mean(), values[row], rtol=0.01):
            return True
    return False


def _rates(body: Body, clues: dict[int, Clue]) -> dict[int, Clue]:
    """Rows of percentages among amounts, such as a tax rate between a profit and its tax."""
    figures, labels = body.columns(NUMBER), body.columns(TEXT)
    if not figures or not labels or len(body) > _REPORT_ROWS or body.columns(DATE):
        return {}
    formats, filled = body.grid.sheet.formats, np.array([body.sorts[column] >= YEAR for column in figures])
    shown = np.array(
        [
            [
                cell.endswith("%")
                if isinstance(cell, str)
                else "%" in bare_format(formats.get((row, column), ""))
                for row, cell in zip(body.rows.tolist(), body.cells[column].tolist(), strict=True)
            ]
            for column in figures
        ]
    )
    sizes = np.array(
        [np.where(body.cells[c].types < STRING, np.abs(body.cells[c].values), np.inf) for c in figures]
    )
    amounts = (filled & ~shown & (sizes > 1)).sum(axis=1) * 2 >= filled.sum(axis=1)  # the columns of them
    filled, shown, sizes = filled[amounts], shown[amounts], sizes[amounts]
    found = {}
    for row in np.flatnonzero(
        filled.any(axis=0) & (shown | ~filled | ((sizes > 0) & (sizes < 1))).all(axis=0)
    ).tolist():
        label = fold(" ".join(body.text(row, column) for column in labels))
        if (shown[:, row] == filled[:, row]).all() or words.RATE.search(label) or "%" in label:
            found[row] = Clue(Strength.DERIVED, label)
    # One column may as well be a list of assumptions, in which a rate is an item like the others.
    is_statement = len(filled) > 1 or any(clue.label for clue in clues.values())
    return found if is_statement or (list(found) == [len(body) - 1] and len(body) > 3) else {}


def _formula_clue(body: Body, row: int, known: Clue | None) -> Clue | None:
    """Most of the row's figures are worked out from other rows of their own column."""
    formulas, at = body.grid.sheet.formulas, int(body.rows[row])
    figures = [column for column in body.columns(NUMBER) if body.sorts[column][row] >= YEAR]
    spans, across, derived = [], 0, False
    for column in figures:
        formula = formulas.get((at, column), "").upper()
        references = _REFERENCE.findall(formula)
        read = [int(number) - 1 for reference in references for number in reference[1::2] if number]
        across += bool(read) and set(read) == {at}
        own_column = {letters for reference in references for letters in reference[::2] if letters} == {
            column_letters(column)
        }
        inside = read and body.rows[0] <= min(read) and max(read) <= body.rows[-1] + 50 and at not in read
        if own_column and inside and len(read) > 1 and _ROLL_UP.fullmatch(_REFERENCE.sub("", formula)):
            if "*" in formula and "/" not in formula and not known:
                continue  # tax at a rate, or price times quantity, is an item of its own
            spans.append((min(read), max(read)))
            derived |= bool(re.search("/|AVERAGE|MEDIAN|MIN|MAX|COUNT", formula))
    if not spans or len(spans) * 2 < len(figures) - across:
        return None
    first, end = np.searchsorted(body.rows, [spans[0][0], spans[0][1] + 1]).tolist()
    if known and known.strength > Strength.SURE:
        return known
    if derived and not (known and known.strength == Strength.SURE):
        return Clue(Strength.DERIVED)
    return Clue(Strength.SURE, known.label if known else "", first, end if first > row else None)
