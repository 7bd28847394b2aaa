"""GEDA's own undo. It takes back only cells that still hold what GEDA wrote."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from geda import limits
from geda.errors import GedaError
from geda.hosts.live.editing.change import EMPTY, Change, Resize, around
from geda.hosts.live.editing.preview import count
from geda.hosts.live.editing.view import View
from geda.hosts.live.excel.driver import CHART_SHEET
from geda.sheets import Box, Sheet


@dataclass(eq=False)
class Record:
    changes: list[Change]
    keys: dict[str, str]  # by the sheet's name then, in case it is renamed
    confirmed: bool = False  # False if the connection broke before Excel replied
    moved: str | None = None  # a sheet on which its cells have since been shifted or sorted


class History:
    def __init__(self) -> None:
        self._records: deque[Record] = deque(maxlen=limits.UNDO_STEPS)

    def add(self, view: View, changes: Sequence[Change]) -> Record:
        self._records.append(Record(list(changes), view.keys))
        return self._records[-1]

    def drop(self, record: Record) -> None:
        self._records.remove(record)

    def confirm(self, record: Record, view: View) -> None:
        """Keep the cells as Excel holds them, for it respells formulas."""
        record.confirmed = True
        record.keys = view.keys
        record.changes = [
            replace(change, after=view.read(change.sheet, change.after).contents) for change in record.changes
        ]

    def notice_move(self, key: str, areas: Sequence[Box] | None) -> None:
        for record in list(self._records):
            for change in record.changes:
                if change.after and record.keys.get(change.sheet) == key:
                    box = around(change.after)
                    if not areas or any(area.top <= box.bottom and area.left <= box.right for area in areas):
                        record.moved = change.sheet

    def undo(self, view: View, write: Callable[[Sequence[Change]], None]) -> list[str]:
        while self._records:
            record = self._records[-1]
            if record.moved:
                self._records.pop()
                raise GedaError(
                    f"Cells on {record.moved} were inserted, deleted or sorted after GEDA's last edit, so it "
                    "cannot be undone safely; remove it by hand."
                )
            undoing = _Undoing(view, record)
            steps = [back for change in reversed(record.changes) if (back := undoing.take_back(change))]
            for change in steps:
                view.check_unprotected(change)
            if steps:
                write(steps)
            self._records.pop()
            if steps or record.confirmed:  # otherwise the edit never reached the workbook
                return undoing.notes
        raise GedaError(f"GEDA has made no edit in {view.workbook.name} that it could undo.")


class _Undoing:
    def __init__(self, view: View, record: Record) -> None:
        self._view, self._record = view, record
        self._tables: dict[str, Box] = {}  # as the steps so far leave them
        self.notes: list[str] = []

    def take_back(self, change: Change) -> Change | None:
        view = self._view
        key = self._record.keys.get(change.sheet) or view.keys.get(change.sheet)
        if key not in view.copies:
            self.notes.append(f"The sheet {change.sheet} is already gone.")
            return None
        sheet = view.copies[key].sheet
        change = replace(change, sheet=sheet.name)
        if not change.adds_drawing:
            return self._cells(change, sheet)
        is_there = change.adds_drawing in view.driver.drawings(view.book.sheets[sheet.name])
        self.notes.append(
            f"Removed the picture from {sheet.name}." if is_there else "The picture is gone already."
        )
        return change.reversed() if is_there else None

    def _cells(self, change: Change, sheet: Sheet) -> Change | None:
        now = self._view.read(sheet.name, change.after).contents
        ours = {at: content for at, content in now.items() if content.entry == change.after[at].entry}
        spared = sum(content.entry != "" for at, content in now.items() if at not in ours)
        was_written = any(now[at].entry != change.before.get(at, EMPTY).entry for at in ours)
        if not (was_written or self._record.confirmed):
            return None
        if change.adds_sheet and _is_referred_to(self._view, sheet):
            self.notes.append(
                f"The sheet {sheet.name} stays as it is, because formulas elsewhere refer to it."
            )
            return None
        if change.adds_sheet and not spared and _holds_only(self._view, sheet, change):
            self.notes.append(f"Removed the sheet {sheet.name}.")
            return change.reversed()

        resize = None
        for table in sheet.regions:
            if change.resize and table.name == change.resize.table:
                box, column = self._tables.get(table.name, table.box), change.resize.after.right
                if box.right == column and not spared:  # it may have gained rows since
                    self._tables[table.name] = box._replace(right=column - 1)
                    resize = Resize(table.name, box, self._tables[table.name])
                else:
                    ours.pop((box.top, column), None)  # the column stays in the Table, under its header
        self.notes.append(
            f"Took back {count(len(ours), 'cell')} in {sheet.name}!{around(change.after).address}."
        )
        if spared:
            self.notes.append(f"Left {count(spared, 'cell')} that you changed afterwards.")
        elif change.adds_sheet:
            self.notes.append("The sheet stays, since you have added to it.")
        back = replace(change, adds_sheet=False).reversed()
        if restyle := back.restyle:
            restyle = replace(restyle, rows=[row for row in restyle.rows if (row, restyle.column) in ours])
        after = {at: change.before.get(at, EMPTY) for at in ours}
        width = None if spared else back.width
        return (
            replace(back, before=ours, after=after, restyle=restyle, resize=resize, width=width)
            if ours
            else None
        )


def _holds_only(view: View, sheet: Sheet, change: Change) -> bool:
    """Whether deleting the sheet would lose nothing of the user's."""
    filled = (
        (row, column) for row, line in enumerate(sheet.rows) for column, cell in enumerate(line) if cell != ""
    )
    drawings = view.driver.drawings(view.book.sheets[sheet.name])
    return (
        all(position in change.after for position in filled)
        and not sheet.formulas
        and all(name.startswith(CHART_SHEET) for name in drawings)
    )


def _is_referred_to(view: View, sheet: Sheet) -> bool:
    marks = (
        f"{sheet.name}!",
        sheet.name.replace("'", "''") + "'!",
        *(region.name for region in sheet.regions),
    )
    others = (other for other in view.workbook.sheets if other is not sheet)
    return any(mark in formula for other in others for formula in other.formulas.values() for mark in marks)
