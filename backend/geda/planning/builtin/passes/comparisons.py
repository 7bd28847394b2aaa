"""A column compared with a number, with another column, or with its own average."""

from dataclasses import replace

from geda.catalog.words import stem
from geda.language.columns import named_fields
from geda.language.likeness import is_unit
from geda.language.mentions import Mention
from geda.planning.builtin import defaults
from geda.planning.builtin.parse import BE, EDGE, Parse, is_filler, names_rows
from geda.planning.builtin.passes.figures import stat_of
from geda.planning.builtin.passes.measurable import STATS, columns_counting, is_code, is_money
from geda.planning.builtin.passes.periods import CHANGES
from geda.planning.builtin.passes.tests import add_filter, negation_before
from geda.planning.builtin.request import Figure, Threshold
from geda_functions import Filter
from geda_functions.arguments import Comparison
from geda_functions.engine.expressions import bracketed

OPERATORS: dict[str, Comparison] = {"gt": ">", "ge": ">=", "lt": "<", "le": "<=", "eq": "="}
_OPPOSITE: dict[str, Comparison] = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "!="}
_UNITS = ("day", "week", "month", "year")


def read_comparisons(parse: Parse) -> None:
    for number in parse.free("number"):
        if number not in parse.used and not parse.before(number).has("closest"):
            _with_number(parse, number)
    for cue in parse.cued(*OPERATORS) + [m for m in parse.free("word") if m.word in ("after", "before")]:
        _with_column(parse, cue)
    for cue in parse.cued("more", "less"):
        _around_than(parse, cue)
    for cue in parse.cued("gt", "lt", "le"):  # "over the year", "within each region"
        if (
            cue.word in ("over", "under", "within")
            and parse.after(cue).kind != "number"
            and not parse.is_column(parse.after(cue), "number")
        ):
            parse.take(cue)
    for cue in parse.cued("negative", "positive"):
        owner = next(
            (m for m in (parse.after(cue), parse.before(cue, *BE)) if parse.is_column(m, "number")), EDGE
        )
        profits = [
            name
            for name in defaults.number_fields(parse.entry)
            if "profit" in defaults.meanings(parse.entry, name)
        ]
        if owner is not EDGE or (len(profits) == 1 and cue.word not in ("negative", "positive")):
            figure = _figure(parse, owner) if owner is not EDGE else Figure(profits[0])
            parse.request.thresholds.append(Threshold(figure, "<" if cue.has("negative") else ">", 0))
            parse.take(cue)


def _around_than(parse: Parse, cue: Mention) -> None:
    """Rows with "less stock than their reorder level", as against "more sales than costs" overall."""
    left = parse.after(cue)
    right = parse.after(parse.after(left))
    rows = any(names_rows(m) or parse.is_column(m, "text") for m in parse.items if m.start < cue.start)
    if not (
        rows
        and parse.after(left).word == "than"
        and parse.options(left, "number")
        and parse.options(right, "number")
    ):
        return
    other = parse.pick(right, "number").field
    rest = parse.change(left, options=tuple(o for o in left.options if o.field != other) or left.options)
    condition = Filter(
        column=parse.pick(rest, "number").field, op=">" if cue.has("more") else "<", values=[bracketed(other)]
    )
    parse.take(cue)
    add_filter(parse, condition, cue)


def _is_total_against_limit(parse: Parse, mention: Mention) -> bool:
    """A budget or limit from a related table holds for the sum of the rows that point to it."""
    field = parse.dataset.fields.get(mention.options[0].field)
    return bool(field and field.link and field.additive)


def _operator(mention: Mention) -> Comparison | None:
    return next((op for cue, op in OPERATORS.items() if mention.has(cue) and mention.kind == "cue"), None)


def _figure(parse: Parse, owner: Mention, number: Mention = EDGE) -> Figure:
    if fitting := tuple(o for o in owner.options if number.currency and _fits(parse, o.field, number)):
        parse.take(owner)  # "£600 in waste" is its cost
        owner = replace(owner, options=fitting)
    option = parse.pick(owner, "number", "year", "month", "quarter")
    return Figure(option.field, per=option.per, label=option.label, phrase=owner.word)


