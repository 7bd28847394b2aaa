"""The pane and the ribbon in the harness: real office.js over HTTPS, with LibreOffice behind it."""

import re
import threading

import openpyxl
import pytest
from playwright.sync_api import expect

from geda.answers import Answer, AnswerTable, Chart, Code, Series, StepShown
from tests.pane.driving import ORDERS, Pane

NEW_COLUMN = "Add a column with revenue divided by units"


def test_suggestions_sources_and_history(book, pane):
    suggestion = pane.page.locator(".suggestions button").filter(has_text=re.compile("revenue|units", re.I))
    suggestion.first.click()
    expect(pane.turns.locator(".answer")).to_have_attribute("data-status", "answered")

    answer = pane.ask("Total revenue in North")
    expect(answer.locator(".said")).to_contain_text("30")
    expect(answer.locator(".reading")).to_contain_text("North")
    source = answer.get_by_role("group", name="Sources").get_by_role("button").first
    source.click()
    book.wait_for(lambda: book.selection() == source.inner_text().partition(" · ")[2])
    expect(pane.page.locator(".selected")).to_contain_text(book.selection())

    book.reload()
    expect(pane.turns).to_have_count(2)
    expect(pane.ask("And in West?").locator(".said")).to_contain_text("1,200")
    pane.click("New conversation")
    book.reload()
    expect(suggestion.first).to_be_visible()
    expect(pane.turns).to_have_count(0)


def test_this_column_is_the_selected_one(book, pane):
    book.select("C2:C5")
    expect(pane.ask("Sum of this column").locator(".said")).to_contain_text("19")


def test_progress_streamed_steps_stop_and_choices(pane, script):
    stopped = threading.Event()

    def answer(prompt, context):
        if prompt != "slow":
            return Answer(status="clarify", text=f"Which, for {prompt}?", options=["Gross", "Net"])
        context.progress.step("Reading Orders", 0.5)
        context.progress.on_action("Thinking <b>hard</b>")
        if context.progress.stop.wait(30):
            stopped.set()
        return Answer(status="error", text="Too late.")

    script(answer)
    pane.send("slow")
    expect(pane.turns).to_contain_text("Thinking <b>hard</b>Reading Orders")
    expect(pane.page.get_by_role("progressbar")).to_have_js_property("value", 0.5)
    pane.click("Stop")
    expect(pane.turns).to_contain_text("Stopped.")
    assert stopped.wait(20)
    pane.click("Net", pane.ask("sales"))
    expect(pane.turns.last).to_contain_text("Which, for Net?")


def test_python_waits_for_approval_and_is_shown_among_the_steps(pane, script):
    def answer(prompt, context):
        ran = context.progress.approve("result = 1")
        step = StepShown(name="one", words="Run Python", code=Code(language="python", text="result = 1"))
        return Answer(status="answered", text=f"Ran: {ran}", steps=[step])

    script(answer)
    for button, ran in (("Don't run", False), ("Run", True)):
        pane.send("compute")
        expect(pane.page.locator(".working code")).to_have_text("result = 1")
        pane.click(button)
        expect(pane.turns.last).to_contain_text(f"Ran: {ran}")
    expect(pane.turns.last.locator("details")).to_contain_text("Run Pythonresult = 1")


def test_text_stays_text_on_screen_on_the_clipboard_and_in_cells(excel, book, pane, script):
    markup = "<img src=missing><a href=page>link</a>"
    texts = [markup, "=1+1", "00123", "1/2", "@x"]
    table = AnswerTable(
        columns=[markup, "Share"], rows=[[text, 0.125] for text in texts], formats=[None, "0.0%"]
    )
    chart = Chart(
        type="bar", fields=[], x=texts, series=[Series(name=markup, values=[1] * 5)], x_title=markup
    )
    words = {"text": markup, "notes": [markup], "reading": markup, "formula": markup}
    script(lambda *_: Answer(status="answered", table=table, chart=chart, **words))
    answer = pane.ask(markup)
    expect(answer.locator("tbody tr")).to_have_text([f"{text}12.5%" for text in texts])
    pane.click("Chart")
    expect(answer.locator(".xtick")).to_have_text(texts)
    expect(pane.page.locator("img, a")).to_have_count(0)

    excel.context.grant_permissions(["clipboard-read"])
    pane.click("Copy")
    expect(pane.notice).to_contain_text("Copied")
    assert pane.page.evaluate("navigator.clipboard.readText()").splitlines()[2] == "'=1+1\t0.125"

    pane.insert("As a new sheet")
    pane.apply()
    assert book.values("A2:A6", "GEDA result") == [[text] for text in texts]


