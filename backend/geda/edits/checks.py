"""Steps that Excel would refuse, or that would damage something, are refused here for every host."""

import re
from collections.abc import Iterator, Sequence

from geda import limits
from geda.answers import steps as s
from geda.edits import cells
from geda.edits.drafting.changes import name_before
from geda.edits.host import features_of
from geda.errors import GedaError
from geda.formulas.references import EVERYWHERE
from geda.sheets import Box, Sheet, Workbook, cell_address

SHEET_NAME_LENGTH = 31
NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\\x00-\x1f]")
_NAME = re.compile(r"(?![A-Za-z]{1,3}\d+$|[Rr]\d*([Cc]\d*)?$|[Cc]\d*$)[^\W\d][\w.]{0,254}")
_LIST_CHARACTERS = 255


def check_unprotected(book: Workbook, steps: Sequence[s.Step]) -> None:
    """`book` is as it is before the steps."""
    touched, structural = set(), False
    for at, step in enumerate(steps):
        if (isinstance(step, s.SetSheet) and step.frozen is None and step.gridlines is None) or isinstance(
            step, s.AddSheet | s.DeleteSheet
        ):
            structural = True
        elif not isinstance(step, s.SetName):
            touched |= {(step.sheet, at), (getattr(step, "to_sheet", step.sheet), at)}
    names = {sheet.name for sheet in book.sheets}
    for name in names & {name_before(name, steps[:at])[0] for name, at in touched}:
        if features_of(book, name).protected:
            raise GedaError(f"The sheet {name} is protected; lift the protection in Excel and ask again.")
    if structural and names and features_of(book, book.sheets[0].name).structure_protected:
        raise GedaError(
            f"The structure of {book.name} is protected, so its sheets cannot be added, moved or renamed; "
            "lift the protection in Excel and ask again."
        )


def check(book: Workbook, step: s.Step) -> None:
    """`book` is as the steps before leave it."""
    sheets = {sheet.name: sheet for sheet in book.sheets}
    if isinstance(step, s.AddSheet):
        return _check_sheet_name(book, step.sheet)
    for name in (step.sheet, getattr(step, "source_sheet", None), getattr(step, "to_sheet", None)):
        if name is not None and name not in sheets:
            raise GedaError(f"{book.name} has no sheet called {name}; ask again.")
    sheet = sheets[step.sheet]
    if (box := getattr(step, "target", None) or getattr(step, "box", None)) and not cells.within(
        box, EVERYWHERE
    ):
        raise GedaError(f"That does not fit on {sheet.name}; choose a cell further up or to the left.")
    match step:
        case s.Write():
            _check_write(sheet, step)
        case s.Move():
            if step.sheet != step.to_sheet and any(
                r.kind == "table" and r.box.overlaps(step.box) for r in sheet.regions
            ):
                raise GedaError("A Table's cells cannot be moved to another sheet; copy them instead.")
            for own, area in ((sheet, step.box), (sheets[step.to_sheet], step.target)):
                for table in (r for r in own.regions if r.kind == "table" and r.header_rows):
                    carried = own is sheet and cells.within(table.box, step.box)
                    if not carried and area.overlaps(table.box._replace(bottom=table.box.top)):
                        raise GedaError(
                            f"The Table {table.name} must keep its headers; move all of it, or other cells."
                        )
            _check_whole(sheet, step.box, "moved", tables=False)
            _check_whole(sheets[step.to_sheet], step.target, "replaced", tables=False)
        case s.Reorder():
            if step.box.bottom >= len(sheet.rows) or sorted(step.order) != list(range(step.box.height)):
                raise GedaError(f"{sheet.name}!{step.range} has other rows now; ask again.")
            for what, area in _wholes(sheet, tables=False):
                if area.overlaps(step.box) and area.height * area.width > 1:
                    raise GedaError(f"{sheet.name}!{area.address} is {what}, so its rows cannot be sorted.")
        case s.Merge(merged=True) | s.SetTable():
            for what, area in _wholes(sheet, tables=True):
                is_own = what == f"the Table {getattr(step, 'name', '')}" or area.height * area.width == 1
                swallowed = what == "merged" and isinstance(step, s.Merge) and cells.within(area, step.box)
                if area.overlaps(step.box) and not is_own and not swallowed:
                    raise GedaError(f"{sheet.name}!{area.address} is {what}; choose cells outside it.")
            if isinstance(step, s.SetTable):
                check_name(step.name)
        case s.Insert():
            _check_insert(sheet, step)
        case s.Delete():
            _check_delete(sheet, step)
        case s.DeleteSheet() | s.SetSheet(hidden=True):
            if all(other.hidden or other is sheet for other in book.sheets):
                raise GedaError(f"{sheet.name} is the only visible sheet, and a workbook needs one.")
        case s.SetName(formula=str()):
            check_name(step.name)
        case s.Validate() if len(",".join(step.choices)) > _LIST_CHARACTERS or "," in "".join(step.choices):
            raise GedaError(
                f"A typed list holds {_LIST_CHARACTERS} characters and no commas; put the choices in cells."
            )
        case s.SetLink(address=str(address)) if not re.match("(?i)https?://|mailto:|#", address):
            raise GedaError("A link goes to a web page, an email address or a cell; start it with https://.")
        case s.AddPivot():
            if taken := next(cells.filled(sheet, step.box), None):
                raise GedaError(
                    f"The pivot table needs {sheet.name}!{step.range}, and {cell_address(*taken)} is in use; "
                    "choose empty cells or a new sheet."
                )
            _check_whole(sheet, step.box, "covered", tables=True)
    if isinstance(step, s.SetSheet) and step.name is not None:
        _check_sheet_name(book, step.name, sheet)
    return None


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise GedaError(
            f"'{name}' cannot be a name in Excel; use letters, digits and _, unlike a cell's address."
        )


