import pandas as pd
import pytest

from geda.answers import Answer, AnswerTable, Source
from geda.coding.loop import Loop, Offer
from geda.coding.sql import SqlSandbox
from geda.models.messages import Reply
from geda.progress import SILENT
from geda.settings import Settings
from tests.models.scripted import ScriptedModel

CELLS = Source(workbook="a.xlsx", sheet="Trips", range="A1:B4")


def sql(query, action="answer"):
    return {"action": action, "sql": query}


def solve(model, ask=None, objection=lambda *_: None, **settings):
    offers = [
        Offer("trips", pd.DataFrame({"city": ["Köln", "Oslo", "Köln"], "km": [1.0, 2.0, 4.0]}), [CELLS]),
        Offer("staff", pd.DataFrame({"name": ["Ann"]}), []),
    ]
    return Loop(model, SqlSandbox(60, 512), Settings(**settings), SILENT, offers, ask, objection).solve(
        "How far?"
    )


def test_an_error_and_an_empty_result_go_back():
    model = ScriptedModel(
        sql("SELECT sum(miles) FROM trips"),
        sql("SELECT sum(km) FROM trips WHERE city = 'Koeln'"),
        sql("```sql\nSELECT sum(km) FROM trips\n```"),
    )
    solution = solve(model)
    assert solution.result.iloc[0, 0] == 7
    assert [code.text for code in solution.code] == ["SELECT sum(km) FROM trips"]
    assert list(solution.read) == ["trips"]
    assert '"miles" not found' in model.requests[1].messages[-1].text
    assert "empty" in model.requests[2].messages[-1].text
    assert "Oslo" not in model.seen


@pytest.mark.parametrize(("settings", "tries"), [({}, 4), ({"code_rounds": 0}, 1), ({"code_rounds": 25}, 26)])
def test_repairs_end(settings, tries):
    faults = ["no JSON", sql("SELECT 7"), {"action": "sing"}, sql(None), Reply("{", ending="truncated")]
    model = ScriptedModel(*faults * 6)
    assert solve(model, **settings).result is None
    assert len(model.requests) == tries
    assert len(model.requests[-1].messages) <= 8


def test_there_are_at_most_25_rounds():
    with pytest.raises(ValueError, match="25"):
        Settings(code_rounds=26)


def test_steps_mix_functions_and_code():
    def functions(question):
        table = AnswerTable(columns=["city", "rate"], rows=[["Köln", 10], ["Oslo", 100]])
        return Answer(status="answered", text="", table=table, sources=[CELLS], reading=question)

    model = ScriptedModel(
        {"action": "ask", "question": "rate by city"},
        sql("SELECT km * rate AS cost FROM trips JOIN step1 USING (city)", "step"),
        sql("SELECT sum(cost) FROM step2"),
    )
    solution = solve(model, functions)
    assert solution.result.iloc[0, 0] == 250
    assert len(solution.code) == 2
    assert solution.read["step1"].notes == ["step1 is: rate by city"]


def test_steps_end():
    step = {"action": "ask", "question": "again"}
    model = ScriptedModel(*[step] * 20)
    assert solve(model, lambda _: Answer(status="answered", text="", value=1), code_rounds=0).result is None
    assert len(model.requests) == 5


def test_code_that_is_objected_to_does_not_run():
    model = ScriptedModel(sql("SELECT sum(km) FROM trips"), {"action": "decline"})
    assert solve(model, objection=lambda code, read: "It ignores Oslo").result is None
    assert "It ignores Oslo" in model.seen


def test_without_sharing_no_error_quotes_a_cell():
    model = ScriptedModel(
        sql("SELECT city::INT FROM trips"), sql("FROM trips", "step"), {"action": "decline"}
    )
    solve(model, share_values=False)
    assert "ConversionException" in model.seen
    assert "Köln" not in model.seen
