"""A clean table, dressed as people do it, comes back clean; and nothing at all makes the reader fail."""

from datetime import date, datetime, time, timedelta

import numpy as np
import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from geda.sheets import UNCALCULATED, Box, CellError, Region, Sheet, cell_address
from geda.tables import find_tables
from geda.tables.dates import month_number, parse_date
from geda.tables.numbers import format_currency, parse_number
from tests.tables.grids import details, sheet

GROUPS = ["North", "Côte Sud", "Head office", "NA"]
ITEMS = ["Bolts", "Hex nuts", "Total Care Kit", "Glue", "Écrous", "Tape", "Wire"]
NUMBER_STYLES = [
    lambda n: n,
    lambda n: f"{n:,.2f}",
    lambda n: f"{n:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda n: f"{n:,.2f} €".replace(",", "\xa0").replace(".", ","),
    lambda n: f"${n:,.2f}" if n >= 0 else f"(${-n:,.2f})",
]
MONTHS = [["Jan", "Feb", "Mar"], ["Januar", "Februar", "März"], ["janv.", "févr.", "mars"]]
DRESSINGS = [
    "title", "gap under title", "footnotes", "margin", "spacer rows", "spacer column", "subtotals",
    "grand total",
    "repeated header", "neighbour", "table below", "stray spaces", "total column",
]  # fmt: skip


@st.composite
def dressed(draw):
    chance = draw(st.randoms(use_true_random=True))
    on = draw(st.sets(st.sampled_from(DRESSINGS)))
    grouping = draw(st.sampled_from(["every row", "once", "merged", "headings"]))
    style, months = draw(st.sampled_from(NUMBER_STYLES)), draw(st.sampled_from([None, *MONTHS]))
    clean = {
        group: {
            item: [chance.randint(-9999, 999999) / 100 for _ in range(3)]
            for item in chance.sample(ITEMS, chance.randint(2, 5))
        }
        for group in chance.sample(GROUPS, chance.randint(2, 4))
    }
    with_total = "total column" in on and months

    def line(group, item, figures, more=style):
        labels = [item] if grouping == "headings" else [group, item]
        figures = [*figures, *([sum(figures)] if with_total else [])] if more else figures
        return [*labels, *[""] * ("spacer column" in on), *(map(more, figures) if more else figures)]

    header = line(
        "Group", "Item", [*(months or ["Cost", "Price", "Fee"]), *(["Total"] if with_total else [])], None
    )
    rows, merges = [header], []
    for index, (group, items) in enumerate(clean.items()):
        if index and "spacer rows" in on:
            rows.append([])
        if index and "repeated header" in on:
            rows.append(header)
        if grouping == "headings":
            rows.append([group])
        if grouping == "merged":
            merges.append((len(rows), len(rows) + len(items) - 1))
        for place, (item, figures) in enumerate(items.items()):
            label = f"{item} " if "stray spaces" in on and chance.random() < 0.3 else item
            rows.append(line(group if place == 0 or grouping == "every row" else "", label, figures))
        if "subtotals" in on:
            rows.append(
                line(
                    "",
                    chance.choice([f"Total {group}", f"{group} total", "Subtotal"]),
                    np.sum(list(items.values()), axis=0).tolist(),
                )
            )
    if "grand total" in on:
        everything = np.sum(
            [figures for items in clean.values() for figures in items.values()], axis=0
        ).tolist()
        rows += [[]] * ("spacer rows" in on) + [line("", "Grand total", everything)]
    if "neighbour" in on:
        for at, extra in enumerate([["Driver", "Trips"], ["Ann", 7.0], ["Bo", 8.0]]):
            rows[at] = [*rows[at], *[""] * (len(header) + 1 - len(rows[at])), *extra]
    rows += [["(1) Provisional figures"], ["Source: the accounts"]] * ("footnotes" in on)
    rows += [[], ["Vans"], ["Plate", "Seats"], ["AB-1", 3.0], ["CD-2", 9.0]] * ("table below" in on)
    top = [["Purchases"], ["All sites, 2024"], *[[]] * ("gap under title" in on)] * ("title" in on)
    left = 2 * ("margin" in on)
    merged = [
        f"{cell_address(len(top) + first, left)}:{cell_address(len(top) + last, left)}"
        for first, last in merges
    ]
    return sheet([[*[""] * left, *row] for row in top + rows], merged=merged), clean, grouping, months, style


