"""What "how many" counts: rows, different values, or the units in a column."""

from geda.catalog import concepts
from geda.catalog.fields import is_identifier
from geda.catalog.words import name_words, phrase
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.language.reading import lists_people
from geda.rules.passes import quantities
from geda.rules.passes.groups import group_of
from geda.rules.passes.measurable import columns_counting, is_code, is_figure, is_money, likelier
from geda.rules.passes.parse import Parse, names_rows
from geda.rules.request import Figure
from geda_functions import Group, Unanswerable

_PERIODS = ("day", "week", "month", "quarter", "year")
_CALENDAR = ("month", "quarter", "year")
_TALLIES = ("count", "frequency")


def counted_things(parse: Parse) -> list[Mention]:
    """Cues that count what follows them only if that is no figure: the most orders, total customers."""

    def counts(cue: Mention) -> bool:
        thing = _thing_after(parse, cue)
        measured = is_figure(parse, thing) if thing.kind == "table" else parse.options(thing, "number")
        if measured or (
            cue.has("sum")
            and (
                cue.word != "total"
                or "of" in [m.word for m in parse.span(cue, thing if thing.start > 0 else cue)]
                or parse.request.currency
                or parse.cued("amount")
            )
        ):
            return False
        plural = thing.plural or thing.has("people")
        following = parse.after(thing)
        return (
            plural
            and (names_rows(thing) or parse.is_column(thing, "text"))
            and not parse.is_column(following, "number")
            and not (thing.kind == "table" and _names_money(parse, thing))
        )

    return [cue for cue in parse.cued("most", "least", "sum") if counts(cue)]


def _names_money(parse: Parse, mention: Mention) -> bool:
    return bool(concepts.header_concepts(mention.text) & concepts.MONEY)


def _thing_after(parse: Parse, cue: Mention) -> Mention:
    def passed(m: Mention) -> bool:
        following = parse.after(m)
        modifier = (
            m.kind == "table"
            and following.kind in ("column", "table")
            and following.start == m.end
            and not following.optional
            and not following.word.endswith("ed")
            and not (m.plural and following.loose)
        )
        return (
            m.kind in ("value", "period")
            or m.has("absorbed")
            or (m in parse.used and not names_rows(m))
            or (m.has("distinct", "sum", "add", "all", "more", "less") and m.kind == "cue")
            or modifier
        )

    return parse.after(cue, "of", "(", "those", "these", also=passed)


def count(parse: Parse, cue: Mention) -> Figure | None:
    """None where a column holds the answer: that is left to be read as any other figure."""
    if parse.after(cue).kind == "currency":  # "by how many pounds"
        parse.take(cue)
        parse.request.cues.add("much")
        return None
    thing, distinct = _take_cue(parse, cue)
    tally = cue.word in _TALLIES and not parse.request.groups
    if _holds_numbers(parse, thing) and not distinct and not tally:
        return _count_of_numbers(parse, thing)
    if thing.kind == "column" and thing.has(*_CALENDAR) and not parse.is_column(thing, "number", "text"):
        thing = parse.change(thing, kind="cue", options=())
    if _has_values_to_count(parse, thing, distinct):
        if tally and not distinct and not thing.plural:
            return Figure(stat="count")  # "count of origin": the column is the breakdown
        return _count_of_values(parse, thing, distinct)
    if thing.kind == "cue" and thing.has(*_PERIODS) and thing not in parse.used:
        return _count_of_periods(parse, thing)
    if thing.kind == "table":
        return _count_of_table(parse, cue, thing)
    return _count_of_units_or_rows(parse, cue, thing)


def _take_cue(parse: Parse, cue: Mention) -> tuple[Mention, bool]:
    """What the cue counts, and whether its different values are asked for."""
    thing = _thing_after(parse, cue)
    if _is_part_of_the_rows(parse, cue, thing):
        thing = parse.change(thing, kind="table", options=())
    if cue.word in _TALLIES and not (names_rows(thing) or thing.kind == "column"):
        thing = parse.before(cue) if parse.before(cue).kind in ("column", "table") else thing
    distinct = [m for m in parse.cued("distinct") if cue.start < m.start < thing.start]
    if not cue.has("most", "least"):
        parse.take(cue, *distinct)
    unnamed = thing.kind in ("word", "cue") and not thing.has("people", *_PERIODS)
    if distinct and unnamed:
        raise Unanswerable("Name the column whose different values I should count.")
    return thing, bool(distinct)


def _is_part_of_the_rows(parse: Parse, cue: Mention, thing: Mention) -> bool:
    """In "how many of the sales", the sales are rows."""
    if cue.word != "how many" or parse.after(cue).word != "of" or not thing.plural:
        return False
    if thing.kind != "column" or parse.is_column(thing, "text"):
        return thing.kind == "table"
    return "sales" in concepts.header_concepts(thing.text) or not parse.is_column(thing, "number")


def _holds_numbers(parse: Parse, thing: Mention) -> bool:
    return parse.is_column(thing, "number") and not is_code(parse, thing.options[0].field)


