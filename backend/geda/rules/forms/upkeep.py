"""Looking after the data: checking it, reconciling two tables, and a cleaned copy."""

from geda.catalog.catalog import Entry
from geda.plans.plan import Call, call
from geda.rules import defaults
from geda.rules.forms.leftovers import conditions, finished, named_columns
from geda.rules.request import Request
from geda_functions import Ambiguous, Filter, Unanswerable
from geda_functions.engine import wording

_CHECKS = ("duplicates", "gaps", "blanks", "types")


def data_check(entry: Entry, request: Request) -> list[Call] | None:
    if request.function != "check_data":
        return None
    checks = [check for check in _CHECKS if request.has(check)]
    if checks in (["duplicates"], ["gaps"]):  # "duplicates by name and date"
        request.subjects, request.groups = [*request.subjects, *request.groups], []
    request.spend("same", "none", "week", "month", "quarter")
    count = request.has("counted") or (
        request.has("yes_no") and checks in (["duplicates"], ["gaps"], ["blanks"])
    )
    arguments = {"checks": checks, "columns": named_columns(request), "where": conditions(entry, request)}
    return finished(request, call("check_data", entry.name, count=count, **arguments))


def cleaned_copy(entry: Entry, request: Request) -> list[Call] | None:
    if request.function != "clean_copy":
        return None
    distinct = request.has("deduplicate", "duplicates")
    request.subjects, request.groups = [*request.subjects, *request.groups], []
    keys = named_columns(request)
    request.spend("sheet", "column", *(["none", "not"] if request.has("duplicates") else []))
    # Rows with an ID of their own cannot repeat by chance, as two equal sales on one day can.
    coded = any(f.identifier and name == entry.dataset.label for name, f in entry.stack.fields.items())
    arguments = {"distinct": distinct or coded, "by": keys if distinct else [], "name": request.name}
    return finished(request, call("clean_copy", entry.name, where=conditions(entry, request), **arguments))


def reconciliation(entry: Entry, request: Request) -> list[Call] | None:
    if request.function != "reconcile":
        return None
    request.spend("versus", "compare", "difference", "not", "same", "yes_no")
    request.subjects, request.groups = [*request.subjects, *request.groups], []
    keys = [subject.column for subject in request.subjects]
    columns = [name for name in named_columns(request) if name not in keys]
    where = conditions(entry, request)
    facts = entry.stack.varying_facts
    pair = next((f for f in where if f.column in (*facts, entry.dataset.time) and len(f.values) == 2), None)
    if pair is None and "other" not in request.arguments and len(entry.stack.parts) > 1:
        pair = _the_two(entry, where)
    if pair is None:
        return finished(request, _with_another(entry, request, keys, columns, where))
    rest = [item for item in where if item is not pair]
    sides = [[*rest, pair.model_copy(update={"values": [value]})] for value in pair.values]
    keys = keys or _keys(entry, sides[0])
    own = [name for name in entry.stack.columns if name not in keys and name not in entry.stack.hidden]
    columns = columns or sorted(
        (name for name in own if not entry.stack.fields[name].absent and name != pair.column),
        key=lambda name: entry.stack.fields[name].kind != "number",
    )
    arguments = {"by": keys, "columns": columns, "where": sides[0], "other_where": sides[1]}
    return finished(request, call("reconcile", entry.name, other=entry.name, **arguments))


def _the_two(entry: Entry, where: list[Filter]) -> Filter:
    """Of tables that the catalog has stacked, the two that the filters leave."""
    found = defaults.peek(entry, where)
    differing = {name: found[name].dropna().unique() for name in entry.stack.varying_facts}
    differing = {name: values for name, values in differing.items() if len(values) > 1}
    if len(differing) != 1 or len(values := next(iter(differing.values()))) != 2:
        raise Ambiguous(
            f"{entry.name} is {len(entry.stack.parts)} tables. Which two should I reconcile? Name both."
        )
    return Filter(column=next(iter(differing)), values=[str(wording.plain(value)) for value in values])


def _keys(entry: Entry, where: list[Filter]) -> list[str]:
    """An ID, else the fewest labels that tell the rows apart."""
    found, fields = defaults.peek(entry, where), entry.stack.fields
    labels = [
        name for name in entry.stack.columns if fields[name].kind != "number" or fields[name].identifier
    ]
    labels = [name for name in labels if not fields[name].absent]
    labels.sort(key=lambda name: (not fields[name].identifier, name != entry.dataset.label))
    alone = [name for name in labels if found[name].nunique() >= 0.9 * len(found)]
    if not labels:
        raise Ambiguous(
            "By which column do the rows match?", [f"By {name}" for name in entry.stack.columns][:6]
        )
    return alone[:1] or labels


def _with_another(
    entry: Entry, request: Request, keys: list[str], columns: list[str], where: list[Filter]
) -> Call:
    related = [own for own in entry.keys if request.arguments.get("other") in (None, own[0].name)]
    if len(related) != 1:
        raise Unanswerable(
            f"Name the table to reconcile {entry.name} with; the two need a column of keys in common."
        )
    other, key, other_key = related[0]
    if keys not in ([], [key]) or any(
        item.column not in other.stack.fields or item.column not in entry.stack.fields for item in where
    ):
        raise Unanswerable(
            f"I can reconcile {entry.name} and {other.name} by {key}, on columns that both have."
        )
    shared = [n for n in entry.stack.columns if n != key and n in other.stack.columns and n != other_key]
    pairs = [(name, name) for name in shared if name in columns or not columns]
    own, theirs = (
        [n for n in defaults.number_fields(e) if e.stack.fields[n].additive] for e in (entry, other)
    )
    own = [name for name in columns if name in own] or own
    if len(own) == len(theirs) == 1 and own != theirs:
        pairs.insert(0, (own[0], theirs[0]))
        request.note(f"Compared {own[0]} of {entry.name} with {theirs[0]} of {other.name}.")
    if columns and not pairs:
        raise Unanswerable(
            f"I cannot tell which column of {other.name} goes with {wording.listing(columns)}."
        )
    pairs.sort(key=lambda pair: (entry.stack.fields[pair[0]].kind != "number", sorted(pair)))
    # In one order from either table, so that both readings of the prompt agree.
    sides = [(entry.name, key, [a for a, _ in pairs]), (other.name, other_key, [b for _, b in pairs])]
    (first, key, columns), (second, other_key, other_columns) = sorted(sides)
    return call(
        "reconcile", first, by=[key], columns=columns, other=second, other_by=[other_key],
        other_columns=other_columns, where=where, other_where=where,
    )  # fmt: skip
