"""A step of SQL or Python, and its rows as a result like any function's."""

import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace

import pandas as pd

from geda.plans.outcome import Outcome
from geda.plans.plan import Query, Script
from geda.plans.sandboxes.choose import python_sandbox
from geda.plans.sql.query import run_query
from geda.plans.tables import Tables, own_fields
from geda_functions import Result, Unanswerable
from geda_functions.engine import wording
from geda_functions.engine.charts import chart_of
from geda_functions.engine.evaluate import is_date, is_number
from geda_functions.engine.summary import Summary
from geda_functions.result import Heading

_MOST_BARS = 2_000
_MOST_WORDED = 4


def run_code(step: Query | Script, tables: Tables) -> Outcome:
    """Raises CodeFailed."""
    if tables.around.settings.code == "off":
        raise Unanswerable("This needs code that a model wrote, and GEDA_CODE is off.")
    if isinstance(step, Script):
        frame = _run_python(step.python, tables)
        headings = {n: Heading(key=not is_number(frame[n]), temporal=is_date(frame[n])) for n in frame}
        return Outcome(_result(frame, headings, step.about, is_grouped=False))
    found = run_query(step.sql, tables)
    return Outcome(
        _result(found.frame, found.headings, step.about, found.is_grouped),
        notes=[*found.notes, *found.cautions],
        sources=found.sources,
        cautions=found.cautions,
    )


def _run_python(code: str, tables: Tables) -> pd.DataFrame:
    """It gets the tables that it names as `tables["Name"]`."""
    around = tables.around
    if (sandbox := python_sandbox(around.settings, around.progress)) is None:
        raise Unanswerable("This needs Python that a model wrote, which cannot be approved or run here.")
    frames = {}
    for _, name in re.findall(r"""\btables\[(["'])(.+?)\1\]""", code):
        entry, data = tables.open(name)
        rows, fields = (
            data.select(may_be_empty=True),
            own_fields(entry) if entry else data.dataset.fields.values(),
        )
        frames[name] = pd.DataFrame({field.name: rows[field.name] for field in fields if not field.absent})
        for field in (field for field in fields if callable(field.currency) and field.name in frames[name]):
            frames[name][f"{field.name} currency"] = rows.currencies(field.name)
    with closing(sandbox):
        return sandbox.run(code, frames, around.progress)


def _result(frame: pd.DataFrame, headings: Mapping[str, Heading], about: str, is_grouped: bool) -> Result:
    title = about.rstrip(" .:") or (str(frame.columns[0]) if frame.shape[1] == 1 else "Result")
    result = Result(f"{title}: {wording.counted(len(frame), 'row')}.", table=frame, headings=headings)
    if frame.empty:
        return replace(result, text=f"{title}: none.")
    if len(frame) == 1 and frame.shape[1] <= _MOST_WORDED:
        said = [wording.figure(frame[name].iloc[0], headings[name]) for name in frame]
        result = replace(result, text=f"{title}: {', '.join(said)}.")
    if frame.shape == (1, 1):
        return replace(result, value=wording.plain(frame.iloc[0, 0]), heading=headings[frame.columns[0]])
    keys = [name for name in frame if headings[name].key]
    figures = [name for name in frame if name not in keys]
    if is_grouped and not keys:  # grouped by a number, such as a rating
        keys, figures = figures[:1], figures[1:]
    if is_grouped and figures and len(keys) <= 2 and 1 < len(frame) <= _MOST_BARS:
        labelled = frame.astype(dict.fromkeys(keys, object)).fillna(dict.fromkeys(keys, "(blank)"))
        return replace(result, chart=chart_of(Summary(labelled, headings, keys, figures), title))
    return result
