"""Several answers laid out as one sheet, or as a workbook with native charts."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from geda.answers import Answer, Chart, SheetEdit, Value
from geda.hosts.files import write_workbook
from geda.server.pane.kept import as_table

Answered = Sequence[tuple[str, Answer]]  # each question's title, and its answer


def report_sheet(answered: Answered) -> SheetEdit:
    """One block under another."""
    rows: list[list[Value]] = []
    for title, answer in answered:
        rows += [[], [title], [answer.text]]
        if answer.table:
            rows += [list(answer.table.columns), *answer.table.rows]
        elif answer.value is not None:
            rows.append([answer.value])
        rows += [[line] for line in (*answer.notes, _provenance(answer)) if line]
    width = max(map(len, rows))
    return SheetEdit(
        workbook="",
        sheet="GEDA report",
        columns=[f"GEDA report of {date.today()}", *[""] * (width - 1)],
        rows=[[*row, *[None] * (width - len(row))] for row in rows],
    )


def write_report(path: Path, answered: Answered) -> None:
    """A summary where there are several, then a sheet for each answer."""
    sheets: list[SheetEdit] = []
    charts: dict[str, Chart] = {}
    if len(answered) > 1:
        rows: list[list[Value]] = [[title, answer.text] for title, answer in answered]
        sheets.append(
            SheetEdit(workbook=path.name, sheet="Summary", columns=["Question", "Answer"], rows=rows)
        )
    for number, (title, answer) in enumerate(answered, 1):
        name = f"{number} {title}"
        preamble = [line for line in (title, answer.text, *answer.notes, _provenance(answer)) if line]
        sheets.append(SheetEdit(workbook=path.name, sheet=name, preamble=preamble, **dict(as_table(answer))))
        if answer.chart:
            charts[name] = answer.chart
    write_workbook(path, sheets, charts)


def _provenance(answer: Answer) -> str:
    places = [f"{source.workbook}, {source.sheet}!{source.range}" for source in answer.sources]
    return f"From {'; '.join(places)}" if places else ""
