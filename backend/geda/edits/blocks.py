"""A table as operations see it: a header row and data rows, in cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from geda.catalog.concepts import bare_name
from geda.edits import cells
from geda.edits.wording import place
from geda.formulas.references import letters
from geda.scene import Place
from geda.sheets import Box, Cell, Region, Sheet, Workbook
from geda.tables import find_tables
from geda.tables.cells import column_of
from geda.tables.table import Table
from geda.tables.text import fold, shown
from geda_functions import Unanswerable
from geda_functions.engine.wording import listing

_found: WeakKeyDictionary[Sheet, list[Table]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Block:
    book: Workbook
    sheet: Sheet
    box: Box  # from the header row, if there is one, to the last total row
    has_header: bool
    totals: frozenset[int] = frozenset()  # rows
    region: Region | None = None  # where it is an Excel Table

    @cached_property
    def rows(self) -> list[int]:
        """Of data."""
        return [
            row
            for row in range(self.box.top + self.has_header, self.box.bottom + 1)
            if row not in self.totals
        ]

    @property
    def body(self) -> Box:
        """From the first row of data to the last."""
        if not self.rows:
            raise Unanswerable(f"{self} has no rows of data.")
        return self.box._replace(top=self.rows[0], bottom=self.rows[-1])

    @property
    def place(self) -> Place:
        return Place(self.book, self.sheet, self.box)

    @cached_property
    def headers(self) -> dict[int, str]:
        """By column. One without a header goes by its letters."""
        columns = range(self.box.left, self.box.right + 1)
        return {
            at: (self.has_header and shown(self.sheet.cell(self.box.top, at))) or letters(at)
            for at in columns
        }

    def find(self, name: str) -> int | None:
        """By header, or else by letters."""
        wanted = fold(name.removeprefix("[").removesuffix("]") if name.startswith("[") else name)
        exact = [at for at, header in self.headers.items() if header == name]
        alike = [at for at, header in self.headers.items() if fold(header) == wanted]
        alike = alike or [at for at, header in self.headers.items() if fold(bare_name(header)) == wanted]
        if len(exact or alike) > 1:
            found = listing(map(letters, exact or alike), "or")
            raise Unanswerable(f"{self} has several columns called {name}; name one by its letter: {found}.")
        lettered = (at for at in self.headers if wanted in (own := letters(at).lower(), f"{own}:{own}"))
        return next(iter(exact or alike or lettered), None)

    def has_title(self, name: str) -> bool:
        """As a header, with or without its unit: the tidy table calls "Revenue ($)" Revenue."""
        return any(fold(name) in (fold(own), fold(bare_name(own))) for own in self.headers.values())

    def column(self, name: str) -> int:
        if (found := self.find(name)) is None:
            raise Unanswerable(
                f"{self} has no column '{name}'; it has {listing(self.headers.values(), most=20)}."
            )
        return found

    def values(self, column: int, rows: Iterable[int] | None = None) -> list[Cell]:
        return column_of(self.sheet.rows, column, self.rows if rows is None else list(rows))

    def cells_of(self, column: int) -> Place:
        return Place(self.book, self.sheet, self.body._replace(left=column, right=column))

    def __str__(self) -> str:
        return place(self.sheet.name, self.box)


def blocks_of(book: Workbook, sheet: Sheet, known: Sequence[Table] = ()) -> list[Block]:
    """`known` are the sheet's tables, if they have been found already."""
    if not known and sheet not in _found:
        _found[sheet] = find_tables(sheet)
    blocks = [_of_region(book, sheet, region) for region in sheet.regions if region.kind == "table"]
    tables = [
        own for own in known or _found[sheet] if not any(block.box.overlaps(own.box) for block in blocks)
    ]
    taken = [block.box for block in blocks] + [table.box for table in tables]
    for table in tables:
        box = table.box._replace(top=table.box.top + max(table.header_rows - 1, 0))
        totals = frozenset(table.rows[table.is_total].tolist()) - frozenset(
            table.rows[~table.is_total].tolist()
        )
        totals = frozenset(row for row in totals if not _is_record(sheet, box._replace(top=row, bottom=row)))
        blocks.append(Block(book, sheet, _widened(sheet, box, taken), bool(table.header_rows), totals))
    return blocks


def _of_region(book: Workbook, sheet: Sheet, region: Region) -> Block:
    totals = frozenset([region.box.bottom] * region.totals_rows)
    return Block(book, sheet, region.box, bool(region.header_rows), totals, region)


def _is_record(sheet: Sheet, row: Box) -> bool:
    """A row with several labels and no sign of a total is data, even if its figures happen to add up."""
    labels = [cell for at in cells.positions(row) if isinstance(cell := sheet.cell(*at), str) and cell]
    formulas = (sheet.formulas.get(at, "") for at in cells.positions(row))
    return len(labels) > 2 and not re.search(
        r"(?i)tota|\bsum|\ball\b|aggregate", " ".join([*labels, *formulas])
    )


def _widened(sheet: Sheet, box: Box, taken: Sequence[Box]) -> Box:
    """Notes right beside a table belong to its rows, and must be sorted and deleted with them."""

    def belongs(column: int) -> bool:
        strip = box._replace(left=column, right=column)
        return (
            column >= 0 and not any(own.overlaps(strip) for own in taken) and any(cells.filled(sheet, strip))
        )

    while belongs(box.right + 1):
        box = box._replace(right=box.right + 1)
    while belongs(box.left - 1):
        box = box._replace(left=box.left - 1)
    return box


def block_at(at: Place, blocks: Sequence[Block], has_header: bool = True) -> Block:
    """A range of several rows and columns is taken as it is. Any other stands for the table that it
    touches.
    """
    book, sheet = at.workbook, at.sheet
    box = cells.common(at.box, cells.used(sheet))
    touched = [block for block in blocks if box and block.box.overlaps(box)]
    own = max(touched, key=lambda block: block.box.height * block.box.width, default=None)
    is_range = box is not None and at.box.height > 1 and at.box.width > 1 and box[:2] != box[2:]
    is_whole = at.box.height > 2 * sheet.height + 1_000  # whole columns
    if box is None or not (own or is_range or box.height > 1):
        raise Unanswerable(
            f"There is no table at {place(sheet.name, at.box)}; give its range, header included."
        )
    if own and has_header and (not is_range or (is_whole and box.width >= own.box.width)):
        return own
    if own and has_header and (is_whole or box.top == own.box.top + own.has_header):
        box = box._replace(
            top=own.box.top, bottom=own.box.bottom if is_whole else box.bottom
        )  # the header was left out
    totals = frozenset(row for row in (own.totals if own else ()) if box.top < row <= box.bottom)
    return Block(
        book,
        sheet,
        box,
        has_header,
        totals,
        own.region if own and own.box[:2] == box[:2] and own.box.right == box.right else None,
    )
