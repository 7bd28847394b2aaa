"""Superlatives, top N and sort order."""

from dataclasses import replace

from geda.catalog import concepts
from geda.catalog.words import name_words
from geda.language.mentions import Mention
from geda.planning.builtin import defaults
from geda.planning.builtin.parse import NotUnderstood, Parse, is_filler, names_rows
from geda.planning.builtin.passes.groups import group_of
from geda.planning.builtin.request import Figure
from geda_functions import Group, Unanswerable

SUPERLATIVES = ("high", "low", "most", "least", "common", "rare", "earliest", "latest")
_UPWARDS = ("low", "least", "rare", "earliest")
_COMPARING = ("gt", "ge", "lt", "le", "eq", "closest")


def read_limits(parse: Parse) -> None:
    """The numbers that say how many to show, or which place, before they could be taken for values."""
    request = parse.request
    for cue in parse.cued("moving", "percentile"):
        near = (parse.before(cue, also=_is_unit), parse.after(cue, "of", "over", "("))
        if number := next((m for m in near if m.kind == "number" and m.number is not None), None):
            request.numbers["window" if cue.has("moving") else "percentile"] = number.number or 0
            parse.take(number)
            step = parse.after(number)
            if cue.has("moving") and _is_unit(step) and step.word != "period":
                request.groups.append(group_of(parse, step))
        elif cue.word == "p":
            parse.take(cue)
    ranked = [m for m in parse.items if m.has(*SUPERLATIVES, "closest")]
    for number in parse.free("number"):
        previous, following = parse.before(number), parse.after(number)
        if number.percent and previous.word in ("top", "bottom"):
            raise NotUnderstood(
                f"I cannot take the {previous.word} {number.text}; ask for a number of them, such as the "
                f"{previous.word} 10."
            )
        if (
            number.percent
            or number.currency
            or previous.has(*_COMPARING)
            or not (number.number or 0.5).is_integer()
            or (number.number or 0) < 1
        ):
            continue
        thing = parse.after(
            number, "of", also=lambda m: m.kind == "value" or m.has("distinct") or is_filler(m)
        )
        listed = (
            names_rows(thing)
            or parse.is_column(thing, "text", "month", "year")
            or thing.has("day", "week", "month", "quarter", "year")
        )
        if number.ordinal and parse.is_cue(following, *SUPERLATIVES):
            request.skip = int(number.number or 1) - 1
        elif number.ordinal or request.limit:
            continue
        elif (
            parse.is_cue(previous, *SUPERLATIVES)
            or parse.is_cue(following, *SUPERLATIVES)
            or (
                (listed or (previous.has("list", "which") and ranked))
                and not parse.is_column(previous, "number")
                and previous.word not in ("with", "and", "between", "have", "has", "had")
                and (ranked or previous.has("list"))
            )
            or (previous.has("list", "again") and len(parse.items) <= 4 and not following.word.isalpha())
        ):
            request.limit = int(number.number or 1)
        else:
            continue
        parse.take(number)


def _is_unit(mention: Mention) -> bool:
    return mention.has("day", "week", "month", "quarter", "year") or mention.word == "period"