def _check_sheet_name(book: Workbook, name: str, own: Sheet | None = None) -> None:
    bad = NOT_IN_SHEET_NAME.search(name) or name != name.strip("'") or name.casefold() == "history"
    if bad or not 0 < len(name.strip()) <= len(name) <= SHEET_NAME_LENGTH:
        raise GedaError(
            f"A sheet cannot be called '{name}'; use up to {SHEET_NAME_LENGTH} characters, without [ "
            "] : * ? / \\."
        )
    if any(sheet.name.casefold() == name.casefold() and sheet is not own for sheet in book.sheets):
        raise GedaError(f"{book.name} already has a sheet called {name}; choose another name.")


def _wholes(sheet: Sheet, tables: bool) -> Iterator[tuple[str, Box]]:
    """The areas of which no part can change alone."""
    yield from (("merged", box) for box in sheet.merged)
    yield from (("one array formula", box) for box in sheet.arrays.values())
    yield from (("a pivot table", box) for box in sheet.ignored if box[:2] not in sheet.formulas)
    yield from ((f"the Table {r.name}", r.box) for r in sheet.regions if r.kind == "table" and tables)


def _check_whole(sheet: Sheet, box: Box, verb: str, tables: bool) -> None:
    for what, area in _wholes(sheet, tables):
        if area.overlaps(box) and (
            not cells.within(area, box) or what == "a pivot table" or verb == "covered"
        ):
            raise GedaError(f"{sheet.name}!{area.address} is {what}, so a part of it cannot be {verb}.")


def _check_write(sheet: Sheet, step: s.Write) -> None:
    if not step.runs:
        return
    if sum(len(run.entries) for run in step.runs) > limits.EDIT_CELLS:
        raise GedaError(f"One edit may write {limits.EDIT_CELLS:,} cells; ask for a smaller part.")
    whole = cells.around(run.box for run in step.runs)
    if not cells.within(whole, EVERYWHERE):
        raise GedaError(f"That does not fit on {sheet.name}; choose a cell further up or to the left.")
    for run in step.runs:
        if any(type(entry) is str and len(entry) > limits.CELL_CHARACTERS for entry in run.entries):
            raise GedaError(f"A cell holds {limits.CELL_CHARACTERS:,} characters at most; shorten the text.")
    near = [(what, area) for what, area in _wholes(sheet, tables=False) if area.overlaps(whole)]
    entries = dict(step.cells()) if near else {}
    for what, area in near:
        inside = [at for at in cells.positions(cells.common(area, whole)) if at in entries]
        if what == "merged" and any(entries[at] is not None for at in inside if at != area[:2]):
            raise GedaError(f"{sheet.name}!{area.address} is merged; unmerge it or choose other cells.")
        if what == "one array formula" and inside and area[:2] not in entries:
            raise GedaError(
                f"{sheet.name}!{area.address} is filled by the formula in {cell_address(*area[:2])}; "
                "change that cell, or choose other cells."
            )
        if what == "a pivot table" and inside:
            raise GedaError(
                f"{sheet.name}!{area.address} is a pivot table; change it as one, or choose other cells."
            )
    for table in sheet.regions:
        header = table.box._replace(bottom=table.box.top)
        if table.kind == "table" and table.header_rows and header.overlaps(whole):
            entries = entries or dict(step.cells())
            names = [entries.get(at, str(sheet.cell(*at))) for at in cells.positions(header)]
            if len({name.casefold() for name in names if isinstance(name, str) and name}) < len(names):
                raise GedaError(f"The headers of the Table {table.name} must be texts that all differ.")


def _check_insert(sheet: Sheet, step: s.Insert) -> None:
    side = int(step.axis == "columns")
    if (
        step.count < 1
        or step.at < 0
        or max(cells.used(sheet)[2 + side], step.at - 1) + step.count > EVERYWHERE[2 + side]
    ):
        raise GedaError(f"{sheet.name} has no room for {step.count:,} more {step.axis}.")
    for what, area in _wholes(sheet, tables=False):
        if what != "merged" and area[side] < step.at <= area[2 + side]:
            raise GedaError(f"{sheet.name}!{area.address} is {what}, so nothing can be inserted inside it.")


def _check_delete(sheet: Sheet, step: s.Delete) -> None:
    bands = [cells.band(step.axis, span) for span in step.spans]
    for what, area in _wholes(sheet, tables=False):
        if what != "merged" and any(b.overlaps(area) and not cells.within(area, b) for b in bands):
            raise GedaError(f"{sheet.name}!{area.address} is {what}, so a part of it cannot be deleted.")
    for table in (region for region in sheet.regions if region.kind == "table" and step.axis == "rows"):
        box = table.box
        body = box._replace(top=box.top + (table.header_rows or 0), bottom=box.bottom - table.totals_rows)
        for own in (own for own in bands if not cells.within(box, own)):
            if (table.header_rows and own.holds(*box[:2])) or cells.within(body, own):
                raise GedaError(
                    f"The Table {table.name} must keep its header and one row; delete all of it or less."
                )
