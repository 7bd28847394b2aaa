"""Whether the sheets that an edit was worked out from are still the same."""

import hashlib
import pickle
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from weakref import WeakKeyDictionary

from geda.answers import Source
from geda.answers.edits import Edit, OperationEdit
from geda.edits import cells
from geda.edits.reach import formulas_of, sheets_of
from geda.errors import GedaError
from geda.sheets import Sheet, Workbook

Basis = dict[str, dict[str, str]]  # workbook id → sheet → digest

_known: WeakKeyDictionary[Sheet, tuple[str, str]] = WeakKeyDictionary()


def stamped(edits: Sequence[Edit], sources: Iterable[Source], workbooks: Sequence[Workbook]) -> list[Edit]:
    """The edits of one job, knowing what they rest on. `workbooks` are as they were before it."""
    if all(edit.basis for edit in edits):
        return list(edits)
    named: dict[str, set[str]] = {}
    for source in sources:
        named.setdefault(source.workbook_id or source.workbook, set()).add(source.sheet)
    for edit in edits:
        own = named.setdefault(edit.workbook_id or edit.workbook, set())
        own |= {edit.sheet, *(sheet for sheet, _ in edit.reads or ())}
        if isinstance(edit, OperationEdit):
            own |= sheets_of(edit.steps)
            own |= {formula for step in edit.steps for formula in formulas_of(step)}
    basis = {b.id: digests(b, names) for b in workbooks if (names := named.get(b.id) or named.get(b.name))}
    return [edit if edit.basis else edit.model_copy(update={"basis": basis}) for edit in edits]


def digests(book: Workbook, mentions: Iterable[str]) -> dict[str, str]:
    """Of the sheets that these names or formulas mention, and of those that their formulas read in turn."""
    found: dict[str, str] = {}
    texts = ["\n".join(f"{mention}!" for mention in mentions).casefold()]
    for text in texts:  # grows as it goes
        text += "".join(own for name, own in book.names.items() if name.rpartition("!")[2].casefold() in text)
        text = text.casefold().replace("'", "")
        for sheet in book.sheets:
            marks = [sheet.name.replace("'", "") + "!", *(region.name for region in sheet.regions)]
            if sheet.name not in found and any(mark and mark.casefold() in text for mark in marks):
                found[sheet.name], formulas = _digest(sheet)
                texts.append(formulas)
    return found


def stale_sheet(edits: Sequence[Edit], workbooks: Sequence[Workbook]) -> str | None:
    """The first that has changed. A workbook that was closed, or only fetched, can say nothing."""
    bases = {key: own for edit in edits for key, own in edit.basis.items()}
    return next(filter(None, (first_changed(bases.get(book.id, {}), book) for book in workbooks)), None)


def check_fresh(edits: Sequence[Edit], workbooks: Sequence[Workbook]) -> None:
    if sheet := stale_sheet(edits, workbooks):
        raise GedaError(f"{sheet} has changed since this was worked out, so nothing was written; ask again.")


def first_changed(basis: Mapping[str, str], book: Workbook) -> str | None:
    now = {sheet.name: sheet for sheet in book.sheets}
    return next(
        (name for name, own in basis.items() if name not in now or _digest(now[name])[0] != own), None
    )


def _digest(sheet: Sheet) -> tuple[str, str]:
    """Of what was typed, since =NOW() gives another result each time. And its formulas, as one text."""
    if sheet not in _known:
        formulas = sorted(sheet.formulas.items())
        rows = [list(row) for row in sheet.rows]
        results = [
            *(at for at, _ in formulas),
            *(at for box in sheet.arrays.values() for at in cells.positions(box)),
        ]
        for row, column in results:
            if row < len(rows) and column < len(rows[row]):
                rows[row][column] = ""
        stream = BytesIO()
        pickler = pickle.Pickler(stream, 4)
        pickler.fast = True  # so that equal texts give equal bytes, whether or not they are one object
        pickler.dump((rows, formulas, sorted(map(tuple, sheet.merged))))
        _known[sheet] = (
            hashlib.sha256(stream.getbuffer()).hexdigest()[:24],
            "\n".join(t for _, t in formulas).casefold(),
        )
    return _known[sheet]
