"""Every step does in Excel what it says, and its way back restores all that the harness can see."""

import base64
from datetime import datetime
from functools import reduce
from typing import get_args

import pytest
import xlsxwriter

from geda.answers import steps as s
from geda.answers.looks import Border, ChartLook, ChartSeries, Look
from geda.sheets import Box
from tests.excel.jobs import Jobs, differences, write
from tests.harness.backend import RunningBackend
from tests.harness.excel import OFFICE_JS, Excel
from tests.needs import ROOT, lacking

SALES = {"sheet": "Sales"}
PNG = base64.b64encode((ROOT / "addin/ribbon/icons/logo-32.png").read_bytes()).decode()
UNITS = ChartSeries(name="Units", values="Sales!$B$2:$B$6", categories="Sales!$A$2:$A$6")
WORTH = ChartSeries(name="Worth", values="Sales!$D$2:$D$6", type="line", secondary=True, color="#FF0000")
SUM = s.PivotValue(field="Units", name="All units")
PIVOT = {"source_sheet": "Sales", "source": "A1:D6", "rows": ["Region"], "values": [SUM]}
STOCK = {"source_sheet": "Stock", "source": "A1:B3", "rows": ["Item"]}
STOCK["values"] = [s.PivotValue(field="Count", name="In stock")]
BOX = tuple(Border(edge=edge, color="#0000FF") for edge in ("top", "left", "inside_horizontal"))


