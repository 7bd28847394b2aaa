"""Workbooks in files: xlsx, xlsm, xlsb, xls, ods, csv and tsv."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from geda.hosts.files.reading import SUFFIXES, read_ahead, read_workbook

if TYPE_CHECKING:
    from geda.answers import Chart, SheetEdit
    from geda.hosts.files.host import FileHost

__all__ = ["SUFFIXES", "FileHost", "read_ahead", "read_workbook", "write_workbook"]


def __getattr__(name: str) -> Any:
    """The host needs most of GEDA, and a file can be read while that loads."""
    if name != "FileHost":
        raise AttributeError(name)
    from geda.hosts.files.host import FileHost

    return FileHost


def write_workbook(
    path: Path, sheets: Sequence["SheetEdit"], charts: Mapping[str, "Chart"] | None = None
) -> None:
    """A new report: each sheet's table, and beside it a native chart if one is given for the sheet's name."""
    from geda.hosts.files.writing import write_report  # reading must not wait for XlsxWriter to load

    write_report(path, sheets, charts or {})
