"""A figure compared with a number: "orders above 500", "between 5 and 9", "account 6400"."""

from geda.rules import defaults
from geda.rules.language.mentions import Mention
from geda.rules.passes.figures import stat_of
from geda.rules.passes.filters import add_filter, negation_before
from geda.rules.passes.measurable import STATS
from geda.rules.passes.owners import owner_of
from geda.rules.passes.parse import EDGE, NotUnderstood, Parse, is_filler, names_rows
from geda.rules.request import Figure, Threshold
from geda_functions import Filter
from geda_functions.arguments import Comparison

OPERATORS: dict[str, Comparison] = {"gt": ">", "ge": ">=", "lt": "<", "le": "<=", "eq": "="}
_OPPOSITE: dict[str, Comparison] = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "!="}


def operator_of(mention: Mention) -> Comparison | None:
    return next((op for cue, op in OPERATORS.items() if mention.has(cue) and mention.kind == "cue"), None)


def compare_with_number(parse: Parse, number: Mention) -> None:
    lead, op, upper = _lead_and_range(parse, number)
    last = number if upper is EDGE else upper
    following = _noun_after(parse, last)
    op = op or _trailing_operator(parse, last, following)
    figure, owner = owner_of(parse, number, lead, following, op)
    if figure is None:
        return
    negation = negation_before(parse, lead)
    negate = negation is not EDGE
    parse.take(*[m for m in [parse.before(lead, "of")] if m.kind == "cue" and m.has("amount")])
    parse.take(number, upper, negation, *([lead] if lead.kind == "cue" else []))
    values = [_scaled(parse, figure, mention) for mention in (number, upper) if mention is not EDGE]
    figure = _with_stat(parse, figure, owner, number, following)
    while op is None and (other := _next_in_list(parse, last)) is not EDGE:
        values.append(_scaled(parse, figure, other))
        parse.take(last := other)
    if parse.before(lead).word == "or" and owner.start < lead.start:  # "under 5 or over 9"
        owner = lead
    first = min(owner, lead, key=lambda m: m.start)
    alternative = _is_alternative(parse, first, owner if owner is following else last)
    column = figure.of if figure.stat is None and figure.per is None else None
    several = (op is None and len(values) > 1) or (upper is not EDGE and negate)
    if (several or (alternative and op)) and (column is None or _is_totalled(owner, column)):
        raise NotUnderstood("I can set only one limit or range on a total; ask for each on its own.")
    if column and (op is None or alternative or several):
        test = "between" if upper is not EDGE else op or "="
        add_filter(parse, Filter(column=column, op=test, values=list(values), negate=negate), first)
        return
    op = _OPPOSITE[op or "="] if negate else op or "="
    of_rows, thresholds = _follows_rows(parse, first), parse.request.thresholds
    thresholds.append(Threshold(figure, op, values[0], number.percent, of_rows))
    if upper is not EDGE:
        thresholds.append(Threshold(figure, "<=", values[1], number.percent, of_rows))


def _is_totalled(owner: Mention, column: str) -> bool:
    """ "Total sales" may be read as one name for the column Sales."""
    return owner.word.startswith("total ") and not column.casefold().startswith("total")


def _lead_and_range(parse: Parse, number: Mention) -> tuple[Mention, Comparison | None, Mention]:
    """The word that compares (or else the number itself), its operator, and the upper end of a range."""
    lead, upper = parse.before(number, "of"), parse.after(number, "and", "to", "-")
    if lead.word in ("between", "from") and upper.kind == "number":
        return lead, ">=", upper
    if parse.after(number).word == "to" and upper.kind == "number" and parse.is_column(lead, "number"):
        return number, ">=", upper  # "aged 30 to 39"
    op = operator_of(lead)
    return lead if op else number, op, EDGE


def _noun_after(parse: Parse, number: Mention) -> Mention:
    following = parse.after(
        number, "of", "in", "worth", "both", "for", also=lambda m: m.has("distinct", "or_more", "or_less")
    )
    measured = parse.after(following, "of")
    if (
        following.has("day", "week", "month", "year")
        and not following.plural
        and parse.is_column(measured, "number")
    ):
        parse.take(following)  # "60 day terms"
        return measured
    return following


def _trailing_operator(parse: Parse, number: Mention, following: Mention) -> Comparison | None:
    """As in "5 or more days" and "5 days or more"."""
    for tail in (parse.after(number), parse.after(following)):
        if parse.is_cue(tail, "or_more", "or_less"):
            parse.take(tail)
            return ">=" if tail.has("or_more") else "<="
    return None


def _with_stat(parse: Parse, figure: Figure, owner: Mention, number: Mention, following: Mention) -> Figure:
    """As in "an average score above 70" and "over 500 units in total"."""
    leads = owner.start < number.start
    stat = parse.before(owner, "of") if leads else parse.after(following, "in", "on")
    stated = parse.is_cue(stat, *STATS) and not stat.has("count")
    if stated and figure.of and figure.stat is None and (not leads or owner in parse.used):
        parse.take(stat)
        return Figure(figure.of, stat_of(stat), figure.per, label=figure.label)
    return figure


def _next_in_list(parse: Parse, number: Mention) -> Mention:
    """The 5 of "4 or 5"."""
    other = parse.after(number, "or", ",", "and")
    joined = other.kind == "number" and other not in parse.used and parse.after(number) is not other
    return other if joined else EDGE


def _is_alternative(parse: Parse, first: Mention, last: Mention) -> bool:
    return parse.before(first, "with", "have", "has").word == "or" or parse.after(last).word == "or"


def _follows_rows(parse: Parse, first: Mention) -> bool:
    """In "orders above 500", each row is compared."""
    noun = parse.before(first, "with", also=lambda m: is_filler(m) or m.kind in ("value", "period"))
    rows = names_rows(noun) and not noun.optional and not defaults.is_unpivoted(parse.entry)
    return rows and not noun.word.endswith("ed")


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
