"""What "how many" counts: rows, different values, or the units in a column."""

from typing import NoReturn

from geda.catalog import concepts
from geda.catalog.catalog import Entry
from geda.catalog.fields import is_identifier
from geda.catalog.words import name_words, phrase, root
from geda.language.likeness import is_unit
from geda.language.mentions import Mention
from geda.language.reading import lists_people
from geda.planning.builtin import defaults
from geda.planning.builtin.parse import Parse, names_rows
from geda.planning.builtin.passes.breakdowns import group_of
from geda.planning.builtin.passes.measurable import columns_counting, is_code, is_figure, is_money, likelier
from geda.planning.builtin.request import Figure
from geda_functions import Ambiguous, Group, Unanswerable
from geda_functions.engine import wording

_PERIODS = ("day", "week", "month", "quarter", "year")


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
            or (m in parse.used and not names_rows(m))
            or (m.has("distinct", "sum", "add", "all", "more", "less") and m.kind == "cue")
            or modifier
        )

    return parse.after(cue, "of", "(", "those", "these", also=passed)


def count(parse: Parse, cue: Mention) -> Figure | None:
    entry, thing = parse.entry, _thing_after(parse, cue)
    if parse.after(cue).kind == "currency":  # "by how many pounds"
        parse.take(cue)
        parse.request.cues.add("much")
        return None
    partitive = parse.after(cue).word == "of" and cue.word == "how many"  # "how many of the sales" are rows
    if (
        partitive
        and thing.kind in ("column", "table")
        and thing.plural
        and (
            thing.kind == "table"
            or "sales" in concepts.header_concepts(thing.text)
            or not parse.is_column(thing, "number")
        )
        and not parse.is_column(thing, "text")
    ):
        thing = parse.change(thing, kind="table", options=())
    if cue.word in ("count", "frequency") and not (names_rows(thing) or thing.kind == "column"):
        thing = parse.before(cue) if parse.before(cue).kind in ("column", "table") else thing
    distinct = [m for m in parse.cued("distinct") if cue.start < m.start < thing.start]
    if not cue.has("most", "least"):
        parse.take(cue, *distinct)
    unnamed = thing.kind in ("word", "cue") and not thing.has("people", *_PERIODS)
    if (distinct and unnamed) or (
        thing.word == "individual" and not _is_the_tables_noun(parse, parse.after(thing))
    ):
        raise Unanswerable("Name the column whose different values I should count.")
    if (
        thing.has("people")
        and thing.kind == "column"
        and lists_people(entry)
        and not parse.is_column(thing, "text", "number")
    ):
        thing = parse.change(thing, kind="cue", options=())  # hires are people, not hire dates
    if cue.has("headcount") and not lists_people(entry):
        raise Unanswerable(f"{entry.name} does not list people.")
    if (
        thing.kind == "column"
        and parse.options(thing, "number")
        and not distinct
        and (parse.is_column(thing, "number") and not is_code(parse, thing.options[0].field))
    ) and not (cue.word in ("count", "frequency") and not parse.request.groups):
        if (
            thing.optional
            and thing.options[0].field not in entry.stack.fields
            and thing.word in ("items", "things")
        ):
            parse.take(thing)
            return Figure(stat="count")  # items, which only hint at a quantity in another table
        if thing.loose and is_money(parse, parse.options(thing, "number")[0].field) and thing.plural:
            return _count_of_money(parse, thing)
        parse.change(thing, optional=False)
        return None  # "how many units" is their sum
    if (
        thing.kind == "column"
        and thing.has("month", "quarter", "year")
        and not parse.is_column(thing, "number", "text")
    ):
        thing = parse.change(thing, kind="cue", options=())
    verb = thing.word.endswith("ed") or (thing.optional and not thing.plural)
    sold = any(m.word in ("sell", "sold") for m in parse.items) and not distinct
    goods = thing.word in ("items", "units", "pieces") or (
        parse.request.groups and parse.is_column(thing, "text") and thing.plural
    )
    if sold and goods and (units := _units(parse)):
        parse.take(thing)
        return Figure(units)
    if (
        thing.kind == "column"
        and thing not in parse.used
        and not verb
        and (not parse.is_column(thing, "date") or distinct or "date" in thing.word)
    ):
        if (
            cue.word in ("count", "frequency")
            and not parse.request.groups
            and not distinct
            and not thing.plural
        ):
            return Figure(stat="count")  # "count of origin": the column is the breakdown
        name = parse.pick(thing).field
        alike = thing.loose and set(phrase(thing.text)).isdisjoint(name_words(name))
        alike = alike and not concepts.header_concepts(thing.text) & defaults.meanings(entry, name)
        fixed = thing.loose and any(m.kind == "value" and m.options[0].field == name for m in parse.items)
        if (
            (alike and not distinct and not is_identifier(name))
            or fixed
            or Group(column=name) in parse.request.groups
        ):
            return Figure(stat="count")  # payments, which only look like Payee
        if (
            thing.loose
            and not distinct
            and name_words(name)[-1] in ("type", "status")
            and name_words(name)[-1] not in phrase(thing.text)
        ):
            return Figure(stat="count")  # jobs are the rows that have a Job Type
        unique = name in entry.stack.fields and entry.stack.is_unique(name) and not distinct
        return Figure(stat="count") if unique else Figure(name, "distinct", phrase=thing.word)
    if (
        thing.kind == "cue"
        and thing.has("month", "year", "quarter")
        and thing not in parse.used
        and not parse.request.thresholds
        and not parse.cued("more", "less", "gt", "lt", "over_budget", "under_budget")
        and parse.dataset.time
        and not any(is_figure(parse, m) for m in parse.free("column"))
    ):
        parse.request.subjects.append(group_of(parse, thing))
        parse.request.cues.add("count_groups")
        return Figure(stat="count")
    if (
        thing.kind == "cue"
        and thing.has("day", "week", "month", "year", "quarter")
        and thing not in parse.used
    ):
        if (
            parse.request.thresholds or parse.cued("more", "less", "gt", "lt", "over_budget", "under_budget")
        ) and parse.dataset.time:  # "how many months were above 100"
            parse.request.subjects.append(group_of(parse, thing))
            parse.request.cues.add("count_groups")
            return None
        parse.take(thing)
        if parse.cued("mean", "median") and (length := _column_in(parse, thing)):
            return Figure(length)  # "how many weeks does one last on average"
        measured = any(is_figure(parse, m) for m in parse.free("column"))
        return None if measured and parse.items[0].word != "on" else _unknown_count(parse, thing)
    if thing.kind == "table":
        if sums := [o for o in columns_counting(parse, thing) if likelier(parse, o.field)]:
            parse.change(thing, kind="column", options=tuple(sums), optional=False)
            return None  # "how many books" where a column counts them
        named = [o.field for o in thing.options if o.score > 0.6]
        ids = [name for name in named if is_identifier(name) and name in entry.stack.fields]
        if ids and not entry.stack.is_unique(ids[0]):
            parse.take(thing)
            return Figure(ids[0], "distinct", phrase=thing.word)
    people = thing.has("people") and thing.kind == "cue"
    others = [
        m for m in parse.free("column") if is_figure(parse, m) and defaults.adds_up(entry, m.options[0].field)
    ]
    if _counts_goods(parse, cue, thing) and (units := _units(parse)):
        return Figure(units)
    if others and not parse.request.thresholds and _counts_units(parse, cue, thing, others[0], people):
        parse.change(others[0], optional=False)
        parse.take(*([thing] if names_rows(thing) else []))
        return None
    one_row = any(
        item.op == "=" and item.column in entry.stack.fields and entry.stack.is_unique(item.column)
        for item in parse.request.filters
    )
    if (
        one_row and parse.after(cue, "of").kind == "value" and not parse.cued("yes_no")
    ):  # "how many X-100" is no count of rows
        stocks = [
            name
            for name in defaults.number_fields(entry)
            if defaults.meanings(entry, name) & {"quantity", "stock"}
        ]
        if len(stocks) != 1:
            raise Unanswerable(f"Say what to count; {entry.name} has one row for that.")
        parse.take(*others)
        return Figure(stocks[0])
    if names_rows(thing):
        parse.take(thing)
    if not thing.has("rows") and (column := defaults.counter(entry, thing.kind != "table" or people)):
        return Figure(column, "sum")
    label = parse.dataset.label
    if people and label and _is_payroll(entry, label):
        return Figure(label, "distinct")
    if people and not lists_people(entry):
        persons = [
            name
            for name, f in parse.dataset.fields.items()
            if f.kind == "text" and defaults.meanings(entry, name) & {"employee", "seller", "customer"}
        ]
        crowds = [
            n for n in defaults.number_fields(entry) if "like attendance" in defaults.meanings(entry, n)
        ]
        crowds = [name for name in crowds if parse.dataset.fields[name].additive]
        if len(crowds) == 1:
            return Figure(crowds[0])
        if len(persons) == 1:
            return Figure(persons[0], "distinct")
        parse.request.note(f"Took each row of {entry.name} to be one person.")
    return Figure(stat="count")


