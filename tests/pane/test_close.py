"""A close in the pane: from the demo's suggestions to a recipe."""

from playwright.sync_api import expect

from tests.closing import books
from tests.pane.test_in_browser import visit  # noqa: F401


def test_a_pack_is_saved_as_a_recipe_and_run_on_the_next_month(backend, visit, tmp_path):  # noqa: F811
    backend.paths = [books.harbour(tmp_path / "May.xlsx")]
    pane = visit()
    expect(pane.page.locator(".suggestions button").first).to_have_text(
        "Budget vs actual by Site for the latest month"
    )
    expect(pane.ask("Why is Dry Dock over budget in May?")).to_contain_text("Legal fees")
    pane.ask("Make a budget report for May")
    expect(pane.page.get_by_role("button", name="Apply")).to_be_visible()
    pane.apply()

    saved = pane.open("Saved")
    saved.get_by_text("Save this chat as a recipe").click()
    expect(saved.get_by_label("Make a budget report for May")).to_be_checked()
    expect(saved.get_by_label("Why is Dry Dock over budget in May?")).not_to_be_checked()
    saved.get_by_label("Name").fill("Monthly close")
    pane.check_accessibility()
    pane.click("Save recipe")
    expect(pane.notice).to_contain_text("Saved the recipe")

    june = books.harbour(tmp_path / "June.xlsx", range(1, 7))
    with pane.page.expect_file_chooser() as chooser:
        pane.click("Add files")
    chooser.value.set_files(june)
    pane.page.get_by_label("Workbook", exact=True).select_option(label="June.xlsx")
    pane.open("Saved")
    pane.click("Run: Monthly close")
    expect(pane.turns.last).to_contain_text("Ran 'Monthly close' on June.xlsx")
    pane.apply()
    expect(pane.page.get_by_role("button", name="Report June 2031", exact=True)).to_be_visible()
