"""What a table is about, read from its file name, sheet name, title and headers."""

import hashlib
import re
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import TypeVar

import numpy as np
import pandas as pd
from pydantic import BaseModel, ValidationError

from geda.catalog import concepts, places
from geda.catalog.words import WORD, name_words
from geda.tables.dates import month_number
from geda.tables.table import Table

FORMAT_VERSION = 2  # part of the cache's path: raise it when the rules or the fields change
_MOST_CACHED = 2_000
_YEAR = r"(?<![0-9])((?:19|20)[0-9]{2})(?![0-9])"
_SPAN = re.compile(rf"{_YEAR}\s*(?:-|–|_|to|bis|à)\s*{_YEAR}")
_REMARK = re.compile(
    r"(?i)^\W*(?:sources?|quellen?|notes?)\b|=\s?100\b|©"
    r"|\b(?:19|20)\d\d (?:prices|dollars|euros|pounds|edition)"
    r"|\b(?:copyright|generated|exported|extracted|downloaded|printed|published|released|updated|base year"
    r"|founded|established|since|act|iso)\b"
)
_Found = TypeVar("_Found")


class Metadata(BaseModel):
    checksum: str
    kind: str | None = None
    country: str | None = None  # ISO code
    country_doubtful: bool = False  # only a code such as IT or HR says so
    first_year: int | None = None
    last_year: int | None = None
    quarter: int | None = None
    month: int | None = None
    scenario: str | None = None
    currency: str | None = None
    standard_names: dict[str, str] = {}
    filled_by: str | None = None  # the model that filled what the rules left open


def describe(workbook: str, table: Table, checksum: str) -> Metadata:
    # From the most specific to the least, so a sheet named Budget beats a file named Budget vs Actual.
    names = [table.name, table.sheet, PurePath(workbook).stem]
    texts = [*names, *table.description]
    standard = {column.name: concepts.standard_name(column.name) for column in table.columns}
    repeated = [name for name in standard.values() if list(standard.values()).count(name) > 1]
    years = (
        _own_years(table) or _first(_years, [*names, *filter(_is_title, table.description)]) or (None, None)
    )
    stated = [column.currency or places.currency_in(column.name) for column in table.columns]
    country = _first(places.country_named_in, names)
    code = _first(places.country_code_in, names[1:])
    doubtful = code in places.DOUBTFUL_CODES
    if country is None and (code is None or doubtful):
        country = _first(places.country_named_in, table.description[:2])
    return Metadata(
        checksum=checksum,
        kind=_first(_kind, texts) or _kind_of_headers(list(standard.values())),
        country=country or (places.country_codes()[code] if code else None),
        country_doubtful=country is None and doubtful,
        first_year=years[0],
        last_year=years[1],
        quarter=_first(_quarter, names),
        month=_first(_month, names),
        scenario=_first(_scenario, [*names[:2], *table.description[:1], names[2]]),
        currency=_first(places.currency_in, [*table.description, *names]) or _only(filter(None, stated)),
        standard_names={
            name: concepts.bare_name(name) if to in repeated else to for name, to in standard.items()
        },
    )


def checksum_of(workbook: str, table: Table) -> str:
    digest = hashlib.sha256(
        repr((workbook, table.sheet, table.name, table.description, list(table.frame))).encode()
    )
    for column in table.columns:
        values = table.frame[column.name]
        if column.kind != "text":
            pieces = [np.ascontiguousarray(values.to_numpy()).view(np.uint8).data]
        elif coded := table.coded.get(column.name):
            pieces = [coded.codes.data, memoryview(coded.joined.encode(errors="replace"))]
        else:
            pieces = [
                memoryview("\0".join(values.to_numpy(dtype=object, na_value="")).encode(errors="replace"))
            ]
        # The cells only make it change when they do, for which a quick sum is enough.
        digest.update(repr((column.kind, column.currency, *map(zlib.crc32, pieces))).encode())
    return digest.hexdigest()[:32]


