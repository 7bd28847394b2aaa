"""Small workbooks, written as {"Sheet": {"A1": value or "=formula" or ("=formula", stored value)}}."""

from geda.formulas.parsing import shifted
from geda.formulas.recalculation import calculated
from geda.sheets import UNCALCULATED, Box, Sheet, Workbook, cell_address


def sheet_of(name, cells, **more):
    placed = {Box.parse(address)[:2]: content for address, content in cells.items()}
    height, width = (max((at[axis] + 1 for at in placed), default=0) for axis in (0, 1))
    rows, formulas = [[""] * width for _ in range(height)], {}
    for (row, column), content in placed.items():
        if isinstance(content, tuple):
            formulas[row, column], content = content
        elif isinstance(content, str) and content.startswith("="):
            formulas[row, column], content = content, UNCALCULATED
        rows[row][column] = content
    return Sheet(name, rows, formulas, **more)


def book_of(sheets, names=None, name="Model.xlsx"):
    made = [cells if isinstance(cells, Sheet) else sheet_of(own, cells) for own, cells in sheets.items()]
    return Workbook(name, name, made, names=names or {})


def at(book, address):
    name, _, cell = address.rpartition("!")
    sheet = next(sheet for sheet in book.sheets if sheet.name == name or not name)
    return sheet.cell(*Box.parse(cell)[:2])


def filled(first, last, formula):
    """The formula as filled from one cell to another."""
    box = Box.parse(f"{first}:{last}")
    return {
        cell_address(row, column): shifted(formula, row - box.top, column - box.left)
        for row in range(box.top, box.bottom + 1)
        for column in range(box.left, box.right + 1)
    }


def bakery_cells():
    """A five-year plan, whose first profit is 5,000."""
    inputs = {"A1": "Bakery plan", "A3": "Input", "B3": "Value", "C3": "Unit"}
    for row, (label, value) in enumerate(
        [("Loaves in the first year", 10_000.0), ("Loaf growth", 0.1), ("Loaf price", 4.0),
         ("Flour per loaf", 1.5), ("Shop rent", 20_000.0), ("Tax rate", 0.25),
         ("Discount rate", 0.08), ("Oven", 15_000.0)], 4
    ):  # fmt: skip
        inputs |= {f"A{row}": label, f"B{row}": value}
    plan = {"A1": "Line", **{f"{column}1": 2030.0 + n for n, column in enumerate("BCDEF")}, "G1": "Total"}
    lines = {
        "Loaves": "=A2*(1+Inputs!$B$5)",
        "Sales": "=B2*Inputs!$B$6",
        "Flour": "=B2*Inputs!$B$7",
        "Rent": "=Inputs!$B$8",
        "Costs": "=SUM(B4:B5)",
        "Profit": "=B3-B6",
        "Tax": "=MAX(0,B7)*TaxRate",
        "Cash flow": "=B7-B8",
    }
    for row, (label, formula) in enumerate(lines.items(), 2):
        plan |= {f"A{row}": label, **filled(f"B{row}", f"F{row}", formula), f"G{row}": f"=SUM(B{row}:F{row})"}
    plan["B2"] = "=Inputs!B4"
    results = {"A1": "Net present value", "B1": "=NPV(Inputs!B10,Plan!B9:F9)-Inputs!B11"}
    return {"Inputs": inputs | {"C8": "per year"}, "Plan": plan, "Results": results}


def bakery(name="Bakery.xlsx", **changes):
    """Calculated. Changes are given as Plan_D4=..., and None empties a cell."""
    cells = bakery_cells()
    for key, content in changes.items():
        sheet, address = key.split("_")
        cells[sheet][address] = content
    return calculated(book_of(cells, {"TaxRate": "=Inputs!$B$9"}, name))


def present_value(loaves=10_000, growth=0.1, price=4, flour=1.5, rent=20_000, tax=0.25, discount=0.08):
    """The bakery's, by hand."""
    profits = [loaves * (1 + growth) ** year * (price - flour) - rent for year in range(5)]
    return sum((p - max(0, p) * tax) / (1 + discount) ** year for year, p in enumerate(profits, 1)) - 15_000
