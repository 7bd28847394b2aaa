"""Periods become filters on a date column."""

import re

from geda.catalog.abbreviations import written_out
from geda.catalog.words import root, stem
from geda.rules.language.mentions import Mention
from geda.rules.passes.filters import has_blanks
from geda.rules.passes.groups import is_already_per
from geda.rules.passes.parse import BE, EDGE, NotUnderstood, Parse, is_filler
from geda_functions import Ambiguous, Filter, Unanswerable
from geda_functions.arguments import Operator
from geda_functions.dataset import Field
from geda_functions.engine import periods

CHANGES = ("growth", "change", "rise", "fall", "difference")
_STEPS = ("day", "week", "month", "quarter", "year", "period_on_period", "over_time", "chart")
_PAST = ("ed", "paid", "sent")  # how a verb such as "shipped" or "repaid" ends
_BOUNDS: dict[str, Operator] = {
    "before": "<", "prior to": "<", "earlier than": "<", "after": ">", "later than": ">", "since": ">=",
    "until": "<=", "till": "<=", "through": "<=", "up to": "<=", "as of": "<=", "by": "<=", "ab": ">=",
}  # fmt: skip


def read_periods(parse: Parse) -> None:
    _verbs_as_dates(parse)
    _earlier(parse)
    _years_as_numbers(parse)
    _weekends(parse)
    for mention in parse.free("period"):
        if mention not in parse.used:
            _one(parse, mention)
    _year_to_date(parse)


def _verbs_as_dates(parse: Parse) -> None:
    """What was "paid in March" is about the payment's date, not the column Paid."""
    for mention in parse.free("column"):
        dates = tuple(option for option in mention.options if parse.kind_of(option) == "date")
        following = parse.after(mention, "in", "on", "during", "between", "since")
        timed = following.kind == "period" or following.word in ("after", "before")
        if dates and timed and mention.word.endswith(_PAST) and not parse.is_column(mention, "number"):
            parse.change(mention, options=dates)


def _years_as_numbers(parse: Parse) -> None:
    """The 2000 of "between 500 and 2000" is no year."""
    for mention in parse.free("period"):
        previous = parse.before(mention, "of", "is", "=", "between", "and")
        valued = parse.is_column(previous, "number") and (parse.dataset.time is None or previous.has("year"))
        if mention.text.isdigit() and (valued or _between_amounts(parse, mention)):
            parse.change(mention, kind="number", number=float(mention.text), cues=frozenset(), period=None)


def _weekends(parse: Parse) -> None:
    for cue in parse.cued("weekend", "workdays"):
        days = periods.WEEKDAYS[5:] if cue.has("weekend") else periods.WEEKDAYS[:5]
        parse.places[len(parse.request.filters)] = cue
        parse.request.filters.append(Filter(column=_column(parse, cue), op="during", values=list(days)))
        parse.request.cues.add("either")
        parse.take(cue)
        if parse.cued("weekend", "workdays"):
            raise NotUnderstood("Ask for weekends and for weekdays one at a time, or by day of the week.")


def _earlier(parse: Parse) -> None:
    """The previous year is the one before the period named, here or in the last question, and else before
    today.
    """
    for mention in [m for m in parse.free("period") if m.has("earlier")]:
        unit = next(unit for unit in ("year", "quarter", "month") if unit in mention.word)
        steps = 1 if mention.word.endswith("after") or mention.word.startswith("following") else -1
        named = [m.period for m in parse.free("period") if not m.has("earlier") and m.period]
        if named:
            parse.change(mention, period=shifted(named[0], unit, steps))
        else:
            parse.request.cues.add(f"{unit}_{'before' if steps < 0 else 'after'}")


def shifted(text: str, unit: str, steps: int = -1) -> str:
    """The same period a year, a quarter or a month earlier, or later."""
    if ".." in text:
        return "..".join(part and shifted(part, unit, steps) for part in text.split(".."))
    period = periods.parse(text)
    if unit == "year" and not period.yearless:
        return re.sub("[0-9]{4}", lambda year: str(int(year[0]) + steps), text, count=1)
    month = period.first.month + steps * periods.MONTHS_IN[unit]
    if period.grain != unit or (period.yearless and not 1 <= month <= 12):
        side = "before" if steps < 0 else "after"
        raise Unanswerable(f"I cannot tell which {unit} comes {side} {periods.spoken(text)}; name it.")
    start, _ = periods.month_span(period.first.year, month, 1)
    part = (
        f"Q{start.month // 3 + 1}"
        if unit == "quarter"
        else periods.MONTHS[start.month - 1]
        if period.yearless
        else f"{start.month:02}"
    )
    return part if period.yearless else f"{start.year}-{part}"