class MetadataCache:
    """One JSON file for each checksum.

    It only saves work, so a file that cannot be read or written is passed over.
    """

    def __init__(self, cache: Path) -> None:
        self._folder = cache / f"metadata-{FORMAT_VERSION}"
        self._written = 0

    def get(self, checksum: str) -> Metadata | None:
        try:
            return Metadata.model_validate_json((self._folder / f"{checksum}.json").read_bytes())
        except (OSError, ValidationError):
            return None

    def put(self, metadata: Metadata) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / f"{metadata.checksum}.json").write_bytes(metadata.model_dump_json().encode())
            if self._written % 200 == 0:
                for path in sorted(self._folder.glob("*.json"), key=lambda path: path.stat().st_mtime)[
                    :-_MOST_CACHED
                ]:
                    path.unlink()
            self._written += 1


def _first(find: Callable[[str], _Found | None], texts: Iterable[str]) -> _Found | None:
    return next((found for text in texts if (found := find(text)) is not None), None)


def _only(found: Iterable[_Found]) -> _Found | None:
    different = set(found)
    return different.pop() if len(different) == 1 else None


def _own_years(table: Table) -> tuple[int, int] | None:
    for column in table.columns:
        if column.kind in ("year", "date") and pd.notna(first := table.frame[column.name].min()):
            last = table.frame[column.name].max()
            return (first.year, last.year) if column.kind == "date" else (int(first), int(last))
    return None


def without_span(text: str) -> str:
    return _SPAN.sub("", text)


def _years(text: str) -> tuple[int, int] | None:
    if text.isdecimal() and not "1990" <= text <= "2040":
        return None  # a file or sheet that is only numbered
    if (span := _SPAN.search(text)) and span[1] < span[2]:
        return int(span[1]), int(span[2])
    short = re.findall(r"(?i)(?<![a-z])FY ?([0-9]{2})(?![0-9])", text)
    year = _only([*map(int, re.findall(_YEAR, text)), *(2000 + int(digits) for digits in short)])
    return (year, year) if year else None


def _is_title(line: str) -> bool:
    """The year of a source, a download or a price base is not the one that the figures are for."""
    return not _REMARK.search(line)


def _quarter(text: str) -> int | None:
    return _only(map(int, re.findall(r"(?<![A-Za-z])[Qq]([1-4])(?![0-9])", text)))


def _month(text: str) -> int | None:
    if numbered := re.search(rf"{_YEAR}[-_.](0[1-9]|1[0-2])(?![0-9]|[-_.][0-9])", text):
        return int(numbered[2])
    words = [word for word in WORD.findall(text) if word.isalpha()]
    dated = len(words) == 1 or re.search(_YEAR, text)  # "Data set" is no September, though it is in Italian
    months = (
        month_number(word)
        for word in words
        if len(word) > 3 or (len(word) == 3 and (dated or word.istitle()))
    )
    return _only(filter(None, months))


def _scenario(text: str) -> str | None:
    return _only(concepts.SCENARIOS[word] for word in name_words(text) if word in concepts.SCENARIOS)


def _kind(text: str) -> str | None:
    words = set(name_words(text))
    kinds = [kind for kind, marks in concepts.KINDS.items() if words & marks]
    kinds = kinds[1:] if kinds[:2] == ["staff", "cost"] and {"expense", "claim"} & words else kinds
    return None if not kinds or kinds == ["cost", "sales"] else kinds[0]


def _kind_of_headers(headers: list[str]) -> str | None:
    """A column that counts staff makes no list of staff, nor one of material costs a list of costs."""
    meanings = [concepts.header_concepts(header) for header in headers]
    earning = any(
        own & {"sales", "price", "like fee"} or "invoic" in h.casefold()
        for h, own in zip(headers, meanings, strict=True)
    )
    telling = [
        header
        for header, own in zip(headers, meanings, strict=True)
        if not ("headcount" in own and headers.index(header) > 2)
        and not (earning and "cost" in own and " " in header)
    ]
    return _kind(" ".join(telling))
