"""Running a plan's calls on the data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from geda.catalog.catalog import Entry
from geda.errors import GedaError
from geda.plans.check import validated
from geda.plans.library import Function
from geda.plans.plan import PREVIOUS, Plan
from geda.plans.surroundings import Surroundings
from geda.scene import Scene
from geda_functions import Ambiguous, Data, Result, Unanswerable
from geda_functions.dataset import Dataset, Field, Kind
from geda_functions.engine import wording
from geda_functions.engine.evaluate import is_date, is_number
from geda_functions.result import Heading


@dataclass(frozen=True, eq=False)
class Outcome:
    result: Result
    reads: list[tuple[Entry, Data]] = field(default_factory=list)  # what was read of the workbooks
    notes: list[str] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)  # one for each call of a function on cells


def run(plan: Plan, around: Surroundings) -> Outcome:
    """Where cells can be read in two ways, both are tried, and the user is asked only if it matters."""
    seen: list[Data] = []
    first = _attempt(plan, around, plan.readings, seen)
    for doubt in {doubt.name: doubt for data in seen for doubt in data.doubts}.values():
        for reading in list(doubt.readings)[1:]:
            if not agree(first, _attempt(plan, around, {**plan.readings, doubt.name: reading}, [])):
                ways = wording.listing(doubt.readings, "or")
                raise Ambiguous(
                    f"The answer depends on how {doubt.name} is written. Is it {ways}?",
                    doubt.readings,
                    f"[{doubt.name}]",
                )
    if isinstance(first, Exception):
        raise first
    return first


def agree(one: Outcome | Exception, other: Outcome | Exception) -> bool:
    if isinstance(one, Exception) or isinstance(other, Exception):
        return isinstance(one, Exception) and isinstance(other, Exception)
    a, b = one.result, other.result
    if a.edits or b.edits:
        values = [[getattr(edit, "values", None) for edit in result.edits] for result in (a, b)]
        return [e.name for e, _ in one.reads] == [e.name for e, _ in other.reads] and str(values[0]) == str(
            values[1]
        )
    if a.value is not None or a.table is None or b.table is None:
        return a.value == b.value
    return sorted(map(str, a.table.to_numpy().tolist())) == sorted(map(str, b.table.to_numpy().tolist()))


def _attempt(
    plan: Plan, around: Surroundings, choices: Mapping[str, str], seen: list[Data]
) -> Outcome | Unanswerable:
    result: Result | None = None
    results: dict[str, Result] = {}
    reads: list[tuple[Entry, Data]] = []
    scenes: list[Scene] = []
    try:
        for call in plan.calls:
            around.progress.check()
            if call.function not in around.library:
                raise Unanswerable(f"The function {call.function} is no longer installed.")
            function = around.library[call.function]
            arguments = dict(validated(function, call.arguments))
            for name in function.data_arguments:
                if arguments[name] is None:
                    continue
                earlier = results.get(arguments[name])
                entry = None if earlier else around.catalog.entries.get(arguments[name])
                if entry is None and earlier is None:
                    raise Unanswerable(f"The table {arguments[name]} is not open.")
                dataset = entry.dataset if entry else _as_dataset(earlier)
                data = arguments[name] = Data(
                    dataset,
                    around.rates,
                    around.today,
                    around.fiscal_start,
                    earlier,
                    choices,
                )
                seen.append(data)
                reads += [(entry, data)] if entry else []
            if function.scene_argument:
                scenes.append(around.scene([edit for scene in scenes for edit in scene.edits]))
                arguments[function.scene_argument] = scenes[-1]
            result = results[call.name] = results[PREVIOUS] = _called(function, arguments)
    except Unanswerable as refusal:
        return refusal
    assert result is not None
    return Outcome(
        result,
        reads,
        [note for data in seen for note in data.notes] + [note for scene in scenes for note in scene.notes],
        scenes,
    )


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


def _as_dataset(result: Result | None) -> Dataset:
    table = result.table if result and result.table is not None else pd.DataFrame()
    fields = {}
    for name in table:
        assert result is not None
        values, heading = table[name].reset_index(drop=True).infer_objects(), result.headings[name]
        kind: Kind = "number" if is_number(values) else "date" if is_date(values) else "text"
        if kind == "text":
            texts = values.astype(object).map(str, na_action="ignore")
            values = pd.Series(pd.Categorical(texts, categories=texts.dropna().unique(), ordered=True))
        own = str(name).removesuffix(f" ({heading.currency})")
        fields[own] = Field(own, kind, values.copy, name, heading.currency, heading.percent)
    return Dataset(PREVIOUS, len(table), fields)
