import time
from dataclasses import replace
from datetime import date
from threading import Timer

import pytest
import xlsxwriter

from geda.errors import Cancelled, GedaError
from geda.formulas.engines import processes
from geda.formulas.graph import Spot
from geda.formulas.recalculation import calculated, evaluated, recalculate
from geda.formulas.rewriting import Deleted, Inserted, Renamed, SheetDeleted, restructured
from geda.formulas.writing import with_values
from geda.hosts.files.reading import read_workbook
from geda.progress import Progress
from geda.sheets import UNCALCULATED, Box, CellError, Region
from tests import needs
from tests.formulas.books import at, book_of, sheet_of


def edited(book, **cells):
    """On its first sheet."""
    sheet, formulas, values = book.sheets[0], dict(book.sheets[0].formulas), {}
    for address, content in cells.items():
        position = Box.parse(address)[:2]
        formulas.pop(position, None)
        if str(content).startswith("="):
            formulas[position], content = content, None
        values[Spot(0, *position)] = content
    return with_values(replace(book, sheets=[replace(sheet, formulas=formulas), *book.sheets[1:]]), values)


def after(book, **cells):
    return recalculate(book, edited(book, **cells))


def test_dependents_follow_across_sheets_names_and_tables():
    cells = {"A1": "Who", "B1": "Net", "C1": "Gross", "A2": "Acme", "B2": 10.0, "A3": "Bolt", "B3": 20.0}
    cells |= {"C2": "=[@Net]*(1+Vat)", "C3": "=[@Net]*(1+Vat)", "E1": 0.5}
    data = sheet_of("Data", cells, regions=[Region("table", "Sales", Box.parse("A1:C3"), 1)])
    totals = {"A1": '=SUMIF(Sales[Who],"Acme",Sales[Gross])', "A2": "=SUM(Data!C:C)"}
    book = calculated(book_of({"Data": data, "Sum up": totals}, {"Vat": "=Data!$E$1"}))
    assert (at(book, "Sum up!A1"), at(book, "Sum up!A2")) == (15, 45)
    done = after(book, A3="Acme", E1=0.0)
    assert done.values["Sum up"] == {(0, 0): 30, (1, 0): 30}
    assert not done.failed and at(book, "C2") == 15


def test_a_formula_that_is_not_reproduced_gives_no_figure_and_nor_do_its_dependents():
    book = book_of({"S": {"A1": 1.0, "B1": ("=A1*2", 7.0), "C1": ("=B1+1", 8.0), "D1": ("=A1+1", 2.0)}})
    done = after(book, A1=5.0)
    assert done.values["S"] == {(0, 1): UNCALCULATED, (0, 2): UNCALCULATED, (0, 3): 6}
    assert "S!B1 could not be calculated: GEDA cannot reproduce" in done.notes[0]
    assert "S!B1" in done.failed["S"][0, 2]


def test_what_the_change_does_not_reach_keeps_its_value_and_serves_as_input():
    book = book_of({"S": {"A1": 1.0, "B1": ("=[1]Rates!A1", 3.0), "C1": ("=A1*B1", 3.0)}})
    assert after(book, A1=5.0).values == {"S": {(0, 2): 15}}


def test_iferror_does_not_hide_an_unknown_function():
    book = book_of({"S": {"A1": 0.0, "B1": ("=IFERROR(OURMACRO(A1),0)", 0.0)}})
    assert "does not know the function OURMACRO" in after(book, A1=5.0).failed["S"][0, 1]


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ('=WEBSERVICE("http://localhost/"&A1)', "outside the workbook"),
        ("=Fetch", "outside the workbook"),
        ("=B1+1", "circular"),
        ("=Nowhere!A1", "cannot see the sheet"),
        ("=Typo*2", "name Typo is not defined"),
        ("=1+*2", "cannot be read"),
        ("=RAND()", "random"),
    ],
)
def test_each_refusal_has_its_reason(formula, reason):
    book = book_of({"S": {"A1": 1.0}}, {"Fetch": '=WEBSERVICE("http://localhost/")'})
    assert reason in after(book, B1=formula).failed["S"][0, 1]


