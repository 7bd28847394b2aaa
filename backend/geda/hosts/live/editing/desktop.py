"""Actions through xlwings, for a workbook without the pane: those that it can also take back."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import TYPE_CHECKING, Any, assert_never

import numpy as np

from geda.answers import steps as s
from geda.errors import GedaError
from geda.hosts.live.editing.actions import Action
from geda.hosts.live.excel.driver import Driver, box_of, columns_of, range_at, strips
from geda.hosts.live.reading.blocks import Block, read_blocks
from geda.hosts.live.values import GENERAL, TEXT, Entry, entry_for, moment_of
from geda.sheets import OUTPUT_MARK, Box, Position, column_letters

if TYPE_CHECKING:
    import xlwings as xw

# Each part of a look that xlwings has, with its property there. For mixed colours it reports a wrong one.
_LOOKS = {"number_format": "number_format", "bold": "font.bold", "italic": "font.italic", "font": "font.name"}
_LOOKS |= {"size": "font.size", "wrap": "wrap_text"}
_COLOURS = {"fill": "color", "color": "font.color"}
_COLOURED_CELLS = 500  # they are read one by one


def check(book: xw.Book, steps: Sequence[s.Step]) -> list[str]:
    """Raises unless all of the steps can be taken. Returns what the user should know."""
    if not all(_is_possible(book, step) for step in steps):
        raise GedaError(f"This edit needs the GEDA pane in {book.name}; open the pane there and ask again.")
    copies = any(isinstance(step, s.CopyLook) for step in steps)
    return [f"Without the GEDA pane in {book.name}, borders and alignment are not copied."] * copies


def _is_possible(book: xw.Book, step: s.Step) -> bool:
    match step:
        case s.Write() | s.AddSheet(position=None) | s.Insert() | s.SetName():
            return True
        case s.Size():
            return step.size is not None and not step.hidden
        case s.SetSheet():
            return step.model_dump(exclude_none=True).keys() <= {"step", "sheet", "name", "hidden"}
        case s.SetLook():
            parts = step.look.model_dump(exclude_defaults=True).keys()
            is_small = step.box.height * step.box.width <= _COLOURED_CELLS
            return parts <= _LOOKS.keys() | (_COLOURS.keys() if is_small else set())
        case s.CopyLook():
            source = Box.parse(step.source)
            return (source.height, source.width) == (step.box.height, step.box.width)
        case s.SetTable(style=None, totals=None):
            return any(table.name == step.name for sheet in book.sheets for table in sheet.tables)
        case (
            s.AddSheet() | s.SetTable() | s.ClearLook() | s.Merge() | s.Move() | s.Reorder() | s.Delete()
            | s.DeleteSheet() | s.SetPage() | s.Filter() | s.AddRule() | s.ClearRules() | s.Validate()
            | s.SetComment() | s.SetLink() | s.AddChart() | s.ChangeChart() | s.AddPicture()
            | s.DeleteDrawing() | s.AddPivot() | s.DeletePivot()
        ):  # fmt: skip
            return False
        case _:
            assert_never(step)


def carry_out(driver: Driver, book: xw.Book, actions: Sequence[Action]) -> list[Action]:
    """All of them or none. Returns the way back."""
    back: list[Action] = []
    try:
        for action in actions:
            _Editor(driver, book, action, back).perform()
    except Exception as error:  # COM and AppleScript share no error class
        for action in reversed(back):
            with suppress(Exception):
                _Editor(driver, book, action, []).perform()
        raise GedaError(
            f"Excel refused the edit ({error}); finish any cell or dialog there and try again."
        ) from error
    return back[::-1]


class _Editor:
    """Has a method for each action, which first adds to `back` what takes it back."""

    def __init__(self, driver: Driver, book: xw.Book, action: Action, back: list[Action]) -> None:
        self._driver, self._book, self._action, self._back = driver, book, action, back

    def perform(self) -> None:
        getattr(self, f"_{self._action['step']}")(**self._action)

    @property
    def _sheet(self) -> xw.Sheet:
        return self._book.sheets[self._action["sheet"]]

    def _keep(self, step: str, **details: Any) -> None:
        if not self._action.get("on_new_sheet"):
            self._back.append({"step": step, "sheet": self._action["sheet"], **details})

    def _parts(self, box: Box) -> Iterator[Box]:
        """Over filtered rows Excel puts values in the wrong cells. Rows that all show, or none, are safe."""
        return (part for part, _ in strips(self._sheet, box, lambda cells: cells.row_height))

    def _write(self, blocks: list[Action], dates: Sequence[Any] = (), **_: Any) -> None:
        codes = {(row, column): code for row, column, code in dates}
        for own in blocks:
            whole = Box(**own["box"])
            for old in (
                b for part in self._parts(whole) for b in read_blocks(self._driver, self._sheet, part)
            ):
                box, cells = old.box, range_at(self._sheet, old.box)
                lines = own["entries"][box.top - whole.top : box.bottom - whole.top + 1]
                entries = [list(line[box.left - whole.left : box.right - whole.left + 1]) for line in lines]
                before = [
                    [_entry(old, (row, column), typed) for column, typed in enumerate(line, box.left)]
                    for row, line in enumerate(_typed(cells, box), box.top)
                ]
                self._keep_look(box, "number_format")
                self._keep("write", blocks=[{"box": box._asdict(), "entries": before}])
                for row, line in enumerate(entries, box.top):
                    for column, entry in enumerate(line, box.left):
                        now, code = old.format_at(row, column), codes.get((row, column))
                        is_text = isinstance(entry, str) and not entry.startswith(("=", "#"))
                        if (code and not moment_of(now)) or (now == TEXT and not is_text):
                            range_at(self._sheet, Box(row, column, row, column)).number_format = (
                                code or GENERAL
                            )
                cells.formula2 = entries
                landed = [[bool(entry) for entry in line] for line in _typed(cells, box)]
                if landed != [[entry != "" for entry in line] for line in entries]:
                    raise GedaError(f"{box.address} did not take what was written")

    def _found(self, sheet: xw.Sheet, box: Box, part: str) -> Iterator[tuple[Box, Any]]:
        path = (_LOOKS | _COLOURS)[part].split(".")

        def read(cells: xw.Range) -> Any:
            return None if part in _COLOURS and len(cells) > 1 else reduce(getattr, path, cells)

        return (strip for column in columns_of(box) for strip in strips(sheet, column, read))

    def _keep_look(self, box: Box, part: str) -> None:
        if not self._action.get("on_new_sheet"):
            for strip, value in self._found(self._sheet, box, part):
                self._keep("paint", range=strip.address, part=part, value=value)

    def _paint(self, range: str, part: str, value: Any, **_: Any) -> None:
        *path, name = (_LOOKS | _COLOURS)[part].split(".")
        if value is not None or part == "fill":
            for box in self._parts(Box.parse(range)):
                shown = tuple(value) if isinstance(value, list) else None if value == "" else value
                setattr(reduce(getattr, path, range_at(self._sheet, box)), name, shown)

    def _set_look(self, range: str, look: Action, **_: Any) -> None:
        for part in look.keys() - {"borders"}:
            self._keep_look(Box.parse(range), part)
            self._paint(range, part, look[part])

    def _copy_look(self, range: str, source_sheet: str, source: str, **_: Any) -> None:
        origin, box = Box.parse(source), Box.parse(range)
        down, across = box.top - origin.top, box.left - origin.left
        for part in _LOOKS | _COLOURS:
            rows = max(1, _COLOURED_CELLS // box.width) if part in _COLOURS else box.height
            read = origin._replace(bottom=min(origin.bottom, origin.top + rows - 1))
            for strip, value in list(self._found(self._book.sheets[source_sheet], read, part)):
                target = Box(strip.top + down, strip.left + across, strip.bottom + down, strip.right + across)
                if any(own != value for _, own in self._found(self._sheet, target, part)):
                    self._keep_look(target, part)
                    self._paint(target.address, part, value)

    def _size(self, axis: str, spans: list[list[int]], size: float, **_: Any) -> None:
        name = "row_height" if axis == "rows" else "column_width"
        for line in (line for first, last in spans for line in range(first, last + 1)):
            cell = range_at(self._sheet, Box(line, 0, line, 0) if axis == "rows" else Box(0, line, 0, line))
            self._keep("size", axis=axis, spans=[[line, line]], size=getattr(cell, name))
            setattr(cell, name, size)

    def _lines(self, axis: str, at: int, count: int) -> xw.Range:
        ends = (str(line + 1) if axis == "rows" else column_letters(line) for line in (at, at + count - 1))
        return self._sheet.range(":".join(ends))

    def _insert(self, axis: str, at: int, count: int, **_: Any) -> None:
        self._lines(axis, at, count).insert("down" if axis == "rows" else "right")
        self._keep("remove", axis=axis, at=at, count=count)

    def _remove(self, axis: str, at: int, count: int, **_: Any) -> None:
        self._lines(axis, at, count).delete()

    def _add_sheet(self, sheet: str, output: bool, **_: Any) -> None:
        added = self._book.sheets.add(sheet, after=self._book.sheets[-1])
        self._keep("delete_sheet")
        if output:
            mark = added.names.add(OUTPUT_MARK, "=TRUE").api
            mark.visible.set(False) if sys.platform == "darwin" else setattr(mark, "Visible", False)

    def _delete_sheet(self, **_: Any) -> None:
        self._sheet.delete()

    def _set_sheet(self, sheet: str, name: str | None = None, hidden: bool | None = None, **_: Any) -> None:
        if hidden is not None:
            self._keep("set_sheet", hidden=not self._sheet.visible)
            self._sheet.visible = not hidden
        if name is not None:
            self._sheet.name = name
            self._back.append({"step": "set_sheet", "sheet": name, "name": sheet})

    def _set_name(self, name: str, formula: str | None = None, **_: Any) -> None:
        known = next((own for own in self._book.names if own.name.casefold() == name.casefold()), None)
        self._keep("set_name", name=name, formula=known and known.refers_to)
        if known and formula:
            known.refers_to = formula
        elif known:
            known.delete()
        elif formula:
            self._book.names.add(name, formula)

    def _set_table(self, name: str, range: str, **_: Any) -> None:
        table = self._sheet.tables[name]
        self._keep("set_table", name=name, range=box_of(table.range).address)
        table.resize(range_at(self._sheet, Box.parse(range)))


def _entry(block: Block, at: Position, typed: str) -> Entry:
    """A cell that only shows a part of a spill has nothing typed in it."""
    return typed if at in block.formulas or not typed else entry_for(block.value_at(*at), from_1904=False)


def _typed(cells: xw.Range, box: Box) -> list[list[str]]:
    """Engines differ in how they shape a single row, column or cell."""
    grid: list[list[str]] = np.array(cells.formula2, dtype=object).reshape(box.height, box.width).tolist()
    return grid
