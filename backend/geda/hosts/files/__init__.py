"""Workbooks in files."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from python_calamine import CalamineWorkbook

from geda.answers import Edit
from geda.errors import GedaError
from geda.progress import SILENT, Progress
from geda.sheets import Sheet, Workbook


@cache
def read_workbook(path: Path) -> Workbook:
    book = CalamineWorkbook.from_path(path)
    sheets = [Sheet(n, book.get_sheet_by_name(n).to_python(skip_empty_area=False)) for n in book.sheet_names]
    return Workbook(str(path), path.name, sheets)


class FileHost:
    def __init__(self, paths: Sequence[Path], out: Path | None = None) -> None:
        self._paths = [Path(p) for p in paths]

    def workbooks(self, progress: Progress = SILENT) -> Sequence[Workbook]:
        return [read_workbook(f) for p in self._paths for f in (sorted(p.glob("*.xlsx")) if p.is_dir() else [p])]

    def apply(self, edits: Sequence[Edit]) -> list[str]:
        raise GedaError("Files cannot be edited yet.")
