"""Exchange rates: the company's own where it has set them, else the ECB's."""

from datetime import date
from threading import Lock

import numpy as np
from pydantic import BaseModel, Field

from geda.errors import GedaError
from geda.settings import Settings
from geda.sources.ecb import History
from geda.store import Store
from geda_functions import Unanswerable

_LONGEST_BREAK = np.timedelta64(5, "D")  # the ECB publishes nothing over Easter
_CHANGING = Lock()


class CompanyRate(BaseModel):
    """One `source` buys `rate` of `target`, in one year or in all."""

    source: str = Field(pattern="^[A-Z]{3}$")
    target: str = Field(pattern="^[A-Z]{3}$")
    rate: float = Field(gt=0, allow_inf_nan=False)
    year: int | None = None


class ExchangeRates:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = store
        self._history = History(settings)

    def company_rates(self) -> list[CompanyRate]:
        return [CompanyRate(**rate) for rate in self._store.items("settings").get("company rates") or []]

    def set_company_rates(self, rates: list[CompanyRate]) -> None:
        self._store.put("settings", "company rates", [rate.model_dump() for rate in rates])

    def change_company_rate(self, rate: CompanyRate, keep: bool) -> None:
        """Adds or removes one, in place of any for the same two currencies and year. The others stay."""
        with _CHANGING:
            subject = {rate.source, rate.target}, rate.year
            others = [own for own in self.company_rates() if ({own.source, own.target}, own.year) != subject]
            self.set_company_rates([*others, rate] if keep else others)

    def convert(self, amount: float, source: str, target: str, day: date | None = None) -> float:
        try:
            return amount * self.rate(source.strip().upper(), target.strip().upper(), day, day)[0]
        except Unanswerable as error:
            raise GedaError(str(error)) from None

    def rate(self, source: str, target: str, first: date | None, last: date | None) -> tuple[float, str]:
        """The mean of the daily cross rates over those days, or the latest without any, and whose it is."""
        if source == target:
            return 1.0, "par"
        year = (first or date.today()).year
        for own in sorted(self.company_rates(), key=lambda own: own.year is None):
            if {own.source, own.target} == {source, target} and own.year in (None, year):
                return own.rate if own.source == source else 1 / own.rate, "your company rate"
        days, rates = self._history.cross(source, target, until=last or date.today())
        if first is None or last is None:
            return float(rates[-1]), f"the ECB's latest rate ({days[-1]}), as no date is given"
        start, end = np.datetime64(first), np.datetime64(last)
        low, high = int(np.searchsorted(days, start)), int(np.searchsorted(days, end, side="right"))
        if first == last and high and end - days[high - 1] <= _LONGEST_BREAK:
            return float(rates[high - 1]), "the ECB's rate of each day"
        if high <= low or first == last:
            when = str(first) if first == last else f"{first} to {last}"
            raise Unanswerable(
                f"The ECB has no {source} to {target} rate for {when}; its rates run from {days[0]} to "
                f"{days[-1]}. Set a company rate to go on."
            )
        cut_short = f", published only up to {days[-1]}" if end - days[-1] > _LONGEST_BREAK else ""
        return float(rates[low:high].mean()), f"the ECB's mean rate over each period{cut_short}"
