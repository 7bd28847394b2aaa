"""A typical use of each function on the sweep's workbook. Some need a step before them."""

from typing import Any

Steps = list[dict[str, Any]]


def _call(function: str, **arguments: Any) -> Steps:
    return [{"function": function, "arguments": arguments}]


def _on_orders(function: str, **arguments: Any) -> Steps:
    return _call(function, data="Orders", **arguments)


_REVENUE, _NORTH = [{"of": "Revenue"}], [{"column": "Region", "values": ["North"]}]
_YEARS = [
    {"of": "Revenue", "where": [{"column": "Date", "op": "during", "values": [y]}]} for y in ("2023", "2024")
]
_BY_CUSTOMER = _on_orders("aggregate", measures=_REVENUE, groups=[{"column": "Customer"}])
_PIVOT = _call("add_pivot_table", table="Orders", rows=["Region"], values=[{"column": "Revenue"}])
_CHART = _call("add_chart", table="Products")
_RANKS = [
    {"sql": 'SELECT _row, rank() OVER (ORDER BY "Revenue") AS "Place" FROM "Orders" WHERE _row <= 9000'}
]
_NAMES = "Orders[Customer]"

QUERIES: dict[str, Steps] = {
    "query": [{"sql": "SELECT Region, sum(Revenue) FROM Orders WHERE Channel = 'Online' GROUP BY 1"}],
    "query with a join": [
        {"sql": 'SELECT sum(Units * "Unit cost") FROM Orders JOIN Products USING (Product)'}
    ],
    "query on cells": [{"sql": "SELECT count(*) FROM cells WHERE text = 'North'"}],
}
_ALL = [
    _on_orders("add_column", expression="[Revenue] / [Units]"),
    _BY_CUSTOMER + _call("add_sheet", data="previous"),
    _BY_CUSTOMER,
    _on_orders("clean_copy"),
    _on_orders("compare", sides=_YEARS, outcome="growth", groups=[{"column": "Customer"}]),
    _on_orders("convert_currency", amount=100, source="USD", target="EUR", period="2023"),
    _on_orders("correlate", columns=["Units", "Unit price", "Revenue"]),
    _on_orders("describe"),
    _on_orders("explain_change", sides=_YEARS),
    _on_orders("find_highlights"),
    _on_orders("find_outliers"),
    _call("find_unmatched", data="Products", key="Product", other="Orders", other_key="Product"),
    _on_orders("forecast", measure=_REVENUE[0], ahead=3),
    _on_orders("look_up", where=_NORTH),
    _on_orders("plot", measures=_REVENUE, groups=[{"column": "Date", "step": "month"}, {"column": "Region"}]),
    _on_orders("reconcile", by=["Product"], other="Products"),
    _on_orders("set_values", column="Channel", value="Shop", where=_NORTH, every=True),
    _on_orders("aggregate", measures=_REVENUE) + _call("verify", data="previous", op=">", value=1),
    _RANKS + _call("add_result_column", result="previous", table="Orders", column="Place"),
    _call("read_range", range="Orders!A1:J50"),
    _call("audit_workbook"),
    _on_orders("check_data"),
    _call("explain_formula", cell="Model!B5"),
    _call("goal_seek", input="Margin", output="Profit"),
    _call("look_up_label", label="Overheads"),
    _call("rank_drivers", output="Profit"),
    _call("sensitivity_table", output="Profit", input="Margin"),
    _call("what_if", changes=["Margin +10%"]),
    _call("account_figure"),
    _on_orders("age_balances", as_of="2025-01-01", by="Customer"),
    _call("budget_outlook"),
    _call("budget_variance"),
    _call("explain_variance"),
    _call("make_pack"),
    _on_orders("match_transactions", other="Bank"),
    _call("merge_spellings", column=_NAMES),
    _on_orders(
        "price_volume_mix", amount="Revenue", units="Units", item="Product", periods_compared=["2023", "2024"]
    ),
    _call("add_borders", range="Orders"),
    _CHART,
    _call("add_color_scale", range="Orders[Revenue]"),
    _call("add_comment", cell="Orders!A2", text="Check"),
    _call("add_formula_column", table="Orders", header="Half", formula="=[Revenue]/2"),
    _call("add_link", cell="Model!D1", to="Orders!A1"),
    _call(
        "add_lookup_column",
        table="Orders",
        key="Product",
        source="Products",
        source_key="Product",
        column="Unit cost",
    ),
    _PIVOT,
    _call("add_total_row", table="Orders"),
    _call("add_validation", range="Orders[Region]", choices=["North", "South"]),
    _CHART + _call("change_chart", title="Costs"),
    _CHART + _call("change_chart_type", type="line"),
    _PIVOT + _call("change_pivot_table", rows=["Channel"]),
    _call("change_sheet", sheet="Orders", name="Sales"),
    _call("clean_text", range=_NAMES, how="upper"),
    _call("clear_cells", range="Orders[Channel]"),
    _call("convert_cells", range="Orders[Units]", to="text"),
    _call("copy_cells", range="Orders", to="Copy!A1"),
    _call("copy_rows", table="Orders", to="Copy!A1", where=_NORTH),
    _call("define_name", name="Takings", refers_to="Orders[Revenue]"),
    _call("delete_columns", sheet="Orders", columns=["Channel"]),
    _CHART + _call("delete_object", kind="chart"),
    _call("delete_rows", range="Orders", where=_NORTH),
    _call("delete_sheet", sheet="Budget"),
    _call("extract_text", column=_NAMES, part="first characters", of="3"),
    _call("clear_cells", range="Orders!D5:D500") + _call("fill_blanks", range="Orders[Channel]"),
    _call("fill_cells", range="Orders[Channel]"),
    _call("filter_rows", table="Orders", where=_NORTH),
    _call("format_cells", range="Orders", bold=True),
    _call("format_numbers", range="Orders[Revenue]", decimals=0),
    _call("freeze_panes", sheet="Orders"),
    _call("hide_rows_or_columns", range="Orders!D:D"),
    _call("highlight_cells", range="Orders", where=_NORTH),
    _call("insert_columns", sheet="Orders", before="Units"),
    _call("insert_rows", sheet="Orders", before=[3]),
    _call("join_columns", table="Orders", columns=["Region", "Channel"]),
    _call("make_table", range="Orders"),
    _call("merge_cells", range="Model!D1:E1"),
    _call("move_cells", range="Products!A1:B9", to="E1"),
    _call("move_rows_or_columns", range="Orders[Units]", before="Date"),
    _call("new_sheet", name="Copy", copy_of="Orders"),
    _call("remove_duplicates", table="Orders", by=["Date"]),
    _call("rename_column", table="Orders", column="Channel", to="Route"),
    _call("replace_text", range="Orders", find="North", to="Nord"),
    _call("resize_cells", range="Orders"),
    _call("set_up_page", sheet="Orders", landscape=True),
    _call("sort_rows", table="Orders", by=["Revenue"]),
    _call("split_column", column="Orders[Order ID]", separator="-"),
    _call("unpivot", table="Budget", keep=["Region"]),
    _call("adjust_numbers", table="Orders", column="Units", plus=1, where=_NORTH),
    _call("update_rows", table="Orders", column="Channel", value="Shop", where=_NORTH),
    _call("write_cells", range="Orders!G2", values=[[5]]),
    _call("write_formula", range="Model!B7", formula='=SUMIF(Orders!C:C,"North",Orders!I:I)'),
    _BY_CUSTOMER + _call("write_result", data="previous", to="Summary!A1"),
]
CALLS: dict[str, Steps] = {steps[-1]["function"]: steps for steps in _ALL} | QUERIES
