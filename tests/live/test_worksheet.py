"""The backend of the worksheet functions, with the real assistant."""

import json
import threading
from contextlib import ExitStack

import httpx
import pytest

from geda import limits
from geda.errors import Cancelled
from geda.progress import Progress
from geda.server.worksheet.pace import Pace
from tests.harness.backend import RunningBackend
from tests.harness.calc.syntax import Box
from tests.harness.fake_pane import FakePane
from tests.harness.fake_workbook import FakeWorkbook
from tests.live.conftest import SALES, eventually
from tests.models.scripted import ScriptedModel


class Worksheet:
    def __init__(self):
        self.backend, self.closing = RunningBackend(), ExitStack()
        self.workbook = FakeWorkbook("Sales.xlsx", {"Sheet1": SALES})
        self.pane = self.connect(self.workbook)

    assistant = property(lambda self: self.backend.state.assistant)

    def connect(self, workbook):
        return self.closing.enter_context(FakePane(self.backend.url, self.backend.token, workbook))

    def post(self, path, **body):
        self.pane.settle()
        headers = {"Authorization": f"Bearer {self.backend.token}"}
        with httpx.Client(verify=False, trust_env=False, timeout=120, headers=headers) as client:
            return client.post(
                f"{self.backend.url}/api/worksheet{path}", json={"workbook_id": self.workbook.id, **body}
            )

    def batch(self, calls, ranges=(), **more):
        lines = map(json.loads, self.post("", calls=calls, ranges=ranges, **more).text.splitlines())
        results = {place: line["result"] for line in lines for place in line["calls"]}
        return [results[place] for place in range(len(calls))]

    def call(self, function, *arguments, cells=None, address="", **more):
        ranges = [{"address": address, "values": cells}] if cells else []
        return self.batch(
            [{"function": function, "arguments": arguments, "ranges": [0] * len(ranges)}], ranges, **more
        )[0]

    def count(self, monkeypatch, method):
        calls, real = [], getattr(self.assistant, method)
        monkeypatch.setattr(
            self.assistant, method, lambda *given, **named: calls.append(given) or real(*given, **named)
        )
        return calls


@pytest.fixture
def sheet():
    worksheet = Worksheet()
    with worksheet.closing:
        yield worksheet
    worksheet.backend.stop()


def numbered(request):
    return {number: f"kind {number}" for number in request.schema["required"]}


def test_a_prompt_is_planned_once_even_across_a_restart(sheet, monkeypatch):
    planned, rerun = sheet.count(monkeypatch, "ask"), sheet.count(monkeypatch, "rerun")
    calls = [{"function": function, "arguments": ["total units"]} for function in ("GEDA", "GEDA", "EXPLAIN")]
    assert sheet.batch(calls)[:2] == [{"values": [[15]]}] * 2
    assert sheet.call("GEDA", "total units") == {"values": [[15]]}
    assert (len(planned), len(rerun)) == (1, 0)

    sheet.pane.close()
    sheet.backend.restart()
    sheet.workbook.type("B2", 5)
    sheet.pane = sheet.connect(sheet.workbook)
    planned = sheet.count(monkeypatch, "ask")
    assert sheet.call("GEDA", "total units") == {"values": [[16]]}
    assert not planned


def test_plans_of_another_version_are_made_again(sheet):
    sheet.assistant.store.put("formula plans", sheet.workbook.id, {"version": 99, "plans": "unknown"})
    assert sheet.call("GEDA", "total units") == {"values": [[15]]}


def test_a_figure_does_not_quietly_shrink_when_one_of_its_workbooks_closes(sheet):
    shifts = [["Team", "Hours"], ["Day", 8], ["Night", 2]]
    panes = [sheet.connect(FakeWorkbook(f"Shifts {year}.xlsx", {"Sheet1": shifts})) for year in (2023, 2024)]
    assert sheet.call("GEDA", "total hours") == {"values": [[20]]}
    panes[0].close()
    eventually(lambda: not sheet.backend.state.live.holds(panes[0].workbook.id))
    assert sheet.call("GEDA", "total hours")["message"].startswith("Open Shifts 2023.xlsx")
    sheet.post("/cells", afresh=True)
    assert sheet.call("GEDA", "total hours") == {"values": [[10]]}


