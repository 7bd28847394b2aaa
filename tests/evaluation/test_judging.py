from datetime import date, datetime

import pytest

from geda.answers import Answer
from geda.evaluation.cases import Expectation
from geda.evaluation.judging import judge

SOURCES = [{"workbook": "a.xlsx", "sheet": "S", "range": "A1"}]
PLACE = {"workbook": "a.xlsx", "sheet": "S"}
COLUMN = {"kind": "column", **PLACE, "header": "H", "column": "B", "header_row": 1, "rows": [2, 3]}


def table(*rows):
    return {"table": {"columns": [], "rows": rows}}


def chart(kind, *series):
    return {
        "chart": {
            "type": kind,
            "fields": ["Km"],
            "x": [],
            "series": [{"name": "", "values": s} for s in series],
        }
    }


@pytest.mark.parametrize(
    ("expected", "given", "verdict"),
    [
        ({"value": 1000000}, {"value": 1000000.5}, "right"),
        ({"value": 10}, {"value": 10.01}, "wrong"),
        ({"value": 10, "tol": 0.1}, {"value": 10.01}, "right"),
        ({"value": 0}, {"value": False}, "wrong"),
        ({"value": "1,200"}, {"value": 1200}, "right"),
        ({"value": "koln"}, {"value": " Köln."}, "right"),
        ({"value": "Yes"}, {"value": True}, "right"),
        ({"value": "2024-03-05"}, {"value": date(2024, 3, 5)}, "right"),
        ({"value": "2024-03-05T00:00:00"}, {"value": datetime(2024, 3, 5)}, "right"),
        ({"value": 5}, table(["Oslo", 5]), "right"),
        ({"value": 5}, table(["Oslo", 5], ["Rome", 6]), "wrong"),
        ({"value": 5}, table([1, 2, 3, 4, 5]), "wrong"),
        ({"value": 5}, {"value": 5, "sources": []}, "wrong"),
        ({"value": 5}, {"status": "clarify"}, "declined"),
        ({"value": 5}, {"status": "chat"}, "wrong"),
        ({"status": ["clarify"]}, {"status": "clarify"}, "right"),
        ({"status": ["clarify"]}, {"value": 5}, "wrong"),
        ({"values": ["b", "a"]}, table(["a"], ["b"]), "right"),
        ({"values": ["b", "a"], "ordered": True}, table(["a"], ["b"]), "wrong"),
        ({"values": ["a", "a"]}, table(["a"], ["b"]), "wrong"),
        ({"values": []}, table(), "right"),
        ({"values": [2, 1], "tol": 1}, table([1], [3]), "right"),  # 2 must leave 1 to the other
        ({"rows": [[5, 5]]}, table([5, 6]), "wrong"),
        ({"chart": {"series": [[3, 4], [1, 2]], "fields": ["km"]}}, chart("bar", [1, 2], [3, 4]), "right"),
        ({"chart": {"series": [[2, 1]]}}, chart("bar", [1, 2]), "wrong"),
        ({"chart": {"type": "pie"}}, chart("bar", [1, 2]), "wrong"),
        (
            {"column": {"file": "a.xlsx", "values": [1, None]}},
            {"edits": [COLUMN | {"values": [1, ""]}]},
            "right",
        ),
        ({"column": {"file": "b.xlsx", "values": [1, 2]}}, {"edits": [COLUMN | {"values": [1, 2]}]}, "wrong"),
        (
            {"sheet": {"rows": [[1]]}},
            {"edits": [{"kind": "sheet", **PLACE, "columns": [], "rows": [["a", 1]]}]},
            "right",
        ),
        ({"says": ["2140"]}, {"text": "It is 2,140 kg."}, "right"),
        ({"says": ["July"], "value": 5}, {"text": "June", "value": 5}, "wrong"),
    ],
)
def test_verdicts(expected, given, verdict):
    answer = Answer(**{"status": "answered", "text": "", "sources": SOURCES, **given})
    assert judge(Expectation(**expected), answer) == verdict
