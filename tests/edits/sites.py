"""A workbook with something of everything, on either host, and jobs to run on it."""

from datetime import date

import xlsxwriter

from geda.assistant import Context
from geda.edits.desk import Desk
from geda.edits.history import History
from geda.edits.host import features_of, looks_of
from geda.hosts.files import FileHost
from geda.hosts.files.kept import KeptShelf
from geda.plans.plan import Call, Plan
from geda.sheets import Box, cell_address
from geda.store import Store
from geda.tables.text import shown
from tests.analysis.asking import _shared

HEADERS = ["Day", "Rep", "Region", "Item", "Units", "Price", "Amount"]
SALES = [
    [date(2024, 3, 5), "Ng, Ada", "North", "Pen", 4, 2.5],
    [date(2024, 1, 9), " berg,  Ola ", "South", "Ink", 10, 7],
    [date(2024, 2, 1), "Roux, Lea", "North", "Ink", 1, 7],
    [date(2024, 2, 1), "Roux, Lea", "North", "Ink", 1, 7],
    [date(2024, 4, 2), "Hill, Sam", None, "Pad", 6, 3],
    [date(2024, 1, 3), "Ng, Ada", "South", "Pen", 8, 2.5],
]


def shop(path):
    """Sales!A1:G7 with formulas, a rule and a chart; the Table Items; and Report, which reads both."""
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sales, items, report = map(book.add_worksheet, ["Sales", "Items", "Report"])
        sales.write_row(0, 0, HEADERS, book.add_format({"bold": True}))
        for row, line in enumerate(SALES, 1):
            sales.write_row(row, 0, line)
            sales.write_formula(row, 6, f"=E{row + 1}*F{row + 1}", None, line[4] * line[5])
        sales.write("D3", "Ink", book.add_format({"italic": True}))
        sales.set_column("A:B", 14)
        sales.conditional_format(
            "E2:E7", {"type": "formula", "criteria": "=$G2>50", "format": book.add_format({"bold": 1})}
        )
        sales.data_validation("D2:D7", {"validate": "list", "source": "=Items!$A$2:$A$4"})
        columns = [{"header": "Item"}, {"header": "Cost"}, {"header": "Stock"}]
        items.add_table(
            "A1:C4",
            {
                "name": "Goods",
                "columns": columns,
                "data": [["Pen", 1, "12"], ["Ink", 4, "1,200"], ["Pad", 2, "7"]],
            },
        )
        report.write_column("A1", ["Sold", "Dearest", "Second", "Units"])
        report.write_formula("B1", "=SUM(Sales!G2:G7)", None, 132)
        report.write_formula("B2", "=MAX(Goods[Cost])", None, 4)
        report.write_formula("B3", "=Sales!$E$3", None, 10)
        report.write_formula("B4", "=SUM(Units)", None, 30)
        report.merge_range("A6:B6", "Notes")
        book.define_name("Units", "=Sales!$E$2:$E$7")
        chart = book.add_chart({"type": "column"})
        chart.add_series(
            {"name": "=Sales!$G$1", "categories": "=Sales!$D$2:$D$7", "values": "=Sales!$G$2:$G$7"}
        )
        report.insert_chart("E2", chart)
    return path


def op(function, **arguments):
    return Call(function=function, arguments=arguments)


def where(column, operator, *values, **more):
    return {"column": column, "op": operator, "values": list(values), **more}


def answer_to(books, *calls):
    return _shared().rerun(Plan(steps=list(calls)).model_dump(), Context(workbooks=books))


class Site:
    def __init__(self, desk, host, key):
        self.desk, self.host, self.id = desk, host, key

    @classmethod
    def of_file(cls, path, home):
        host = FileHost(KeptShelf([path], home, []))
        return cls(Desk([host], History(Store(home), home / "undo")), host, host.workbooks()[0].id)

    @property
    def book(self):
        return self.host.workbook(self.id)

    @property
    def copy(self):
        return self.host.copies()[self.id]

    def preview(self, *calls):
        answer = answer_to([self.book], *calls)
        assert answer.status == "answered", answer.text
        return self.desk.preview(answer.edits)

    def do(self, *calls):
        preview = self.preview(*calls)
        self.desk.apply(preview.id, overwrite=True)
        return preview

    def undo(self):
        return self.desk.undo(self.id)


def sheet(book, name):
    return next(own for own in book.sheets if own.name == name)


def read(book, place):
    """Like Sales!A1:B2, as rows; one row, column or cell comes flat."""
    name, _, address = place.partition("!")
    box, page = Box.parse(address), sheet(book, name)
    rows = [
        [
            page.cell(row, at) or ("" if page.cell(row, at) is None else page.cell(row, at))
            for at in range(box.left, box.right + 1)
        ]
        for row in range(box.top, box.bottom + 1)
    ]
    flat = [cell for row in rows for cell in row]
    return flat[0] if len(flat) == 1 else flat if 1 in (box.height, box.width) else rows


def formula(book, place):
    name, _, address = place.partition("!")
    return sheet(book, name).formulas.get(Box.parse(address)[:2])


def look(book, place):
    name, _, address = place.partition("!")
    return looks_of(book, name, Box.parse(address)).get(Box.parse(address)[:2])


def contents(book):
    """All that a draft and a host must agree on."""
    return {
        "names": {name: text.replace("'", "") for name, text in book.names.items()},
        "sheets": [page.name for page in book.sheets],
        **{
            page.name: {
                "cells": {
                    cell_address(row, column): shown(round(cell, 9) if isinstance(cell, float) else cell)
                    for row, line in enumerate(page.rows)
                    for column, cell in enumerate(line)
                    if shown(cell)
                },
                "formulas": {cell_address(*at): text.replace("'", "") for at, text in page.formulas.items()},
                "merged": sorted(page.merged),
                "tables": sorted((own.name, own.box) for own in page.regions if own.kind == "table"),
                "hidden": (page.hidden, sorted(page.hidden_rows)),
                "frozen": features_of(book, page.name).frozen,
                "objects": sorted(
                    own.name
                    for kind in ("charts", "pivots")
                    for own in getattr(features_of(book, page.name), kind)
                ),
            }
            for page in book.sheets
        },
    }


def everything(book):
    """All that Undo must bring back."""
    found = contents(book)
    for page in book.sheets:
        features = features_of(book, page.name)
        found[page.name] |= {
            "looks": looks_of(book, page.name, Box.parse("A1:L14")),
            "rules": sorted((own.range, own.formula or "") for own in features.rules),
            "validations": sorted((own.range, own.kind) for own in features.validations),
            "comments": features.comments,
            "filters": [(own.range, own.criteria) for own in features.filters],
        }
    return found
