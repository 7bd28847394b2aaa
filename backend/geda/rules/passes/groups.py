"""Which column, or which step of time, a mention groups the rows by."""

from geda.catalog import concepts
from geda.catalog.abbreviations import written_out
from geda.catalog.words import phrase
from geda.rules.language.mentions import Mention
from geda.rules.passes.parse import DATES, EDGE, Parse
from geda_functions import Group, Unanswerable
from geda_functions.arguments import Step

STEPS: dict[str, Step] = {
    "fiscal_year": "fiscal year", "weekday": "weekday", "day": "day", "week": "week", "month": "month",
    "quarter": "quarter", "year": "year",
}  # fmt: skip
_FEW = 25  # a number column with no more values than this can serve as categories
_CATEGORIES = ("text", "boolean", *DATES)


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
    numeric = parse.is_column(mention, "number")
    if step_of(mention) and (not numeric or mention.options[0].field.casefold() in STEPS):
        return True
    if mention.kind == "table":
        return names_a_category(parse, mention)
    return parse.is_column(mention, *_CATEGORIES) or (numeric and is_few(parse, mention.options[0].field))


def names_a_category(parse: Parse, table: Mention) -> bool:
    """A table's noun may also name a text column whose values repeat."""
    return any(
        parse.kind_of(o) == "text" and o.score > 0.75 and not parse.is_unique(o.field) for o in table.options
    )


def group_of(parse: Parse, mention: Mention) -> Group:
    step, time, following = step_of(mention), parse.dataset.time, parse.after(mention)
    step_follows = step_of(following) and following.start == mention.end and following not in parse.used
    if not step and step_follows and parse.options(mention, "date"):
        parse.take(following)  # "by delivery month"
        return Group(column=parse.pick(mention, "date").field, step=step_of(following))
    if step and time and _comes_from_dates(parse, mention, time):
        return Group(column=_dates_to_step(parse, mention, time), step=step)
    if not mention.options:
        years = [name for name in parse.dataset.fields if name.casefold() == step]
        if not years:
            raise Unanswerable(f"{parse.entry.name} has no dates to go by {step}.")
        parse.take(mention)
        return Group(column=years[0])
    category = parse.is_column(mention, "text") or (
        parse.options(mention, *_CATEGORIES) and not parse.is_column(mention, "number")
    )
    return Group(column=parse.pick(mention, *(_CATEGORIES if category else ("number",))).field)


def _comes_from_dates(parse: Parse, step: Mention, time: str) -> bool:
    """False where a column of that name, such as Week, has nothing to do with the dates."""
    own = parse.options(step) if step.kind == "column" and not step.loose else []
    if not own:
        return True
    return own[0].field in parse.dataset.fields[time].made_of or parse.kind_of(own[0]) in DATES


def _dates_to_step(parse: Parse, step: Mention, time: str) -> str:
    """The date column that is named, else one that is in use, else the one that dates the rows."""
    request = parse.request
    named = [m for m in parse.free("column") if parse.is_column(m, "date") and not step_of(m)]
    in_use = [item.column for item in request.filters if item.op == "during"]
    in_use += [g.column for g in request.groups if parse.dataset.fields[g.column].kind == "date"]
    parse.take(step)
    return parse.pick(named[0], "date").field if named else next(iter(in_use), time)


def is_already_per(parse: Parse, adjective: Mention) -> bool:
    """The daily yield is the column Day Yield, and no breakdown by day."""
    column, step = parse.after(adjective), step_of(adjective)
    names = (step, {"day": "daily", "week": "weekly", "month": "monthly", "year": "annual"}.get(step or ""))
    if column.kind != "column" or not adjective.word.endswith("ly") or not parse.is_column(column, "number"):
        return False
    header = column.options[0].field
    bracket = written_out(header.removeprefix(concepts.without_unit(header)))[0]
    return (column.loose and phrase(header)[0] in names) or step in bracket
