"""Workbooks in the formats that GEDA reads but does not write: xls, xlsb and ods."""

from geda.hosts.files.contents import Contents, check_cells
from geda.hosts.files.details import Details, extent, load_values, sheet_of
from geda.hosts.files.others import ods, xls, xlsb
from geda.hosts.files.xlsx.package import Package
from geda.progress import Progress


def read_other(name: str, data: bytes, package: Package | None, progress: Progress) -> Contents:
    """`package` is None for a file that is no zip."""
    loaded = load_values(data)
    check_cells(name, sum(height * width for height, width in (extent(values) for values, _ in loaded)))
    if package is None:
        found = xls.details(data, progress)
    else:
        found = (xlsb if package.workbook else ods).details(package, progress)
    return Contents(
        [sheet_of(values, hidden, found.get(values.name, Details()), progress) for values, hidden in loaded]
    )
