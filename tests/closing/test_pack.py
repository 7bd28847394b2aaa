"""The pack, and its recipe on another month."""

import json
import subprocess

import openpyxl
import pytest
from pytest import approx
from typer.testing import CliRunner

from geda.cli.commands import app
from geda.errors import GedaError
from tests import needs
from tests.closing import books
from tests.closing.conftest import asker, budgeted, gap, spent


def built(path, prompt):
    ask = asker(path, out=path.parent / "out")
    answer = ask(prompt)
    assert answer.status == "answered", answer.text
    ask.host.apply(answer.edits)
    return path.parent / "out" / path.name, answer


def lines(path, values=True):
    """The report's rows by their label; of two with one label, the first."""
    rows = list(openpyxl.load_workbook(path, data_only=values).worksheets[-1].values)
    return {row[0]: list(row[1:]) for row in reversed(rows) if not isinstance(row[1], str) or not values}


def test_the_pack_equals_figures_worked_out_apart_and_follows_the_ledger(tmp_path):
    path, answer = built(books.harbour(tmp_path / "Harbour.xlsx"), "Make a budget report for May")
    assert not any("will not follow" in note for note in answer.notes)
    book = openpyxl.load_workbook(path)
    sheet, ledger = book.worksheets[-1], book["Ledger"]
    assert (len(sheet._charts), sheet.sheet_properties.pageSetUpPr.fitToPage) == (2, True)
    assert sheet.print_area
    last = ledger.max_row
    ledger.cell(last, 6).value += 1000
    ledger.append(["J9999", ledger.cell(last, 2).value, "Lighthouse", "Fuel", "Alder", 5])
    book.save(changed := tmp_path / "Changed.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        needs.program("soffice"),
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        tmp_path / "calculated",
    ]
    subprocess.run([*command, changed], check=True, capture_output=True, timeout=300)

    for found, more in ((lines(path), 0), (lines(tmp_path / "calculated" / changed.name), 1000)):
        for site in books.SITES:
            extra = more * (site == "Dry Dock")
            month = [spent([5], site) + extra, budgeted([5], site), gap([5], site) + extra]
            assert found[site][:3] == approx(month)
            assert found[site][4:6] == approx([spent(site=site) + extra, budgeted(site=site)])
        assert found["Legal fees"][:3] == [3750 + more, 0, 3750 + more]
        assert any(f"Dry Dock: €{gap([5], 'Dry Dock') + more:,.0f}" in str(label) for label in found)
        # The new site has no row in the report, and the check says so.
        assert found["Budget report, May 2031"][7] == ("A CHECK FAILS" if more else "All checks agree")


def test_a_pack_of_income_and_costs_is_a_statement_and_needs_no_libreoffice(tmp_path, monkeypatch):
    monkeypatch.setattr("geda.formulas.engines.office.program", lambda: None)
    path, answer = built(books.trading(tmp_path / "Trading.xlsx"), "Prepare the board pack for April")
    both = books.ACCOUNTS | books.INCOME
    income = sum(spent([4], None, name, both) for name in books.INCOME)
    assert lines(path)["Total income"][0] == approx(income)
    assert lines(path)["Profit"][0] == approx(2 * income - spent([4], accounts=both))
    assert not answer.notes
    assert "SUMIFS(" in lines(path, values=False)["Fuel / IT"][0]


def test_a_statement_s_pack_reads_its_cells(tmp_path):
    path, _ = built(books.bakery(tmp_path / "Bakery.xlsx"), "Make a budget report")
    assert lines(path)["Operating profit"][:3] == [34_200, 42_800, -8_600]
    assert lines(path, values=False)["Vans"][0] == "=Results!$B$14"


def test_a_total_that_does_not_add_up_stops_the_pack(tmp_path):
    rows = [
        ("Line", "Actual", "Budget"),
        ("Fares", 500, 450),
        ("Cafe sales", 100, 90),
        ("Total revenue", 640, 540),
    ]
    rows += [("Wages", 300, 310), ("Fuel", 50, 40), ("Total costs", 350, 350), ("Profit", 290, 190)]
    answer = asker(books.save(tmp_path / "Ferry.xlsx", Accounts=rows))("Make a budget report")
    assert (answer.edits, "A check fails" in answer.text) == ([], True)


def test_a_dashboard_needs_no_budget_and_keeps_labels_as_text(tmp_path):
    rows = [
        (*row[:2], 'A* "star"' if row[2] == "IT" else row[2], *row[3:]) for row in books.postings([1, 2, 3])
    ]
    path, _ = built(books.save(tmp_path / "Costs.xlsx", Ledger=[books.HEADER, *rows]), "Build a dashboard")
    assert lines(path)['A* "star"'][0] == approx(spent([1, 2, 3], "IT"))
    assert lines(path)["Total"][2:4] == approx([spent([3]), spent([2])])


def geda(*arguments):
    return CliRunner().invoke(app, ["recipe", *map(str, arguments)])


def test_a_recipe_cleans_and_reports_on_the_next_month(tmp_path):
    may = books.postings(range(1, 6))
    first = books.harbour(tmp_path / "May.xlsx", rows=[*may, may[-1]])
    steps = ["-p", "Remove duplicate rows from Ledger", "-p", "Make a budget report for May"]
    assert geda("save", "Close", first, *steps).exit_code == 0

    june = [(*row, "checked") for row in books.postings(range(1, 7))]
    for name, rows in (("June.xlsx", [*june, june[-2]]), ("Clean.xlsx", june)):
        path = books.harbour(tmp_path / name, header=[*books.HEADER, "Remark"], rows=rows, sheet="Export")
        done = geda("run", "Close", first, path, "--out", tmp_path / "out", "--json")
        assert done.exit_code == 0, done.output
        assert json.loads(done.stdout)["text"].startswith(f"Ran 'Close' on {name}.")
        found = lines(tmp_path / "out" / name)
        assert "Budget report, June 2031" in found
        assert found["IT"][:2] == approx([spent([6], "IT"), budgeted([6], "IT")])

    rows = [(*row[:2], *row[3:]) for row in books.postings([6])]
    broken = books.harbour(tmp_path / "Broken.xlsx", header=[*books.HEADER[:2], *books.HEADER[3:]], rows=rows)
    stopped = geda("run", "Close", broken, "--out", tmp_path / "none", "--json")
    assert (stopped.exit_code, (tmp_path / "none" / "Broken.xlsx").exists()) == (1, False)
    assert "has no column Site" in json.loads(stopped.stdout)["text"]


def test_a_recipe_is_a_versioned_file_and_refuses_particular_rows(tmp_path, harbour_file):
    file = tmp_path / "close.json"
    assert geda("save", file, harbour_file, "-p", "Variance to budget in May").exit_code == 0
    done = geda("run", file, harbour_file, "--period", "2031-02", "--json")
    assert json.loads(done.stdout)["value"] == approx(gap([2]))
    file.write_text(
        file.read_text(encoding="utf-8").replace('"version": 1', '"version": 2', 1), encoding="utf-8"
    )
    with pytest.raises(GedaError, match="newer GEDA"):
        raise geda("run", file, harbour_file).exception
    with pytest.raises(GedaError, match="other rows next month"):
        raise geda("save", "Rows", harbour_file, "-p", "Clear Ledger!F7:F9").exception
