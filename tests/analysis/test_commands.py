"""Questions about the workbook itself."""

import pytest

from geda.formulas.phrasing import in_words
from geda.sheets import CellError
from tests.analysis.asking import ask, book
from tests.tables.grids import sheet

ROWS = [
    ["Item", "Price", "Units", "Takings"],
    ["Pen", 2.5, 4, 10],
    ["Ink", 8, 0, CellError("#DIV/0!")],
    ["Pad", 3, 2, 6],
]
SHOP = book(Shop=sheet(ROWS, name="Shop", formulas={"D2": "=B2*$C$2", "D3": "=B3/C3"}))


def test_a_formula_is_explained_with_its_inputs():
    answer = ask(SHOP, "Explain this formula", selection="Shop!D2")
    assert (
        answer.text
        == "Takings of Pen (Shop!D2) is Price of Pen (B2, 2.50) times Units of Pen (C2, 4). It gives 10."
    )
    assert [source.range for source in answer.sources] == ["D2", "B2", "C2"]


def test_an_error_gets_its_cause():
    assert (
        "divides by Units of Ink (Shop!C3), which is 0" in ask(SHOP, "what does the formula in D3 do?").text
    )


def test_without_a_formula_or_a_selection():
    assert "no formula" in ask(SHOP, "Explain this formula", selection="Shop!B2").text
    assert ask(SHOP, "Explain this formula").status == "clarify"


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("=(A1+A2)*5%", "[A1 plus A2] times 5%"),
        ('=IF(A1>=3,"Yes","")', '"Yes" if A1 is at least 3, otherwise an empty text'),
        ('=SUMIFS(C:C,A:A,"Pen",B:B,">"&E1)', 'the sum of C:C where A:A matches "Pen" and B:B is above E1'),
        (
            "=VLOOKUP(A1,C:D,2)",
            "the value in column 2 of C:D, in the row of the nearest match at or below A1",
        ),
        ("=SUM(A1:A3)/2", "[the sum of A1:A3] divided by 2"),
        ("=KURT(A1:A9)", "Excel's KURT function of A1:A9"),
        ("=SUM(A1", None),
    ],
)
def test_formulas_in_words(formula, words):
    assert in_words(formula, str) == words


@pytest.mark.parametrize(
    ("prompt", "value"),
    [("How many columns are there?", 4), ("how many sheets do I have", 1), ("where is Ink?", "Shop!A3")],
)
def test_structure(prompt, value):
    assert ask(SHOP, prompt).value == value


def test_listing_the_columns():
    assert ask(SHOP, "what columns does the shop table have?").table.rows[:2] == [
        ["Item", "text"],
        ["Price", "numbers"],
    ]


def test_where_asks_for_the_place_if_the_table_has_one():
    stores = book(Stores=[["Store", "City", "Staff"], ["Alpha", "Leeds", 3], ["Beta", "York", 5]])
    assert ask(stores, "where is Beta?").value == "York"
    assert ask(stores, "which cell has Beta?").value == "Stores!A3"
