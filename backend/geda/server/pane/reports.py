"""Several answers laid out as one sheet: in a workbook of its own, or with live formulas beside their
source.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from geda.answers import Answer, Edit
from geda.assistant import Assistant, Context
from geda.closing.cuts import MONTHLY, QUARTERLY, Cut, dimensions
from geda.closing.finding import the_books
from geda.closing.months import first_day, span_in
from geda.closing.pack.answers import Section, answers_page
from geda.closing.pack.live import figure_of
from geda.closing.pack.page import Figure
from geda.closing.pack.proposing import propose
from geda.closing.timing import timing_of
from geda.edits.kinds import free_sheet_name
from geda.errors import GedaError
from geda.formulas.references import letters
from geda.plans.plan import Call, Plan
from geda.rules.closing.earlier import ON_BOOKS
from geda.rules.closing.wording import words_of
from geda.sheets import Position
from geda_functions import Ambiguous, Filter, Unanswerable

Answered = Sequence[tuple[str, Answer]]  # each question's prompt, and its answer
_MOST_LIVE_ROWS = 60
_NAME = "GEDA report"


def write_report(path: Path, answered: Answered) -> None:
    """As values, since the source is in another file."""
    from geda.hosts.files.writing import write_steps

    sections = [Section(_title(prompt, answer), answer, totals=_sums(answer)) for prompt, answer in answered]
    write_steps(path, answers_page("Report", "Report", sections).steps())


def report_sheet(assistant: Assistant, answered: Answered, context: Context) -> list[Edit]:
    scene = assistant.surroundings(context).scene()
    book = next((book for book in scene.workbooks if book.id == context.workbook_id), None)
    if book is None:
        raise GedaError("No workbook is open to take the sheet; open one first.")
    context = replace(context, workbooks=scene.workbooks)
    sections = [_section(assistant, prompt, answer, context) for prompt, answer in answered]
    page = answers_page(free_sheet_name(_NAME, (sheet.name for sheet in book.sheets)), "Report", sections)
    try:
        propose(scene, book.id, page, f"Adds the sheet {page.sheet}.")
    except Unanswerable as refusal:
        raise GedaError(str(refusal)) from None
    return scene.edits


def _only_call(answer: Answer) -> Call | None:
    plan = Plan.model_validate(answer.plan) if answer.plan else None
    return plan.calls[0] if plan and len(plan.steps) == len(plan.calls) == 1 else None


def _title(prompt: str, answer: Answer) -> str:
    """How it was read, since the prompt may be a follow-up such as "only for Tea"."""
    step = _only_call(answer)
    if step and step.function in ON_BOOKS:
        return words_of(step)
    reading = answer.reading.partition("; from ")[0].removeprefix("Sum of ")
    return reading[:1].upper() + reading[1:] or prompt


def _sums(answer: Answer) -> dict[int, Figure]:
    """The columns of a grouped answer that add up to something."""
    step, table = _only_call(answer), answer.table
    if not (step and table and len(table.rows) > 1 and step.function == "aggregate"):
        return {}
    measures = step.arguments.get("measures", [])
    if set(step.arguments) - {"data", "measures", "groups", "where", "sort", "currency"} or len(
        table.columns
    ) != len(measures) + len(step.arguments.get("groups", [])):
        return {}
    return {
        at: Figure(sum(own for row in table.rows if isinstance(own := row[at], int | float)))
        for at, measure in enumerate(measures, len(table.columns) - len(measures))
        if measure.get("stat", "sum") in ("sum", "count")
        and not any(map(measure.get, ("per", "over", "show_as")))
    }


def _section(assistant: Assistant, prompt: str, answer: Answer, context: Context) -> Section:
    is_live = bool(answer.sources) and all(own.workbook_id == context.workbook_id for own in answer.sources)
    section, step = (
        Section(_title(prompt, answer), answer, totals=_sums(answer), is_live=is_live),
        _only_call(answer),
    )
    if is_live and step and answer.table and len(answer.table.rows) <= _MOST_LIVE_ROWS:
        with suppress(Unanswerable, Ambiguous):
            if step.function == "aggregate":
                return _live_groups(assistant, section, step, context)
            if step.function == "budget_variance":
                return _live_variances(assistant, section, step, context)
    return section


def _live_groups(assistant: Assistant, section: Section, step: Call, context: Context) -> Section:
    """Each figure has the formula of the same question, asked of its group alone."""
    given, table = step.arguments, section.answer.table
    assert table
    groups, measures = given.get("groups", []), given.get("measures", [])
    if len(table.columns) != len(groups) + len(measures) or any(own.get("show_as") for own in measures):
        return section

    def formulas(measure: object, labels: Sequence[object]) -> list[str]:
        where = [_filter(group, label).model_dump() for group, label in zip(groups, labels, strict=False)]
        arguments = {"data": given["data"], "measures": [measure], "where": [*given.get("where", []), *where]}
        plan = Plan(steps=[Call(function="aggregate", arguments=arguments)])
        formula = assistant.rerun(plan.model_dump(), context).formula
        return [formula] if formula else []

    found = {
        (row, at): own
        for row, values in enumerate(table.rows)
        for at, measure in enumerate(measures, len(groups))
        if (own := formulas(measure, values[: len(groups)]))
    }
    totals = {
        at: Figure(own.value, formulas(measures[at - len(groups)], ())) for at, own in section.totals.items()
    }
    return replace(section, formulas=found, totals=totals)


def _filter(group: dict[str, str], label: object) -> Filter:
    if label is None:
        return Filter(column=group["column"], op="blank")
    if not group.get("step"):
        return Filter(
            column=group["column"], values=[label if isinstance(label, int | float) else str(label)]
        )
    span = span_in(str(label)) if group["step"] in ("month", "quarter", "year") else None
    dated = span and span.first // 12 > 1905
    period = "..".join(f"{first_day(month):%Y-%m}" for month in span) if span and dated else str(label)
    return Filter(column=group["column"], op="during", values=[period])


def _live_variances(assistant: Assistant, section: Section, step: Call, context: Context) -> Section:
    given, table = step.arguments, section.answer.table
    assert table
    only = given.get("only", ())
    books = the_books(
        assistant.surroundings(context).scene(), given.get("table", ""), given.get("signs", ()), only
    )
    cut, keys = Cut.of(books, only), dimensions(books, given.get("by", ()))
    timing, home = (
        timing_of(books, given.get("period", ""), given.get("against", "budget")),
        context.workbook_id or "",
    )
    sides = {
        table.columns.index(own.name): own
        for own in (timing.other, timing.actual)
        if own.name in table.columns
    }
    if len(keys) != 1 or keys[0] in (MONTHLY, QUARTERLY) or len(sides) < 2:
        return section
    found: dict[Position, Sequence[str]] = {}
    base, now = (f"{letters(at)}{{row}}" for at in sides)
    for at, timed in sides.items():
        figures = cut.figures(timed.side, timed.span, keys)
        for row, (label, *_) in enumerate(table.rows):
            labels = {keys[0]: (str(label), "$A{row}")}
            found[row, at] = figure_of(cut, timed, figures[figures[keys[0]] == label], home, labels).formulas
            found[row, max(sides) + 1] = [f"={now}-{base}", f"={base}-{now}"]
            found[row, max(sides) + 2] = [f"={letters(max(sides) + 1)}{{row}}/ABS({base})"]
    totals = {}
    if not ({"keep", "top", "beyond"} & set(given)) and len({own.kind for own in cut.lines}) == 1:
        totals = {at: figure_of(cut, own, cut.figures(own.side, own.span), home) for at, own in sides.items()}
        totals[max(sides) + 1] = Figure(0)
    return replace(section, formulas=found, totals=totals)
