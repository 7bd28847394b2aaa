"""Small workbooks for the tests, and LibreOffice to open them with."""

import subprocess
from zipfile import ZipFile

import xlsxwriter

from geda.answers import ColumnEdit
from geda.hosts.files import read_workbook
from geda.tables import find_tables
from tests import needs

ROWS = [["Item", "Units"], ["Pen", 3], ["Ink", 4]]


def make(path, rows=ROWS, more=None, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with xlsxwriter.Workbook(path, options) as book:
        page = book.add_worksheet("Data")
        for number, row in enumerate(rows):
            page.write_row(number, 0, row)
        if more:
            more(book, page)
    return path


def parts(path):
    with ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def rewrite(path, change, part="xl/worksheets/sheet1.xml"):
    contents = parts(path)
    contents[part] = change(contents[part])
    with ZipFile(path, "w") as package:
        for name, content in contents.items():
            package.writestr(name, content)
    return path


def only_table(path):
    (found,) = find_tables(read_workbook(path).sheets[0])
    return found


def doubled(book, **changes):
    fields = {
        "header": "Twice",
        "values": [6, 8],
        "formulas": ["=B2*2", "=B3*2"],
        "column": "C",
        "header_row": 1,
        "rows": [2, 3],
    }
    return ColumnEdit(workbook=book.name, workbook_id=book.id, sheet=book.sheets[0].name, **fields | changes)


def converted(paths, suffix, folder):
    """As LibreOffice saves them after opening them."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [
        needs.program("soffice"),
        profile,
        "--headless",
        "--convert-to",
        suffix,
        "--outdir",
        folder,
        *paths,
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return [folder / f"{path.stem}.{suffix}" for path in paths]
