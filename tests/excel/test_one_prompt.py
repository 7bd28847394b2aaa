"""One prompt, through the agent, the pane and office.js, with a scripted model."""

from playwright.sync_api import expect

from tests.excel.jobs import differences
from tests.excel.workbooks import orders
from tests.models.scripted import ScriptedModel, calls
from tests.pane.driving import Pane


def test_a_pivot_a_chart_and_a_highlight_are_one_preview_and_one_undo(excel, backend, tmp_path, monkeypatch):
    monkeypatch.setenv("GEDA_MODEL", "openai:scripted")
    monkeypatch.setenv("GEDA_SHARE_VALUES", "1")
    book = excel.open(orders(tmp_path))
    pane, before = Pane(book.page), book.contents()
    large = {"column": "Revenue", "op": ">", "values": [50]}
    backend.state.assistant.model = ScriptedModel(
        calls("find_functions", names=["add_pivot_table", "add_chart", "highlight_cells"]),
        calls("add_pivot_table", table="Sheet1", rows=["Region"], values=[{"column": "Revenue"}]),
        calls("add_chart", table="Pivot", title="Revenue by region"),
        calls("highlight_cells", range="Sheet1[Revenue]", where=[large]),
        calls("finish"),
    )
    pane.send("Pivot revenue by region, chart it, and highlight revenue over 50")
    card = pane.turns.locator(".edit")
    expect(card.get_by_role("list", name="Changes").get_by_role("checkbox")).to_have_count(3)
    assert book.contents() == before

    pane.apply()
    made = book.state("Pivot")
    assert book.values("A2:B5", "Pivot") == [
        ["North", 140],
        ["South", 250],
        ["West", 10],
        ["Grand Total", 400],
    ]
    assert [own["rowHierarchies"][0]["name"] for own in made["pivots"]] == ["Region"]
    assert [own["series"][0]["cells"] for own in made["charts"]] == ["Pivot!B2:B4"]
    assert [own["range"] for own in book.state("Sheet1")["rules"]] == ["D2:D5"]

    book.ribbon("undo")
    assert differences(before, book.contents()) == []
    expect(card).to_have_attribute("data-state", "undone")
    book.ribbon("redo")
    assert differences(made, book.state("Pivot")) == []
    expect(card).to_have_attribute("data-state", "applied")
