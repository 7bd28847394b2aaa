"""Small real xlsx files for the tests."""

from datetime import date

import xlsxwriter

from tests.needs import ROOT

CASES = ROOT / "tests" / "cases"
ORDERS = [
    ["Date", "Region", "Units", "Revenue"],
    [date(2024, 1, 15), "North", 4, 100],
    [date(2024, 2, 10), "South", 10, 250],
    [date(2024, 2, 20), "North", 1, 40],
    [date(2024, 3, 5), "West", 5, 10],
]


def orders(folder, name="Orders.xlsx", rows=ORDERS, table=False, **options):
    """On Sheet1 from A1, under a bold header on blue."""
    folder.mkdir(exist_ok=True)
    with xlsxwriter.Workbook(folder / name, {"default_date_format": "yyyy-mm-dd", **options}) as workbook:
        sheet = workbook.add_worksheet()
        if table:
            columns = [{"header": header} for header in rows[0]]
            sheet.add_table(0, 0, len(rows) - 1, len(columns) - 1, {"name": "Orders", "columns": columns})
        sheet.write_row(0, 0, rows[0], workbook.add_format({"bold": True, "bg_color": "#DDEEFF"}))
        for number, row in enumerate(rows[1:], 1):
            sheet.write_row(number, 0, row)
    return folder / name
