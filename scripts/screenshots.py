"""Retakes the pictures in docs/images from the running product. Run it as `python -m scripts.screenshots`.

It is a pytest module only in order to borrow the test harness, in which the pane runs as it does in Excel.
"""

import base64
import sys

import pytest
from playwright.sync_api import expect

from geda.server.backend import DEMO
from tests.needs import ROOT
from tests.pane.driving import Pane

IMAGES = ROOT / "docs" / "images"


def test_in_a_browser(browser, backend):
    backend.paths = [DEMO]
    size = {"width": 1280, "height": 760}
    page = browser.new_page(ignore_https_errors=True, viewport=size, device_scale_factor=1.5)
    page.goto(f"{backend.url}/#token={backend.token}")
    pane = Pane(page)
    answer = pane.ask("Plot revenue by product in Germany in 2024")
    answer.get_by_role("group", name="Sources").get_by_role("button").first.click()
    expect(page.locator(".chosen").first).to_be_visible()
    expect(answer.locator(".point").first).to_be_visible()
    page.mouse.move(0, 0)
    page.screenshot(path=IMAGES / "demo.png")

    pane.click("New conversation")
    expect(
        pane.ask("Add a column with revenue divided by units for Germany in 2024").locator(".edit")
    ).to_be_visible()
    page.mouse.move(0, 0)
    page.screenshot(path=IMAGES / "edit.png")


def test_in_excel(excel):
    shots = []
    for dark, prompt in (
        (False, "Top 3 products by revenue"),
        (True, "Plot units by month for each channel"),
    ):
        book = excel.open(DEMO / "Sales Germany 2024.xlsx", dark=dark)
        pane = Pane(book.page)
        book.page.set_viewport_size({"width": 350, "height": 700})
        pane.click("New conversation")
        if not shots:
            expect(book.page.locator(".suggestions button").first).to_be_visible()
            book.page.mouse.move(0, 300)
            shots.append(book.page.screenshot())
        answer = pane.ask(prompt)
        expect(answer.locator(".point" if dark else "td").first).to_be_visible()
        book.page.mouse.move(0, 300)
        shots.append(book.page.screenshot())
        book.close_pane()

    page = excel.context.new_page()
    images = "".join(f'<img src="data:image/png;base64,{base64.b64encode(shot).decode()}">' for shot in shots)
    page.set_content(
        f'<p style="display:flex;gap:16px;padding:16px;width:max-content;background:#dfe2df">{images}'
    )
    page.locator("p").screenshot(path=IMAGES / "pane.png")


if __name__ == "__main__":
    sys.exit(pytest.main(["-q", "-p", "tests.conftest", "-p", "tests.harness.fixtures", __file__]))