def test_values_and_a_live_formula_go_in_only_with_consent_and_come_out_again(book, pane):
    answer = pane.ask("Total revenue in North")
    book.type("G1", "mine")
    book.select("G1")
    pane.insert("As values")
    pane.click("Apply")
    expect(answer).to_contain_text("Tick the box first")
    assert book.value("G1") == "mine"
    answer.get_by_label("Overwrite 1 filled cell").check()
    pane.apply()
    assert book.value("G1") == 30
    pane.click("Undo GEDA's last edit")
    book.wait_for(lambda: book.value("G1") == "mine")

    book.select("G9")
    pane.insert("As a live formula")
    pane.apply()
    book.type("D2", 15)
    assert book.value("G9") == 35


def test_a_chart_goes_in_as_an_image_and_as_an_excel_chart(book, pane):
    answer = pane.ask("Plot revenue by region")
    expect(answer.locator(".chart .point")).to_have_count(3)
    pane.insert("As a chart image")
    pane.apply()
    (picture,) = book.shapes("Orders")
    assert picture["left"] > 4 * book.look("A1")["width"]
    assert picture["altTextDescription"] == answer.locator(".said").inner_text()
    pane.insert("As an Excel chart")
    pane.apply()
    ((series,),) = [chart["series"] for chart in book.charts("GEDA chart")]
    assert (series["cells"], sorted(series["values"])) == ("'GEDA chart'!B2:B4", [30, 30, 1200])
    assert book.state("GEDA chart")["tab"][1] == "Visible"


def test_a_column_is_previewed_and_each_refusal_leaves_the_workbook_whole(book, pane):
    pane.click("Discard", pane.ask(NEW_COLUMN))
    assert book.values() == ORDERS

    answer = pane.ask(NEW_COLUMN)
    expect(answer.locator(".edit")).to_contain_text("Orders!E1:E5")
    book.protect()
    pane.click("Apply")
    expect(answer.locator(".wrong")).to_contain_text("protected")
    book.protect(False)
    book.type("C2", 5)
    expect(answer.locator(".wrong")).to_contain_text("has changed since")
    assert book.values("E1:E5") == [[""]] * 5
    pane.click("Work it out again")
    pane.apply()
    assert book.values("E2:E5") == [[2], [7.5], [4], [150]]
    assert book.formula("E2").startswith("=")


def test_the_data_panel_lists_namesakes_and_takes_a_correction(excel, orders, book, pane):
    data = pane.open("Data")
    expect(data).to_contain_text("4 rows")
    data.get_by_text("Wrong range or header?").click()
    book.select("A1:D3")
    pane.click("Take selection")
    expect(data.get_by_label("Range, with header")).to_have_value("A1:D3")
    pane.click("Use this")
    expect(data).to_contain_text("2 rows")
    pane.open("Chat")
    expect(pane.ask("Total revenue").locator(".said")).to_contain_text("40")

    pane.open("Data")
    data.get_by_text("Wrong range or header?").first.click()
    data.get_by_role("button", name="Reset").first.click()
    expect(data).to_contain_text("4 rows")

    excel.open(None, "Orders.xlsx")
    pane.open("Data")
    expect(data.get_by_role("heading", name="Orders.xlsx")).to_have_count(2)
    expect(data.get_by_text("This workbook")).to_have_count(1)


def test_saved_questions_run_again_on_new_data(book, pane, tmp_path):
    for prompt in ("Total revenue by region", "Total units"):
        pane.click("Save", pane.ask(prompt))
        expect(pane.notice).to_contain_text("Saved")
        pane.click("Dismiss")
    book.type("A6", [["East", "Tea", 1, 777]])

    pane.open("Saved")
    pane.click("Run: Total units")
    expect(pane.turns.nth(2).locator(".said")).to_contain_text("20")
    saved = pane.open("Saved")
    report = openpyxl.load_workbook(pane.download("Into a new workbook", tmp_path))
    assert ("East", 777) in [row[:2] for sheet in report for row in sheet.values]
    pane.click("Into a report sheet")
    pane.apply()
    assert ["East", 777] in [row[:2] for row in book.values(sheet="GEDA report")]

    pane.open("Saved")
    pane.click("Delete: Total units")
    expect(saved.get_by_role("listitem")).to_have_count(1)


