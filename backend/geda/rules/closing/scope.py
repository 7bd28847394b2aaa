"""What a sentence is about: which labels, split by what, for which months, against what."""

from dataclasses import dataclass, field
from datetime import date
from itertools import product

from geda.closing.books import Books
from geda.closing.cuts import MONTHLY, QUARTERLY, meanings_of
from geda.closing.months import Span, block_of, first_day, month_of
from geda.closing.terms import ACTUAL, BUDGET, FORECAST, PRIOR_YEAR
from geda.closing.timing import LATEST, LATEST_QUARTER, PRIOR_PERIOD, YEAR, YTD
from geda.rules.closing.periods import LAST_MONTH, PERIOD, RECENT, is_named
from geda.rules.closing.sentence import DIMENSION, FILLER, LABEL, ROLE, Mark, Sentence, taken
from geda_functions.engine.periods import parse

_PROFITS = ("gross profit", "operating profit", "net profit", "ebitda", "profit before tax", "profit")


@dataclass
class Scope:
    """Each list holds the ways in which the words can be read, the likeliest first."""

    only: list[list[str]] = field(default_factory=lambda: [[]])
    periods: list[str] = field(default_factory=lambda: [""])
    by: list[str] = field(default_factory=list)
    per: str = ""
    earlier: str = ""  # a second period, to compare with
    is_plural: bool = False  # of what `by` names
    is_unsure: bool = False


def scope_of(sentence: Sentence, books: Books, today: date) -> Scope:
    scope = Scope()
    _periods(sentence, books, scope, today)
    _labels(sentence, books, scope)
    for mark in sentence.take(DIMENSION, "line", "month", "quarter", "quarterly"):
        name = {"line": books.line, "month": MONTHLY, "quarter": QUARTERLY, "quarterly": QUARTERLY}.get(
            mark.kind, mark.value
        )
        before = sentence.beside(mark, -1, ())
        if mark.kind == "line" and before and before.kind == DIMENSION:
            continue
        if (
            mark.kind == "line"
            and sentence.word(mark.start) in ("category", "type")
            and len(books.dimensions) > 1
        ):
            scope.is_unsure |= not books.is_statement and len(books.dimensions) > 2
        scope.by += [name] * (name not in scope.by)
        scope.is_plural |= sentence.is_plural(mark)
    sentence.take("by", "total")
    for mark in sentence.of("percent"):  # "what share of the variance" is no variance in percent
        whole = sentence.beside(mark, 1, (FILLER, "total", PERIOD, LABEL))
        is_of = sentence.word(mark.end) == "of"
        scope.is_unsure |= bool(is_of and whole and whole.kind in ("variance", "overspend", "underspend"))
    scope.is_unsure |= bool(scope.per) and sentence.says("variance")
    return scope


def base_of(sentence: Sentence, books: Books, scope: Scope) -> str | None:
    """What the actuals are held against, where the sentence says."""
    named = {
        "budget": sentence.has("budget", "bva", "unbudgeted", "overspend", "underspend")
        and not sentence.has("forecast"),
        "forecast": sentence.has("forecast"),
        "prior year": sentence.has("prior_year", "yearly"),
        PRIOR_PERIOD: sentence.has("prior_period", "monthly_change"),
        scope.earlier: bool(scope.earlier),
    }
    base = next((name for name, is_named in named.items() if is_named), None)
    kinds = {
        "budget": ("budget", "bva"),
        "forecast": ("forecast",),
        "prior year": ("prior_year", "yearly"),
        PRIOR_PERIOD: ("prior_period", "monthly_change"),
    }
    marks = sentence.take(*kinds.get(base or "", ()))
    scope.is_unsure |= bool(scope.earlier and base != scope.earlier)
    if base == PRIOR_PERIOD and scope.periods == [""]:
        scope.periods = [LATEST_QUARTER if "q" in sentence.said(marks[0]).casefold() else LATEST]
    return base


def usual_base(books: Books) -> str:
    return next((own.lower() for own in (BUDGET, FORECAST, PRIOR_YEAR) if books.side(own)), "prior year")


