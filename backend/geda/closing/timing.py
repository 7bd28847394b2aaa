"""Which months of which two sides a comparison takes, so that like is held against like."""

from dataclasses import dataclass, field

from geda.closing import terms
from geda.closing.books import AMOUNT, MONTH, MONTHS, Books, Side
from geda.closing.months import Span, block_of, named_span
from geda.closing.terms import ACTUAL, BUDGET, FORECAST, PRIOR_MONTH, PRIOR_YEAR, View
from geda.tables.text import fold
from geda_functions import Unanswerable
from geda_functions.engine import wording

YTD, YEAR, LATEST, LATEST_QUARTER = "ytd", "year", "latest", "latest quarter"
PRIOR_PERIOD = "prior period"


@dataclass(frozen=True)
class Timed:
    """One side for some months. Without a span it is taken whole."""

    side: Side
    span: Span | None
    name: str  # of its column


@dataclass(frozen=True)
class Timing:
    actual: Timed
    other: Timed
    notes: list[str] = field(default_factory=list)

    @property
    def when(self) -> str:
        return when(self.actual)

    @property
    def against(self) -> str:
        name = self.other.name
        return name.lower() if name in (BUDGET, FORECAST, PRIOR_YEAR, PRIOR_MONTH) else name


def when(timed: Timed) -> str:
    """As it follows a figure's name: " for September 2026"."""
    if timed.span is None:
        return {"": "", "ytd": " for the year to date", "year": " for the full year"}[timed.side.view]
    return f" for {timed.span}"


def view_of(period: str) -> View:
    return "ytd" if fold(period).startswith(YTD) else "year" if fold(period) == YEAR else ""


def side_of(books: Books, version: str, view: View = "") -> Side:
    if side := books.side(version, view):
        return side
    there = wording.listing(dict.fromkeys(side.version.lower() for side in books.sides))
    raise Unanswerable(f"I see no {version.lower()} for {books.name}, only {there} figures.")


