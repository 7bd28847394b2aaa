"""Preview, consent, staleness, unticking, Undo and Redo."""

import pytest

from geda.answers.edits import OperationEdit
from geda.answers.steps import Formula, Write
from geda.edits.guard import marks_of, spared
from geda.edits.host import Interrupted
from geda.errors import GedaError
from geda.sheets import UNCALCULATED
from tests.analysis.asking import ask, book
from tests.edits.sites import Site, answer_to, contents, formula, look, op, read, shop
from tests.files.books import make, parts

TITLE = op("write_cells", range="Report!D1", values=[["Title"]])
RAISE = op("write_cells", range="Sales!E2", values=[[40]])


def test_a_preview_shows_before_and_after_and_needs_consent_to_overwrite(site):
    original, preview = contents(site.book), site.preview(RAISE)
    (change,) = preview.changes
    assert (change.before.cells, change.after.cells) == ([["2024-03-05", "4"]], [["2024-03-05", "40"]])
    with pytest.raises(GedaError, match="replace what is in 1 cell"):
        site.desk.apply(preview.id)
    assert (contents(site.book), site.desk.state(preview.id)) == (original, "waiting")
    site.desk.apply(preview.id, overwrite=True)
    assert (read(site.book, "Report!B1"), site.desk.state(preview.id)) == (222, "applied")
    with pytest.raises(GedaError, match="already made"):
        site.desk.apply(preview.id, overwrite=True)
    site.undo()
    assert (contents(site.book), site.desk.state(preview.id)) == (original, "undone")
    site.desk.redo(site.id)
    assert (read(site.book, "Report!B1"), site.desk.state(preview.id)) == (222, "applied")


def test_a_stale_preview_is_refused_or_worked_out_anew(site):
    copy = op("copy_cells", range="Report!B1", to="Items!F1", what="values")
    preview = site.desk.preview(
        answer_to([site.book], copy).edits, lambda: answer_to([site.book], copy).edits
    )
    site.do(RAISE)  # on a third sheet, which the copied formula reads
    assert site.desk.state(preview.id) == "stale"
    with pytest.raises(GedaError, match="has changed"):
        site.desk.apply(preview.id)
    site.desk.apply(site.desk.again(preview.id).id)
    assert read(site.book, "Items!F1") == 222


def test_an_answer_goes_stale_before_its_preview(file):
    edits = ask([file.book], "Add a column Extra = Amount * 2").edits
    file.do(RAISE)
    with pytest.raises(GedaError, match="Sales has changed"):
        file.desk.preview(edits)


def test_unticking_a_change_takes_along_those_that_rest_on_it(file):
    pivot = op("add_pivot_table", table="Sales", rows=["Item"], values=[{"column": "Amount"}])
    preview = file.preview(
        pivot, TITLE, op("add_chart", table="Pivot"), op("freeze_panes", sheet="Sales", rows=1)
    )
    assert [change.needs for change in preview.changes] == [[], [], [0], []]
    file.desk.apply(preview.id, skip=[0])
    now = contents(file.book)
    assert (now["sheets"], now["Sales"]["frozen"], read(file.book, "Report!D1")) == (
        ["Sales", "Items", "Report"],
        (1, 0),
        "Title",
    )


def test_undo_and_redo_outlive_a_restart_and_belong_to_their_workbook(tmp_path, home):
    one, other = (Site.of_file(shop(tmp_path / name), home) for name in ("One.xlsx", "Other.xlsx"))
    first, second = one.do(TITLE), one.do(RAISE)
    other.do(TITLE)
    one = Site.of_file(tmp_path / "One.xlsx", home)
    with pytest.raises(GedaError, match="undo the others first"):
        one.desk.undo(one.id, first.id)
    one.undo()
    assert [one.desk.state(own.id) for own in (first, second)] == ["applied", "undone"]
    assert (read(one.book, "Sales!E2"), read(other.book, "Report!D1")) == (4, "Title")
    one.undo()
    assert one.id not in one.host.copies()
    with pytest.raises(GedaError, match="no edit to undo in One"):
        one.undo()
    one = Site.of_file(tmp_path / "One.xlsx", home)
    one.desk.redo(one.id)
    assert (read(one.book, "Report!D1"), read(one.book, "Sales!E2")) == ("Title", 4)
    one.do(op("freeze_panes", sheet="Sales", rows=1))
    with pytest.raises(GedaError, match="no edit to redo"):
        one.desk.redo(one.id)


