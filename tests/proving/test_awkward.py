"""Plans on workbooks full of what trips formulas up. A formula may be withheld, but never wrong."""

import random
from datetime import date, timedelta

from geda.assistant import Assistant, Context
from geda.settings import load_settings
from geda.sheets import CellError
from tests.analysis.asking import ask, book
from tests.proving.spreadsheet import Spreadsheet

LABELS = ["A*", "AB", "A?", 'Say "hi"', "O'Neil", "<5", "0012", "12", "~x", "TRUE", "Zürich", ""]
STATS = ["sum", "mean", "median", "min", "max", "count", "distinct", "std", "range", "percentile"]


def jobs(seed, subtotals):
    chance = random.Random(seed)
    rows = [["Job", "Grade", "Site", "Part ID", "Due", "Hours", "Cost"]]
    for n in range(48):
        hours = chance.choice([0, 1.5, 2, 4, 7, 9, ""])
        site = chance.choice(["North", "South", "East", "north "])
        due = date(2023, 1, 1) + timedelta(days=chance.randrange(700))
        rows.append(
            [f"J{n}", LABELS[n % 12], site, f"P{chance.randrange(5)}", due, hours, 1000 * n + chance.random()]
        )
        if subtotals and n % 16 == 15:
            rows.append(
                ["Subtotal", "", "", "", "", *(sum(row[at] or 0 for row in rows[-16:]) for at in (5, 6))]
            )
    parts = [
        ["Part ID", "Maker", "Weight"],
        ["P0", "Ace", 2],
        ["P1", "Bolt", ""],
        ["P2", "Ace", 5],
        ["P3", "", 8],
    ]
    return book("It's.xlsx", **{"Jobs": rows, "Bob's parts": parts})


CONDITIONS = [
    *({"column": "Grade", "values": [label]} for label in LABELS[:-1]),
    {"column": "Grade", "values": ["AB", "A*", "O'Neil"]},
    {"column": "Grade", "op": "contains", "values": ["*"]},
    {"column": "Grade", "op": "starts", "values": ["a"]},
    {"column": "Grade", "op": "blank"},
    {"column": "Site", "values": ["North"]},
    {"column": "Site", "values": ["North", "East"]},
    {"column": "Hours", "op": ">", "values": [1.5]},
    {"column": "Hours", "values": [0]},
    {"column": "Hours", "op": "between", "values": [0, 4]},
    {"column": "Hours", "op": "blank"},
    {"column": "[Cost] / [Hours]", "op": "<", "values": [5000]},
    {"column": "Due", "op": "during", "values": ["2023"]},
    {"column": "Due", "op": "during", "values": ["2023-Q2", "2024-03"]},
    {"column": "Due", "op": "during", "values": ["Monday"]},
    {"column": "Due", "op": ">", "values": ["2023-06"]},
    {"column": "Maker", "values": ["Ace"]},
    {"column": "Maker", "values": ["Ace", "Bolt"]},
    {"column": "Weight", "op": "<", "values": [6]},
]
EXPRESSIONS = [
    "[Cost] / [Hours]", "[Hours] * [Weight]", "Maker", "Weight", "[Due] + 30", "[Cost] / TOTAL([Cost])",
    'IF([Hours] < 2, "Short", "Long")', 'IF([Cost] / [Hours] > 5000, [Hours], 0)', "RUNNING([Hours])",
    'IF(OR([Grade] = "A*", NOT([Maker] = "Ace")), 1, 0)', 'IF(ISBLANK([Hours]), "?", [Job] & [Maker])',
    'IF(CONTAINS([Grade], "*"), 1, 0)', "RANK([Hours])", "ROUND([Cost] / 3, 1)", "QUARTER([Due])",
]  # fmt: skip


