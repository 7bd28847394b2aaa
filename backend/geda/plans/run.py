"""Running a plan's steps on the data."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from geda.answers import Edit
from geda.errors import GedaError
from geda.plans.answer_table import table_of
from geda.plans.check import validated
from geda.plans.library import Function
from geda.plans.outcome import Outcome as Outcome
from geda.plans.outcome import joined
from geda.plans.plan import PREVIOUS, Call, Plan, Step
from geda.plans.surroundings import Surroundings
from geda.plans.tables import Tables
from geda_functions import Ambiguous, Result, Unanswerable
from geda_functions.dataset import Doubt, Field
from geda_functions.engine import wording
from geda_functions.result import Heading


class Run:
    """Steps, one after another. Each sees the workbooks as the edits of those before would leave them."""

    def __init__(self, around: Surroundings, readings: Mapping[str, str]) -> None:
        self.around, self._readings = around, readings
        self.steps: dict[str, Step] = {}
        self.outcomes: dict[str, Outcome] = {}
        self.doubts: dict[str, Field | Doubt] = {}  # those of a step that failed too

    @property
    def edits(self) -> list[Edit]:
        return [edit for outcome in self.outcomes.values() for edit in outcome.edits]

    def tables(self) -> Tables:
        results = {name: outcome.result for name, outcome in self.outcomes.items()}
        if results:
            results[PREVIOUS] = next(reversed(results.values()))
        now = self.around
        if edits := self.edits:
            from geda.edits.draft import drafted  # a question does not wait for the code that edits

            now = now.of(drafted(now.workbooks, edits, now.progress).workbooks)
        return Tables(now, results, self._readings)

    def add(self, step: Step) -> Outcome:
        """A step that fails leaves nothing behind."""
        self.around.progress.check()
        tables = self.tables()
        try:
            if isinstance(step, Call):
                outcome = self._call(step, tables)
            else:
                from geda.plans.code import run_code  # with its libraries, which the rules never need

                outcome = run_code(step, tables)
        finally:
            self.doubts |= {doubt.name: doubt for _, data in tables.opened for doubt in data.doubts}
        last = next(reversed(self.steps), PREVIOUS)
        outcome = replace(
            outcome,
            reads=[(entry, data) for entry, data in tables.opened if entry],
            notes=[*(note for _, data in tables.opened for note in data.notes), *outcome.notes],
            needs=frozenset(last if name == PREVIOUS else name for name in tables.earlier),
        )
        if outcome.result.edits:
            outcome = replace(outcome, edits=[*outcome.edits, *self._placed(outcome, tables.around)])
        self.steps[step.name], self.outcomes[step.name] = step, outcome
        return outcome

    def behind(self, *names: str) -> list[str]:
        """Those steps and all that they rest on, in order."""
        needed = set(names)
        for name in reversed(self.outcomes):
            needed |= self.outcomes[name].needs if name in needed else set()
        return [name for name in self.outcomes if name in needed]

    def _call(self, call: Call, tables: Tables) -> Outcome:
        if (function := self.around.library.get(call.function)) is None:
            raise Unanswerable(f"The function {call.function} is no longer installed.")
        arguments = dict(validated(function, call.arguments))
        for name in function.data_arguments:
            arguments[name] = arguments[name] and tables.open(arguments[name])[1]
        if not function.scene_argument:
            return Outcome(_called(function, arguments))
        scene = arguments[function.scene_argument] = self.around.scene(self.edits)
        result = _called(function, arguments)
        return Outcome(result, notes=scene.notes, scenes=[scene], sources=scene.sources, edits=scene.edits)

    def _placed(self, outcome: Outcome, now: Surroundings) -> list[Edit]:
        from geda.plans.edits import edits_of

        whole = joined([*(self.outcomes[name] for name in self.behind(*outcome.needs)), outcome])
        books = {book.id: book for book in now.workbooks}
        if any(part.workbook_id not in books for entry, _ in whole.reads for part in entry.stack.parts):
            raise Unanswerable("That needs the table in a workbook; first ask to import it.")
        return edits_of(whole, table_of(outcome.result), now.catalog, books, now.context.workbook_id)


def run(plan: Plan, around: Surroundings) -> Outcome:
    first = Run(around, plan.readings)
    return settled(plan, around, _attempt(plan, first), first.doubts)


def settled(
    plan: Plan, around: Surroundings, first: Outcome | Unanswerable, doubts: Mapping[str, Field | Doubt]
) -> Outcome:
    """Where cells can be read in two ways, both are tried, and the user is asked only if it matters."""
    for doubt in doubts.values():
        for reading in list(doubt.readings)[1:]:
            if not agree(first, _attempt(plan, Run(around, {**plan.readings, doubt.name: reading}))):
                raise Ambiguous(doubt.question, doubt.readings, f"[{doubt.name}]")
    if isinstance(first, Exception):
        raise first
    return first


def agree(one: Outcome | Exception, other: Outcome | Exception) -> bool:
    if isinstance(one, Exception) or isinstance(other, Exception):
        return isinstance(one, Exception) and isinstance(other, Exception)
    a, b = one.result, other.result
    if one.edits or other.edits:
        return one.edits == other.edits
    if a.value is not None or a.table is None or b.table is None:
        return a.value == b.value
    return sorted(map(str, a.table.to_numpy().tolist())) == sorted(map(str, b.table.to_numpy().tolist()))


def _attempt(plan: Plan, steps: Run) -> Outcome | Unanswerable:
    try:
        outcome = joined([steps.add(step) for step in plan.steps])
        return replace(outcome, result=steps.outcomes.get(plan.result or "", outcome).result)
    except Unanswerable as refusal:
        return refusal


def _called(function: Function, arguments: dict[str, object]) -> Result:
    """A team's function may return a plain value or a DataFrame."""
    try:
        returned = function.run(**arguments)
    except Exception as error:
        if function.own or isinstance(error, Unanswerable | Ambiguous | GedaError):
            raise
        raise GedaError(
            f"The function {function.name} failed ({type(error).__name__}: {error}); tell its author."
        ) from error
    if isinstance(returned, pd.Series):
        returned = returned.reset_index()
    if isinstance(returned, pd.DataFrame):
        returned = Result(table=returned)
    result = returned if isinstance(returned, Result) else Result(value=wording.plain(returned))
    name = function.name.replace("_", " ").capitalize()
    text = result.text or (
        f"{name}: {wording.figure(result.value, result.heading)}." if result.table is None else f"{name}."
    )
    columns = () if result.table is None else result.table.columns
    return replace(
        result, text=text, headings={column: result.headings.get(column, Heading()) for column in columns}
    )