def _with_number(parse: Parse, number: Mention) -> None:
    request = parse.request
    lead, last = parse.before(number, "of"), number
    op, upper = _operator(lead), EDGE
    if lead.word in ("between", "from") and parse.after(number, "and", "to", "-").kind == "number":
        op, upper = ">=", parse.after(number, "and", "to", "-")
        last = upper
    elif op is None:
        lead = number
    following = parse.after(
        last, "of", "in", "worth", "both", "for", also=lambda m: m.has("distinct", "or_more", "or_less")
    )
    if following.word in BE and parse.after(following).word.endswith("ed"):
        following = parse.after(following)  # "600 was claimed"
    if (
        following.optional
        and parse.after(following).word == "of"
        and parse.is_column(measured := parse.after(following, "of"), "number")
    ):
        parse.take(following)  # "700 kg of rejects"
        following = measured
    for tail in (parse.after(last), parse.after(following)):
        if op is None and parse.is_cue(tail, "or_more", "or_less"):
            op = ">=" if tail.has("or_more") else "<="
            parse.take(tail)
    figure, first = _owner(parse, number, lead, following, op)
    if figure is None:
        return
    negation = negation_before(parse, lead)
    parse.take(*[m for m in [parse.before(lead, "of")] if m.kind == "cue" and m.has("amount")])
    parse.take(number, upper, negation, *([lead] if lead.kind == "cue" else []))
    values = [_scaled(parse, figure, mention) for mention in (number, upper) if mention is not EDGE]
    stat = parse.before(first, "of") if first.start < number.start else parse.after(following, "in", "on")
    if (
        parse.is_cue(stat, *STATS)
        and figure.stat is None
        and figure.of
        and not stat.has("count")
        and not (first.start < number.start and first not in parse.used)
    ):
        figure = Figure(figure.of, stat_of(stat), figure.per, label=figure.label)
        parse.take(stat)
    while (
        op is None
        and (other := parse.after(last, "or", ",", "and")).kind == "number"
        and other not in parse.used
        and parse.after(last) is not other
    ):
        values.append(_scaled(parse, figure, other))
        parse.take(last := other)
    plain = figure.of is not None and figure.stat is None and figure.per is None
    first = (
        lead if parse.before(lead).word == "or" and first.start < lead.start else first
    )  # "under 5 or over 9"
    alternative = (
        parse.before(min(first, lead, key=lambda m: m.start), "with", "have", "has").word == "or"
        or parse.after(last if following is not first else first).word == "or"
    )
    if plain and figure.of and (op is None or alternative or (upper is not EDGE and negation is not EDGE)):
        condition = Filter(
            column=figure.of,
            op="between" if upper is not EDGE else op or "=",
            values=list(values),
            negate=negation is not EDGE,
        )
        add_filter(parse, condition, min(first, lead, key=lambda m: m.start))
        return
    noun = parse.before(
        min(first, lead, key=lambda m: m.start),
        "with",
        also=lambda m: is_filler(m) or m.kind in ("value", "period"),
    )
    of_rows = names_rows(noun) and not noun.optional and not defaults.is_unpivoted(parse.entry)
    of_rows = of_rows and not noun.word.endswith("ed")
    op = _OPPOSITE[op or "="] if negation is not EDGE else op or "="
    request.thresholds.append(Threshold(figure, op, values[0], number.percent, of_rows))
    while (
        first is following
        and parse.after(first).word == "and"
        and parse.is_column(also := parse.after(parse.after(first)), "number")
        and not parse.after(also).has(*OPERATORS)
        and "both" in [m.word for m in parse.items]
    ):
        first = following = also  # "over 70 in both A and B"
        request.thresholds.append(Threshold(_figure(parse, also), op, values[0], number.percent, of_rows))
    if upper is not EDGE:
        request.thresholds.append(Threshold(figure, "<=", values[1], number.percent, of_rows))


