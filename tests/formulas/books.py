"""Small workbooks, written as {"Sheet": {"A1": value or "=formula" or ("=formula", stored value)}}."""

from geda.sheets import UNCALCULATED, Box, Sheet, Workbook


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
