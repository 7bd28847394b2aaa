"""The steps on whole sheets: adding, deleting, naming, viewing and printing them, and defined names."""

from collections.abc import Callable

from geda.answers import steps as s
from geda.errors import GedaError
from geda.formulas.parsing import stored_form
from geda.formulas.references import Reference, prefix
from geda.formulas.rewriting import Renamed, SheetDeleted
from geda.hosts.files.editing import pivot_charts, xml
from geda.hosts.files.editing.document import Document
from geda.hosts.files.editing.following import freeze, rewrite_formulas
from geda.hosts.files.editing.stylesheet import set_color
from geda.hosts.files.xlsx.package import Element
from geda.sheets import OUTPUT_MARK, Box

_EMPTY = f"""<worksheet xmlns="{xml.MAIN}" xmlns:r="{xml.RELATIONSHIPS}">
<dimension ref="A1"/><sheetData/></worksheet>"""


def add_sheet(document: Document, step: s.AddSheet) -> None:
    _check_free(document, step.sheet)
    entries = document.entries()
    number = max(int(own.get("sheetId")) for own in entries) + 1
    entry = xml.add(entries[0].getparent(), "sheet", name=step.sheet, sheetId=number)
    document.refer(entry, document.add(document.main, "worksheet", _EMPTY)[1])
    if step.output:
        define(document, OUTPUT_MARK, "TRUE", step.sheet, hidden=True)
    if step.position is not None:
        _place(document, entry, step.position)


def delete_sheet(document: Document, step: s.DeleteSheet) -> None:
    entry, names = _entry(document, step.sheet), tuple(own.get("name") for own in document.entries())
    for chart in map(document.tree, document.parts("chart")):
        if f"]{step.sheet}!" in (chart.findtext("{*}pivotSource/{*}name") or ""):
            pivot_charts.untie(chart)
    _rearrange(document, lambda: xml.remove(entry))
    document.unlink(document.main, xml.link_id(entry))
    rewrite_formulas(document, SheetDeleted(step.sheet, names))


def set_sheet(document: Document, step: s.SetSheet) -> None:
    entry = _entry(document, step.sheet)
    if step.tab_color:
        set_color(xml.child(document.page(step.sheet).root, "sheetPr"), "tabColor", step.tab_color)
    if step.gridlines is not None:
        xml.update(_view(document, step.sheet), showGridLines=step.gridlines)
    if step.frozen is not None:
        freeze(_view(document, step.sheet), *step.frozen)
    if step.hidden is not None:
        _rearrange(document, lambda: xml.update(entry, state="hidden" if step.hidden else None))
        xml.update(_view(document, step.sheet), tabSelected=None)
    if step.position is not None:
        _place(document, entry, step.position)
    if step.name is not None:
        _check_free(document, step.name, entry)
        rewrite_formulas(document, Renamed(step.sheet, step.name))
        xml.update(entry, name=step.name)


def set_page(document: Document, step: s.SetPage) -> None:
    root = document.page(step.sheet).root
    if step.landscape is not None:
        xml.update(xml.child(root, "pageSetup"), orientation="landscape" if step.landscape else "portrait")
    if step.fit:
        xml.update(xml.child(root, "sheetPr", "pageSetUpPr"), fitToPage=True)
        xml.update(xml.child(root, "pageSetup"), fitToWidth=step.fit[0], fitToHeight=step.fit[1], scale=None)
    if step.footer is not None:
        xml.put(xml.child(root, "headerFooter"), "oddFooter", f"&C{step.footer}")
    if step.area:
        define(document, "_xlnm.Print_Area", str(Reference(step.sheet, Box.parse(step.area))), step.sheet)
    if step.title_rows:
        first, last = step.title_rows
        define(document, "_xlnm.Print_Titles", f"{prefix(step.sheet)}${first + 1}:${last + 1}", step.sheet)


def set_name(document: Document, step: s.SetName) -> None:
    define(document, step.name, step.formula and stored_form(step.formula))


def define(
    document: Document, name: str, text: str | None, sheet: str | None = None, hidden: bool = False
) -> None:
    local = None if sheet is None else str(document.entries().index(_entry(document, sheet)))
    names = xml.child(document.book, "definedNames")
    xml.remove(
        *(
            own
            for own in names
            if (own.get("name").casefold(), own.get("localSheetId")) == (name.casefold(), local)
        )
    )
    if text:
        xml.add(names, "definedName", text, name=name, localSheetId=local, hidden=hidden or None)
    xml.tidy(document.book, "definedNames")


def _entry(document: Document, name: str) -> Element:
    return next(own for own in document.entries() if xml.decoded(own.get("name")) == name)


def _view(document: Document, sheet: str) -> Element:
    view = xml.child(document.page(sheet).root, "sheetViews", "sheetView")
    return xml.update(view, workbookViewId=view.get("workbookViewId", 0))


def _check_free(document: Document, name: str, own: Element = None) -> None:
    """Chart sheets and very hidden ones are known only here."""
    if any(
        entry.get("name").casefold() == name.casefold() for entry in document.entries() if entry is not own
    ):
        raise GedaError(f"The workbook has a chart or a hidden sheet called {name}; choose another name.")


def _place(document: Document, entry: Element, position: int) -> None:
    worksheets = document.worksheets()
    others = [
        own
        for own in document.entries()
        if own is not entry
        and own.get("state") != "veryHidden"
        and xml.decoded(own.get("name")) in worksheets
    ]
    if position < len(others):
        _rearrange(document, lambda: others[position].addprevious(entry))
    else:
        _rearrange(document, lambda: entry.getparent().append(entry))


def _rearrange(document: Document, change: Callable[[], object]) -> None:
    """Local names and the active tab know their sheets by number."""
    before = document.entries()
    change()
    after = document.entries()
    numbers = {str(at): after.index(own) for at, own in enumerate(before) if own in after}
    for name in document.book.findall("{*}definedNames/*[@localSheetId]"):
        number = numbers.get(name.get("localSheetId"))
        xml.remove(name) if number is None else xml.update(name, localSheetId=number)
    xml.tidy(document.book, "definedNames")
    visible = [at for at, own in enumerate(after) if own.get("state", "visible") == "visible"]
    for view in document.book.iterfind("{*}bookViews/*"):
        active = numbers.get(view.get("activeTab", "0"))
        xml.update(view, activeTab=active if active in visible else visible[0], firstSheet=None)
