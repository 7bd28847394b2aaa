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
# What each cost centre plans to spend in a month, and with whom.
COST_CENTRES = {"Roasting plant": 1.0, "Warehouse": 0.55, "Coffee bars": 0.8, "Head office": 0.45}
ACCOUNTS = {
    "Wages": (24_000, ["Payroll"]),
    "Energy": (4_000, ["Nordlicht Power", "City Gas"]),
    "Repairs": (2_400, ["Brandt Machines", "Quick Fix"]),
    "Insurance": (1_200, ["Hanse Mutual"]),
}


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


def close() -> None:
    """A ledger by day, and its budget with the months across. A roaster broke down in April."""
    chance, rows = random.Random(11), []
    for month in range(1, 5):
        for centre, size in COST_CENTRES.items():
            for account, (amount, payees) in ACCOUNTS.items():
                spread = 0.03 if len(payees) == 1 else 0.2
                for payee in payees:
                    paid = round(amount * size / len(payees) * chance.uniform(1 - spread, 1 + spread), 2)
                    rows.append((date(2025, month, chance.randint(2, 28)), centre, account, payee, paid))
    rows.append((date(2025, 4, 17), "Roasting plant", "Repairs", "Brandt Machines", 6_480))
    rows.append((date(2025, 4, 23), "Head office", "Legal advice", "Kessler Law", 1_150))
    columns = dict.fromkeys(("Journal", "Posted", "Cost centre", "Account", "Payee"), "General")
    columns |= {"Posted": "yyyy-mm-dd", "Amount (EUR)": "#,##0.00"}
    months = {f"{name} 2025": "#,##0" for name in calendar.month_abbr[1:]}
    with open_book("Close 2025") as book:
        journal = [(f"J{number:03}", *row) for number, row in enumerate(sorted(rows), 1)]
        add_sheet(book, "Ledger", "Running costs of the roastery", columns, journal)
        planned = [
            (centre, account, *[round(amount * size)] * 12)
            for centre, size in COST_CENTRES.items()
            for account, (amount, _) in ACCOUNTS.items()
        ]
        keys = {"Cost centre": "General", "Account": "General"}
        add_sheet(book, "Cost budget", "Budget for running costs (EUR)", keys | months, planned)


def kiosk() -> None:
    """A small model, to explain formulas and try other inputs on."""
    lines = [
        ("Cups a day", 180, "0"),
        ("Price of a cup", 3.4, "0.00"),
        ("Ingredients for a cup", 0.9, "0.00"),
        ("Opening days", 26, "0"),
        ("Pitch fee", 2_600, "#,##0"),
        ("Barista pay", 6_200, "#,##0"),
        None,
        ("Cups a month", ("=B4*B7", 4_680), "#,##0"),
        ("Takings", ("=B11*B5", 15_912), "#,##0"),
        ("Ingredients", ("=B11*B6", 4_212), "#,##0"),
        ("Kiosk surplus", ("=B12-B13-B8-B9", 2_900), "#,##0"),
    ]
    with open_book("Kiosk model") as book:
        sheet = book.add_worksheet("Kiosk")
        sheet.write("A1", "Invented sample data", book.add_format({"italic": True, "font_color": "#666666"}))
        sheet.write("A2", "A month of a station kiosk", book.add_format({"bold": True, "font_size": 14}))
        for row, line in enumerate(lines, 3):
            if line:
                label, entry, code = line
                sheet.write(row, 0, label)
                if isinstance(entry, tuple):
                    sheet.write_formula(row, 1, entry[0], book.add_format({"num_format": code}), entry[1])
                else:
                    sheet.write(row, 1, entry, book.add_format({"num_format": code, "font_color": "#1F4FBF"}))
        sheet.set_column(0, 1, 22)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    chance = random.Random(7)
    for market in MARKETS:
        sales(chance, *market)
    products()
    spending(chance)
    close()
    kiosk()


if __name__ == "__main__":
    main()
