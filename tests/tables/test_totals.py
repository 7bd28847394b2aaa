import random

import pytest

from tests.tables.grids import details, summed, table, total_rows


@pytest.mark.parametrize(
    "label",
    [
        "Total",
        "TOTAL:",
        "Grand Total",
        "Summe",
        "Gesamt",
        "Total général",
        "Totale",
        "Totaal",
        "合计",
        "Total sales",
        "",
    ],
)
def test_a_total_row_by_its_label(label):
    found = table(f"Item | Sales\nOak | 15\nAsh | 20\n{label} | 35")
    assert total_rows(found) == [4]
    assert found.frame["Item"][2] == (label or "Total")


@pytest.mark.parametrize("name", ["Total Energies", "Total Wine & More", "Sum Ting Ltd", "Summer Inc", "Max"])
@pytest.mark.parametrize("place", [1, 2, 3])
def test_a_name_with_a_word_of_totals(name, place):
    rows = [["Customer", "Sales"], ["Shell", 12.0], ["BP", 25.0]]
    rows.insert(place, [name, 40.0])
    assert summed(table(rows), "Sales") == 77


def test_a_customer_called_just_total():
    found = table(
        "Customer | Land | Rep | Sales\nShell | UK | Ann | 10\nTotal | FR | Bo | 45\nEni | IT | Cy | 20"
    )
    assert total_rows(found) == []


def test_small_numbers_that_add_up_by_chance():
    assert total_rows(table("Name | Score\nAnn | 10\nBo | 20\nCy | 30\nDi | 60")) == []


@pytest.mark.parametrize("seed", range(40))
def test_random_lists_have_no_totals(seed):
    chance = random.Random(seed)
    top, width = chance.choice([5, 20, 100, 1000]), chance.randint(1, 4)
    rows = [
        [f"name {n}", *(float(chance.randint(0, top)) for _ in range(width))]
        for n in range(chance.randint(3, 80))
    ]
    assert total_rows(table([["Name", *"WXYZ"[:width]], *rows])) == []


def test_a_total_by_arithmetic_alone():
    assert total_rows(table("State | Votes\nNorth | 1213\nSouth | 877\nWest | 409\nNation | 2499")) == [5]
    assert total_rows(table("State | Votes\nNation | 2499\nNorth | 1213\nSouth | 877\nWest | 409")) == [2]


def test_a_total_by_formula_alone():
    rows = "Item | Cost\nA | 1\nB | 2\nBoth | 3\nC | 4\nLess C | -1"
    assert total_rows(table(rows, formulas={"B4": "=SUM(B2:B3)", "B6": "=B4-B5"})) == [4, 6]


def test_running_and_growing_formulas_are_no_totals():
    formulas = {"C3": "=C2+B3", "C4": "=C3+B4", "B3": "=B2*1.1", "B4": "=B3*1.1"}
    assert (
        total_rows(
            table("Day | In | Balance\nMon | 10 | 10\nTue | 11 | 21\nWed | 12.1 | 33.1", formulas=formulas)
        )
        == []
    )


def test_a_total_that_is_off_is_left_out_and_noted():
    found = table("Item | Cost\nA | 100\nB | 250\nC | 50\nTotal | 350")
    assert summed(found, "Cost") == 400
    found = table("Item | Cost\nA | 100\nB | 250\nC | 50\nTotal costs | 410")
    assert (summed(found, "Cost"), found.notes) == (
        400,
        ["The total in B5 is 410, but its rows add up to 400."],
    )


def test_statistics_at_the_foot():
    assert total_rows(table("Name | Mark\nAnn | 5\nBo | 7\nCy | 9\nAverage | 7\nMax | 9")) == [5, 6]


def test_subtotals_take_their_group_s_name():
    found = table("""
        Group       | Item         | Cost
        IT          | Laptops      | 30
        IT          | Cloud        | 12
                    | Subtotal IT  | 42
        Travel      | Trains       | 7
                    | Subtotal     | 7
        Grand total |              | 49
    """)
    assert total_rows(found) == [4, 6, 7]
    assert found.frame["Group"].tolist() == ["IT", "IT", "IT", "Travel", "Travel", "Grand total"]


def test_a_profit_and_loss_statement():
    found = table("""
        Acme Ltd, income statement
                                 | 2023 | 2024
        Revenue
        Products                 | 800  | 900
        Services                 | 200  | 250
        Total revenue            | 1000 | 1150

        Cost of sales
        Materials                | 300  | 330
        Labour                   | 100  | 120
        Total cost of sales      | 400  | 450
        Gross profit             | 600  | 700
        Gross margin %           | 0.6  | 0.61

        Operating expenses
        Rent                     | 50   | 55
        Other                    |      |
        Marketing                | 70   | 80
        Total operating expenses | 120  | 135
        EBITDA                   | 480  | 565
        Tax                      | 96   | 113
        Net income               | 384  | 452
    """)
    assert total_rows(found) == [6, 11, 12, 13, 19, 20, 22]
    sections = dict(zip(found.frame["Column A"], found.frame["Section"], strict=True))
    assert sections["Services"] == sections["Total revenue"] == "Revenue"
    assert sections["Marketing"] == "Operating expenses"
    assert sections["Gross profit"] is sections["Tax"] is None


