"""The steps that change what cells hold or how they look."""

import re
from collections.abc import Callable
from functools import cache, partial
from xml.sax.saxutils import escape

from geda import limits
from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits import cells
from geda.edits.drafting.cells import tiled
from geda.edits.drafting.looks import for_cell
from geda.errors import GedaError
from geda.formulas.parsing import shifted
from geda.hosts.files.editing import xml
from geda.hosts.files.editing.document import Document
from geda.hosts.files.editing.formulas import Storer, array_of, restated, unshare, with_array, with_formula
from geda.hosts.files.editing.page import Page
from geda.hosts.files.editing.row import Stored, stored_of
from geda.sheets import Box, Position

_PADDING = 0.7109375  # a file's width includes this margin
_GENERAL = Look(number_format="General")


def write(document: Document, step: s.Write) -> None:
    page, styles = document.page(step.sheet), document.styles
    tables = [document.tree(part) for part in document.linked(page.part, "table")]
    storer = Storer(document, {own.get("displayName"): Box.parse(own.get("ref")) for own in tables})
    places = (at for at, _ in step.cells()) if page.has_ranged_formulas() else ()
    had = [(at, cell) for at in places if (cell := page.get(at)) and b"ref=" in cell.content]
    if any(b'"shared"' in cell.content for _, cell in had):
        unshare(page)
    for box in filter(None, (array_of(cell) for _, cell in had)):
        for at, cell in page.within(box):
            page.put(at, Stored(cell.style))

    @cache
    def suited(style: int, date_format: str | None) -> int:
        code = styles.look(style).number_format
        if date_format and not cells.shows_date(code):
            return styles.with_look(style, Look(number_format=date_format))
        return styles.with_look(style, _GENERAL) if code == "@" else style

    for at, entry in step.cells():
        if entry is None or entry == "":
            if old := page.get(at):
                page.put(at, Stored(old.style))
            continue
        style = page.style(at)
        if isinstance(entry, str):  # stored as a string, so a leading = is only text
            text = escape(xml.encoded(entry)).encode()
            cell = Stored(style, b' t="inlineStr"', b'<is><t xml:space="preserve">%s</t></is>' % text)
        elif isinstance(entry, s.Formula):
            cell = storer.cell(at, entry.formula, suited(style, None))
        elif isinstance(entry, s.Moment):
            number = cells.serial(entry.moment, document.date1904)
            cell = Stored(suited(style, cells.date_format(entry.moment)), b"", b"<v>%.15g</v>" % number)
        elif isinstance(entry, bool):
            cell = Stored(style, b' t="b"', b"<v>%d</v>" % entry)
        else:
            cell = Stored(suited(style, None), b"", b"<v>%s</v>" % repr(entry).removesuffix(".0").encode())
        page.put(at, cell)


def set_look(document: Document, step: s.SetLook) -> None:
    box, look = step.box, step.look

    @cache
    def styled(style: int, at: Position) -> int:
        return document.styles.with_look(style, for_cell(look, box, at))

    def like(at: Position) -> Position:
        """All cells inside the range get the same borders."""
        row = at[0] if at[0] in (box.top, box.bottom) else box.top + 1
        return row, at[1] if at[1] in (box.left, box.right) else box.left + 1

    first = box[:2]
    _restyle(
        document.page(step.sheet), box, lambda style, at: styled(style, like(at) if look.borders else first)
    )


def clear_look(document: Document, step: s.ClearLook) -> None:
    _restyle(document.page(step.sheet), step.box, lambda style, at: 0)


def copy_look(document: Document, step: s.CopyLook) -> None:
    origin, source, box = document.page(step.source_sheet), Box.parse(step.source), step.box
    if step.source_sheet == step.sheet and source.overlaps(box):
        style = {at: origin.style(at) for at in cells.positions(source)}.__getitem__
    else:
        style = origin.style
    page, down, right = document.page(step.sheet), source.top - box.top, source.left - box.left
    if (box.height, box.width) == (source.height, source.width):
        _restyle(page, box, lambda _, at: style((at[0] + down, at[1] + right)))
    else:
        _restyle(page, box, lambda _, at: style(tiled(at, box, source)))