def test_errors_dates_and_text_come_back_as_such():
    book = book_of({"S": {"A1": date(2024, 1, 31), "A2": " a<b "}})
    done = after(book, B1="=A1+1", B2='=A2&"!"', B3="=1/0", B4="=EDATE(A1,1)", B5="=A1-DATE(2024,1,1)")
    expected = [date(2024, 2, 1), " a<b !", CellError("#DIV/0!"), date(2024, 2, 29), 30]
    assert [at(done.workbook, f"B{row}") for row in range(1, 6)] == expected


def test_a_spill_grows_and_shrinks_and_its_readers_follow():
    book = book_of({"S": {"A1": "x", "A2": "y", "A3": "x", "E1": ("=COUNTA(C:C)", 0.0)}})
    first = after(book, C1="=UNIQUE(A1:A3)", F1="=ROWS(C1#)")
    assert first.spills["S"][0, 2] == Box.parse("C1:C2")
    assert [at(first.workbook, a) for a in ("C2", "E1", "F1")] == ["y", 2, 2]
    grown = after(first.workbook, A3="z").workbook
    assert [at(grown, a) for a in ("C3", "E1", "F1")] == ["z", 3, 3]
    shrunk = after(grown, A2="x", A3="x").workbook
    assert [at(shrunk, a) for a in ("C2", "C3", "E1")] == ["", "", 1]
    assert at(after(book, C2="in the way", C1="=UNIQUE(A1:A3)").workbook, "C1") == CellError("#SPILL!")


def test_moving_cells():
    cells = {"A1": 1.0, "A2": 2.0, "A3": 4.0, "A4": ("=SUM(A1:A3)", 7.0), "B4": ("=A2*ROW()", 8.0)}
    book = book_of({"S": cells | {"C4": ("=OURMACRO(A1)", 9.0)}, "T": {"A1": ("=S!A4+1", 8.0)}})

    def moved(*changes):
        new = book
        for change in changes:
            new = restructured(new, change)
        return recalculate(book, new, changes=changes).workbook

    done = moved(Deleted("S", "rows", [(1, 1)]), Renamed("S", "New"))
    assert [at(done, a) for a in ("A3", "B3", "C3", "T!A1")] == [5, CellError("#REF!"), 9, 6]
    assert at(moved(Inserted("S", "rows", 0)), "B5") == 10
    assert at(moved(SheetDeleted("S")), "T!A1") == CellError("#REF!")


def test_a_name_with_another_meaning():
    book = book_of({"S": {"A1": 1.0, "A2": 2.0, "B1": ("=Rate*3", 3.0)}}, {"Rate": "=S!$A$1"})
    assert at(recalculate(book, replace(book, names={"Rate": "=S!$A$2"})).workbook, "B1") == 6


def test_a_subtotal_still_passes_over_another():
    cells = {"A1": 1.0, "A2": ("=SUBTOTAL(9,A1)", 1.0), "A3": 2.0, "A4": ("=SUBTOTAL(9,A1:A3)", 3.0)}
    assert at(after(book_of({"S": cells}), A3=5.0).workbook, "A4") == 6


def test_a_circle_that_excel_had_settled():
    cells = {"A1": 90.0, "A2": ("=0.1*A3", 10.0), "A3": ("=A1+A2", 100.0)}
    assert at(after(book_of({"S": cells}), A1=180.0).workbook, "A3") == pytest.approx(200)


def test_a_long_running_balance():
    cells = {f"A{row}": 1.0 for row in range(1, 10_001)} | {"B1": ("=A1", 1.0)}
    cells |= {f"B{row}": (f"=B{row - 1}+A{row}", float(row)) for row in range(2, 10_001)}
    done = after(book_of({"S": cells}), A5000=11.0)
    assert at(done.workbook, "B10000") == 10_010 and len(done.values["S"]) == 5_001


def test_formulas_can_be_tried_without_being_stored():
    book = book_of({"S": {"A1": 1.0, "A2": 5.0}})
    assert evaluated(book, "S", ["=A1>2", "=A2>2", "=SUM(A1:A2*2)"]) == [False, True, 12]
    with pytest.raises(GedaError, match="NOSUCH"):
        evaluated(book, "S", ["=NOSUCH(A1)"])


def test_agreeing_is_no_proof_where_both_engines_are_blind():
    book = book_of({"S": {"A1": "red", "A2": "dark red", "A3": "11/05/1999"}})
    failed = after(book, B1='=SUMPRODUCT(--ISNUMBER(SEARCH("red",A1:A2)))', B3="=VALUE(A3)").failed["S"]
    assert "unreliable on such array formulas" in failed[0, 1] and "regional settings" in failed[2, 1]


