"""Rows, columns, cells and sheets that move, and everything in the file that must follow them."""

import re
from collections.abc import Callable
from functools import cache, partial

from geda import limits
from geda.answers import steps as s
from geda.edits import cells
from geda.formulas.by_shape import ByShape
from geda.formulas.parsing import shifted
from geda.formulas.references import EVERYWHERE
from geda.formulas.rewriting import (
    Change,
    Deleted,
    Inserted,
    Moved,
    Renamed,
    fate_of_rows,
    moved_box,
    rewritten,
)
from geda.hosts.files.editing import notes, xml
from geda.hosts.files.editing.document import Document
from geda.hosts.files.editing.formulas import array_of, restated, unshare, with_array, with_formula
from geda.hosts.files.editing.page import Page
from geda.hosts.files.editing.row import Stored
from geda.hosts.files.xlsx.markup import attributes
from geda.hosts.files.xlsx.package import Element
from geda.sheets import Box

Place = Callable[[Box], Box | None]
_FORMULAS = ("formula", "formula1", "formula2", "f", "calculatedColumnFormula", "totalsRowFormula")
_LISTS = (  # which must not be left empty
    "conditionalFormattings", "dataValidations", "sparklines", "sparklineGroup", "sparklineGroups", "ext",
    "extLst",
)  # fmt: skip
_CONTROL_LINKS = ("fmlaLink", "fmlaRange", "fmlaTxbx", "fmlaGroup")


def rewrite_formulas(document: Document, change: Change) -> None:
    """In cells, rules, Tables, names, charts, controls and pivot tables' sources. Cells have not moved
    yet.
    """
    for name, part in document.worksheets().items():
        page, follow = document.page(name), partial(rewritten, sheet=name, change=change)
        is_own = name in (change.sheet, getattr(change, "to_sheet", None))
        mark = change.sheet.replace("'", "''").casefold()
        unshare(page, lambda text: is_own or mark in text.casefold() or "[" in text)  # noqa: B023
        staying = ByShape(partial(restated, change=follow), fate_of_rows(change))
        across = partial(follow, new_sheet=getattr(change, "to_sheet", None))
        leaving = ByShape(partial(restated, change=across), fate_of_rows(change))
        for at, cell in page.formula_cells():
            leaves = isinstance(change, Moved) and name == change.sheet and change.box.holds(*at)
            if (new := with_formula(cell, leaving if leaves else staying)) is not cell:
                page.put(at, new)
        if isinstance(change, Deleted) and is_own:
            _rebase_rules(page, change)
        for root in (page.root, *map(document.tree, document.linked(part, "table"))):
            _rewrite(root, follow, _FORMULAS, ("location",))
        for value in page.root.iterfind(".//{*}cfvo[@val]"):
            value.set("val", restated(value.get("val"), follow))
        for control in document.linked(part, "ctrlProp"):
            _rewrite(document.tree(control), follow, (), _CONTROL_LINKS)
        for drawing in document.linked(part, "vmlDrawing"):
            _rewrite(document.tree(drawing), follow, ("FmlaLink", "FmlaRange"), ())
    follow = partial(rewritten, sheet="", change=change)
    _rewrite(document.book, follow, ("definedName",), ())
    for part in document.parts("chart", "chartEx"):
        _rewrite(document.tree(part), follow, ("f", "sqref"), ())
        for source in document.tree(part).iterfind("{*}pivotSource/{*}name"):
            if isinstance(change, Renamed):
                source.text = source.text.replace(f"]{change.sheet}!", f"]{change.to}!")
    for part in document.parts("pivotCacheDefinition"):
        for source in document.tree(part).iterfind(".//{*}worksheetSource[@sheet][@ref]"):
            box = Box.parse(source.get("ref"))
            if not xml.link_id(source) and (found := moved_box(source.get("sheet"), box, change)):
                xml.update(
                    source, sheet=found[0], ref=found[1].address if found[1] != box else source.get("ref")
                )


def _rewrite(
    root: Element, follow: Callable[[str], str], tags: tuple[str, ...], keys: tuple[str, ...]
) -> None:
    for element in root.iter(*(f"{{*}}{name}" for name in tags)) if tags else ():
        if element.text and element.text.strip():
            element.text = restated(element.text, follow)
    for element in root.iter() if keys else ():
        for key in (key for key in keys if element.get(key)):
            element.set(key, restated(element.get(key), follow))


def _rebase_rules(page: Page, change: Deleted) -> None:
    """A rule's formula is written for its first cell. If that goes, it is written for the first that
    stays.
    """
    side = int(change.axis == "columns")
    for rule in page.root.iter("{*}conditionalFormatting", "{*}dataValidation"):
        if areas := areas_of(rule):
            first = cells.around(areas)[side]
            by = next((end + 1 - first for start, end in change.spans if start <= first <= end), 0)
            _rewrite(rule, partial(shifted, down=by * (1 - side), right=by * side), _FORMULAS, ())


