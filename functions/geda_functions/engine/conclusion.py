"""A grouped summary as a result."""

from dataclasses import replace

from geda_functions.arguments import Sort
from geda_functions.engine import wording
from geda_functions.engine.charts import chart_of
from geda_functions.engine.summary import Summary
from geda_functions.result import Result


def concluded(summary: Summary, title: str, sort: Sort | None, picks: bool) -> Result:
    """Where one row is left, the value is its name if the question was which (`picks`), else its figure."""
    table, name = summary.table, summary.figures[0]
    result = Result(f"{title}: none.", table=table, headings=summary.headings)
    if table.empty:
        return result
    labels = map(", ".join, zip(*(table[key].iloc[:3].astype(str) for key in summary.keys), strict=True))
    figures = (wording.figure(figure, summary.headings[name]) for figure in table[name])
    items = [f"{label} ({figure})" for label, figure in zip(labels, figures, strict=False)]
    text = f"{title}: {wording.listing(items)}." if len(table) <= 3 else f"{title}: {len(table):,} rows."
    result = replace(result, text=text, chart=chart_of(summary, title, "bar" if sort else None))
    if len(table) > 1 or len(summary.keys if picks else summary.figures) > 1:
        return result
    column = summary.keys[0] if picks else name
    return replace(result, value=wording.plain(table[column].iloc[0]), heading=summary.headings[column])
