"""Workbooks in files: xlsx, xlsm, xlsb, xls, ods, csv and tsv."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from geda.hosts.files.reading import SUFFIXES, read_ahead, read_workbook

if TYPE_CHECKING:
    from geda.answers import SheetEdit
    from geda.hosts.files.host import FileHost

__all__ = ["SUFFIXES", "FileHost", "read_ahead", "read_workbook", "write_workbook"]


def __getattr__(name: str) -> Any:
    """The host needs most of GEDA, and a file can be read while that loads."""
    if name != "FileHost":
        raise AttributeError(name)
    from geda.hosts.files.host import FileHost

    return FileHost


def write_workbook(path: Path, sheets: Sequence["SheetEdit"]) -> None:
    """A new workbook with a table on each sheet."""
    from geda.hosts.files.writing import write_sheets  # reading must not wait for XlsxWriter to load

    write_sheets(path, sheets)