def _restyle(page: Page, box: Box, new: Callable[[int, Position], int]) -> None:
    """Whole rows and columns have a style of their own, for the cells that they lack."""
    if box.height < limits.SHEET_ROWS and box.width < limits.SHEET_COLUMNS:
        if box.height * box.width > limits.EDIT_CELLS:
            raise GedaError(
                f"One edit may format {limits.EDIT_CELLS:,} cells; name whole columns or fewer cells."
            )
        for at in cells.positions(box):
            cell = page.get(at)
            old = cell.style if cell else page.style_of_line(at)
            if (style := new(old, at)) != old:
                page.put(at, Stored(style, cell.options, cell.content) if cell else Stored(style))
        return
    for at, cell in page.within(box):
        if (style := new(cell.style, at)) != cell.style:
            page.put(at, cell._replace(style=style))
    if box.height == limits.SHEET_ROWS:
        columns = page.columns()
        for column in range(box.left, box.right + 1):
            own = columns.get(column, {})
            columns[column] = own | {"style": str(new(int(own.get("style", 0)), (1, column)))}
        page.set_columns(columns)
    else:
        for number in range(box.top, box.bottom + 1):
            row = page.row_to_change(number)
            row.set_options(s=b"%d" % new(row.style or 0, (number, 1)), customFormat=b"1")


def merge(document: Document, step: s.Merge) -> None:
    merges = xml.child(document.page(step.sheet).root, "mergeCells")
    xml.remove(*(own for own in merges if Box.parse(own.get("ref")).overlaps(step.box)))
    if step.merged and step.box.height * step.box.width > 1:
        xml.add(merges, "mergeCell", ref=step.box.address)


def size(document: Document, step: s.Size) -> None:
    page = document.page(step.sheet)
    if step.axis == "rows":
        for number in cells.numbers_in(step.spans):
            if step.size is not None:
                page.row_to_change(number).set_options(ht=b"%g" % step.size, customHeight=b"1")
            if step.hidden is not None:
                hide_row(page, number, step.hidden)
        return
    columns = page.columns()
    for number in cells.numbers_in(step.spans):
        own = columns[number] = dict(columns.get(number, {}))
        if step.size is not None:
            own |= {"width": f"{step.size + _PADDING:g}", "customWidth": "1"}
        if step.hidden:
            own["hidden"] = "1"
        elif step.hidden is not None:
            own.pop("hidden", None)
            if not float(own.get("width", 1)):
                del own["width"]
    page.set_columns(columns)


def width_of(column: dict[str, str]) -> float:
    return (
        0
        if column.get("hidden") in ("1", "true")
        else round(max(float(column.get("width", 9.14)) - _PADDING, 0), 2)
    )


def hide_row(page: Page, number: int, hidden: bool) -> None:
    row = page.row(number)
    if hidden != bool(row and re.search(rb'hidden="[1t]', row.options)):
        page.row_to_change(number).set_options(hidden=b"1" if hidden else None)


def reorder(document: Document, step: s.Reorder) -> None:
    page, box = document.page(step.sheet), step.box
    unshare(page)
    goes_to = {
        box.top + source: box.top + place for place, source in enumerate(step.order) if place != source
    }
    old = {number: row.tails() if (row := page.row(number)) else {} for number in goes_to}
    for source, number in goes_to.items():
        lifted = {column: tail for column, tail in old[source].items() if box.left <= column <= box.right}
        beside = {column: tail for column, tail in old[number].items() if not box.left <= column <= box.right}
        if not (lifted or old[number]):
            continue
        row = page.row_to_change(number)
        row.set_tails(beside | lifted)
        for column in (
            [column for column, tail in lifted.items() if b"<f" in tail] if b"<f" in row.raw else ()
        ):
            down = partial(restated, change=partial(shifted, down=number - source, right=0))
            cell = with_formula(stored_of(lifted[column]), down)
            row.changed[column] = with_array(cell, Box(number, column, number, column))
