import base64
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from geda.errors import GedaError
from tests.excel.workbooks import ORDERS, orders
from tests.harness.excel import AddinError
from tests.live import random_edits
from tests.live.edits import column, new_sheet
from tests.needs import ROOT

PRICES = [f"=D{row}/C{row}" for row in range(2, 6)]


@pytest.fixture
def book(excel, tmp_path):
    return excel.open(orders(tmp_path, table=True))


def price_column(book, formulas=PRICES):
    return column(book.id, [25, 25, 40, 2], "E", "Price per unit", formulas=formulas, number_format="0.00")


def preview(book, *edits):
    return book.addin("previewEdits", [edit.model_dump(mode="json") for edit in edits])


def test_a_column_is_live_looks_like_its_neighbour_extends_its_table_and_is_undone(book):
    before, look = book.contents(), book.look("E1")
    book.addin("apply", preview(book, price_column(book)))
    assert book.values("E1:E5") == [["Price per unit"], [25], [25], [40], [2]]
    assert (book.formula("E2"), book.number_format("E2")) == ("=D2/C2", "0.00")
    assert (book.look("E1")["bold"], book.look("E1")["fill"]) == (True, "#DDEEFF")
    assert book.look("E1")["width"] > look["width"]
    assert book.tables() == {"Orders": "A1:E5"}
    book.addin("undo")
    assert (book.contents(), book.look("E1")) == (before, look)

    book.addin("apply", preview(book, price_column(book)))
    book.type("E3", 7)
    book.addin("undo")
    assert book.values("E1:E5") == [["Price per unit"], [""], [7], [""], [""]]


def test_text_stays_text_and_dates_are_dates(book):
    texts = [*random_edits.TRICKY, "May 5", "<img src=x onerror=alert(1)>"]
    table = {"columns": ["=head"], "rows": [[text] for text in texts] + [["2024-03-01"], [True]]}
    book.select("G2")
    book.addin("apply", book.addin("previewValues", {"text": "", "table": table}))
    assert [value for (value,) in book.values(f"G2:G{len(texts) + 4}")] == ["=head", *texts, 45352, True]
    assert book.number_format(f"G{len(texts) + 3}") == "yyyy-mm-dd"


def test_each_refusal_leaves_the_workbook_whole(book):
    def refused(sentence, shown):
        before = book.contents()
        with pytest.raises(AddinError, match=sentence):
            book.addin("apply", shown)
        assert book.contents() == before

    book.select("D2")
    over_a_cell = book.addin("previewFormula", "=1+1")
    refused("replace what is in 1 cell", over_a_cell)

    shown = preview(book, price_column(book))
    book.protect()
    refused("Sheet Sheet1 is protected", shown)
    book.protect(False)
    book.protect(structure=True)
    refused(r"structure of Orders\.xlsx is protected", preview(book, new_sheet(book.id)))
    book.protect(False, structure=True)
    book.editing()
    refused("is being edited; press Enter or Esc", shown)
    book.editing(False)
    refused("Excel refused", preview(book, new_sheet(book.id), price_column(book, [*PRICES[:3], "=SUM("])))
    book.type("C3", 11, "Sheet1")
    refused("C3 has changed since the preview", shown)

    book.addin("apply", over_a_cell, {"overwrite": True})
    assert book.value("D2", "Sheet1") == 2


def test_an_edit_that_loses_its_connection_halfway_is_finished(book, backend):
    before, host = book.contents(), backend.state.live
    edits = [new_sheet(book.id), price_column(book)]
    book.switch(edits_after=1)  # holds it up: the user starts typing after its first cells
    with ThreadPoolExecutor() as pool:
        applying = pool.submit(host.apply, edits)
        book.wait_for(lambda: book.status()["is_editing"])
        assert (book.value("A2", "Result"), book.value("E1", "Sheet1")) == ("Bolt", "")
        (link,) = host.connections.sessions()[book.id].mirror.driver.links
        link.hang_up()
        with pytest.raises(GedaError, match="was lost during the edit"):
            applying.result()
    book.editing(False)
    book.wait_for(lambda: book.number_format("E5", "Sheet1") == "0.00")
    assert book.values("E1:E5", "Sheet1") == [["Price per unit"], [25], [25], [40], [2]]
    book.wait_until_connected()
    book.addin("undo")
    assert book.contents() == before


