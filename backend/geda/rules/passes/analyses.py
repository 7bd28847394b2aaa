"""Which analysis is asked for, and the words that only it understands."""

import re

from geda.catalog.words import phrase
from geda.rules import defaults
from geda.rules.language import vocabulary
from geda.rules.language.mentions import Mention
from geda.rules.parse import Parse
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording

# Where a prompt has the words of several, the first of these has it.
_FUNCTIONS = (
    "set_values", "clean_copy", "reconcile", "explain_change", "forecast", "find_outliers", "check_data",
    "find_highlights", "describe",
)  # fmt: skip
_AHEAD = re.compile(
    r"(?:(?:next|coming|upcoming|following) (?:(\w+) )?|(\w+) (?=\w+ (?:ahead|out|forward|into)))"
    r"(day|week|month|quarter|year|period)\b"
)
_FEW = {"few": 3, "couple": 2, "several": 3, "a": 1, "one": 1, "": 1}


def read_analyses(parse: Parse) -> None:
    request = parse.request
    request.function = next((name for name in _FUNCTIONS if parse.cued(name)), None)
    if request.function is None:
        drawn = parse.cued("chart", "scatter", "bar", "line", "heatmap", "colour", "facet")
        asks = parse.cued("correlation") or (parse.cued("relation") and parse.items[0].has("yes_no"))
        request.function = "correlate" if asks and not drawn else None
        return
    for mention in parse.cued(*_FUNCTIONS):
        request.cues |= mention.cues
        parse.take(*([] if mention.has("change", "rise", "fall", "growth", "difference") else [mention]))
    if request.function in ("check_data", "find_outliers") and (counting := parse.cued("count")):
        request.cues.add("counted")
        parse.take(*counting)
    if request.function == "check_data" and (blank := parse.cued("blank")):
        request.cues |= set() if request.has("gaps") else {"blanks"}
        parse.take(*blank)
    if request.function in ("check_data", "describe", "find_highlights", "find_outliers"):
        parse.take(*[m for m in parse.cued("by") if parse.after(m).has("column")], *parse.cued("column"))
    if request.function == "forecast":
        _horizon(parse)
    elif request.function == "reconcile":
        _other_table(parse)
    elif request.function == "set_values":
        _assignment(parse)


def _horizon(parse: Parse) -> None:
    """What comes next comes after the data's last period, whatever today is."""
    request = parse.request
    words = [(mention, word) for mention in parse.items for word in phrase(mention.text)]
    line = " ".join(word for _, word in words)
    parse.take(*parse.cued("bins", "range"))
    if match := _AHEAD.search(line):
        said = match[1] or match[2] or ""
        count = int(said) if said.isdigit() else vocabulary.CARDINALS.get(said) or _FEW.get(said)
        if count:
            first = line[: match.start()].count(" ")
            parse.take(*(mention for mention, _ in words[first : first + match[0].count(" ") + 1]))
            request.arguments |= {"ahead": count, "unit": match[3]}
    parse.take(*[m for m in parse.cued("if", "over_time", "over") if m.word != "when"])
    parse.take(*[m for m in parse.cued("gt") if m.word == "over"])


def _other_table(parse: Parse) -> None:
    """Takes the words that name a related table, and those for setting one against another."""
    words = set(phrase(parse.prompt))
    named = [
        other
        for other, _, _ in parse.entry.keys
        if words & (other.index.name_words - parse.entry.index.name_words - vocabulary.STOP)
    ]
    if len(named) == 1:
        parse.request.arguments["other"] = named[0].name
        own = named[0].index.name_words | parse.entry.index.name_words
        parse.take(*[m for m in parse.free() if m.kind != "period" and set(phrase(m.text)) <= own])
    parse.take(*parse.cued("sheet", "difference", "change", "compare", "distinct", "column"))


def _assignment(parse: Parse) -> None:
    request = parse.request
    new = next(mention for mention in parse.items if mention.has("new_value"))
    head = [mention for mention in parse.free() if mention.start < new.start]
    valued = {option.field for m in parse.free("value") for option in m.options}
    columns = [m for m in head if m.kind == "column" and parse.after(m).kind != "number"]
    columns = sorted(columns, key=lambda m: (m.optional, m.options[0].field in valued))
    olds = [m for m in head if m.kind == "value"]
    if columns and not (request.has("replace") and olds and columns[0].start > olds[0].start):
        column = parse.pick(columns[0]).field
        if any(m.has("blank") for m in head):  # the column is the condition's too
            parse.used.discard(columns[0])
    elif new.number is not None and not request.has("replace"):
        column = defaults.main_figure(parse.entry, request)
    elif olds and len({option.field for option in olds[0].options}) == 1:
        column = olds[0].options[0].field
        request.cues.add("replace")
    else:
        raise Ambiguous("Which column should change? For example: set the Price of Widget to 12.")
    field = parse.dataset.fields.get(column)
    if field is None:
        raise Unanswerable(
            f"{wording.unbracketed(column)} is worked out from other columns; change one of those."
        )
    if new.currency and isinstance(field.currency, str) and new.currency != field.currency:
        raise Unanswerable(f"{column} is in {field.currency}; give the new value in that currency.")
    request.arguments = {"column": column, "value": _value(parse, new, column)}
    parse.take(new, *parse.cued("column"))


def _value(parse: Parse, new: Mention, column: str) -> str | float:
    field = parse.dataset.fields[column]
    if field.kind == "date":
        if len(new.options) > 1:
            raise Unanswerable(f"{new.text} can be read in two ways; write the date like 2024-03-15.")
        return (new.options[0].field if new.options else new.period) or new.text
    if field.kind == "text" or new.number is None:
        known = [o.value for o in new.options if o.field == column and o.value and not new.loose]
        return known[0] if known else new.text.strip("\"'“”‘’")
    largest = field.load().abs().max()
    if field.percent and not new.percent and abs(new.number) > max(1, largest):
        raise Unanswerable(f"{column} holds percentages; write the new value with a % sign.")
    return new.number / 100 if new.percent and (field.percent or largest <= 1.5) else new.number