def areas_of(element: Element) -> list[Box]:
    return [Box.parse(own) for own in (element.get("sqref") or element.findtext("{*}sqref") or "").split()]


def set_areas(element: Element, areas: list[Box]) -> None:
    text = " ".join(box.address for box in areas)
    if not areas:
        parent = element.getparent()
        while xml.tag(parent) in _LISTS and (len(parent) == 1 or xml.tag(element) == "sparklines"):
            element, parent = parent, parent.getparent()
        xml.remove(element)
    elif "sqref" in element.attrib:
        element.set("sqref", text)
    else:
        element.find("{*}sqref").text = text


def shift(document: Document, step: s.Insert | s.Delete, change: Inserted | Deleted) -> None:
    rewrite_formulas(document, change)
    page, side = document.page(step.sheet), int(step.axis == "columns")

    def place(box: Box) -> Box | None:
        found = moved_box(step.sheet, box, change)
        return found and found[1]

    @cache
    def line(number: int) -> int | None:
        box = place(Box(number, 0, number, 0) if step.axis == "rows" else Box(0, number, 0, number))
        return box and box[side]

    def grown(box: Box) -> Box | None:
        """New lines just after a rule's range take it on, like the rest of their look."""
        if (
            isinstance(step, s.Insert)
            and box[2 + side] == step.at - 1
            and step.axis == "rows"
            and box.height > 1
        ):
            return cells.common(box._replace(bottom=box.bottom + step.count), EVERYWHERE)
        return place(box)

    _move_arrays(page, place)
    if step.axis == "rows":
        page.renumber(line)
    else:
        for row in page.rows().values():
            row.set_tails({new: own for old, own in row.tails().items() if (new := line(old)) is not None})
        page.set_columns({new: own for old, own in page.columns().items() if (new := line(old)) is not None})
        page.is_changed = True
    if isinstance(step, s.Insert) and step.at:
        _take_after(page, step)
    _move_ranges(document, page, place, grown)
    _move_lines(document, page, step, line)


def _take_after(page: Page, step: s.Insert) -> None:
    new = range(step.at, step.at + step.count)
    if step.axis == "columns":
        columns = page.columns()
        own = {key: value for key, value in columns.get(step.at - 1, {}).items() if key != "hidden"}
        page.set_columns(columns | dict.fromkeys(new, own if float(own.get("width", 1)) else {}))
        for row in page.rows().values():
            if (cell := row.get(step.at - 1)) and cell.style:
                row.changed |= dict.fromkeys(new, Stored(cell.style))
    elif above := page.row(step.at - 1):
        kept = {key.decode(): value for key, value in attributes(above.options).items() if key != b"hidden"}
        styles = {column: Stored(cell.style) for column, cell in above.cells().items() if cell.style}
        for number in new:
            page.row_to_change(number).set_options(**kept)
            page.row_to_change(number).changed |= styles


def move(document: Document, step: s.Move, change: Moved) -> None:
    rewrite_formulas(document, change)
    source, target = document.page(step.sheet), document.page(step.to_sheet)
    down, right = step.target.top - step.box.top, step.target.left - step.box.left

    def carried(box: Box) -> Box:
        return Box(box.top + down, box.left + right, box.bottom + down, box.right + right)

    def place(box: Box) -> Box | None:
        if cells.within(box, step.box):
            return carried(box) if source is target else None
        return None if source is target and cells.within(box, step.target) else box

    lifted = list(source.within(step.box))
    for page, box in ((source, step.box), (target, step.target)):
        for at, _ in list(page.within(box)):
            page.put(at, None)
    for (row, column), cell in lifted:
        area = array_of(cell)
        target.put((row + down, column + right), with_array(cell, carried(area)) if area else cell)
    if source is not target:
        _move_ranges(document, target, lambda box: None if cells.within(box, step.target) else box)
        for own in source.root.iterfind("{*}mergeCells/*"):
            if cells.within(box := Box.parse(own.get("ref")), step.box):
                xml.add(xml.child(target.root, "mergeCells"), "mergeCell", ref=carried(box).address)
        notes.copy(document, step, carried)
    _move_ranges(document, source, place)


def _move_arrays(page: Page, place: Place) -> None:
    for at, cell in page.formula_cells(b"ref="):
        if (area := array_of(cell)) and (new := place(area)):

            def input_cell(found: re.Match[bytes]) -> bytes:
                moved = place(Box.parse(found[2].decode()))
                return found[1] + moved.address.encode() if moved else found[0]

            content = re.sub(rb'( r[12]=")([A-Z]+\d+)', input_cell, cell.content)  # of a data table
            page.put(at, with_array(cell._replace(content=content), new))


