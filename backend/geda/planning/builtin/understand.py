"""From a reading to a request, leaving no word unexplained."""

import itertools
from collections.abc import Sequence
from datetime import date

from rapidfuzz import fuzz, process

from geda.language.mentions import Mention, Reading
from geda.planning.builtin.parse import JOINERS, NotUnderstood, Parse, names_rows
from geda.planning.builtin.passes import PASSES
from geda.planning.builtin.request import Request
from geda_functions.engine import wording

_MONEY = {"money", "worth", "cash", "value", "billed", "invoiced", "billings", "spend", "spent", "spending"}
_MOST_MENTIONS = 500  # the passes take the square of this in time


def understand(reading: Reading, today: date) -> Request:
    if len(reading.mentions) > _MOST_MENTIONS:
        raise NotUnderstood("That has too many parts for me to follow; ask it as several shorter questions.")
    parse = Parse(reading, today)
    _mark_word_order(parse)
    try:
        for read in PASSES:
            read(parse)
    except Exception:
        if unknown := [
            m for m in parse.free("unknown") if not parse.cued("column", "sheet", "flag", "means")
        ]:
            raise not_in_the_data(
                reading, unknown
            ) from None  # the likelier cause, and the more useful message
        raise
    if unknown := parse.free("unknown", "text"):
        raise not_in_the_data(reading, unknown)
    if left := parse.free("value", "period", "number", "currency"):
        raise NotUnderstood(
            f"I could not tell what '{left[0].text}' refers to; name the column that it belongs to."
        )
    for sign in [
        m for m in parse.cued("times", "plus") if m.word in ("times", "multiplied by", "*", "×", "plus")
    ]:
        before = parse.before(sign)
        if (
            before.kind == "column"
            and before.options
            and parse.kind_of(before.options[0]) == "number"
            and len(parse.request.figures) > 1
        ):
            raise NotUnderstood(
                f"I could not work '{sign.text}' into the calculation; put a column on each side of it."
            )
    for word in parse.free("word"):  # the row after another one is nothing that a function here can find
        if word.word in (
            "after",
            "before",
            "next",
            "following",
            "previous",
            "preceding",
            "between",
        ) and _orders_rows(parse, word):
            raise NotUnderstood(
                f"I could not work '{word.text}' into the calculation; name a date or a number to compare "
                "with."
            )
    _refuse_stray_figure(parse)
    for mention in parse.free("cue", "word", "table"):
        parse.request.cues |= (
            mention.cues
            if mention.kind == "cue" and mention.word not in ("-", "/")
            else mention.cues & {"yes_no"}
        )
    signs = {m.word for m in parse.free("cue")}  # words that are arithmetic only between figures
    parse.request.spend(*(cue for word, cue in (("less", "minus"), ("over", "divide")) if word in signs))
    return parse.request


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


def _mark_word_order(parse: Parse) -> None:
    """Cues that lie in the order of the words, which the passes do not keep."""
    words = [mention.word for mention in parse.items]
    numbers = [m for m in parse.items if parse.is_column(m, "number") and not m.optional]
    marks = {
        "list_word": "list" in words,
        "there": "there" in words,
        "how_many_more": any(m.has("count") and parse.after(m).has("more", "less") for m in parse.items),
        "imperative_change": words[0] in ("change", "increase", "decrease", "raise", "cut")
        and "".join(words[1:2]) in ("the", "our", "my", "all"),
        "names_a_date": any(parse.is_column(m, "date") for m in parse.items),
        "their": not {"their", "they", "its", "his", "her", "he", "she", "that one"}.isdisjoint(words)
        or not {"that", "it"}.isdisjoint(words[1:]),
        "splitting": words[0].startswith(("segregate", "split", "separate", "add")),
        "just_one": words[:3] in (["who", "is", "the"], ["who", "was", "the"]),
        "same": any(
            m.word == "the same" and parse.after(m).has("day", "week", "month") and m.start > 2
            for m in parse.items
        ),
        "by_us": "we" in words,
        "what_if": "would" in words and "if" in words and not any(m.kind == "number" for m in parse.items),
        "either": "or" in words,
        "money": not _MONEY.isdisjoint(words) or any(m.currency for m in parse.items),
        "each": "each" in words or "respectively" in words,
        "whether": "whether" in words,
        "grew": bool({"grew", "grow", "grown"} & set(words)),
    }
    top = next(
        (
            m
            for m in parse.items
            if m.word in ("top", "bottom") or (m.kind == "number" and parse.after(m).has("high", "low"))
        ),
        None,
    )
    marks["of_top"] = (
        top is not None
        and parse.before(top).word in ("of", "for", "from", "among", "amongst", "across")
        and any(
            m.has("sum", "mean", "median", "share", "percent") and m.start < top.start for m in parse.items
        )
    )
    peak = next((m for m in parse.items if m.has("high", "low", "most", "least")), None)
    if peak:
        noun = parse.after(
            peak,
            also=lambda m: (
                m.kind in ("value", "number", "period")
                or m.optional
                or m.has("single")
                or parse.is_column(m, "number")
            ),
        )
        holder = parse.before(peak, "with", "who", "that", "which", "has", "had", "have")
        marks["row_ranked"] = (names_rows(noun) and not peak.has("most", "least")) or (
            names_rows(holder) and holder.end < peak.start
        )
    opening = [*parse.prompt.casefold().split(), "", ""]
    marks["which_first"] = "which" in words or (opening[0] == "what" and opening[1] not in ("is", "was"))
    marks["which_one"] = opening[0] == "which" and opening[1] in (
        "of",
        "one",
        "ones",
        "is",
        "was",
        "has",
        "had",
    )
    if len(numbers) == 1 and peak and numbers[0].start < peak.start and opening[0] in ("what", "what's"):
        # "What is the salary of the best paid employee?" asks for the salary.
        marks["figure_first"] = parse.before(peak).word in ("of", "for", "to") and not any(
            m.kind in ("column", "table") for m in parse.items if m.start < numbers[0].start
        )
    if len(numbers) == 2:
        between = parse.span(*numbers)[1:-1]
        marks["figure_by_figure"] = (
            [m.word for m in between if m.kind != "table"] in (["by"], ["of", "by"], ["vary", "by"])
            and numbers[1].options[0].field in parse.dataset.fields
            and not parse.cued("high", "low", "sort")
        )
        axes = [word for word in words if word in ("x", "y")]
        marks["y_first"] = (
            axes[0] == "y" if len(axes) == 2 else any(m.has("versus", "by", "relation") for m in between)
        )
        marks["figure_first"] = any(m.word in ("of", "for", "did", "does") for m in between) and not any(
            m.kind in ("column", "table") or m.has("who", "people")
            for m in parse.items
            if m.start < numbers[0].start and not m.optional
        )
        marks["last_ranks"] = any(m.has("high", "low", "most", "least") for m in between)
    parse.request.cues |= {mark for mark, holds in marks.items() if holds}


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
