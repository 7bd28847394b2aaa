"""Explaining and tracing a formula, and comparing two versions."""

from dataclasses import replace

import pytest

from geda.formulas.graph import Spot
from geda.formulas.recalculation import recalculate
from geda.formulas.rewriting import Deleted, Inserted, Renamed, restructured
from geda.formulas.writing import with_values
from tests.analysis.asking import ask, column
from tests.formulas.books import bakery


def lines(tree, depth=0):
    return [line for b in tree for line in [(depth, b.label), *lines(b.branches, depth + 1)]]


def test_a_row_is_explained_in_its_own_labels():
    answer = ask(bakery(), "How is tax calculated?")
    assert answer.text == (
        "Tax in 2030 (Plan!B8) is [the highest of 0 and Profit in 2030 (B7, 5,000)] times "
        "Tax rate (TaxRate, 25%). It gives 1,250."
    )
    shown = lines(answer.tree)
    assert shown[:3] == [
        (0, "Tax in 2030 (Plan!B8): 1,250"),
        (1, "Comes from"),
        (2, "Profit in 2030 (Plan!B7): 5,000"),
    ]
    assert {(4, "Loaf price (Inputs!B6): 4"), (1, "Feeds"), (2, "Cash flow in 2030 (Plan!B9): 3,750")} <= set(
        shown
    )


def test_the_formula_itself_and_where_the_row_differs():
    answer = ask(bakery(Plan_F8="=MAX(0,F7)*0.19"), "What is the formula for tax in 2034?")
    assert answer.value == "=MAX(0,F7)*0.19" and "rest of the row uses TaxRate" in answer.notes[0]


def test_dependents_through_a_name():
    answer = ask(bakery(), "Which cells depend on the tax rate?")
    assert column(answer, "Cell") == ["Plan!B8:F8"] and "among them Net present value" in answer.text


@pytest.mark.parametrize(
    "prompt", ["Why does Results!B1 show an error?", "where does the error in NPV come from"]
)
def test_an_error_is_followed_to_its_start(prompt):
    text = ask(bakery(Inputs_B8="=B4/B20"), prompt).text
    assert text.endswith("which starts in Shop rent (Inputs!B8): it divides by Inputs!B20, which is empty.")


def test_two_versions_are_lined_up():
    old = bakery("Bakery v1.xlsx")
    new = bakery("Bakery v2.xlsx", Inputs_B6=4.5, Plan_E4=1.0, Plan_F8="=F7*TaxRate", Inputs_A13="Note")
    changes = [Inserted("Plan", "rows", 4), Inserted("Inputs", "columns", 0), Renamed("Results", "Summary")]
    for change in changes:
        new = restructured(new, change)
    new = with_values(new, {Spot(1, 4, 0): "Yeast", Spot(1, 4, 1): 0.0})
    answer = ask([new, old], "What changed between v1 and v2?")
    assert {tuple(row[:3]) for row in answer.table.rows if row[1] != "Result moved"} == {
        ("Inputs!C6", "Input changed", "Loaf price"),
        ("Inputs!A12:D13", "Rows inserted", "Note"),
        ("Plan!A5:G5", "Row inserted", "Yeast"),
        ("Plan!E4", "Formula replaced", "Flour in 2033"),
        ("Plan!F9", "Formula changed", "Tax in 2034"),
        ("Summary!A1", "Sheet renamed", ""),
    }
    assert "Net present value goes from" in answer.text


def test_a_deleted_row_and_no_change_at_all():
    old = bakery("Old.xlsx")
    change = Deleted("Plan", "rows", [(4, 4)])
    new = replace(
        recalculate(old, restructured(old, change), changes=[change]).workbook, id="n", name="New.xlsx"
    )
    rows = ask([old, new], "compare the two versions").table.rows
    assert [row[:3] for row in rows if row[1] != "Result moved"] == [["Plan!A5:G5", "Row deleted", "Rent"]]
    assert ask([old, bakery("New.xlsx")], "compare the two versions").table.rows == []
