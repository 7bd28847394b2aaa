"""Where "how many" adds up a column of units, and does not count rows."""

from typing import NoReturn

from geda.catalog.words import name_words, phrase, root
from geda.rules import defaults
from geda.rules.language.likeness import is_unit
from geda.rules.language.mentions import Mention
from geda.rules.language.reading import lists_people
from geda.rules.passes.measurable import is_figure
from geda.rules.passes.parse import Parse, names_rows
from geda.rules.request import Figure
from geda_functions import Unanswerable
from geda_functions.engine import wording


def asks_for_stock(parse: Parse, cue: Mention) -> bool:
    """Asking "how many X-100" is no count of rows, where X-100 has one row."""
    one_row = any(item.op == "=" and parse.is_unique(item.column) for item in parse.request.filters)
    return one_row and parse.after(cue, "of").kind == "value" and not parse.cued("yes_no")


def stock_column(parse: Parse) -> str:
    entry = parse.entry
    stocks = [n for n in defaults.number_fields(entry) if defaults.meanings(entry, n) & {"quantity", "stock"}]
    if len(stocks) != 1:
        raise Unanswerable(f"Say what to count; {entry.name} has one row for that.")
    return stocks[0]


def count_of_money(parse: Parse, thing: Mention) -> Figure:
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
    raise defaults.NoFigure(f"That may count {wording.listing(names, 'or')}.", names)


def counts_goods(parse: Parse, cue: Mention, thing: Mention) -> bool:
    """In "how many chairs did we make", the rows are not chairs but say how many there were."""
    named = parse.after(cue, "of", "more", "fewer")
    if named.kind != "value" or cue.has("most", "least") or parse.request.thresholds or parse.cued("yes_no"):
        return False
    stack, column = parse.entry.stack, named.options[0].field
    goods = bool(defaults.meanings(parse.entry, column) & {"product", "material"})
    noun = thing.plural and (names_rows(thing) or thing.kind == "column")
    return goods and not noun and column in stack.fields and not stack.is_unique(column)


def units(parse: Parse) -> str | None:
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


def counts_units(parse: Parse, cue: Mention, thing: Mention, column: Mention, people: bool) -> bool:
    """Asking "how many chairs did we sell" adds up the quantity, and "how many people voted yes" that
    column.
    """
    if people:
        return not lists_people(parse.entry) and (not column.optional or column.word in ("yes", "no"))
    named_value = parse.after(cue, "of").kind == "value" and not names_rows(thing)
    return named_value and any(
        defaults.meanings(parse.entry, o.field) & {"quantity", "stock"} for o in column.options
    )


def columns_in(parse: Parse, unit: str) -> list[str]:
    """The number columns whose headers name that unit."""
    spellings = parse.entry.index.spellings
    return [name for name in defaults.number_fields(parse.entry) if is_unit(unit, spellings[name][0])]
