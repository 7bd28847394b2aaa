"""Cues that lie in the order of the words, which the passes do not keep."""

from geda.catalog.words import listed
from geda.rules.language.mentions import Mention
from geda.rules.passes.parse import Parse, names_rows

_MONEY = frozenset(listed("money, worth, cash, value, billed, invoiced, billings, spend, spent, spending"))
_AFTER_WHICH = frozenset(listed("of, one, ones, is, was, has, had"))
_EXTREMES = ("high", "low", "most", "least")


def cues_of_word_order(parse: Parse) -> set[str]:
    words = [mention.word for mention in parse.items]
    first, second, *_ = [*parse.prompt.casefold().split(), "", ""]
    numbers = [m for m in parse.items if parse.is_column(m, "number") and not m.optional]
    peak = next((m for m in parse.items if m.has(*_EXTREMES)), None)
    marks = _by_words(words) | {
        "how_many_more": any(m.has("count") and parse.after(m).has("more", "less") for m in parse.items),
        "names_a_date": any(parse.is_column(m, "date") for m in parse.items),
        "same": any(
            m.word == "the same" and parse.after(m).has("day", "week", "month") and m.start > 2
            for m in parse.items
        ),
        "money": not _MONEY.isdisjoint(words) or any(m.currency for m in parse.items),
        "of_top": _sums_up_the_top(parse),
        "ranked_by": any(parse.before(m).word == "by" for m in numbers),
        "row_ranked": peak is not None and _ranks_rows(parse, peak),
        "which_first": "which" in words or (first == "what" and second not in ("is", "was")),
        "which_one": first == "which" and second in _AFTER_WHICH,
    }
    if len(numbers) == 1 and peak and first in ("what", "what's"):
        marks["figure_first"] = _asks_for_the_figure(parse, numbers[0], peak)
    if len(numbers) == 2:
        marks |= _between_figures(parse, words, *numbers)
    return {mark for mark, holds in marks.items() if holds}


def _by_words(words: list[str]) -> dict[str, bool]:
    return {
        "list_word": "list" in words,
        "there": "there" in words,
        "their": not {"their", "they", "its", "his", "her", "he", "she", "that one"}.isdisjoint(words)
        or not {"that", "it"}.isdisjoint(words[1:]),
        "splitting": words[0].startswith(("segregate", "split", "separate", "add")),
        "just_one": words[:3] in (["who", "is", "the"], ["who", "was", "the"]),
        "by_us": "we" in words,
        "either": "or" in words,
        "each": not {"each", "respectively"}.isdisjoint(words) or words[-2:] == ["for", "both"],
        "whether": "whether" in words,
        "grew": not {"grew", "grow", "grown"}.isdisjoint(words),
    }


def _sums_up_the_top(parse: Parse) -> bool:
    """ "The total of the top 5", or "of the 5 largest"."""
    for top in parse.items:
        if top.word in ("top", "bottom") or (top.kind == "number" and parse.after(top).has("high", "low")):
            among = parse.before(top).word in ("of", "for", "from", "among", "amongst", "across")
            earlier = (m for m in parse.items if m.start < top.start)
            return among and any(m.has("sum", "mean", "median", "share", "percent") for m in earlier)
    return False


def _ranks_rows(parse: Parse, peak: Mention) -> bool:
    """ "The largest order", or "the order with the highest amount"."""

    def describes(m: Mention) -> bool:
        literal = m.kind in ("value", "number", "period")
        return literal or m.optional or m.has("single") or parse.is_column(m, "number")

    if names_rows(parse.after(peak, also=describes)) and not peak.has("most", "least"):
        return True
    holder = parse.before(peak, "with", "who", "that", "which", "has", "had", "have")
    return names_rows(holder) and holder.end < peak.start


def _asks_for_the_figure(parse: Parse, figure: Mention, peak: Mention) -> bool:
    """ "What is the salary of the best paid employee?" asks for the salary."""
    leads = not any(m.kind in ("column", "table") for m in parse.items if m.start < figure.start)
    return leads and figure.start < peak.start and parse.before(peak).word in ("of", "for", "to")


def _between_figures(parse: Parse, words: list[str], first: Mention, second: Mention) -> dict[str, bool]:
    """Of two figures, which is asked for, which ranks and which goes on the y axis."""
    between = parse.span(first, second)[1:-1]
    earlier = [m for m in parse.items if m.start < first.start and not m.optional]
    leads = not any(m.kind in ("column", "table") or m.has("who", "people") for m in earlier)
    by = [m.word for m in between if m.kind != "table"] in (["by"], ["of", "by"], ["vary", "by"])
    plain = second.options[0].field in parse.dataset.fields
    axes = [word for word in words if word in ("x", "y")]
    against = any(m.has("versus", "by", "relation") for m in between)
    return {
        "figure_by_figure": by and plain and not parse.cued("high", "low", "sort"),
        "y_first": axes[0] == "y" if len(axes) == 2 else against,
        "figure_first": leads and any(m.word in ("of", "for", "did", "does") for m in between),
        "last_ranks": any(m.has(*_EXTREMES) for m in between)
        or (second.loose and parse.after(second).has("most", "least")),
    }
