"""Workbooks in the formats that GEDA reads but does not write: xls, xlsb and ods."""

from geda.hosts.files.contents import Contents
from geda.hosts.files.details import Details, sheet_of
from geda.hosts.files.others import ods, xls, xlsb
from geda.hosts.files.values import Through, load_values
from geda.hosts.files.xlsx.package import Package
from geda.progress import Progress


def read_other(
    name: str, data: bytes, package: Package | None, cached: Through, progress: Progress
) -> Contents:
    """`package` is None for a file that is no zip."""
    loaded = cached(lambda: load_values(name, data, progress))
    if package is None:
        found = xls.details(data, progress)
    else:
        found = (xlsb if package.workbook else ods).details(package, progress)
    return Contents([sheet_of(values, found.get(values.name, Details())) for values in loaded])
