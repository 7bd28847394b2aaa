"""Pivot tables. The file holds their layout and no copy of the rows; Excel reads those when it opens it."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import get_args

from geda.answers import steps as s
from geda.edits import cells
from geda.edits.drafting.cells import pivot_looks
from geda.errors import GedaError
from geda.hosts.files.editing import pivot_charts, xml
from geda.hosts.files.editing.cells import clear_look, set_look, write
from geda.hosts.files.editing.document import Document
from geda.hosts.files.xlsx.package import Element
from geda.sheets import Box

_VERSIONS = 'createdVersion="6" minRefreshableVersion="3"'
_CACHE = f"""<pivotCacheDefinition xmlns="{xml.MAIN}" saveData="0" refreshOnLoad="1" refreshedVersion="6"
 {_VERSIONS} recordCount="0"><cacheSource type="worksheet"><worksheetSource/></cacheSource>
</pivotCacheDefinition>"""
_TABLE = f"""<pivotTableDefinition xmlns="{xml.MAIN}" dataCaption="Values" updatedVersion="6" {_VERSIONS}
 applyNumberFormats="0" applyBorderFormats="0" applyFontFormats="0" applyPatternFormats="0"
 applyAlignmentFormats="0" applyWidthHeightFormats="1" useAutoFormatting="1" itemPrintTitles="1" indent="0"
 compact="0" compactData="0" multipleFieldFilters="0"/>"""
_VALUES = -2  # the place of the value fields among the fields of an axis


def add_pivot(document: Document, step: s.AddPivot) -> None:
    layout, box = step.layout, step.box
    assert layout is not None
    part = document.add(document.page(step.sheet).part, "pivotTable", _TABLE)[0]
    table = xml.update(document.tree(part), name=step.name, cacheId=_add_cache(document, part, step, layout))
    several = len(step.values) > 1
    xml.add(
        table,
        "location",
        ref=box.address,
        firstHeaderRow=int(not several),
        firstDataRow=layout.header_rows,
        firstDataCol=len(step.rows),
    )
    fields = xml.add(table, "pivotFields", count=len(layout.fields))
    for name in layout.fields:
        _add_field(fields, name, step, layout)
    rows, columns = ([layout.fields.index(name) for name in names] for names in (step.rows, step.columns))
    _add_axis(table, "row", rows, layout.row_keys)
    if several:
        _add_axis(table, "col", [_VALUES], [[at] for at in range(len(step.values))])
    else:
        _add_axis(table, "col", columns, layout.column_keys if columns else [[]])
    values = xml.add(table, "dataFields", count=len(step.values))
    for value in step.values:
        xml.add(
            values,
            "dataField",
            name=value.name,
            fld=layout.fields.index(value.field),
            subtotal=value.summary,
            showDataAs="percentOfTotal" if value.share else None,
            baseField=0,
            baseItem=0,
            numFmtId=value.number_format and document.styles.format_id(value.number_format),
        )
    xml.add(
        table,
        "pivotTableStyleInfo",
        name="PivotStyleLight16",
        showRowHeaders=1,
        showColHeaders=1,
        showLastColumn=1,
    )

    lines = enumerate(layout.cells, box.top)
    write(
        document,
        s.Write.of(
            step.sheet, {(row, at): own for row, line in lines for at, own in enumerate(line, box.left)}
        ),
    )
    for look in pivot_looks(step):
        set_look(document, look)


def _add_cache(document: Document, table_part: str, step: s.AddPivot, layout: s.PivotLayout) -> int:
    part, key = document.add(document.main, "pivotCacheDefinition", _CACHE)
    document.link(table_part, "pivotCacheDefinition", part)
    root = document.tree(part)
    xml.update(
        root.find(".//{*}worksheetSource"), ref=Box.parse(step.source).address, sheet=step.source_sheet
    )
    fields = xml.add(root, "cacheFields", count=len(layout.fields))
    for name in layout.fields:
        items = layout.items.get(name, [])
        dated = any(isinstance(item, s.Moment) for item in items)
        _add_items(
            xml.add(xml.add(fields, "cacheField", name=name, numFmtId=14 * dated), "sharedItems"), items
        )
    caches = xml.child(document.book, "pivotCaches")
    number = max((int(own.get("cacheId")) for own in caches), default=0) + 1
    document.refer(xml.add(caches, "pivotCache", cacheId=number), key)
    return number


def _add_items(shared: Element, items: Sequence[s.Entry]) -> None:
    """Excel checks the flags against the items."""
    numbers = [float(item) for item in items if isinstance(item, int | float) and cells.is_number(item)]
    dates = [item.moment for item in items if isinstance(item, s.Moment)]
    texts, blank = any(isinstance(item, str | bool) for item in items), None in items
    for item in items:
        if isinstance(item, s.Moment):
            xml.add(shared, "d", v=item.moment.isoformat(timespec="seconds"))
        else:
            xml.add(
                shared,
                "m"
                if item is None
                else "b"
                if isinstance(item, bool)
                else "s"
                if isinstance(item, str)
                else "n",
                v=item,
            )
    if items:
        xml.update(
            shared,
            containsSemiMixedTypes=texts or blank,
            containsString=texts,
            containsBlank=blank,
            count=len(items),
        )
        xml.update(shared, containsMixedTypes=bool(numbers) + bool(dates) + texts > 1 or None)
    if dates:
        ends = (own.isoformat(timespec="seconds") for own in (min(dates), max(dates) + timedelta(days=1)))
        xml.update(
            shared,
            containsNonDate=bool(numbers or texts),
            containsDate=True,
            minDate=next(ends),
            maxDate=next(ends),
        )
    elif numbers:
        whole = all(number.is_integer() for number in numbers)
        xml.update(
            shared,
            containsNumber=True,
            containsInteger=whole or None,
            minValue=min(numbers),
            maxValue=max(numbers),
        )


def _add_field(fields: Element, name: str, step: s.AddPivot, layout: s.PivotLayout) -> None:
    is_value = any(value.field == name for value in step.values)
    field = xml.add(
        fields, "pivotField", dataField=is_value or None, compact=0, outline=0, showAll=0, defaultSubtotal=0
    )
    if name not in layout.items:
        return
    by_value = name == step.rows[0] and step.order != "labels"
    xml.update(
        field,
        axis="axisRow" if name in step.rows else "axisCol",
        sortType=step.order if by_value else "ascending",
    )
    items = xml.add(field, "items", count=len(layout.items[name]))
    for at in range(len(layout.items[name])):
        xml.add(items, "item", x=at)
    if by_value:
        area = xml.update(
            xml.child(field, "autoSortScope", "pivotArea"), dataOnly=0, outline=0, fieldPosition=0
        )
        reference = xml.add(
            xml.add(area, "references", count=1), "reference", field=2**32 + _VALUES, count=1, selected=0
        )
        xml.add(reference, "x", v=0)


def _add_axis(table: Element, axis: str, fields: list[int], keys: list[list[int]]) -> None:
    if fields:
        listed = xml.add(table, f"{axis}Fields", count=len(fields))
        for number in fields:
            xml.add(listed, "field", x=number)
    items, last = xml.add(table, f"{axis}Items"), list[int]()
    for key in keys:
        same = next((at for at, (a, b) in enumerate(zip(key, last, strict=False)) if a != b), 0)
        item = xml.add(items, "i", r=same or None, i=key[0] or None if fields == [_VALUES] else None)
        for number in key[same:]:
            xml.add(item, "x", v=number)
        last = key
    if fields and fields != [_VALUES]:
        xml.add(xml.add(items, "i", t="grand"), "x")
    xml.update(items, count=len(items))


def delete_pivot(document: Document, step: s.DeletePivot) -> None:
    page = document.page(step.sheet)
    parts = [
        part
        for part in document.linked(page.part, "pivotTable")
        if document.tree(part).get("name") == step.name
    ]
    if not parts:
        raise GedaError(f"{step.sheet} has no pivot table called {step.name} any more; ask again.")
    check_deletable(document, step)
    for chart in map(document.tree, document.parts("chart")):
        if pivot_charts.is_of(chart, step.sheet, step.name):
            pivot_charts.untie(chart)
    document.unlink(page.part, parts[0])
    write(document, s.Write.of(step.sheet, {at: None for at, _ in page.within(step.box)}))
    clear_look(document, s.ClearLook(sheet=step.sheet, range=step.range))


def check_deletable(document: Document, step: s.DeletePivot) -> None:
    caches = map(document.tree, document.parts("slicerCache", "timelineCache"))
    if any(own.get("name") == step.name for root in caches for own in root.iter("{*}pivotTable")):
        raise GedaError(f"A slicer is tied to {step.name}; change that pivot table in Excel.")


def drop_unused_caches(document: Document) -> None:
    """They may hold rows that the user meant to delete."""
    if document.parts("slicerCache", "timelineCache"):
        return
    used = {
        cache
        for part in document.parts("pivotTable")
        for cache in document.linked(part, "pivotCacheDefinition")
    }
    for own in document.book.findall("{*}pivotCaches/*"):
        if document.target(document.main, own) not in used:
            document.unlink(document.main, xml.link_id(own))
            xml.remove(own)
    xml.tidy(document.book, "pivotCaches")


def pivots_of(document: Document, sheet: str) -> Iterator[s.AddPivot]:
    for part in document.linked(document.worksheets()[sheet], "pivotTable"):
        table, caches = (
            document.tree(part),
            [document.tree(own) for own in document.linked(part, "pivotCacheDefinition")],
        )
        names = [own.get("name") for cache in caches for own in cache.iter("{*}cacheField")]
        source = next((dict(own.attrib) for cache in caches for own in cache.iter("{*}worksheetSource")), {})
        rows, columns = (
            [
                names[at]
                for own in table.iterfind(f"{{*}}{axis}Fields/*")
                if 0 <= (at := int(own.get("x"))) < len(names)
            ]
            for axis in ("row", "col")
        )
        values = [
            s.PivotValue(
                field=names[int(own.get("fld"))],
                name=own.get("name", ""),
                summary=own.get("subtotal") if own.get("subtotal") in get_args(s.Summary) else "sum",
                share=own.get("showDataAs") == "percentOfTotal",
            )
            for own in table.iterfind("{*}dataFields/*")
            if int(own.get("fld")) < len(names)
        ]
        home, address = source.get("sheet", ""), source.get("ref", "")
        for other, own in document.worksheets().items() if "name" in source else ():
            for found in map(document.tree, document.linked(own, "table")):
                if found.get("displayName") == source["name"]:
                    home, address = other, found.get("ref")
        yield s.AddPivot(
            sheet=sheet,
            range=table.find("{*}location").get("ref"),
            name=table.get("name"),
            source_sheet=home,
            source=address,
            rows=rows,
            columns=columns,
            values=values,
        )