@settings(max_examples=200)
@given(dressed())
def test_a_dressed_table_comes_back_clean(case):
    page, clean, grouping, months, style = case
    note("\n".join(" | ".join(map(str, row)) for row in page.rows))
    (found,) = [each for each in find_tables(page) if "Item" in each.frame]
    group = "Section" if grouping == "headings" else "Group"
    records = [(name, item, figures) for name, items in clean.items() for item, figures in items.items()]
    if months:
        expected = [
            [name, item, n + 1, figure] for name, item, figures in records for n, figure in enumerate(figures)
        ]
        assert details(found, group, "Item", "Month", "Value") == expected
    else:
        assert details(found, group, "Item", "Cost", "Price", "Fee") == [
            [name, item, *figures] for name, item, figures in records
        ]
    figure = next(each for each in found.columns if each.name in ("Value", "Fee"))
    places = np.broadcast_to(figure.at, len(found.rows))
    for index in np.flatnonzero(~found.is_total):
        assert page.cell(found.rows[index], places[index]) == style(found.frame[figure.name][index])


WORDS = ["", "", "", " ", "Total", "Subtotal a", "Net profit", "Average", "Jan", "Feb", "Q1", "2024",
    "Jan-24", "a", "  b",
         "Year", "Date", "Month", "n/a", "1.234", "1,5", "$3", "€4", "01/02/2023", "x:", "(1) y", "*",
         "007", "\0", "5 kg"]  # fmt: skip
CELLS = st.one_of(
    st.sampled_from(WORDS),
    st.sampled_from([1.0, 2.0, 3.0, 0.0, 2023.0, 2024.0, 7, 45000.0, 20241399.0]),
    st.sampled_from([None, True, UNCALCULATED, CellError("#N/A"), date(1, 1, 1), date(2024, 1, 1),
    datetime(9999, 1, 1, 5),
                     time(3), timedelta(2), 1e308, float("nan"), float("inf"), 10**20]),
    st.text(max_size=4),
)  # fmt: skip
BOXES = st.builds(lambda a, b, c, d: Box(a, b, a + c, b + d), *[st.integers(0, 7)] * 4)


@st.composite
def any_sheet(draw):
    width = draw(st.integers(1, 6))
    rows = draw(
        st.lists(st.lists(CELLS, min_size=width, max_size=width) | st.just([""] * width), max_size=10)
    )
    kinds = st.sampled_from(["table", "name", "chosen"])
    regions = st.builds(
        Region, kinds, st.just("r"), BOXES, st.sampled_from([None, 0, 1, 2]), st.integers(0, 1)
    )
    formulas = st.dictionaries(
        st.tuples(*[st.integers(0, 6)] * 2), st.sampled_from(["=SUM(B2:B4)", "=B5-B9", "=("]), max_size=3
    )
    return Sheet(
        "s", rows, draw(formulas), draw(st.lists(BOXES, max_size=2)), draw(st.lists(regions, max_size=1))
    )


@pytest.mark.filterwarnings("error")
@settings(max_examples=250)
@given(any_sheet())
def test_any_sheet_gives_well_formed_tables(page):
    for found in find_tables(page):
        assert list(found.frame) == [each.name for each in found.columns]
        assert len(found.frame) == len(found.rows) == len(found.is_total)
        assert all(found.box.top <= row <= found.box.bottom for row in found.rows)


@settings(max_examples=250)
@given(st.text("0123456789.,-+()$€% '/:eEkQMarT٣²", max_size=24) | st.text(max_size=80))
def test_the_parsers_take_any_text(text):
    number, moment = parse_number(text), parse_date(text)
    assert number is None or number.point is not None or number.comma is not None
    assert moment is None or moment.day_first or moment.month_first
    assert month_number(text) in (None, *range(1, 13))
    assert len(format_currency(text) or "EUR") == 3


@pytest.mark.timeout(60)
@pytest.mark.parametrize("piece", ["1", "1,", "1 ", " ", "(", "*", "a", "a1, ", "Jan ", "total "])
def test_the_longest_cells_do_not_hang(piece):
    long = (piece * 32_000)[:32_000] + "!"
    found = find_tables(sheet([["Name", long], [long, 1.0], ["b", long], ["c", 2.0], ["* " + long]]))
    assert len(found) == 1
