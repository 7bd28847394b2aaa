"""A wheel and a git URL each give a GEDA that works away from the checkout."""

import json
import os
import subprocess
import sys

import openpyxl
import pytest
import xlsxwriter

from tests import needs

_SERVE = """
import httpx, geda
from geda.server.app import create_app
from geda.server.backend import Backend
from geda.server.running import serving
from geda.settings import Settings
with serving(create_app(Backend(Settings(), []))) as url:
    pages = [httpx.get(url + path, trust_env=False) for path in ("/addin/index.html", "/addin/pane/index.js")]
from geda.agent.briefing import instructions
assert "finish" in instructions([])
print(geda.__file__, *(page.status_code for page in pages), "GEDA" in pages[0].text)
"""


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_geda_answers_edits_audits_and_serves_the_pane(origin, tmp_path):
    if origin == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, needs.ROOT)
        source = next(tmp_path.glob("geda-*.whl"))
    else:
        needs.program("git")
        if not (needs.ROOT / ".git").exists():
            pytest.skip("this is not a git checkout")
        source = f"git+{needs.ROOT.as_uri()}"
    site = tmp_path / "site"
    pip("install", "--no-deps", "--target", site, source)
    (tmp_path / "sales.csv").write_text("Town,Sales\nBern,10\nGraz,32\n", encoding="utf-8")

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def ask(name, prompt):
        command = ["ask", name, "-p", prompt, "--json", "--out", "out"]
        return json.loads(python("-c", "from geda.cli import main; main()", *command))

    assert ask("sales.csv", "total sales")["value"] == 42
    with xlsxwriter.Workbook(tmp_path / "costs.xlsx") as book:
        sheet = book.add_worksheet("Costs")
        for row, cells in enumerate([["Item", "Cost"], ["Rent", 5], ["Food", 9]]):
            sheet.write_row(row, 0, cells)
        book.add_worksheet("Ratio").write_formula("A1", "=Costs!B2/0", None, "#DIV/0!")
    ask("costs.xlsx", "Sort the Costs sheet by Cost, largest first")
    assert openpyxl.load_workbook(next((tmp_path / "out").glob("costs*.xlsx")))["Costs"]["A2"].value == "Food"
    assert ask("costs.xlsx", "Audit this workbook")["table"]["rows"][0][0] == "Ratio!A1"
    assert python("-c", _SERVE).strip() == f"{site / 'geda' / '__init__.py'} 200 200 True"
