"""What each column of a statement holds: its version, and its period."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from geda.closing import terms
from geda.closing.months import Span, block_of, span_in
from geda.closing.terms import ACTUAL, PRIOR_YEAR, View
from geda.tables.text import fold
from geda_functions.dataset import NO_YEAR


@dataclass(frozen=True)
class Heading:
    version: str
    view: View
    span: Span | None


def headings_of(texts: Mapping[int, str], titles: Sequence[str], year_start: int) -> dict[int, Heading]:
    """Without columns that compare or sum up others.

    Empty where two cannot be told apart, as regions cannot.
    """
    titled = next((span for title in titles if (span := span_in(title, year_start))), None)
    named = next((own for title in titles if (own := terms.versions_in(title))), [])
    usual = named[0] if len(named) == 1 and not any(map(terms.versions_in, texts.values())) else ACTUAL
    found = {}
    for column, text in texts.items():
        versions, span = terms.versions_in(text), span_in(text, year_start)
        if terms.COMPARISON.search(fold(text)) or len(versions) > 1:
            continue
        version, view = (versions or [usual])[0], terms.view_in(text)
        if version == PRIOR_YEAR and span and span.first // 12 > NO_YEAR:
            version = ACTUAL
        found[column] = Heading(version, view, span)
    found = _dated(found, titled, year_start)
    periodic = [own for own in found.values() if not own.view]
    finest = {own.version: min(_length(one) for one in periodic if _alike(one, own)) for own in periodic}
    several = {own.version for own in found.values() if sum(_alike(one, own) for one in found.values()) > 1}
    kept = {
        column: own
        for column, own in found.items()
        if own.version not in several or (not own.view and _length(own) == finest.get(own.version))
    }
    return kept if len(set(kept.values())) == len(kept) else {}


def _length(heading: Heading) -> int:
    return heading.span.length if heading.span else 0


def _alike(one: Heading, other: Heading) -> bool:
    """`one` is a period's column of the other's version, and lies in its year or beside it."""
    if one.version != other.version or one.view:
        return False
    return not (one.span and other.span) or abs(one.span.last - other.span.last) < 12


def _dated(found: Mapping[int, Heading], titled: Span | None, year_start: int) -> dict[int, Heading]:
    """A heading takes from the title what it does not say itself."""
    spans = [own.span for own in found.values() if own.span]
    only_years = all(span.length == 12 for span in spans)
    dated, before = {}, dict[tuple[str, View], int]()
    yearless = [span for span in spans if span.first // 12 == NO_YEAR]
    wraps = len(yearless) > 2 and yearless[-1].first < yearless[0].first
    for column, own in found.items():
        span = own.span
        if span and span.first // 12 == NO_YEAR:
            years = (titled.last // 12 if titled else NO_YEAR + wraps) - NO_YEAR - wraps
            span = span.shifted(12 * years)
            span = span.shifted(12) if wraps and span.first < before.get((own.version, own.view), 0) else span
            before[own.version, own.view] = span.first
        elif span and titled and only_years and own.view != "year":  # "2025" under "September 2026"
            span = titled.shifted(12 * (span.last // 12 - titled.last // 12))
        elif not span:
            latest = max((one for one in spans if one.first // 12 > NO_YEAR), default=None)
            span = (titled or latest) if only_years else latest or titled
        is_year = span and span.length == 12 and own.view == "year" and own.span
        dated[column] = replace(
            own, span=span, view="" if is_year and only_years and _all_years(found) else own.view
        )
    last = max((own.span.last for own in dated.values() if own.span and own.version == ACTUAL), default=None)
    has_ytd = any(own.view == "ytd" for own in dated.values()) and not (titled and titled.length == 3)
    for column, own in dated.items():
        if own.span and last is not None and own.view and own.span.length != 12:
            end = last if own.span.length > 1 else own.span.last
            year = block_of(end, 12, year_start)
            dated[column] = replace(own, span=year if own.view == "year" else Span(year.first, end))
        elif titled and own.span == titled and not own.view and has_ytd:  # the title speaks of those columns
            dated[column] = replace(own, span=Span(titled.last, titled.last))
    return dated


def _all_years(found: Mapping[int, Heading]) -> bool:
    return all(own.span and own.span.length == 12 for own in found.values())
