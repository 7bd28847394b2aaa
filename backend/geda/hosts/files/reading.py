"""A file as a workbook."""

import hashlib
import zlib
from collections import OrderedDict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any
from zipfile import BadZipFile

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from geda import limits
from geda.errors import GedaError
from geda.hosts.files.xlsx.package import Package
from geda.hosts.files.xlsx.scan import Details, defined_names, hidden_sheets, named_ranges, scan_sheet
from geda.hosts.files.xlsx.strays import measure
from geda.hosts.files.xlsx.styles import Styles
from geda.progress import SILENT, Progress
from geda.sheets import OUTPUT_MARK, UNCALCULATED, Box, Sheet, Workbook

TEXT_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *TEXT_SUFFIXES)

_LARGE_BYTES = 4_000_000  # unpacked; reading less is over before a progress bar could be seen
_CACHED_CELLS = 5_000_000
_CACHED_FILES = 256

Stamp = tuple[int, int, int]
_Contents = tuple[list[Sheet], list[str], dict[str, str]]  # sheets, notes and defined names

_cache: OrderedDict[Path, tuple[Stamp, Workbook, int]] = OrderedDict()
_lock = Lock()


def read_workbook(path: Path, progress: Progress = SILENT) -> Workbook:
    """The same object for as long as the file is unchanged and the cache has room."""
    place, now = Path(path).resolve(), stamp(Path(path))
    with _lock:
        if place in _cache and _cache[place][0] == now:
            _cache.move_to_end(place)
            return _cache[place][1]
    sheets, notes, names = _read(Path(path), now[0], progress)
    book = Workbook(workbook_id(place), Path(path).name, sheets, notes, names, place)
    with _lock:
        _cache[place] = now, book, sum(len(sheet.rows) * len(sheet.rows[0]) for sheet in sheets if sheet.rows)
        _cache.move_to_end(place)
        while len(_cache) > _CACHED_FILES or (
            len(_cache) > 1 and sum(entry[2] for entry in _cache.values()) > _CACHED_CELLS
        ):
            _cache.popitem(last=False)
    return book


def workbook_id(path: Path, relative_to: Path | None = None) -> str:
    place = path.relative_to(relative_to) if relative_to else path.resolve()
    return "file-" + hashlib.sha256(bytes(place)).hexdigest()[:12]


