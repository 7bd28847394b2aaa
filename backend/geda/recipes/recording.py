"""A finished job as a recipe."""

from collections.abc import Sequence
from contextlib import suppress

from geda.answers import Answer
from geda.closing.finding import the_books
from geda.closing.timing import LATEST, LATEST_QUARTER, YEAR, YTD, asked_span
from geda.errors import GedaError
from geda.plans.plan import Call, Plan, Script
from geda.plans.surroundings import Surroundings
from geda.recipes.inputs import input_of, tables_in
from geda.recipes.recipe import MOST_JOBS, Job, Recipe
from geda.recipes.renaming import fixed_rows, is_on_cells
from geda.sheets import Box
from geda_functions import Ambiguous, Unanswerable


def recipe_of(name: str, turns: Sequence[tuple[str, Answer]], around: Surroundings) -> Recipe:
    """`around` has the workbooks as the turns have left them."""
    if not (0 < len(turns) <= MOST_JOBS and 0 < len(name.strip()) <= 100):
        raise GedaError(f"A recipe needs a name of up to 100 characters, and 1 to {MOST_JOBS} steps.")
    read: dict[tuple[str, str], list[Box]] = {}
    for prompt, answer in turns:
        if answer.status != "answered" or answer.plan is None:
            raise GedaError(f"'{prompt}' computed nothing that could be run again: {answer.text}")
        for source in answer.sources:
            read.setdefault((source.workbook, source.sheet), []).append(Box.parse(source.range.split(",")[0]))
    inputs = [
        input_of(found)
        for found in tables_in(around)
        if any(
            box.overlaps(found.part.table.box)
            for box in read.get((found.part.workbook, found.part.table.sheet), ())
        )
    ]
    if not inputs:
        raise GedaError("These steps read no table, so there is nothing to run them on next month.")
    jobs = [Job(prompt=prompt, plan=Plan.model_validate(answer.plan)) for prompt, answer in turns]
    for job in jobs:
        if any(isinstance(step, Script) for step in job.plan.steps):
            raise GedaError(f"'{job.prompt}' ran Python code, which needs approval each time; leave it out.")
        for step in job.plan.calls:
            if is_on_cells(step, around.library) and (cells := fixed_rows(step, inputs)):
                raise GedaError(
                    f"'{job.prompt}' is about {cells}, which will hold other rows next month; "
                    "ask for it by a condition, or leave it out."
                )
            if "signs" in around.library[step.function].parameters:
                with suppress(Unanswerable, Ambiguous):
                    _make_lasting(step, job, around)
    return Recipe(name=name.strip(), jobs=jobs, inputs=inputs)


def _make_lasting(step: Call, job: Job, around: Surroundings) -> None:
    """A function of the close finds its own tables and columns, so what it found is written down."""
    given = step.arguments
    books = the_books(around.scene(), given.get("table", ""), given.get("signs", ()), given.get("only", ()))
    if "against" in around.library[step.function].parameters and step.function == "make_pack":
        others = sorted({side.version.lower() for side in books.sides} - {"actual"})
        given |= {"against": given.get("against") or others[0]} if others else {}
    for side in () if books.is_statement else books.sides:
        if entry := around.catalog.entries.get(side.table):
            named = {*books.dimensions, *books.aliases, books.measure, entry.stack.dataset.time}
            job.needs[entry.name] = [name for name in entry.stack.columns if name in named]
    # The month or quarter that is being closed rolls on. An earlier one was meant as it is.
    period, now = given.get("period", ""), books.actual.covered
    if now and period not in ("", YTD, YEAR) and (span := asked_span(books, books.actual, period)):
        if period.startswith(YTD) and span.last == now.last:
            given["period"] = YTD
        elif span.first <= now.last <= span.last and span.length in (1, 3, 12):
            given["period"] = {1: LATEST, 3: LATEST_QUARTER, 12: YEAR}[span.length]
