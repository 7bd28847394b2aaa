"""By what to break a figure down: columns, periods, colours and panels."""

from geda.catalog import concepts
from geda.catalog.abbreviations import written_out
from geda.catalog.fields import is_identifier
from geda.catalog.words import phrase
from geda.language.mentions import Mention
from geda.language.vocabulary import GENERIC_NOUNS
from geda.planning.builtin import defaults
from geda.planning.builtin.parse import DATES, EDGE, JOINERS, Parse, names_rows
from geda.planning.builtin.request import Figure
from geda_functions import Group, Unanswerable
from geda_functions.arguments import Step
from geda_functions.engine import periods

STEPS: dict[str, Step] = {
    "fiscal_year": "fiscal year", "weekday": "weekday", "day": "day", "week": "week", "month": "month",
    "quarter": "quarter", "year": "year",
}  # fmt: skip
_FEW = 25  # a number column with no more values than this can serve as categories


def read_breakdowns(parse: Parse) -> None:
    request = parse.request
    for cue in parse.cued("facet", "colour"):
        target = parse.after(
            cue,
            "by",
            "on",
            "for",
            "with",
            also=lambda m: m.has("by") or m.kind in ("word", "table") or m.has("bar"),
        )
        if not is_group(parse, target):
            target = parse.before(cue, "in", "to", "as")
        if is_group(parse, target):
            group = group_of(parse, target)
            request.facet = group if cue.has("facet") else request.facet
            request.groups += [] if cue.has("facet") else [group]
            request.cues |= {"added_group"} | (cue.cues & {"stacked"})
        request.cues |= {"chart"} if not cue.has("stacked") or request.chart else set()
        parse.take(cue)
    coloured, request.groups = request.groups, []
    for cue in parse.cued("by", "breakdown"):
        _after_by(parse, cue)
    for mention in parse.free():
        adjective = mention.word.endswith("ly") or " by " in mention.word or mention.word == "annual"
        if (
            (adjective or mention.has("period_on_period"))
            and step_of(mention)
            and mention not in parse.used
            and mention.kind == "cue"
        ):
            _periodic(parse, mention, "adjective")
    for cue in parse.cued("single") + [m for m in parse.free("word") if m.word in ("a", "one", "any")]:
        step = parse.after(cue, "given", "one")  # "the most in a single month", "50 a week"
        if (
            step_of(step)
            and step not in parse.used
            and parse.dataset.time
            and parse.cued("high", "low", "most", "least", "mean")
            and not step.word.endswith("ly")
        ):
            request.figures.append(Figure(over=group_of(parse, step)))
            parse.take(cue)
    request.groups = list(dict.fromkeys([*request.groups, *coloured]))


def step_of(mention: Mention) -> Step | None:
    if mention.has("period_on_period"):
        return {"m": "month", "y": "year", "q": "quarter", "w": "week"}[mention.word[0]]  # type: ignore[return-value]
    return next((step for cue, step in STEPS.items() if mention.has(cue)), None)