def stamp(path: Path) -> Stamp:
    """Changes whenever the file does."""
    with explained(path):
        status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ino


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Whatever goes wrong with a file, as a sentence."""
    damaged = f"{path.name} is damaged or is not a workbook; open it in Excel and save it again as xlsx."
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise GedaError(f"{path} does not exist; check the name and the folder.") from None
    except PermissionError:
        raise GedaError(
            f"{path.name} may not be read; close the program that has it open, or ask for access."
        ) from None
    except PasswordError:
        raise GedaError(
            f"{path.name} is password-protected; ask in Excel, or save a copy without the password."
        ) from None
    except OSError as error:
        raise GedaError(
            f"{path.name} could not be read ({error.strerror}); try a copy of it."
            if error.strerror
            else damaged
        ) from error
    except (
        CalamineError,
        BadZipFile,
        zlib.error,
        EOFError,
        SyntaxError,
        LookupError,
        ValueError,
        RuntimeError,
        OverflowError,
    ) as error:
        raise (_too_many_cells(path) if "Cell limit" in str(error) else GedaError(damaged)) from error
    except BaseException as error:
        if (
            type(error).__name__ != "PanicException"
        ):  # how calamine's Rust code gives up; it cannot be imported
            raise
        raise GedaError(damaged) from error


def open_package(data: bytes) -> Package | None:
    """Of an xlsx or xlsm file, whatever its name says."""
    package = Package(data) if data.startswith(b"PK") else None
    return package if package and package.workbook.endswith(".xml") else None


def _read(path: Path, size: int, progress: Progress) -> _Contents:
    is_text = path.suffix.lower() in TEXT_SUFFIXES
    if path.suffix.lower() not in SUFFIXES:
        raise GedaError(
            f"{path.name} is not a kind of file that GEDA reads; save it as one of {', '.join(SUFFIXES)}."
        )
    if not size:
        raise GedaError(f"{path.name} is empty; save or download it again.")
    _check_size(path, size, limits.TEXT_FILE_BYTES if is_text else limits.UNPACKED_BYTES)
    with explained(path):
        data = path.read_bytes()
        if data.startswith(b"PK\x03\x04"):
            unpacked = sum(entry.file_size for entry in Package(data).zip.infolist())
            _check_size(path, unpacked, limits.UNPACKED_BYTES)
            if package := open_package(data):
                return _read_xlsx(
                    path, data, package, progress if unpacked > _LARGE_BYTES else Progress(stop=progress.stop)
                )
        elif is_text:
            from geda.hosts.files.delimited import read_delimited

            return [read_delimited(path, data, progress)], [], {}
        elif data.startswith(b"\xd0\xcf\x11\xe0") and "EncryptedPackage".encode("utf-16-le") in data:
            raise PasswordError
        if size > _LARGE_BYTES // 4:
            progress.step(f"Reading {path.name}")
        with CalamineWorkbook.from_path(path) as book:
            grids = [book.get_sheet_by_name(name) for name in _worksheets(book)]
            _check_cells(path, sum(map(_cell_count, grids)))
            hidden = {s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Hidden}
            return [_sheet(grid, Details(hidden=grid.name in hidden)) for grid in grids], [], {}


def _read_xlsx(path: Path, data: bytes, package: Package, progress: Progress) -> _Contents:
    message, parts = f"Reading {path.name}", package.sheets()
    progress.step(message, 0)
    sizes = {name: measure(package, part) for name, part in parts.items()}
    _check_cells(path, sum(size for size, _ in sizes.values()))
    notes = [
        f"{path.name}, {name}: {', '.join(strays[:3])}{' and more' * (len(strays) > 3)} far from the data "
        f"{'was' if len(strays) == 1 else 'were'} left out."
        for name, (_, strays) in sizes.items()
        if strays
    ]
    total, done = sum(package.zip.getinfo(package.name(part)).file_size for part in parts.values()), 0

    def on_bytes(count: int) -> None:
        nonlocal done
        done += count
        progress.step(message, 0.6 * min(1, done / total))

    # Calamine lets go of the interpreter, so it reads the values while the rest is being scanned for.
    pool = ThreadPoolExecutor(1)
    try:
        loading = pool.submit(_load, package.packed() if notes else data)
        styles, names = Styles(package), named_ranges(package)
        found = {name: scan_sheet(package, part, styles, on_bytes) for name, part in parts.items()}
        grids = loading.result()
    finally:
        pool.shutdown(wait=False)
    _check_cells(path, sum(map(_cell_count, grids)))
    progress.step(message, 0.85)
    # Programs that cannot calculate store 0 for every formula, and ask Excel to work them out on opening.
    pending, date1904 = package.is_set("calcPr", "fullCalcOnLoad"), package.is_set("workbookPr", "date1904")
    never_calculated = pending and all(details.only_zeros for details in found.values())
    hidden, defined = hidden_sheets(package), defined_names(package)
    for name, details in found.items():
        details.date1904, details.hidden = date1904, name in hidden
        details.output = f"{name}!{OUTPUT_MARK}" in defined
        details.regions += names.get(name, [])
        if never_calculated:
            details.errors |= dict.fromkeys(details.formulas, UNCALCULATED)
    sheets = [_sheet(grid, found.get(grid.name, Details())) for grid in grids]
    progress.step(message, 1)
    return sheets, notes, {name: text for name, text in defined.items() if not name.endswith(OUTPUT_MARK)}


def _load(data: bytes) -> list[Any]:
    with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
        return [book.get_sheet_by_name(name) for name in _worksheets(book)]


def _worksheets(book: CalamineWorkbook) -> list[str]:
    """A very hidden sheet is an add-in's own storage, which the user cannot see."""
    usable = (sheet for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.VeryHidden)
    return [sheet.name for sheet in usable if sheet.typ == SheetTypeEnum.WorkSheet]


def _sheet(grid: Any, details: Details) -> Sheet:
    rows = grid.to_python(skip_empty_area=False)
    # Calamine gives an error as an empty cell, and a formula without a value as none at all.
    height, width = len(rows), len(rows[0]) if rows else 0
    errors = {
        at: error for at, error in details.errors.items() if at[0] < height + 10_000 and at[1] < width + 200
    }
    if errors:
        wider = max(width, max(column for _, column in errors) + 1)
        rows += [[""] * width for _ in range(max(errors)[0] + 1 - height)]
        for row in rows if wider > width else ():
            row += [""] * (wider - width)
        for (row_number, column), error in errors.items():
            rows[row_number][column] = error
    return Sheet(
        grid.name,
        rows,
        formulas=details.formulas,
        merged=[Box(*first, *last) for first, last in grid.merged_cell_ranges or ()],
        regions=details.regions,
        ignored=details.ignored,
        hidden_rows=frozenset(details.hidden_rows),
        indents=details.indents,
        formats=details.formats,
        date1904=details.date1904,
        arrays=details.arrays,
        hidden=details.hidden,
        output=details.output,
    )


def _cell_count(grid: Any) -> int:
    return int((grid.end[0] + 1) * (grid.end[1] + 1)) if grid.end else 0


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise GedaError(
            f"{path.name} holds {size / 1e6:,.0f} MB and GEDA reads up to {limit / 1e6:,.0f} MB; split it."
        )


def _check_cells(path: Path, count: int) -> None:
    if count > limits.WORKBOOK_CELLS:
        raise _too_many_cells(path)


def _too_many_cells(path: Path) -> GedaError:
    return GedaError(
        f"{path.name} spans more than {limits.WORKBOOK_CELLS:,} cells; split it or delete far-off cells."
    )