def _owner(
    parse: Parse, number: Mention, lead: Mention, following: Mention, op: str | None
) -> tuple[Figure | None, Mention]:
    """What the number is a value of, and the mention that says so."""
    kinds = ("number", "year", "month", "quarter")
    previous = parse.before(lead, "of", "=", ":", "at", "#", "number", "no", "id", "with", "not", "by", *BE)
    if (op and parse.before(lead, "by").has(*CHANGES, "over_budget", "under_budget")) or (
        op and parse.after(number).has("over_budget", "under_budget", "growth")
    ):
        return Figure(label="change"), lead
    codes = [o.field for o in previous.options if parse.kind_of(o) == "number" and is_code(parse, o.field)]
    if op is None and codes and previous.kind == "column" and previous not in parse.used:
        parse.take(previous)
        return Figure(codes[0]), previous  # account 6400
    if lead is not number and parse.options(lead, "number") and not parse.is_column(previous, "number"):
        if following.has(*_UNITS):
            parse.take(following)
        return Figure(parse.pick(lead, "number").field), lead  # older than
    adjacent = bool(parse.options(previous, *kinds)) and (previous.kind == "column" or op is None)
    if (
        adjacent
        and previous.optional
        and number.currency
        and not _fits(parse, previous.options[0].field, number)
    ):
        parse.take(previous)  # "bought over £20k" is no quantity
        adjacent = False
    adjacent = adjacent and not (
        previous.optional and previous.options[0].score < 0.5 and parse.is_column(following, "number")
    )
    unit = (
        following.has(*_UNITS)
        or following.optional
        or (adjacent and previous.options[0].field in {o.field for o in following.options})
    )
    if (
        parse.options(following, "number")
        and following.kind != "cue"
        and (following.kind != "table" or bool(columns_counting(parse, following)) or bool(number.currency))
        and not (adjacent and (unit or number.currency or parse.after(number).word == "in"))
    ):
        return _figure(parse, following, number), following
    if adjacent:
        if (
            unit
            and following.kind != "table"
            and parse.after(number) is following
            and (following.has(*_UNITS) or previous.options[0].field in {o.field for o in following.options})
        ):
            parse.take(following)
        return _figure(parse, previous, number), previous
    counted = op and not (number.currency or number.percent)
    if counted and (
        (names_rows(following) and not following.optional and not defaults.is_unpivoted(parse.entry))
        or following.word in ("times", "time")
        or number.word in ("once", "twice")
    ):
        parse.take(*([following] if names_rows(following) or following.word.startswith("time") else []))
        return Figure(stat="count"), number
    if counted and following.kind == "value" and following.plural:  # "4 or more breakdowns"
        return Figure(stat="count"), number
    if counted and parse.is_column(following, "text"):
        return Figure(parse.pick(following, "text").field, "distinct"), number
    timed = [m for m in parse.free("column") if op and following.has(*_UNITS) and _is_in(parse, m, following)]
    if timed:  # "9 days or more to process"
        parse.take(following)
        return _figure(parse, timed[0]), timed[0]
    in_unit = [
        n
        for n in defaults.number_fields(parse.entry)
        if is_unit(stem(following.word or "?"), parse.entry.index.spellings[n][0])
    ]
    if (
        op and (following.has(*_UNITS) or following.kind == "word") and len(in_unit) == 1
    ):  # "took more than 14 days"
        parse.take(following)
        return Figure(in_unit[0]), number
    if (op is None and not (number.currency or number.percent)) or (
        following.has(*_UNITS) and following.plural
    ):
        return None, number
    earlier = [
        m
        for m in parse.items
        if m.start < number.start
        and m.kind == "column"
        and m.options
        and parse.kind_of(m.options[0]) == "number"
        and not (op and is_code(parse, m.options[0].field))
    ]
    fitting = [m for m in earlier if _fits(parse, m.options[0].field, number)]
    if fitting and (op or not number.percent):
        owner, was_used = fitting[-1], fitting[-1] in parse.used
        parse.used.discard(owner)
        figure = _figure(parse, owner)
        if not was_used and not owner.optional and any(names_rows(m) for m in parse.span(owner, number)[1:]):
            parse.used.discard(owner)  # "total revenue of orders above 500" needs it twice
        return figure, owner
    names = [name for name in defaults.number_fields(parse.entry) if _fits(parse, name, number)]
    if op is None and len(names) != 1:
        return None, number
    if parse.items[0].has("again") and not earlier:
        return Figure(label="as before"), number  # "what about over 90"
    ages = [name for name in names if "age" in defaults.meanings(parse.entry, name)]
    if ages and parse.before(lead, "who", *BE).has("people", "who") and (number.number or 0) < 100:
        return Figure(ages[0]), number
    return Figure(
        names[0]
        if len(names) == 1
        else defaults.main_figure(parse.entry, parse.request, bool(number.currency))
    ), number


