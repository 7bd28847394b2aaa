import pytest
import xlsxwriter

from tests.harness.fixtures import *  # noqa: F403
from tests.pane.driving import ORDERS, Pane
from tests.server.conftest import keys  # noqa: F401


@pytest.fixture
def orders(tmp_path):
    path = tmp_path / "Orders.xlsx"
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("Orders")
        for number, row in enumerate(ORDERS):
            sheet.write_row(number, 0, row)
    return path


@pytest.fixture
def book(excel, orders):
    return excel.open(orders)


@pytest.fixture
def pane(book):
    return Pane(book.page)


@pytest.fixture
def script(backend, monkeypatch):
    """Puts a function of the prompt and context in the assistant's place, for faults and odd answers."""

    def use(answer):
        monkeypatch.setattr(
            backend.state.assistant, "ask", lambda prompt, _, context, plan=None: answer(prompt, context)
        )

    return use