def _count_of_numbers(parse: Parse, thing: Mention) -> Figure | None:
    if thing.loose and is_money(parse, parse.options(thing, "number")[0].field) and thing.plural:
        return quantities.count_of_money(parse, thing)
    parse.change(thing, optional=False)
    return None  # "how many units" is their sum


def _has_values_to_count(parse: Parse, thing: Mention, distinct: bool) -> bool:
    """True of "how many customers", but not of "how many shipped"."""
    verb = thing.word.endswith("ed") or (thing.optional and not thing.plural)
    if thing.kind != "column" or thing in parse.used or verb:
        return False
    return not parse.is_column(thing, "date") or distinct or "date" in thing.word


def _count_of_values(parse: Parse, thing: Mention, distinct: bool) -> Figure:
    name = parse.pick(thing).field
    fixed = thing.loose and any(m.kind == "value" and m.options[0].field == name for m in parse.items)
    if fixed or Group(column=name) in parse.request.groups:
        return Figure(stat="count")
    if not distinct and (_only_resembles(parse, thing, name) or parse.is_unique(name)):
        return Figure(stat="count")
    return Figure(name, "distinct", phrase=thing.word)


def _only_resembles(parse: Parse, thing: Mention, name: str) -> bool:
    """Payments only look like Payee, and jobs are the rows that have a Job Type."""
    if not thing.loose:
        return False
    said, header = phrase(thing.text), name_words(name)
    synonym = concepts.header_concepts(thing.text) & defaults.meanings(parse.entry, name)
    if set(said).isdisjoint(header) and not synonym and not is_identifier(name):
        return True
    return header[-1] in ("type", "status") and header[-1] not in said


def _count_of_periods(parse: Parse, thing: Mention) -> Figure | None:
    request = parse.request
    compared = request.thresholds or parse.cued("more", "less", "gt", "lt", "over_budget", "under_budget")
    if parse.dataset.time and (compared or (thing.has(*_CALENDAR) and not _names_a_figure(parse))):
        request.subjects.append(group_of(parse, thing))
        request.cues.add("count_groups")
        return None if compared else Figure(stat="count")  # compared: "how many months were above 100"
    parse.take(thing)
    days = thing.has("day") and (parse.items[0].word == "on" or any(m.has("distinct") for m in parse.items))
    return Figure(parse.dataset.time, "distinct") if days and parse.dataset.time else None


def _names_a_figure(parse: Parse) -> bool:
    return any(is_figure(parse, m) for m in parse.free("column"))


def _count_of_table(parse: Parse, cue: Mention, thing: Mention) -> Figure | None:
    stack = parse.entry.stack
    if sums := [o for o in columns_counting(parse, thing) if likelier(parse, o.field)]:
        parse.change(thing, kind="column", options=tuple(sums), optional=False)
        return None  # "how many books" where a column counts them
    named = [o.field for o in thing.options if o.score > 0.6]
    ids = [name for name in named if is_identifier(name) and name in stack.fields]
    if ids and not stack.is_unique(ids[0]):
        parse.take(thing)
        return Figure(ids[0], "distinct", phrase=thing.word)
    return _count_of_units_or_rows(parse, cue, thing)


def _count_of_units_or_rows(parse: Parse, cue: Mention, thing: Mention) -> Figure | None:
    entry, people = parse.entry, thing.has("people") and thing.kind == "cue"
    sums = [
        m for m in parse.free("column") if is_figure(parse, m) and defaults.adds_up(entry, m.options[0].field)
    ]
    if quantities.counts_goods(parse, cue, thing) and (units := quantities.units(parse)):
        return Figure(units)
    if sums and not parse.request.thresholds and quantities.counts_units(parse, cue, thing, sums[0], people):
        parse.change(sums[0], optional=False)
        parse.take(*([thing] if names_rows(thing) else []))
        return None
    if quantities.asks_for_stock(parse, cue):
        stock = quantities.stock_column(parse)
        parse.take(*sums)
        return Figure(stock)
    if names_rows(thing):
        parse.take(thing)
    if not thing.has("rows") and (column := defaults.counter(entry, thing.kind != "table")):
        return Figure(column, "sum")
    return _count_of_people(parse) if people else Figure(stat="count")


def _count_of_people(parse: Parse) -> Figure:
    entry, fields = parse.entry, parse.dataset.fields
    if lists_people(entry) and parse.is_unique(parse.dataset.label or ""):
        return Figure(stat="count")
    persons = [
        name
        for name, field in fields.items()
        if field.kind == "text" and defaults.meanings(entry, name) & {"employee", "seller", "customer"}
    ]
    crowds = [n for n in defaults.number_fields(entry) if "like attendance" in defaults.meanings(entry, n)]
    crowds = [name for name in crowds if fields[name].additive]
    if len(crowds) == 1:
        return Figure(crowds[0])
    if len(persons) == 1:
        return Figure(persons[0], "distinct")
    parse.request.note(f"Took each row of {entry.name} to be one person.")
    return Figure(stat="count")
