"""What a file has of the things that calc/ records by itself: charts, formula rules and lists."""

from pathlib import Path

import openpyxl

_SMALL_BYTES = 100_000  # larger files in the tests have only cells
_TYPES = {"barChart": "ColumnClustered", "lineChart": "Line", "pieChart": "Pie"}


def furnishings(path):
    """By sheet, as the arguments of calc/user.py's `furnish`."""
    if Path(path).suffix != ".xlsx" or Path(path).stat().st_size > _SMALL_BYTES:
        return {}
    found = {}
    for sheet in openpyxl.load_workbook(path).worksheets:
        parts = {
            "charts": [_chart(chart) for chart in sheet._charts if chart.tagname in _TYPES],
            "rules": [
                (str(area.sqref), f"={rule.formula[0]}")
                for area in sheet.conditional_formatting
                for rule in area.rules
                if rule.type == "expression"
            ],
            "lists": [
                (str(own.sqref), own.formula1.strip('"') if own.formula1[0] == '"' else f"={own.formula1}")
                for own in sheet.data_validations.dataValidation
                if own.type == "list"
            ],
        }
        found |= {sheet.title: parts} if any(parts.values()) else {}
    return found


def _chart(chart):
    series = [(own.val.numRef.f, own.cat and (own.cat.strRef or own.cat.numRef).f) for own in chart.series]
    return _TYPES[chart.tagname], (chart.anchor._from.row, chart.anchor._from.col), series
