from functools import partial
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geda.formulas.by_shape import ByShape
from geda.formulas.parsing import BadFormula, check, needs_array, outside, parse, shifted, stored_form
from geda.formulas.rewriting import (
    ColumnRenamed,
    Deleted,
    Inserted,
    Moved,
    Renamed,
    SheetDeleted,
    fate_of_rows,
    restructured,
    rewritten,
)
from geda.sheets import Box
from tests.formulas.books import at, book_of


def test_a_formula_gives_what_it_points_at():
    formula = parse(
        "=SUM('It''s'!A1:B2,Jan:Dec!$C$3)*LOG10(Rate)+Sales[@[Unit price]]&\"A1\"+_xlfn.IFS(A:A,1)"
    )
    assert [(r.sheet, r.box.address) for r in formula.references] == [
        ("It's", "A1:B2"),
        ("Jan:Dec", "C3"),
        (None, "A1:A1048576"),
    ]
    assert [name.name for name in formula.names] == ["Rate"]
    assert formula.tables[0].items == (["#this row"], ["Unit price"])
    assert formula.functions == {"SUM", "LOG10", "IFS"}


@pytest.mark.parametrize(
    ("formula", "down", "right", "expected"),
    [
        ("=A1+$A1+A$1+$A$1", 1, 1, "=B2+$A2+B$1+$A$1"),
        ('=SUM(A:A,2:3)&"B2é"&Données!B2&{1,2}', 1, 1, '=SUM(B:B,3:4)&"B2é"&Données!C3&{1,2}'),
        ("=A2-A1", -1, 0, "=A1-#REF!"),
        ("=SUM(A$5:A6)", -3, 0, "=SUM(A3:A$5)"),
        ("=A1:INDEX(B:B,3)+Data!#REF!", 1, 0, "=A2:INDEX(B:B,3)+Data!#REF!"),
        ("=T[A1]+'Q1'!A1+A1#", 1, 0, "=T[A1]+'Q1'!A2+A2#"),
    ],
)
def test_filling(formula, down, right, expected):
    assert shifted(formula, down, right) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (Inserted("S", "rows", 2, 2), "=SUM(A2:A7)+$B$5+Other!A3+SUM(C:C)"),
        (Inserted("Other", "columns", 0), "=SUM(A2:A5)+$B$3+Other!B3+SUM(C:C)"),
        (Deleted("S", "rows", [(2, 2), (0, 1)]), "=SUM(A1:A2)+#REF!+Other!A3+SUM(C:C)"),
        (Deleted("S", "rows", [(4, 9)]), "=SUM(A2:A4)+$B$3+Other!A3+SUM(C:C)"),
        (Deleted("S", "columns", [(0, 0)]), "=SUM(#REF!)+$A$3+Other!A3+SUM(B:B)"),
        (Renamed("other", "Q1"), "=SUM(A2:A5)+$B$3+'Q1'!A3+SUM(C:C)"),
        (SheetDeleted("Other"), "=SUM(A2:A5)+$B$3+#REF!+SUM(C:C)"),
        (Moved("S", Box.parse("B3"), "Other", 2, 0), "=SUM(A2:A5)+Other!$A$3+Other!#REF!+SUM(C:C)"),
        (Moved("S", Box.parse("A5"), "S", 8, 0), "=SUM(A2:A9)+$B$3+Other!A3+SUM(C:C)"),
    ],
)
def test_references_follow_their_cells(change, expected):
    assert rewritten("=SUM(A2:A5)+$B$3+Other!A3+SUM(C:C)", "S", change) == expected


def test_a_span_of_sheets_outlives_its_end():
    assert (
        rewritten("=SUM(Jan:Mar!A1)", "S", SheetDeleted("Mar", ["Jan", "Feb", "Mar"])) == "=SUM(Jan:Feb!A1)"
    )


ALIKE = [
    "=A{}*B{}+$C${}",
    "=SUM(A{}:B{})+LOG10({})",
    "=S{}!A{}+Q{}",
    "='S{}'!A{}+'S {} b'!C4",
    '="A{}"&B{}&Rate{}',
    "=S1[Q{}]+S{}[Q1]+A{}",
    "=SUM(${}:${},S1!B$2:B{})",
]
CHANGES = [
    Inserted("S1", "rows", 3, 2),
    Inserted("S1", "columns", 1),
    Deleted("S1", "rows", [(2, 3), (6, 6)]),
    Deleted("S1", "columns", [(0, 0)]),
    Moved("S1", Box.parse("A2:A5"), "S1", 1, 3),
    Moved("S1", Box.parse("A2:B3"), "S1", 5, 0),
    Moved("S1", Box.parse("B2:B6"), "S2", 1, 1),
    Renamed("S1", "S3"),
    SheetDeleted("S2"),
    ColumnRenamed("S1", "S1", "Q1", "Q2"),
]


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_formulas_that_are_alike_are_rewritten_as_each_alone_would_be(change):
    formulas = [own.format(*rows) for own in ALIKE for rows in product((1, 2, 3, 5, 6, 8, 9), repeat=3)]
    for sheet in ("S1", "S2"):
        alone = partial(rewritten, sheet=sheet, change=change)
        assert list(map(ByShape(alone, fate_of_rows(change)), formulas)) == list(map(alone, formulas))


