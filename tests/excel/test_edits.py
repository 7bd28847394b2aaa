"""Jobs in live Excel when something is in the way. test_steps.py has each step when nothing is."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from geda.answers import steps as s
from geda.answers.looks import ChartLook, ChartSeries, Look
from geda.edits.host import Interrupted
from geda.errors import GedaError
from tests.excel.jobs import Jobs, differences, write
from tests.excel.workbooks import orders
from tests.live.edits import column, new_sheet

SHEET = {"sheet": "Sheet1"}


@pytest.fixture
def book(excel, tmp_path):
    return excel.open(orders(tmp_path))


@pytest.fixture
def jobs(book):
    return Jobs(book)


def test_on_a_filtered_sheet_every_row_gets_its_own(book, jobs):  # OfficeDev/office-js 224
    book.filter("A1:D5", 1, ["North"])
    before = book.contents()
    jobs.run(
        write("Sheet1", E2=1, E3=2, E4=3, E5=4),
        s.SetLook(**SHEET, range="E2:E5", look=Look(number_format="0.0", bold=True)),
        s.Reorder(**SHEET, range="A2:E5", order=[3, 2, 1, 0]),
        s.Delete(**SHEET, axis="rows", spans=[(1, 2)]),
    )
    assert book.values("B2:E3") == [["South", 10, 250, 2], ["North", 4, 100, 1]]
    assert (book.number_format("E2"), book.look("E2:E3")["bold"]) == ("0.0", True)
    assert [hidden for _, hidden in book.state()["sizes"]["rows"][:4]] == [False, True, False, False]
    jobs.undo()
    assert differences(before, book.contents()) == []


def test_cells_that_do_not_take_what_was_written_are_put_back(book, jobs):
    before = book.values()
    book.switch(misplaces_once=True)
    with pytest.raises(GedaError, match="D3 did not take what was written"):
        jobs.run(write("Sheet1", D2=1, D3=2))
    assert book.values() == before


def test_a_refusal_at_any_point_leaves_the_workbook_whole(book, jobs):
    book.type("F1", "=SUM(D4:D5)")
    before = book.contents()
    start = [s.Delete(**SHEET, axis="rows", spans=[(4, 4)]), write("Sheet1", A2="changed")]

    def refused(sentence, *steps):
        with pytest.raises(GedaError, match=sentence):
            jobs.run(*start, *steps)
        book.switch(is_editing=False, has_focus=True)
        assert differences(before, book.contents()) == []

    refused("Excel refused", s.AddSheet(sheet="New"), write("New", A1="=SUM("))
    book.editing()
    refused("is being edited; press Enter or Esc")
    book.switch(has_focus=False)
    refused("only in the workbook that has the focus", s.AddSheet(sheet="New"))


def test_undo_mends_references_but_not_one_that_the_user_has_retyped(book, jobs):
    book.type("F1", [["=SUM(D4:D5)", "=D5", "=SUM(C4:C5)"]])
    jobs.run(s.Delete(**SHEET, axis="rows", spans=[(4, 4)]))
    book.type("H1", "=SUM(C2:C3)")
    jobs.undo()
    assert book.formulas("F1:H1") == [["=SUM(D4:D5)", "=D5", "=SUM(C2:C3)"]]


def test_a_job_that_loses_its_connection_is_finished_and_undone_after_a_restart(book, backend):
    before, desk = book.contents(), backend.state.desk
    preview = desk.preview([new_sheet(book.id), column(book.id, [25, 25, 40, 2], "E")])
    book.switch(edits_after=1)  # holds it up: the user starts typing after its first cells
    with ThreadPoolExecutor() as pool:
        applying = pool.submit(desk.apply, preview.id)
        book.wait_for(lambda: book.status()["is_editing"])
        assert (book.value("A2", "Result"), book.value("E1", "Sheet1")) == ("Bolt", "")
        backend.restart()
        with pytest.raises(Interrupted):
            applying.result()
    book.editing(False)
    book.wait_for(lambda: book.values("E1:E3", "Sheet1") == [["Total"], [25], [25]])
    book.wait_until_connected()
    backend.state.desk.undo(book.id)
    assert differences(before, book.contents()) == []


def test_cells_past_the_size_of_one_request_are_written_and_brought_back(book, jobs):
    def texts(letter):
        return [f"{number} " + letter * 10_000 for number in range(150)]

    for letter in "éx":
        jobs.run(s.Write(**SHEET, runs=[s.Run(top=0, column=5, entries=texts(letter))]))
    jobs.undo()
    assert [text for (text,) in book.values("F1:F150")] == texts("é")


def test_an_older_excel_says_what_undo_cannot_bring_back(book, jobs):
    series = [ChartSeries(name="Units", values="Sheet1!$C$2:$C$5")]
    total = s.PivotValue(field="Units", name="All")
    jobs.run(
        s.AddChart(**SHEET, range="F2:K9", name="Units", series=series, look=ChartLook(type="line")),
        s.AddPivot(
            **SHEET,
            range="A8:B12",
            name="Sums",
            source_sheet="Sheet1",
            source="A1:D5",
            rows=["Region"],
            values=[total],
        ),
    )
    steps = [s.DeleteDrawing(**SHEET, name="Units"), s.DeletePivot(**SHEET, range="A8:B12", name="Sums")]
    book.addin("settled")
    assert jobs.host.cautions(book.id, steps) == [
        "Undo cannot bring back Units, since this Excel does not tell all that it shows.",
        "Undo brings back the figures of Sums, but not as a pivot table.",
    ]
    jobs.run(*steps)
    jobs.undo()
    assert (book.charts(), book.values("A12:B12")) == ([], [["Grand Total", 20]])
