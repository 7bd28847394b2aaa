"""A company's workbook in several shapes: orders, products, a budget, a bank statement and a small model."""

import calendar
from pathlib import Path

import pandas as pd
import xlsxwriter

from benchmarks import data
from geda.files import replacing

SHAPES = ("plain", "wide", "many sheets", "distinct text", "heavy formulas")
USUAL_ROWS = 2_000


def workbook(shape: str, times: int) -> Path:
    """At `times` the usual size: in rows, or for the wide and many-sheeted shapes in columns and sheets."""
    path = data.CACHE / f"sweep-2-{shape}-{times}" / "Company.xlsx"
    if path.exists():
        return path
    frame = data.orders(USUAL_ROWS * (1 if shape in ("wide", "many sheets") else times), seed=7)
    if shape == "distinct text":
        frame["Customer"] = [f"{name} {data.NAMES[n % 997]} {n}" for n, name in enumerate(frame["Customer"])]
    extra = range(10 * times * (shape == "wide"))
    frame = frame.join(
        pd.DataFrame({f"{data.NAMES[n * 7]} score": frame["Units"] * (n + 3) % 97 for n in extra})
    )
    with (
        replacing(path) as stream,
        xlsxwriter.Workbook(stream, {"default_date_format": "yyyy-mm-dd"}) as book,
    ):
        orders, rows = _sheet(book, "Orders", data.rows_of(frame)), len(frame)
        for row, revenue in enumerate(frame["Revenue"] if shape == "heavy formulas" else (), 2):
            orders.write_formula(f"I{row}", f"=ROUND(G{row}*H{row},2)", None, revenue)
        _sheet(
            book,
            "Products",
            [["Product", "Unit cost"], *([name, 9 + n] for n, name in enumerate(data.PRODUCTS))],
        )
        months = [f"{month} 2024" for month in calendar.month_abbr[1:]]
        _sheet(book, "Budget", [["Region", *months], *([name, *[rows * 14] * 12] for name in data.REGIONS)])
        paid = data.rows_of(frame[["Date", "Revenue"]].iloc[::10])[1:]
        _sheet(book, "Bank", [["Booked", "Received"], *paid])
        model, sales = _sheet(book, "Model", [["Margin", 0.3], ["Overheads", 50_000]]), frame["Revenue"].sum()
        model.write_column("A4", ["Turnover", "Profit"])
        model.write_formula("B4", f"=SUM(Orders!I2:I{rows + 1})", None, sales)
        model.write_formula("B5", "=B4*B1-B2", None, sales * 0.3 - 50_000)
        for number in range(10 * times * (shape == "many sheets")):
            name = data.NAMES[number * 9]
            _sheet(book, name, [[f"{name} site", f"{name} load"], *([f"S{row}", row] for row in range(50))])
    return path


def _sheet(book: xlsxwriter.Workbook, name: str, rows: list[list[object]]) -> xlsxwriter.worksheet.Worksheet:
    sheet = book.add_worksheet(name)
    for number, row in enumerate(rows):
        sheet.write_row(number, 0, row)
    return sheet
