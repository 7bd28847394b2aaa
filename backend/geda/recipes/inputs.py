"""Which of today's tables take the place of those that a recipe was made on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from geda.catalog.catalog import Entry
from geda.catalog.parts import Part
from geda.plans.surroundings import Surroundings
from geda.recipes.recipe import Input
from geda.sheets import Workbook
from geda.tables.text import fold, shown
from geda_functions import Unanswerable
from geda_functions.engine import wording

_ALIKE = 0.5  # of the saved columns, at the least


@dataclass(frozen=True)
class Found:
    entry: Entry
    part: Part


def tables_in(around: Surroundings) -> Iterator[Found]:
    for entry in around.catalog.entries.values():
        yield from (Found(entry, part) for part in entry.stack.parts if not part.sheet.output)


def input_of(found: Found) -> Input:
    part, table = found.part, found.part.table
    row = table.box.top + table.header_rows - 1
    headers = {at: shown(part.sheet.cell(row, at)) for at in range(table.box.left, table.box.right + 1)}
    return Input(
        workbook=part.workbook,
        sheet=table.sheet,
        table=found.entry.name,
        range=table.box.address,
        columns=[column.name for column in table.columns],
        headers=headers if table.header_rows else {},
        is_series=len({own.workbook_id for own in found.entry.stack.parts}) > 1,
    )


def likeness(saved: Input, part: Part) -> float:
    """0 for another kind of table. Extra columns count for little, and the sheet's name breaks ties."""
    old, new = set(map(fold, saved.columns)), {fold(column.name) for column in part.table.columns}
    is_namesake = fold(saved.sheet) == fold(part.table.sheet)
    share = len(old & new) / len(old)
    if share < _ALIKE and not (is_namesake and share):
        return 0
    return share + 0.1 * len(old & new) / len(new) + 0.25 * is_namesake


def chosen_workbooks(inputs: Sequence[Input], around: Surroundings) -> list[Workbook]:
    """For each saved file, the one that has its tables: the user's own, else the one with the latest
    dates.
    """
    tables, chosen = list(tables_in(around)), set[str]()
    for name in dict.fromkeys(saved.workbook for saved in inputs):
        own = [saved for saved in inputs if saved.workbook == name]
        parts = {
            book.id: [found.part for found in tables if found.part.workbook_id == book.id]
            for book in around.workbooks
        }
        fits = {
            key: [max((likeness(saved, part) for part in held), default=0) for saved in own]
            for key, held in parts.items()
        }
        whole = [book for book in around.workbooks if all(fits[book.id])]
        if not whole:  # its tables may have come in separate files
            chosen |= {max(fits, key=lambda key: fits[key][at]) for at in range(len(own)) if fits}
        elif any(saved.is_series for saved in own):
            chosen |= {book.id for book in whole}
        else:

            def rank(
                book: Workbook, own: list[Input] = own, parts: dict[str, list[Part]] = parts
            ) -> tuple[object, ...]:
                fitting = [max(parts[book.id], key=lambda part: likeness(saved, part)) for saved in own]
                is_close = all(likeness(saved, part) >= 0.7 for saved, part in zip(own, fitting, strict=True))
                return is_close, book.id == around.context.workbook_id, sorted(map(_last_day, fitting))

            best = [book for book in whole if rank(book) == max(map(rank, whole))]
            best = [book for book in best if sum(fits[book.id]) == max(sum(fits[one.id]) for one in best)]
            if len(best) > 1:
                names = wording.listing(book.name for book in best)
                raise Unanswerable(f"{names} could each take the place of {name}; close all but one.")
            chosen.add(best[0].id)
    return [book for book in around.workbooks if book.id in chosen]


def _last_day(part: Part) -> pd.Timestamp:
    days = (part.table.frame[column.name].max() for column in part.table.columns if column.kind == "date")
    stated = pd.Timestamp(part.metadata.last_year or 1900, part.metadata.month or 1, 1)
    return max((day for day in days if not pd.isna(day)), default=stated)


def successor(saved: Input, around: Surroundings) -> Found:
    tables = list(tables_in(around))
    scores = [
        likeness(saved, found.part) + 0.01 * (found.part.workbook == saved.workbook) for found in tables
    ]
    best = [found for found, score in zip(tables, scores, strict=True) if score == max(scores) > 0.01]
    if not best:
        raise Unanswerable(
            f"No open table is like {saved.sheet} in {saved.workbook}, which has the columns "
            f"{wording.listing(saved.columns)}."
        )
    if len({(found.entry, found.part.table.sheet) for found in best}) > 1 and not saved.is_series:
        names = wording.listing(f"{found.part.table.sheet} in {found.part.workbook}" for found in best)
        raise Unanswerable(f"{names} could each take the place of {saved.sheet}; rename one of them to that.")
    return best[-1]
