"""Workbooks that are programs: an audit and a what-if beside LibreOffice, and an edit above a running
balance.
"""

import subprocess
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path

import xlsxwriter

from benchmarks.measuring import Effort, Figure, agrees, medians, ratio, spoken, timed
from geda.assistant import Assistant, Context
from geda.formulas.engines import office
from geda.formulas.graph import Spot
from geda.formulas.recalculation import recalculate
from geda.formulas.writing import with_values
from geda.hosts.files.reading import read_workbook
from geda.settings import Settings

_PRICE, _FEE = 12.5, 0.03
_ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""


def models(effort: Effort) -> Iterator[Figure]:
    """Each question is the first about the formulas of a file that has been read, so it includes parsing
    them.
    """
    count = 100_000 // effort.shrink
    assistant = Assistant(Settings(), [], learn=False)
    _questions(assistant, 100)  # so that no figure includes loading GEDA
    quarter = medians(_questions(assistant, count // 4) for _ in range(effort.rounds))
    baseline = office.program() is not None
    if baseline:
        _libreoffice(count)  # its first start makes its profile
    audit, trial, *theirs = medians(
        [*_questions(assistant, count), *([_libreoffice(count)] if baseline else [])]
        for _ in range(effort.rounds)
    )
    for work, ours, smaller in (("an audit", audit, quarter[0]), ("a what-if", trial, quarter[1])):
        if baseline:
            yield ratio(
                f"{work} of {count:,} formulas", ours, "LibreOffice loads and recalculates", theirs[0], 0.2
            )
        yield ratio(f"{work} of four times the formulas", ours, f"{count // 4:,} formulas", smaller, 4.5)
    yield _balance(effort)


def _questions(assistant: Assistant, count: int) -> list[float]:
    seconds = []
    for prompt in ("Audit this workbook", "What is the closing balance if the price goes up 10%?"):
        book = read_workbook(_model(count))
        # Other objects with the same cells, so that nothing about the formulas is remembered.
        sheets = [replace(sheet, formulas=copy(sheet.formulas)) for sheet in book.sheets]
        context = Context(workbooks=[replace(book, sheets=sheets)])
        assistant.ask("which sheets are there", context=context)
        took, answer = timed(lambda: assistant.ask(prompt, context=context))  # noqa: B023
        if answer.value is None:
            assert answer.table and [row[0] for row in answer.table.rows] == ["Ledger!C10"], answer.text
        else:
            assert agrees(answer.value, _rows(count, _PRICE * 1.1)[-1][-1]), answer.text
        seconds.append(took)
    return seconds


def _balance(effort: Effort) -> Figure:
    count = 50_000 // effort.shrink
    book = read_workbook(_model(count))

    def once(units: int) -> list[float]:
        fresh = replace(book, sheets=[replace(sheet, formulas=copy(sheet.formulas)) for sheet in book.sheets])
        took, done = timed(lambda: recalculate(fresh, with_values(fresh, {Spot(1, 1, 0): float(units)})))
        assert agrees(done.values["Inputs"][3, 1], _rows(count, _PRICE, units)[-1][-1])
        return [took]

    (took,) = medians(once(100 + n) for n in range(effort.rounds))
    work = f"recalculating after one cell above a balance of {count // 5:,} rows changes"
    return Figure(work, spoken(took), "", spoken(took), "1 s", took <= 1)


def _libreoffice(count: int) -> float:
    profile = Path("profile").resolve()
    if not profile.exists():
        (profile / "user").mkdir(parents=True)
        (profile / "user" / "registrymodifications.xcu").write_text(_ALWAYS_RECALCULATE)
    command = [office.program() or "", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    # Only the first sheet is written, and that has four rows.
    command += ["--convert-to", "csv", str(_model(count))]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True))[0]


def _rows(count: int, price: float, first: int = 1) -> list[list[float]]:
    """One fee is typed over its formula, for the audit to find."""
    rows, balance = [], 0.0
    for number in range(count // 5):
        units = number * 7 % 50 + 1 if number else first
        sales = units * price
        fee = 1.0 if number == 8 else sales * _FEE
        bonus = sales * _FEE if units > 40 else 0.0
        balance += (net := sales - fee - bonus)
        rows.append([units, sales, fee, bonus, net, balance])
    return rows


def _model(count: int) -> Path:
    """Each formula is spelled out, as most programs write them."""
    path = Path(f"Ledger {count}.xlsx")
    if path.exists():
        return path
    rows = _rows(count, _PRICE)
    with xlsxwriter.Workbook(path) as book:
        inputs, ledger = book.add_worksheet("Inputs"), book.add_worksheet("Ledger")
        for number, row in enumerate([("Price", _PRICE), ("Fee rate", _FEE), ("Bonus threshold", 40)]):
            inputs.write_row(number, 0, row)
        inputs.write("A4", "Closing balance")
        inputs.write_formula("B4", f"=Ledger!F{len(rows) + 1}", None, rows[-1][-1])
        ledger.write_row(0, 0, ["Units", "Sales", "Fee", "Bonus", "Net", "Balance"])
        for r, (units, *values) in enumerate(rows, 2):
            formulas = [
                f"=A{r}*Inputs!$B$1",
                f"=B{r}*Inputs!$B$2",
                f"=IF(A{r}>Inputs!$B$3,B{r}*Inputs!$B$2,0)",
            ]
            formulas += [f"=B{r}-C{r}-D{r}", f"=F{r - 1}+E{r}" if r > 2 else "=E2"]
            ledger.write_number(r - 1, 0, units)
            for column, (formula, value) in enumerate(zip(formulas, values, strict=True), 1):
                if (r, column) == (10, 2):
                    ledger.write_number(r - 1, column, value)
                else:
                    ledger.write_formula(r - 1, column, formula, None, value)
    return path
