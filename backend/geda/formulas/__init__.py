"""The workbook as a program: parse, trace, audit, recalculate."""
