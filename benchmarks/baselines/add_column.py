"""What a script does to add a column of formulas. It stores no results."""

import sys

import openpyxl

book = openpyxl.load_workbook(sys.argv[1])
sheet = book.active
units = next(cell.column_letter for cell in sheet[1] if cell.value == "Units")
column = sheet.max_column + 1
sheet.cell(1, column, "Twice")
for row in range(2, sheet.max_row + 1):
    sheet.cell(row, column, f"={units}{row}*2")
book.save(sys.argv[2])
