"""From a reading to a request, leaving no word unexplained."""

import itertools
from collections.abc import Sequence
from datetime import date

from rapidfuzz import fuzz, process

from geda.rules.language.mentions import Mention, Reading
from geda.rules.parse import JOINERS, NotUnderstood, Parse
from geda.rules.passes import PASSES
from geda.rules.request import Request
from geda.rules.word_order import cues_of_word_order
from geda_functions.engine import wording

_ORDERING = ("after", "before", "next", "following", "previous", "preceding", "between")
_MOST_MENTIONS = 500  # the passes take the square of this in time


def understand(reading: Reading, today: date) -> Request:
    if len(reading.mentions) > _MOST_MENTIONS:
        raise NotUnderstood("That has too many parts for me to follow; ask it as several shorter questions.")
    parse = Parse(reading, today)
    parse.request.cues |= cues_of_word_order(parse)
    try:
        for read in PASSES:
            read(parse)
    except Exception:
        unknown = parse.free("unknown")
        if unknown and not parse.cued("column", "sheet", "flag", "means"):
            raise not_in_the_data(reading, unknown) from None  # the likelier cause, and more useful
        raise
    if unknown := parse.free("unknown", "text"):
        raise not_in_the_data(reading, unknown)
    if left := parse.free("value", "period", "number", "currency"):
        raise NotUnderstood(
            f"I could not tell what '{left[0].text}' refers to; name the column that it belongs to."
        )
    _refuse_stray_sign(parse)
    _refuse_order_of_rows(parse)
    _refuse_stray_figure(parse)
    _keep_unused_cues(parse)
    return parse.request


def _keep_unused_cues(parse: Parse) -> None:
    for mention in parse.free("cue", "word", "table"):
        meant = mention.kind == "cue" and mention.word not in ("-", "/")
        parse.request.cues |= mention.cues if meant else mention.cues & {"yes_no"}
    signs = {m.word for m in parse.free("cue")}  # words that are arithmetic only between figures
    parse.request.spend(*(cue for word, cue in (("less", "minus"), ("over", "divide")) if word in signs))


def _refuse_stray_sign(parse: Parse) -> None:
    """A "times" or "plus" after a figure, which no pass made into arithmetic."""
    for sign in parse.cued("times", "plus"):
        if sign.word not in ("times", "multiplied by", "*", "×", "plus"):
            continue
        before = parse.before(sign)
        figure = before.kind == "column" and before.options and parse.kind_of(before.options[0]) == "number"
        if figure and len(parse.request.figures) > 1:
            raise NotUnderstood(
                f"I could not work '{sign.text}' into the calculation; put a column on each side of it."
            )


def _refuse_order_of_rows(parse: Parse) -> None:
    """The row after another one is nothing that a function here can find."""
    for word in parse.free("word"):
        if word.word in _ORDERING and _orders_rows(parse, word):
            raise NotUnderstood(
                f"I could not work '{word.text}' into the calculation; name a date or a number to compare "
                "with."
            )


def _refuse_stray_figure(parse: Parse) -> None:
    """A figure beside a count with no "and" between is a condition that was not understood."""
    request = parse.request
    listed = any(m.word in (*JOINERS, "with", ":") or m.has("versus", "also") for m in parse.items)
    counts = [figure for figure in request.figures if figure.stat == "count"]
    bare = [figure for figure in request.figures if figure.stat is None and figure.of and not figure.implied]
    bare = [figure for figure in bare if figure.of not in {t.figure.of for t in request.thresholds}]
    if counts and bare and not listed and not request.has("superlative"):
        raise NotUnderstood(f"I could not tell how {bare[0].of} comes into the count; give it a condition.")


def _orders_rows(parse: Parse, word: Mention) -> bool:
    if word.word == "between":
        return parse.request.has("counts_days")
    if parse.before(word).word.startswith("look"):
        return False
    following = parse.after(word, also=lambda m: m.kind in ("word", "column", "table") or m.word == "one")
    return following.kind == "value" or (
        word.word in ("next", "previous", "preceding") and parse.after(word).word != "to"
    )


def not_in_the_data(reading: Reading, unknown: Sequence[Mention]) -> NotUnderstood:
    entry, first = reading.entry, unknown[0]
    words = [first.text]
    for earlier, later in itertools.pairwise(unknown):
        words[-1:] = [f"{words[-1]} {later.text}"] if later.start == earlier.end else [words[-1], later.text]
    beside = [
        m for m in reading.mentions if m.kind == "column" and (m.start == first.end or m.end == first.start)
    ]
    columns = [
        m.options[0].field
        for m in beside
        if getattr(entry.dataset.fields.get(m.options[0].field), "kind", "") == "text"
    ]
    columns += [hits[0][0] for hits in entry.index.countries.values() if first.has("country")][:1]
    if columns:
        known = sorted(entry.dataset.fields[columns[0]].load().cat.categories[:200])
        nearest = f"{columns[0]} has {wording.listing(known)}"
    else:
        values = [value for hits in entry.index.values.values() for _, value in hits[:1]]
        close = process.extract(
            words[0],
            [*entry.dataset.fields, *values],
            scorer=fuzz.ratio,
            processor=str.casefold,
            score_cutoff=70,
            limit=3,
        )
        names = [name for name in entry.dataset.fields if name not in entry.stack.hidden]
        nearest = (
            f"the nearest is {wording.listing(dict.fromkeys(n for n, _, _ in close), 'or')}"
            if close
            else f"{entry.name} has the columns {wording.listing(names, most=14)}"
        )
    return NotUnderstood(
        f"I found nothing for {wording.listing(map(repr, words), 'or', 4)} in the data; {nearest}."
    )
