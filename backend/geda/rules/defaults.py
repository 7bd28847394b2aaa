"""What a prompt leaves unsaid.

Where one reading is clearly likeliest it is taken and noted; else it is asked.
"""

import re
from collections.abc import Sequence
from datetime import date

import pandas as pd

from geda.catalog import concepts
from geda.catalog.abbreviations import written_out
from geda.catalog.amounts import money_columns
from geda.catalog.catalog import Entry
from geda.catalog.words import listed, name_words, phrase, root
from geda.rules.passes.parse import NotUnderstood
from geda.rules.request import Figure, Request
from geda_functions import Ambiguous, Data, Filter, Group, Measure, Unanswerable
from geda_functions.dataset import NO_YEAR
from geda_functions.engine import expressions, periods, wording
from geda_functions.rows import Rows

# The ends of notes on what was assumed.
TAKEN, AVERAGED = "as the figure meant.", "is averaged where there are several rows."
_PERSONS = {
    "employee",
    "seller",
    "manager",
    "customer",
    "supplier",
    "like tenant",
    "like student",
    "like guest",
}
_KINDS = listed("type, class, category, group, segment, tier, country, region, city")
_FULL_NAME = re.compile(r"[A-Z][^\W\d_A-Z]+ [A-Z][^\d\s]+")
_PER_UNIT = frozenset(
    listed("unit, per, each, rate, ratio, average, avg, percent, pct, %, hourly, list, rrp")
)


class NoFigure(Ambiguous):
    """Its options are tried as whole readings, and never asked about."""


def meanings(entry: Entry, name: str) -> frozenset[str]:
    spellings = entry.index.spellings.get(name)
    return frozenset().union(*spellings[0].meanings) if spellings else concepts.header_concepts(name)


def number_fields(entry: Entry) -> list[str]:
    stack = entry.stack
    return [
        n
        for n, f in stack.fields.items()
        if f.kind == "number"
        and not f.identifier
        and n.casefold() not in ("year", "week")
        and n not in stack.hidden
    ]


def adds_up(entry: Entry, expression: str | None) -> bool:
    fields = entry.dataset.fields
    tree = expressions.parse(expression, fields) if expression else None
    if tree is None:
        return True
    used = [fields[name] for name in expressions.names(tree) if name in fields]
    return any(field.additive for field in used) and (expression in fields or "/" not in str(expression))


def is_unpivoted(entry: Entry) -> bool:
    return any(part.table.unpivoted for part in entry.stack.parts)


def is_roster(entry: Entry) -> bool:
    """One row for each member of staff, as against a payroll or a timesheet."""
    label = entry.dataset.label
    if entry.stack.kind != "staff" or label is None:
        return entry.stack.kind == "staff"
    numbered = entry.dataset.fields[label].identifier and "employee" not in meanings(entry, label)
    events = numbered and len(name_words(label)) > 1  # Shift Ref, but not a bare ID
    return entry.stack.is_unique(label) and not events


def person_columns(entry: Entry) -> list[str]:
    """Those that name who did the work, the table's own first."""

    def names_doer(name: str) -> bool:
        words = written_out(concepts.without_unit(name))[0]
        last = next((word for word in reversed(words) if word != "name"), "")
        return last in concepts.HEADER_WORDS["doers"] or bool(meanings(entry, name) & {"employee", "seller"})

    fields = entry.dataset.fields
    found = [
        name
        for name, f in fields.items()
        if f.kind == "text" and not f.identifier and names_doer(name) and name_words(name) != ("paid", "by")
    ]
    return [name for name in found if name in entry.stack.fields] or found


def counter(entry: Entry, people: bool = True) -> str | None:
    """In a table of counts, "how many" means this column and not its rows."""
    numbered = any(entry.stack.fields[name].identifier for name in list(entry.stack.columns)[:1])
    for name in number_fields(entry):
        counts = name_words(name) in (("number",), ("count",), ("no",), ("n",), ("frequency",))
        if counts or (people and not numbered and "headcount" in meanings(entry, name)):
            return name
    sums = [
        name
        for name in number_fields(entry)
        if entry.stack.fields[name].additive and not entry.stack.fields[name].currency
    ]
    return sums[0] if is_unpivoted(entry) and len(sums) == 1 else None