def test_a_workbook_moves_whole():
    book = book_of({"S": {"A1": 1, "A2": 2, "B2": ("=A1+A2", 3)}, "T": {"A1": "=S!B2"}}, {"Last": "=S!$A$2"})
    after = restructured(book, Inserted("S", "rows", 1))
    assert (at(after, "B3"), after.names) == (3, {"Last": "=S!$A$3"})
    assert [sheet.formulas for sheet in after.sheets] == [{(2, 1): "=A1+A3"}, {(0, 0): "=S!B3"}]
    after = restructured(book, Moved("S", Box.parse("A2:B2"), "T", 4, 2))
    assert (at(after, "S!A2"), at(after, "T!C5")) == ("", 2)
    assert [sheet.formulas for sheet in after.sheets] == [{}, {(0, 0): "=T!D5", (4, 3): "=S!A1+C5"}]


@pytest.mark.parametrize(
    "formula",
    [
        '=webservice("http://localhost/"&A1)',
        "=_xlfn.IMAGE(A1)",
        '=HYPERLINK("http://localhost/"&A1)',
        "=HYPERLINK(A1)",
        "=prog|'topic'!A1",
        "=prog|topic!item",
        "=[1]Data!A1",
        "='C:\\files\\[Plan.xlsx]Data'!A1",
        "=Plan.xlsx!Rate",
    ],
)
def test_reaching_outside(formula):
    assert outside(formula)


def test_staying_inside():
    assert not any(map(outside, ['=HYPERLINK("http://localhost/",A1)', '="WEBSERVICE("&T[a|b]', "='a|b'!A1"]))


def test_stored_form():
    assert stored_form("=LET(x,SORT(A1#),x+[@Net])", "T") == (
        "_xlfn.LET(_xlpm.x,_xlfn._xlws.SORT(_xlfn.ANCHORARRAY(A1)),_xlpm.x+T[[#This Row],[Net]])"
    )


def test_a_stored_text_stays_one():
    text = "_xlfn.SINGLE(A1)+_xlfn.ANCHORARRAY(B1)+_xll.Price(1)+_xludf.Own(2)"
    text += "+[1]Data!A1+_xlfn.NEWEST(_xleta.SUM)"
    assert stored_form(shifted(text, 1, 0)) == text.replace("A1", "A2").replace("B1", "B2")


def test_a_table_column_with_another_name():
    formula = "=SUM(T[Net])+T[[#This Row],[net]]+[@Net]+U[Net]"
    assert rewritten(formula, "S", ColumnRenamed("S", "T", "Net", "No. #")) == (
        "=SUM(T[No. '#])+T[[#This Row],[No. '#]]+[@[No. '#]]+U[Net]"
    )
    assert rewritten("=SUM(T[Net])", "Other", ColumnRenamed("S", "T", "Net", None)) == "=SUM(#REF!)"


def test_what_needs_an_array():
    assert all(map(needs_array, ["=SUM(A1:A3*2)", "=MAX(IF(A:A=1,B:B))", "=UNIQUE(A1)", "=SUMIF(A:A,B1:B2)"]))
    assert not any(map(needs_array, ["=A1*2", "=SUMIFS(A:A,B:B,C1)", "=INDEX(A:A,MATCH(1,B:B,0))", "=[@a]"]))
    assert not needs_array("=A1*Rate", {"Rate": "=Inputs!$B$2"})


def test_bad_grammar_is_named():
    with pytest.raises(BadFormula, match="not a valid formula"):
        check("=1+*2")


BITS = [
    *"()[]{}'\"!:,;$#@ +-*%|.é\\",
    "A1",
    "$B$2",
    "1",
    "SUM(",
    "LET(",
    "HYPERLINK(",
    "x",
    "#REF!",
    "A",
    "S!",
]


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(BITS), max_size=9).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        formula = parse(text)
    except BadFormula:
        return
    assert shifted("=" + text, 2, 1) == "=" + formula.with_references(lambda r: r.shifted(2, 1))
    stored_form(text), outside(text), needs_array(text), rewritten(text, "S", Inserted("S", "rows", 0))
