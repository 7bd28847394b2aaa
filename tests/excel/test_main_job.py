"""The whole path, through the real pane, on three of the materials workbooks."""

import pytest
from playwright.sync_api import expect

from tests.excel.workbooks import CASES
from tests.pane.driving import Pane

QUESTION = "What were the total sales of Gold in Switzerland from 2021 to 2023?"


def test_ask_change_add_a_column_insert_a_chart_use_a_formula_and_the_ribbon(excel):
    books = [excel.open(CASES / "materials" / f"Sales data_CH_{year}.xlsx") for year in (2021, 2022, 2023)]
    oldest, book = books[0], books[-1]
    pane = Pane(book.page)

    def gold():
        return sum(row[3] for each in books for row in each.values() if row[1] == "Gold")

    answer = pane.ask(QUESTION)
    expect(answer).to_contain_text(f"{gold():,.2f}")
    for each in books:
        expect(answer.get_by_label("Sources")).to_contain_text(each.name.removesuffix(".xlsx"))

    assert oldest.value("B5") == "Gold"
    oldest.type("D5", 5_000_000)
    expect(pane.ask(QUESTION)).to_contain_text(f"{gold():,.2f}")

    rows = book.values()[4:]
    pane.ask("For the sales data of Switzerland in 2023 add a column that indicates the price per unit.")
    pane.apply()
    assert book.formula("E5").startswith("=")
    assert [row[4] for row in book.values()[4:]] == pytest.approx([row[3] / row[2] for row in rows])

    pane.ask("Plot the evolution of sales for every month in Switzerland for 2023.")
    pane.insert("As a chart image")
    pane.apply()
    (picture,) = book.shapes()
    assert picture["bytes"] > 5_000

    assert book.calculate("H2", f'=GEDA("{QUESTION}")') == pytest.approx(gold())
    oldest.type("D5", 1)
    book.wait_for(lambda: book.value("H2") == pytest.approx(gold()))

    book.ribbon("undo")
    assert book.shapes() == []
    assert book.value("E5") != ""
