"""Offers, and changing a reading in its form."""

import pytest
from playwright.sync_api import expect

from tests.pane.test_in_browser import visit  # noqa: F401


@pytest.fixture
def pane(backend, visit, orders):  # noqa: F811
    backend.paths = [orders]
    return visit()


def said(pane):
    return pane.turns.last.locator(".said")


def test_enter_takes_the_first_offer(pane):
    offer = pane.ask("total revenue we invoiced wholesale")
    expect(offer.locator(".offer").first).to_contain_text("leaving out")
    pane.check_accessibility()
    pane.page.keyboard.press("Enter")
    expect(said(pane)).to_contain_text("1,260")
    pane.click("Set up a model")
    expect(pane.page.get_by_role("tabpanel", name="Settings")).to_be_visible()


def test_a_reading_is_changed_in_its_form(pane):
    pane.ask("revenue by region")
    pane.click("Change this reading")
    form = pane.page.locator("form.plan")
    form.get_by_role("group", name="Measures").get_by_label("Column").first.fill("Units")
    pane.click("Remove from Group by", form)
    filters = form.get_by_role("group", name="Filters").last
    pane.click("Add to Filters", filters)
    filters.get_by_label("Column").fill("Produce")
    filters.get_by_role("combobox", name="Values").fill("Tea")
    pane.check_accessibility()
    pane.click("Run", form)
    expect(form.get_by_role("alert")).to_contain_text("no column 'Produce'")
    filters.get_by_label("Column").fill("Product")
    pane.click("Run", form)
    expect(said(pane)).to_have_text("Units (Tea): 6.")
    expect(pane.ask("and cocoa?")).to_contain_text("Units (Cocoa): 13.")


def test_any_function_is_reached_through_its_empty_form(pane):
    pane.click("Browse functions")
    pane.page.get_by_label("Search functions").fill("correlate")
    pane.page.keyboard.press("Enter")
    form = pane.page.locator("form.plan")
    for place, name in enumerate(["Units", "Revenue"]):
        pane.click("Add to Columns", form)
        form.get_by_role("combobox", name="Columns").nth(place).fill(name)
    pane.click("Run", form)
    expect(said(pane)).to_contain_text("orrelat")
    expect(pane.turns).to_have_count(1)