def _periods(sentence: Sentence, books: Books, scope: Scope, today: date) -> None:
    now = books.actual.covered
    for mark in sentence.of(RECENT) if now else ():
        assert now
        start = block_of(now.last, 12, books.year_start).first
        span = (
            Span(start, start + mark.value - 1)
            if mark.value > 0
            else Span(now.last + mark.value + 1, now.last)
        )
        mark.kind, mark.value = PERIOD, written(span)
    for mark in sentence.of(LAST_MONTH):
        before = sentence.beside(mark, -1)
        if sentence.of(PERIOD) or (before and before.kind in ("versus", "rise", "fall", "change", "grow")):
            mark.kind = "prior_period"
        elif now:
            length, mark.is_taken = 1 if mark.value == "month" else 3, True
            latest = block_of(now.last, length, books.year_start)
            last = block_of(month_of(today), length, books.year_start).shifted(-length)
            spans = [last] if last.within(now) else [latest, latest.shifted(-length)]
            scope.periods = [written(span) for span in spans if span.within(now)]
    marks = sentence.of(PERIOD)
    named = [mark for mark in marks if is_named(mark.value)]
    if len(named) == 2:
        first, second = taken(named)
        is_forward = sentence.word(first.start - 1) in ("from", "between") or sentence.word(
            second.start - 1
        ) in ("to", "and", "with")
        is_forward = is_forward and (
            sentence.word(first.start - 1) in ("from", "between") or _is_before(first.value, second.value)
        )
        if not is_forward and _is_before(first.value, second.value):  # "August vs September"
            is_forward = not sentence.has("over", "under")
        scope.earlier, scope.periods = (
            (first.value, [second.value]) if is_forward else (second.value, [first.value])
        )
        return
    values = list(dict.fromkeys(mark.value for mark in marks))
    is_of_year = [
        own for own in values if own in (YEAR, "this year") or (own[-4:].isdigit() and len(own) <= 6)
    ]
    rest = [own for own in values if own not in is_of_year]
    if len(rest) > 1:
        return
    if (rest and not is_named(rest[0])) or not rest:
        taken(marks)
    else:
        taken(mark for mark in marks if mark.value in (rest[0], "this year"))
    years = [own for own in is_of_year if is_named(own)]
    period = next(iter(rest or years or [YEAR if own == YEAR else "this year" for own in is_of_year]), None)
    if period == "this year":
        is_plan_only = sentence.has("budget", "forecast") and not sentence.has(
            "versus", "variance", "over", "under"
        )
        is_rolling = now and now.length > 12 and books.is_statement
        period = YEAR if is_plan_only else "" if is_rolling or not now or now.length == 12 else YTD
    has_both = {side.view for side in books.sides if side.version == ACTUAL} >= {"", "ytd"}
    if period is not None:
        scope.periods = [period]
    elif has_both and scope.periods == [""] and not sentence.has("pack", "dashboard"):
        scope.periods = [LATEST, YTD]
    if period and period[0] in "QH" and books.year_start > 1 and now:
        scope.periods = [f"FY{block_of(now.last, 12, books.year_start).last // 12}-{period}", period]


def _is_before(first: str, second: str) -> bool:
    one, other = parse(first), parse(second)
    return one.yearless == other.yearless and one.first < other.first


def written(span: Span) -> str:
    return "..".join(dict.fromkeys(f"{first_day(month):%Y-%m}" for month in span))


