"""Seeded tables of ten mixed columns, one of them unique text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import platformdirs
import xlsxwriter

from geda.files import replacing
from geda.sheets import Sheet, Workbook

CACHE = platformdirs.user_cache_path("geda-benchmarks")
REGIONS = ["North", "South", "East", "West", "Central"]
CHANNELS = ["Online", "Retail", "Wholesale"]
_SYLLABLES = ["Bra", "Dor", "Fen", "Gul", "Kap", "Lum", "Mir", "Nov", "Pex", "Tov"]
NAMES = [f"{a}{b}{c}".title() for a in _SYLLABLES for b in _SYLLABLES for c in _SYLLABLES]
PRODUCTS = [f"{name}ite" for name in NAMES[::25]]
_OTHER_WORDS = ["ref", "day", "zone", "route", "kind", "owner", "count", "score", "weight", "done"]
_TEXTS = ["Order ID", "Region", "Channel", "Product", "Customer"]


def orders(size: int, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)

    def among(values: list[str]) -> Any:
        return np.array(values, object)[random.permutation(size) % len(values)]

    units, price = random.integers(1, 50, size).astype(float), random.integers(100, 20_000, size) / 100
    return pd.DataFrame(
        {
            "Order ID": [f"SO-{number:07}" for number in range(size)],
            "Date": np.datetime64("2022-01-01", "s") + random.integers(0, 1096, size) * 86_400,
            "Region": among(REGIONS),
            "Channel": among(CHANNELS),
            "Product": among(PRODUCTS),
            "Customer": among(NAMES),
            "Units": units,
            "Unit price": price,
            "Revenue": (units * price).round(2),
            "Paid": random.random(size) < 0.9,
        }
    )


def rows_of(frame: pd.DataFrame) -> list[list[Any]]:
    """The cells as a host hands them over, header first."""
    columns = [(values.dt.date if name == "Date" else values).tolist() for name, values in frame.items()]
    return [list(frame), *map(list, zip(*columns, strict=True))]


def workbook(name: str, frame: pd.DataFrame) -> Workbook:
    return Workbook(name, f"{name}.xlsx", [Sheet("Sheet1", rows_of(frame))])


def xlsx(size: int) -> Path:
    """XlsxWriter takes minutes over a million rows, so it makes the package and the rows are put in here."""
    path = CACHE / f"data-1-{size}" / "Orders.xlsx"
    if path.exists():
        return path
    frame = orders(size)
    strings = pd.Index([*frame, *pd.unique(frame[_TEXTS].to_numpy().ravel())])
    bodies = {
        "xl/worksheets/sheet1.xml": (b"<dimension", b"<pageMargins", _sheet(frame, strings)),
        "xl/sharedStrings.xml": (b"<si>", b"</sst>", (f"<si><t>{text}</t></si>" for text in strings)),
    }
    with replacing(path) as stream, ZipFile(_template()) as old, ZipFile(stream, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name).replace(b' count="1" uniqueCount="1"', b"")
            if name not in bodies:
                new.writestr(name, content)
                continue
            start, end, pieces = bodies[name]
            body = "".join(pieces).encode()
            new.writestr(name, content[: content.index(start)] + body + content[content.index(end) :])
    return path


def csv(size: int) -> Path:
    path = CACHE / f"data-1-{size}" / "Orders.csv"
    if not path.exists():
        with replacing(path) as stream:
            orders(size).to_csv(stream, index=False)
    return path


def padded(size: int, empty: int) -> Path:
    """With rows under the data that hold nothing but a format, as filling whole columns leaves."""
    path = CACHE / f"data-1-{size}-{empty}" / "Orders.xlsx"
    if path.exists():
        return path
    row = '<row r="{0}">' + "".join(f'<c r="{chr(65 + n)}{{0}}" s="1"/>' for n in range(10)) + "</row>"
    rows = "".join(map(row.format, range(size + 2, size + 2 + empty))).encode()
    with replacing(path) as stream, ZipFile(xlsx(size)) as old, ZipFile(stream, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name).replace(b":J%d" % (size + 1), b":J%d" % (size + 1 + empty))
            new.writestr(name, content.replace(b"</sheetData>", rows + b"</sheetData>"))
    return path


def many_sheets(count: int) -> Path:
    """Orders, and then sheets that each have other columns."""
    path = CACHE / f"sheets-1-{count}" / "Company.xlsx"
    if path.exists():
        return path
    with (
        replacing(path) as stream,
        xlsxwriter.Workbook(stream, {"default_date_format": "yyyy-mm-dd"}) as book,
    ):
        for number in range(count):
            header, *rows = rows_of(orders(100, number))
            own = [f"{name} {word}" for name, word in zip(NAMES[number * 5 :], _OTHER_WORDS, strict=False)]
            sheet = book.add_worksheet(NAMES[number * 5] if number else "Orders")
            for row, cells in enumerate([own if number else header, *rows]):
                sheet.write_row(row, 0, cells[: 10 - number % 4])
    return path


def too_large() -> Path:
    """240 MB, with no more rows than a sheet but too many cells."""
    path = CACHE / "too-large" / "Wide.csv"
    if not path.exists():
        with replacing(path) as stream:
            stream.write(",".join(f"Figure {number}" for number in range(40)).encode() + b"\n")
            for thousand in range(1000):
                stream.write((",".join(f"{thousand:03}.{n % 10}" for n in range(40)).encode() + b"\n") * 1000)
    return path


def _template() -> Path:
    path = CACHE / "template.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write("A1", "text", book.add_format({"num_format": "yyyy-mm-dd"}))
    return path


def _sheet(frame: pd.DataFrame, strings: pd.Index) -> Iterator[str]:
    numbers = frame.assign(
        **{name: strings.get_indexer(frame[name]) for name in _TEXTS},
        Date=(frame["Date"] - pd.Timestamp("1899-12-30")).dt.days,
    ).astype({"Units": int, "Paid": int})
    kinds = dict.fromkeys(_TEXTS, ' t="s"') | {"Date": ' s="1"', "Paid": ' t="b"'}

    def pattern(attributes: list[str]) -> str:
        cells = (f'<c r="{chr(65 + n)}{{0}}"{own}><v>{{{n + 1}}}</v></c>' for n, own in enumerate(attributes))
        return f'<row r="{{0}}" spans="1:10">{"".join(cells)}</row>'

    yield f'<dimension ref="A1:J{len(frame) + 1}"/><sheetData>'
    yield pattern([' t="s"'] * 10).format(1, *range(10))
    row = pattern([kinds.get(name, "") for name in frame])
    for number, values in enumerate(numbers.itertuples(index=False, name=None), 2):
        yield row.format(number, *values)
    yield "</sheetData>"
