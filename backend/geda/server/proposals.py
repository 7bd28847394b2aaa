"""Edits that another assistant proposed, until a pane picks them up for the user to approve."""

from threading import Lock

from geda import limits
from geda.edits.preview import Preview


class Proposals:
    def __init__(self) -> None:
        self._waiting: list[tuple[Preview, bool]] = []
        self._lock = Lock()

    def add(self, preview: Preview, is_in_excel: bool) -> None:
        with self._lock:
            self._waiting = [*self._waiting, (preview, is_in_excel)][-limits.PREVIEWS :]

    def take(self, workbook_id: str | None) -> list[Preview]:
        """Those for this workbook, and those for files, which have no pane of their own."""
        with self._lock:
            taken = [
                preview
                for preview, is_in_excel in self._waiting
                if not is_in_excel or any(own.workbook_id == workbook_id for own in preview.changes)
            ]
            self._waiting = [entry for entry in self._waiting if entry[0] not in taken]
        return taken
