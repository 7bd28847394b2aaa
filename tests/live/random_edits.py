"""Random edits for a workbook whose Sheet1 has a table in A1:C4."""

from datetime import date

from hypothesis import strategies as st

from geda.answers import Answer, AnswerTable, Source
from tests.live.edits import column, new_sheet

TRICKY = ["=1+1", "00123", "1/2", "@x", "+1", "-x", "'quoted", "TRUE", "#N/A", "5%", " ", "<b>x</b>", "1e3"]
_values = st.one_of(
    st.sampled_from([*TRICKY, "Bolt", None, True, False]),
    st.integers(-5, 5),
    st.floats(-1e9, 1e9).map(lambda number: round(number, 4)),
    st.dates(date(1990, 1, 1), date(2040, 1, 1)),
)
_formats = st.sampled_from([None, "0.00", "0%", "@"])
_rows = st.lists(st.lists(_values, min_size=2, max_size=2), min_size=1, max_size=3)
_cells = st.builds("{}{}".format, st.sampled_from("ABCDEF"), st.integers(2, 6))

steps = st.one_of(
    st.tuples(
        st.just("column"),
        st.sampled_from("BDEF"),
        st.lists(_values, min_size=3, max_size=3),
        _formats,
        st.booleans(),
    ),
    st.tuples(st.just("sheet"), st.sampled_from(["Result", "Sheet1", "a/b"]), _rows),
    st.tuples(st.just("values"), _cells, _rows, _formats),
    st.tuples(st.just("formula"), _cells, st.sampled_from(["=SUM(Z1:Z3)", '="a"&1'])),
)


def make(host, workbook_id, number, step):
    kind, *details = step
    at = Source(workbook="", workbook_id=workbook_id, sheet="Sheet1", range=details[0])
    if kind == "column":
        letters, values, code, is_live = details
        formulas = [f"=Z{row}*2" for row in (2, 3, 4)] if is_live else None
        preview = host.preview(
            [column(workbook_id, values, letters, f"New {number}", formulas=formulas, number_format=code)]
        )
    elif kind == "sheet":
        preview = host.preview([new_sheet(workbook_id, details[1], details[0], preamble=["=title"])])
    elif kind == "values":
        table = AnswerTable(columns=["a", "=b"], rows=details[1], formats=[details[2]])
        preview = host.preview_values(at, Answer(status="answered", text="", table=table))
    else:
        preview = host.preview_formula(at, details[1])
    host.commit(preview.id, overwrite=True)
