"""A column compared with a number, with another column, or with its own average."""

from geda.catalog.words import listed
from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.passes.filters import add_filter, negation_before
from geda.rules.passes.measurable import is_money
from geda.rules.passes.numbers import OPERATORS, compare_with_number, operator_of
from geda.rules.passes.owners import figure_of
from geda.rules.passes.parse import BE, EDGE, Parse, is_filler, names_rows
from geda.rules.request import Figure, Threshold
from geda_functions import Filter
from geda_functions.arguments import Comparison
from geda_functions.engine.expressions import bracketed

_BEFORE_THE_OTHER = frozenset(listed("overall, company, at, or, own, they, it, we")) | BE


def read_comparisons(parse: Parse) -> None:
    for number in parse.free("number"):
        if number not in parse.used and not parse.before(number).has("closest"):
            compare_with_number(parse, number)
    for cue in parse.cued(*OPERATORS) + [m for m in parse.free("word") if m.word in ("after", "before")]:
        _with_column(parse, cue)
    for cue in parse.cued("more", "less"):
        _around_than(parse, cue)
    for cue in parse.cued("gt", "lt", "le"):
        if _is_preposition(parse, cue):
            parse.take(cue)
    for cue in parse.cued("negative", "positive"):
        _with_zero(parse, cue)


def _is_preposition(parse: Parse, cue: Mention) -> bool:
    """Nothing is compared in "over the year" or "within each region"."""
    following = parse.after(cue)
    numeric = following.kind == "number" or parse.is_column(following, "number")
    return cue.word in ("over", "under", "within") and not numeric


def _with_zero(parse: Parse, cue: Mention) -> None:
    entry, near = parse.entry, (parse.after(cue), parse.before(cue, *BE))
    owner = next((m for m in near if parse.is_column(m, "number")), EDGE)
    profits = [name for name in defaults.number_fields(entry) if "profit" in defaults.meanings(entry, name)]
    if owner is not EDGE or (len(profits) == 1 and cue.word not in ("negative", "positive")):
        figure = figure_of(parse, owner) if owner is not EDGE else Figure(profits[0])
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


def _with_column(parse: Parse, cue: Mention) -> None:
    kind = "number" if cue.kind == "cue" else "date"
    op = operator_of(cue) or (">" if cue.word == "after" else "<")
    left = parse.before(cue, "not", also=is_filler)
    right = parse.after(cue, also=lambda m: m.word in _BEFORE_THE_OTHER)
    inclusive = parse.before(cue).word == "or" and parse.before(cue, "or").word in ("at", "on")
    left = parse.before(parse.before(cue, "or"), also=is_filler) if inclusive else left
    if cue in parse.used or right is EDGE:
        return
    if kind == "number" and parse.is_cue(right, "mean"):
        _with_average(parse, cue, op, left, right)
    elif kind == "number" and _is_level_for_main_figure(parse, left, right):
        other = parse.pick(right, kind).field
        parse.take(cue)
        column = defaults.main_figure(parse.entry, parse.request)
        add_filter(parse, Filter(column=column, op=op, values=[bracketed(other)]), cue)
    elif _are_compared_in_each_row(parse, left, right, kind):
        negation = negation_before(parse, cue)
        column, other = parse.pick(left, kind).field, parse.pick(right, kind).field
        parse.take(cue, negation)
        test = f"{op}=" if inclusive else op
        condition = Filter(column=column, op=test, values=[bracketed(other)], negate=negation is not EDGE)
        add_filter(parse, condition, left)


def _with_average(parse: Parse, cue: Mention, op: Comparison, left: Mention, average: Mention) -> None:
    owner = next((m for m in (parse.after(average), left) if parse.is_column(m, "number")), cue)
    if not parse.options(owner, "number"):
        return
    column = parse.pick(owner, "number").field
    parse.take(cue, average, *([left] if left.options and left.options[0].field == column else []))
    add_filter(parse, Filter(column=column, op=op, values=[f"AVERAGE({bracketed(column)})"]), cue)


def _is_level_for_main_figure(parse: Parse, left: Mention, right: Mention) -> bool:
    """In "below its reorder level", what is below it goes unsaid."""
    if not parse.is_column(right, "number") or parse.cued("yes_no"):
        return False
    if parse.options(left, "number") or left.kind == "value":
        return False
    entry, name = parse.entry, right.options[0].field
    if "budget" in defaults.meanings(entry, name) or defaults.adds_up(entry, name) or is_money(parse, name):
        return False
    return not any(parse.is_column(m, "number") and m is not right and not m.optional for m in parse.items)


def _are_compared_in_each_row(parse: Parse, left: Mention, right: Mention, kind: str) -> bool:
    """As in "delivered after the due date"."""
    columns = all(m.kind in ("column", "table") and parse.options(m, kind) for m in (left, right))
    if not columns or parse.cued("yes_no"):
        return False
    return not (kind == "number" and _is_total_against_limit(parse, right))
