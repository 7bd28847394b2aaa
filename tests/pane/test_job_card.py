"""A job's card and the viewer beside it, on a file."""

import pytest
from playwright.sync_api import expect

from geda.answers import Answer, Source
from geda.plans.plan import Plan
from tests.edits.sites import op, shop, where
from tests.pane.test_in_browser import cell, visit  # noqa: F401

JOB = [
    op("highlight_cells", range="Sales[Region]", where=[where("Region", "=", "North")], fill="#C6EFCE"),
    op("resize_cells", range="Sales!C:C", width=30),
    op("add_chart", table="Sales", x="Item", y=["Units"], title="<b>Units", to="Sales!B10"),
    op("add_formula_column", table="Sales", header="Half", formula="[Amount]/2", number_format="0.0"),
    op("format_cells", range="Sales[Half]", bold=True),
]


@pytest.fixture
def pane(backend, visit, tmp_path):  # noqa: F811
    backend.paths = [shop(tmp_path / "Shop.xlsx")]
    return visit()


def test_changes_are_unticked_seen_in_the_sheet_and_still_true_after_a_restart(backend, pane, script):
    script(lambda _, context: backend.state.assistant.rerun(Plan(steps=JOB).model_dump(), context))
    card = pane.ask("Tidy it").locator(".edit")
    pane.click("Show in the sheet")
    expect(pane.page.locator(".draft")).to_be_visible()
    expect(cell(pane, 2, 7)).to_have_text("35.0")
    expect(cell(pane, 2, 7)).to_have_css("font-weight", "700")
    expect(cell(pane, 1, 2)).to_have_css("background-color", "rgb(198, 239, 206)")
    assert cell(pane, 1, 2).bounding_box()["width"] > 2.5 * cell(pane, 1, 3).bounding_box()["width"]
    expect(pane.page.locator(".drawing strong")).to_have_text("<b>Units")
    expect(pane.page.locator(".drawing .xtick")).to_have_count(6)  # as in Excel, an item may come twice
    assert backend.state.files.copies() == {}
    pane.check_accessibility()

    *_, column, bold = card.get_by_role("list", name="Changes").get_by_role("checkbox").all()
    column.uncheck()
    expect(bold).not_to_be_checked()
    expect(cell(pane, 2, 7)).to_be_empty()
    pane.apply()
    expect(pane.page.locator(".draft")).to_be_hidden()
    expect(pane.page.locator(".drawing")).to_have_count(1)
    expect(cell(pane, 2, 7)).to_be_empty()

    backend.restart()
    pane.page.reload()
    expect(card).to_have_attribute("data-state", "applied")
    expect(column).not_to_be_checked()
    pane.click("Undo", card)
    expect(card).to_have_attribute("data-state", "undone")
    expect(pane.page.locator(".drawing")).to_have_count(0)
    pane.click("Redo the edit that was undone")
    expect(card).to_have_attribute("data-state", "applied")
    expect(pane.page.locator(".drawing")).to_have_count(1)


def test_a_source_in_several_runs_marks_just_those_rows(backend, pane, script):
    (book,) = backend.state.files.workbooks()
    source = Source(workbook=book.name, workbook_id=book.id, sheet="Sales", range="A2:B2,A4:B5")
    script(lambda *_: Answer(status="answered", text="North", sources=[source]))
    pane.ask("Where?").get_by_role("button", name="Shop.xlsx").click()
    expect(pane.page.locator(".chosen")).to_have_count(6)
    marked = pane.page.locator(".chosen").evaluate_all("(cells) => cells.map((cell) => cell.dataset.at)")
    assert marked == ["1,0", "1,1", "3,0", "3,1", "4,0", "4,1"]
