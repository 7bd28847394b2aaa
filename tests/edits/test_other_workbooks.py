"""Other people's workbooks, which stay outside this repository."""

import re

from geda.answers.edits import OperationEdit
from geda.answers.steps import Insert
from geda.edits.host import features_of
from geda.errors import GedaError
from geda.hosts.files import FileHost, read_workbook
from tests import needs
from tests.files.books import converted, parts

ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""
# These ask for a position, count one off, or give another result each time.
POSITIONAL = re.compile(r"(?i)\b(ROWS?|COLUMNS?|INDIRECT|OFFSET|ADDRESS|CELL|FORMULATEXT|NOW|RAND\w*)\(")


def recalculated(paths, folder):
    settings = folder / "profile" / "user" / "registrymodifications.xcu"
    settings.parent.mkdir(parents=True)
    settings.write_text(ALWAYS_RECALCULATE, "utf-8")
    return {path.name: read_workbook(path) for path in converted(paths, "xlsx", folder) if path.exists()}


def changed_by_inserting(paths, folder):
    """By file: the formulas whose value LibreOffice finds changed by a new row 1 and column A on every sheet.

    Also gives the files that were refused, each with the reason.
    """
    refused, copies = {}, []
    for path in paths:
        host = FileHost([path], folder / "out")
        (book,) = host.workbooks()
        open_sheets = [sheet.name for sheet in book.sheets if not features_of(book, sheet.name).protected]
        steps = [Insert(sheet=name, axis=axis, at=0) for name in open_sheets for axis in ("rows", "columns")]
        try:
            host.apply([OperationEdit(workbook=book.name, sheet=book.sheets[0].name, steps=steps)])
        except GedaError as error:
            refused[path.name] = str(error)
            continue
        copies.append((path, host.copies()[book.id], open_sheets))
        lost = set(parts(path)) - set(parts(copies[-1][1]))
        assert lost <= {"xl/calcChain.xml"}, path.name
    before, after = (recalculated([own[side] for own in copies], folder / f"side {side}") for side in (0, 1))
    changed = {}
    for path, _, moved in copies:
        for old, new in zip(before[path.name].sheets, after[path.name].sheets, strict=True):
            by = int(old.name in moved)
            for (row, column), formula in old.formulas.items():
                if old.cell(row, column) != new.cell(row + by, column + by):
                    changed.setdefault(path.name, []).append(formula)
    return changed, refused, before


def test_inserting_a_row_and_a_column_changes_no_result(tmp_path):
    paths = sorted(needs.shared("cases", "spreadsheetbench", "files").glob("*.xlsx"))[::20]
    changed, refused, books = changed_by_inserting(paths, tmp_path)
    assert not refused and sum(len(sheet.formulas) for book in books.values() for sheet in book.sheets) > 50
    assert {name for name, formulas in changed.items() if not any(map(POSITIONAL.search, formulas))} == set()