def _is_in(parse: Parse, mention: Mention, unit: Mention) -> bool:
    return any(
        is_unit(stem(unit.word), own[0])
        for name, own, _ in named_fields(parse.entry)
        if name == mention.options[0].field
    )


def _fits(parse: Parse, name: str, number: Mention) -> bool:
    field = parse.dataset.fields.get(name)
    if field is None:
        return True
    if number.percent:
        return (
            field.percent
            or bool(defaults.meanings(parse.entry, name) & {"percent", "discount"})
            or "%" in name
        )
    stated = any(other.currency for other in parse.dataset.fields.values())
    return not number.currency or not stated or bool(field.currency)


def _scaled(parse: Parse, figure: Figure, number: Mention) -> float:
    """15% is 0.15 in a column of fractions and 15 in one of whole percents."""
    value, field = number.number or 0.0, parse.dataset.fields.get(figure.of or "")
    if number.currency and field and field.currency and field.currency != number.currency:
        parse.request.currency = parse.request.currency or number.currency
    if field is None:
        return value / 100 if number.percent else value
    fractions = field.percent or (number.percent and field.load().abs().max() <= 1.5)
    return (
        value / 100
        if fractions and (number.percent or abs(value) > max(1, field.load().abs().max()))
        else value
    )


def _with_column(parse: Parse, cue: Mention) -> None:
    kind = "number" if cue.kind == "cue" else "date"
    op = _operator(cue) or (">" if cue.word == "after" else "<")
    left = parse.before(cue, "not", also=is_filler)
    right = parse.after(
        cue, also=lambda m: m.word in ("overall", "company", "at", "or", "own", "they", "it", "we", *BE)
    )
    inclusive = parse.before(cue).word == "or" and parse.before(cue, "or").word in ("at", "on")
    left = parse.before(parse.before(cue, "or"), also=is_filler) if inclusive else left
    if cue in parse.used or right is EDGE:
        return
    if cue.word == "under" and left.options and left.loose and left.options[0].score < 0.7:
        parse.take(cue, left)  # "deducted under PAYE"
        return
    if parse.is_cue(right, "mean") and kind == "number":
        owner = next((m for m in (parse.after(right), left) if parse.is_column(m, "number")), EDGE)
        if owner is EDGE and not parse.options(cue, "number"):
            return
        column = parse.pick(owner if owner is not EDGE else cue, "number").field
        parse.take(cue, right, *([left] if left.options and left.options[0].field == column else []))
        add_filter(parse, Filter(column=column, op=op, values=[f"AVERAGE({bracketed(column)})"]), cue)
    elif (
        kind == "number"
        and parse.is_column(right, "number")
        and not parse.options(left, "number")
        and left.kind != "value"
        and not parse.cued("yes_no")
        and "budget" not in defaults.meanings(parse.entry, right.options[0].field)
        and not defaults.adds_up(parse.entry, right.options[0].field)
        and not is_money(parse, right.options[0].field)
        and not any(parse.is_column(m, "number") and m is not right and not m.optional for m in parse.items)
    ):
        other = parse.pick(right, kind).field  # "below its reorder level"
        parse.take(cue)
        add_filter(
            parse,
            Filter(column=defaults.main_figure(parse.entry, parse.request), op=op, values=[bracketed(other)]),
            cue,
        )
    elif all(m.kind in ("column", "table") and parse.options(m, kind) for m in (left, right)) and not (
        parse.cued("yes_no") or (kind == "number" and _is_total_against_limit(parse, right))
    ):
        negation = negation_before(parse, cue)
        column, other = parse.pick(left, kind).field, parse.pick(right, kind).field
        parse.take(cue, negation)
        add_filter(
            parse,
            Filter(
                column=column,
                op=f"{op}=" if inclusive else op,
                values=[bracketed(other)],
                negate=negation is not EDGE,
            ),
            left,
        )
