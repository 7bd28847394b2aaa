import pytest

from geda.sheets import Box, Region
from tests.tables.grids import details, kinds, summed, table, tables


def test_titles_above_and_notes_below_are_kept_apart():
    found = table("""
        Quarterly stock count
        Warehouse 7, 2024

        Item(1)   | Units
        Bolts(2)  | 4
        Room (3)  | 5
        (1) As labelled on the shelf
        (2) Includes screws
        Source: stock system
    """)
    assert found.description == ["Quarterly stock count", "Warehouse 7, 2024"]
    assert (found.box.address, len(found.footnotes)) == ("A4:B6", 3)
    assert details(found, "Item", "Units") == [["Bolts", 4], ["Room (3)", 5]]


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    "preamble", ["Run by: | Ann\nRun on: | 2024-05-01", "Exported by | Ann", "Stock | | 2024-05-01"]
)
def test_an_export_s_preamble_is_no_header(preamble, gap):
    found = table(f"{preamble}\n{gap}Item | Units | Price\nBolt | 4 | 1.5\nNut | 5 | 2.5")
    assert list(found.frame) == ["Item", "Units", "Price"]
    assert found.description


def test_tables_side_by_side_of_the_same_height():
    left, right = tables("""
        Fruit | Kilos | | Driver | Trips
        Apple | 3     | | Ann    | 7
        Pear  | 4     | | Bo     | 8
    """)
    assert (left.box.address, right.box.address) == ("A1:B3", "D1:E3")


def test_spacer_rows_and_columns_do_not_cut_a_table():
    found = table("""
        Team | | Name | | Hours | | Pay

        Red  | | Ann  | | 3     | | 30

        Red  | | Bo   | | 4     | | 40
        Blue | | Cy   | | 5     | | 50
    """)
    assert details(found) == [["Red", "Ann", 3, 30], ["Red", "Bo", 4, 40], ["Blue", "Cy", 5, 50]]
    assert [each.at for each in found.columns] == [0, 2, 4, 6]
    assert found.rows.tolist() == [2, 4, 5]


def test_two_tables_under_a_wide_one():
    found = tables("""
        Shop | Open | Staff | Area | Rent
        A    | 1    | 2     | 3    | 4
        B    | 5    | 6     | 7    | 8

        Fruit | Kilos | | Driver | Trips
        Apple | 3     | | Ann    | 7
        Pear  | 4     | | Bo     | 8
    """)
    assert [each.box.address for each in found] == ["A1:E3", "A5:B7", "D5:E7"]


def test_stacked_tables_share_the_title_but_not_the_caption():
    income, costs = tables("""
        Household 2024

        Income
        Item   | Amount
        Wages  | 900
        Gifts  | 50

        Spending
        Item   | Amount
        Rent   | 400
        Food   | 210
    """)
    assert (income.name, costs.name) == ("Income", "Spending")
    assert costs.description == ["Household 2024", "Spending"]
    assert summed(costs, "Amount") == 610


def test_a_dashboard_of_blocks():
    found = tables("""
        Share spent
        2336 | | 0.62

        Summary
        Income | Spending | Left
        3750   | 2336     | 1414
    """)
    assert details(found[-1], "Income", "Left") == [[3750, 1414]]


def test_printed_pages_are_one_table():
    found = table("""
        Open items  | | Page 1
        Customer | Invoice | Due
        Acme     | A-1     | 10
        Birch    | A-2     | 21

        Open items  | | Page 2
        Customer | Invoice | Due
        Cedar    | A-3     | 42
        3 records
    """)
    assert details(found, "Customer") == [["Acme"], ["Birch"], ["Cedar"]]


def test_a_remark_in_place_of_a_figure_starts_no_table():
    found = table("Name | Hours\nAnn | 3\nBo | 4\n\nCy | on leave\nDi | 6")
    assert summed(found, "Hours") == 13
    assert found.columns[1].skipped == {2: "on leave"}


def test_settings_under_a_table_are_not_its_rows():
    sales, rates = tables("""
        Item  | Units | Price
        Pen   | 3     | 2.5
        Ink   | 4     | 7
        Total | 7     |

        Tax rate | 0.2
        Discount | 0.05
    """)
    assert summed(sales, "Units") == 7
    assert details(rates, "Label", "Value") == [["Tax rate", 0.2], ["Discount", 0.05]]


def test_labels_beside_values():
    found = table("Loan: | 250000\nRate: | 0.04\nYears: | 25")
    assert found.header_rows == 0
    assert details(found, "Label", "Value") == [["Loan", 250000], ["Rate", 0.04], ["Years", 25]]


@pytest.mark.parametrize("merged", [["A1:A2", "B1:C1", "D1:E1"], []])
def test_groups_over_names(merged):
    found = table(
        "Shop | Sales | | Costs |\n | Plan | Real | Plan | Real\nA | 1 | 2 | 3 | 4\nB | 5 | 6 | 7 | 9",
        merged=merged,
    )
    assert list(found.frame) == ["Shop", "Sales Plan", "Sales Real", "Costs Plan", "Costs Real"]


def test_a_row_of_units_joins_the_names():
    found = table("Part | Mass | Length\n | (kg) | (m)\nRod | 1 | 2\nBar | 3 | 5")
    assert list(found.frame) == ["Part", "Mass (kg)", "Length (m)"]


