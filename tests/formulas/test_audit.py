import json

import pytest

from geda.formulas.recalculation import calculated
from geda.hosts.files.reading import read_workbook
from geda.sheets import CellError
from tests import needs
from tests.analysis.asking import ask, column
from tests.formulas.books import bakery, book_of, filled


def findings(book):
    return [tuple(row[:2]) for row in ask(book, "Audit this workbook").table.rows]


def test_a_sound_model_has_no_finding():
    answer = ask(bakery(), "Audit this workbook")
    assert (answer.status, answer.table.rows) == ("answered", []) and answer.sources


@pytest.mark.parametrize(
    ("change", "place", "problem", "fix"),
    [
        ({"Plan_D4": 18_000.0}, "Plan!D4", "Number typed over a formula", "Enter =D2*Inputs!$B$7"),
        ({"Plan_F4": 18_000.0}, "Plan!F4", "Number typed over a formula", "Enter =F2*Inputs!$B$7"),
        ({"Plan_D7": "=D3+D6"}, "Plan!D7", "Formula unlike its neighbours", "Enter =D3-D6"),
        ({"Plan_F3": "=E2*Inputs!$B$6"}, "Plan!F3", "Formula unlike its neighbours", "Enter =F2*Inputs!$B$6"),
        ({"Plan_F8": "=MAX(0,F7)*0.19"}, "Plan!F8", "Constant in a formula", "Enter =MAX(0,F7)*TaxRate"),
        ({"Plan_G3": "=SUM(B3:E3)"}, "Plan!G3", "Range stops short", "Enter =SUM(B3:F3)"),
        ({"Plan_C4": "=C2*Inputs!$E$7"}, "Plan!C4", "Reference to an empty cell", "Enter =C2*Inputs!$B$7"),
        ({"Inputs_B6": "4"}, "Inputs!B6", "Number stored as text", "Enter 4"),
        ({"Plan_D3": "=#REF!*Inputs!$B$6"}, "Plan!D3", "Error value", "Enter =D2*Inputs!$B$6"),
        ({"Inputs_B8": "=Plan!G3/10/Results!B9"}, "Inputs!B8", "Error value", None),
        ({"Inputs_B8": "=Plan!G6/10"}, "Inputs!B8", "Circular reference", None),
        ({"Results_B3": ("=[1]Rates!A1", 2.0)}, "Results!B3", "Link to another workbook", None),
        ({"Results_B3": ("=[Rates.xlsx]S!A1", CellError("#REF!"))}, "Results!B3", "Broken link", None),
        (
            {"Results_B1": "=NPV(0.08,Plan!B9:F9)-Inputs!B11"},
            "Results!B1",
            "Constant in a formula",
            "Enter =NPV(Inputs!$B$10,Plan!B9:F9)-Inputs!B11",
        ),
    ],
)
def test_each_fault_is_one_finding(change, place, problem, fix):
    (row,) = ask(bakery(**change), "Audit this workbook").table.rows
    assert (row[0], row[1], row[4]) == (place, problem, fix)


def test_findings_go_by_their_effect():
    answer = ask(
        bakery(Plan_C4=16_501.0, Plan_E3=1.0, Inputs_B7="1.5"), "are there any mistakes in the formulas?"
    )
    assert column(answer, "Place") == ["Plan!E3", "Plan!C4", "Inputs!B7"]
    assert column(answer, "Effect")[0].startswith("Net present value is")
    assert [branch.source.range for branch in answer.tree] == ["E3", "C4", "B7"]


def test_usual_layouts_are_no_faults():
    cells = {f"A{row}": float(row) for row in range(2, 13)} | {"A1": "Units", "B1": "Double", "C1": "Running"}
    cells |= filled("B2", "B12", "=A2*2") | filled("C3", "C12", "=C2+B3") | {"C2": 0.0}
    cells |= {"B7": "=SUM(B2:B6)", "E1": "=SUM(A2:A4)", "E2": "=SUM(A5:A7)", "E3": '=IF(H9="",0,H9*2)'}
    history = {"A1": "Line", "A2": "Sales", "A3": "Tax", "B2": 9.0, "C2": 10.0, "H1": 0.1}
    history |= filled("D2", "G2", "=C2*(1+$H$1)") | filled("B3", "G3", "=B2*$H$1")
    assert findings(calculated(book_of({"List": cells, "History": history}))) == []


def test_a_fix_is_proposed_not_made():
    book = bakery(Plan_D4=18_000.0, Inputs_B6="4")
    assert ask(book, "Audit this workbook").options == ["Fix all findings", "Fix Plan!D4", "Fix Inputs!B6"]
    (edit,) = ask(book, "Fix Plan!D4").edits
    assert [(at, entry.formula) for at, entry in edit.steps[0].cells()] == [((3, 3), "=D2*Inputs!$B$7")]
    assert len(ask(book, "Fix all findings").edits) == 2
    assert ask(book, "Fix Plan!B3").status == "unanswerable"


@pytest.mark.parametrize("prompt", ["Check the data", "Are there any errors in this workbook?"])
def test_a_check_reaches_the_last_sheet(prompt):
    assert column(ask(bakery(Results_B3="=B1/B2"), prompt), "Place") == ["Results!B3"]


def test_what_was_not_seen_is_not_called_clear():
    answer = ask(bakery(Results_B3="=OURMACRO(B1)"), "Audit this workbook")
    assert "could not check everything" in answer.text and "without a value" in " ".join(answer.notes)


def test_the_planted_faults():
    folder = needs.shared("cases", "models")
    for name, planted in json.loads((folder / "faults.json").read_text()).items():
        assert {place for place, _ in findings(read_workbook(folder / name))} == set(planted)