def main_figure(entry: Entry, request: Request, money: bool = False) -> str:
    names, fields = number_fields(entry), entry.stack.fields
    if not names:
        raise Unanswerable(
            f"{entry.name} has no column of figures; it has {wording.listing(entry.stack.columns, most=12)}."
        )
    summed = request.has("money", "superlative", "sum") or (request.has("much") and request.has("by_us"))
    if users := entry.users if summed else []:
        raise NotUnderstood(f"Name the figure that you want, from {entry.name} or {users[0].name}.")
    sums = [name for name in names if fields[name].additive]
    if money or request.has("money", "much"):
        sums = money_columns(entry.stack) or sums
    topic = {"staff": "salary", "inventory": "" if money else "stock"}.get(
        entry.stack.kind or "", entry.stack.kind
    )
    for found in (
        names,
        [name for name in names if not fields[name].cells]
        if any(fields[name].cells for name in names)
        else [],
        [name for name in sums if topic in meanings(entry, name)],
        [name for name in sums if "actual" in meanings(entry, name)],
        [name for name in sums if name == entry.index.main_amount],
        [name for name in sums if "amount" in meanings(entry, name)],
        [name for name in sums if set(map(root, name_words(name))) == set(map(root, name_words(entry.name)))],
        [
            name
            for name in sums
            if fields[name].currency or meanings(entry, name) & concepts.MONEY - {"balance"}
        ],
    ):
        if len(found) == 1:
            if len(names) > 1:
                request.note(f"Took {found[0]} {TAKEN}")
            return found[0]
    names = sums if (money or request.has("money")) and len(sums) > 1 else names
    raise NoFigure(f"The question names no figure; {entry.name} has {wording.listing(names)}.", names[:12])


def measure(entry: Entry, request: Request, figure: Figure) -> Measure:
    of = figure.of or (
        None
        if figure.stat == "count" or (figure.over and figure.label == "Count")
        else main_figure(entry, request)
    )
    stat = figure.stat or ("sum" if figure.per or adds_up(entry, of) else "mean")
    if figure.stat is None and stat == "mean":
        request.note(f"{figure.label or wording.unbracketed(of or '')} {AVERAGED}")
    per = figure.per
    if per and stat not in ("sum", "mean"):  # the highest or median ratio is that of a single row
        of, per = f"{expressions.bracketed(of or '')} / {expressions.bracketed(per)}", None
    return Measure(
        stat="sum" if per else stat,
        of=of,
        per=per,
        over=figure.over,
        n=figure.n,
        label=figure.label if of else None,
    )


def time_group(entry: Entry, request: Request) -> Group:
    """The finest period in the data; days become months where they would be too many to read."""
    time = entry.dataset.time
    if time is None:
        counted = [
            name
            for name in entry.stack.columns
            if name.casefold() in ("year", "week", "day", "period", "season")
        ]
        if not counted:
            raise Unanswerable(f"{entry.name} has no dates.")
        return Group(column=counted[0])
    field = entry.dataset.fields[time]
    if field.grain != "day":
        return Group(column=time, step=field.grain)
    days = peek(entry, request.filters)[time].nunique()
    return Group(column=time, step="month" if days > 62 else "day")


def peek(entry: Entry, filters: list[Filter], figures: Sequence[Measure] = ()) -> Rows:
    """The rows that a plan would use, for choices that depend on the data.

    With `figures`, a statistical table gives the rows of their totals.
    """
    data = Data(entry.dataset, _NoRates(), date.today())
    return data.select(filters, may_be_empty=True, groups=[] if figures else None, measures=figures)


class _NoRates:
    def rate(self, source: str, target: str, first: date | None, last: date | None) -> tuple[float, str]:
        return 1.0, ""