def test_undo_spares_a_copy_that_the_user_has_worked_on(file):
    file.do(op("freeze_panes", sheet="Sales", rows=1))
    mine = make(file.copy, [["Mine"]]).read_bytes()
    with pytest.raises(GedaError, match="replaced or changed"):
        file.undo()
    assert (file.copy.read_bytes(), file.desk.history.next_to("undo", file.id)) == (mine, None)


def test_undo_keeps_what_was_typed_since_and_refuses_cells_that_moved():
    steps = [Write.of("S", {(0, 1): 1, (1, 1): 2, (2, 1): 3})]
    marks = marks_of(book(S=[["a", 1], ["b", 2], ["c", 3]]), steps)
    assert spared(book(S=[["a", 1], ["b", 9], ["c", 3]]), steps, marks) == [Write.of("S", {(1, 1): 9})]
    with pytest.raises(GedaError, match="S!B1 has been changed, moved or sorted"):
        spared(book(S=[["new", ""], ["a", 1], ["b", 2], ["c", 3]]), steps, marks)


def test_a_job_on_two_workbooks_is_taken_back_when_the_second_fails(tmp_path, home, monkeypatch):
    shop(tmp_path / "A.xlsx")
    shop(tmp_path / "B.xlsx")
    site = Site.of_file(tmp_path, home)
    calls = [op("write_cells", range=f"[{name}.xlsx]Report!D1", values=[[1]]) for name in "AB"]
    preview, carry_out = (
        site.desk.preview(answer_to(site.host.workbooks(), *calls).edits),
        site.host.carry_out,
    )

    def failing(key, steps, keep):
        if site.host.copies():
            raise GedaError("The disk is full.")
        return carry_out(key, steps, keep)

    monkeypatch.setattr(site.host, "carry_out", failing)
    with pytest.raises(GedaError, match="disk is full"):
        site.desk.apply(preview.id)
    assert (site.host.copies(), site.desk.state(preview.id)) == ({}, "waiting")


def test_a_job_whose_reply_was_lost_can_be_undone(file, monkeypatch):
    carry_out = file.host.carry_out

    def losing_contact(*arguments):
        carry_out(*arguments)
        raise Interrupted("Contact was lost.")

    monkeypatch.setattr(file.host, "carry_out", losing_contact)
    with pytest.raises(Interrupted):
        file.do(TITLE)
    file.undo()
    assert read(file.book, "Report!D1") == ""


@pytest.mark.parametrize(
    "reaching",
    [
        '=WEBSERVICE("http://localhost/")',
        '=IMAGE("http://localhost/"&A1)',
        '=HYPERLINK("http://localhost/"&A1)',
        "=[1]Other!A1",
    ],
)
def test_a_formula_that_reaches_outside_is_flagged_and_not_calculated(file, reaching):
    preview = file.preview(op("write_formula", range="Report!D1", formula=reaching))
    assert "reaches outside the workbook" in preview.changes[0].warnings[0]
    assert read(file.desk.drafted(preview.id)[0], "Report!D1") == UNCALCULATED


def test_a_preview_warns_of_formulas_that_will_break(file):
    (change,) = file.preview(op("delete_rows", range="Sales!3:3")).changes
    assert change.warnings == ["1 formula will show an error: Report!B3 (#REF!)."]