def test_blank_and_duplicate_names():
    found = table("Name | | Amount | Amount\nAnn | x1 | 1 | 2\nBo | x2 | 3 | 5")
    assert [(each.name, each.named) for each in found.columns] == [
        ("Name", True), ("Column B", False), ("Amount", True), ("Amount 2", True),
    ]  # fmt: skip


def test_rows_that_describe_series_are_not_data():
    found = table("""
                   | Oslo  | Bergen
        Unit       | mm    | mm
        Station    | 18700 | 50540
        Source     | MET   | MET
        2024-01-01 | 3     | 9
        2024-01-02 | 4     | 12
    """)
    assert kinds(found) == {"Date": "date", "Oslo": "number", "Bergen": "number"}
    assert summed(found, "Oslo") == 7


@pytest.mark.parametrize("merged", [["A2:A3", "A4:A5"], []])
def test_a_group_s_name_written_once(merged):
    found = table(
        "Land | City | Shops\nItaly | Rome | 1\n | Bari | 2\nSpain | Vigo | 4\n | Lugo | 9", merged=merged
    )
    assert found.frame["Land"].tolist() == ["Italy", "Italy", "Spain", "Spain"]
    assert not found.columns[0].verbatim


def test_gaps_in_a_list_of_records_stay_gaps():
    found = table("Title | Name | Age\nDr | Ann | 50\n | Bo | 31\nDr | Cy | 47\n | Di | 29\n | Ed |")
    assert details(found, "Title", "Name") == [
        ["Dr", "Ann"],
        [None, "Bo"],
        ["Dr", "Cy"],
        [None, "Di"],
        [None, "Ed"],
    ]


def test_records_without_figures_are_no_headings():
    found = table("Rep | Bonus\nAnn |\nBo | 10\nCy |\nDi | 30\nEd |")
    assert found.frame["Rep"].tolist() == ["Ann", "Bo", "Cy", "Di", "Ed"]


def test_a_single_column():
    assert details(table("Guest\nAnn\nBo\nCy"), "Guest") == [["Ann"], ["Bo"], ["Cy"]]
    assert summed(table("Readings\n\nVolts\n3\n4"), "Volts") == 7


def test_prose_contents_and_empty_sheets_have_no_table():
    assert tables("About this file\n\nIt was made in the spring.\n\nAsk the office for more.") == []
    assert tables("Table 1 | Births\nTable 2 | Deaths\nTable 3 | Moves", name="Contents") == []
    assert tables([]) == tables([["", " "], [None, ""]]) == []


GRID = "Old | Junk | 0\nName | Hours | Pay\nAnn | 3 | 30\nBo | 4 | 40\nCy | 9 | 90"


def test_a_chosen_range_beats_an_excel_table_which_beats_the_guess():
    marked, chosen = (
        Region("table", "Staff", Box.parse("A2:C5"), 1),
        Region("chosen", "", Box.parse("A2:B4"), 1),
    )
    assert table(GRID, regions=[marked]).name == "Staff"
    assert details(table(GRID, regions=[marked, chosen])) == [["Ann", 3], ["Bo", 4]]


def test_the_captions_of_excel_tables_stay_out_of_a_block_beside_them():
    rows = "In | | | Summary\nItem | Sum\nPay | 9 | | Got | Left\nOut | | | 9 | 5\nItem | Sum\nRent | 4"
    regions = [Region("table", "In", Box.parse("A2:B3"), 1), Region("table", "Out", Box.parse("A5:B6"), 1)]
    assert [each.box.address for each in tables(rows, regions=regions)] == ["A2:B3", "D3:E4", "A5:B6"]


def test_whole_columns_can_be_chosen():
    found = table("\nName | Hours\nAnn | 3\nBo | 4", regions=[Region("chosen", "", Box.parse("A:B"), 1)])
    assert details(found, "Name", "Hours") == [["Ann", 3], ["Bo", 4]]


def test_named_ranges_part_tables_that_touch():
    names = [Region("name", "Fruit", Box.parse("A1:B3")), Region("name", "Drivers", Box.parse("C1:D3"))]
    found = tables("Fruit | Kilos | Driver | Trips\nApple | 3 | Ann | 7\nPear | 4 | Bo | 8", regions=names)
    assert [each.name for each in found] == ["Fruit", "Drivers"]


def test_a_named_range_that_its_table_outgrew_cuts_off_no_rows():
    found = table(
        "Name | Hours\nAnn | 3\nBo | 4\nCy | 9", regions=[Region("name", "Data", Box.parse("A1:B3"))]
    )
    assert summed(found, "Hours") == 16


def test_ignored_cells_are_not_data():
    found = table("Name | Hours | 7\nAnn | 3 | 8\nBo | 4 | 9", ignored=[Box.parse("C1:C3")])
    assert found.box.address == "A1:B3"


def test_hidden_rows_count_and_are_noted():
    found = table("Name | Hours\nAnn | 3\nBo | 4", hidden_rows=frozenset({2, 40}))
    assert (summed(found, "Hours"), found.notes) == (7, ["1 hidden or filtered row is included."])
