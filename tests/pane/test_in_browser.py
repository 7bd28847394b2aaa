"""The pane without Excel, and without the internet."""

import openpyxl
import pytest
from playwright.sync_api import expect

from geda.answers import Answer, Chart, Series
from geda.server.backend import DEMO
from tests.pane.driving import Pane


@pytest.fixture
def visit(browser, backend):
    context = browser.new_context(ignore_https_errors=True, viewport={"width": 1280, "height": 800})
    context.route("https://appsforoffice.microsoft.com/**", lambda route: route.abort())
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))

    def open_page(path="/#token={token}"):
        page = context.new_page()
        page.goto(backend.url + path.format(token=backend.token))
        return Pane(page)

    yield open_page
    context.close()
    assert not errors


def cell(pane, row, column):
    return pane.page.locator(f'.grid [data-at="{row},{column}"]')


def test_the_demo_answers_its_suggestions_and_shows_their_sources(backend, visit):
    backend.paths = [DEMO]
    pane = visit()
    assert "token" not in pane.page.url
    suggestions = pane.page.locator(".suggestions button")
    expect(suggestions.first).to_be_visible()
    for prompt in suggestions.all_inner_texts():
        expect(pane.ask(prompt)).to_have_attribute("data-status", "answered")

    answer = pane.ask("What is the unit cost of Highland Reserve?")
    pane.page.get_by_label("Workbook", exact=True).select_option(label="Spending 2024.xlsx")
    pane.click("Actual")
    expect(cell(pane, 1, 0)).to_contain_text("Actual spending")
    cell(pane, 9, 1).click()
    expect(pane.page.locator(".formula-bar")).to_contain_text("=SUM(B5:B9)")
    answer.get_by_role("button", name="Products.xlsx").first.click()
    expect(pane.page.locator(".chosen").get_by_text("11.40")).to_be_visible()
    pane.check_accessibility()


def test_upload_edit_download_and_undo(visit, orders, tmp_path):
    original = orders.read_bytes()
    (broken := tmp_path / "Broken.xlsx").write_bytes(b"not a workbook")
    pane = visit()
    with pane.page.expect_file_chooser() as chooser:
        pane.click("Add files")
    chooser.value.set_files([broken, orders])
    expect(pane.notice.locator(".failure")).to_contain_text("Broken.xlsx")
    expect(cell(pane, 0, 3)).to_have_text("Revenue")

    cell(pane, -1, 2).click()
    expect(pane.ask("Sum of this column").locator(".said")).to_contain_text("19")

    pane.ask("Add a column with revenue divided by units")
    pane.apply()
    expect(cell(pane, 4, 4)).to_contain_text("150")
    expect(cell(pane, 4, 4)).to_have_class("number chosen")
    copy = pane.download("Download edited copy", tmp_path / "downloads")
    assert openpyxl.load_workbook(copy, data_only=True).active["E5"].value == 150
    assert orders.read_bytes() == original

    pane.click("Undo GEDA's last edit")
    expect(cell(pane, 4, 4)).to_be_empty()


def test_an_answer_downloads_as_an_image_and_as_a_workbook(backend, visit, orders, tmp_path):
    backend.paths = [orders]
    pane = visit()
    pane.ask("Plot revenue by region")
    pane.click("Insert")
    assert pane.download("Download the chart image", tmp_path).read_bytes().startswith(b"\x89PNG")
    pane.click("Insert")
    assert len(openpyxl.load_workbook(pane.download("Download as a workbook", tmp_path)).active._charts) == 1


def test_a_long_sheet_is_paged_and_a_narrow_window_shows_one_thing_at_a_time(backend, visit, tmp_path):
    (parts := tmp_path / "parts.csv").write_text(
        "Part,Weight\n" + "".join(f"P{n},{n}\n" for n in range(2, 451)), encoding="utf-8"
    )
    backend.paths = [parts]
    pane = visit()
    pane.click("More rows")
    expect(cell(pane, 200, 0)).to_have_text("P201")
    pane.page.get_by_label("Selected range").fill("A440")
    pane.page.keyboard.press("Enter")
    expect(pane.page.locator(".chosen")).to_have_text("P440")

    pane.page.set_viewport_size({"width": 320, "height": 700})
    expect(pane.page.locator(".viewer")).to_be_hidden()
    pane.ask("Total weight").get_by_role("button", name="parts.csv").first.click()
    pane.click("Back to chat")
    expect(pane.turns).to_be_visible()


def test_a_vision_model_is_given_the_last_chart(backend, visit, script, monkeypatch):
    monkeypatch.setenv("GEDA_VISION_MODEL", "ollama:never-called")
    pane, images = visit(), []
    chart = Chart(type="bar", fields=[], x=["North"], series=[Series(name="Units", values=[2])])
    script(
        lambda _, context: (
            images.append(context.chart_image) or Answer(status="answered", text="A", chart=chart)
        )
    )
    pane.ask("Plot units")
    pane.ask("Describe the chart")
    assert images[0] is None
    assert images[1].startswith(b"\x89PNG")


def test_a_link_without_the_token_asks_for_it(backend, visit, orders):
    backend.paths = [orders]
    pane = visit("/")
    pane.page.get_by_label("Access token").fill(backend.token)
    pane.click("Connect")
    expect(cell(pane, 0, 0)).to_have_text("Region")


def test_excels_page_falls_back_to_the_viewer_without_microsofts_cdn(backend, visit, orders):
    backend.paths = [orders]
    expect(cell(visit("/addin/index.html?token={token}"), 0, 0)).to_have_text("Region")


def test_number_formats(visit):
    cases = [
        (1234.5, "#,##0.00", "1,234.50"),
        (-1234.5, '"€"#,##0.00;[Red]-"€"#,##0.00', "-€1,234.50"),
        (1234.5, "[$CHF-807] #,##0.0", "CHF 1,234.5"),
        (9.5, '0.00 "per 100"', "9.50 per 100"),
        (0.1234, "0.0%", "12.3%"),
        (12.5, '0.0"%"', "12.5%"),
        (2024, None, "2024"),
        (1234567.891, "General", "1,234,567.89"),
        (0.000123456, None, "0.00012346"),
        (2_500_000, '0.0,,"m"', "2500000"),  # a scale that is not followed gets no unit either
        ("2024-03-01T00:00:00", None, "2024-03-01"),
        ("00123", "0.00", "00123"),
    ]
    script = """async (cases) => {
        const { formatValue } = await import("/addin/pane/format.js");
        return cases.map(([value, format]) => formatValue(value, format));
    }"""
    assert visit().page.evaluate(script, [list(case) for case in cases]) == [text for _, _, text in cases]