def _is_the_tables_noun(parse: Parse, noun: Mention) -> bool:
    return noun.kind == "table" and (
        bool(noun.options) or phrase(noun.text)[0] in name_words(parse.entry.name)
    )


def _is_payroll(entry: Entry, label: str) -> bool:
    """It has each person every month."""
    staff = lists_people(entry) and "employee" in defaults.meanings(entry, label)
    return staff and entry.stack.sample(label).duplicated().mean() > 0.3


def _count_of_money(parse: Parse, thing: Mention) -> Figure:
    """Joiners are no Joining Fee, and tickets no Ticket Revenue: money is never counted."""
    entry, asked = parse.entry, parse.options(thing, "number")[0].field
    dated = parse.options(thing, "date")
    parse.take(thing)
    if dated:
        return Figure(stat="count")
    units = [name for name in defaults.number_fields(entry) if _is_quantity(parse, name)]
    rows = bool(set(phrase(thing.text)) & entry.index.name_words) or not set(phrase(thing.text)) < set(
        name_words(asked)
    )
    if rows or not units:
        return Figure(stat="count")
    return Figure(units[0]) if len(units) == 1 else _ask_which(units)


def _ask_which(names: list[str]) -> NoReturn:
    raise Ambiguous(f"Which figure do you mean: {wording.listing(names, 'or')}?", names)


