"""LibreOffice, where it is installed: slow to start, but closest to Excel on older formulas."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

from geda.formulas.engines import processes
from geda.formulas.graph import Area
from geda.formulas.values import number_of
from geda.progress import Progress

# It would follow an address that these are given as text.
NOT_GIVEN = frozenset({"INDIRECT", "FILTERXML", "HYPERLINK"})


def program() -> str | None:
    usual = [
        "/Applications/LibreOffice.app/Contents/MacOS",
        *(f"{os.environ[name]}/LibreOffice/program" for name in ("PROGRAMFILES",) if name in os.environ),
    ]
    return shutil.which("soffice") or shutil.which("soffice", path=os.pathsep.join(usual))


def calculate(data: bytes, areas: Sequence[Area], progress: Progress, deadline: float) -> list[object] | None:
    """In the worker's form. It has a profile of its own, so the user's windows and macros play no part."""
    from openpyxl import load_workbook

    with TemporaryDirectory(prefix="geda-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "work.xlsx").write_bytes(data)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        converting = ["--convert-to", "xlsx", "--outdir", str(folder / "out"), str(folder / "work.xlsx")]
        try:
            process = processes.start([program() or "", profile, "--headless", *converting])
            processes.watched(process, process.communicate, progress, deadline)
            book = load_workbook(folder / "out" / "work.xlsx", read_only=True, data_only=True)
        except (OSError, BadZipFile):
            return None
        cells: dict[tuple[int, int, int], object] = {}
        try:
            for index in {area.sheet for area in areas}:
                for row in book.worksheets[index].iter_rows():
                    progress.check()
                    for cell in (cell for cell in row if cell.value is not None):
                        number = number_of(cell.value)
                        value = (
                            (cell.value,)
                            if cell.data_type == "e"
                            else cell.value
                            if number is None
                            else number
                        )
                        cells[index, cell.row - 1, cell.column - 1] = value
        finally:
            book.close()
    return [cells.get(spot, "") for area in areas for spot in area.spots()]
