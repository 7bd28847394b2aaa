"""By what to break a figure down: columns, periods, colours and panels."""

from geda.catalog.fields import is_identifier
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.passes.groups import group_of, is_already_per, is_few, is_group, step_of
from geda.rules.passes.parse import EDGE, JOINERS, Parse, names_rows
from geda.rules.request import Figure
from geda_functions import Group, Unanswerable

_BY = ("by", "per", "for each")
_EXTREMES = ("high", "low", "most", "least")


def read_breakdowns(parse: Parse) -> None:
    request = parse.request
    for cue in parse.cued("facet", "colour"):
        _panels_or_colours(parse, cue)
    coloured, request.groups = request.groups, []
    for cue in parse.cued("by", "breakdown"):
        _after_by(parse, cue)
    for mention in parse.free("cue"):
        adjective = mention.word.endswith("ly") or " by " in mention.word or mention.word == "annual"
        if (adjective or mention.has("period_on_period")) and step_of(mention) and mention not in parse.used:
            _periodic(parse, mention, "adjective")
    for cue in parse.cued("single") + [m for m in parse.free("word") if m.word in ("a", "one", "any")]:
        _in_a_single_period(parse, cue)
    request.groups = list(dict.fromkeys([*request.groups, *coloured]))


def _panels_or_colours(parse: Parse, cue: Mention) -> None:
    request = parse.request
    target = parse.after(
        cue, "by", "on", "for", "with", also=lambda m: m.has("by", "bar") or m.kind in ("word", "table")
    )
    if not is_group(parse, target):
        target = parse.before(cue, "in", "to", "as")
    if is_group(parse, target):
        group = group_of(parse, target)
        if cue.has("facet"):
            request.facet = group
        else:
            request.groups.append(group)
        request.cues |= {"added_group"} | (cue.cues & {"stacked"})
    if not cue.has("stacked") or request.chart:
        request.cues.add("chart")
    parse.take(cue)


def _in_a_single_period(parse: Parse, cue: Mention) -> None:
    """As in "the most in a single month" and "50 a week on average"."""
    step = parse.after(cue, "given", "one")
    period = step_of(step) and step not in parse.used and not step.word.endswith("ly")
    if period and parse.dataset.time and parse.cued(*_EXTREMES, "mean"):
        parse.request.figures.append(Figure(over=group_of(parse, step)))
        parse.take(cue)


def _after_by(parse: Parse, cue: Mention) -> None:
    request = parse.request
    target = parse.after(cue, also=lambda m: _leads_to_group(parse, m))
    if idle := _no_breakdown(parse, cue, target):
        parse.take(*idle)
        return
    found, target = _add_groups(parse, cue, target)
    if not found:
        people = target.has("people") and target.kind == "cue"
        persons = defaults.person_columns(parse.entry) if people else []
        if len(persons) == 1 and not defaults.is_roster(parse.entry):
            request.groups.append(Group(column=persons[0]))
            parse.take(cue, target)
            return
        _by_rows(parse, cue, target)
    request.cues |= cue.cues & {"pivot"}
    if found or not cue.has("breakdown"):
        parse.take(cue)


def _leads_to_group(parse: Parse, mention: Mention) -> bool:
    """The words between "by" and its column: "by type of product", "by number of rooms"."""
    nearby = parse.after(mention, "of")
    generic = mention.word in ("type", "value", "field")
    return (
        mention.has("by", "distinct", "single", "ascending", "absorbed")
        or mention.word in ("of", "which")
        or (mention.has("left_out") and nearby.kind == "column" and nearby.start == mention.end)
        or (generic and (mention.kind != "column" or nearby.kind == "column"))
        or (
            mention.has("count")
            and parse.is_column(nearby, "number")
            and is_few(parse, nearby.options[0].field)
        )
        or _modifies(parse, mention, nearby)
        or (mention in parse.used and mention.kind == "value")
    )


def _modifies(parse: Parse, mention: Mention, noun: Mention) -> bool:
    """The first word of "order status" or "booking month"."""
    if noun.start != mention.end:
        return False
    category = noun.kind == "column" and not parse.is_column(noun, "number") and not noun.word.endswith("ed")
    if mention.kind == "table":
        return category or bool(step_of(noun))
    return category and mention.kind == "column" and mention.loose


def _no_breakdown(parse: Parse, cue: Mention, target: Mention) -> list[Mention]:
    """The words to pass over where "by" or "across" breaks nothing down."""
    verb = parse.before(cue)
    if (
        cue.word == "by"
        and verb.word.endswith(("ed", "en", "made", "paid", "sent"))
        and not verb.has("sort", "breakdown", "colour")
    ):
        next_words = [m.word for m in parse.items[parse.items.index(cue) + 1 :]]
        if target.kind == "table" or (next_words and next_words[0] in ("its", "their", "a")):
            return [cue]  # "scored by its players"
        if parse.after(target, "in", "from", "of").kind == "value" and target.plural:
            return [cue, target]  # "given by donors in Leeds"
    return [cue] if target.word == "all" else []  # "across all regions" is one figure


