"""The pane's files, with a backend in a process of its own that is killed."""

import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.process import Served
from tests.files.books import make
from tests.pane.driving import Pane

HARVEST = [
    ["Orchard", "Crates", "Pickers"],
    ["East", 200, 4],
    ["West", 350, 5],
    ["South", 150, 2],
    ["Next year guess", 1000, 20],
    ["Stretch idea", 2000, 30],
]


@pytest.fixture
def start(browser, tmp_path):
    """Starts a backend with the samples, and opens its pane."""
    (temporary := tmp_path / "temporary").mkdir()
    environment = dict(os.environ) | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
    with ExitStack() as running:
        context = running.enter_context(browser.new_context(viewport={"width": 1280, "height": 900}))
        context.route("https://appsforoffice.microsoft.com/**", lambda route: route.abort())

        def again():
            served = running.enter_context(Served(environment, tmp_path / "backend.log", "--demo"))
            page = context.new_page()
            page.goto(f"{served.url}/#token={served.token}")
            return served, Pane(page)

        yield again
    assert not list(temporary.glob("[!.]*"))


def test_an_upload_its_correction_and_its_edit_survive_a_killed_backend(start, tmp_path):
    served, pane = start()
    data = pane.open("Data")
    with pane.page.expect_file_chooser() as chooser:
        pane.click("Add files", data)
    chooser.value.set_files(make(tmp_path / "Orchard.xlsx", HARVEST))
    expect(data.get_by_role("region", name="Closed files")).to_contain_text("Products.xlsx")
    data.get_by_text("Wrong range or header?").click()
    data.get_by_label("Range, with header").fill("F1:H4")
    pane.click("Use this")
    expect(pane.notice.locator(".failure")).to_contain_text("no filled cells")
    data.get_by_label("Range, with header").fill("A1:C4")
    pane.click("Use this")
    expect(data).to_contain_text("3 rows")
    pane.open("Chat")
    pane.ask("Add a column Spare = Crates - Pickers")
    pane.apply()
    served.kill()

    served, pane = start()
    assert served.ask("total crates")["value"] == 700
    assert served.ask("total Spare")["value"] == 689
    data = pane.open("Data")
    expect(data.locator("article")).to_contain_text("Edited copy")
    pane.check_accessibility()
    pane.click("Close: Orchard.xlsx")
    expect(data.get_by_role("heading", name="Products.xlsx")).to_be_visible()
    pane.click("Delete: Orchard.xlsx")
    pane.click("Delete for good")
    expect(data.get_by_text("Orchard.xlsx")).to_have_count(0)
    pane.click("Blank workbook")
    expect(data.get_by_role("heading", name="Workbook 1.xlsx")).to_be_visible()