def test_an_edit_whose_backend_stops_halfway_is_finished(book, backend):
    shown = preview(book, new_sheet(book.id), price_column(book))
    book.switch(edits_after=1)
    script = (
        "(shown) => void import('/addin/excel/index.js').then(({ apply }) => apply(shown)).catch(() => {})"
    )
    book.page.evaluate(script, shown)
    book.wait_for(lambda: book.status()["is_editing"])
    backend.stop()
    book.editing(False)
    book.wait_for(lambda: book.values("E1:E5", "Sheet1") == [["Price per unit"], [25], [25], [40], [2]])


def test_an_edit_past_the_size_of_one_request_is_written_whole(book, backend):
    rows = [[number, f"{number} " + "é" * 10_000] for number in range(300)]
    backend.state.live.apply([new_sheet(book.id, rows)])
    assert book.values("A2:B301", "Result") == rows


def test_a_picture_goes_beside_the_data_and_is_undone(book):
    image = base64.b64encode((ROOT / "addin/ribbon/icons/logo-32.png").read_bytes()).decode()
    book.addin("insertImage", f"data:image/png;base64,{image}", "Revenue by region")
    (picture,) = book.shapes()
    assert picture["altTextDescription"] == "Revenue by region"
    assert picture["left"] > 4 * book.look("A1")["width"]
    assert book.addin("undo") == ["Removed the picture from Sheet1."]
    assert book.shapes() == []


def test_native_charts_plot_the_answers_figures_and_are_undone(book, backend):
    def inserted(kind, x, *series, **more):
        sheet = book.addin("insertChart", {"type": kind, "x": x, "series": list(series), **more})
        (chart,) = book.charts(sheet)
        return chart, [(each["name"], each["x"], each["values"]) for each in chart["series"]]

    units = {"name": "Units", "values": [5, 10], "axis": "right"}
    chart, series = inserted("bar", [2023, 2024], {"name": "Sales", "values": [1, 2]}, units, title="=Growth")
    assert (chart["chartType"], chart["title"]["text"]) == ("ColumnClustered", "=Growth")
    assert series == [("Sales", [2023, 2024], [1, 2]), ("Units", [2023, 2024], [5, 10])]
    assert chart["series"][1]["axisGroup"] == "Secondary"
    _, series = inserted(
        "scatter", [], {"name": "a", "x": [1, 2], "values": [3, 4]}, {"name": "b", "x": [5], "values": [6]}
    )
    assert series == [("a", [1, 2], [3, 4]), ("b", [5], [6])]
    _, series = inserted("histogram", [], {"name": "Age", "values": [0, 1, 9, 10, None]}, bins=2)
    assert series == [("Age", ["0 to 5", "5 to 10"], [2, 2])]
    assert all(sheet.ignored for sheet in backend.state.live.workbooks()[0].sheets[1:])

    with pytest.raises(AddinError, match="insert it as an image"):
        inserted("heatmap", [1], {"name": "a", "values": [1]})
    for _ in range(3):
        book.addin("undo")
    assert book.sheets() == ["Sheet1"]


def test_undoing_random_edits_gives_the_first_workbook_back(excel, backend, tmp_path):
    book = excel.open(orders(tmp_path, rows=[row[:3] for row in ORDERS[:4]], table=True))
    book.type("B2", [["'007", "=C3*2"], ["'=x", "5%"]])
    first = book.contents("A1:H9")

    @settings(max_examples=3, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.lists(random_edits.steps, min_size=3, max_size=4))
    def check(steps):
        for number, step in enumerate(steps):
            random_edits.make(backend.state.live, book.id, number, step)
        for _ in steps:
            backend.state.live.undo(book.id)
        assert book.contents("A1:H9") == first

    check()