def sales(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet, style = workbook.add_worksheet("Sales"), workbook.add_format
        sheet.write_row("A1", ["Region", "Units", "Code", "Worth"], style({"bold": True, "bottom": 2}))
        rows = [
            ("North", 4, "007"),
            ("South", 10, "=x"),
            ("North", 1, "TRUE"),
            ("West", 5, "5%"),
            ("East", 2, ""),
        ]
        for row, (region, units, code) in enumerate(rows, 1):
            sheet.write(row, 0, region, style({"bg_color": "#FFFF00", "italic": True} if row == 2 else {}))
            sheet.write(row, 1, units, style({"num_format": "0.0" if row % 2 else "0"}))
            sheet.write_string(row, 2, code, style({"num_format": "@"} if row == 1 else {}))
            sheet.write(row, 3, f"=B{row + 1}*Rate")
        sheet.merge_range("A9:B10", "Note", style({"align": "center"}))
        sheet.set_column("C:C", 20)
        sheet.set_row(5, 30)
        report = workbook.add_worksheet("It's a report")
        report.write_column("A1", ["=SUM(Sales!B2:B6)", "=Sales!B6", "=SUM(Some)", 2])
        stock = workbook.add_worksheet("Stock")
        columns = [{"header": "Item"}, {"header": "Count"}]
        stock.add_table(
            "A1:B4", {"name": "Stock", "data": [["a", 1], ["b", 2], ["c", 3]], "columns": columns}
        )
        workbook.define_name("Rate", "='It''s a report'!$A$4")
        workbook.define_name("Some", "=Sales!$B$5:$B$6")
    return path


def furnishings():
    """What the harness does not read from a file."""
    return [
        s.AddRule(**SALES, range="B2:B6", kind="formula", formula="=B2>$G$1", look=Look(fill="#FFC7CE")),
        s.AddRule(**SALES, range="D2:D6", kind="scale", colors=["#F8696B", "#FFEB84", "#63BE7B"]),
        s.Validate(**SALES, range="A2:A6", kind="list", choices=["North", "South"], message="No"),
        s.SetComment(**SALES, range="B3", text="High"),
        s.SetLink(**SALES, range="A5", address="https://example.org/west"),
        s.AddChart(sheet="Stock", range="F2:K12", name="Units", series=[UNITS], look=ChartLook(title="Old")),
        s.AddPicture(sheet="Stock", range="F14:G15", name="Logo", png=PNG),
        s.AddPivot(sheet="Stock", range="A8:B11", name="By item", **STOCK),
    ]


@pytest.fixture(scope="module")
def jobs(browser, calc_port, tmp_path_factory):
    """One workbook for all cases, since each leaves it as it was."""
    if not OFFICE_JS.exists():
        lacking("office.js is not installed")
    folder = tmp_path_factory.mktemp("steps")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GEDA_HOME", str(folder / "home"))
        patch.setenv("GEDA_OFFLINE", "1")
        excel = Excel(browser, calc_port, RunningBackend())
        book = excel.open(sales(folder / "Sales.xlsx"))
    book.upgrade()
    jobs = Jobs(book)
    jobs.run(*furnishings())
    jobs.before = None
    yield jobs
    excel.quit()


def case(*steps, **expected):
    """`expected` names parts of a sheet's state, like Sales__cells__B2__0, and what they become."""
    return pytest.param(steps, expected, id="+".join(step.step for step in steps))


CASES = [
    case(
        write(B2="text", C2=5, C3=None, F1=s.Moment(datetime(2024, 3, 1)), F2="00123", F3="=B3+1", F4=True),
        Sales__cells__C2=[5, 5, "General"],
        Sales__cells__F1=[45352, 45352, "yyyy-mm-dd"],
        Sales__cells__F2__0="00123",
        Sales__cells__F3__0=11,
    ),
    case(write("Stock", A5="Total", B5="=SUM(B2:B4)"), Stock__tables__Stock__0="A1:B4"),
    case(
        s.SetLook(
            **SALES, range="A1:B3", look=Look(bold=False, fill="", color="#00FF00", indent=1, borders=BOX)
        ),
        Sales__looks__A3__fill__pattern="None",
        Sales__looks__B2__borders__bottom__color="#0000FF",
        Sales__looks__B3__borders__bottom__style="None",
    ),
    case(
        s.SetLook(**SALES, range="B:B", look=Look(number_format="0%", fill="#EEEEEE", horizontal="center")),
        Sales__cells__B16__2="0%",
    ),
    case(
        s.ClearLook(**SALES, range="A1:C3"), Sales__looks__A1__font__bold=False, Sales__cells__B2__2="General"
    ),
    case(
        s.CopyLook(**SALES, range="F1:G6", source_sheet="Sales", source="A1:A3"),
        Sales__looks__G4__font__bold=True,
        Sales__looks__F6__fill__color="#FFFF00",
    ),
    case(write(B3=None), s.Merge(**SALES, range="A3:B3"), Sales__merged=["A3:B3", "A9:B10"]),
    case(s.Merge(**SALES, range="B10", merged=False), Sales__merged=[]),
    case(
        s.Move(**SALES, range="B5:B6", to_sheet="Sales", to="B2"),
        Sales__cells__D5__1="=B2*Rate",
    ),
    case(
        s.Reorder(**SALES, range="A2:D6", order=[1, 3, 0, 4, 2]),
        Sales__cells__B2=[10, 10, "0"],
        Sales__cells__D2__1="=B2*Rate",
        Sales__looks__A2__fill__color="#FFFF00",
        Sales__comments__B2__content="High",
    ),
    case(s.Reorder(**SALES, range="D2:D6", order=[4, 3, 2, 1, 0]), Sales__cells__D2__1="=B2*Rate"),
    case(s.Insert(**SALES, axis="rows", at=2, count=2), Sales__cells__A5__0="South"),
    case(s.Insert(sheet="Stock", axis="columns", at=4), Stock__cells__B1__0="Count"),
    case(s.Delete(**SALES, axis="rows", spans=[(2, 2), (8, 8)]), Sales__cells__A3__0="North"),
    case(s.Delete(**SALES, axis="columns", spans=[(2, 3)]), Sales__cells__B2__0=4),
    case(s.Delete(**SALES, axis="rows", spans=[(5, 5)]), Stock__charts__0__series__0__cells="Sales!B2:B5"),
    case(
        s.Delete(**SALES, axis="columns", spans=[(6, 6)]), Sales__rules__1__custom__rule__formula="=B2>#REF!"
    ),
    case(s.Delete(sheet="Stock", axis="rows", spans=[(3, 3)]), Stock__tables__Stock__0="A1:B3"),
    case(
        s.Size(**SALES, axis="columns", spans=[(0, 2)], size=30),
        s.Size(**SALES, axis="rows", spans=[(1, 2), (5, 5)], hidden=True),
        Sales__sizes__rows__5=[0, True],
    ),
    case(
        s.AddSheet(sheet="New", position=1, output=True),
        write("New", A1="=Sales!B2"),
        s.SetSheet(sheet="New", name="Newer", frozen=(1, 0)),
        Newer__tab=[1, "Visible", "", True, "1:1"],
        Newer__cells__A1__0=4,
    ),
    case(s.DeleteSheet(sheet="It's a report"), Stock__tab__0=1),
    case(
        s.SetSheet(
            **SALES, name="Sold", position=2, hidden=True, tab_color="#FF0000", gridlines=False, frozen=(1, 1)
        ),
        Sold__tab=[2, "Hidden", "#FF0000", False, "A1"],
    ),
    case(
        s.SetPage(**SALES, landscape=True, fit=(1, 0), area="A1:D6", title_rows=(0, 0), footer="&P"),
        Sales__page__orientation="Landscape",
    ),
    case(
        s.Filter(**SALES, range="A1:D6", criteria=[s.Criterion(column=0, values=["North"])]),
        Sales__sizes__rows__2=[0, True],
    ),
    case(
        s.Filter(sheet="Stock", range="A1:B4", criteria=[s.Criterion(column=1, tests=[">1", "<3"])]),
        Stock__sizes__rows__3=[0, True],
    ),
    case(
        s.AddRule(**SALES, range="B2:B6", kind="formula", formula="=B2<2", look=Look(bold=True)),
        s.AddRule(**SALES, range="A2:A6", kind="duplicates", look=Look(color="#FF0000")),
        s.AddRule(**SALES, range="B2:B6", kind="bar", colors=["#00FF00"]),
        s.AddRule(**SALES, range="B2:B6", kind="icons"),
        Sales__rules__3__custom__rule__formula="=B2<2",
    ),
    case(s.ClearRules(**SALES, range="B3:C4"), Sales__rules__1__range="B2,B5:B6"),
    case(
        s.Validate(**SALES, range="A4:B4", kind="date", low=45352),
        s.Validate(**SALES, range="A6", kind="any"),
        Sales__validations__A4__rule={"date": {"operator": "GreaterThanOrEqualTo", "formula1": "2024-03-01"}},
    ),
    case(
        s.SetComment(**SALES, range="B3", text=None),
        s.SetComment(**SALES, range="B4", text="Low"),
        Sales__comments={"B4": {"content": "Low", "replies": []}},
    ),
    case(
        s.SetLink(**SALES, range="A5", address=None),
        s.SetLink(**SALES, range="B2", address="#Stock!A1"),
        Sales__links={"B2": {"documentReference": "Stock!A1"}},
        Sales__cells__B2__0=4,
    ),
    case(
        s.SetName(**SALES, name="Rate", formula="=3"),
        s.SetName(**SALES, name="Other", formula="=Sales!$A$1"),
        Sales__cells__D2__0=12,
    ),
    case(
        write(A7="Sum"),
        s.SetTable(**SALES, range="A1:D7", name="Sold", style="TableStyleLight9", totals=True),
        Sales__tables__Sold=["A1:D7", True, "TableStyleLight9", {"range": "A1:D6", "criteria": {}}],
        Sales__cells__A7__0="Sum",
    ),
    case(
        write("Stock", C1="More"),
        s.SetTable(sheet="Stock", range="A1:C4", name="Stock"),
        Stock__tables__Stock__0="A1:C4",
    ),
    case(
        s.AddChart(
            **SALES,
            range="F2:L15",
            name="Both",
            series=[UNITS, WORTH],
            look=ChartLook(type="column", stacking="stacked", title="=Both", y2_title="€", trend="linear"),
        ),
        Sales__charts__0__chartType="ColumnStacked",
        Sales__charts__0__series__0__values=[4, 10, 1, 5, 2],
        Sales__charts__0__series__1__chartType="Line",
        Sales__charts__0__series__1__trendlines=[{"type": "Linear"}],
        Sales__charts__0__y2__title__text="€",
    ),
    case(
        s.ChangeChart(
            sheet="Stock",
            name="Units",
            range="E1:H9",
            series=[UNITS.model_copy(update={"values": "Sales!$D$2:$D$6"})],
            look=ChartLook(type="line", title="New", x_title="Where", legend="top", labels="value", y_max=9),
        ),
        Stock__charts__0__chartType="Line",
        Stock__charts__0__y__high=9,
        Stock__charts__0__series__0__cells="Sales!D2:D6",
    ),
    case(s.AddPicture(**SALES, range="F2:H9", name="Picture 1", png=PNG), Sales__shapes__0__name="Picture 1"),
    case(s.DeleteDrawing(sheet="Stock", name="Units"), Stock__charts=[]),
    case(
        s.AddPivot(**SALES, range="F1:G6", name="Most", order="descending", **PIVOT),
        Sales__cells__F2__0="South",
        Sales__cells__G6__0=22,
    ),
    case(s.DeletePivot(sheet="Stock", range="A8:B11", name="By item"), Stock__pivots=[]),
]


def part(state, path):
    return reduce(lambda own, key: own[int(key) if isinstance(own, list) else key], path.split("__"), state)


def test_every_kind_of_step_has_a_case():
    assert {type(step) for own in CASES for step in own.values[0]} == set(get_args(get_args(s.Step)[0]))


def test_features_and_looks_are_told_as_the_steps_that_made_them(jobs):
    rule, scale, validation, _, _, chart, picture, pivot = furnishings()
    sales, stock = jobs.features(), jobs.features("Stock")
    assert (list(sales.rules), list(sales.validations)) == ([scale, rule], [validation])
    assert (sales.comments, round(sales.widths[2], -1)) == ({(2, 1): "High"}, 20)
    (found,) = stock.charts
    assert (found.range, found.look.title, found.series[0].values) == (chart.range, "Old", "Sales!B2:B6")
    assert ([own.name for own in stock.pictures], list(stock.pivots)) == ([picture.name], [pivot])
    looks = jobs.host.looks(jobs.id, "Sales", Box.parse("A1:B3"))
    assert looks[0, 0] == Look(bold=True, borders=(Border(edge="bottom", line="medium"),))
    assert (looks[2, 0], looks[2, 1]) == (Look(italic=True, fill="#FFFF00"), Look(number_format="0"))


@pytest.mark.parametrize(("steps", "expected"), CASES)
def test_a_step_is_made_and_taken_back(jobs, steps, expected):
    before, jobs.before = jobs.before or jobs.book.contents(), None
    jobs.run(*steps)
    after = {name: jobs.book.state(name) for name in {path.split("__")[0] for path in expected}}
    jobs.undo()
    jobs.before = jobs.book.contents()
    assert {path: part(after, path) for path in expected} == expected
    assert differences(before, jobs.before) == []
