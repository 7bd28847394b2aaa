"""Superlatives, top N and sort order."""

from dataclasses import replace

from geda.catalog import concepts
from geda.catalog.words import name_words
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.passes.groups import group_of
from geda.rules.passes.parse import NotUnderstood, Parse, is_filler, names_rows
from geda.rules.request import Figure
from geda_functions import Group, Unanswerable

SUPERLATIVES = ("high", "low", "most", "least", "common", "rare", "earliest", "latest")
_UPWARDS = ("low", "least", "rare", "earliest")
_COMPARING = ("gt", "ge", "lt", "le", "eq", "closest")
_PERIODS = ("day", "week", "month", "quarter", "year")


def read_limits(parse: Parse) -> None:
    """The numbers that say how many to show, or which place, before they could be taken for values."""
    request = parse.request
    for cue in parse.cued("moving", "percentile"):
        _window_or_percentile(parse, cue)
    for number in parse.free("number"):
        previous = parse.before(number)
        if number.percent and previous.word in ("top", "bottom"):
            raise NotUnderstood(
                f"I cannot take the {previous.word} {number.text}; ask for a number of them, such as the "
                f"{previous.word} 10."
            )
        if not _is_counting_number(number) or previous.has(*_COMPARING):
            continue
        if number.ordinal and parse.is_cue(parse.after(number), *SUPERLATIVES):
            request.skip = int(number.number or 1) - 1
            parse.take(number)
        elif not number.ordinal and not request.limit and _says_how_many(parse, number):
            request.limit = int(number.number or 1)
            parse.take(number)


def _window_or_percentile(parse: Parse, cue: Mention) -> None:
    near = (parse.before(cue, also=_is_unit), parse.after(cue, "of", "over", "("))
    if number := next((m for m in near if m.kind == "number" and m.number is not None), None):
        parse.request.numbers["window" if cue.has("moving") else "percentile"] = number.number or 0
        parse.take(number)
        step = parse.after(number)
        if cue.has("moving") and _is_unit(step) and step.word != "period":
            parse.request.groups.append(group_of(parse, step))
    elif cue.word == "p":
        parse.take(cue)


def _is_counting_number(mention: Mention) -> bool:
    value = mention.number or 0.0
    return value >= 1 and value.is_integer() and not (mention.percent or mention.currency)


def _says_how_many(parse: Parse, number: Mention) -> bool:
    """As in "top 5", "the 3 regions with most sales" and "show 10"."""
    previous, following = parse.before(number), parse.after(number)
    if parse.is_cue(previous, *SUPERLATIVES) or parse.is_cue(following, *SUPERLATIVES):
        return True
    if previous.has("list", "again") and len(parse.items) <= 4 and not following.word.isalpha():
        return True
    if parse.is_column(previous, "number") or previous.word in (
        "with",
        "and",
        "between",
        "have",
        "has",
        "had",
    ):
        return False
    thing = parse.after(number, "of", also=lambda m: m.kind == "value" or m.has("distinct") or is_filler(m))
    countable = names_rows(thing) or parse.is_column(thing, "text", "month", "year") or thing.has(*_PERIODS)
    if any(m.has(*SUPERLATIVES, "closest") for m in parse.items):
        return countable or previous.has("list", "which")
    return countable and previous.has("list")


def _is_unit(mention: Mention) -> bool:
    return mention.has(*_PERIODS) or mention.word == "period"


def read_ranking(parse: Parse) -> None:
    found = _superlatives(parse)
    if found:
        _superlative(parse, found[0])
        parse.take(*found)
    for cue in parse.cued("descending", "ascending", "sort"):
        _sort_order(parse, cue, settled=bool(found))


def _superlatives(parse: Parse) -> list[Mention]:
    """They must all point the same way."""
    found = parse.cued(*SUPERLATIVES)
    if len(found) > 1 and parse.request.limit is None and any(m.has("earliest", "latest") for m in found):
        raise NotUnderstood(
            f"I could not work both '{found[0].text}' and '{found[1].text}' into one ranking; ask one at "
            "a time."
        )
    if len(found) > 1:  # in "top 3 cheapest" the second word has the say
        vague = [m for m in found if m.word in ("top", "first", "best")]
        parse.take(*vague[: len(found) - 1])
        found = parse.cued(*SUPERLATIVES)
    if len({m.has(*_UPWARDS) for m in found}) > 1:
        raise Unanswerable("Ask for one end at a time: first the highest, then the lowest.")
    return found


def _sort_order(parse: Parse, cue: Mention, settled: bool) -> None:
    request = parse.request
    if not settled and (cue.has("ascending", "descending") or not request.sort):
        request.sort = "ascending" if cue.has("ascending") else "descending"
    request.cues |= {"alphabetical"} if "alphabet" in cue.word or cue.word == "a to z" else set()
    request.cues |= {"by_count"} if "common" in cue.word else set()
    request.cues |= {"sort"} if cue.word.startswith("rank") else set()
    parse.take(cue)


