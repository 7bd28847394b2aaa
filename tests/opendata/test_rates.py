"""Topping up the bundled exchange rates."""

from datetime import date

import pandas as pd
import pytest

from geda.errors import GedaError
from geda.settings import Settings
from geda.sources import ecb
from geda.sources.rates import ExchangeRates
from geda.store import Store
from tests import needs

REPLY = "FREQ,CURRENCY,TIME_PERIOD,OBS_VALUE\nD,USD,2024-02-01,1.25\nD,CHF,2024-02-01,1\nD,USD,2024-02-02,1.5"
DAY = date(2024, 2, 1)


@pytest.fixture(autouse=True)
def old_history(cbs, monkeypatch):
    table = pd.DataFrame({"USD": 1.1, "CHF": 0.9, "HRK": 7.5, "EUR": 1.0}, pd.to_datetime(["2024-01-02"]))
    monkeypatch.setattr(ecb, "_bundled", lambda: table)
    cbs.rates = REPLY


def rates(**settings):
    return ExchangeRates(Settings(**settings), Store(Settings().home))


def test_a_newer_period_is_fetched_once_and_kept(cbs):
    own = rates()
    assert own.convert(10, "EUR", "USD", date(2024, 1, 2)) == 11
    assert cbs.requests == []
    assert own.convert(10, "USD", "CHF", DAY) == 8
    assert own.convert(10, "EUR", "USD") == 15
    assert [query["startPeriod"] for _, query in cbs.requests] == ["2024-01-03"]
    assert rates(offline=True).convert(10, "EUR", "USD", DAY) == 12.5


def test_a_currency_that_ended_is_not_carried_on():
    with pytest.raises(GedaError, match="no EUR to HRK rate for 2024-02-01"):
        rates().convert(1, "EUR", "HRK", DAY)


@pytest.mark.parametrize(
    "fault", [(503, ""), (200, "<html>"), (200, ""), (200, "a,b\n1,2"), "cut", "offline"]
)
def test_without_a_top_up_the_gap_is_said_and_the_service_left_alone(cbs, home, fault):
    cbs.fault = lambda *_: fault
    own = rates(offline=fault == "offline")
    for _ in range(3):
        with pytest.raises(GedaError, match="no EUR to USD rate for 2024-02-01"):
            own.convert(1, "EUR", "USD", DAY)
    assert len(cbs.requests) == (fault != "offline")
    assert list(home.glob("cache/*")) == []


def test_a_reply_of_the_real_service(cbs):
    cbs.rates = needs.shared("open-data", "ecb-rates.csv").read_text(encoding="utf-8")
    assert rates().convert(1, "EUR", "AUD", date(2026, 2, 17)) == 1.6776