def _add_groups(parse: Parse, cue: Mention, target: Mention) -> tuple[bool, Mention]:
    """Read "by A, B and C". Says whether there was a group, and where the list ended."""
    found = False
    ranking = cue.word == "by" and bool(parse.cued(*_EXTREMES, "sort", "descending", "ascending"))
    while is_group(parse, target):
        numeric = parse.is_column(target, "number") and not step_of(target)
        if numeric and (ranking or not _has_other_measure(parse, cue, target)):
            break
        parse.take(*[m for m in parse.span(cue, target)[1:-1] if m.kind != "word"])
        _add_group(parse, cue, target)
        found, joiner = True, parse.after(target)
        if joiner.word not in JOINERS and not joiner.has("versus"):
            return True, EDGE
        target = parse.after(joiner, "then", also=lambda m: _leads_to_group(parse, m))
        if joiner.has("versus") and is_group(parse, target):
            parse.take(joiner)
    return found, target


def _has_other_measure(parse: Parse, cue: Mention, target: Mention) -> bool:
    """A number column is a group only if something else is measured: "price by bedrooms"."""
    return (
        any(parse.is_column(m, "number") and m is not target for m in parse.items)
        or bool(parse.cued("count"))
        or parse.request.has("share")
        or names_rows(parse.before(cue))
    )


def _add_group(parse: Parse, cue: Mention, target: Mention) -> None:
    if step_of(target):
        _periodic(parse, target, cue.word)
    elif cue.word == "per" and parse.cued("mean", "median") and parse.is_unique(target.options[0].field):
        parse.take(target)  # each row is one
    elif cue.word == "per" and parse.cued("mean") and _is_entity(parse, target):
        parse.request.figures.append(Figure(over=group_of(parse, target)))
    else:
        parse.request.groups.append(group_of(parse, target))


def _by_rows(parse: Parse, cue: Mention, target: Mention) -> None:
    """What follows the cue is no group: it is the rows themselves, or a column that the data lacks."""
    request = parse.request
    if names_rows(target) and target not in parse.used and cue.word != "by" and not target.optional:
        if not (parse.cued("sum") and target.has("rows")):  # "add up the fee for every entry"
            request.cues.add("per_row" if cue.word == "per" else "each_row")
        parse.take(target)
    if cue.word not in _BY:
        return
    missing = f"{parse.entry.name} has no column for '{target.text}' to go by."
    table = target.kind == "table" and target not in parse.used and not parse.options(target, "number")
    if table and not parse.cued(*_EXTREMES, "sort"):
        if target.optional or not parse.dataset.label:
            raise Unanswerable(missing)
        request.cues.add("each_row")
        parse.take(target)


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
    request, on_period = parse.request, mention.has("period_on_period")
    request.cues |= mention.cues & {"period_on_period"}
    if how == "adjective" and not on_period and _only_describes(parse, mention):
        parse.take(mention)
        return
    group = group_of(parse, mention)
    each = how in ("adjective", "per") and " by " not in mention.word and not on_period
    if each and _wants_stat_of_totals(parse):
        request.figures.append(Figure(over=group))
    else:
        request.groups.append(group)


def _only_describes(parse: Parse, adjective: Mention) -> bool:
    """The annual salary is no breakdown by year. A monthly one, which a roster lacks, is refused."""
    entry = parse.entry
    step, following = step_of(adjective), parse.after(adjective)
    if step == "year" and _one_year(parse):
        return True
    if defaults.is_roster(entry) and parse.is_column(following, "number"):
        if step != "year":
            raise Unanswerable(
                f"{entry.name} has no {adjective.word} {following.text}; it has {following.options[0].field}."
            )
        return True
    return is_already_per(parse, adjective)


def _wants_stat_of_totals(parse: Parse) -> bool:
    """The average monthly sales is one figure, taken over the months' totals."""
    which = parse.cued("which")
    ranks_a_column = which and parse.after(which[0]).kind == "column"
    stats = parse.cued("mean", "median", "std") or ([] if ranks_a_column else parse.cued("high", "low"))
    numbers = [m for m in parse.free("column") if parse.is_column(m, "number") and not m.optional]
    sums = all(getattr(parse.dataset.fields.get(m.options[0].field), "additive", False) for m in numbers)
    each_row = any(
        m.kind == "table" and m.options and not parse.options(m, "number") for m in map(parse.after, stats)
    )
    drawn = parse.request.chart or parse.cued("chart", "moving")
    return bool(stats) and sums and not each_row and not drawn


def _one_year(parse: Parse) -> bool:
    asked = [item for item in parse.request.filters if item.op == "during"]
    if asked:
        return len(asked[0].values) == 1 and ".." not in str(asked[0].values[0]) and not parse.cued("growth")
    time = parse.dataset.time
    dates = parse.dataset.fields[time].load() if time else None
    if dates is not None and dates.notna().any() and (dates.max() - dates.min()).days < 366:
        return True
    parts = [part.metadata for part in parse.entry.stack.parts]
    return len({year for part in parts for year in (part.first_year, part.last_year)}) == 1
