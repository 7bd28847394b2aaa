"""Orders in plain words, with no model. The sentences are model-labelled."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geda.assistant import Context
from geda.edits.draft import drafted
from geda.edits.host import features_of
from geda.rules import orders
from geda_functions import Unanswerable
from tests.analysis.asking import _shared, ask, book

FLEET = book(
    Repairs=[
        ["Job No", "Opened", "Driver", "Depot", "Status", "Cost", "Budget", "Share", "Insured", "Email"],
        *(
            [f"J-{n}", date(2024, 1 + n, 3 + n), who, depot, state, cost, 300, cost / 1e3, insured, "a@b.c"]
            for n, (who, depot, state, cost, insured) in enumerate([
                ("Ada Ng", "Leeds", "Open", 120, "Yes"), (" Ola Berg", "York", "On hold", 480, "No"),
                ("Lea Roux", "Leeds", "Closed", -15, "Yes"), ("Sam Hill", "New York", None, 610, "No"),
                ("Ada Ng", "Hull", "Cancelled", 0, "Yes"), ("Tom Amos", "York", "Open", 75, "Yes"),
                ("Eva Kranz", "Hull", "Closed", 300, "No"), ("Raj Patel", "Leeds", "Closed", 55, "Yes"),
            ])
        ),
    ],
    Depots=[["Depot", "Manager"], ["Leeds", "Ines"], ["York", "Jon"], ["Hull", "Mia"], ["New York", "Piet"]],
)  # fmt: skip


def read(prompt):
    return orders.read(prompt, _shared().surroundings(Context(workbooks=[FLEET])), None)


def brief(value):
    if isinstance(value, dict):
        marks = "or " * value.get("or_previous", 0) + "not " * value.get("negate", 0)
        return marks + " ".join(
            brief(own) for key, own in value.items() if key not in ("negate", "or_previous") and own != []
        )
    return (
        ",".join(map(brief, value))
        if isinstance(value, list)
        else f"{value:g}"
        if type(value) is float
        else str(value)
    )


def spelled(proposal):
    calls = (
        " | ".join([call.function, *map(brief, call.arguments.values())]) for call in proposal.plan.calls
    )
    return " ; ".join(calls).replace(" | Repairs |", " |").replace("Repairs", "")


PROVEN = """
sort by cost, highest first => sort_rows | Cost | True
Please order the jobs from oldest to newest => sort_rows | Opened
Arrange the rows by Depot A to Z, then by Cost largest to smallest => sort_rows | Depot,Cost | False,True
Reorder the sheet so the most expensive Cost is at the top => sort_rows | Cost | True
I want this sorted by Driver in reverse alphabetical order => sort_rows | Driver | True
sort by depot, then by budget largest to smallest => sort_rows | Depot,Budget | False,True
Status has gaps, fill them with Unknown => fill_blanks | [Status] | Unknown
Filter to Leeds and Hull => filter_rows | Depot = Leeds,Hull
Only show rows where Cost is at least 300 => filter_rows | Cost >= 300
Filter out the cancelled jobs => filter_rows | not Status = Cancelled
Hide every row that isn't York with a filter => filter_rows | Depot = York
Filter the sheet to jobs opened after 1 April 2024 => filter_rows | Opened > 2024-04-01
Turn on filters on Repairs => filter_rows
Delete rows where Status is blank => delete_rows | Status blank
Get rid of the cancelled and closed entries => delete_rows | Status = Cancelled,Closed
Remove jobs with a negative Cost => delete_rows | Cost < 0
Delete all rows where Cost exceeds Budget => delete_rows | Cost > [Budget]
Delete every row except Leeds => delete_rows | not Depot = Leeds
Remove the uninsured jobs => delete_rows | not Insured = Yes
Delete rows with Depot York or Cost under 50 => delete_rows | Depot = York,or Cost < 50
Keep only the open jobs and delete the rest => delete_rows | not Status = Open
Erase any row that has no Status => delete_rows | Status blank
delete rows 3 to 5 => delete_rows | !3:5
Remove duplicates by Driver, keeping the last => remove_duplicates | Driver | last
Delete rows with a repeated Depot from Repairs => remove_duplicates | Depot
Add a total row for Cost and Budget => add_total_row | Cost,Budget
Put the average of Cost at the bottom => add_total_row | Cost | average
Format Cost as euros with no decimals => format_numbers | [Cost] | 0 | currency | €
Show Share as a percentage => format_numbers | [Share] | percent
Display Opened as dd/mm/yyyy => format_numbers | [Opened] | dd/mm/yyyy
Give Budget thousands separators => format_numbers | [Budget] | number | 0
Bold the headers => format_cells | [#Headers] | True
Make the header row white text on a navy background => format_cells | [#Headers] | white | navy
Centre the Status column => format_cells | [Status] | center
Fill A2:B3 light blue => format_cells | !A2:B3 | light blue
Highlight Cost above 400 in red => highlight_cells | [Cost] | Cost > 400 | red
Colour the rows green where Status is Closed => highlight_cells | [#Data] | Status = Closed | green
Highlight duplicate Driver values => highlight_cells | [Driver] | duplicates
Shade the top 3 Cost values yellow => highlight_cells | [Cost] | highest | 3 | yellow
Turn Cost cells orange if between 100 and 200 => highlight_cells | [Cost] | Cost between 100,200 | orange
Add data bars to Cost => add_color_scale | [Cost] | bar
Put borders on the Repairs table => add_borders | [#All]
Freeze the top row and the first two columns => freeze_panes | 1 | 2
Stop the headings from scrolling away => freeze_panes | 1
Autofit all columns => resize_cells | [#All]
Trim the Driver names => clean_text | [Driver] | trim
Put Depot in capitals => clean_text | [Depot] | upper
Replace York with Selby in Depot => replace_text | [Depot] | York | Selby | cell
In the Status column, change "On hold" to "Paused" => replace_text | [Status] | On hold | Paused | cell
Fill the blank Status cells with Unknown => fill_blanks | [Status] | Unknown
If Status is missing, put "n/a" => fill_blanks | [Status] | n/a
Split Driver into First Name and Last Name => split_column | [Driver] |   | First Name,Last Name
Split Job No at the hyphen => split_column | [Job No] | -
Join Depot and Status into Key, separated by a dash => join_columns | Depot,Status | Key | -
Add a column with the email domain => extract_text | [Email] | after | @ | Domain
Rename Cost to Repair cost => rename_column | Cost | Repair cost
Change the Budget heading to Limit => rename_column | Budget | Limit
Rename the Depots sheet to Sites => change_sheet | Depots | Sites
I don't need the Email column, delete it => delete_columns | Email
Drop columns G and H => delete_columns | G:G,H:H
Hide the Budget column => hide_rows_or_columns | [Budget]
Delete the Depots tab => delete_sheet | Depots
Insert a blank column before Cost => insert_columns | F
Insert 2 rows above row 4 => insert_rows | 4 | 2
Move Status after Cost => move_rows_or_columns | [Status] | G
Copy A1:B3 to L1 => copy_cells | !A1:B3 | !L1
Copy the Leeds rows to a new sheet => copy_rows | Copy!A1 | Depot = Leeds
Bring in the Manager from Depots => add_lookup_column | Depot | Depots | Depot | Manager
Add a drop-down to Status with Open, Closed and Parked => add_validation | [Status] | Open,Closed,Parked
Create a pivot table of average Cost by Depot => add_pivot_table | Depot | Cost average | Pivot!A1
Insert a column chart of Cost by Job No => add_chart | Job No | Cost | column
Set the Cost of J-2 to 40 => update_rows | Cost | 40 | Job No = J-2
Put =F2*2 in K2 => write_formula | !K2 | =F2*2
Format Repairs as a table => make_table
del row 4 => delete_rows | !4:4
Remove the last 2 rows => delete_rows | !8:9
Sort from the smallest Cost to the largest => sort_rows | Cost
Uppercase the email addresses => clean_text | [Email] | upper
Cost in £ w/ 2dp => format_numbers | [Cost] | 2 | currency | £
Show Share with 1 decimal => format_numbers | [Share] | 1
rename Cost > Spent => rename_column | Cost | Spent
Move row 6 above row 3 => move_rows_or_columns | !6:6 | 3
Put Status before Depot => move_rows_or_columns | [Status] | D
Make Depots the first tab => change_sheet | Depots | 1
On Depots, uppercase Depot => clean_text | Depots[Depot] | upper
Restrict Status to a pick list of Open, Closed and Parked => add_validation | [Status] | Open,Closed,Parked
If Cost is over 400, set Status to Review => update_rows | Status | Review | Cost > 400
Write "chase" in Status for the York rows => update_rows | Status | chase | Depot = York
Mark the Hull jobs as Open => update_rows | Status | Open | Depot = Hull
Clear the cells that say On hold => update_rows | Status |  | Status = On hold
Put Cost up 5% => adjust_numbers | Cost | 1.05
Take 10 off every Budget in Leeds => adjust_numbers | Budget | -10 | Depot = Leeds
Round Share to 1 decimal => adjust_numbers | Share | 1
Insert a scatter chart with Cost on the x axis and Share on the y axis => add_chart | Cost | Share | scatter
Cost by Depot in a pivot on a new sheet called My P => add_pivot_table | Depot | Cost sum | 'My P'!A1
This goes to an outside garage. Delete the Budget column => delete_columns | Budget
The drivers were typed in a hurry, so trim them => clean_text | [Driver] | trim
Hide the Email column, I'm about to present => hide_rows_or_columns | [Email]
Filter out the York jobs so I can see everything else => filter_rows | not Depot = York
Join Depot and Status in a Key column, by a comma and a space => join_columns | Depot,Status | Key | ,
Insert an empty column called Notes straight after Depot => insert_columns | E | Notes
Any job with Status Cancelled should be deleted => delete_rows | Status = Cancelled
Make Ada Ng the Driver of all the Hull jobs => update_rows | Driver | Ada Ng | Depot = Hull
Give Insured a Yes/No drop-down => add_validation | [Insured] | Yes,No
Sort by Cost and freeze the header row => sort_rows | Cost ; freeze_panes | 1
"""


@pytest.mark.parametrize(("prompt", "plan"), [line.split(" =>") for line in PROVEN.strip().splitlines()])
def test_an_order_is_read_and_runs(prompt, plan):
    (proposal,) = read(prompt)
    assert (proposal.proven, spelled(proposal).strip(" |")) == (True, plan.strip(" |"))
    assert ask(FLEET, prompt).edits


@pytest.mark.parametrize(
    "prompt",
    [
        "Delete the old jobs in Leeds",
        "Delete rows where Depot is Paris",
        "Don't delete the cancelled jobs",
        "Delete the cancelled jobs unless they are insured",
        "Sort by Cost and email it to Jon",
        "Sort by Cost but leave the first row alone",
        "Keep only the Leeds rows",
        "Delete the Leeds rows with a budget",
        "Highlight Cost above twice the Budget",
        "Replace the blanks in Cost with the average",
        "Remove the spaces from Driver",
        "Delete rows where Depot is York and Cost over 50 or Status is Open",
        "Show Cost in euros",
        "Which rows should I delete?",
        "Total Cost by Depot",
        "Plot Cost by Depot as a bar chart",
        "How do I freeze the header row?",
        "Set the Cost of Ada Ng to 5",
        "Put Cost up 10%. The Leeds jobs stay as they are.",
        "Add 5% to Share",
        "I read from the dearest down. Sort by Cost",
        "Roux types it her own way. Uppercase Driver",
        "Some costs are negative. Delete them.",
        "York is done already. Set Status to Open where Cost is over 50",
        "We only need the northern depots today. Delete the cancelled jobs",
        "For the Paris office, delete the cancelled jobs",
        "Delete the cancelled jobs, as long as they were billed",
        "Don't touch anything yet. Delete the Budget column",
        "Bold the headers. I mean those on Depots",
        "Add a drop-down to Status with Open and Closed as people keep making up their own",
    ],
)
def test_what_is_half_understood_does_not_run(prompt):
    try:
        assert not any(proposal.proven for proposal in read(prompt))
    except Unanswerable as refusal:
        assert "numbers" in str(refusal)


def test_an_offer_says_what_it_leaves_out_and_a_click_runs_it():
    offer = ask(FLEET, "Sort by Cost discreetly")
    assert (offer.status, offer.options[0]) == (
        "clarify",
        "Sort Repairs!A1:J9 by Cost, leaving out 'discreetly'",
    )
    assert (
        ask(FLEET, "Sort by Cost discreetly", offer.options[0]).edits[0].description
        == "Sorts Repairs!A1:J9 by Cost."
    )


def test_a_remark_that_may_matter_is_named_in_the_offer():
    offer = ask(FLEET, "We have sold Hull, so delete those rows")
    assert (
        offer.options[0] == "Delete 2 rows where Depot is Hull from Repairs, leaving out 'We have sold Hull'"
    )


def test_numbers_are_adjusted_as_on_paper_and_other_cells_are_left():
    shop = book(Items=[["Item", "Price"], ["Pen", 1.005], ["Ink", -2.5], ["Pad", "ask"], ["Box", 0.1]])

    def prices(prompt):
        (after,) = drafted([shop], ask(shop, prompt).edits).workbooks
        return [row[1] for row in after.sheets[0].rows][1:]

    assert prices("Round Price to 2 decimals") == [1.01, -2.5, "ask", 0.1]
    assert prices("Round Price to whole numbers") == [1, -3, "ask", 0]
    assert prices("Add 0.2 to every Price") == [1.205, -2.3, "ask", 0.3]
    assert "Left 1 cell with no number alone" in ask(shop, "Double the prices").notes[0]


@pytest.mark.parametrize(
    "prompt",
    [
        "add col Spare = Budget - Cost",
        "Spare column: Budget minus Cost",
        "I'd like a Spare column, which is Budget minus Cost",
    ],
)
def test_a_named_column_is_added_and_not_summed(prompt):
    (edit,) = ask(FLEET, prompt).edits
    assert (edit.header, edit.values[0]) == ("Spare", 180)


@pytest.mark.parametrize(
    ("formula", "first"),
    [
        ("Budget less Cost, all divided by Budget", 0.6),
        ("40% of Cost plus 60% of Budget", 228),
        ("Budget divided by Cost, rounded to 0 decimal places", 3),
    ],
)
def test_a_calculation_in_words_is_kept_whole(formula, first):
    (edit,) = ask(FLEET, f"Add a Score column: {formula}").edits
    assert edit.values[0] == pytest.approx(first)


@pytest.mark.parametrize("prompt", ["Make Price the first column", "Move Item to the end"])
def test_a_title_stays_where_it_is_when_columns_move(prompt):
    shop = book(Items=[["Spring list"], [], ["Item", "Price"], ["Pen", 4], ["Ink", 10]])
    (after,) = drafted([shop], ask(shop, prompt).edits).workbooks
    assert [after.sheets[0].cell(row, 0) for row in (0, 2, 3)] == ["Spring list", "Price", 4]


def test_a_key_that_is_also_the_name_of_the_sheet_is_a_key():
    desk = book(Tickets=[["Ticket", "Note"], ["T1", "a"], ["T1", "b"], ["T2", "c"]])
    assert ask(desk, "Remove duplicates based on Ticket").edits


@pytest.mark.parametrize(
    ("prompt", "values"),
    [
        ("new column Early = Jan + Feb", [3, 30]),
        ("Insert a column showing Mar minus Jan for each shop", [3, 30]),
        ("Add a total column", [7, 70]),
        ("Add a column totalling Feb to Mar", [6, 60]),
    ],
)
def test_a_column_from_months_across(prompt, values):
    shops = book(Shops=[["Shop", "Jan", "Feb", "Mar"], ["Hull", 1, 2, 4], ["York", 10, 20, 40]])
    assert ask(shops, prompt).edits[0].values == values


def test_figures_across_take_no_currency_from_a_price_beside_them():
    rows = [["Item", "Price", "Jan", "Feb", "Mar"], ["Pen", "£4.00", 1, 2, 4], ["Ink", "£9.00", 10, 20, 40]]
    answer = ask(book(**{"Copies sold": rows}), "total copies in Feb")
    assert answer.value == 22 and "£" not in answer.text


def test_all_but_some_rows_are_the_others():
    assert ask(FLEET, "how many jobs in all depots but Leeds").value == 5
    assert "J-2" not in str(ask(FLEET, "show everything but Closed").table.rows)
    assert ask(FLEET, "total Cost but Leeds").status == "clarify"


def test_after_a_question_sorting_is_about_its_answer():
    assert ask(FLEET, "total Cost by Depot", "sort by Cost descending").edits == []
    assert ask(FLEET, "total Cost by Depot", "sort the sheet by Cost descending").edits


def test_a_chart_of_totals_rests_on_a_table_of_formulas():
    (after,) = drafted([FLEET], ask(FLEET, "Insert a pie chart of total Cost by Depot").edits).workbooks
    chart = after.sheets[-1]
    assert [list(row) for row in chart.rows] == [
        ["Depot", "Cost"],
        ["Hull", 300],
        ["Leeds", 160],
        ["New York", 610],
        ["York", 555],
    ]
    assert chart.output and chart.formulas[1, 1].startswith("=SUMIFS(")
    assert features_of(after, "Chart").charts[0].series[0].values == "Chart!$B$2:$B$5"


def test_a_margin_is_offered_and_not_assumed():
    shop = book(Items=[["Item", "Price", "Cost per unit"], ["Pen", 4, 3], ["Ink", 10, 5]])
    offer = ask(shop, "Add a margin column")
    assert offer.status == "clarify"
    assert ask(shop, "Add a margin column", offer.options[0]).edits[0].values == [0.25, 0.5]


WORDS = sorted(
    {word for line in PROVEN.splitlines() for word in line.partition(" =>")[0].split()}
    | {'"', "(", "[", "\\", "é", "!"}
)


@settings(max_examples=150)
@given(
    st.sampled_from(PROVEN.strip().splitlines()),
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from(WORDS)), max_size=3),
)
def test_no_sentence_breaks_a_reader(line, changes):
    said = line.partition(" =>")[0].split()
    for at, word in changes:
        said[at % len(said)] = word
    try:
        assert all(proposal.words and proposal.plan.steps for proposal in read(" ".join(said)))
    except Unanswerable as refusal:
        assert str(refusal).endswith(".")
