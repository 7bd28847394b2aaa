"""An xlsx or xlsm file as sheets and names."""

import re
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread

from python_calamine import CalamineError

from geda.errors import GedaError
from geda.hosts.files.contents import Contents, check_cells
from geda.hosts.files.details import sheet_of
from geda.hosts.files.values import Through, Values, load_values
from geda.hosts.files.xlsx.package import Package
from geda.hosts.files.xlsx.scan import scan_sheet
from geda.hosts.files.xlsx.strays import measure
from geda.hosts.files.xlsx.styles import read_looks
from geda.progress import Progress
from geda.sheets import OUTPUT_MARK, UNCALCULATED, Box, Region

_NAMED_RANGE = re.compile(r"(?:'((?:[^']|'')+)'|([^'!(]+))!(\$[A-Z]+(?:\$\d+)?:\$[A-Z]+(?:\$\d+)?)")


def read_xlsx(name: str, data: bytes, package: Package, cached: Through, progress: Progress) -> Contents:
    message, parts = f"Reading {name}", package.sheets()
    progress.step(message, 0)
    sizes = {sheet: measure(package, part, progress) for sheet, part in parts.items()}
    check_cells(name, sum(size for size, _ in sizes.values()))
    notes = [
        f"{name}, {sheet}: {', '.join(strays[:3])}{' and more' * (len(strays) > 3)} far from the data "
        f"{'was' if len(strays) == 1 else 'were'} left out."
        for sheet, (_, strays) in sizes.items()
        if strays
    ]
    total, done = sum(map(package.size, parts.values())), 0

    def on_bytes(count: int) -> None:
        nonlocal done
        done += count
        progress.step(message, 0.6 * min(1, done / total))

    def load() -> list[Values]:
        try:
            return load_values(name, package.packed(level=0) if package.is_changed else data, progress)
        except CalamineError:
            # It refuses a zip whose two lists of its parts give different dates, which Excel does not mind.
            return load_values(name, package.packed(level=1), progress)

    loading = _started(lambda: cached(load))
    looks = read_looks(package)
    found = {sheet: scan_sheet(package, part, looks, on_bytes) for sheet, part in parts.items()}
    while not wait([loading], timeout=0.1).done:
        progress.check()
    names, regions = _defined_names(package), _named_ranges(package)
    # Programs that cannot calculate store 0 for every formula, and ask Excel to work them out on opening.
    never_calculated = package.is_set("calcPr", "fullCalcOnLoad") and all(
        zeros for _, zeros in found.values()
    )
    date1904, sheets = package.is_set("workbookPr", "date1904"), []
    for values in loading.result():
        details, _ = found[values.name]
        details.date1904 = date1904
        details.output = names.pop(f"{values.name}!{OUTPUT_MARK}", None) is not None
        details.regions += regions.get(values.name, [])
        if never_calculated:
            details.errors |= dict.fromkeys(details.formulas, UNCALCULATED)
        sheets.append(sheet_of(values, details))
    progress.step(message, 1)
    return Contents(sheets, notes, names)


def _started(work: Callable[[], list[Values]]) -> Future[list[Values]]:
    """Calamine lets go of the interpreter. It cannot be stopped, but nobody need wait for it."""
    future: Future[list[Values]] = Future()

    def load() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=load, daemon=True).start()
    return future


def _defined_names(package: Package) -> dict[str, str]:
    """As `Workbook.names` holds them, without Excel's own print areas and filters."""
    root = package.xml(package.workbook)
    sheets = {str(at): sheet.get("name") for at, sheet in enumerate(root.iterfind("{*}sheets/{*}sheet"))}
    found = {}
    for defined in root.iterfind("{*}definedNames/{*}definedName"):
        name, sheet = defined.get("name", ""), sheets.get(defined.get("localSheetId"))
        if not name.startswith("_xl"):
            text = re.sub(r"_xl(?:fn|ws|pm)\.", "", defined.text or "")
            found[f"{sheet}!{name}" if sheet else name] = f"={text}"
    return found


def _named_ranges(package: Package) -> dict[str, list[Region]]:
    """By sheet."""
    found: dict[str, list[Region]] = {}
    for defined in package.xml(package.workbook).iterfind("{*}definedNames/{*}definedName"):
        name, match = defined.get("name", ""), _NAMED_RANGE.fullmatch(defined.text or "")
        if match and not name.startswith("_") and defined.get("hidden") not in ("1", "true"):
            try:
                region = Region("name", name, Box.parse(match[3]))
            except GedaError:
                continue
            found.setdefault((match[1] or match[2]).replace("''", "'"), []).append(region)
    return found