def test_passed_values_count_and_the_body_of_a_table_gets_its_header(sheet):
    sheet.workbook.sheet().tables["Sales"] = Box.parse("A1:C4")
    body = [["Bolt", 1000, 2.5], ["Nut", {"error": "#N/A"}, 0.5], ["Gear", 1, 30]]
    assert sheet.call("GEDA", "total units", cells=body, address="Sheet1!A2:C4") == {"values": [[1001]]}
    assert sheet.call("GEDA", "total units", cells=SALES[:3]) == {"values": [[14]]}


def test_calls_that_cannot_be_answered_say_why(sheet, monkeypatch):
    monkeypatch.setattr(limits, "FORMULA_RANGE_CELLS", 5)
    for result, sentence in [
        (sheet.call("GEDA", "hello"), "Ask something about the data"),
        (sheet.call("GEDA", "add a column with units times price"), "cannot change the workbook"),
        (sheet.call("GEDA", "x" * 3_000), "shorten it"),
        (sheet.call("GEDA", "total units", cells=SALES), "leave the range out"),
        (sheet.call("FX", "ten", "EUR", "USD"), "must be a number"),
        (sheet.call("FX", 10, "EUR"), "Name both currencies"),
        (sheet.call("FX", 10, "EUR", "USD", "1/2/2024"), "2024-03-31"),
        (sheet.call("FX", 10, "EUR", "USD", ""), "2024-03-31"),
    ]:
        assert result["error"] == "#VALUE!"
        assert sentence in result["message"]
    assert sheet.post("", calls=[{"function": "GEDA", "arguments": ["x"], "ranges": [3]}]).status_code == 422


def test_ask_sends_each_text_once_in_groups_and_remembers_the_replies(sheet):
    model = sheet.assistant.model = ScriptedModel(numbered, numbered)
    ranges = [{"values": [[f"text {number % 15}"], [""]]} for number in range(60)]
    calls = [{"function": "ASK", "arguments": ["classify"], "ranges": [place]} for place in range(60)]
    results = sheet.batch(calls, ranges)
    assert results[0] == results[15] == {"values": [["kind 1"], [""]]}
    assert [len(request.schema["required"]) for request in model.requests] == [10, 5]
    assert sheet.batch(calls, ranges) == results
    assert len(model.requests) == 2


def test_ask_sends_nothing_while_values_are_kept_from_the_model(sheet):
    model = sheet.assistant.model = ScriptedModel(numbered)
    sheet.assistant.settings.share_values = False
    assert "allow that in GEDA's settings" in sheet.call("ASK", "classify", cells=[["secret"]])["message"]
    assert not model.requests


def test_a_reply_that_skips_a_row_is_an_error_and_is_not_kept(sheet):
    sheet.assistant.model = ScriptedModel({"1": "a"}, numbered)
    assert "did not answer for every row" in sheet.call("ASK", "classify", cells=[["x"], ["y"]])["message"]
    assert sheet.call("ASK", "classify", cells=[["x"], ["y"]]) == {"values": [["kind 1"], ["kind 2"]]}


def test_checking_for_changed_results_never_calls_the_model(sheet):
    model = sheet.assistant.model = ScriptedModel()
    sheet.assistant.settings.model = model.name
    assert sheet.call("GEDA", "the meaning of life", checking=True) == {"unchanged": True}
    assert not model.requests


def test_past_the_rate_a_call_waits_until_it_is_cancelled(monkeypatch):
    monkeypatch.setattr(limits, "MODEL_CALLS_PER_MINUTE", 2)
    pace, model, progress = Pace(), ScriptedModel(), Progress()
    for requests in (0, 0, 0, 1, 1):
        with pace.turn(model, progress):
            model.usage.requests += requests
    threading.Timer(0.05, progress.stop.set).start()
    with pytest.raises(Cancelled), pace.turn(model, progress):
        pytest.fail("the limit let a third call through")
