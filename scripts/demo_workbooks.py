"""Writes the sample workbooks of `geda serve --demo`: the books of an invented coffee roaster."""

import calendar
import random
from datetime import date, datetime
from pathlib import Path

import xlsxwriter
from xlsxwriter.utility import xl_range

FOLDER = Path(__file__).resolve().parent.parent / "backend" / "geda" / "server" / "demo"

# Product, category, origin, cost and list price in euros, popularity.
PRODUCTS = [
    ("House Blend", "Blend", "Brazil", 7.10, 14.5, 1.6),
    ("Espresso Forte", "Blend", "India", 7.80, 16.0, 1.3),
    ("Highland Reserve", "Single origin", "Ethiopia", 11.40, 24.0, 0.8),
    ("Volcano Roast", "Single origin", "Guatemala", 10.20, 21.5, 0.6),
    ("Cold Brew", "Ready to drink", "Colombia", 5.30, 12.0, 1.0),
    ("Evening Decaf", "Blend", "Peru", 8.60, 15.5, 0.4),
]
CHANNELS = {"Web shop": 1.0, "Cafés": 0.85, "Supermarkets": 0.75}  # share of the list price
MARKETS = [("Germany", 2023, "EUR", 1.0), ("Germany", 2024, "EUR", 1.15), ("Switzerland", 2024, "CHF", 0.55)]
DEPARTMENTS = {"Roastery": 21_000, "Logistics": 9_500, "Marketing": 7_000, "Service": 4_500, "Office": 3_000}


def open_book(name: str) -> xlsxwriter.Workbook:
    book = xlsxwriter.Workbook(FOLDER / f"{name}.xlsx")
    book.set_properties({"created": datetime(2025, 1, 1)})  # so that a second run writes the same bytes
    return book


def add_sheet(book: xlsxwriter.Workbook, name: str, title: str, columns: dict[str, str], rows: list) -> None:
    """`columns` maps each header to its number format."""
    sheet = book.add_worksheet(name)
    sheet.write("A2", title, book.add_format({"bold": True, "font_size": 14}))
    sheet.write("A1", "Invented sample data", book.add_format({"italic": True, "font_color": "#666666"}))
    sheet.write_row("A4", columns, book.add_format({"bold": True, "bg_color": "#DDEFE4", "bottom": 1}))
    for column, number_format in enumerate(columns.values()):
        style = book.add_format({"num_format": number_format})
        sheet.write_column(4, column, [row[column] for row in rows], style)
    sheet.set_column(0, len(columns), 16)
    sheet.freeze_panes(4, 0)


def sales(chance: random.Random, country: str, year: int, currency: str, size: float) -> None:
    rows = []
    for month in range(1, 13):
        warmth = 1 - abs(month - 7) / 6
        for product, _, _, _, price, popularity in PRODUCTS:
            season = 0.4 + 1.5 * warmth if product == "Cold Brew" else 1.2 - 0.4 * warmth
            for channel, share in CHANNELS.items():
                units = round(120 * size * popularity * season * chance.uniform(0.75, 1.25))
                revenue = round(units * price * share * (1.2 if currency == "CHF" else 1), 2)
                rows.append((date(year, month, chance.randint(1, 28)), product, channel, units, revenue))
    columns = {"Date": "yyyy-mm-dd", "Product": "General", "Channel": "General", "Units": "#,##0"}
    with open_book(f"Sales {country} {year}") as book:
        title = f"Coffee sales, {country}, {year}"
        add_sheet(book, "Sales", title, columns | {f"Revenue ({currency})": "#,##0.00"}, sorted(rows))


def products() -> None:
    columns = {"Product": "General", "Category": "General", "Origin": "General", "Unit cost (EUR)": "0.00"}
    with open_book("Products") as book:
        add_sheet(book, "Products", "Product list", columns, [product[:4] for product in PRODUCTS])


def spending(chance: random.Random) -> None:
    """Months across the columns and a totals row, as such sheets are usually kept."""
    columns = {"Department": "General"} | dict.fromkeys(calendar.month_abbr[1:], "#,##0")
    with open_book("Spending 2024") as book:
        for name, spread in (("Budget", 0), ("Actual", 0.18)):
            rows = [
                (department, *(round(amount * chance.uniform(1 - spread, 1 + spread)) for _ in range(12)))
                for department, amount in DEPARTMENTS.items()
            ]
            add_sheet(book, name, f"{name} spending 2024 (EUR)", columns, rows)
            sheet, last = book.get_worksheet_by_name(name), 3 + len(rows)
            style = book.add_format({"bold": True, "top": 1, "num_format": "#,##0"})
            sheet.write(last + 1, 0, "Total", style)
            for month in range(1, 13):
                formula, total = f"=SUM({xl_range(4, month, last, month)})", sum(row[month] for row in rows)
                sheet.write_formula(last + 1, month, formula, style, total)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    chance = random.Random(7)
    for market in MARKETS:
        sales(chance, *market)
    products()
    spending(chance)


if __name__ == "__main__":
    main()
