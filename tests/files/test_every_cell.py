"""Every filled cell of a workbook is read into a table, or set aside for a stated reason."""

import numpy as np
import pytest

from geda.hosts.files import SUFFIXES, read_workbook
from geda.sheets import cell_address
from geda.tables import find_tables
from geda.tables.leftovers import LOOSE_FIGURES, UNEXPLAINED, leftovers
from tests import needs
from tests.tables.grids import sheet


@pytest.mark.parametrize(
    "name",
    ["", "close", "commands", "files", "models", "public", "workbooks", "sheetcopilot", "spreadsheetbench"],
)
def test_no_cell_is_lost(name):
    folder = needs.shared("cases", name) if name else needs.ROOT / "tests" / "cases"
    paths = [
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES and "solutions" not in path.parts
    ]
    pages = [(path.name, page) for path in paths for page in read_workbook(path).sheets]
    lost, loose = [], []
    for book, page in pages:
        found = leftovers(page, find_tables(page))
        if UNEXPLAINED in found:
            lost.append((book, page.name, cell_address(*np.argwhere(found[UNEXPLAINED])[0])))
        if LOOSE_FIGURES in found and found[LOOSE_FIGURES].sum() > 3:
            loose.append((book, page.name))
    assert pages and not lost
    # Some sheets are scratch pads. The pane names their loose figures, for the user to point them out.
    assert len(loose) <= len(pages) // 20, loose


def test_the_reasons():
    page = sheet(
        """
        Stock
        Item  | Units | | | 7
        Tools |
        Saw   | 3
        File  | 4
        Item  | Units
        Paint |
        Red   | 5
        Blue  | 6
        """,
        indents={(row, 0): 1 for row in (3, 4, 7, 8)},
    )
    found = leftovers(page, find_tables(page))
    assert {reason: [cell_address(*at) for at in np.argwhere(cells)] for reason, cells in found.items()} == {
        "titles, notes and remarks": ["A1"],
        "a section's heading": ["A3", "A7"],
        "the header or title again": ["A6", "B6"],
        LOOSE_FIGURES: ["E2"],
    }
