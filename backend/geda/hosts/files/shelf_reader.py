"""The workbooks on a shelf, each read once for as long as its file is unchanged."""

from dataclasses import fields, replace

from geda.errors import Cancelled, GedaError
from geda.hosts.files.reading import read_workbook, stamp
from geda.hosts.files.shelf import Served, Shelf
from geda.progress import SILENT, Progress
from geda.sheets import Sheet, Workbook
from geda.tables.cells import cells_of


class ShelfReader:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._books: dict[str, tuple[object, Workbook]] = {}

    def workbooks(self, progress: Progress = SILENT) -> list[Workbook]:
        """A bad file that was named is an error. One in a folder has a note and no sheets."""
        served, books = self._shelf.served(), []
        for key, file in served.items():
            try:
                books.append(self.read(key, file, progress))
            except GedaError as error:
                if file.named or isinstance(error, Cancelled):
                    raise
                books.append(Workbook(key, file.name, (), [str(error)]))
        self._books = {key: entry for key, entry in list(self._books.items()) if key in served}
        return books

    def read(self, key: str, file: Served, progress: Progress = SILENT) -> Workbook:
        """Its edited copy if it has one, under the original's id and name."""
        version, known = (file, stamp(file.current)), self._books.get(key)
        if known is None or known[0] != version:
            book = read_workbook(file.current, progress, self._shelf.cache)
            if (book.id, book.name) != (key, file.name) or file.notes:
                book = replace(book, id=key, name=file.name, notes=[*file.notes, *book.notes])
            if known:
                book = _with_unchanged(book, known[1])
            known = self._books[key] = version, book
        return known[1]


def _with_unchanged(book: Workbook, earlier: Workbook) -> Workbook:
    """A sheet that an edit left alone stays the same object, so that its tables need not be found again."""
    known = {sheet.name: sheet for sheet in earlier.sheets}
    return replace(
        book,
        sheets=[
            old if (old := known.get(sheet.name)) and _is_same(old, sheet) else sheet for sheet in book.sheets
        ],
    )


def _is_same(one: Sheet, other: Sheet) -> bool:
    details = (field.name for field in fields(Sheet) if field.name != "rows")
    return cells_of(one.rows).is_same(cells_of(other.rows)) and all(
        getattr(one, name) == getattr(other, name) for name in details
    )
