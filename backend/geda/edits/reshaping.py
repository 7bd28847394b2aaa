"""What several operations do to a table: new columns, fewer rows, another order, other values."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from functools import lru_cache

from geda.answers import steps as s
from geda.answers.edits import ColumnEdit
from geda.answers.looks import Look
from geda.edits import cells
from geda.edits.bench import Bench
from geda.edits.blocks import Block
from geda.edits.draft import sketched
from geda.edits.drafting.cells import sheet_of
from geda.edits.errors import NothingToDo
from geda.edits.host import features_of
from geda.edits.kinds import column_steps
from geda.edits.ranges import named
from geda.formulas.references import letters
from geda.formulas.rewriting import Inserted, rewritten
from geda.scene import Place
from geda.sheets import Box, Cell, CellError, Position
from geda.tables.text import fold
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import counted, plain

NewColumn = tuple[str, Mapping[int, s.Entry], str | None]  # its header, its cells by row, and a number format

_REMEMBERED = 100_000


def with_columns(
    block: Block, columns: Sequence[NewColumn], after: int | None = None
) -> tuple[Place, list[s.Step]]:
    """At the table's end, or after one of its columns. Formulas name cells as they are before any
    insertion.
    """
    book, name, box = block.book, block.sheet.name, block.box
    first = (box.right if after is None else after) + 1
    room = box._replace(left=first, right=first + len(columns) - 1)
    steps: list[s.Step] = []
    beyond = room._replace(right=room.right + 1)  # it must not grow into the next table either
    if (
        first <= box.right
        or any(cells.filled(block.sheet, beyond))
        or any(own.overlaps(room) for own in block.sheet.merged)
    ):
        steps.append(s.Insert(sheet=name, axis="columns", at=first, count=len(columns)))
        change = Inserted(name, "columns", first, len(columns))
        columns = [
            (
                header,
                {
                    row: s.Formula(rewritten(e.formula, name, change)) if isinstance(e, s.Formula) else e
                    for row, e in entries.items()
                },
                code,
            )
            for header, entries, code in columns
        ]
    for at, (header, entries, code) in enumerate(columns, first):
        now = sketched(book, steps)
        sample = [cells.cell_of(entry) for entry in list(entries.values())[:200]]
        code = code or next((cells.DATE_FORMAT for cell in sample if isinstance(cell, date)), None)
        corner = box.top if block.has_header else -1, at
        steps += column_steps(now, sheet_of(now, name), corner, header, entries, code, sample)
    return replace(block.place, box=room), steps


def propose_column(
    bench: Bench, block: Block, column: NewColumn, how: str, reads: Sequence[Place], after: int | None = None
) -> Result:
    """`how` ends the description. At a table's end, a column has a form that outside programs know."""
    (header, entries, code), name = column, block.sheet.name
    at, steps = with_columns(block, [column], after)
    description = f"Adds the column {header} in {named(at)}{how}."
    if isinstance(steps[0], s.Insert) or not block.has_header:
        return bench.propose(at, description, steps, reads)
    sheet = sheet_of(bench.tried(at, steps), name)
    values = [sheet.cell(row, at.box.left) for row in entries]
    formulas = [entry.formula if isinstance(entry, s.Formula) else None for entry in entries.values()]
    edit = ColumnEdit.model_construct(
        workbook=block.book.name,
        workbook_id=block.book.id,
        sheet=name,
        description=description,
        reads=[(own.sheet.name, own.box.address) for own in reads if own.workbook.id == block.book.id],
        header=header,
        values=[None if isinstance(value, CellError) or value == "" else plain(value) for value in values],
        formulas=formulas if any(formulas) else None,
        column=letters(at.box.left),
        header_row=block.box.top + 1,
        rows=[row + 1 for row in entries],
        number_format=code,
    )
    return bench.add(edit, reads)


