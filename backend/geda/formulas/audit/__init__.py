"""What is wrong with a workbook's formulas. Each module has the checks of one family."""
