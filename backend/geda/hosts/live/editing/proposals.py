"""Working out, cell by cell, what each kind of edit would change. Nothing is written here."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from geda import limits
from geda.answers import CellsEdit, ColumnEdit, Edit, SheetEdit, Value
from geda.errors import GedaError
from geda.hosts.live.editing.change import EMPTY, Change, Content, Resize, Restyle, Width, around
from geda.hosts.live.editing.view import View
from geda.hosts.live.excel.driver import range_at
from geda.hosts.live.reading.outputs import calls_geda, filled_areas
from geda.hosts.live.values import GENERAL, TEXT, Entry, date_format, entry_for, moment_of
from geda.sheets import Box, CellError, Position, Sheet

_SHEET_NAME_LENGTH = 31


@dataclass(frozen=True)
class Formula:
    text: str


Wanted = tuple[Value | Formula, str | None]  # with its number format, or None to keep the cell's


@dataclass(frozen=True)
class Proposal:
    change: Change
    shown: Mapping[Position, Value | Formula]  # for the preview
    replaces: Mapping[Position, Entry] = field(default_factory=dict)  # what the user would lose
    rests_on: tuple[Sheet, Box] | None = None  # the cells that the values were worked out from


class Proposer:
    """For the edits of one preview in one workbook, since later ones build on earlier ones."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._new_sheets: set[str] = set()
        self._tables: dict[str, Box] = {}
        self.notes: list[str] = []

    def edit(self, edit: Edit) -> Proposal:
        if isinstance(edit, ColumnEdit):
            return self._column(edit)
        return self._sheet(edit) if isinstance(edit, SheetEdit) else self._cells(edit)

    def block(self, sheet: str, corner: Position, rows: Sequence[Sequence[Wanted]]) -> Proposal:
        return self._over(sheet, _placed(corner, rows))

    def freeze(self) -> list[Proposal]:
        """Every cell with one of GEDA's functions, and its spill, becomes its value."""
        proposals = []
        for copy in self._view.copies.values():
            anchors = [position for position, formula in copy.sheet.formulas.items() if calls_geda(formula)]
            areas = filled_areas(anchors, copy.spills)
            found = self._view.read(copy.outline.name, [at for area in areas for at in _positions(area)])
            values = found.results | found.spilled
            failed = {at for at, value in found.results.items() if str(value).startswith("#")}
            if failed:
                self.notes.append(
                    f"{len(failed)} of the formulas on {copy.outline.name} show an error or are still "
                    "calculating, and stay formulas."
                )
            kept = {at for area in areas if (area.top, area.left) in failed for at in _positions(area)}
            after = {at: found.contents[at]._replace(entry=values[at]) for at in values if at not in kept}
            if after:
                change = Change(copy.outline.name, {at: found.contents[at] for at in after}, after)
                formulas = {at: found.contents[at].entry for at in found.results if at in after}
                proposals.append(Proposal(change, {at: as_shown(values[at]) for at in after}, formulas))
        if not proposals:
            raise GedaError(f"{self._view.workbook.name} has no GEDA formula with a result to freeze.")
        return proposals

    def _column(self, edit: ColumnEdit) -> Proposal:
        formulas = edit.formulas or [None] * len(edit.values)
        if not len(edit.rows) == len(edit.values) == len(formulas):
            raise GedaError("The new column does not have one value for each row; ask again.")
        column = Box.parse(edit.column).left
        wanted: dict[Position, Wanted] = {(edit.header_row - 1, column): (edit.header, None)}
        for row, value, formula in zip(edit.rows, edit.values, formulas, strict=True):
            code = edit.number_format or (date_format(value) if isinstance(value, date) else None)
            wanted[row - 1, column] = (Formula(formula) if formula else value, code)
        proposal = self._over(edit.sheet, wanted)
        if column == 0:
            return proposal
        sheet, box = self._view.copy(edit.sheet).sheet, around(wanted)
        change = replace(
            proposal.change,
            resize=self._grown_table(sheet, box, edit.header),
            restyle=self._like_its_neighbour(sheet, box, [row for row, _ in wanted]),
            width=self._fitted(sheet, box),
        )
        return replace(proposal, change=change, rests_on=(sheet, box._replace(left=0, right=column - 1)))

    def _grown_table(self, sheet: Sheet, column: Box, header: str) -> Resize | None:
        for table in (region for region in sheet.regions if region.kind == "table"):
            box = self._tables.get(table.name, table.box)
            if box.right + 1 == column.left and box.top == column.top and table.header_rows:
                grown = box._replace(right=column.left)
                headers = [str(sheet.cell(box.top, at)).casefold() for at in range(box.left, box.right + 1)]
                if header.casefold() in headers:
                    raise GedaError(
                        f"The Table {table.name} already has a column {header}; choose another name."
                    )
                # Rows that the edit leaves out, such as the totals row, would be drawn into the Table too.
                rest = set(range(box.top, box.bottom + 1)) - set(range(column.top, column.bottom + 1))
                if any(sheet.cell(row, column.left) not in ("", None) for row in rest):
                    return None
                self._tables[table.name] = grown
                return Resize(table.name, box, grown)
        return None

    def _like_its_neighbour(self, sheet: Sheet, box: Box, rows: Sequence[int]) -> Restyle | None:
        """Cells that look like the column after them have no look of their own, and can be given it back."""
        column, cells = box.left, self._view.book.sheets[sheet.name]
        if column + 1 >= limits.SHEET_COLUMNS:
            return None
        after = box._replace(left=column + 1, right=column + 1)
        if not self._view.driver.look_alike(range_at(cells, box), range_at(cells, after)):
            return None
        beside = [
            area for area in sheet.merged if area.overlaps(box._replace(left=column - 1, right=column + 1))
        ]
        unmerged = [row for row in rows if not any(area.top <= row <= area.bottom for area in beside)]
        return Restyle(column, unmerged, like=column - 1, was_like=column + 1)

    def _fitted(self, sheet: Sheet, box: Box) -> Width | None:
        if any(sheet.cell(row, box.left) not in ("", None) for row in range(len(sheet.rows))):
            return None  # the width was chosen for those cells
        return Width(box.left, range_at(self._view.book.sheets[sheet.name], box).column_width, None)

    def _sheet(self, edit: SheetEdit) -> Proposal:
        if not edit.columns:
            raise GedaError("The new sheet would have no columns; ask for a table first.")
        above: list[list[Wanted]] = [[(line, None)] for line in edit.preamble]
        if above:
            above.append([])
        wanted = _placed((0, 0), above + table_rows(edit.columns, edit.rows, edit.formats))
        after = {at: self._content(value, code, EMPTY) for at, (value, code) in wanted.items()}
        header = Box(len(above), 0, len(above), len(edit.columns) - 1)
        change = Change(self._free_name(edit.sheet), after=after, adds_sheet=True, header=header)
        return Proposal(change, {at: value for at, (value, _) in wanted.items()})

    def _free_name(self, wish: str) -> str:
        stem = " ".join(re.sub(r"[\[\]:*?/\\]", " ", wish).split()) or "GEDA"
        for number in itertools.count(1):
            suffix = f" ({number})" if number > 1 else ""
            name = (stem[: _SHEET_NAME_LENGTH - len(suffix)].strip("' ") or "GEDA") + suffix
            if not self._view.has_sheet(name) and name.casefold() not in {"history", *self._new_sheets}:
                break  # Excel keeps "History" for itself
        self._new_sheets.add(name.casefold())
        return name

    def _cells(self, edit: CellsEdit) -> Proposal:
        sheet = self._view.copy(edit.sheet).sheet
        wanted: dict[Position, Wanted] = {}
        for change in edit.changes:
            position = Box.parse(change.cell)[:2]
            if not self._is_same(sheet.cell(*position), change.old):
                raise GedaError(f"{edit.sheet}!{change.cell} has changed since this was proposed; ask again.")
            wanted[position] = (change.new, None)
        return self._over(edit.sheet, wanted)

    def _is_same(self, cell: object, old: Value) -> bool:
        if isinstance(cell, CellError):
            return old in (None, cell.code)
        from_1904 = self._view.from_1904
        return entry_for(cell, from_1904) == entry_for(old, from_1904) or cell == str(old)

    def _over(self, name: str, wanted: Mapping[Position, Wanted]) -> Proposal:
        if not wanted:
            raise GedaError("There is nothing to write; ask for a value or a table first.")
        box = around(wanted)
        if min(box) < 0 or box.bottom >= limits.SHEET_ROWS or box.right >= limits.SHEET_COLUMNS:
            raise GedaError(f"That does not fit on sheet {name}; choose a cell further up or to the left.")
        for area in self._view.copy(name).sheet.merged:
            if area.overlaps(box) and any(area.holds(*at) and at != area[:2] for at in wanted):
                raise GedaError(f"{name}!{area.address} is merged; unmerge it or choose other cells.")
        found = self._view.read(name, wanted)
        after = {at: self._content(value, code, found.contents[at]) for at, (value, code) in wanted.items()}
        replaces = {at: old.entry for at, old in found.contents.items() if old.entry != ""} | found.spilled
        shown = {at: value for at, (value, _) in wanted.items()}
        return Proposal(Change(name, found.contents, after), shown, replaces)

    def _content(self, value: Value | Formula, code: str | None, old: Content) -> Content:
        entry = value.text if isinstance(value, Formula) else entry_for(value, self._view.from_1904)
        if isinstance(entry, str) and len(entry) > limits.CELL_CHARACTERS:
            raise GedaError(f"A cell holds {limits.CELL_CHARACTERS:,} characters at most; shorten the text.")
        code = code or old.format
        if isinstance(value, date) and not moment_of(code):
            code = date_format(value)
        elif code == TEXT and not isinstance(value, str | None):
            code = GENERAL
        return Content(entry, code)


def table_rows(
    columns: Sequence[str], rows: Sequence[Sequence[Value]], formats: Sequence[str | None]
) -> list[list[Wanted]]:
    header: list[Wanted] = [(name, None) for name in columns]
    codes = dict(enumerate(formats))
    body: list[list[Wanted]] = [
        [(value, codes.get(place)) for place, value in enumerate(row)] for row in rows
    ]
    return [header, *body]


def as_shown(entry: Entry) -> Value:
    return entry.removeprefix("'") if isinstance(entry, str) else entry


def _placed(corner: Position, rows: Sequence[Sequence[Wanted]]) -> dict[Position, Wanted]:
    if len(rows) > limits.SHEET_ROWS or sum(map(len, rows)) > limits.EDIT_CELLS:
        raise GedaError(f"One edit may write {limits.EDIT_CELLS:,} cells; ask for a smaller table.")
    top, left = corner
    return {
        (row, column): cell for row, line in enumerate(rows, top) for column, cell in enumerate(line, left)
    }


def _positions(box: Box) -> Iterable[Position]:
    return itertools.product(range(box.top, box.bottom + 1), range(box.left, box.right + 1))
