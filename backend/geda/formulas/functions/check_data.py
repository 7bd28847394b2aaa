from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal

import numpy as np
import pandas as pd

from geda.answers import Source
from geda.catalog.catalog import Entry
from geda.catalog.parts import Part
from geda.formulas.audit.report import Report, place_of, reason_of, reports
from geda.formulas.targets import chosen_workbooks
from geda.scene import Scene
from geda_functions import Ambiguous, Unanswerable
from geda_functions.arguments import Column, Filter
from geda_functions.data import Data
from geda_functions.dataset import Field
from geda_functions.engine import flaws, wording
from geda_functions.engine.grouping import readable
from geda_functions.engine.statistics import own_fields
from geda_functions.result import Heading, Result
from geda_functions.rows import Rows

Check = Literal["duplicates", "gaps", "blanks", "types"]
_CHECKS: dict[Check, str] = {
    "duplicates": "repeated rows", "gaps": "gaps in dates or numbering", "blanks": "blank cells",
    "types": "cells of the wrong type",
}  # fmt: skip


def check_data(
    scene: Scene,
    data: Data | None = None,
    checks: Sequence[Check] = (),
    columns: Sequence[Column] = (),
    where: Sequence[Filter] = (),
    count: bool = False,
) -> Result:
    """Check a table or every sheet for duplicates, gaps in dates or numbering, blank cells, and errors or
    mixed types.

    Args:
        data: The table. None checks all the workbook's tables, and its formulas too.
        checks: What to look for. None looks for all.
        columns: The columns to check. None checks all; duplicates are then whole rows, and repeated IDs.
        where: The rows to check.
        count: Give how many there are. Of duplicates, the first is not counted.

    Examples:
        Check the data for problems
        Are there duplicate values in that column?
        How many duplicate rows are there?
        Are any dates or invoice numbers missing from the sequence?
        Which columns have missing values or mixed types?
    """
    if data is None:
        if columns or where:
            raise Unanswerable("Name the table whose columns or rows are to be checked.")
        return _everywhere(scene, checks or list(_CHECKS), count)
    if not (columns or where) and (others := _unchecked(scene, data)):
        data.note(f"Only {data.dataset.name} was checked, not {wording.listing(others, 'or', 5)}.")
        scene.options.append("Check every sheet")
    rows, checks = data.select(where, as_they_stand=True), checks or list(_CHECKS)
    fields = [data.field(name) for name in columns] or own_fields(rows)
    if list(checks) == ["duplicates"] and (
        columns or count or flaws.row_identity(rows, fields).duplicated().any()
    ):
        return _repeats(rows, fields, bool(columns), count)
    found = _flaws(data, rows, fields, checks, bool(columns))
    checked = [_CHECKS[check] for check in checks if check != "duplicates" or not columns]
    subject = wording.titled(wording.listing(columns) or data.dataset.name, where)
    value = sum(flaw.count for flaw in found) if count else None
    if not found:
        return Result(
            f"{subject}: no {wording.listing(checked, 'or')} in {wording.counted(len(rows), 'row')}.", value
        )
    table = pd.DataFrame(
        [(flaw.problem, flaw.column, flaw.count, wording.listing(flaw.examples, most=6)) for flaw in found],
        columns=["Problem", "Column", "Count", "Examples"],
    )
    if list(checks) == ["gaps"]:
        table = pd.DataFrame(
            [(one, f.column) for f in found for one in f.examples], columns=["Missing", "Column"]
        )
    more = f"; and {len(found) - 3} more" * (len(found) > 3)
    return Result(
        f"{wording.titled(data.dataset.name, where)} has {'; '.join(map(str, found[:3]))}{more}.",
        value,
        table=table,
        show="table",
    )


def _flaws(
    data: Data, rows: Rows, fields: list[Field], checks: Sequence[Check], named: bool
) -> list[flaws.Flaw]:
    time = [data.field(data.dataset.time)] if data.dataset.time else []
    sequences = fields if named else [*time, *(field for field in fields if field.identifier)]
    return [
        *(flaws.duplicates(rows, fields) if "duplicates" in checks and not named else ()),
        *(flaws.wrong_types(rows, fields) if "types" in checks else ()),
        *(flaws.gaps(rows, sequences, named and len(checks) == 1) if "gaps" in checks else ()),
        *(flaws.blanks(rows, fields) if "blanks" in checks else ()),
    ]


def _unchecked(scene: Scene, data: Data) -> list[str]:
    """The other filled sheets of the table's workbooks."""
    entry = scene.catalog.entries.get(data.dataset.name)
    parts = entry.stack.parts if entry else []
    books, seen = {part.workbook_id for part in parts}, {part.sheet for part in parts}
    return [
        sheet.name for book, sheet in scene.sheets() if book.id in books and sheet.rows and sheet not in seen
    ]