def without_rows(block: Block, rows: Sequence[int]) -> list[s.Step]:
    """Whole rows of the sheet, unless something stands beside them: then the table's cells move up."""
    sheet, box, spans = block.sheet, block.box, cells.spans_of(rows)
    sides = cells.outside_of(cells.band("rows", (box.top, box.bottom)), box)
    strips = (
        cells.common(side, cells.band("rows", span))
        for side in sides
        if side.overlaps(cells.used(sheet))
        for span in spans
    )
    if not any(strip and any(cells.filled(sheet, strip)) for strip in strips):
        return [s.Delete(sheet=sheet.name, axis="rows", spans=spans)]
    if block.region or any(row < block.body.bottom for row in block.totals):
        raise Unanswerable(
            f"Other cells stand beside {block}, and would be deleted with its rows; move them first."
        )
    body, gone = block.body, set(rows)
    order = [row - body.top for row in sorted(block.rows, key=gone.__contains__)]
    tail = body._replace(top=body.bottom - len(gone) + 1)
    return [
        s.Reorder(sheet=sheet.name, range=body.address, order=order),
        s.Write.of(sheet.name, dict.fromkeys(cells.positions(tail))),
    ]


def reordered(block: Block, rows: Sequence[int]) -> list[s.Step]:
    """`rows` are the data rows in their new order. One that is hidden stays so, wherever it goes."""
    body, name, hidden = block.body, block.sheet.name, block.sheet.hidden_rows
    steps: list[s.Step] = [s.Reorder(sheet=name, range=body.address, order=[row - body.top for row in rows])]
    hides = cells.spans_of(place for place, row in enumerate(rows, body.top) if row in hidden)
    filters = [
        own for own in features_of(block.book, name).filters if own.criteria and own.box.overlaps(body)
    ]
    if hides and filters:
        steps.append(filters[0].model_copy(update={"hides": hides}))
    elif hides:
        steps.append(s.Size(sheet=name, axis="rows", spans=[(body.top, body.bottom)], hidden=False))
        steps.append(s.Size(sheet=name, axis="rows", spans=hides, hidden=True))
    return steps


def rank(cell: Cell) -> tuple[int, float, str]:
    """Excel's order: numbers and dates, text, truth values, errors."""
    if isinstance(cell, date | time | timedelta):
        return 0, cells.serial(cell), ""
    if isinstance(cell, int | float):
        return 2 * isinstance(cell, bool), cell, ""
    return (3, 0, cell.code) if isinstance(cell, CellError) else (1, 0, fold(cell or ""))


def changed_cells(
    bench: Bench,
    areas: Sequence[Place],
    new: Callable[[Cell], Cell],
    verb: str,
    number_format: str | None = None,
    reads: Sequence[Place] = (),
    rows: Container[int] | None = None,
) -> Result:
    """Proposes other values for the cells that hold no formula. `verb` has {} for the count and the place."""
    sheet, entries, formulas = areas[0].sheet, dict[Position, s.Entry](), 0
    results = [box for box in (*sheet.arrays.values(), *sheet.ignored) if box.height * box.width > 1]
    remembered = lru_cache(_REMEMBERED, typed=True)(new)  # most columns repeat a few values
    for area in areas:
        bench.scene.context.progress.check()
        for at, old in cells.filled_cells(sheet, area.box):
            if rows is not None and at[0] not in rows:
                continue
            if (value := remembered(old)) != old or type(value) is not type(old):
                if at in sheet.formulas or (results and any(box.holds(*at) for box in results)):
                    formulas += 1
                else:
                    entries[at] = cells.entry_of(value)
    if formulas:
        bench.scene.notes.append(
            f"Left {counted(formulas, 'result')} of formulas alone; change what those read."
        )
    if not entries:
        raise NothingToDo(
            f"No cell in {named(*areas)} would change{', apart from formulas' * bool(formulas)}."
        )
    steps: list[s.Step] = [s.Write.of(sheet.name, entries)]
    down, across = zip(*entries, strict=True)
    box = Box(min(down), min(across), max(down), max(across))
    for area in areas if number_format else ():
        if own := cells.common(area.box, box):
            steps.append(
                s.SetLook(sheet=sheet.name, range=own.address, look=Look(number_format=number_format))
            )
    what = f"{counted(len(entries), 'cell')} of {named(*areas)}"
    return bench.propose(replace(areas[0], box=box), verb.replace("{}", what, 1), steps, reads or areas)
