"""The words of accounts: which lines are income or costs, and which version a heading names."""

import re
from typing import Literal

from geda.tables.text import fold

Kind = Literal["income", "cost"]
View = Literal["", "ytd", "year"]  # figures for their own period, for the year to date or for the full year

ACTUAL, BUDGET, FORECAST = "Actual", "Budget", "Forecast"
PRIOR_YEAR, PRIOR_MONTH = "Prior year", "Prior month"


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{alternatives})(?![a-z])")


_EARLIER = "(?:prior|previous|prev|last)[ -]"
_VERSIONS = {
    PRIOR_YEAR: _words(
        rf"{_EARLIER}(?:year|yr)|prior(?! (?:month|period|quarter))|last ytd|py|ly|pytd|lytd"
        r"|comparative|vorjahr"
    ),
    PRIOR_MONTH: _words(rf"{_EARLIER}month|vormonat"),
    FORECAST: _words(r"(?:re)?forecasts?|fcst|fcast|fc|outlook|latest estimate|prognose"),
    BUDGET: _words(r"budget(?:s|ed)?|bud|bdgt|plan(?:ned)?|targets?|aop|soll|begroting"),
    ACTUAL: _words(r"actuals?|act|ist|realised|realized"),
}
_YTD, _FULL_YEAR = (
    _words(r"[pl]?ytd|(?:year[ -])?to[ -]date|cumulative"),
    _words("full[ -]year|fy|annual|total"),
)
COMPARISON = re.compile(
    r"%|δ|∆|(?<![a-z])(?:var|variances?|diff|difference|delta|change|growth|vs|v|fav|adv|remaining"
    r"|left|notes?"
    r"|ref|code|abweichung)(?![a-z])"
)

TOTAL = _words(r"totals?|sub-?totals?|net|summe|gesamt")
PROFIT = _words(
    r"profits?|loss|ebitda|ebita|ebit|ebt|pbt|pat|earnings|surplus|deficit|results?|margin|contribution"
    r"|(?:net|operating|gross|pre-?tax) income|income (?:before|after|from operations)|\w*ergebnis|\w*gewinn"
)
REVENUE = _words(r"revenues?|turnover|sales|income|umsatz\w*|\w*erlose|omzet")
DIRECT_COSTS = _words(r"cogs|cos|costs? of (?:goods|sales|revenues?|services?)|direct (?:costs?|expenses)")
OVERHEADS = _words(r"opex|overheads?|operating (?:expenses?|costs?|expenditure)|admin\w* (?:expenses|costs)")
COSTS = _words(r"costs?|expenses?|expenditures?|opex|capex|cogs|spend(?:ing)?|spent|overheads?|\w*kosten")
BALANCES = _words(r"total (?:assets|liabilities)|net assets")
_PLAIN_COST = _words(r"costs? of|(?:income|sales|turnover) tax(?:es)?|expenses?|expenditure|cogs")
_PLAIN_INCOME = _words(
    r"revenues?|turnover|income|(?:interest|fees|rent|grants?) (?:received|earned|receivable)"
    r"|donations|umsatz\w*"
)
_USUAL_COST = _words(
    r"costs?|opex|overheads?|salar\w+|wages|payroll|staff|personnel|labou?r|benefits|pensions?"
    r"|bonus\w*|overtime"
    r"|commissions?|contractors?|subcontract\w*|recruit\w*|training|travel\w*|meals|entertain\w*"
    r"|rent|rates|leases?"
    r"|utilities|electricity|energy|fuel|water|heating|insurance|legal|audit|accounting|professional"
    r"|consult\w+"
    r"|marketing|advertising|promotions?|events|software|hardware|hosting|cloud|it|telecom\w*"
    r"|telephone|phones?"
    r"|office|supplies|stationery|postage|printing|cleaning|security|repairs?|maintenance|facilities"
    r"|equipment"
    r"|materials?|purchases|packaging|ingredients|freight|shipping|delivery|logistics|vehicles?|transport"
    r"|depreciation|amorti[sz]ation|tax\w*|charges|bad debts?|admin\w*|research|r&d|sundr\w+|\w*kosten"
)
PAYEES = _words(r"vendors?|suppliers?|payees?|cost cent(?:er|re)s?")
LINE_HEADERS = _words(r"accounts?|lines?|gl|nominal|(?:cost|expense) (?:type|item|category)|konto|kostenart")
GROUP_HEADERS = _words(r"category|type|class|section|group|item")


def versions_in(text: str) -> list[str]:
    """Those that it names. "Prior year actual" is the prior year."""
    found = [name for name, words in _VERSIONS.items() if words.search(fold(text).replace("_", " "))]
    return found[:1] if found[1:] == [ACTUAL] and found[0] in (PRIOR_YEAR, PRIOR_MONTH) else found


def view_in(text: str) -> View:
    return "ytd" if _YTD.search(fold(text)) else "year" if _FULL_YEAR.search(fold(text)) else ""


def plain_kind(label: str) -> Kind | None:
    """Where the label says so outright."""
    text = fold(label)
    if _PLAIN_COST.search(text):
        return "cost"
    return "income" if _PLAIN_INCOME.search(text) else "cost" if COSTS.search(text) else None


def usual_kind(label: str) -> Kind | None:
    """Also from what such a line usually is: rent is a cost, and product sales are income."""
    text = fold(label)
    if kind := plain_kind(label):
        return kind
    if text.endswith(" sales") or (REVENUE.search(text) and not _USUAL_COST.search(text)):
        return "income"
    return "cost" if _USUAL_COST.search(text) else None