def _move_ranges(document: Document, page: Page, place: Place, for_rules: Place | None = None) -> None:
    for element in list(page.root.iter()):
        if xml.tag(element) != "selection" and (areas := areas_of(element)):
            moved = list(filter(None, map(for_rules or place, areas)))
            if moved != areas:
                set_areas(element, moved)
    for merged in page.root.findall("{*}mergeCells/*"):
        box = _move_ref(merged, place)
        xml.remove(merged if box and box.height * box.width == 1 else None)
    notes.move(document, page, place)
    for root in (page.root, *map(document.tree, document.linked(page.part, "table"))):
        for own in list(root.iter("{*}autoFilter")):
            _move_filter(own, place)
        for own in [*root.iter("{*}sortCondition"), *root.iter("{*}sortState")]:
            _move_ref(own, place)
    for part in document.linked(page.part, "table"):
        _move_table(document, page, part, place)
    for part in document.linked(page.part, "pivotTable"):
        if not _move_ref(document.tree(part).find("{*}location"), place):
            document.unlink(page.part, part)


def _move_ref(element: Element, place: Place) -> Box | None:
    old = Box.parse(element.get("ref", "A1"))
    if (box := place(old)) is None:
        xml.remove(element)
    elif box != old:
        element.set("ref", box.address)
    return box


def _new_columns(old: Box, new: Box, place: Place) -> list[int | None]:
    """Where each column of a range is within it afterwards."""
    if old.width == new.width:
        return list(range(old.width))
    columns = (place(old._replace(left=at, right=at)) for at in range(old.left, old.right + 1))
    return [box and box.left - new.left for box in columns]


def _move_filter(element: Element, place: Place) -> None:
    old = Box.parse(element.get("ref", "A1"))
    if new := _move_ref(element, place):
        columns = dict(enumerate(_new_columns(old, new, place)))
        for own in element.findall("{*}filterColumn"):
            at = columns.get(int(own.get("colId")))
            xml.remove(own) if at is None else xml.update(own, colId=at)


def _move_table(document: Document, page: Page, part: str, place: Place) -> None:
    table = document.tree(part)
    old = Box.parse(table.get("ref"))
    new = place(old)
    if new is None:
        xml.remove(
            *(own for own in page.root.iterfind("{*}tableParts/*") if document.target(page.part, own) == part)
        )
        document.unlink(page.part, part)
        return
    last = old._replace(top=old.bottom)
    if int(table.get("totalsRowCount", 0)) and old.height != new.height and place(last) is None:
        xml.update(table, totalsRowCount=None)
    table.set("ref", new.address)
    columns = table.find("{*}tableColumns")
    kept = {
        at: own for at, own in zip(_new_columns(old, new, place), columns, strict=False) if at is not None
    }
    free = max(int(own.get("id")) for own in columns) + 1
    columns[:] = [
        kept[at] if at in kept else xml.add(columns, "tableColumn", id=free + at, name=f"Column{free + at}")
        for at in range(new.width)
    ]
    xml.update(columns, count=new.width)


def _move_lines(
    document: Document, page: Page, step: s.Insert | s.Delete, line: Callable[[int], int | None]
) -> None:
    """What is tied to one row or column: frozen panes, page breaks and the corners of drawings."""
    is_rows = step.axis == "rows"
    end = (limits.SHEET_ROWS if is_rows else limits.SHEET_COLUMNS) - 1

    def nearest(number: int) -> int:
        """A line that is deleted gives way to the one after it."""
        if isinstance(step, s.Delete):
            number = next((last + 1 for first, last in step.spans if first <= number <= last), number)
        moved = line(min(number, end))
        return end if moved is None else moved

    for pane in page.root.iterfind("{*}sheetViews/*/{*}pane[@state='frozen']"):
        split = [int(float(pane.get(key, 0))) for key in ("ySplit", "xSplit")]
        if count := split[not is_rows]:
            stays = isinstance(step, s.Insert) and step.at == count
            split[not is_rows] = count if stays else nearest(count)
            freeze(pane.getparent(), *split)
    for own in page.root.iterfind("{*}rowBreaks/*" if is_rows else "{*}colBreaks/*"):
        xml.update(own, id=nearest(int(own.get("id", 0))))
    name = "{*}row" if is_rows else "{*}col"
    for root in (page.root, *map(document.tree, document.linked(page.part, "drawing"))):
        for start in root.iter("{*}from"):
            anchor, first = start.getparent(), start.find(name)
            if first is not None and anchor.get("editAs") != "absolute":
                by = nearest(int(first.text)) - int(first.text)
                for corner in filter(lambda own: own is not None, (first, anchor.find("{*}to/" + name))):
                    corner.text = str(min(max(int(corner.text) + by, 0), end))  # it keeps its size


def freeze(view: Element, rows: int, columns: int) -> None:
    xml.remove(*view.findall("{*}pane"), *view.findall("{*}selection"))
    if rows or columns:
        active = ("bottom" if rows else "top") + ("Right" if columns else "Left")
        corner = Box(rows, columns, rows, columns).address
        xml.update(view, topLeftCell=None)
        xml.add(
            view,
            "pane",
            xSplit=columns or None,
            ySplit=rows or None,
            topLeftCell=corner,
            activePane=active,
            state="frozen",
        )
        xml.add(view, "selection", pane=active)