def _counts_goods(parse: Parse, cue: Mention, thing: Mention) -> bool:
    """In "how many chairs did we make", the rows are not chairs but say how many there were."""
    named = parse.after(cue, "of", "more", "fewer")
    if named.kind != "value" or cue.has("most", "least") or parse.request.thresholds or parse.cued("yes_no"):
        return False
    stack, column = parse.entry.stack, named.options[0].field
    goods = bool(defaults.meanings(parse.entry, column) & {"product", "material"})
    noun = thing.plural and (names_rows(thing) or thing.kind == "column")
    return goods and not noun and column in stack.fields and not stack.is_unique(column)


def _units(parse: Parse) -> str | None:
    """The column of quantities that the prompt points to, or the only one."""
    entry = parse.entry
    names = [name for name in defaults.number_fields(entry) if _is_quantity(parse, name)]
    for mention in parse.free("column", "table"):
        own = [o.field for o in mention.options if o.field in names]
        own = [name for name in own if root(mention.word) in map(root, name_words(name))] or own
        if len(own) == 1:
            parse.take(mention)
            return own[0]
    if any(is_figure(parse, m) and not m.optional for m in parse.free("column")) or not names:
        return None
    return names[0] if len(names) == 1 else _ask_which(names)


def _is_quantity(parse: Parse, name: str) -> bool:
    field = parse.dataset.fields[name]
    meanings = defaults.meanings(parse.entry, name)
    counted = bool(meanings & {"quantity", "like attendance"}) or not {"unit", "qty"}.isdisjoint(
        name_words(name)
    )
    return counted and field.additive and not field.currency


def _counts_units(parse: Parse, cue: Mention, thing: Mention, column: Mention, people: bool) -> bool:
    """Asking "how many chairs did we sell" adds up the quantity, and "how many people voted yes" that
    column.
    """
    if people:
        return not lists_people(parse.entry) and (not column.optional or column.word in ("yes", "no"))
    named_value = parse.after(cue, "of").kind == "value" and not names_rows(thing)
    return named_value and any(
        "quantity" in defaults.meanings(parse.entry, o.field)
        or "stock" in defaults.meanings(parse.entry, o.field)
        for o in column.options
    )


def _column_in(parse: Parse, unit: Mention) -> str | None:
    spellings = parse.entry.index.spellings
    names = [n for n in defaults.number_fields(parse.entry) if is_unit(phrase(unit.text)[0], spellings[n][0])]
    return names[0] if len(names) == 1 else None


def _unknown_count(parse: Parse, thing: Mention) -> Figure:
    time = parse.dataset.time
    if (
        time is None
        or not thing.has("day")
        or not (parse.items[0].word == "on" or any(m.has("distinct") for m in parse.items))
    ):
        raise Unanswerable(f"I cannot count {thing.text} here; name the dates to count between.")
    parse.request.cues.add("counts_days")
    return Figure(time, "distinct")