def more(workbook, page):
    page.merge_range("D1:E1", "Merged")
    page.write_array_formula("G1:G2", "=B2:B3*2", None, 6)
    workbook.add_worksheet("Locked").protect()


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (op("write_cells", range="Data!E1", values=[[1]]), "D1:E1 is merged"),
        (op("write_cells", range="Data!G2", values=[[1]]), "filled by the formula in G1"),
        (op("insert_rows", sheet="Data", before=[2]), "one array formula"),
        (op("format_cells", range="Locked!A1", bold=True), "Locked is protected"),
        (op("change_sheet", sheet="Data", name="locked"), "already has a sheet"),
        (op("new_sheet", name="a/b"), "cannot be called"),
        (op("write_formula", range="Data!C1", formula="=SUM(1,"), "not a valid formula"),
        (op("write_formula", range="Data!C1", formula="=Gone!A1"), "does not have"),
        (op("write_cells", range="Data!A1:Z999999", values=[[1]]), "may write 2,000,000 cells"),
        (op("add_link", cell="Data!C1", to="ftp://localhost/a"), "start it with https"),
        (op("define_name", name="A1", refers_to="Data!B2"), "cannot be a name"),
        (op("sort_rows", table="Data!A1:B3", by=["Price"]), "has no column 'Price'; it has Item and Units"),
        (op("replace_text", range="Data", find="(", to="", match="regex"), "no regular expression"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, home, call, reason):
    answer = answer_to([Site.of_file(make(tmp_path / "a.xlsx", more=more), home).book], call)
    assert reason in answer.text and not answer.edits


def test_a_file_keeps_the_parts_that_a_job_does_not_touch(file, tmp_path):
    file.do(op("write_cells", range="Items!F1", values=[["Note"]]))
    before, after = parts(tmp_path / "Shop.xlsx"), parts(file.copy)
    assert list(before) == list(after)
    assert [name for name in after if after[name] != before[name]] == ["xl/worksheets/sheet2.xml"]


def test_a_spill_is_stored_with_its_prefix_its_range_and_its_results(file):
    step = Write.of("Report", {(0, 3): Formula("=SORT(UNIQUE(Sales!D2:D7))")})
    file.host.apply([OperationEdit(workbook="Shop.xlsx", sheet="Report", steps=[step])])
    stored = parts(file.copy)["xl/worksheets/sheet3.xml"].decode()
    assert (
        '<f t="array" ref="D1:D3">_xlfn._xlws.SORT(_xlfn.UNIQUE(Sales!D2:D7))</f>' in stored
        and 'cm="1"' in stored
    )
    assert read(file.book, "Report!D1:D3") == ["Ink", "Pad", "Pen"]
    file.do(op("replace_text", range="Sales[Item]", find="Pad", to="Pen"))
    assert (read(file.book, "Report!D1:D3"), formula(file.book, "Report!D2")) == (["Ink", "Pen", ""], None)


def test_a_new_column_joins_the_filter_and_the_totals_row(file):
    file.do(op("add_total_row", table="Sales", columns=["Amount"]), op("filter_rows", table="Sales"))
    file.host.apply(ask([file.book], "Add a column Twice = Amount * 2").edits)
    assert (formula(file.book, "Sales!H8"), read(file.book, "Sales!H8")) == ("=SUM(H2:H7)", 264)
    assert [own.range for own in file.host.features(file.id, "Sales").filters] == ["A1:H7"]


def test_a_chart_of_a_pivot_table_is_tied_to_it_and_follows_its_changes(file):
    pivot = op("add_pivot_table", table="Sales", rows=["Item"], values=[{"column": "Amount"}])
    file.do(pivot, op("add_chart", table="Pivot"))
    for rows, last in ((None, 4), (["Rep"], 5)):
        if rows:
            file.do(op("change_pivot_table", rows=rows))
        stored = parts(file.copy)["xl/charts/chart2.xml"].decode()
        assert "Pivot!PivotTable1</c:name>" in stored and f"Pivot!$B$2:$B${last + 1}<" in stored
        assert file.host.features(file.id, "Pivot").charts[0].series[0].values == f"Pivot!$B$2:$B${last}"


@pytest.mark.parametrize(
    ("typed", "code"),
    [("=[Price]*[Units]", "$0.00"), ("=[Day]+30", "yyyy-mm-dd"), ("=A3-A2", None), ("=F2/F3", None)],
)
def test_a_formula_takes_on_the_format_that_excel_would_give_it(file, typed, code):
    file.do(
        op("format_numbers", range="Sales[Price]", code="$0.00"),
        op("write_formula", range="Sales!H2", formula=typed),
    )
    assert getattr(look(file.book, "Sales!H2"), "number_format", None) == code