def _superlative(parse: Parse, cue: Mention) -> None:
    request = parse.request
    request.cues.add("superlative")
    request.sort = "ascending" if cue.has(*_UPWARDS) else "descending"
    if cue.word == "worst" and parse.cued("over_budget", "under_budget", "fall"):  # the largest overrun
        request.sort = "descending"
        return
    if cue.word in ("fastest", "slowest") and parse.cued("growth", "rise", "fall"):
        request.sort = "descending" if cue.word == "fastest" else "ascending"
        return
    named = [f for f in request.figures if not f.implied and (f.of or f.stat == "count")]
    if cue.word in ("fastest", "quickest", "slowest") and any(
        o.field == f.of for o in cue.options for f in named
    ):
        request.sort = "descending" if cue.word == "slowest" else "ascending"  # of a time taken
    if len(named) == 1 and _asks_for_commonest_value(parse, cue, named[0]):
        request.subjects.append(Group(column=named[0].of or ""))
        if named[0].phrase.endswith("s") and parse.before(cue).word != "is":
            request.cues.add("plural")
        named = []
    if cue.has("specific") and not named and cue.word not in ("youngest", "longest serving"):
        raise Unanswerable(f"{parse.entry.name} has no column that tells which is the {cue.word}.")
    _choose_what_ranks(parse, cue, named)


def _asks_for_commonest_value(parse: Parse, cue: Mention, figure: Figure) -> bool:
    """In "the most common age", ages are counted, not measured."""
    plain = figure.stat is None and figure.of in parse.dataset.fields
    return cue.has("common", "rare") and plain and (cue.word != "most popular" or not parse.free("column"))


def _choose_what_ranks(parse: Parse, cue: Mention, named: list[Figure]) -> None:
    request = parse.request
    names_a_column = parse.options(cue, "number") and cue.word != "last"
    by_tenure = cue.word in ("longest", "youngest", "longest serving") and not request.figures
    if cue.has("common", "rare") and not named:
        request.figures = [Figure(stat="count")]
        request.cues.add("common")
    elif names_a_column and (not named or _is_beside_the_point(parse, cue, named[0])):
        _by_own_column(parse, cue)
    elif cue.has("earliest", "latest") or by_tenure:
        _by_date(parse, cue)
    elif cue.has("most", "least") and not request.figures:
        request.cues.add("most")
    elif cue.word in ("best", "top", "worst") and request.figures:
        _by_merit(parse, cue)
    elif cue.word in ("busiest", "quietest") and not (request.figures or defaults.is_unpivoted(parse.entry)):
        request.figures = [Figure(stat="count")]


def _by_own_column(parse: Parse, cue: Mention) -> None:
    """The cheapest goes by price, the oldest by age."""
    request = parse.request
    highest = cue.has("high") and not (cue.has("low") and "short" in cue.word)
    request.sort = "descending" if highest else "ascending"
    stat = request.figures[0].stat if request.figures else None
    priced = any(not defaults.adds_up(parse.entry, option.field) for option in cue.options)
    main = None if priced else parse.entry.index.main_amount
    option = parse.pick(cue, "number", prefer=lambda o: o.field == main)
    request.figures = [Figure(option.field, stat, phrase=cue.word)]


def _by_merit(parse: Parse, cue: Mention) -> None:
    """The best defect rate is the lowest."""
    request, worst = parse.request, cue.word == "worst"
    decisive = request.figures[-1 if request.has("of_top", "last_ranks") else 0]
    if _less_is_better(_described(parse, decisive), cue.word):
        request.sort = "descending" if worst else "ascending"
        request.note(f"Took the {'highest' if worst else 'lowest'} {decisive.of} to be the {cue.word}.")


def _is_beside_the_point(parse: Parse, cue: Mention, figure: Figure) -> bool:
    """The hottest is about temperature, whatever else the prompt's words may name."""
    field = parse.dataset.fields.get(figure.of or "")
    return bool(field and field.link) and figure.of not in {option.field for option in cue.options}


def _described(parse: Parse, figure: Figure) -> str:
    """A column that is only called Rate or Count is described by its table's name."""
    name = figure.of or ""
    return f"{parse.entry.name} {name}" if name.casefold() in ("rate", "count", "value", "total") else name


def _less_is_better(name: str, word: str) -> bool:
    words = set(name_words(name))
    return (
        "rank" in words
        if word == "top"
        else bool(words & concepts.HEADER_WORDS["bad"]) and not {"on", "time"} <= words
    )


def _by_date(parse: Parse, cue: Mention) -> None:
    request = parse.request
    dates = [
        m for m in parse.free("column") if parse.options(m, "date") and not m.has("month", "year", "quarter")
    ]
    column = _date_to_rank_by(parse, cue, dates)
    request.sort = "descending" if cue.has("latest") or cue.word == "youngest" else "ascending"
    request.cues.add("by_date")
    in_sheet_order = cue.word in ("first", "last") and request.limit is not None and not dates
    if column and not in_sheet_order and parse.entry.stack.parts and column not in parse.entry.stack.facts:
        asked = bool(dates) and "date" in (*dates[0].word.split(), parse.after(dates[0]).word)
        when = bool(parse.cued("when")) or parse.items[0].word == "date"
        kept = [f for f in request.figures if not (when and f.stat is None) and not (f.implied and asked)]
        request.figures = [
            Figure(column, implied=not (asked or when)),
            *(replace(f, implied=False) for f in kept),
        ]
    else:
        request.cues.add("sheet_order")


def _date_to_rank_by(parse: Parse, cue: Mention, named: list[Mention]) -> str | None:
    dates = [name for name, field in parse.dataset.fields.items() if field.kind == "date"]
    births = [name for name in dates if {"birth", "dob"} & set(name_words(name))]
    by_age = cue.word in ("oldest", "youngest")
    if by_age and not births and (cue.word == "youngest" or parse.entry.stack.kind == "staff"):
        raise Unanswerable(f"{parse.entry.name} has no age or date of birth.")
    if cue.word == "longest" and not defaults.is_roster(parse.entry):
        raise Unanswerable(f"{parse.entry.name} has no column that says how long.")
    if named:
        return parse.pick(named[0], "date").field
    return births[0] if by_age and births else parse.dataset.time
