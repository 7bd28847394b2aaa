"""A formula's cells as a tree, in Excel."""

import xlsxwriter
from playwright.sync_api import expect

from tests.pane.driving import Pane


def test_a_precedent_is_unfolded_and_clicked(excel, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "Quote.xlsx") as file:
        sheet = file.add_worksheet("Quote")
        sheet.write_column("A1", ["Guests", "Menu price", "Income", "Deposit"])
        sheet.write_column("B1", [120, 50])
        sheet.write_formula("B3", "=B1*B2", None, 6000)
        sheet.write_formula("B4", "=B3/2", None, 3000)
    book = excel.open(tmp_path / "Quote.xlsx")
    pane = Pane(book.page)
    tree = pane.ask("How is the deposit calculated?").get_by_label("Cells", exact=True)
    guests = tree.get_by_role("button", name="Guests (Quote!B1): 120")
    expect(guests).to_be_hidden()
    tree.get_by_role("button", name="Branches of Income").click()
    guests.click()
    expect(pane.page.locator(".selected")).to_contain_text("B1")
    expect(pane.ask("Explain this cell")).to_contain_text("Guests (Quote!B1) holds the value 120")
    expect(pane.ask("deposit if guests are 200")).to_contain_text("from 3,000 to 5,000")