def scenario_values(entry: Entry) -> tuple[str, dict[str, str]] | None:
    """The column that tells Budget from Actual, and its value for each."""
    for name, field in entry.stack.fields.items():
        if field.exclusive:
            values = field.load().cat.categories
            named = {
                concepts.SCENARIOS[w]: value
                for value in values
                for w in phrase(value)
                if w in concepts.SCENARIOS
            }
            rest = [value for value in values if value not in named.values()]  # Output, beside Plan
            return name, {"Actual": rest[0], **named} if named and len(rest) == 1 else named
    return None


def implied_filters(
    entry: Entry, request: Request, measures: list[Measure], groups: list[Group]
) -> list[Filter]:
    """Filters without which a total would mix versions, or add a stock up over time."""
    conditions = [*request.filters, *request.part, *(item for one in measures for item in one.where)]
    settled = {item.column for item in conditions} | {group.column for group in groups}
    implied = []
    if (scenario := scenario_values(entry)) and scenario[0] not in settled and "Actual" in scenario[1]:
        implied.append(Filter(column=scenario[0], values=[scenario[1]["Actual"]]))
        request.note(f"Used the {scenario[1]['Actual']} figures.")
    time = entry.dataset.time
    if time is None or any(group.column in (time, *entry.dataset.fields[time].made_of) for group in groups):
        return implied
    field = entry.dataset.fields[time]
    stock = any(
        m.stat == "sum" and m.of in entry.stack.fields and meanings(entry, m.of or "") & concepts.SNAPSHOTS
        for m in measures
    )
    label = entry.dataset.label
    repeated = (
        stock
        and not any(m.where or m.over for m in measures)
        and (label is None or not entry.stack.is_unique(label))
    )
    if (field.until and time not in settled) or (
        repeated and (field.grain != "day" or _is_panel(entry, time))
    ):
        rows = peek(entry, request.filters)
        dates = rows[time]
        if dates.nunique() > 1:
            latest = rows.take(field.until()).max() if field.until else dates.max()
            text = _period_of(latest, field.grain)
            implied.append(Filter(column=time, op="during", values=[text]))
            request.note(f"Used the latest figures, those of {periods.spoken(text)}.")
    return implied


def _is_panel(entry: Entry, time: str) -> bool:
    """Whether the same things are listed again on each date, as in month-end counts."""
    dates = entry.dataset.fields[time].load().iloc[:2000]
    return bool(dates.value_counts().nunique() <= 2)


def _period_of(day: pd.Timestamp, grain: str) -> str:
    text = (
        f"{day.year}-Q{day.quarter}"
        if grain == "quarter"
        else str(day.date())[: {"year": 4, "month": 7}.get(grain, 10)]
    )
    return text[5:] if day.year == NO_YEAR else text


def is_unit_price(entry: Entry, name: str) -> bool:
    """By its header, by standing in a price list, or by having few values. Else it may be a whole row's."""
    field = entry.dataset.fields[name]
    if (
        field.link
        or "/" in name
        or not _PER_UNIT.isdisjoint(name_words(name))
        or name not in entry.stack.columns
    ):
        return True
    prices = entry.stack.sample(name).dropna()
    return len(prices) < 20 or prices.nunique() <= len(prices) / 3


def amounts(entry: Entry) -> list[str]:
    """The columns of money that may say what a row is worth."""
    fields = entry.stack.fields
    prices = [
        n
        for n in number_fields(entry)
        if fields[n].currency and not fields[n].additive and not is_unit_price(entry, n)
    ]
    return [*money_columns(entry.stack), *prices]


def parties(entry: Entry) -> list[str]:
    """The columns that could say who: by their headers, or by holding what look like people's names."""

    def is_party(name: str) -> bool:
        if meanings(entry, name) & _PERSONS or name in doers or name_words(name) == ("name",):
            return name_words(name)[-1] not in _KINDS
        names = entry.dataset.fields[name].load().cat.categories[:30] if name in entry.stack.columns else []
        return len(names) > 8 and sum(bool(_FULL_NAME.fullmatch(own)) for own in names) > 0.8 * len(names)

    doers, fields = person_columns(entry), entry.dataset.fields
    return [
        name
        for name, field in fields.items()
        if field.kind == "text" and not field.identifier and is_party(name)
    ]
