"""A workbook as a program: its formulas parsed, linked, traced, audited and calculated.

Everything here works on `geda.sheets.Workbook` values, so the user's own workbook is never touched.
"""
