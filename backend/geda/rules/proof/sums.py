"""The sum means something: not of rates or unit prices, and not across the sections of a statement."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from geda.catalog import concepts
from geda.catalog.stack import Stack
from geda.catalog.words import WORD, listed, name_words, phrase, stem
from geda.rules import defaults
from geda.rules.proof.claim import Claim, Doubt
from geda_functions import Measure, Unanswerable
from geda_functions.dataset import Field

_INCOMING = frozenset(listed("revenue, sale, income, turnover"))
_OUTGOING = frozenset(listed("cost, expense, expenditure, cog, opex, salary, wage, rent"))
_MOST_LINES = 300

_income: WeakKeyDictionary[Stack, dict[str, list[str]]] = WeakKeyDictionary()


def senseless_sums(claim: Claim) -> Iterator[Doubt]:
    raw = claim.argument("kind") in ("scatter", "histogram", "box")
    if raw or claim.of_one_row or claim.functions[0] not in ("aggregate", "compare", "plot"):
        return
    earlier = [(m.of, m.stat) for m in claim.earlier.measures] if claim.earlier else []
    for measure in claim.measures:
        field = claim.fields.get(measure.of or "")
        if field is None or field.kind != "number" or measure.per:
            continue
        if (measure.of, measure.stat) not in earlier and (why := _wrong_statistic(claim, measure, field)):
            yield Doubt("sum", why, column=field.name)
        elif measure.stat == "sum" and (lines := _mixed_lines(claim, measure)):
            yield Doubt("sum", f"That would add income to costs; {lines} has both.", column=lines)


def _is_a_charge(claim: Claim, field: Field) -> bool:
    """A price that each row paid once, whose total is asked for."""
    units = any(
        defaults.meanings(claim.entry, name) & {"quantity", "stock"}
        for name in defaults.number_fields(claim.entry)
    )
    named = (
        field.percent
        or not {"unit", "per", "rate", "ratio", "average", "%"}.isdisjoint(name_words(field.name))
        or "/" in field.name
    )
    return claim.says("sum") and not named and not (units and defaults.is_unit_price(claim.entry, field.name))


def _has_no_plain_mean(claim: Claim, field: Field) -> bool:
    rate = field.percent or not {"rate", "ratio", "margin", "%"}.isdisjoint(name_words(field.name))
    charge = field.currency and not defaults.is_unit_price(claim.entry, field.name)
    ranked = claim.says("high", "low") and claim.argument("limit") and not field.currency  # or its highest
    parts = claim.argument("stacked") or claim.argument("kind") == "pie"
    return bool(
        claim.says("sum", "much", "count")
        or parts
        or ((rate or charge or ranked) and not _has_one_row_each(claim))
    )


def _has_one_row_each(claim: Claim) -> bool:
    if claim.entry.dataset.levels is not None or any(claim.is_unique(group.column) for group in claim.groups):
        return True  # a statistical table has a row for each total
    try:
        return len(defaults.peek(claim.entry, claim.filters)) == 1
    except Unanswerable:
        return False


def _mixed_lines(claim: Claim, measure: Measure) -> str | None:
    """The column of a statement's lines, if one sum would take in some of its income and some of the rest."""
    stack, grouped = claim.entry.stack, [group.column for group in claim.groups if not group.step]
    if stack not in _income:
        _income[stack] = dict(_income_lines(stack))
    for name, income in _income[stack].items():
        if name in grouped:
            continue
        where = [item for item in claim.filters if not any(item in m.where for m in claim.measures)]
        try:
            rows = defaults.peek(claim.entry, [*where, *measure.where])
        except Unanswerable:
            continue
        incoming = rows[name].isin(income)
        sides = (
            incoming.groupby([rows[column] for column in grouped], observed=True).nunique()
            if grouped
            else None
        )
        if (incoming.nunique() if sides is None else sides.max()) > 1:
            return name
    return None


def _income_lines(stack: Stack) -> Iterator[tuple[str, list[str]]]:
    """Each column that has lines both of income and of costs, and the former."""
    for name in stack.columns:
        if stack.fields[name].kind != "text" or stack.sample(name).nunique() > _MOST_LINES:
            continue
        lines = {line: set(phrase(line)) for line in stack.fields[name].load().cat.categories[:_MOST_LINES]}
        income = [line for line, words in lines.items() if words & _INCOMING and not words & _OUTGOING]
        if income and any(words & _OUTGOING for words in lines.values()):
            yield name, income


def _surely_adds_up(claim: Claim, field: Field) -> bool:
    """Money, a plural such as Tickets, or a quantity. Of a Yield or a Delay, the average may be meant."""
    header = concepts.without_unit(field.name)
    plural = any(word != stem(word) for word in WORD.findall(header.casefold()))
    known = defaults.meanings(claim.entry, field.name) & {
        "quantity",
        "stock",
        "weight",
        "distance",
        "hours",
        *concepts.MONEY,
    }
    inherited = claim.earlier is not None and field.name in claim.earlier.columns
    counted = not {"count", "number", "total", "no"}.isdisjoint(name_words(header))
    ranked = claim.says("high", "low") and not claim.says("most", "least")
    return bool(
        field.currency
        or plural
        or known
        or counted
        or inherited
        or not ranked
        or defaults.is_unpivoted(claim.entry)
        or claim.entry.dataset.levels is not None  # an import says what adds up
    )


def _wrong_statistic(claim: Claim, measure: Measure, field: Field) -> str | None:
    if measure.stat == "mean" and not claim.says("mean") and _has_no_plain_mean(claim, field):
        return f"The average of {field.name} may not be the overall figure."
    if measure.stat != "sum":
        return None
    if (not field.additive or (field.currency and "/" in field.name)) and not _is_a_charge(claim, field):
        return f"A sum of {field.name} may mean nothing."
    sure = claim.says("sum", "count", "much") or _surely_adds_up(claim, field)
    return None if sure else f"{field.name} may be meant as a total or as an average."
