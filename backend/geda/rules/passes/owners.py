"""Which figure a number in the prompt is a value of."""

from dataclasses import replace

from geda.catalog.words import listed, stem
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.passes.measurable import columns_counting, is_code
from geda.rules.passes.parse import BE, EDGE, Parse, names_rows
from geda.rules.passes.periods import CHANGES
from geda.rules.passes.quantities import columns_in
from geda.rules.request import Figure

_UNITS = ("day", "week", "month", "year")
_NUMERIC = ("number", "year", "month", "quarter")
_LINKS = (*listed("of, =, :, at, #, number, no, id, with, not, by"), *BE)  # from a column to its number


def owner_of(
    parse: Parse, number: Mention, lead: Mention, following: Mention, op: str | None
) -> tuple[Figure | None, Mention]:
    """What the number is a value of, and the mention that says so."""
    if op and _is_size_of_a_change(parse, number, lead):
        return Figure(label="change"), lead
    if beside := _column_beside(parse, number, lead, following, op):
        return beside
    bare = not (number.currency or number.percent)
    if op and bare and (counted := _things_counted(parse, number, following)):
        return counted, number
    if op and (measured := _column_in_unit(parse, number, following)):
        return measured
    if (op is None and bare) or (following.has(*_UNITS) and following.plural):
        return None, number
    ages = [
        name for name in defaults.number_fields(parse.entry) if "age" in defaults.meanings(parse.entry, name)
    ]
    if ages and bare and (number.number or 0) < 100 and names_rows(parse.before(lead, "who", *BE)):
        return Figure(ages[0]), number  # "members over 60"
    earlier = _figures_before(parse, number, op)
    fitting = [m for m in earlier if _fits(parse, m.options[0].field, number)]
    if fitting and (op or not number.percent):
        return _figure_again(parse, fitting[-1], number), fitting[-1]
    return _unnamed_figure(parse, number, lead, op, earlier), number


def figure_of(parse: Parse, owner: Mention, number: Mention = EDGE) -> Figure:
    if fitting := tuple(o for o in owner.options if number.currency and _fits(parse, o.field, number)):
        parse.take(owner)  # "£600 in waste" is its cost
        owner = replace(owner, options=fitting)
    option = parse.pick(owner, *_NUMERIC)
    return Figure(option.field, per=option.per, label=option.label, phrase=owner.word)


def _is_size_of_a_change(parse: Parse, number: Mention, lead: Mention) -> bool:
    """As in "grew by more than 10%" and "more than 10% over budget"."""
    budget = ("over_budget", "under_budget")
    return parse.before(lead, "by").has(*CHANGES, *budget) or parse.after(number).has("growth", *budget)


def _column_beside(
    parse: Parse, number: Mention, lead: Mention, following: Mention, op: str | None
) -> tuple[Figure, Mention] | None:
    previous = parse.before(lead, *_LINKS)
    codes = [o.field for o in previous.options if parse.kind_of(o) == "number" and is_code(parse, o.field)]
    if op is None and codes and previous.kind == "column" and previous not in parse.used:
        parse.take(previous)
        return Figure(codes[0]), previous  # account 6400
    if lead is not number and parse.options(lead, "number") and not parse.is_column(previous, "number"):
        if following.has(*_UNITS):
            parse.take(following)
        return Figure(parse.pick(lead, "number").field), lead  # older than
    adjacent = bool(parse.options(previous, *_NUMERIC)) and (previous.kind == "column" or op is None)
    if adjacent and previous.optional:
        if number.currency and not _fits(parse, previous.options[0].field, number):
            parse.take(previous)  # "bought over £20k" is no quantity
            adjacent = False
        elif previous.options[0].score < 0.5 and parse.is_column(following, "number"):
            adjacent = False
    unit = adjacent and _is_unit_of(following, previous)
    aside = following.optional or number.currency or parse.after(number).word == "in"
    if _may_own(parse, following, number) and not (unit or (adjacent and aside)):
        return figure_of(parse, following, number), following
    if unit and following.kind != "table" and parse.after(number) is following:
        parse.take(following)
    return (figure_of(parse, previous, number), previous) if adjacent else None


def _is_unit_of(following: Mention, column: Mention) -> bool:
    """The days of "a lead time over 5 days"."""
    return following.has(*_UNITS) or column.options[0].field in {o.field for o in following.options}


def _may_own(parse: Parse, following: Mention, number: Mention) -> bool:
    """True of "over 5 units", but not of "over 5 orders", which are rows."""
    if following.kind == "cue" or not parse.options(following, "number"):
        return False
    return following.kind != "table" or bool(columns_counting(parse, following) or number.currency)


def _things_counted(parse: Parse, number: Mention, following: Mention) -> Figure | None:
    rows = names_rows(following) and not following.optional and not defaults.is_unpivoted(parse.entry)
    if rows or following.word in ("times", "time") or number.word in ("once", "twice"):
        parse.take(*([following] if names_rows(following) or following.word.startswith("time") else []))
        return Figure(stat="count")
    if following.kind == "value" and following.plural:  # "4 or more breakdowns"
        return Figure(stat="count")
    if parse.is_column(following, "text"):
        return Figure(parse.pick(following, "text").field, "distinct")
    return None


def _column_in_unit(parse: Parse, number: Mention, unit: Mention) -> tuple[Figure, Mention] | None:
    names = columns_in(parse, stem(unit.word or "?"))
    if (unit.has(*_UNITS) or unit.kind == "word") and len(names) == 1:  # "took more than 14 days"
        parse.take(unit)
        return Figure(names[0]), number
    return None


def _figures_before(parse: Parse, number: Mention, op: str | None) -> list[Mention]:
    columns = [m for m in parse.items if m.start < number.start and m.kind == "column" and m.options]
    numbers = [m for m in columns if parse.kind_of(m.options[0]) == "number"]
    return [m for m in numbers if not (op and is_code(parse, m.options[0].field))]


def _figure_again(parse: Parse, owner: Mention, number: Mention) -> Figure:
    """A figure named earlier, which may be used up already."""
    was_used = owner in parse.used
    parse.used.discard(owner)
    figure = figure_of(parse, owner)
    if not was_used and not owner.optional and any(names_rows(m) for m in parse.span(owner, number)[1:]):
        parse.used.discard(owner)  # "total revenue of orders above 500" needs it twice
    return figure


def _unnamed_figure(
    parse: Parse, number: Mention, lead: Mention, op: str | None, earlier: list[Mention]
) -> Figure | None:
    names = [name for name in defaults.number_fields(parse.entry) if _fits(parse, name, number)]
    if op is None and len(names) != 1:
        return None
    if parse.items[0].has("again") and not earlier:
        return Figure(label="as before")  # "what about over 90"
    if len(names) == 1:
        return Figure(names[0])
    return Figure(defaults.main_figure(parse.entry, parse.request, bool(number.currency)))


def _fits(parse: Parse, name: str, number: Mention) -> bool:
    field = parse.dataset.fields.get(name)
    if field is None:
        return True
    if number.percent:
        return (
            field.percent
            or bool(defaults.meanings(parse.entry, name) & {"percent", "discount"})
            or "%" in name
        )
    stated = any(other.currency for other in parse.dataset.fields.values())
    return not number.currency or not stated or bool(field.currency)
