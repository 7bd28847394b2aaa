"""Rows that stand twice, or are hidden, struck through or GEDA's own, are not added unasked."""

from datetime import date

import pytest

from geda.assistant import Assistant, Conversation
from geda.hosts.files import FileHost
from geda.settings import Settings
from tests.files.books import make

HEADER = ["Order ID", "Date", "Region", "Revenue"]
ORDERS = [[f"A{100 + n}", date(2024, 3, n + 1), ["North", "South"][n % 2], 2**n] for n in range(8)]  # 255
DATES = {"default_date_format": "yyyy-mm-dd"}


def test_exports_that_share_orders(book, ask):
    paths = [
        book("export.xlsx", Data=[HEADER, *ORDERS[:5]]),
        book("export (1).xlsx", Data=[HEADER, *ORDERS[3:]]),
    ]
    answer = ask(paths, "total revenue")
    assert (answer.value, answer.formula) == (255, None)
    assert "share 2 rows with the same Order ID" in " ".join(answer.notes)
    assert sorted(row[-1] for row in ask(paths, "revenue by file").table.rows) == [31, 248]


def test_an_order_that_changed_between_exports_is_asked_about(book, ask):
    later = [[*ORDERS[3][:3], 1000], *ORDERS[4:]]
    paths = [book("Monday.xlsx", Data=[HEADER, *ORDERS[:5]]), book("Friday.xlsx", Data=[HEADER, *later])]
    question = ask(paths, "total revenue")
    assert question.options == ["Those of Friday.xlsx", "Those of Monday.xlsx", "Count them in each"]
    assert [ask(paths, "total revenue", option).value for option in question.options] == [1247, 255, 1271]


def test_shared_rows_without_an_id_are_asked_about_only_where_they_count(book, ask):
    rows = [row[1:] for row in ORDERS]
    paths = [book("One.xlsx", Data=[HEADER[1:], *rows[:5]]), book("Two.xlsx", Data=[HEADER[1:], *rows[3:]])]
    assert ask(paths, "total revenue").options == ["Count them once", "Count them in each"]
    assert ask(paths, "total revenue", "Count them once").value == 255
    assert ask(paths, "highest revenue").value == 128


@pytest.mark.parametrize(
    "sheets",
    [
        {
            "Jan": [["Item", "Revenue"], ["Rent", 100], ["Fees", 20]],
            "Feb": [["Item", "Revenue"], ["Rent", 100], ["Fees", 20]],
        },
        {
            "Leeds": [HEADER, ["A1", date(2024, 1, 1), "North", 100], ["A2", date(2024, 1, 2), "South", 20]],
            "York": [HEADER, ["A1", date(2024, 1, 8), "North", 70], ["A2", date(2024, 1, 9), "South", 50]],
        },
    ],
    ids=["the same each month", "branches that number alike"],
)
def test_rows_that_are_alike_but_not_the_same(book, ask, sheets):
    assert ask(book("Takings.xlsx", **sheets), "total revenue").value == 240


def test_a_hidden_copy_is_left_out(tmp_path, ask):
    def more(book, _):
        old = book.add_worksheet("Old")
        for number, row in enumerate([HEADER, *ORDERS[:3]]):
            old.write_row(number, 0, row)
        old.hide()

    path = make(tmp_path / "Orders.xlsx", [HEADER, *ORDERS], more, **DATES)
    answer = ask(path, "total revenue")
    assert answer.value == 255 and "hidden sheet Old" in " ".join(answer.notes)
    assert ask(path, "total revenue in the Old sheet").value == 7


def test_geda_s_own_sheet_is_not_added_to_the_data(book, ask, tmp_path):
    host = FileHost([book("Orders.xlsx", Orders=[HEADER, *ORDERS])], tmp_path / "out")
    assistant, conversation = Assistant(Settings(), [host]), Conversation()
    assistant.ask("list orders in North", conversation)
    host.apply(assistant.ask("put that in a new sheet", conversation).edits)
    assert assistant.ask("total revenue", conversation).value == 255
    (copy,) = host.copies().values()
    assert ask(copy, "total revenue").value == 255


def test_struck_rows_are_asked_about(tmp_path, ask):
    def more(book, page):
        page.write("A3", ORDERS[1][0], book.add_format({"font_strikeout": True}))

    path = make(tmp_path / "Orders.xlsx", [HEADER, *ORDERS], more, **DATES)
    question = ask(path, "total revenue")
    assert question.status == "clarify" and "struck-through row (3)" in question.text
    assert [ask(path, "total revenue", option).value for option in question.options] == [253, 255]
    assert ask(path, "total revenue in North").value == 85
