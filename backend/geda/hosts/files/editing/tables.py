"""Excel Tables. What a Table's part says of its header and totals must agree with the cells."""

from geda.answers import steps as s
from geda.edits.kinds import unused_name
from geda.formulas.parsing import stored_form
from geda.hosts.files.editing import xml
from geda.hosts.files.editing.cells import write
from geda.hosts.files.editing.document import Document
from geda.hosts.files.editing.sheets import define
from geda.sheets import Box, Position, Sheet
from geda.tables.text import shown

_NEW = f"""<table xmlns="{xml.MAIN}"><autoFilter/><tableColumns/>
<tableStyleInfo name="TableStyleMedium2" showFirstColumn="0" showLastColumn="0" showRowStripes="1"
 showColumnStripes="0"/></table>"""


def set_table(document: Document, step: s.SetTable) -> None:
    page, box = document.page(step.sheet), step.box
    tables = map(document.tree, document.linked(page.part, "table"))
    table = next((own for own in tables if own.get("displayName") == step.name), None)
    if table is None:
        number = max((int(document.tree(part).get("id")) for part in document.parts("table")), default=0) + 1
        part, key = document.add(page.part, "table", _NEW)
        table = xml.update(document.tree(part), id=number, name=step.name, displayName=step.name)
        document.refer(xml.add(xml.update(xml.child(page.root, "tableParts"), count=0), "tablePart"), key)
        old = page.root.find("{*}autoFilter")
        if old is not None and Box.parse(old.get("ref")).overlaps(box):  # the Table's own takes its place
            table.find("{*}autoFilter")[:] = old[:] if Box.parse(old.get("ref")).left == box.left else []
            xml.remove(old)
            define(document, "_xlnm._FilterDatabase", None, step.sheet)
    xml.update(table, ref=box.address)
    if step.totals is not None:
        xml.update(table, totalsRowCount=int(step.totals) or None, totalsRowShown=None)
    if step.style:
        xml.update(xml.child(table, "tableStyleInfo"), name=step.style)
    for own in table.iterfind("{*}autoFilter"):
        xml.update(own, ref=box._replace(bottom=box.bottom - int(table.get("totalsRowCount", 0))).address)
    xml.remove(*table.iter("{*}sortState"))
    columns = table.find("{*}tableColumns")
    del columns[box.width :]
    while len(columns) < box.width:
        number = max((int(own.get("id")) for own in columns), default=0) + 1
        xml.add(columns, "tableColumn", id=number, name=f"Column{number}")
    xml.update(columns, count=box.width)


def agree_with_cells(document: Document, sheet: Sheet) -> None:
    """`sheet` is the page as the job leaves it."""
    for table in map(document.tree, document.linked(document.worksheets()[sheet.name], "table")):
        page = document.page(sheet.name)
        box, names = Box.parse(table.get("ref")), list[str]()
        blank: dict[Position, s.Entry] = {}
        for at, column in enumerate(table.find("{*}tableColumns"), box.left):
            header = sheet.cell(box.top, at)
            if int(table.get("headerRowCount", 1)):
                name = header if isinstance(header, str) and header else shown(header) or column.get("name")
                names.append(unused_name(name, names, 255, ""))
                if xml.decoded(column.get("name")).replace("\r", "") != names[-1].replace("\r", ""):
                    column.set("name", xml.encoded(names[-1]).replace("\n", "_x000a_"))
                if not ((stored := page.get((box.top, at))) and stored.content):
                    blank[box.top, at] = names[-1]
            if int(table.get("totalsRowCount", 0)) and column.get("totalsRowFunction", "custom") == "custom":
                formula, label = sheet.formulas.get((box.bottom, at)), shown(sheet.cell(box.bottom, at))
                xml.remove(column.find("{*}totalsRowFormula"))
                xml.update(
                    column,
                    totalsRowFunction=formula and "custom",
                    totalsRowLabel=None if formula else label or None,
                )
                if formula:
                    xml.add(column, "totalsRowFormula", stored_form(formula, table.get("displayName")))
        if blank:
            write(document, s.Write.of(sheet.name, blank))