def test_company_rates_and_what_was_learned(backend, pane):
    assistant = backend.state.assistant
    pane.ask("By takings I mean Revenue")
    settings = pane.open("Settings")
    for label, entry in (("From", "usd"), ("To", "eur"), ("Rate", "0.5")):
        settings.get_by_label(label, exact=True).fill(entry)
    pane.click("Add rate")
    expect(settings).to_contain_text("1 USD = 0.5 EUR")
    assert assistant.rates.convert(10, "USD", "EUR", None) == 5
    pane.click("Remove: 1 USD = 0.5 EUR")
    expect(settings).not_to_contain_text("1 USD")
    assert assistant.rates.company_rates() == []

    pane.click("Forget: takings")
    expect(settings).to_contain_text("Nothing yet")
    assert assistant.memory.items() == {}


def test_a_workbook_can_be_set_to_connect_when_it_opens(book, pane):
    pane.open("Settings").get_by_label("Connect whenever it is opened").check()
    expect(pane.notice).to_contain_text("Save the workbook")
    book.reload()
    expect(pane.open("Settings").get_by_label("Connect whenever it is opened")).to_be_checked()


def test_it_says_how_to_start_the_backend_and_reconnects(backend, book, pane):
    backend.stop()
    expect(pane.page.locator(".banner")).to_contain_text("geda serve")
    expect(pane.ask("Total units")).to_contain_text("not running")
    pane.check_accessibility()
    backend.start()
    expect(pane.page.locator(".banner")).to_be_empty()
    pane.click("Try again")
    expect(pane.turns.last.locator(".said")).to_contain_text("19")


def test_ribbon_buttons_that_ask(book, pane):
    book.select("B1:C5")
    for action in ("askSelection", "insights", "chart", "checkData"):
        book.ribbon(action)
        expect(pane.turns.last.locator(".answer")).to_have_attribute("data-status", "answered")
    expect(pane.turns).to_have_count(4)
    expect(pane.turns.nth(2).locator(".chart .main-svg").first).to_be_visible()
    assert book.status()["pane_is_shown"]


def test_ribbon_buttons_that_act(book, pane):
    book.ribbon("saved")
    expect(pane.page.get_by_role("tabpanel", name="Saved")).to_be_visible()
    book.ribbon("settings")
    expect(pane.page.get_by_role("tabpanel", name="Settings")).to_be_visible()
    book.ribbon("undo")
    expect(pane.notice.locator(".failure")).to_contain_text("undo")

    assert book.calculate("G9", '=GEDA("Total units")') == 19, book.error_message("G9")
    calls = book.status()["invocations"]
    book.ribbon("refresh")
    expect(pane.notice).to_contain_text("Refreshed 1 GEDA formula.")
    book.wait_for(lambda: book.status()["invocations"] > calls)
    book.wait_until_calculated()

    book.ribbon("freeze")
    pane.page.get_by_label("Overwrite 1 filled cell").check()
    pane.apply()
    assert (book.value("G9"), str(book.formula("G9"))[:2]) == (19, "19")
    book.ribbon("undo")
    assert "GEDA(" in book.formula("G9")


@pytest.mark.parametrize("look", ["light", "dark"])
def test_every_panel_is_accessible_at_320_pixels(excel, orders, look):
    pane = Pane(excel.open(orders, dark=look == "dark").page)
    pane.page.set_viewport_size({"width": 320, "height": 900})
    expect(pane.page.locator("html")).to_have_attribute("data-theme", look)
    pane.check_accessibility()
    pane.click("Save", pane.ask("Total revenue by region"))
    expect(pane.ask(NEW_COLUMN).locator(".edit")).to_be_visible()
    pane.check_accessibility()

    pane.page.get_by_role("tab", name="Chat").focus()
    loaded = {"Data": "4 rows", "Saved": "Run them all", "Settings": "Provider"}
    for name in pane.page.get_by_role("tab").all_inner_texts()[1:]:
        pane.page.keyboard.press("ArrowRight")
        expect(pane.page.get_by_role("tabpanel", name=name, exact=True)).to_contain_text(loaded.get(name, ""))
        pane.check_accessibility()
