from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness.calc.syntax import Box
from tests.live import random_edits
from tests.live.conftest import running_site

ROWS = [
    ["Item", "Day", "Price"],
    ["'007", "2024-01-31", 2.5],
    ["'=x", 45000.123456789, "=C2*2"],
    ["Gear", True, "5%"],
]


def test_undoing_random_edits_gives_each_earlier_workbook_back():
    with running_site() as site:

        @settings(max_examples=80)
        @given(st.lists(random_edits.steps, min_size=1, max_size=6))
        def check(steps):
            pane = site.open(ROWS)
            book, sheet = pane.workbook, pane.workbook.sheet()
            sheet.tables["Sales"] = Box.parse("A1:C4")
            sheet.looks |= {(0, 2): "header", (3, 5): "yellow"}
            sheet.formats |= {(2, 1): "yyyy-mm-dd", (1, 2): "@", (4, 4): "@"}
            earlier = []
            for number, step in enumerate(steps):
                earlier.append(book.snapshot())
                random_edits.make(site.host, book.id, number, step)
            for snapshot in reversed(earlier):
                site.host.undo(book.id)
                assert book.sheets == snapshot
            site.close(pane)

        check()
