import json
import threading

import pytest

from geda.sources.rates import CompanyRate
from tests.excel.workbooks import orders
from tests.models.scripted import ScriptedModel


@pytest.fixture
def book(excel, tmp_path):
    return excel.open(orders(tmp_path))


def batches_sent(book):
    """Fills with the batches for which cells are waiting."""
    sent = []

    def note(request):
        if request.url.endswith("/api/worksheet") and not request.post_data_json["checking"]:
            sent.append(request.post_data_json)

    book.page.on("request", note)
    return sent


def in_capitals(request):
    texts = json.loads(request.text.partition("Texts: ")[2])
    return {number: text.upper() for number, text in texts.items()}


def test_geda_gives_numbers_dates_and_tables_and_never_reads_its_own_output(book):
    assert book.calculate("F1", '=GEDA("total revenue")') == 400
    book.calculate("A7", '=GEDA("revenue by region")')  # right under the data, and shaped like it
    assert sorted(book.values("A8:B10")) == [["North", 140], ["South", 250], ["West", 10]]
    assert book.calculate("F2", '=GEDA("latest date")') == 45356
    assert book.number_format("F2") == "yyyy-mm-dd"
    assert book.addin("refresh") == 3
    book.wait_until_calculated()
    assert book.value("F1") == 400

    book.type("B5", "South")
    book.type("D5", 11)
    book.wait_for(lambda: book.value("F1") == 401 and book.value("A10") == "")
    assert sorted(book.values("A8:B9")) == [["North", 140], ["South", 261]]

    formula = book.calculate("F3", '=GEDA.FORMULA("total revenue in North")')
    book.type("F4", formula)
    assert book.value("F4") == 140
    assert "[Orders.xlsx]Sheet1!" in book.calculate("F5", '=GEDA.EXPLAIN("total revenue")')


def test_a_range_limits_the_data_and_is_followed_at_once(book):
    assert book.calculate("F1", '=GEDA("total revenue",A1:D3)') == 350
    assert book.calculate("F2", '=GEDA("total revenue in February 2024",A1:D5)') == 290
    assert book.calculate("D3", 1) == 1
    assert book.values("F1:F2") == [[101], [41]]


def test_failures_are_excel_errors_that_help_and_mend_themselves(book, backend):
    assert book.calculate("F1", '=GEDA("average salary of the pilots")') == "#N/A"
    assert len(book.error_message("F1")) > 20
    assert book.calculate("F2", '=GEDA("")') == "#VALUE!"
    assert "prompt is empty" in book.error_message("F2")
    assert book.calculate("F3", '=GEDA.ASK("translate",B2)') == "#N/A"
    assert "needs a language model" in book.error_message("F3")

    backend.stop()
    assert book.calculate("F4", '=GEDA("total revenue")') == "#N/A"
    assert "geda serve" in book.error_message("F4")
    backend.start()
    book.wait_for(lambda: book.value("F4") == 400)


def test_a_formula_waits_while_a_cell_is_edited_in_a_workbook_that_it_needs(book, excel):
    report = excel.open()
    book.type("D2", 101)
    book.editing()
    sent = batches_sent(report)
    report.type("A1", '=GEDA("total revenue")')
    report.wait_for(lambda: report.addin("workbookId") and len(sent) > 1)
    assert report.value("A1") == "#BUSY!"
    book.editing(False)
    report.wait_for(lambda: report.value("A1") == 401)


def test_fx_converts_at_the_days_rate_also_where_days_count_from_1904(excel, backend, tmp_path):
    book = excel.open(orders(tmp_path, date_1904=True))
    # The ECB's reference rate on 15 January 2024 was 1.0945 dollars to the euro.
    assert book.calculate("F1", '=GEDA.FX(D2,"eur","USD",A2)') == pytest.approx(109.45)
    assert book.calculate("F2", '=GEDA.FX(1,"EUR","XYZ")') == "#N/A"
    assert "XYZ" in book.error_message("F2")
    backend.state.assistant.rates.set_company_rates([CompanyRate(source="EUR", target="USD", rate=2)])
    book.ribbon("refresh")
    book.wait_for(lambda: book.value("F1") == 200)


def test_ask_spills_one_result_a_row_and_is_cancelled_in_either_order(book, backend):
    model = backend.state.assistant.model = ScriptedModel(*[in_capitals] * 9)
    book.calculate("F2", '=GEDA.ASK("shout",B2:B5)')
    assert book.values("F2:F5") == [["NORTH"], ["SOUTH"], ["NORTH"], ["WEST"]]
    book.recalculate()
    assert len(model.requests) == 1

    for cancels_late, word in ((False, "east"), (True, "centre")):
        release = threading.Event()
        model.replies.insert(0, lambda request, release=release: release.wait(60) and in_capitals(request))
        book.switch(cancels_late=cancels_late)
        asked = len(model.requests)
        book.type("B5", f"slow {word}")
        book.wait_for(lambda asked=asked: len(model.requests) > asked)
        book.calculate("B5", word)  # while the model still works on the call that this replaces
        release.set()
        assert book.value("F5") == word.upper()


def test_many_cells_go_in_few_batches_with_one_read_of_the_data(excel, tmp_path):
    rows = [["Shop", "Revenue"], *([f"Shop {number % 40:02}x", number] for number in range(2_000))]
    book = excel.open(orders(tmp_path, rows=rows))
    book.add_sheet("Report")
    sent = batches_sent(book)
    book.calculate(
        "A1", [[f'=GEDA("total revenue for Shop {number % 40:02}x")'] for number in range(200)], "Report"
    )
    assert book.values("A1:A200", "Report") == [[sum(range(number % 40, 2_000, 40))] for number in range(200)]
    book.addin("settled")  # Playwright reports requests only while it is called
    assert len(sent) < 5
    assert max(len(batch["calls"]) for batch in sent) <= 40
    assert book.status()["cells_read"] < 2 * 2 * len(rows)


def test_freezing_keeps_the_values_and_is_undone(book, backend):
    book.calculate("F1", [['=GEDA("revenue by region")', "", '=GEDA("the colour of the sky")']])
    spilled = book.values("F1:G4")
    book.addin("settled")
    preview = backend.state.desk.preview(backend.state.live.frozen(book.id))
    assert preview.summary == "Turns 1 GEDA formula on Sheet1 into values, and leaves 1 without a result."
    backend.state.desk.apply(preview.id, overwrite=True)
    assert book.formulas("F1:G4") == spilled
    assert book.formula("H1").startswith("=GEDA(")

    backend.state.desk.undo(book.id)
    book.wait_for(lambda: book.values("F1:G4") == spilled)
    assert book.formulas("F1:G1") == [['=GEDA("revenue by region")', ""]]


def test_formulas_follow_their_data_after_a_reload_and_with_two_instances(book):
    assert book.calculate("F1", '=GEDA("total revenue")') == 400
    book.second_instance()
    book.reload()
    book.type("D2", 101)
    book.wait_for(lambda: book.value("F1") == 401)