def _between_amounts(parse: Parse, mention: Mention) -> bool:
    other = (
        parse.after(mention, "and", "to")
        if parse.before(mention).word == "between"
        else parse.before(mention, "and")
    )
    return other.kind == "number" and "between" in (parse.before(mention).word, parse.before(other).word)


def _one(parse: Parse, mention: Mention) -> None:
    text, column = _text(mention), _column(parse, mention)
    following = next((m for m in parse.free("period") if m.start > mention.start), EDGE)
    op: Operator = "during"
    if following.has("range_end") and not _are_contrasted(parse, mention, following):
        text = f"{text}..{_text(following)}"
        parse.take(following, *[m for m in parse.span(mention, following) if m.has("minus")])
    else:
        op = _bound(parse, mention, text)
    negation = parse.before(mention, "in", "for", "during", "on", "from")
    negate = parse.is_cue(negation, "not") and op == "during"
    parse.take(mention, *([negation] if negate else []))
    _add_period(parse, Filter(column=column, op=op, values=[text], negate=negate), mention)


def _are_contrasted(parse: Parse, first: Mention, last: Mention) -> bool:
    """In "growth from 2023 to 2024" the two are set against each other, and are no range."""
    if parse.cued("compare") and parse.before(first, "end", "of").word == "between":
        return True
    text = _text(first)
    if text.isdigit() and last.period == str(int(text) + 1) and parse.cued("period_on_period"):
        return True
    stepped = parse.request.chart or any(
        m.has(*_STEPS) and not m.has("whole_year") and not is_already_per(parse, m) for m in parse.items
    )
    return bool(parse.cued(*CHANGES, "period_on_period")) and not stepped


def _bound(parse: Parse, mention: Mention, text: str) -> Operator:
    """Use up the word that makes a period a bound, as in "since March" and "2020 onwards"."""
    lead = parse.before(mention, "end", "of")
    if parse.after(mention).word in ("onwards", "onward", "or later", "and later"):
        parse.take(parse.after(mention))
        return ">="
    deadline = lead.end < mention.start or len(text) == 10  # "by the end of May", or by a day
    if lead.word in _BOUNDS and not mention.has("range_end") and (lead.word != "by" or deadline):
        parse.take(lead)
        op = _BOUNDS[lead.word]
        if parse.before(lead).word == "or":  # "on or before"
            return "<=" if op.startswith("<") else ">="
        return op
    if lead.word == "over":
        parse.take(lead)
    return "during"


def _add_period(parse: Parse, condition: Filter, mention: Mention) -> None:
    """A second period of the same sort joins the filter of the first."""
    request, text = parse.request, str(condition.values[0])
    for place, earlier in enumerate(request.filters):
        alike = earlier.op == "during" and _yearless(str(earlier.values[0])) == _yearless(text)
        same = (earlier.column, earlier.op, earlier.negate) == (
            condition.column,
            condition.op,
            condition.negate,
        )
        if alike and same:
            if text not in earlier.values:
                request.filters[place] = earlier.model_copy(update={"values": [*earlier.values, text]})
            between = parse.span(parse.places[place], mention)
            if any(m.has("versus", "compare") or m.word == "than" for m in between):
                request.contrast = condition.column
            return
    parse.places[len(request.filters)] = mention
    request.filters.append(condition)


def _yearless(text: str) -> bool:
    return text in periods.WEEKDAYS or periods.parse(text).yearless


def _text(mention: Mention) -> str:
    if len(mention.options) > 1:
        ways = [periods.spoken(option.field) for option in mention.options]
        raise Ambiguous(f"Is {mention.text} {ways[0]} or {ways[1]}?", ways, mention.word)
    return mention.options[0].field if mention.options else mention.period or ""


