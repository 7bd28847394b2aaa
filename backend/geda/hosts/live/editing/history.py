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
            notes: list[str] = []
            names = {
                name: view.copies[key].outline.name for name, key in record.keys.items() if key in view.copies
            }
            changes = [
                replace(change, sheet=names.get(change.sheet, change.sheet)) for change in record.changes
            ]
            steps = [back for change in reversed(changes) if (back := _taking_back(view, change, notes))]
            for change in steps:
                view.check_unprotected(change)
            if steps:
                write(steps)
            self._records.pop()
            if steps or record.confirmed:  # otherwise the edit never reached the workbook
                return notes
        raise GedaError(f"GEDA has made no edit in {view.workbook.name} that it could undo.")


def _taking_back(view: View, change: Change, notes: list[str]) -> Change | None:
    if not view.has_sheet(change.sheet):
        notes.append(f"Sheet {change.sheet} is already gone.")
        return None
    if change.adds_drawing:
        is_there = change.adds_drawing in view.driver.drawings(view.book.sheets[change.sheet])
        notes.append(
            f"Removed the picture from {change.sheet}." if is_there else "The picture is already gone."
        )
        return change.reversed() if is_there else None

    sheet = view.copy(change.sheet).sheet
    now = view.read(change.sheet, change.after).contents
    ours = {at: content for at, content in now.items() if content.entry == change.after[at].entry}
    spared = sum(content.entry != "" for at, content in now.items() if at not in ours)
    if change.adds_sheet and not spared and _holds_only(view, sheet, change):
        notes.append(f"Removed the sheet {change.sheet}.")
        return change.reversed()
    if change.adds_sheet and _is_referred_to(view, sheet):
        notes.append(f"The sheet {change.sheet} stays as it is, because formulas elsewhere refer to it.")
        return None

    notes.append(f"Took back {count(len(ours), 'cell')} in {change.sheet}!{around(change.after).address}.")
    if spared:
        notes.append(f"Left {count(spared, 'cell')} that you changed afterwards.")
    elif change.adds_sheet:
        notes.append("The sheet stays, since you have added to it.")
    if not ours:
        return None
    back = replace(change, adds_sheet=False).reversed()
    restyle, resize = back.restyle, None
    for table in sheet.regions:  # as it is now, for it may have gained rows or columns
        if change.resize and table.name == change.resize.table:
            column = change.resize.after.right
            if table.box.right == column and not spared:
                resize = Resize(table.name, table.box, table.box._replace(right=column - 1))
            else:
                ours.pop((table.box.top, column), None)  # the column stays in the Table, under its header
    return replace(
        back,
        before=ours,
        after={at: change.before.get(at, EMPTY) for at in ours},
        restyle=restyle
        and replace(restyle, rows=[row for row in restyle.rows if (row, restyle.column) in ours]),
        resize=resize,
        width=None if spared else back.width,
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
        and not _is_referred_to(view, sheet)
    )


def _is_referred_to(view: View, sheet: Sheet) -> bool:
    marks = (
        f"{sheet.name}!",
        sheet.name.replace("'", "''") + "'!",
        *(region.name for region in sheet.regions),
    )
    others = (other for other in view.workbook.sheets if other is not sheet)
    return any(mark in formula for other in others for formula in other.formulas.values() for mark in marks)
