"""Running a recipe on today's files. Its steps are one job: all of them, or none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from geda.answers import Answer, Edit, StepShown
from geda.edits.errors import NothingToDo
from geda.errors import Cancelled, GedaError
from geda.plans.answer import answer_of
from geda.plans.outcome import Outcome, joined
from geda.plans.plan import Plan, Script
from geda.plans.run import Run, agree
from geda.plans.surroundings import Surroundings
from geda.recipes.inputs import Found, chosen_workbooks, successor
from geda.recipes.recipe import Input, Job, Recipe
from geda.recipes.renaming import with_places, with_tables
from geda_functions import Ambiguous, Result, Unanswerable
from geda_functions.engine import wording


class _After(Run):
    """A job that follows the edits of others."""

    def __init__(self, around: Surroundings, readings: Mapping[str, str], before: Sequence[Edit]) -> None:
        super().__init__(around, readings)
        self._before = before

    @property
    def edits(self) -> list[Edit]:
        return [*self._before, *super().edits]


def run_recipe(recipe: Recipe, around: Surroundings, period: str = "") -> Answer:
    """With a `period`, the steps of the close take that one.

    Raises Unanswerable with the step and the cause.
    """
    books = chosen_workbooks(recipe.inputs, around)
    asking = around.context.workbook_id if any(b.id == around.context.workbook_id for b in books) else None
    around = replace(
        around, workbooks=books, context=replace(around.context, workbook_id=asking, selection=None)
    )
    used = [successor(saved, around) for saved in recipe.inputs]
    outcomes, told = list[Outcome](), list[str]()
    plan = recipe.jobs[0].plan
    for number, job in enumerate(recipe.jobs, 1):
        around.progress.step(f"Step {number} of {len(recipe.jobs)}: {job.prompt}")
        try:
            plan, outcome = _run(
                job, recipe.inputs, around, [e for own in outcomes for e in own.edits], period
            )
        except NothingToDo as idle:
            told.append(str(idle))
            continue
        except Cancelled:
            raise
        except (Unanswerable, Ambiguous, GedaError) as cause:
            raise Unanswerable(
                f"'{recipe.name}' stopped at step {number} ({job.prompt}), and changed nothing. {cause}"
            ) from None
        outcomes.append(outcome)
        told.append(outcome.result.text)
    files = wording.listing(
        dict.fromkeys(found.part.workbook for found in used) | dict.fromkeys(b.name for b in books)
    )
    whole = joined(outcomes) if outcomes else Outcome(Result())
    answer = answer_of(plan, whole, around)
    lines = told if len(told) == 1 else [f"{number}. {text}" for number, text in enumerate(told, 1)]
    tables = (f"{own.part.table.sheet}!{own.part.table.box.address} in {own.part.workbook}" for own in used)
    return answer.model_copy(
        update={
            "text": "\n".join([f"Ran '{recipe.name}' on {files}.", *lines]),
            "notes": [f"Used {wording.listing(dict.fromkeys(tables))}.", *answer.notes],
            "reading": f"The recipe '{recipe.name}'",
            "steps": [
                StepShown(name=str(number), words=job.prompt) for number, job in enumerate(recipe.jobs, 1)
            ],
            "plan": None,
            "formula": None,
        }
    )


def _run(
    job: Job, inputs: Sequence[Input], around: Surroundings, before: Sequence[Edit], period: str
) -> tuple[Plan, Outcome]:
    if any(isinstance(step, Script) for step in job.plan.steps):
        raise Unanswerable("A recipe runs no Python code.")
    steps = _After(around, job.plan.readings, before)
    now = steps.tables().around
    pairs = [(saved, successor(saved, now)) for saved in inputs]
    _check_columns(job, pairs)
    names = {saved.table.casefold(): found.entry.name for saved, found in pairs}
    plan = with_tables(job.plan, around.library, lambda name: names.get(name.casefold(), name))
    plan = with_places(plan, around.library, pairs)
    for step in plan.calls if period else ():
        if step.function in around.library and "signs" in around.library[step.function].parameters:
            step.arguments["period"] = period
    outcome = joined([steps.add(step) for step in plan.steps])
    for doubt in steps.doubts.values():  # it matters only if another reading gives something else
        for reading in list(doubt.readings)[1:]:
            other = _After(around, {**plan.readings, doubt.name: reading}, before)
            if not agree(outcome, joined([other.add(step) for step in plan.steps])):
                raise Unanswerable(f"{doubt.question} Settle that in the file first.")
    return plan, replace(outcome, result=steps.outcomes.get(plan.result or "", outcome).result)


def _check_columns(job: Job, pairs: Sequence[tuple[Input, Found]]) -> None:
    for saved, found in pairs:
        has = {name.casefold() for name in found.entry.stack.columns}
        if gone := [name for name in job.needs.get(saved.table, ()) if name.casefold() not in has]:
            where = f"{found.part.table.sheet} in {found.part.workbook}"
            raise Unanswerable(f"{where} has no column {wording.listing(gone, 'or')} any more.")
