"""Whether a mention names a figure, and which of two that tie."""

from geda.catalog.amounts import money_columns
from geda.catalog.words import name_words, phrase
from geda.rules import defaults
from geda.rules.language.mentions import Mention, Option
from geda.rules.passes.parse import Parse

STATS = ("count", "mean", "median", "std", "range", "percentile", "quartile", "sum")


def is_figure(parse: Parse, mention: Mention) -> bool:
    if mention.kind == "table":
        counted = parse.before(mention).has("which") or parse.cued("common", "rare")
        figures = [o for o in parse.options(mention, "number") if _is_its_amount(parse, o)]
        return bool(figures) and not counted
    if parse.cued("common", "rare") and parse.is_column(mention, "text"):
        return False
    following = parse.after(mention)
    modifier = (
        mention.loose
        and following.kind == "column"
        and following.start == mention.end
        and not parse.is_column(following, "number")
        and mention.options[0].score < 0.75
    )
    identifier = is_code(parse, mention.options[0].field)
    text_first = parse.kind_of(mention.options[0]) != "number" and (
        parse.before(mention).has("which", "distinct") or not parse.is_column(mention, "number")
    )
    measured = parse.is_column(mention, "number") or (
        bool(parse.options(mention, "number")) and parse.before(mention).has(*STATS)
    )
    return (
        measured
        and not modifier
        and not identifier
        and not (text_first and not parse.before(mention).has(*STATS))
    )


def _is_its_amount(parse: Parse, option: Option) -> bool:
    """Invoices may mean Invoice Total, but returns do not mean Return Postage."""
    own = defaults.meanings(parse.entry, option.field)
    whole = option.score > 0.7 or bool(own & {"amount", "sales", "cost", "quantity", "balance"})
    return (
        option.score >= 0.5
        and not is_code(parse, option.field)
        and (whole or not _is_an_extra(parse, option.field))
    )


def _is_an_extra(parse: Parse, name: str) -> bool:
    return is_money(parse, name) and len(money_columns(parse.entry.stack)) > 1


def columns_counting(parse: Parse, noun: Mention) -> list[Option]:
    """Those that count the table's own noun: Books Lent, but not Hours Billed for invoices."""
    own = set(phrase(noun.text)) <= set(name_words(parse.entry.name))
    sums = [o for o in parse.options(noun, "number") if o.score > 0.55 and not is_money(parse, o.field)]
    return [
        o for o in sums if not own or o.score > 0.85 or set(phrase(noun.text)) <= set(name_words(o.field))
    ]


def is_code(parse: Parse, name: str) -> bool:
    field = parse.dataset.fields.get(name)
    return field is not None and (field.identifier or name.casefold() in ("year", "week"))


def likelier(parse: Parse, name: str) -> bool:
    """Of two columns that tie, "how many" means the units and "how much" the money."""
    field = parse.dataset.fields.get(name)
    if field is None or not field.additive:
        return False
    if any(m.has("count") for m in parse.items):
        return not field.currency
    return bool(defaults.meanings(parse.entry, name) & {"sales", "actual"}) and all(
        m.optional for m in parse.free("column") if any(o.field == name for o in m.options)
    )


def is_money(parse: Parse, name: str) -> bool:
    return bool(getattr(parse.dataset.fields.get(name), "currency", None))