def calls(chance):
    for condition in CONDITIONS * 3:
        where = [condition | {"negate": chance.random() < 0.3}]
        where += [chance.choice(CONDITIONS[11:]) | {"or_previous": chance.random() < 0.4}] * (
            chance.random() < 0.5
        )
        measure = {"stat": chance.choice(STATS), "of": chance.choice(["Hours", "Cost", "[Hours] * [Weight]"])}
        measure = chance.choice([measure, measure, {"stat": "count"}, {"of": "Cost", "per": "Hours"}])
        yield "aggregate", {"measures": [measure], "where": where}
        order = {"sort": chance.choice(["ascending", "descending"]), "limit": 1}
        group = {"column": chance.choice(["Site", "Part ID", "Maker", "Grade"])}
        yield chance.choice(
            [
                ("aggregate", {"measures": [{"of": "Cost", "where": where, "show_as": "share"}]}),
                ("aggregate", {"measures": [{"of": "Cost"}], "where": where, "groups": [group], **order}),
                ("look_up", {"columns": ["Job", "Cost"], "where": where, "sort_by": "Cost", **order}),
            ]
        )
    for expression in EXPRESSIONS:
        yield "add_column", {"expression": expression, "header": "New"}


def test_random_plans(tmp_path):
    assistant, spreadsheet = Assistant(load_settings(), [], learn=False), Spreadsheet(tmp_path)
    figures, columns = [], []
    for subtotals in (False, True):
        workbook = jobs(1, subtotals)
        workbook = type(workbook)(f"{subtotals}", f"{subtotals} {workbook.name}", workbook.sheets)
        for function, arguments in calls(random.Random(subtotals)):
            plan = {"steps": [{"function": function, "arguments": {"data": "Jobs", **arguments}}]}
            answer = assistant.rerun(plan, Context(workbooks=[workbook]))
            assert answer.status != "error", plan
            spreadsheet.add(arguments, answer, [workbook])
            figures += [answer.formula] * (answer.value is not None)
            columns += [edit.formulas for edit in answer.edits]

    assert spreadsheet.differences() == []
    assert sum(map(bool, figures)) > 0.7 * len(figures) > 150
    assert sum(map(bool, columns)) > 0.8 * len(columns) > 20


def test_layouts(tmp_path):
    months = [
        ["Item", "Jan", "Feb", "Mar", "Apr"],
        ["Rent", 1, 2, 4, 8],
        ["Power", 16, 32, "", 128],
        ["Fees", 3, 5, 7, 9],
    ]
    sections = [
        ["Team", "Player", "Goals"],
        ["Reds", "Ann", 1],
        ["", "Bea", 2],
        ["", "Cy", 4],
        ["Blues", "Di", 8],
        ["", "Ed", 16],
        ["", "Flo", 3],
    ]
    errors = [["Shop", "Takings"], ["Alpha", 5], ["Alpha", CellError("#N/A")], ["Beta", 7], ["Alpha", 1]]
    periods = [
        ["Year", "Month", "Visits"],
        *(
            [year, month, year % 7 + n]
            for year in (2022, 2023)
            for n, month in enumerate(["Jan", "Feb", "Mar", "Nov", "Dec"])
        ),
    ]
    spreadsheet = Spreadsheet(tmp_path)
    for number, (rows, prompt) in enumerate(
        [
            (months, "total for Power in Q1"),
            (months, "total for Rent and Fees combined from February to April"),
            (months, "average for Power"),
            (sections, "total goals for Blues"),
            (errors, "total takings for Alpha"),
            (periods, "total visits from November 2022 to February 2023"),
        ]
    ):
        workbook = book(f"{number}.xlsx", Data=rows)
        answer = ask(workbook, prompt)
        assert answer.formula, prompt
        spreadsheet.add(prompt, answer, [workbook])
    assert spreadsheet.differences() == []


def test_only_other_workbooks_are_named():
    books = [
        book(f"Rainfall {year}.xlsx", Data=[["Town", "Rain"], ["Ely", year], ["Rye", 2]])
        for year in (2022, 2023)
    ]
    answer = ask(books, "total rain", selection="Data!A1")
    assert answer.formula == "=SUM(Data!$B$2:$B$3,'[Rainfall 2023.xlsx]Data'!$B$2:$B$3)"


def test_asking_for_the_formula_leads_with_it_or_with_the_reason():
    workbook = book(Data=[["Town", "Rain"], ["Ely", 5], ["Rye", 2], ["Ely", 1]])
    text = ask(workbook, "give me the formula for total rain in Ely").text
    assert text.startswith('=SUMIFS(Data!$B$2:$B$4,Data!$A$2:$A$4,"Ely")')
    assert "more than one figure" in ask(workbook, "give me the formula for total rain by town").text
