from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geda.hosts.live.editing.actions import rectangles
from geda.hosts.live.excel.driver import parse_areas
from geda.hosts.live.reading.outputs import calls_geda, reads_the_data
from geda.hosts.live.values import from_serial, moment_of, to_serial
from geda.sheets import Box


@pytest.mark.parametrize(
    ("code", "moment"),
    [
        ("General", None),
        ("0.00E+00", None),
        ('#,##0 "days"', None),
        ("[Red]0.0;[Blue]-0.0", None),
        ("#,##0.00\\ [$USD-409]", None),
        ("_(* #,##0_);_(* (#,##0)", None),
        ("0\\h", None),
        ("m/d/yyyy", "date"),
        ("[$-F800]dddd\\,\\ mmmm\\ dd", "date"),
        ("h:mm AM/PM", "date"),
        ("[h]:mm", "duration"),
    ],
)
def test_a_format_tells_dates_from_numbers(code, moment):
    assert moment_of(code) == moment


@pytest.mark.parametrize(
    ("serial", "from_1904", "value"),
    [
        (45292, False, date(2024, 1, 1)),
        (43830, True, date(2024, 1, 1)),
        (45292.75, False, datetime(2024, 1, 1, 18)),
        (0.5, False, time(12)),
        (1, False, date(1900, 1, 1)),
        (61, False, date(1900, 3, 1)),
        (-3, False, -3),
        (1e12, False, 1e12),
    ],
)
def test_serials_become_dates(serial, from_1904, value):
    assert from_serial(serial, "date", from_1904) == value


def test_elapsed_time_is_a_length():
    assert from_serial(1.5, "duration", False) == timedelta(hours=36)


@given(st.dates(date(1904, 1, 2)), st.booleans())
def test_a_date_survives_being_a_serial(day, from_1904):
    assert from_serial(to_serial(day, from_1904), "date", from_1904) == day


def test_a_sheet_name_cannot_confuse_an_address():
    assert parse_areas("'Q1, it''s!A9'!B2:C3,'Q1, it''s!A9'!E5") == [Box(1, 1, 2, 2), Box(4, 4, 4, 4)]


@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 4))))
def test_rectangles_cover_each_cell_once_and_no_other(positions):
    boxes = rectangles(positions)
    assert sum(box.height * box.width for box in boxes) == len(positions)
    assert all(any(box.holds(*position) for box in boxes) for position in positions)


@pytest.mark.parametrize(
    ("formula", "calls", "reads"),
    [
        ('=GEDA("total")', True, True),
        ('=ROUND(geda("total"),2)', True, True),
        ('=_xldudf_GEDA_EXPLAIN("total")', True, True),
        ('=GEDA.FX(A1,"USD","EUR")', True, False),
        ('="use GEDA(…) here"', False, False),
        ("=MYGEDA(1)", False, False),
    ],
)
def test_geda_formulas_are_recognised(formula, calls, reads):
    assert (calls_geda(formula), reads_the_data(formula)) == (calls, reads)