def read_ranking(parse: Parse) -> None:
    request = parse.request
    found = parse.cued(*SUPERLATIVES)
    if len(found) > 1 and request.limit is None and any(m.has("earliest", "latest") for m in found):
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
    if found:
        _superlative(parse, found[0])
        parse.take(*found)
    for mention in parse.cued("descending", "ascending", "sort"):
        stated = (
            "ascending" if mention.has("ascending") else "descending" if mention.has("descending") else None
        )
        if not found:
            request.sort = stated or request.sort or "descending"  # type: ignore[assignment]
        request.cues |= {"alphabetical"} if "alphabet" in mention.word or mention.word == "a to z" else set()
        request.cues |= {"by_count"} if "common" in mention.word else set()
        request.cues |= {"sort"} if mention.word.startswith("rank") else set()
        parse.take(mention)
    for cue in parse.cued("closest"):
        number = parse.after(cue)
        if number.kind == "number" and request.figures and request.figures[0].of:
            of = f"ABS([{request.figures[0].of}] - {number.number:.15g})"
            request.figures, request.sort = [request.figures[0], Figure(of, label="Distance")], "ascending"
            request.cues |= {"single", "superlative", "last_ranks"}
            parse.take(cue, number)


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
    named = [
        figure for figure in request.figures if not figure.implied and (figure.of or figure.stat == "count")
    ]
    if (
        cue.has("common", "rare")
        and len(named) == 1
        and named[0].stat is None
        and named[0].of in parse.dataset.fields
        and (cue.word != "most popular" or not parse.free("column"))
    ):
        request.subjects.append(Group(column=named[0].of or ""))
        request.cues |= (
            {"plural"} if named[0].phrase.endswith("s") and parse.before(cue).word != "is" else set()
        )
        named = []
    if (
        parse.after(cue).word == "ranked"
        and "rank" in parse.entry.index.meanings
        and not any("rank" in defaults.meanings(parse.entry, f.of or "") for f in request.figures)
    ):
        column = next(
            name for name in parse.entry.stack.fields if "rank" in defaults.meanings(parse.entry, name)
        )
        request.cues |= {"last_ranks", "figure_first"} if request.figures else set()
        request.figures.append(Figure(column))
    ranks = [f for f in request.figures if "rank" in defaults.meanings(parse.entry, f.of or "")]
    if ranks and len(request.figures) > 1 and cue.word not in ("top", "best", "bottom", "worst"):
        request.figures.remove(ranks[0])  # "ranks highest in sales"
    if cue.has("specific") and not named and cue.word not in ("youngest", "longest serving"):
        raise Unanswerable(f"{parse.entry.name} has no column that tells which is the {cue.word}.")
    if cue.has("common", "rare") and not named:
        request.figures = [Figure(stat="count")]
        request.cues.add("common")
    elif (
        parse.options(cue, "number")
        and cue.word != "last"
        and (not named or _is_beside_the_point(parse, cue, named[0]))
    ):  # the cheapest, the oldest
        request.sort = (
            "descending" if cue.has("high") and not (cue.has("low") and "short" in cue.word) else "ascending"
        )
        stat = request.figures[0].stat if request.figures else None
        priced = any(not defaults.adds_up(parse.entry, option.field) for option in cue.options)
        main = None if priced else parse.entry.index.main_amount
        option = parse.pick(cue, "number", prefer=lambda o: o.field == main)
        request.figures = [Figure(option.field, stat, phrase=cue.word)]
    elif cue.has("earliest", "latest") or (
        cue.word in ("longest", "youngest", "longest serving") and not request.figures
    ):
        _by_date(parse, cue)
    elif cue.has("most", "least") and not request.figures:
        request.cues.add("most")
        if parse.before(cue).kind == "table" and parse.before(cue).word.endswith("ed"):  # "borrowed the most"
            request.figures = [Figure(stat="count")]
            parse.take(parse.before(cue))
    elif (
        cue.word in ("best", "top", "worst")
        and request.figures
        and _less_is_better(
            _described(parse, decisive := request.figures[-1 if request.has("of_top", "last_ranks") else 0]),
            cue.word,
        )
    ):
        request.sort = "descending" if cue.word == "worst" else "ascending"
        request.note(
            f"Took the {'highest' if cue.word == 'worst' else 'lowest'} {decisive.of} to be the {cue.word}."
        )
    elif cue.word in ("busiest", "quietest") and not request.figures:
        request.figures = [Figure(stat="count")]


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
    request, fields = parse.request, parse.dataset.fields
    dates = [
        m for m in parse.free("column") if parse.options(m, "date") and not m.has("month", "year", "quarter")
    ]
    births = [
        name
        for name, field in fields.items()
        if field.kind == "date" and {"birth", "dob"} & set(name_words(name))
    ]
    by_age = cue.word in ("oldest", "youngest")
    if by_age and not births and (cue.word == "youngest" or parse.entry.stack.kind == "staff"):
        raise Unanswerable(f"{parse.entry.name} has no age or date of birth.")
    if cue.word == "longest" and not defaults.is_roster(parse.entry):
        raise Unanswerable(f"{parse.entry.name} has no column that says how long.")
    column = (
        parse.pick(dates[0], "date").field
        if dates
        else births[0]
        if by_age and births
        else parse.dataset.time
    )
    request.sort = "descending" if cue.has("latest") or cue.word == "youngest" else "ascending"
    request.cues.add("by_date")
    in_sheet_order = cue.word in ("first", "last") and request.limit is not None and not dates
    if column and not in_sheet_order and parse.entry.stack.parts and column not in parse.entry.stack.facts:
        asked = bool(dates) and "date" in (*dates[0].word.split(), parse.after(dates[0]).word)
        when = bool(parse.cued("when")) or parse.items[0].word == "date"
        request.figures = [
            Figure(column, implied=not (asked or when)),
            *(f for f in request.figures if not (when and f.stat is None) and not (f.implied and asked)),
        ]
        request.figures[1:] = [replace(f, implied=False) for f in request.figures[1:]]
    else:
        request.cues.add("sheet_order")