def test_a_balance_sheet_is_not_summed_twice():
    found = table("""
        Account                      | Amount
        ASSETS
        Current assets
        __Cash                       | 120
        __Stock                      | 85
        Total current assets         | 205
        Fixed assets
        __Plant                      | 310
        __Land                       | 97
        Total fixed assets           | 407
        Total assets                 | 612
        LIABILITIES AND EQUITY
        __Loans                      | 400
        __Equity                     | 212
        Total liabilities and equity | 612
    """)
    assert summed(found, "Amount") == 612
    assert details(found, "Section", "Subsection", "Account")[2] == ["ASSETS", "Fixed assets", "Plant"]
    assert found.frame["Account"][found.is_repeat].tolist() == ["Loans", "Equity"]
    assert "again" in found.notes[0]


def test_equal_subtotals_are_both_counted():
    found = table(
        "Team | Name | Hours\nA | Ann | 15\nA | Bo | 25\nTotal | | 40\nB | Cy | 30\nB | Di | 10\nTotal | | 40"
    )
    assert summed(found, "Hours") == 80


def test_parents_by_indentation():
    found = table("Place | Shops\nEurope | 9\n__Italy | 4\n____Rome | 1\n____Bari | 3\n__Spain | 5\nAsia | 2")
    assert total_rows(found) == [2, 3]
    assert details(found, "Section", "Subsection", "Place")[1] == ["Europe", "Italy", "Bari"]


def test_of_which_lines_are_not_added_to_their_parent():
    found = table("Place | Shops\nEurope | 9\n__Italy | 4\nAsia | 2\nTotal | 11")
    assert details(found, "Place") == [["Europe"], ["Asia"]]


def test_parents_by_arithmetic():
    found = table("""
        Area   | Men  | Women
        North  | 3579 | 4146
        Leeds  | 1234 | 1801
        York   | 2345 | 2345
        South  | 1912 | 2023
        Bath   | 801  | 912
        Dover  | 1111 | 1111
    """)
    assert details(found, "Section", "Area")[-1] == ["South", "Dover"]
    assert summed(found, "Men") == 3579 + 1912


def test_a_ledger_export_with_subtotals():
    found = table("""
        Account    | Date       | Text    | Amount
        4000 Sales
                   | 2024-01-03 | Inv 1   | '1.200,50
                   | 2024-01-09 | Inv 2   | '99,50
        Total 4000 Sales | |            | '1.300,00
        5000 Goods
                   | 2024-01-04 | Bill 1  | '300,00-
                   | 2024-01-20 | Bill 2  | '20,00-
        Total 5000 Goods | |            | '320,00-
        TOTAL      |            |         | '980,00
    """)
    assert details(found, "Account", "Amount") == [
        ["4000 Sales", 1200.5], ["4000 Sales", 99.5], ["5000 Goods", -300], ["5000 Goods", -20],
    ]  # fmt: skip


def test_a_payment_that_settles_the_invoices_before_it_is_a_record():
    rows = "Date | Text | Amount\n2024-01-01 | Inv 1 | 123.45\n2024-01-02 | Inv 2 | 871.12\n"
    rows += "2024-01-09 | Paid | 994.57\n2024-01-10 | Inv 3 | 5"
    assert total_rows(table(rows)) == []


def test_total_as_a_level_in_statistics():
    rows = [
        [land, unit, sex, n]
        for land in "AB"
        for unit in ["people"]
        for sex, n in [("Total", 9.0), ("Men", 4.0), ("Women", 5.0)]
    ]
    assert summed(table([["Land", "Unit", "Sex", "Count"], *rows]), "Count") == 18


def test_a_summary_of_totals_is_data():
    assert total_rows(table("Measure | Value\nTotal revenue | 100\nTotal costs | 180")) == []


def test_subtotals_in_a_long_list():
    rows = [["Shop", "Item", "Sales"]]
    for shop in range(400):
        rows += [[f"Shop {shop}", f"item {n}", float(shop + n)] for n in range(10)]
        rows.append([f"Shop {shop} Total", "", 10.0 * shop + 45])
    found = table(rows)
    assert found.is_total.sum() == 400
    assert not found.notes


@pytest.mark.parametrize("place", [0, 4])
@pytest.mark.parametrize("key", ["INV-10{}", "2025-03-1{}"])
def test_a_record_that_happens_to_equal_the_others(key, place):
    amounts = [120.15, 310.42, 75.33, 48.27]
    amounts.insert(place, 554.17)
    lines = [f"{key.format(n + 1)} | {name} | {amounts[n]}" for n, name in enumerate("VWXYZ")]
    assert summed(table("\n".join(["Entry | Payer | Paid", *lines])), "Paid") == pytest.approx(1108.34)


def test_stray_spaces_in_a_list_of_records_are_no_hierarchy():
    found = table("""
        Locker | Member | Street | Fee | Since
        L11 | Ann | Elm Row | 90 | 2024-01-05
        L17 | Bo | __Oak Way | 40 | 2024-02-11
        L12 | Cy | Ash Lane | 55 | 2024-01-19
        L19 | Di | __Fir Close | 55 | 2024-03-02
        L14 | Ed | Yew Court | 30 | 2024-04-23
    """)
    assert (summed(found, "Fee"), found.columns[0].name) == (270, "Locker")
