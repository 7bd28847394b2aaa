"""Making changes in a Book: all of them or none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from geda.hosts.live.editing.change import EMPTY, Change, Resize, Restyle, Width, around
from geda.hosts.live.excel.driver import Driver, Step, range_at
from geda.hosts.live.values import GENERAL, TEXT, Entry
from geda.sheets import Box, Position

if TYPE_CHECKING:
    import xlwings as xw

_WRITE_CHARACTERS = 150_000  # in one write; escaped as JSON they may take six bytes each


def write(driver: Driver, book: xw.Book, changes: Sequence[Change]) -> None:
    steps = [step for change in changes for step in _steps(driver, book, change)]
    rollback = [step for change in reversed(changes) for step in _steps(driver, book, change.reversed())]
    driver.transact(book, steps, rollback)


def _steps(driver: Driver, book: xw.Book, change: Change) -> Iterator[Step]:
    """The Table is resized before its cells are written, since Excel never leaves a header cell empty."""
    writer = _Writer(driver, book, change.sheet)
    if change.adds_sheet:
        yield lambda: book.sheets.add(change.sheet, after=book.sheets[-1])
    if change.resize:
        yield partial(writer.resize, change.resize)
    if change.restyle:
        yield partial(writer.restyle, change.restyle)

    restyled = {(row, change.restyle.column) for row in change.restyle.rows} if change.restyle else set()
    # A cell formatted as text would keep a formula or a number as text, so that format comes only afterwards.
    reset = {at for at in change.after if at in restyled or change.before.get(at, EMPTY).format == TEXT}
    yield partial(writer.format, dict.fromkeys(reset, GENERAL))
    yield partial(writer.enter, {at: content.entry for at, content in change.after.items()})
    formats = {}
    for at, content in change.after.items():
        old = change.before.get(at, EMPTY)
        # Excel may have given a formula the format of the cells that it refers to.
        if content.format != (GENERAL if at in reset else old.format) or str(old.entry).startswith("="):
            formats[at] = content.format
    yield partial(writer.format, formats)

    if change.header:
        yield partial(writer.dress, change.header, around(change.after))
    if change.width:
        yield partial(writer.widen, change.width, around(change.after))
    if change.deletes_drawing:
        yield lambda: driver.delete_drawing(writer.sheet, str(change.deletes_drawing))
    if change.deletes_sheet:
        yield lambda: writer.sheet.delete()


class _Writer:
    def __init__(self, driver: Driver, book: xw.Book, sheet_name: str) -> None:
        self._driver, self._book, self._name = driver, book, sheet_name

    @property
    def sheet(self) -> xw.Sheet:
        return self._book.sheets[self._name]  # looked up late, since an earlier step may add it

    def resize(self, resize: Resize) -> None:
        self.sheet.tables[resize.table].resize(range_at(self.sheet, resize.after))

    def restyle(self, restyle: Restyle) -> None:
        sheet = self.sheet
        for box in rectangles((row, restyle.column) for row in restyle.rows):
            source = box._replace(left=restyle.like, right=restyle.like)
            self._driver.copy_look(range_at(sheet, source), range_at(sheet, box))

    def format(self, formats: Mapping[Position, str]) -> None:
        sheet = self.sheet
        by_code: dict[str, list[Position]] = {}
        for position, code in formats.items():
            by_code.setdefault(code, []).append(position)
        for code, positions in by_code.items():
            for box in rectangles(positions):
                range_at(sheet, box).number_format = code

    def enter(self, entries: Mapping[Position, Entry]) -> None:
        sheet = self.sheet
        for box in rectangles(entries):
            lines: list[list[Entry]] = []
            size = 0
            for row in range(box.top, box.bottom + 1):
                lines.append([entries[row, column] for column in range(box.left, box.right + 1)])
                size += sum(len(entry) + 3 if isinstance(entry, str) else 8 for entry in lines[-1])
                if size > _WRITE_CHARACTERS or row == box.bottom:
                    range_at(sheet, box._replace(top=row - len(lines) + 1, bottom=row)).formula = lines
                    lines, size = [], 0

    def dress(self, header: Box, written: Box) -> None:
        range_at(self.sheet, header).font.bold = True
        range_at(self.sheet, written._replace(top=header.top)).autofit()  # not to the long lines above it

    def widen(self, width: Width, written: Box) -> None:
        cells = range_at(self.sheet, written._replace(left=width.column, right=width.column))
        if width.after is None:
            cells.autofit()
        else:
            cells.column_width = width.after


def rectangles(positions: Iterable[Position]) -> list[Box]:
    """Few boxes that cover exactly these cells, from the top left."""
    runs: list[Box] = []
    for column, row in sorted((column, row) for row, column in positions):
        if runs and runs[-1].left == column and runs[-1].bottom == row - 1:
            runs[-1] = Box(runs[-1].top, column, row, column)
        else:
            runs.append(Box(row, column, row, column))
    boxes: list[Box] = []
    for run in sorted(runs, key=lambda run: (run.top, run.bottom, run.left)):
        if boxes and (boxes[-1].top, boxes[-1].bottom, boxes[-1].right) == (
            run.top,
            run.bottom,
            run.left - 1,
        ):
            boxes[-1] = boxes[-1]._replace(right=run.right)
        else:
            boxes.append(run)
    return boxes