def _everywhere(scene: Scene, checks: Sequence[Check], count: bool) -> Result:
    books = {book.id: book for book in chosen_workbooks(scene, None)}
    audits = reports(scene, None) if "types" in checks else []
    found: list[tuple[str, str, int, str]] = [
        (
            place_of(report, own),
            own.kind,
            sum(a.box.height * a.box.width for a in own.areas),
            reason_of(report, own),
        )
        for report in audits
        for own in report.findings
    ]
    entries = [
        e for e in scene.catalog.entries.values() if any(p.workbook_id in books for p in e.stack.parts)
    ]
    for entry in entries:
        scene.context.progress.check()
        found += _of_table(scene, entry, checks, audits)
    formulas = sum(report.formulas for report in audits)
    seen = wording.counted(len(entries), "table") + f" and {wording.counted(formulas, 'formula')}" * bool(
        formulas
    )
    sheets = wording.counted(sum(len(book.sheets) for book in books.values()), "sheet")
    scope = f"{wording.listing((book.name for book in books.values()), most=3)} ({seen} on {sheets})"
    value = sum(row[2] for row in found) if count else None
    if not found:
        kinds = [_CHECKS[check] for check in checks] + ["faulty formulas"] * bool(formulas)
        partly = " in what I could check; see the notes" * bool(scene.notes)
        return Result(f"{scope}: no {wording.listing(kinds, 'or')}{partly}.", value)
    some = "; ".join(f"{problem.lower()} in {place}" for place, problem, *_ in found[:3])
    more = f"; and {len(found) - 3} more" * (len(found) > 3)
    table = pd.DataFrame(found, columns=["Place", "Problem", "Count", "Details"])
    text = f"{scope} has {wording.counted(len(found), 'problem')}: {some}{more}."
    return Result(text, value, table=table, show="table")


def _of_table(
    scene: Scene, entry: Entry, checks: Sequence[Check], audits: Sequence[Report]
) -> Iterator[tuple[str, str, int, str]]:
    """Without what the audit has found already."""
    data, part = Data(entry.dataset, _NoRates(), date.today()), entry.stack.parts[0]
    try:
        rows = data.select(may_be_empty=True, as_they_stand=True)
        found = _flaws(data, rows, own_fields(rows), checks, False)
    except (Unanswerable, Ambiguous) as refusal:
        scene.notes.append(f"{entry.name} was not checked. {refusal}")
        return
    scene.sources += [
        Source(workbook=p.workbook, workbook_id=p.workbook_id, sheet=p.sheet.name, range=p.table.box.address)
        for p in entry.stack.parts[:5]
    ]
    report = next((own for own in audits if own.model.book.id == part.workbook_id), None)
    sheets = report.model.book.sheets if report else []
    kinds = {
        f.kind
        for f in (report.findings if report else ())
        if any(sheets[a.sheet] is part.sheet for a in f.areas)
    }
    # The rows of a model differ in kind, so a blank or a text among them is no flaw.
    statement = (
        report is not None
        and report.formulas > 0
        and part.table.box.height <= 200
        and _is_model(report, part)
    )
    for flaw in found:
        errors = (
            report is not None
            and len(flaw.examples) > 0
            and all(str(own).startswith("#") for own in flaw.examples)
        )
        as_text = flaw.problem == "Numbers stored as text" and "Number stored as text" in kinds
        if not (errors or as_text or (statement and flaw.problem.startswith(("Blank", "Errors")))):
            details = (
                f"{entry.name}{f', {flaw.column}' * bool(flaw.column)}: "
                f"{wording.listing(flaw.examples, most=6)}"
            )
            yield (
                f"{part.sheet.name}!{part.table.box.address}",
                flaw.problem,
                flaw.count,
                details.rstrip(": "),
            )


def _is_model(report: Report, part: Part) -> bool:
    """A list of inputs, or a table that is mostly formulas."""
    model, box = report.model, part.table.box
    index = model.book.sheets.index(part.sheet)
    return bool(model.graph.formulas.of(index, box).mean() > 0.4 or model.named.of(index, box).sum() > 2)


class _NoRates:
    def rate(self, source: str, target: str, first: date | None, last: date | None) -> tuple[float, str]:
        raise Unanswerable("A check converts no currencies.")


def _repeats(rows: Rows, fields: list[Field], named: bool, count: bool) -> Result:
    identity = (
        pd.DataFrame({f.name: rows[f.name] for f in fields}) if named else flaws.row_identity(rows, fields)
    )
    identity = identity.dropna(how="all", subset=[field.name for field in fields])
    repeated = identity[identity.duplicated(keep=False)]
    times = repeated.groupby(list(repeated), dropna=False, observed=True, sort=False).size()
    table = times.rename("Times" if "Times" not in repeated else "Times listed").reset_index()
    table = table.sort_values(table.columns[-1], ascending=False, kind="stable", ignore_index=True)
    for name in repeated:
        table[name] = readable(rows.data.field(name), table[name])
    extra, noun = len(repeated) - len(table), "value" if named else "row"
    subject = wording.titled(
        wording.listing(f.name for f in fields) if named else rows.data.dataset.name, rows.filters
    )
    text = f"{subject} has no duplicate {noun}s."
    if extra:
        rows.subset(np.asarray(repeated.index))
        some = wording.listing(map(wording.plain, table[fields[0].name]), most=5)
        verb = "occurs" if len(table) == 1 else "occur"
        text = (
            f"{subject} has {wording.counted(extra, 'duplicate')}: {wording.counted(len(table), noun)} {verb}"
        )
        text += f" more than once, in {len(repeated):,} rows ({some})."
    headings = {name: rows.heading(name) for name in repeated} | {table.columns[-1]: Heading()}
    return Result(text, extra if count else None, table=table, headings=headings)
