"""Preview, then apply, for workbooks in files. The edit goes into a copy."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

from geda import limits
from geda.answers import CellsEdit, ColumnEdit, Edit, SheetEdit, Value
from geda.errors import GedaError
from geda.hosts.files import FileHost
from geda.hosts.live.editing.preview import Area, Preview, count
from geda.server.recent import Recent
from geda.sheets import Box, Sheet

_SHOWN_ROWS = 6
_SHOWN_COLUMNS = 8


@dataclass
class _Pending:
    edits: Sequence[Edit]
    sheets: list[Sheet | None]  # the one that each edit goes into, as it was at the preview
    overwrites: int
    is_applied: bool = False


class FileEdits:
    def __init__(self, files: FileHost) -> None:
        self._files = files
        self._pending = Recent[_Pending](limits.PREVIEWS)
        self._committing = Lock()

    def holds(self, key: str) -> bool:
        return self._pending.get(key) is not None

    def preview(self, edits: Sequence[Edit]) -> Preview:
        key = secrets.token_hex(8)
        changes = [change for edit in edits if isinstance(edit, CellsEdit) for change in edit.changes]
        overwrites = sum(change.old not in (None, "") for change in changes)
        self._pending.keep(key, _Pending(edits, self._sheets(edits), overwrites))
        return Preview(
            id=key,
            summary=" ".join(map(_sentence, edits)),
            overwrites=overwrites,
            areas=[_area(edit) for edit in edits],
            notes=["The original file stays as it is. Download the edited copy before you stop GEDA."],
        )

    def commit(self, key: str, overwrite: bool) -> list[str]:
        with self._committing:
            pending = self._pending.get(key)
            if pending is None or pending.is_applied:
                raise GedaError("This edit was already made or its preview has expired; ask again.")
            if pending.overwrites and not overwrite:
                raise GedaError(
                    f"This would replace {count(pending.overwrites, 'cell')}; confirm that first."
                )
            for edit, then, now in zip(
                pending.edits, pending.sheets, self._sheets(pending.edits), strict=True
            ):
                if (then and then.rows) != (now and now.rows):
                    raise GedaError(
                        f"{edit.sheet} has changed since the preview, so nothing was written; ask again."
                    )
            notes = self._files.apply(pending.edits)
            pending.is_applied = True
            copies = self._files.copies().values()  # the user downloads these, and needs no path to them
            return [note for note in notes if not any(str(copy) in note for copy in copies)]

    def _sheets(self, edits: Sequence[Edit]) -> list[Sheet | None]:
        sheets = {(book.id, sheet.name): sheet for book in self._files.workbooks() for sheet in book.sheets}
        return [sheets.get((edit.workbook_id, edit.sheet)) for edit in edits]


def _sentence(edit: Edit) -> str:
    match edit:
        case ColumnEdit():
            return f"Adds the column {edit.header} to {edit.workbook}."
        case SheetEdit():
            return f"Adds the sheet {edit.sheet} to {edit.workbook}."
        case CellsEdit():
            return f"Changes {count(len(edit.changes), 'cell')} in {edit.workbook}."


def _area(edit: Edit) -> Area:
    rows: Sequence[Sequence[Value]]
    replaced = []
    match edit:
        case ColumnEdit():
            address = f"{edit.column}{edit.header_row}:{edit.column}{max(edit.rows, default=edit.header_row)}"
            rows = [[edit.header], *([value] for value in edit.values[:_SHOWN_ROWS])]
        case SheetEdit():
            top = len(edit.preamble) + bool(edit.preamble)
            address = Box(top, 0, top + len(edit.rows), len(edit.columns) - 1).address
            rows = [edit.columns, *edit.rows[:_SHOWN_ROWS]]
        case CellsEdit():
            tops, lefts, _, _ = zip(*(Box.parse(change.cell) for change in edit.changes), strict=True)
            address = Box(min(tops), min(lefts), max(tops), max(lefts)).address
            rows = [[change.cell, change.new] for change in edit.changes[:_SHOWN_ROWS]]
            replaced = [f"{change.cell}: {_text(change.old)}" for change in edit.changes[:_SHOWN_ROWS]]
    return Area(
        workbook=edit.workbook,
        workbook_id=edit.workbook_id,
        sheet=edit.sheet,
        range=address,
        new_sheet=isinstance(edit, SheetEdit),
        rows=[[_text(value) for value in row[:_SHOWN_COLUMNS]] for row in rows[:_SHOWN_ROWS]],
        replaced=replaced,
    )


def _text(value: Value) -> str:
    return f"{value:.10g}" if isinstance(value, float) else "" if value is None else str(value)
