"""Sentences on the budget that is left or used, and on the run rate."""

from geda.closing.books import Books
from geda.closing.months import Span, block_of
from geda.closing.timing import YEAR, YTD
from geda.rules.closing.periods import PERIOD, is_named
from geda.rules.closing.scope import Scope, written
from geda.rules.closing.sentence import Sentence
from geda.rules.closing.shapes import COMPARING, Ways, is_yes_or_no, splits_of, tops_of


def is_outlook(sentence: Sentence, scope: Scope) -> bool:
    is_spent = sentence.has("spend") and sentence.has("how_much") and sentence.says("of")
    is_share = sentence.has("budget") and (sentence.has("percent") or is_spent)
    is_rate = sentence.has("average") and sentence.has("a_month") and not sentence.has("budget")
    return (
        sentence.has("left", "used", "run_rate", "projection", "rest_of_year")
        or (is_share and not (scope.per or sentence.has("margin", *COMPARING)))
        or is_rate
        or (sentence.has("on_track") and scope.periods == [YEAR])
    )


def outlook(sentence: Sentence, books: Books, scope: Scope, beyond: str) -> tuple[str, Ways]:
    tops, is_monthly = tops_of(sentence, scope), bool(sentence.take("a_month", "average"))
    marks = [mark for mark in sentence.marks if mark.kind == PERIOD]
    is_annual = any(
        own.value in (YEAR, "this year") or own.value.removeprefix("FY").isdigit() for own in marks
    )
    keep = next((own for own in ("over", "under") if sentence.take(own, f"{own}spend")), None)
    is_within = bool(sentence.take("within", "on_track"))
    keep = keep or ("under" if is_within else "over" if beyond else None)
    in_percent, now = bool(sentence.take("percent")), books.actual.covered
    periods = ["" if own in (YEAR, YTD) else own for own in scope.periods]
    if is_annual and is_named(periods[0]) and sentence.of(PERIOD):  # "of the annual budget, in March"
        periods, scope.is_unsure = [f"{YTD} {periods[0]}"], True
        sentence.take(PERIOD)
    if sentence.has("rest_of_year") and sentence.has("projection", "actual") and sentence.has("budget"):
        figures = ["actuals plus budget", "projection"]
    elif (
        sentence.has("run_rate", "projection")
        or (sentence.has("on_track") and not is_monthly)
        or (is_monthly and not sentence.has("left", "rest_of_year"))
    ):
        figures = _rates(sentence, is_annual, is_monthly, keep)
        scope.is_unsure |= in_percent or sentence.has("left", "rest_of_year")
    elif sentence.has("left") or (is_monthly and sentence.has("rest_of_year")):
        figures = ["left a month" if is_monthly else "left %" if in_percent else "left"]
        keep = None if is_monthly else keep
    elif sentence.take("rest_of_year") and now:
        rest = Span(now.last + 1, block_of(now.last, 12, books.year_start).last)
        sentence.take("budget")
        scope.is_unsure = True
        return "account_figure", {"version": ["budget"], "period": [written(rest)]}
    else:
        figures = ["used"]
        scope.is_unsure |= not (in_percent or beyond or tops[0] or sentence.says("utilisation"))
        to_date = (sentence.beside(own, 1, ()) for own in marks if own.value == YTD)
        if now and any(own and own.kind == "budget" for own in to_date):
            periods = [written(now.within(block_of(now.last, 12, books.year_start)) or now)]
    scope.is_unsure |= beyond.endswith("%") != (bool(beyond) and figures[0] in ("used", "left %"))
    sentence.take("budget", "used", "left", "rest_of_year", "run_rate", "projection", "amount")
    splits = splits_of(sentence, books, scope, sentence.has("which") or tops != [0])
    if keep and not splits[0] and not is_yes_or_no(sentence):  # "how far over?": the figure itself
        keep, scope.is_unsure = None, scope.is_unsure or keep == "under" or bool(beyond)
    ways: Ways = {"figure": figures, "by": splits, "period": periods}
    return "budget_outlook", ways | {"keep": [keep], "beyond": [beyond], "top": tops}


def _rates(sentence: Sentence, is_annual: bool, is_monthly: bool, keep: str | None) -> list[str]:
    """A run rate may be a month's or a year's, and a projection may also rest on the budget."""
    sentence.take("variance", "versus", "forecast")
    if keep or sentence.has("budget"):
        figures = [
            "projected variance",
            *["projection"] * (not (keep or sentence.has("variance", "how_much"))),
        ]
    elif is_annual or sentence.has("projection"):
        figures = ["projection"]
    else:
        figures = ["run rate", *["projection"] * (not is_monthly)]
    is_by_rate = sentence.has("run_rate") or sentence.says(
        "annualise", "annualised", "extrapolate", "extrapolated"
    )
    return figures + ["actuals plus budget"] * (not (is_by_rate or is_monthly))