def asked_span(books: Books, side: Side, period: str) -> Span | None:
    """Without a period: the months of the latest year that have actuals."""
    period, now = fold(period), (side if side.version == ACTUAL else books.actual).covered or side.covered
    if now is None:
        if period in ("", LATEST) or (side.view and view_of(period) == side.view):
            return None
        raise Unanswerable(f"{side.table} does not say which period it is for; ask without one.")
    year = block_of(now.last, 12, books.year_start)
    if not period:
        own = books.actual.figures if side.version != ACTUAL else side.figures
        columns = own[[MONTH, MONTHS]].drop_duplicates()
        is_beside = books.is_statement and (len(columns) <= 2 or (columns[MONTH].diff() < 0).any())
        if is_beside or own[MONTHS].max() > 3:  # this period's column, beside others to compare it with
            first, length = columns.sort_values(MONTH).iloc[-1]
            return Span(int(first), int(first + length) - 1)
        return now if now.length <= 12 and not books.side(BUDGET) else now.within(year)
    if period.startswith(YTD):
        rest = period.removeprefix(YTD).strip()
        last = min(named_span(rest, now.last, books.year_start).last, now.last) if rest else now.last
        return Span(block_of(last, 12, books.year_start).first, last)
    quarter = block_of(now.last, 3, books.year_start)
    named = {YEAR: year, LATEST: Span(now.last, now.last), LATEST_QUARTER: quarter}
    if period in named:
        return named[period]
    span = named_span(period, now.last, books.year_start)
    is_yearless = not any(
        len(part) > 3 and part[-4:].isdigit() for part in period.replace("..", "-").split("-")
    )
    if now.last // 12 <= 1905 and not is_yearless:  # the figures have no year
        return span.shifted(12 * (now.last // 12 - span.last // 12))
    is_behind = (
        is_yearless and side.version == ACTUAL and not span.within(now) and span.shifted(-12).within(now)
    )
    return span.shifted(-12) if is_behind else span


def timed(books: Books, version: str, period: str) -> tuple[Timed, list[str]]:
    """One version alone, with notes on what it does not cover."""
    if version in (PRIOR_YEAR, PRIOR_MONTH):
        timing = timing_of(books, period, version)
        return timing.other, timing.notes
    side = side_of(books, version, view_of(period))
    is_plan = version != ACTUAL and not period and not books.is_statement
    span = side.covered if is_plan else asked_span(books, side, period)
    if version == ACTUAL and not period and not books.is_statement:
        span = side.covered
    span, notes = _covered(side, span)
    return Timed(side, span, version), notes + _spreading(side, span)


def timing_of(books: Books, period: str, against: str) -> Timing:
    wanted = fold(against)
    version = PRIOR_MONTH if wanted == PRIOR_PERIOD else next(iter(terms.versions_in(wanted)), None)
    usual = books.side(version or "")
    actual = side_of(books, ACTUAL, view_of(period) if period or not usual else usual.view)
    span, notes = _covered(actual, asked_span(books, actual, period))
    if version == BUDGET and not books.side(BUDGET) and books.side(FORECAST):
        raise Unanswerable(f"I see no budget for {books.name}; it can be compared with its forecast.")
    if version in (BUDGET, FORECAST) or (version and books.side(version)):
        view = "year" if view_of(period) == "year" and actual.view == "year" else actual.view
        other = side_of(books, version, view)
        if (
            other.view != actual.view
            and not (span and other.covered)
            and "year" not in (other.view, actual.view)
        ):
            raise Unanswerable(
                f"{other.table} has no {version.lower()} for the same period as those actuals."
            )
        shared, more = _covered(other, span)
        return Timing(
            Timed(actual, shared, ACTUAL),
            Timed(other, shared, version),
            [*notes, *more, *_spreading(actual, shared), *_spreading(other, shared)],
        )
    if span is None or actual.covered is None:
        raise Unanswerable(f"I see no {wanted} figures for {books.name}.")
    if version == PRIOR_MONTH and not period and wanted != PRIOR_PERIOD:
        span = Span(span.last, span.last) if actual.figures[MONTHS].max() == 1 else span
    earlier = span.shifted(-12 if version == PRIOR_YEAR else -span.length) if version else None
    earlier = earlier or named_span(wanted, actual.covered.last, books.year_start)
    known = _covered(actual, earlier)[0]
    if known and known != earlier and version:
        span = known.shifted(span.first - earlier.first)
        notes.append(
            f"{actual.table} starts in {Span(known.first, known.first)}, so only {span} is compared."
        )
    _spreading(actual, span), _spreading(actual, known)
    return Timing(Timed(actual, span, str(span)), Timed(actual, known, str(known)), notes)


def _covered(side: Side, span: Span | None) -> tuple[Span | None, list[str]]:
    if span is None or side.covered is None:
        return span, []
    shared, figures = span.within(side.covered), side.figures
    what = f"{side.version.lower()} figures" if side.version != ACTUAL else "actuals"
    if (
        shared is None
        or not ((figures[MONTH] <= span.last) & (figures[MONTH] + figures[MONTHS] > span.first)).any()
    ):
        raise Unanswerable(f"{side.table} has no {what} for {span}; they cover {side.covered}.")
    notes = [f"{side.table} has {what} only for {shared}, so other months are left out."] * (shared != span)
    if undated := int((figures[MONTH].isna() & (figures[AMOUNT] != 0)).sum()):
        notes.append(f"Left out {wording.counted(undated, 'row')} of {side.table} without a date.")
    return shared, notes


def _spreading(side: Side, span: Span | None) -> list[str]:
    """A budget for a longer period is spread evenly. Actuals never are."""
    if span is None or (figures := side.figures)[MONTHS].max() == 1:
        return []
    first, end = figures[MONTH], figures[MONTH] + figures[MONTHS]
    cut = ((first < span.first) & (end > span.first)) | ((first <= span.last) & (end > span.last + 1))
    if not cut.any():
        return []
    own = Span(int(first[cut].iloc[0]), int(end[cut].iloc[0]) - 1)
    if side.version not in (BUDGET, FORECAST):
        raise Unanswerable(f"{side.table} has one figure for {own}, so it cannot tell {span} apart.")
    return [f"The {side.version.lower()} is one figure for {own}; it is spread evenly over those months."]
