"""The statistics behind describing, correlating, forecasting and spotting outliers."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geda_functions.dataset import Field
from geda_functions.engine import wording
from geda_functions.engine.evaluate import is_number
from geda_functions.engine.measures import which_currency
from geda_functions.engine.summary import check_currency
from geda_functions.errors import Ambiguous, Unanswerable
from geda_functions.rows import Rows

_T_95 = (
    12.7062,
    4.3027,
    3.1824,
    2.7764,
    2.5706,
)  # by degrees of freedom; past these a series is close enough


def own_fields(rows: Rows) -> list[Field]:
    """The sheet's columns that these rows have, without joined and made-up ones."""
    fields = [field for field in rows.data.dataset.fields.values() if field.header and not field.link]
    fields = [field for field in fields if not (field.absent and rows.take(field.absent()).notna().any())]
    totals = rows.data.dataset.is_total
    # The Total beside columns of periods has values in total rows alone.
    return [
        f for f in fields if totals is None or not (known := f.load().notna()).any() or known[~totals].any()
    ]


def measured(rows: Rows) -> list[Field]:
    return [field for field in own_fields(rows) if field.kind == "number" and not field.identifier]


def categories(rows: Rows, most: int) -> list[Field]:
    """The text columns, joined ones too, that sort these rows into a few groups."""
    found: list[tuple[Field, np.ndarray]] = []
    for field in rows.data.dataset.fields.values():
        if (
            field.kind != "text"
            or field.exclusive
            or field.absent
            or (field.conflicts and field.conflicts().any())
        ):
            continue
        codes = pd.factorize(rows.take(field.load()).cat.codes)[0]
        if 0 < codes.max(initial=0) < min(most, max(len(rows) - 1, 2)):
            twin = next((own for own in found if np.array_equal(own[1], codes)), None)
            if twin is None:
                found.append((field, codes))
            elif twin[0].identifier:  # a name reads better than its code
                found = [(field, codes) if own is twin else own for own in found]
    return [field for field, _ in found]


def comparable(rows: Rows, column: str, currency: str | None) -> pd.Series:
    """A column's numbers, which must be of one currency and one version."""
    check_currency(rows, [column], currency if rows.currencies(column) is not None else None)
    if currency is None and isinstance(each := rows.currencies(column), pd.Series):
        raise which_currency(each)
    for field in rows.data.dataset.fields.values():
        if field.exclusive and not field.link and len(names := rows.take(field.load()).dropna().unique()) > 1:
            raise Ambiguous(f"Which do you mean: {wording.listing(names, 'or')}?", list(names))
    values = rows.evaluate(column, currency)
    if not is_number(values):
        raise Unanswerable(f"{wording.unbracketed(column)} does not hold numbers.")
    fields = rows.fields_in(column)
    if fields and fields[0].cells and all(field.cells for field in fields):
        values = values.mask(pd.Series(fields[0].cells()[rows.index]).duplicated())
    return values.astype(float)


def fences(values: pd.Series, reach: float) -> tuple[float, float]:
    """Tukey's: `reach` interquartile ranges beyond the quartiles. If those meet, mean deviations."""
    low, high = values.quantile([0.25, 0.75])
    spread = high - low or 2 * (values - low).abs().mean()
    return low - reach * spread, high + reach * spread


def pearson(x: pd.Series, y: pd.Series) -> tuple[float, int]:
    """r, or NaN where there is none, and the number of pairs."""
    both = x.notna() & y.notna()
    x, y = x[both], y[both]
    varied = len(x) > 2 and x.min() < x.max() and y.min() < y.max()
    return float(np.corrcoef(x, y)[0, 1]) if varied else math.nan, len(x)


def is_clear(r: float, pairs: int) -> bool:
    """Whether chance alone would give so strong a correlation less than one time in twenty."""
    return pairs > 2 and abs(r) * math.sqrt(pairs - 2) > t_95(pairs - 2) * math.sqrt(max(1 - r * r, 0))


def t_95(freedom: int) -> float:
    if freedom <= len(_T_95):
        return _T_95[freedom - 1]
    return (
        1.959964 + 2.372272 / freedom + 2.822499 / freedom**2 + 2.555850 / freedom**3 + 1.589534 / freedom**4
    )


@dataclass(frozen=True)
class Line:
    """A least-squares line through a series, with a level for each season where it has them."""

    seasons: int
    origin: float
    weights: np.ndarray
    inverse: np.ndarray
    variance: float
    freedom: int

    @classmethod
    def through(cls, x: np.ndarray, y: np.ndarray, seasons: int = 1) -> "Line":
        design = _design(x, seasons, float(x[0]))
        inverse = np.linalg.pinv(design.T @ design)
        weights = inverse @ design.T @ y
        freedom = len(x) - design.shape[1]
        variance = float(((y - design @ weights) ** 2).sum() / freedom)
        return cls(seasons, float(x[0]), weights, inverse, variance, freedom)

    @property
    def slope(self) -> float:
        return float(self.weights[0])

    @property
    def slope_margin(self) -> float:
        noise = 1e-9 * float(np.abs(self.weights).max())
        return t_95(self.freedom) * math.sqrt(self.variance * self.inverse[0, 0]) + noise

    def at(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(_design(x, self.seasons, self.origin) @ self.weights)

    def margin(self, x: np.ndarray) -> float:
        """Half of the 95% prediction interval of the sum over these steps."""
        row = _design(x, self.seasons, self.origin).sum(axis=0)
        return t_95(self.freedom) * math.sqrt(self.variance * (len(x) + row @ self.inverse @ row))


def _design(x: np.ndarray, seasons: int, origin: float) -> np.ndarray:
    return np.column_stack([x - origin, *(x % seasons == season for season in range(seasons))]).astype(float)
