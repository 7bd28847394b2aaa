"""Jobs on the shop's workbook that between them use every operation, each with what must hold afterwards."""

from datetime import date

from geda.edits.host import features_of
from tests.edits.sites import formula, look, op, read, sheet, where


def sales(book):
    return features_of(book, "Sales")


def chart(book, name):
    return features_of(book, name).charts[-1]


JOBS = {
    "values and formulas": (
        [
            op("write_cells", range="Report!A8", values=[["=1+1", "007"], ["2024-03-15", True]]),
            op("write_formula", range="Sales!H2:H7", formula="=[Amount]/SUM(G$2:G$7)", number_format="0%"),
            op("write_formula", range="Report!C1", formula='=SUM(IF(Sales!C2:C7="North",Sales!G2:G7))'),
            op("write_formula", range="Report!C2", formula="=B1*2", as_values=True),
            op("write_formula", range="Report!D1", formula="=B1+1"),
            op("fill_cells", range="Report!D1:D3"),
            op("clear_cells", range="Report!A4:B4"),
            op("adjust_numbers", table="Goods", column="Cost", plus=-1, where=[where("Cost", "<", 3)]),
            op("update_rows", table="Goods", column="Stock", value=0, where=[where("Cost", ">", 3)]),
        ],
        lambda b: [
            (read(b, "Report!A8:B9"), [["=1+1", "007"], [date(2024, 3, 15), True]]),
            (formula(b, "Sales!H3"), "=$G3/SUM(G$2:G$7)"),
            (look(b, "Sales!H3").number_format, "0%"),
            (read(b, "Report!C1:D2"), [[24, 133], [264, 5]]),
            ((formula(b, "Report!C2"), formula(b, "Report!D3"), read(b, "Report!B4")), (None, "=B3+1", "")),
        ],
    ),
    "copying and moving": (
        [
            op("copy_cells", range="Sales!D1:G3", to="Copy!A1"),
            op("copy_cells", range="Sales!E1:E3", to="Copy!A5", transpose=True),
            op(
                "copy_rows",
                table="Sales",
                to="Copy!F1",
                where=[where("Region", "=", "south")],
                columns=["Item", "Amount"],
            ),
            op("move_cells", range="Report!A1:B2", to="A10"),
            op("move_rows_or_columns", range="Sales[Units]", before="Day"),
            op(
                "aggregate",
                data="Sales",
                measures=[{"of": "Amount"}],
                groups=[{"column": "Item"}],
                sort="descending",
            ),
            op("write_result", data="previous", to="Copy!I1"),
        ],
        lambda b: [
            ((formula(b, "Copy!D3"), read(b, "Copy!D3"), look(b, "Copy!A3").italic), ("=B3*C3", 70, True)),
            (read(b, "Copy!A5:C5"), ["Units", 4, 10]),
            (read(b, "Copy!F1:G3"), [["Item", "Amount"], ["Ink", 70], ["Pen", 20]]),
            (read(b, "Report!A10:B11"), [["Sold", 132], ["Dearest", 4]]),
            (
                (read(b, "Sales!A1:B1"), formula(b, "Sales!G2"), b.names["Units"]),
                (["Units", "Day"], "=A2*F2", "=Sales!$A$2:$A$7"),
            ),
            (read(b, "Copy!I2:J2"), ["Ink", 84]),
        ],
    ),
    "rows, columns and sheets": (
        [
            op("insert_rows", sheet="Sales", before=[1, 4]),
            op("insert_columns", sheet="Sales", before="Units", header="Note"),
            op("delete_columns", sheet="Sales", columns=["Rep"]),
            op("delete_rows", range="Sales!5:5"),
            op("change_sheet", sheet="Sales", name="All sales", position=2),
            op("new_sheet", name="Spare", position=1),
            op("new_sheet", name="Report 2", copy_of="Report"),
            op("change_sheet", sheet="Items", hidden=True),
            op("hide_rows_or_columns", range="Report!3:4"),
        ],
        lambda b: [
            ([own.name for own in b.sheets], ["Spare", "Items", "All sales", "Report", "Report 2"]),
            (
                (formula(b, "Report!B1"), read(b, "Report!B1:B4")),
                ("=SUM('All sales'!G3:G8)", [132, 4, 10, 30]),
            ),
            (read(b, "All sales!B2:E2"), ["Region", "Item", "Note", "Units"]),
            (read(b, "Report 2!B1"), 132),
            ([(own.range, own.formula) for own in features_of(b, "All sales").rules], [("E3:E8", "=$G3>50")]),
            ((sheet(b, "Items").hidden, sorted(sheet(b, "Report").hidden_rows)), (True, [2, 3])),
        ],
    ),
    "cleaning": (
        [
            op("remove_duplicates", table="Sales"),
            op("clean_text", range="Sales[Rep]", how="trim"),
            op("clean_text", range="Sales[Rep]", how="proper"),
            op("fill_blanks", range="Sales[Region]", value="West"),
            op("replace_text", range="Sales", find="South", to="Coast", match="word"),
            op("delete_rows", range="Sales", where=[where("Units", "<", 2)]),
            op("sort_rows", table="Sales", by=["Region", "Amount"], descending=[False, True]),
            op("convert_cells", range="Goods[Stock]", to="number", decimal_comma=False),
        ],
        lambda b: [
            (
                read(b, "Sales!B2:C6"),
                [
                    ["Berg, Ola", "Coast"],
                    ["Ng, Ada", "Coast"],
                    ["Ng, Ada", "North"],
                    ["Hill, Sam", "West"],
                    ["", ""],
                ],
            ),
            (
                (read(b, "Sales!G2:G5"), formula(b, "Sales!G2"), look(b, "Sales!D2").italic),
                ([70, 20, 10, 18], "=E2*F2", True),
            ),
            ((formula(b, "Report!B1"), read(b, "Report!B1")), ("=SUM(Sales!G2:G5)", 118)),
            (read(b, "Items!C2:C4"), [12, 1200, 7]),
        ],
    ),
    "new columns": (
        [
            op("add_total_row", table="Sales", columns=["Units", "Amount"]),
            op(
                "add_lookup_column",
                table="Sales",
                key="Item",
                source="Goods",
                source_key="Item",
                column="Cost",
            ),
            op(
                "add_formula_column",
                table="Sales",
                header="Profit",
                formula="[Amount]-[Units]*[Cost]",
                number_format="0.0",
            ),
            op("split_column", column="Sales[Rep]", separator=",", headers=["Last", "First"]),
            op("join_columns", table="Sales", columns=["First", "Last"], header="Name"),
            op("extract_text", column="Sales[Item]", part="first characters", of="1", header="Letter"),
            op("add_formula_column", table="Goods", header="Twice", formula="=B2*2"),
            op("rename_column", table="Goods", column="Cost", to="Unit cost"),
            op("add_total_row", table="Goods", columns=["Twice"]),
            op("unpivot", table="Sales!F1:H3", keep=["Item"]),
        ],
        lambda b: [
            (read(b, "Sales!C2:D2") + read(b, "Sales!J2:M2"), ["Ng", "Ada", 1, 6, "Ada Ng", "P"]),
            (
                (read(b, "Sales!A8"), read(b, "Sales!G8"), read(b, "Sales!I8"), read(b, "Sales!K8")),
                ("Total", 30, 132, 60),
            ),
            ((sheet(b, "Items").regions[0].box.address, read(b, "Items!D2:D5")), ("A1:D5", [2, 8, 4, 14])),
            ((formula(b, "Report!B2"), read(b, "Report!B2")), ("=MAX(Goods[Unit cost])", 4)),
            (read(b, "Unpivoted!A2:C3"), [["Pen", "Units", 4], ["Pen", "Price", 2.5]]),
        ],
    ),
    "looks": (
        [
            op("format_cells", range="Sales[#Headers]", fill="dark blue", align="center"),
            op("format_numbers", range="Sales[Price],Sales[Amount]", style="currency", currency="EUR"),
            op("add_borders", range="Sales", edges="outside"),
            op("resize_cells", range="Sales!C:C", width=20),
            op("merge_cells", range="Report!A8:C8"),
            op("merge_cells", range="Report!A6", merged=False),
            op("freeze_panes", sheet="Sales", rows=1, columns=2),
            op("set_up_page", sheet="Sales", landscape=True, fit="width", repeat_rows="1"),
            op(
                "filter_rows",
                table="Sales",
                where=[where("Units", ">", 3), where("Region", "=", "North", "South")],
            ),
        ],
        lambda b: [
            (
                (look(b, "Sales!B1").fill, look(b, "Sales!B1").color, look(b, "Sales!B1").bold),
                ("#1F3864", "#FFFFFF", True),
            ),
            ("€" in look(b, "Sales!G7").number_format, True),
            ({own.edge for own in look(b, "Sales!G7").borders}, {"bottom", "right"}),
            ((round(sales(b).widths[2]), sales(b).frozen), (20, (1, 2))),
            ([own.address for own in sheet(b, "Report").merged], ["A8:C8"]),
            (sorted(sheet(b, "Sales").hidden_rows), [3, 4, 5]),
        ],
    ),
    "rules and notes": (
        [
            op("highlight_cells", range="Sales[#Data]", where=[where("Region", "=", "North")], fill="green"),
            op("add_color_scale", range="Sales[Amount]"),
            op("add_color_scale", range="Sales[Price]", kind="bar"),
            op("add_validation", range="Sales[Region]", choices=["North", "South"]),
            op("add_validation", range="Sales[Units]", allow="whole", low=1, high=99),
            op("add_comment", cell="Sales!B3", text="Check <this> & that"),
            op("add_link", cell="Report!A8", to="https://example.com/a?b=1&c=2", text="Terms"),
            op("define_name", name="Prices", refers_to="Sales[Price]"),
            op("make_table", range="Sales", name="Orders"),
        ],
        lambda b: [
            (sorted(own.kind for own in sales(b).rules), ["bar", "formula", "formula", "scale"]),
            ([own.formula for own in sales(b).rules if own.range == "A2:G7"], ['=TRIM($C2)="North"']),
            (
                sorted((own.range, own.kind) for own in sales(b).validations),
                [("C2:C7", "list"), ("D2:D7", "list"), ("E2:E7", "whole")],
            ),
            (sales(b).comments, {(2, 1): "Check <this> & that"}),
            ((read(b, "Report!A8"), b.names["Prices"]), ("Terms", "=Sales!$F$2:$F$7")),
            ([own.name for own in sheet(b, "Sales").regions if own.kind == "table"], ["Orders"]),
        ],
    ),
    "pivots and charts": (
        [
            op(
                "add_pivot_table",
                table="Sales",
                rows=["Item"],
                values=[{"column": "Amount"}],
                order="descending",
            ),
            op("add_chart", table="Pivot", type="bar", title="By item"),
            op("change_chart", labels="value", legend="left", y_title="EUR"),
            op(
                "add_pivot_table",
                table="Sales",
                rows=["Item"],
                columns=["Price"],
                values=[{"column": "Rep", "summary": "count"}],
                to="Cross!A1",
            ),
            op("add_chart", table="Sales", x="Day", y=["Amount", "Units"], second_axis=["Units"]),
            op("change_chart_type", trend="linear"),
            op("add_chart", table="Sales", type="scatter", x="Units", y=["Amount"], to="Cross!H2"),
        ],
        lambda b: [
            (read(b, "Pivot!A2:B4"), [["Ink", 84], ["Pen", 30], ["Pad", 18]]),
            ((chart(b, "Pivot").look.type, chart(b, "Pivot").look.title), ("bar", "By item")),
            (read(b, "Cross!B3:E3"), ["", "", 3, 3]),
            (chart(b, "Cross").look.type, "scatter"),
        ],
    ),
    "changing and deleting objects": (
        [
            op("add_pivot_table", table="Sales", rows=["Item"], values=[{"column": "Amount"}], to="Items!F1"),
            op(
                "change_pivot_table",
                rows=["Item", "Price"],
                values=[{"column": "Units", "summary": "max"}, {"column": "Amount", "share": True}],
            ),
            op("add_pivot_table", table="Sales", rows=["Day"], values=[{"column": "Units"}], to="Items!L1"),
            op("delete_object", kind="pivot table"),
            op("change_chart", chart="Report", title="Amounts"),
            op("change_chart_type", chart="Report", type="line", markers=True),
            op("add_chart", table="Goods", type="pie", y=["Cost"], to="Spare!A1"),
            op("delete_object", kind="chart"),
            op("delete_sheet", sheet="Spare"),
        ],
        lambda b: [
            (
                [*read(b, "Items!F2:H2"), round(read(b, "Items!I2"), 3), read(b, "Items!L1")],
                ["Ink", 7, 10, 0.636, ""],
            ),
            ((chart(b, "Report").look.type, chart(b, "Report").look.title), ("line", "Amounts")),
            (len(b.sheets), 3),
        ],
    ),
}
