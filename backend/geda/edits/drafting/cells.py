"""What each step does to a workbook's cells. Nothing is calculated here."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, time, timedelta
from functools import reduce
from itertools import count
from typing import TypeVar, assert_never

from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits import cells
from geda.edits.drafting.changes import change_of
from geda.formulas.parsing import shifted
from geda.formulas.rewriting import restructured
from geda.sheets import Box, Cell, Position, Region, Sheet, Workbook

T = TypeVar("T")
_SERIALS = range(1, 2_958_466)


def sheet_of(book: Workbook, name: str) -> Sheet:
    return next(sheet for sheet in book.sheets if sheet.name == name)


def after(book: Workbook, step: s.Step) -> Workbook:
    if isinstance(step, s.AddSheet):
        date1904 = any(sheet.date1904 for sheet in book.sheets)
        return _placed(book, Sheet(step.sheet, [], date1904=date1904, output=step.output), step.position)
    if isinstance(step, s.SetName):
        names = {name: text for name, text in book.names.items() if name.casefold() != step.name.casefold()}
        return replace(book, names=names | ({step.name: step.formula} if step.formula else {}))
    name = step.sheet
    if change := change_of(step):
        book = restructured(book, change)
        name = step.name or name if isinstance(step, s.SetSheet) else name
    if isinstance(step, s.DeleteSheet):
        return book
    old = sheet_of(book, name)
    new = _sheet_after(old, step, book)
    book = replace(book, sheets=[new if sheet is old else sheet for sheet in book.sheets])
    return (
        _placed(book, new, step.position)
        if isinstance(step, s.SetSheet) and step.position is not None
        else book
    )


def _placed(book: Workbook, sheet: Sheet, position: int | None) -> Workbook:
    others = [other for other in book.sheets if other is not sheet]
    others.insert(len(others) if position is None else position, sheet)
    return replace(book, sheets=others)


def _sheet_after(sheet: Sheet, step: s.Step, book: Workbook) -> Sheet:
    match step:
        case s.Write():
            return written(sheet, dict(step.cells()))
        case s.SetLook():
            code = step.look.number_format
            return _formatted(sheet, dict.fromkeys(cells.filled(sheet, step.box), code)) if code else sheet
        case s.ClearLook():
            return _formatted(sheet, dict.fromkeys(cells.filled(sheet, step.box), "General"))
        case s.CopyLook():
            source, codes = Box.parse(step.source), sheet_of(book, step.source_sheet).formats
            if not codes:
                return sheet
            origins = {at: tiled(at, step.box, source) for at in cells.filled(sheet, step.box)}
            return _formatted(sheet, {at: codes[origin] for at, origin in origins.items() if origin in codes})
        case s.Merge():
            others = [box for box in sheet.merged if not box.overlaps(step.box)]
            return replace(sheet, merged=others + [step.box] * (step.merged and step.box[:2] != step.box[2:]))
        case s.Reorder():
            return _reordered(sheet, step)
        case s.Size(axis="rows", hidden=bool(hidden)):
            rows = frozenset(cells.numbers_in(step.spans))
            return replace(
                sheet, hidden_rows=sheet.hidden_rows | rows if hidden else sheet.hidden_rows - rows
            )
        case s.Filter():
            others_hidden = {row for row in sheet.hidden_rows if not step.box.top < row <= step.box.bottom}
            return replace(sheet, hidden_rows=frozenset({*others_hidden, *cells.numbers_in(step.hides)}))
        case s.SetSheet(hidden=bool(hidden)):
            return replace(sheet, hidden=hidden)
        case s.SetTable():
            old = next((region for region in sheet.regions if region.name == step.name), None)
            totals = (old.totals_rows if old else 0) if step.totals is None else int(step.totals)
            table = Region("table", step.name, step.box, old.header_rows if old else 1, totals)
            return replace(sheet, regions=[*(region for region in sheet.regions if region is not old), table])
        case s.AddPivot():
            lines = enumerate(step.layout.cells if step.layout else [], step.box.top)
            shown = {(row, at): entry for row, line in lines for at, entry in enumerate(line, step.box.left)}
            sheet = replace(written(sheet, shown), ignored=[*sheet.ignored, step.box])
            return reduce(lambda own, look: _sheet_after(own, look, book), pivot_looks(step), sheet)
        case s.DeletePivot():
            plain = _formatted(sheet, dict.fromkeys(cells.filled(sheet, step.box), "General"))
            emptied = written(plain, dict.fromkeys(cells.filled(sheet, step.box)))
            return replace(emptied, ignored=[box for box in sheet.ignored if not box.overlaps(step.box)])
        case s.Insert(axis="columns"):
            return _with_headers(sheet)
        case s.Move() | s.Insert() | s.Delete() | s.AddSheet() | s.DeleteSheet() | s.SetName():
            return sheet  # done for the whole workbook
        case s.Size() | s.SetSheet() | s.SetPage() | s.AddRule() | s.ClearRules() | s.Validate():
            return sheet
        case (
            s.SetComment() | s.SetLink() | s.AddChart() | s.ChangeChart() | s.AddPicture() | s.DeleteDrawing()
        ):
            return sheet
    assert_never(step)


def pivot_looks(step: s.AddPivot) -> list[s.SetLook]:
    """The number formats of its figures."""
    box = step.box
    body = box._replace(
        top=box.top + (step.layout.header_rows if step.layout else 1), left=box.left + len(step.rows)
    )
    return [
        s.SetLook(
            sheet=step.sheet, range=body._replace(left=at, right=at).address, look=Look(number_format=code)
        )
        for at in range(body.left, body.right + 1)
        if (code := step.values[(at - body.left) % len(step.values)].number_format)
    ]


def tiled(at: Position, target: Box, source: Box) -> Position:
    """The cell of the source that a copy puts here."""
    return source.top + (at[0] - target.top) % source.height, source.left + (
        at[1] - target.left
    ) % source.width


def written(sheet: Sheet, entries: Mapping[Position, s.Entry]) -> Sheet:
    values = {at: cells.cell_of(entry) for at, entry in entries.items()}
    for at in [at for at in sheet.formats if at in values and cells.shows_date(sheet.formats[at])]:
        if (
            isinstance(number := values[at], int | float)
            and cells.is_number(number)
            and int(number) in _SERIALS
        ):
            values[at] = cells.from_serial(number, sheet.date1904)
    gone = [at for at in sheet.arrays if at in entries]
    values = {at: "" for anchor in gone for at in cells.filled(sheet, sheet.arrays[anchor])} | values
    new = {at: entry.formula for at, entry in entries.items() if isinstance(entry, s.Formula)}
    formulas = sheet.formulas
    if new or any(at in formulas for at in entries):
        formulas = _without(formulas, entries) | new
    arrays = _without(sheet.arrays, gone)
    ignored = [box for box in sheet.ignored if box[:2] not in entries]
    return replace(sheet, rows=rows_with(sheet, values), formulas=formulas, arrays=arrays, ignored=ignored)


def _with_headers(sheet: Sheet) -> Sheet:
    """Excel names a column that is inserted into a Table."""
    names: dict[Position, s.Entry] = {}
    for box in (own.box for own in sheet.regions if own.kind == "table" and own.header_rows):
        header = list(cells.positions(box._replace(bottom=box.top)))
        taken = {str(sheet.cell(*at)).casefold() for at in header}
        free = (name for name in map("Column{}".format, count(1)) if name.casefold() not in taken)
        names |= {at: next(free) for at in header if not cells.is_filled(sheet, at)}
    return written(sheet, names) if names else sheet


def _without(by_cell: Mapping[Position, T], left_out: Iterable[Position]) -> dict[Position, T]:
    kept = dict(by_cell.items())
    for at in left_out:
        kept.pop(at, None)
    return kept


def rows_with(sheet: Sheet, values: Mapping[Position, Cell]) -> list[list[Cell]]:
    """Rows that do not change stay the same objects, which recalculation relies on for speed."""
    rows: list[list[Cell]] = list(sheet.rows)  # type: ignore[arg-type]
    had = len(rows[0]) if rows else 0
    new = [at for at, value in values.items() if value != ""]
    width = max(had, max((column + 1 for _, column in new), default=0))
    own = set(range(len(rows))) if width > had else set()
    if own:
        padding: list[Cell] = [""] * (width - had)
        rows = [[*row, *padding] for row in rows]
    empty: list[Cell] = [""] * width
    rows += [empty] * (max((row + 1 for row, _ in new), default=0) - len(rows))
    for (row, column), value in values.items():
        if row < len(rows) and column < width:
            if row not in own:
                own.add(row)
                rows[row] = list(rows[row])
            rows[row][column] = value
    return rows


def _formatted(sheet: Sheet, codes: Mapping[Position, str]) -> Sheet:
    """A number is a date exactly as long as its format says so."""
    dated = {code: cells.shows_date(code) for code in set(codes.values())}
    timed = {code: cells.shows_time(code) for code in dated}
    values: dict[Position, Cell] = {}
    for at, code in codes.items():
        cell = sheet.cell(*at)
        if dated[code]:
            if isinstance(cell, int | float) and cells.is_number(cell) and int(cell) in _SERIALS:
                values[at] = cells.from_serial(cell, sheet.date1904)
        elif isinstance(cell, date | time | timedelta) and not timed[code]:
            values[at] = cells.serial(cell, sheet.date1904)
    formats = {at: code for at, code in {**sheet.formats, **codes}.items() if code != "General"}
    return replace(sheet, rows=rows_with(sheet, values) if values else sheet.rows, formats=formats)


def _reordered(sheet: Sheet, step: s.Reorder) -> Sheet:
    box, old = step.box, list(sheet.rows)
    rows, left, end = list(old), box.left, box.right + 1
    goes_to = {
        box.top + source: box.top + place for place, source in enumerate(step.order) if place != source
    }
    for source, row in goes_to.items():
        rows[row] = [*old[row][:left], *old[source][left:end], *old[row][end:]]

    def place(at: Position) -> Position:
        return (goes_to.get(at[0], at[0]), at[1]) if left <= at[1] < end else at

    return replace(
        sheet,
        rows=rows,
        formulas={place(at): shifted(text, place(at)[0] - at[0], 0) for at, text in sheet.formulas.items()},
        arrays={place(at): Box(*place(at), *place(area[2:])) for at, area in sheet.arrays.items()},
        formats={place(at): code for at, code in sheet.formats.items()},
        indents={place(at): indent for at, indent in sheet.indents.items()},
    )