def test_a_stored_zero_is_no_proof_in_a_blind_spot():
    cells = {"A1": "blue", "A2": "blue", "B1": ('=SUMPRODUCT(--ISNUMBER(SEARCH("red",A1:A2)))', 0.0)}
    assert at(after(book_of({"S": cells}), A2="red").workbook, "B1") == UNCALCULATED


def test_the_idiom_for_the_next_match():
    formula = "=INDEX(A1:A3,AGGREGATE(15,6,ROW(A1:A3)/(B1:B3>1),2))"
    cells = {"A1": "a", "A2": "b", "A3": "c", "B1": 1.0, "B2": 2.0, "B3": 2.0, "C1": (formula, "c")}
    book = book_of({"S": sheet_of("S", cells, arrays={(0, 2): Box.parse("C1")})})
    assert at(after(book, B1=5.0).workbook, "C1") == "b"


def test_a_file_without_values_is_calculated_and_follows_an_edit(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "Raw.xlsx") as file:
        file.add_worksheet("S").write_row(0, 0, [2, "=A1*3", '=IF(B1>9,"high","low")'])
    book = read_workbook(tmp_path / "Raw.xlsx")
    assert list(book.sheets[0].rows[0]) == [2, 6, "low"]
    assert list(after(book, A1=5.0).workbook.sheets[0].rows[0]) == [5, 15, "high"]


SLOW = {"A1": "=SUM(MAP(SEQUENCE(20000),LAMBDA(x,SUM(SEQUENCE(20000)*x))))"}


def test_a_calculation_is_capped_and_can_be_stopped(monkeypatch):
    progress = Progress()
    Timer(0.3, progress.stop.set).start()
    started = time.monotonic()
    with pytest.raises(Cancelled):
        calculated(book_of({"S": SLOW}), progress)
    monkeypatch.setattr(processes, "SECONDS", 0.5)
    assert "took over 0.5 seconds" in calculated(book_of({"S": SLOW})).notes[0]
    assert time.monotonic() - started < 20
    monkeypatch.setattr(processes, "SECONDS", 60)
    assert at(calculated(book_of({"S": {"A1": "=1+1"}})), "A1") == 2


def test_libreoffice_steps_in_where_the_others_fail():
    needs.program("soffice")
    # Not entered as an array formula, so Excel takes only the cell in its own row.
    book = book_of({"S": {"A1": 1.0, "A2": 2.0, "B2": ("=SUM(A1:A2*2)", 4.0)}})
    done = after(book, A2=5.0, C1="=SUMPRODUCT(A1:A2*ISNUMBER(MATCH(A1:A2,A2:A3,0)))").workbook
    assert (at(done, "B2"), at(done, "C1")) == (10, 5)


PARTS = {"A1": "x", "A2": "y", "A3": "z", "A4": "x,z", "B1": 1.0, "B2": 2.0, "B3": 4.0}


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ('=SUMPRODUCT(SUMIFS(B1:B3,A1:A3,TEXTSPLIT(A4,",")))', 5),
        ('=SUM(COUNTIF(A1:A3,(TEXTSPLIT(A4,","))))', 2),
        ('=LET(p,TEXTSPLIT(A4,","),SUM(SUMIF(A1:A3,p,B1:B3)))', 5),
        ("=SUM(LARGE(B1:B3,SEQUENCE(2)))", 6),
    ],
)
def test_a_made_array_in_place_of_one_value_gives_no_wrong_figure(formula, right):
    assert at(after(book_of({"S": PARTS}), D1=formula).workbook, "D1") in (right, UNCALCULATED)


def test_a_made_array_that_is_used_whole_has_a_value():
    formulas = {"D1": "=ROUND(SUM(SEQUENCE(3)*2),0)", "D2": '=COUNTA(TEXTSPLIT(SUBSTITUTE(A4," ",""),","))'}
    done = after(book_of({"S": PARTS}), **formulas, D3='=TEXTJOIN("-",TRUE,A1,B2,C1)').workbook
    assert [at(done, cell) for cell in ("D1", "D2", "D3")] == [12, 2, "x-2"]
