"""A corrected range follows its table."""

import pytest

from geda.catalog.chosen import ChosenRanges, region_of
from geda.store import Store
from tests.tables.grids import sheet

PLAN = "Plot | Crates | Note\nEast | 2 | a\nWest | 3 | b\nGuess | 9 | c"


@pytest.mark.parametrize(
    ("chosen", "later", "now"),
    [
        ("A1:C3", "Plot | Crates | Note | New\nEast | 2 | a | 1\nWest | 3 | b | 1\nGuess | 9 | c", "A1:D3"),
        ("A1:C3", "Plot | Crates | Note\nWest | 3 | b\nGuess | 9 | c", "A1:C2"),
        ("A1:C3", f"Title\n|\n{PLAN}", "A3:C5"),
        ("A1:B4", f"{PLAN}\nNorth | 4 | d", "A1:B5"),
        ("A1:B4", "Plot | Size | Crates | Note\nEast | 1 | 2 | a", "A1:C2"),
        ("A1:B3", "Other | Things\nx | 1", "A1:B3"),
    ],
)
def test_after_a_change(tmp_path, chosen, later, now):
    ranges = ChosenRanges(Store(tmp_path))
    ranges.choose("book", sheet(PLAN), chosen)
    (record,) = ranges.by_sheet()["book", "Sheet1"]
    assert [region_of(record, sheet(rows)).box.address for rows in (PLAN, later)] == [chosen, now]


def test_a_record_of_the_first_release_holds_and_can_be_replaced(tmp_path):
    record = {"workbook_id": "book", "sheet": "Sheet1", "range": "A1:B3", "header_rows": 1}
    Store(tmp_path).put("chosen range", "book!Sheet1", record)
    assert region_of(record, sheet(PLAN)).box.address == "A1:B3"
    (ranges := ChosenRanges(Store(tmp_path))).choose("book", sheet(PLAN), "A1:C3")
    assert [own["range"] for own in ranges.by_sheet()["book", "Sheet1"]] == ["A1:C3"]