def _labels(sentence: Sentence, books: Books, scope: Scope) -> None:
    choices: list[list[list[str]]] = []  # for each phrase, the ways to read it
    is_leaving_out = False
    has_line = any(pair[0] == books.line for mark in sentence.of(LABEL) for pair in mark.value)
    for mark in sentence.of(LABEL, ROLE, "spend", "overspend", "underspend", "without"):
        if mark.kind == "without":
            is_leaving_out = mark.is_taken = bool(
                (after := sentence.beside(mark, 1)) and after.kind in (LABEL, ROLE)
            )
            continue
        ways = (
            _label(sentence, books, mark)
            if mark.kind == LABEL
            else _role(sentence, books, mark, scope, has_line)
        )
        if ways is None:
            continue
        mark.is_taken = mark.kind not in ("overspend", "underspend")
        before = sentence.beside(mark, -1, (FILLER, "total", "actual"))
        is_divisor = before and before.kind == "percent" and "of" in sentence.stems[before.end : mark.start]
        after = sentence.beside(mark, 1, ())
        is_divisor = is_divisor or (
            after and sentence.said(after) == "ratio" and sentence.word(mark.start - 1) == "to"
        )
        following = sentence.beside(mark, 1, (FILLER, "total", PERIOD))
        is_owner = (
            following
            and following.kind in ("budget", "variance")
            and sentence.word(mark.end) not in ("is", "was")
        )
        if is_divisor and not (scope.per or is_owner) and (ways[0] or mark.kind != LABEL):
            scope.per = ways[0][0] if ways[0] else "costs"
            scope.is_unsure |= len(ways) > 1
        else:
            choices.append([[f"not {own}" for own in way] for way in ways] if is_leaving_out else ways)
    scope.only = [list(dict.fromkeys(own for way in ways for own in way)) for ways in product(*choices)][:6]


def _label(sentence: Sentence, books: Books, mark: Mark) -> list[list[str]]:
    """ "The Marketing department" names the column too."""
    pairs = mark.value
    for way in (1, -1):
        other = sentence.beside(mark, way, ())
        if other and other.kind == DIMENSION and way < 0 and sentence.words[mark.start].isdigit():
            other.is_taken = True  # "account 6100", whose codes have a column of their own
        name = other and (
            books.line if other.kind == "line" else other.value if other.kind == DIMENSION else None
        )
        is_total = any(label in books.totals for _, label in pairs)
        if other and (own := [pair for pair in pairs if pair[0] == name]) and not is_total:
            is_split = way < 0 and sentence.word(other.start - 1) in ("by", "per", "each", "which")
            is_many = sentence.is_plural(other) and len(sentence.of(LABEL)) == 1
            if not (is_split or is_many):
                pairs, other.is_taken = own, True
    return [[label if len(meanings_of(books, label)) == 1 else f"{name}: {label}"] for name, label in pairs]


def _role(
    sentence: Sentence, books: Books, mark: Mark, scope: Scope, has_line: bool
) -> list[list[str]] | None:
    """None where the books have no such total."""
    role, roles = mark.value if mark.kind == ROLE else "costs", books.roles
    kinds = {own.kind for own in books.lines.values() if not own.is_memo}
    is_cost = role in ("costs", "expenses")
    before = sentence.beside(mark, -1, ())
    is_apposed = (
        before
        and before.kind in (LABEL, ROLE)
        and (before.kind == ROLE or any(p[0] == books.line for p in before.value))
    )
    names_costs = has_line or any(
        own.value in ("opex", "cost of sales") for own in sentence.marks if own.kind == ROLE
    )
    is_divisor = sentence.word(mark.start - 1) in ("of", "total") and sentence.has("percent")
    if (
        is_cost
        and not is_divisor
        and (
            is_apposed
            or (names_costs and (mark.kind != ROLE or sentence.word(mark.end) in ("on", "for", "of")))
        )
    ):
        return [[]]  # "travel costs", "spend on travel"
    if role == "revenue" and is_apposed and before and before.kind == LABEL:
        lines = [books.lines.get(label) for _, label in before.value]
        if all(own and own.kind == "income" for own in lines):
            return [[]]
    if (is_cost and "income" not in kinds) or (role == "revenue" and kinds == {"income"}):
        return [[]]
    if is_cost and "costs" in roles:
        ways = [["costs"]]
        parts = [roles[own] for own in ("cost of sales", "opex") if own in roles]
        is_sum = not sentence.has("line", DIMENSION, "which", "most", "why")
        if books.is_statement and len(parts) == 2 and is_sum and roles["costs"] not in books.layout:
            ways.append(parts)
        if role == "expenses" and "opex" in roles and "cost of sales" in roles:
            ways.insert(0, [roles["opex"]])
        return ways
    if role in roles:
        return [[roles[role]]]
    if role in _PROFITS and "profit" in roles:
        is_the_same = role == "net profit" and not books.is_statement
        scope.is_unsure |= not is_the_same
        return [[roles["profit"]]]
    return None