def _column(parse: Parse, mention: Mention) -> str:
    """The date column named beside the period, else the one that dates the rows."""
    previous = parse.before(mention, also=_leads_to_period)
    if _only_introduces(parse, previous, mention):
        parse.take(previous)
    if parse.is_column(previous, "year") and mention.text.isdigit() and previous.loose:
        return parse.pick(previous, "year").field  # "built before 2010"
    for near in (previous, parse.after(mention)):
        if _names_a_date(parse, near) and not parse.before(near).has("which", "by", "earliest", "latest"):
            return parse.pick(near, "date").field
    if basis := _date_gone_by(parse):
        return basis
    verbs = [m for m in parse.free("column") if m.word.endswith("ed") and parse.options(m, "date")]
    if verbs:
        return parse.pick(verbs[0], "date").field
    if hinted := _date_of_a_verb(parse, mention):
        return hinted
    dated = [item.column for item in parse.request.filters if item.column in parse.dataset.fields]
    if not dated and parse.dataset.time is None:
        raise Unanswerable(f"{parse.entry.name} has no dates, so I cannot pick out {mention.text}.")
    return dated[-1] if dated else parse.dataset.time or ""


def _leads_to_period(mention: Mention) -> bool:
    linking = is_filler(mention) or mention.word in (*BE, "since", "and", "or", "by")
    return linking or mention.kind in ("period", "value") or mention.has("not")


def _only_introduces(parse: Parse, unit: Mention, period: Mention) -> bool:
    """The month of "in the month of May" is no breakdown."""
    return (
        unit.has("year", "month", "quarter", "fiscal_year", "whole_year")
        and unit.word in ("year", "month", "quarter", "calendar year", "full year")
        and parse.before(period, "of") is unit
        and not parse.before(unit).has("by", "which", "high", "low")
    )


def _names_a_date(parse: Parse, mention: Mention) -> bool:
    if mention.kind != "column" or not parse.options(mention, "date"):
        return False
    numeric = parse.is_column(mention, "number") and not parse.is_column(mention, "date")
    return (mention.word.endswith(_PAST) or not numeric) and not mention.has(
        "day", "month", "year", "quarter"
    )


def _date_gone_by(parse: Parse) -> str | None:
    """As in "in March, going by delivery date"."""
    for basis in [m for m in parse.free("column") if parse.is_column(m, "date") and _says_date(parse, m)]:
        lead = parse.before(basis)
        if lead.has("by") or lead.word in ("using", "("):
            column = parse.pick(basis, "date").field
            stepped = any(m.has(*_STEPS[:5]) for m in parse.items)
            if lead.word != "by" or (parse.cued(*CHANGES, "count") and not stepped):
                parse.take(lead)
            if stepped or lead not in parse.used:
                parse.used.discard(basis)
            return column
    return None


def _says_date(parse: Parse, mention: Mention) -> bool:
    return "date" in mention.word or parse.after(mention).word == "date"


def _date_of_a_verb(parse: Parse, mention: Mention) -> str | None:
    """Cancel Date, for "cancelled in 2024", also where Cancelled is a status."""
    verb = parse.before(mention, "in", "on", "during", "between", "since", "after", "before")
    dates = [name for name, field in parse.dataset.fields.items() if field.kind == "date" and not field.link]
    named = [name for name in dates if root(stem(verb.word)) in map(root, written_out(name)[0])]
    if len(named) != 1 or not verb.word.endswith(_PAST):
        return None
    if verb.kind == "value" and not has_blanks(parse, parse.dataset.fields[named[0]]):
        parse.take(verb)  # everyone has applied, whatever stage they are at now
    return named[0]


def _year_to_date(parse: Parse) -> None:
    """Without a breakdown by period it is a filter: this year up to today, or a named month's year up to
    it.
    """
    request, time = parse.request, parse.dataset.time
    if time is None or any(m.has("day", "week", "month", "quarter", "chart") for m in parse.items):
        return
    for cue in parse.cued("year_to_date"):
        parse.take(cue)
        for place, item in enumerate(request.filters):
            text = str(item.values[0])
            if not text.isdigit():
                start = "January" if _yearless(text) else text[:4]
                request.filters[place] = item.model_copy(
                    update={"op": "during", "values": [f"{start}..{text}"]}
                )
        if not request.filters:
            field = parse.dataset.fields[time]
            text = _latest_year(parse, field)
            request.filters.append(Filter(column=field.name, op="during", values=[text]))
            request.note(f"Year to date is taken as {periods.spoken(text)}, the latest year in the data.")


def _latest_year(parse: Parse, field: Field) -> str:
    """It ends today, if it is this year."""
    year = min(field.load().max().year, parse.today.year)
    if year == parse.today.year and field.grain in ("day", "month"):
        return f"{year}..{str(parse.today)[: 10 if field.grain == 'day' else 7]}"
    return str(year)
