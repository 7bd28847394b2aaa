"""A file as a workbook."""

import csv
import hashlib
import struct
import zlib
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from operator import call
from pathlib import Path
from threading import Lock, Thread
from zipfile import BadZipFile

from python_calamine import CalamineError, PasswordError

from geda import limits
from geda.errors import GedaError
from geda.hosts.files.contents import Contents, too_many_cells
from geda.hosts.files.value_cache import ValueCache
from geda.hosts.files.values import Through
from geda.hosts.files.xlsx.package import Package
from geda.progress import SILENT, Progress
from geda.sheets import UNCALCULATED, Workbook
from geda.tables.cells import cells_of

TEXT_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *TEXT_SUFFIXES)

_COMPOUND = b"\xd0\xcf\x11\xe0"  # how an xls file begins, and an encrypted xlsx
_LARGE_BYTES = 4_000_000  # unpacked; reading less is over before a progress bar could be seen
_CACHED_CELLS = 20_000_000
_CACHED_FILES = 256
_HEAD_START = 0.1  # seconds for a reader to reach its library, which then lets go of the interpreter

Stamp = tuple[int, int, int]

_cache: OrderedDict[Path, tuple[Stamp, Workbook, int]] = OrderedDict()
_begun = set[Path]()
_lock = Lock()
_readers = defaultdict[int, Lock](Lock)  # so that two threads do not both read one file


def read_workbook(path: Path, progress: Progress = SILENT, cache: Path | None = None) -> Workbook:
    """The same object for as long as the file is unchanged and memory has room.

    With GEDA's `cache` folder, the values of a large workbook are kept there for the next process.
    """
    place = Path(path).resolve()
    with _lock:
        reader = _readers[hash(place) % 1024]
    while not reader.acquire(timeout=0.2):
        progress.step(f"Reading {place.name}")
    try:
        now = stamp(Path(path))
        with _lock:
            known = _cache.get(place)
        if known and known[0] == now:
            book = known[1]
        else:
            book = Workbook(
                workbook_id(place), Path(path).name, *_read(Path(path), now[0], cache, progress), place
            )
            book = _with_results(book, progress)
        _keep(place, now, book)
        return book
    finally:
        reader.release()


def read_ahead(paths: Iterable[Path], cache: Path | None = None) -> None:
    """Begin on these files while the program is still loading. Whoever asks for one hears what is wrong."""

    new = [path for path in paths if path not in _begun]
    _begun.update(new)

    def read() -> None:
        for path in new:
            with suppress(Exception):
                read_workbook(path, cache=cache)

    reading = Thread(target=read, daemon=True)
    reading.start()
    reading.join(_HEAD_START)


def note_move(old: Path, new: Path) -> None:
    """So that a file which was read and then moved is not read again."""
    with _lock:
        if known := _cache.pop(old.resolve(), None):
            now, book, size = known
            _cache[new.resolve()] = (
                now,
                replace(book, id=workbook_id(new), name=new.name, path=new.resolve()),
                size,
            )


def _with_results(book: Workbook, progress: Progress) -> Workbook:
    """Of the formulas that were saved without one."""
    with_formulas = (sheet for sheet in book.sheets if sheet.formulas)
    if not any(cells_of(sheet.rows).holds(UNCALCULATED) for sheet in with_formulas):
        return book
    from geda.formulas.recalculation import calculated

    return calculated(book, progress)


def _keep(place: Path, now: Stamp, book: Workbook) -> None:
    with _lock:
        if place not in _cache or _cache[place][1] is not book:
            _cache[place] = now, book, sum(sheet.height * sheet.width for sheet in book.sheets)
        _cache.move_to_end(place)
        while len(_cache) > _CACHED_FILES or (
            len(_cache) > 1 and sum(entry[2] for entry in _cache.values()) > _CACHED_CELLS
        ):
            _cache.popitem(last=False)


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
        csv.Error,
        struct.error,
    ) as error:
        raise (too_many_cells(path.name) if "Cell limit" in str(error) else GedaError(damaged)) from error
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


def _read(path: Path, size: int, cache: Path | None, progress: Progress) -> Contents:
    """By what the file holds, which its name does not always say. Each reader loads only when needed."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise GedaError(
            f"{path.name} is not a kind of file that GEDA reads; save it as one of {', '.join(SUFFIXES)}."
        )
    if not size:
        raise GedaError(f"{path.name} is empty; save or download it again.")
    with explained(path):
        with path.open("rb") as stream:
            start = stream.read(4)
        is_zip = start == b"PK\x03\x04"
        is_text = not is_zip and start != _COMPOUND
        _check_size(path, size, limits.TEXT_FILE_BYTES if is_text else limits.UNPACKED_BYTES)
        if is_text:
            return _read_text(path, _if_large(progress, path, size))
        data = path.read_bytes()
        package = Package(data) if is_zip else None
        if package:
            size = sum(entry.file_size for entry in package.zip.infolist())
            _check_size(path, size, limits.UNPACKED_BYTES)
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise PasswordError
        progress = _if_large(progress, path, size)
        cached: Through = partial(ValueCache(cache).values, path.resolve(), data) if cache else call
        if package and package.workbook.endswith(".xml"):
            from geda.hosts.files.xlsx.workbook import read_xlsx

            return read_xlsx(path.name, data, package, cached, progress)
        from geda.hosts.files.others import read_other

        return read_other(path.name, data, package, cached, progress)


def _read_text(path: Path, progress: Progress) -> Contents:
    from geda.hosts.files.delimited import as_sheet, check_size, parse_records
    from geda.hosts.files.text.decoding import as_utf8
    from geda.hosts.files.text.markup import is_markup, read_markup

    data = path.read_bytes()
    is_named_text = path.suffix.lower() in TEXT_SUFFIXES
    if not is_named_text and b"\0" in data[:1000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise ValueError
    if not is_markup(data):
        check_size(path, data)
    data = as_utf8(path, data)
    if is_markup(data):
        return Contents(read_markup(path, data, progress))
    records = parse_records(path, data)
    del data  # before the cells take their own memory
    sheet = as_sheet(path, records, progress)
    if not is_named_text and sheet.width < 2:  # such as the message of a download that failed
        raise ValueError
    return Contents([sheet])


def _if_large(progress: Progress, path: Path, size: int) -> Progress:
    if size <= _LARGE_BYTES:
        return Progress(stop=progress.stop)
    progress.step(f"Reading {path.name}", 0)
    return progress


def _check_size(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise GedaError(
            f"{path.name} holds {size / 1e6:,.0f} MB and GEDA reads up to {limit / 1e6:,.0f} MB; split it."
        )
