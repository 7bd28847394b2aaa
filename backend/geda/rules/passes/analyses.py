"""Which analysis is asked for, and the words that only it understands."""

import re

from geda.catalog.words import phrase
from geda.rules.language import vocabulary
from geda.rules.passes.parse import Parse

# Where a prompt has the words of several, the first of these has it.
_FUNCTIONS = (
    "clean_copy", "reconcile", "explain_change", "forecast", "find_outliers", "check_data",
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