def is_few(parse: Parse, name: str) -> bool:
    field = parse.dataset.fields.get(name)
    return (
        field is not None
        and not field.currency
        and field.load().iloc[:5000].nunique() <= min(_FEW, max(parse.dataset.size // 2, 2))
    )


def is_group(parse: Parse, mention: Mention) -> bool:
    if mention in parse.used or mention is EDGE:
        return False
    if step_of(mention) and (
        mention.kind == "cue"
        or not parse.is_column(mention, "number")
        or mention.options[0].field.casefold() in STEPS
    ):
        return True
    if mention.kind == "table":
        return any(
            parse.kind_of(o) == "text" and o.score > 0.75 and not parse.is_unique(o.field)
            for o in mention.options
        )
    return parse.is_column(mention, "text", "boolean", *DATES) or (
        parse.is_column(mention, "number") and is_few(parse, mention.options[0].field)
    )


def group_of(parse: Parse, mention: Mention) -> Group:
    following = parse.after(mention)
    if (
        not step_of(mention)
        and parse.options(mention, "date")
        and step_of(following)
        and following.start == mention.end
        and following not in parse.used
    ):
        parse.take(following)  # "by delivery month"
        return Group(column=parse.pick(mention, "date").field, step=step_of(following))
    step, time = step_of(mention), parse.dataset.time
    own = parse.options(mention) if mention.kind == "column" and not mention.loose else []
    if step == "day" and own and parse.before(mention).word in ("per", "each", "every", "for each"):
        own = [] if _names_weekdays(parse, own[0].field) else own
    derived = time is not None and (
        not own or own[0].field in parse.dataset.fields[time].made_of or parse.kind_of(own[0]) in DATES
    )
    if step and derived and time:
        dates = [
            m
            for m in parse.free("column")
            if parse.is_column(m, "date") and m is not mention and not step_of(m)
        ]
        dated = [item.column for item in parse.request.filters if item.op == "during"] + [
            g.column for g in parse.request.groups if parse.dataset.fields[g.column].kind == "date"
        ]
        parse.take(mention)
        return Group(
            column=parse.pick(dates[0], "date").field if dates else next(iter(dated), time), step=step
        )
    if not mention.options:
        years = [name for name in parse.dataset.fields if name.casefold() == step]
        if not years:
            raise Unanswerable(f"{parse.entry.name} has no dates to go by {step}.")
        parse.take(mention)
        return Group(column=years[0])
    kinds = (
        ("text", "boolean", *DATES)
        if (parse.options(mention, "text", "boolean", *DATES) and not parse.is_column(mention, "number"))
        or parse.is_column(mention, "text")
        else ("number",)
    )
    return Group(column=parse.pick(mention, *kinds).field)


def _names_weekdays(parse: Parse, name: str) -> bool:
    field = parse.dataset.fields.get(name)
    values = field.load().cat.categories[:8] if field and field.kind == "text" else ["?"]
    return all(any(day.startswith(value.title()) for day in periods.WEEKDAYS) for value in values)


def _after_by(parse: Parse, cue: Mention) -> None:
    request = parse.request

    def passed(m: Mention) -> bool:
        nearby = parse.after(m, "of")
        modifier = (
            m.kind in ("table", "column")
            and nearby.kind == "column"
            and nearby.start == m.end
            and (m.kind == "table" or m.loose)
            and not parse.is_column(nearby, "number")
            and not nearby.word.endswith("ed")
        )
        modifier = modifier or (
            m.kind == "table" and bool(step_of(nearby)) and nearby.start == m.end
        )  # "by booking month"
        few = m.has("count") and parse.is_column(nearby, "number") and is_few(parse, nearby.options[0].field)
        return (
            m.has("by", "distinct", "single", "ascending", "absorbed")
            or m.word in ("of", "which")
            or (m.word in ("type", "value", "field") and (m.kind != "column" or nearby.kind == "column"))
            or few
            or modifier
            or (m in parse.used and m.kind == "value")
        )

    target, found = parse.after(cue, also=passed), False
    agent = (
        cue.word == "by"
        and parse.before(cue).word.endswith("ed")
        and not parse.before(cue).has("sort", "breakdown", "colour")
    )
    if agent and (
        target.kind == "table"
        or (
            parse.items[parse.items.index(cue) + 1 :][:1]
            and parse.items[parse.items.index(cue) + 1].word in ("its", "their", "a")
        )
    ):
        parse.take(cue)  # "scored by its players" is no breakdown
        return
    if agent and parse.after(target, "in", "from", "of").kind == "value" and target.plural:
        parse.take(cue, target)  # "given by donors in Leeds"
        return
    narrowed = parse.after(cue).kind == "value"
    if cue.word == "across" and (narrowed or (target.plural and names_rows(target))):
        parse.take(cue)  # "the average across forklift placements"
        return
    if target.word == "all":  # "across all regions" is one figure
        parse.take(cue)
        return
    ranking = (
        bool(parse.cued("high", "low", "most", "least", "sort", "descending", "ascending"))
        and cue.word == "by"
    )
    while is_group(parse, target):
        measured = (
            any(parse.is_column(m, "number") and m is not target for m in parse.items)
            or parse.cued("count")
            or request.has("share")
        )
        if cue.word == "per" and _is_already_a_divisor(parse, target):
            parse.take(target)
            break
        if (
            parse.is_column(target, "number")
            and not step_of(target)
            and (ranking or not (measured or names_rows(parse.before(cue))))
        ):
            break
        parse.take(*[m for m in parse.span(cue, target)[1:-1] if m.kind != "word"])
        if step_of(target):
            _periodic(parse, target, cue.word)
        elif cue.word == "per" and parse.cued("mean", "median") and parse.is_unique(target.options[0].field):
            parse.take(target)  # each row is one
        elif cue.word == "per" and parse.cued("mean") and _is_entity(parse, target):
            request.figures.append(Figure(over=group_of(parse, target)))
        else:
            request.groups.append(group_of(parse, target))
        found, joiner = True, parse.after(target)
        target = (
            parse.after(joiner, "then", also=passed)
            if joiner.word in JOINERS or joiner.has("versus")
            else EDGE
        )
        parse.take(*([joiner] if joiner.has("versus") and is_group(parse, target) else []))
    persons = defaults.person_columns(parse.entry) if target.has("people") and target.kind == "cue" else []
    if not found and len(persons) == 1 and not defaults.is_roster(parse.entry):
        request.groups.append(Group(column=persons[0]))
        parse.take(cue, target)
        return
    if (
        not found
        and names_rows(target)
        and target not in parse.used
        and cue.word != "by"
        and not target.optional
    ):
        totalled = parse.cued("sum") and target.has("rows")  # "add up the fee for every entry"
        request.cues |= set() if totalled else {"per_row" if cue.word == "per" else "each_row"}
        parse.take(target)
    if (
        not found
        and cue.word in ("by", "per", "for each")
        and target.kind == "table"
        and target not in parse.used
        and not parse.options(target, "number")
        and not parse.cued("high", "low", "most", "least", "sort")
    ):
        if target.optional or not parse.dataset.label:
            raise Unanswerable(f"{parse.entry.name} has no column for '{target.text}' to go by.")
        request.cues.add("each_row")
        parse.take(target)
    if (
        not found
        and target.kind == "word"
        and target.rank
        and cue.word in ("by", "per", "for each")
        and phrase(target.text) not in GENERIC_NOUNS
        and not parse.before(cue).word.endswith("ed")
    ):
        raise Unanswerable(f"{parse.entry.name} has no column for '{target.text}' to go by.")
    request.cues |= cue.cues & {"pivot"}
    if found or not cue.has("breakdown"):
        parse.take(cue)


def _is_already_a_divisor(parse: Parse, mention: Mention) -> bool:
    """In "per night (price / nights)", the brackets say it again."""
    divisors = {m.options[0].per for m in parse.items if m.options}
    return bool(mention.options) and f"[{mention.options[0].field}]" in divisors


def _is_entity(parse: Parse, mention: Mention) -> bool:
    """Customers and orders are averaged over; departments and regions are listed."""
    name = mention.options[0].field
    field = parse.dataset.fields[name]
    sums = any(
        parse.is_column(m, "number")
        and getattr(parse.dataset.fields.get(m.options[0].field), "additive", False)
        for m in parse.items
    )
    many = field.load().iloc[:5000].nunique() > 20 or is_identifier(name)
    return (
        many
        and (sums or bool(parse.cued("count", "amount")))
        and not parse.cued("chart")
        and not parse.request.chart
    )


def _periodic(parse: Parse, mention: Mention, how: str) -> None:
    """A period is a breakdown, unless it is what an average or a peak is taken over."""
    request, time = parse.request, parse.dataset.time
    step = step_of(mention)
    request.cues |= mention.cues & {"period_on_period"}
    following = parse.after(mention)
    if how == "adjective" and not mention.has("period_on_period"):
        single_year = step == "year" and _one_year(parse)
        in_title = mention.word in parse.entry.index.title_words | parse.entry.index.name_words
        if (
            (time is None or (parse.dataset.fields[time].grain == "year" and step != "year")) and in_title
        ) or single_year:
            parse.take(mention)
            return
        if defaults.is_roster(parse.entry) and parse.is_column(following, "number"):
            if step != "year":
                raise Unanswerable(
                    f"{parse.entry.name} has no {mention.word} {following.text}; it has "
                    f"{following.options[0].field}."
                )
            parse.take(mention)
            return
        if is_already_per(parse, mention):
            parse.take(mention)
            return
    group = group_of(parse, mention)
    stats = parse.cued("mean", "median", "std") or (
        []
        if parse.cued("which") and parse.after(parse.cued("which")[0]).kind == "column"
        else parse.cued("high", "low")
    )
    numbers = [m for m in parse.free("column") if parse.is_column(m, "number") and not m.optional]
    sums = all(getattr(parse.dataset.fields.get(m.options[0].field), "additive", False) for m in numbers)
    each_row = any(
        parse.after(stat).kind == "table"
        and parse.after(stat).options[:1] != ()
        and not parse.options(parse.after(stat), "number")
        for stat in stats
    )
    drawn = request.chart or parse.cued("chart", "moving")
    if (
        stats
        and how in ("adjective", "per")
        and sums
        and not each_row
        and not drawn
        and " by " not in mention.word
        and not mention.has("period_on_period")
    ):
        request.figures.append(Figure(over=group))
    else:
        request.groups.append(group)


def is_already_per(parse: Parse, adjective: Mention) -> bool:
    """The daily yield is the column Day Yield, and no breakdown by day."""
    column, step = parse.after(adjective), step_of(adjective)
    names = (step, {"day": "daily", "week": "weekly", "month": "monthly", "year": "annual"}.get(step or ""))
    if column.kind != "column" or not adjective.word.endswith("ly") or not parse.is_column(column, "number"):
        return False
    header = column.options[0].field
    bracket = written_out(header.removeprefix(concepts.without_unit(header)))[0]
    return (column.loose and phrase(header)[0] in names) or step in bracket


def _one_year(parse: Parse) -> bool:
    asked = [item for item in parse.request.filters if item.op == "during"]
    if asked:
        return len(asked[0].values) == 1 and ".." not in str(asked[0].values[0]) and not parse.cued("growth")
    time = parse.dataset.time
    dates = parse.dataset.fields[time].load() if time else None
    if dates is not None and dates.notna().any() and (dates.max() - dates.min()).days < 366:
        return True
    return (
        len(
            {
                year
                for part in parse.entry.stack.parts
                for year in (part.metadata.first_year, part.metadata.last_year)
            }
        )
        == 1
    )
