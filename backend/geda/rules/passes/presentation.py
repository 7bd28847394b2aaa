"""The form of the answer: currency, chart type, and words that only point at a file or sheet."""

from geda.catalog.words import listed, stem
from geda.rules.language.mentions import Mention
from geda.rules.language.names import asks_for_a_column
from geda.rules.passes.parse import Parse, is_filler
from geda_functions import Ambiguous

CHARTS = ("bar", "line", "area", "scatter", "histogram", "pie", "box", "heatmap")
_SOURCES = frozenset(listed("file, files, workbook, data, table, dataset, sheet, tab, report"))


def read_presentation(parse: Parse) -> None:
    _chart(parse)
    _currency(parse)
    _adding_to_a_table(parse)
    parse.take(*[m for m in parse.cued("versus") if _compares_nothing(parse, m)])
    for mention in parse.cued("sheet"):
        if not _asks_for_new_sheet(parse, mention):
            parse.take(mention)
    for mention in parse.cued("column"):
        if not _asks_for_new_column(parse):
            parse.take(mention)
    parse.take(*[m for m in parse.free("column", "table") if _names_the_source(parse, m)])


def _chart(parse: Parse) -> None:
    request = parse.request
    request.cues |= {"stacked"} if parse.cued("stacked") else set()
    for mention in parse.cued(*CHARTS):
        request.chart = next(kind for kind in CHARTS if mention.has(kind))
        request.cues |= {"chart"} | (mention.cues & {"stacked"})
        parse.take(mention)
    for mention in parse.cued("bins"):
        numbers = [m for m in (parse.before(mention), parse.after(mention, "of", "=")) if m.kind == "number"]
        if numbers and numbers[0].number:
            request.numbers["bin width" if "interval" in mention.word else "bins"] = numbers[0].number
            parse.take(mention, numbers[0], *[m for m in [parse.before(mention)] if m.has("count")])


def _compares_nothing(parse: Parse, cue: Mention) -> bool:
    """As in "claimed against cost centre 110"."""
    earlier, later = parse.before(cue), parse.after(cue)
    coded = parse.is_column(later, "text") and parse.after(later).kind == "value"
    return cue.word == "against" and earlier.word.endswith("ed") and (coded or later.kind == "value")


def _asks_for_new_sheet(parse: Parse, cue: Mention) -> bool:
    """False of "in the Budget sheet"."""
    previous = parse.before(cue)
    named = (
        parse.before(previous).word == "from"
        or previous.kind in ("value", "period")
        or (previous.kind == "table" and not previous.optional)
    )
    if named or (parse.cued("column", "beside") and not previous.has("add")):
        return False
    return (
        bool(parse.cued("add"))
        or previous.word in ("separate", "fresh", "summary")
        or any(m.word in ("like", "want", "give") for m in parse.items)
        or parse.before(cue, also=lambda m: m.kind != "word").word in ("as", "to", "into")
    )


def _asks_for_new_column(parse: Parse) -> bool:
    wanted = [m.word for m in parse.items[:3]] in (["i", "want", "a"], ["i", "want", "an"])
    wanted |= any(asks_for_a_column(parse.items, m) for m in parse.cued("column"))
    adding = wanted or bool(parse.cued("add", "flag", "convert"))
    return adding and not parse.request.chart and not parse.cued("pivot")


def _names_the_source(parse: Parse, mention: Mention) -> bool:
    """Saying "the sales file" does not ask for sales."""
    following = parse.after(mention, also=lambda m: m.kind in ("period", "value"))
    entries = [parse.entry, *(join.other for join in parse.entry.joins)]
    return following.word in _SOURCES and any(stem(mention.word) in e.index.name_words for e in entries)


def _adding_to_a_table(parse: Parse) -> None:
    """Adding a related table's column to this one is a new column, whatever it is called."""
    verbs = [
        m for m in parse.items if m.word in ("add", "append", "put", "bring", "pull", "insert", "attach")
    ]
    places = [
        m
        for m in parse.items
        if m.kind == "table" and parse.before(m, "each", "every").word in ("to", "into", "onto", "in", "on")
    ]
    joined = [
        m for m in parse.free("column") if getattr(parse.dataset.fields.get(m.options[0].field), "link", None)
    ]
    places += [m for m in parse.items if m.has("rows") and parse.before(m).has("beside")]
    new_sheet = any(parse.before(m).has("add") for m in parse.cued("sheet"))
    if verbs and places and joined and not new_sheet and not parse.request.chart:
        parse.request.cues.add("column")
        parse.take(*places, *parse.cued("sheet"))


def _currency(parse: Parse) -> None:
    request, named = parse.request, parse.free("currency")
    amounts = [
        m for m in parse.free("number") if m.currency and not parse.before(m).cues & {"gt", "ge", "lt", "le"}
    ]
    about_data = any(
        m.kind in ("column", "value") and not m.optional and not m.has("rate", "convert") for m in parse.items
    )
    if not about_data and named and (amounts or (len(named) == 2 and parse.cued("convert", "rate"))):
        source = amounts[0] if amounts else named.pop(0)
        request.amount = (source.number or 1, source.currency or "")
        parse.take(source)
    targets = [
        m for m in named if parse.before(m).word != "from" and parse.after(m).word not in ("to", "into")
    ] or named
    if len({m.currency for m in targets}) > 1:
        raise Ambiguous("Which currency should I use?", dict.fromkeys(f"In {m.currency}" for m in targets))
    stated = any(field.currency for field in parse.dataset.fields.values())
    if targets and (stated or request.amount or parse.cued("convert") or targets[0].currency != "USD"):
        request.currency = targets[0].currency
    elif targets:
        request.note("The data states no currency, so the figures are as they stand.")
    parse.take(*named)
    for mention in parse.cued("convert"):
        if request.currency or (
            mention.word == "currency"
            and is_filler(parse.before(mention))
            and parse.before(mention).word != "other"
        ):
            parse.take(mention)
        elif not parse.cued(*CHARTS, "chart"):
            raise Ambiguous("Into which currency should I convert?", ["In EUR", "In USD", "In GBP", "In CHF"])
