"""The panel, the ribbon button, the worksheet function and approving another assistant's edit."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.opendata.tables import GUESTS, HOMES
from tests.pane.conftest import orders  # noqa: F401
from tests.pane.driving import Pane

pytestmark = pytest.mark.usefixtures("words")


def test_from_the_ribbon_to_a_sheet(excel, orders, cbs, tmp_path):  # noqa: F811
    book = excel.open(orders)
    pane, page = Pane(book.page), book.page
    book.ribbon("openData")
    page.get_by_label("Subject").fill("gasten hotels campings")
    pane.click("Search")
    hit = page.get_by_role("list", name="Tables").get_by_role("button").first
    expect(hit).to_be_visible()
    page.screenshot(path=tmp_path / "results.png")
    hit.click()
    expect(page.get_by_role("list", name="Figures")).to_contain_text("x 1 000")
    pane.check_accessibility()
    page.screenshot(path=tmp_path / "table.png")

    page.get_by_label("Period", exact=True).fill("2023")
    cbs.fault = lambda *_: (503, "")
    pane.click("Import as a sheet")
    expect(page.get_by_role("tabpanel", name="Open data").get_by_role("alert")).to_contain_text("503")
    cbs.fault = lambda *_: None
    pane.click("Import as a sheet")
    expect(page.locator(".edit")).to_be_visible()
    assert len(book.sheets()) == 1
    page.screenshot(path=tmp_path / "preview.png")
    pane.apply()
    assert "CC BY 4.0" in book.value("A2", f"CBS {GUESTS}")
    expect(pane.ask("Guests in Veendam in 2023").locator(".said")).to_contain_text("2,520,000")
    page.screenshot(path=tmp_path / "answer.png")


def test_the_worksheet_function_and_a_proposed_edit(excel, orders, backend):  # noqa: F811
    book = excel.open(orders)
    edit = {"name": "ask", "arguments": {"prompt": "Add a column with revenue divided by units"}}
    headers = {"Authorization": f"Bearer {backend.token}"}
    httpx.post(
        f"{backend.url}/api/tools", json=edit, headers=headers, verify=False, trust_env=False, timeout=120
    )
    expect(book.page.locator(".turn")).to_contain_text("Another assistant proposes an edit")
    assert book.value("E2") in ("", None)
    Pane(book.page).apply()
    assert book.value("E2") == 5

    assert book.calculate("H1", f'=GEDA.OPENDATA("{GUESTS}", "Guests in 2022")') == 20_000_000
    book.calculate("H3", '=GEDA.OPENDATA("homes sold")')
    assert book.value("H4") == f"cbs:{HOMES}"
    book.calculate("H8", f'=GEDA.OPENDATA("{HOMES}", "Period=2023", "Margins=Estimate")')
    assert book.values("H9:K9") == [["Estimate", 2023, "2023", 600_000_000]]
    assert "CC BY 4.0" in book.value("H12")
    book.calculate("H20", f'=GEDA.OPENDATA("{HOMES}", "describe")')
    assert book.values("H22:I22") == [["Rows", 6]]
    book.calculate("H40", '=GEDA.OPENDATA("99999NED")')
    assert "no open-data table" in book.error_message("H40")
