"""Figures worked out from dates: the year of one, or the days between two."""

from geda.catalog.words import name_words, stem
from geda.rules.language.mentions import Mention, Option
from geda.rules.passes.parse import BE, Parse
from geda_functions.engine.expressions import bracketed

_DAYS_IN = {"day": 1, "week": 7, "month": 30.4375, "year": 365.25}
_LENGTHS = ("time", "duration", "how long", "delay", "lag", "tenure")
_LINKS = ("between", "from", "to", "until", "after", "before", "since", "of")


def read_date_parts(parse: Parse) -> None:
    """For a new column: the hire year, the month of the order date."""
    time = parse.dataset.time
    for mention in parse.free() if parse.cued("column") else ():
        part = next((cue for cue in ("year", "quarter", "month") if mention.has(cue)), None)
        if mention.word != part or parse.before(mention).has("by", "count") or parse.cued("since"):
            continue
        dates = [m for m in parse.free("column") if parse.options(m, "date") and m is not mention]
        column = bracketed(parse.pick(dates[0], "date").field) if dates else time and f"[{time}]"
        if column and len(dates) <= 1:
            label = column[1:-1].replace("Date", "").strip() + f" {part.title()}"
            parse.merge(mention, mention, Option(f"{part.upper()}({column})", 1, label=label.strip()))


def read_durations(parse: Parse) -> None:
    """Days between two dates, days to ship, years since hiring."""
    timing = [m for m in parse.free() if m.has(*_DAYS_IN) and m.plural]
    timing = [
        m for m in timing if not parse.is_column(m, "number") or (m.loose and parse.after(m).word in _LINKS)
    ]
    timing += [m for m in parse.free("word", "unknown") if m.word in _LENGTHS]
    if not timing:
        return
    _statuses_as_dates(parse)
    length, dates, time = timing[0], _named_dates(parse), parse.dataset.time
    if time is None or parse.dataset.fields[time].grain != "day" or not _is_duration(parse, length, dates):
        return
    unit = next((cue for cue in _DAYS_IN if length.has(cue)), "year" if length.word == "tenure" else "day")
    since = bool(parse.cued("since")) or length.word == "tenure"
    names = [time, *(parse.pick(mention, "date").field for mention in dates[:2])][-2:]
    if since and len(dates) < 2:
        text, label = f"TODAY() - [{names[-1]}]", f"{unit.title()}s since {names[-1]}"
        parse.take(*parse.cued("since"))
    elif len(set(names)) == 2:
        first, last = _in_order(parse, *names)
        text, label = f"[{last}] - [{first}]", f"{unit.title()}s from {first} to {last}"
        parse.take(*parse.cued("difference"))
    else:
        parse.used -= set(dates)
        return
    parse.take(*timing[1:], *[m for m in [parse.before(length)] if m.has("count")])
    parse.merge(
        length, length, Option(text if unit == "day" else f"({text}) / {_DAYS_IN[unit]}", 1, label=label)
    )


def _statuses_as_dates(parse: Parse) -> None:
    """As in "days until settled", where Settled is also a status."""
    dates = [name for name, field in parse.dataset.fields.items() if field.kind == "date"]
    for value in parse.free("value"):
        named = [name for name in dates if stem(value.word) in name_words(name)]
        if named and parse.before(value, "being").word in ("and", "to", "until"):
            parse.change(value, kind="column", options=(Option(named[0], 0.8),))


def _named_dates(parse: Parse) -> list[Mention]:
    dates = [m for m in parse.free("column", "table") if parse.options(m, "date") and not m.has(*_DAYS_IN)]
    return [
        m
        for m in dates
        if m.kind == "column" or parse.before(m).word in ("from", "between", "after", "since")
    ]


def _is_duration(parse: Parse, length: Mention, dates: list[Mention]) -> bool:
    """True of "days to ship" and "shipping time", but not of "which days"."""
    if parse.before(length).word in ("which", "what"):
        return False
    ends = dates if len(dates) == 2 else dates[:1]
    linked = any(parse.before(m, "they", "it", "being", *BE).word in _LINKS for m in ends)
    return linked or length.word == "tenure" or (len(dates) == 1 and parse.after(dates[0]) is length)


def _in_order(parse: Parse, one: str, other: str) -> tuple[str, str]:
    """First the date column that is mostly the earlier."""
    ones, others = (parse.dataset.fields[name].load().iloc[:500] for name in (one, other))
    return (one, other) if (others >= ones).sum() >= (others < ones).sum() else (other, one)
