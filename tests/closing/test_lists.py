"""Matching, ageing, price and volume, spellings, and forecasts of a stock."""

from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from geda.closing.matching import Entry, matches
from tests.closing import books
from tests.closing.conftest import asker


def test_a_bank_statement_is_matched_within_its_tolerances(tmp_path):
    ask = asker(books.bank(tmp_path / "Cash.xlsx"))
    strict = ask("Which bank transactions are not in the cash book?")
    assert [row[-1] for row in strict.table.rows] == [-99.98, 310, -15]
    loose = ask("Reconcile the bank with the ledger within 10 days and 5 cents")
    assert [(row[0], row[-1]) for row in loose.table.rows] == [("Bank", -15), ("Cash book", -640)]
    assert "1 of them one to several" in loose.text
    assert "0.02 apart" in loose.text


ENTRIES = st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 9)), max_size=12).map(
    lambda pairs: [Entry(number, *pair) for number, pair in enumerate(pairs)]
)


@given(ENTRIES, ENTRIES, st.integers(0, 4), st.integers(0, 1))
def test_no_entry_is_matched_twice_or_outside_the_tolerances(first, second, days, cents):
    found = matches(first, second, days, cents)
    for side in ("first", "second"):
        used = [entry.number for match in found for entry in getattr(match, side)]
        assert len(used) == len(set(used))
    for match in found:
        assert abs(match.difference) <= cents
        assert all(abs(one.day - other.day) <= days for one in match.first for other in match.second)


def test_open_amounts_fall_into_buckets(tmp_path):
    ask = asker(books.invoices(tmp_path / "Debtors.xlsx"))
    assert ask("Receivables ageing as of 31 March 2031").table.rows == [
        ["Not yet due", 700],
        ["1–30 days", 50],
        ["31–60 days", 300],
        ["61–90 days", 2000],
        ["Over 90 days", 600],
    ]
    assert ask("Aged debtors by customer at the end of March").table.rows[0] == [
        "Birch",
        700,
        0,
        0,
        2000,
        0,
        2700,
    ]
    assert ask("How much is more than 60 days overdue as of 2031-03-31?").value == 2600


def test_price_volume_and_mix_add_up(tmp_path):
    answer = asker(books.loaves(tmp_path / "Loaves.xlsx"))("Price volume mix for 2031 vs 2030")
    assert answer.table.rows == [["Price", 50], ["Volume", 400], ["Mix", 100]]


def test_spellings_are_offered_for_merging_only_where_they_matter(tmp_path):
    rows = [
        ("Country", "Crates"),
        ("UK", 1),
        ("U.K.", 2),
        ("United Kingdom", 4),
        ("France", 8),
        ("Spain", 16),
    ]
    ask = asker(books.save(tmp_path / "Crates.xlsx", Crates=rows))
    assert ask("Total crates in France").value == 8
    assert ask("Total crates in the UK").status == "clarify"
    assert ask("Total crates in the UK", "Count them as one").value == 7
    (edit,) = ask("Merge the spellings in Country").edits
    assert [change.new for change in edit.changes] == ["United Kingdom"] * 2


def test_a_forecast_never_sums_a_stock(tmp_path):
    days = [date(2031, 1, 1) + timedelta(n) for n in range(181)]
    rows = [(day, name, size * day.month) for day in days for name, size in (("Main", 100), ("Reserve", 10))]
    ask = asker(books.save(tmp_path / "Cash.xlsx", Cash=[("Date", "Holder", "Balance"), *rows]))
    arguments = {"data": "Cash", "measure": {"of": "Balance"}, "period": "2031-Q3"}
    answer = ask.assistant.rerun({"steps": [{"function": "forecast", "arguments": arguments}]})
    assert answer.value == approx(990), answer.text
