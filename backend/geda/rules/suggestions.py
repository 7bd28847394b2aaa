"""Questions to start with."""

from geda.catalog.catalog import Catalog, Entry
from geda.rules import defaults
from geda.rules.request import Request
from geda_functions import Ambiguous, Unanswerable


def suggestions(catalog: Catalog, workbook_id: str | None) -> list[str]:
    """Questions on the largest tables, those of the asking workbook first."""

    def priority(entry: Entry) -> tuple[bool, int]:
        return all(part.workbook_id != workbook_id for part in entry.stack.parts), -entry.stack.dataset.size

    return [
        question
        for entry in sorted((e for e in catalog.entries.values() if not e.stack.is_aside), key=priority)[:3]
        for question in _questions(entry)
    ]


def _questions(entry: Entry) -> list[str]:
    stack = entry.stack
    try:
        figure = defaults.main_figure(entry, Request(entry.name))
    except Ambiguous as doubt:
        figure = doubt.options[0]
    except Unanswerable:
        return [f"How many rows does {entry.name} have?"]
    field, time = stack.fields[figure], stack.dataset.time
    texts = [
        name
        for name in stack.columns
        if stack.fields[name].kind == "text" and 1 < stack.sample(name).nunique() <= 40
    ]
    year = max((part.metadata.last_year or 0 for part in stack.parts), default=0)
    scope = f" in {year}" if year and time and stack.kind != "staff" else ""
    scope += f" in {stack.parts[0].metadata.currency or 'EUR'}" if callable(field.currency) else ""
    measure = figure if field.additive and stack.kind != "staff" else f"Average {figure}"
    questions = [f"{measure} by {name}{scope}" for name in texts[:1]]
    if time and stack.fields[time].grain in ("day", "month") and stack.kind != "staff":
        questions.append(f"Plot {measure} by month{scope}")
    questions += [f"Which {name} has the highest {measure}{scope}?" for name in texts[-1:]]
    return questions or [f"Average {figure}{scope}"]
