"""A model in the pane: setting it up, its steps, Stop, consent, and conversations that last."""

import openpyxl
import pytest
from playwright.sync_api import expect

from geda.preferences import Choices
from geda.settings import Settings
from geda.store import Store
from tests import needs
from tests.models.scripted import HANG, ScriptedModel, calls, scripted_server
from tests.pane.driving import Pane
from tests.pane.test_in_browser import visit  # noqa: F401

REVENUE = calls(
    "finish", sql="SELECT sum(Revenue) FROM Orders", about="All revenue", text="It came to {value}."
)


def test_ollama_is_set_up_with_a_download_and_tested(backend, orders, visit):  # noqa: F811
    backend.paths = [orders]
    pane = visit()
    settings = pane.open("Settings")
    with scripted_server("I cannot say.") as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OLLAMA_HOST", server.url)
        settings.get_by_label("Provider").select_option("ollama")
        pane.click("Download qwen3:8b")
        expect(settings).to_contain_text("qwen3:8b is ready")
        expect(settings).to_contain_text("Nothing leaves this computer")
        pane.click("scripted")
        pane.click("Test")
        expect(settings).to_contain_text("missed test question 1")
        pane.check_accessibility()
        settings.get_by_label("Never send cell values").check()
        expect(pane.notice).to_contain_text("from now on")
        assert not backend.state.assistant.settings.share_values  # without Save
        pane.click("Save")
        expect(pane.notice).to_contain_text("Settings saved")
    assert backend.state.assistant.model.name == "ollama:scripted"
    expect(pane.open("Settings").locator("details").first).to_contain_text("web shop")


def test_a_hosted_model_takes_a_provider_and_a_key(backend, visit, keys):  # noqa: F811
    pane = visit()
    settings = pane.open("Settings")
    settings.get_by_label("Provider").select_option("anthropic")
    expect(settings).to_contain_text("sample values")
    settings.get_by_label("API key").fill("my-secret-key")
    pane.click("Save")
    expect(pane.notice).to_contain_text("Settings saved")
    endpoint = backend.state.assistant.model.endpoint
    assert (endpoint.provider, endpoint.key, list(keys.values())) == (
        "anthropic",
        "my-secret-key",
        ["my-secret-key"],
    )
    assert not backend.state.preferences.must_ask
    pane.click("Remove the key")
    expect(pane.notice).to_contain_text("out of the keyring")
    assert not keys


def test_steps_stream_and_unfold_and_stop_ends_the_call(backend, orders, visit, monkeypatch):  # noqa: F811
    look = calls("query", sql="SELECT DISTINCT Region FROM Orders", about="The regions")
    with scripted_server(look, HANG, REVENUE) as server:
        monkeypatch.setenv("GEDA_MODEL", "openai:any")
        monkeypatch.setenv("GEDA_BASE_URL", f"{server.url}/v1")
        backend.paths = [orders]
        pane = visit()
        pane.send("What came in?")
        expect(pane.page.get_by_label("Steps so far")).to_have_text("The regions")
        assert server.waiting.wait(60)
        pane.click("Stop")
        assert server.left.wait(30)
        answer = pane.ask("What came in?")
    expect(answer).to_contain_text("It came to 1,260.")
    answer.get_by_text("1 step · 1 model call · 15 tokens").click()
    expect(answer.get_by_text("SELECT sum(Revenue)")).to_be_visible()
    pane.check_accessibility()


def test_one_who_chose_a_hosted_model_before_is_asked_once(backend, orders, visit):  # noqa: F811
    Store(Settings().home).put("preferences", "1", Choices(model="ollama:big-cloud").model_dump())
    backend.paths = [orders]
    pane = visit()
    expect(pane.page.locator(".suggestions button").first).to_be_visible()
    pane.send("What came in?")
    expect(pane.turns.last).to_contain_text("May ollama:big-cloud see cell values?")
    assert not backend.state.assistant.settings.share_values
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("geda.models.chat.connect", lambda _: ScriptedModel(REVENUE, REVENUE))
        pane.click("Send values")
        expect(pane.turns.last).to_contain_text("1,260")
    expect(pane.ask("And again?")).to_contain_text("1,260")
    assert backend.state.assistant.settings.share_values


def test_a_conversation_outlives_a_restart_and_two_tabs_keep_their_own(backend, orders, visit):  # noqa: F811
    backend.paths = [orders]
    first = visit()
    first.ask("Average revenue by region")
    second = visit()
    second.ask("Total units by region")
    backend.restart()
    for pane, title in ((first, "Average Revenue by Product"), (second, "Units by Product")):
        pane.page.reload()
        expect(pane.ask("by product instead")).to_contain_text(title)
    expect(first.turns).to_have_count(2)
    expect(second.turns).to_have_count(3)


def test_a_seed_prompt_goes_through_the_agent_to_an_applied_column_in_excel(backend, excel):
    path = needs.ROOT / "tests" / "cases" / "materials" / "Sales data_US_2023.xlsx"
    book = excel.open(path)
    (table,) = {one.dataset for one in backend.state.assistant.tables()}
    column = {"data": table, "expression": "[Total Sales] / [Units Sold]", "header": "Price per unit"}
    backend.state.assistant.model = ScriptedModel(calls("finish", function="add_column", arguments=column))
    pane = Pane(book.page)
    pane.ask("For the Sales data of the US in 2023 add a column that indicates the price per unit.")
    pane.apply()
    rows = list(openpyxl.load_workbook(path).active.values)
    top = next(number for number, row in enumerate(rows) if "Units Sold" in row)
    added = [row[4] for row in book.values()[top:]]
    assert added == ["Price per unit", *(pytest.approx(row[3] / row[2]) for row in rows[top + 1 :])]
