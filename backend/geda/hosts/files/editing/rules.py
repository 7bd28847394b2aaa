"""Filters, conditional formats and validation."""

import re
from collections.abc import Iterator
from functools import partial

from geda.answers import steps as s
from geda.edits import cells
from geda.formulas.parsing import shifted, stored_form
from geda.formulas.references import Reference
from geda.hosts.files.editing import xml
from geda.hosts.files.editing.cells import hide_row
from geda.hosts.files.editing.document import Document
from geda.hosts.files.editing.following import areas_of, set_areas
from geda.hosts.files.editing.formulas import restated
from geda.hosts.files.editing.sheets import define
from geda.hosts.files.xlsx.package import Element
from geda.sheets import Box, cell_address

_OPERATORS = {
    "<>": "notEqual",
    ">=": "greaterThanOrEqual",
    "<=": "lessThanOrEqual",
    ">": "greaterThan",
    "<": "lessThan",
    "=": "equal",
}
_SIGNS = {name: sign for sign, name in _OPERATORS.items()}
_RULES = {
    "formula": "expression",
    "duplicates": "duplicateValues",
    "scale": "colorScale",
    "bar": "dataBar",
    "icons": "iconSet",
}
_CHECKS = {
    "list": "list",
    "whole": "whole",
    "decimal": "decimal",
    "date": "date",
    "length": "textLength",
    "formula": "custom",
}


def set_filter(document: Document, step: s.Filter) -> None:
    page, box = document.page(step.sheet), step.box
    tables = map(document.tree, document.linked(page.part, "table"))
    owner = next((own for own in tables if Box.parse(own.get("ref")).overlaps(box)), page.root)
    old = owner.find("{*}autoFilter")
    if old is not None and len(old) and not Box.parse(old.get("ref")).overlaps(box):
        for row in range(
            Box.parse(old.get("ref")).top + 1, min(Box.parse(old.get("ref")).bottom, max(page.rows())) + 1
        ):
            hide_row(page, row, False)
    xml.remove(old)
    hidden = set(cells.numbers_in(step.hides))
    for row in hidden.union(row for row in page.rows(box.bottom) if box.top < row <= box.bottom):
        hide_row(page, row, row in hidden)
    if owner is page.root:
        area = None if step.remove else str(Reference(step.sheet, box))
        define(document, "_xlnm._FilterDatabase", area, step.sheet, hidden=True)
        xml.update(xml.child(page.root, "sheetPr"), filterMode=bool(step.criteria) or None)
    else:
        box = Box.parse(owner.get("ref"))
        box = box._replace(bottom=box.bottom - int(owner.get("totalsRowCount", 0)))
    if step.remove:
        return
    element = xml.add(owner, "autoFilter", ref=box.address)
    for criterion in sorted(step.criteria, key=lambda own: own.column):
        column = xml.add(element, "filterColumn", colId=criterion.column + step.box.left - box.left)
        if criterion.tests:
            tests = xml.add(
                column,
                "customFilters",
                **{"and": (len(criterion.tests) > 1 and not criterion.either) or None},
            )
            for test in criterion.tests:
                sign = next((sign for sign in _OPERATORS if test.startswith(sign)), "")
                xml.add(tests, "customFilter", operator=_OPERATORS[sign or "="], val=test[len(sign) :] or " ")
        else:
            values = xml.add(column, "filters", blank="" in criterion.values or None)
            for value in filter(None, criterion.values):
                xml.add(values, "filter", val=value)


def filter_of(sheet: str, element: Element) -> s.Filter:
    """Without its criteria if one of them is of another kind, such as a colour or the top ten."""
    criteria = []
    for column in element.iterfind("{*}filterColumn"):
        values = [own.get("val") for own in column.iterfind("{*}filters/{*}filter")]
        values += [""] * xml.is_on(column.find("{*}filters"), "blank")
        tests = [
            _SIGNS[own.get("operator", "equal")] + own.get("val", "").strip()
            for own in column.iter("{*}customFilter")
        ]
        if len(column) and (not (values or tests) or column.find(".//{*}dateGroupItem") is not None):
            return s.Filter(sheet=sheet, range=element.get("ref", "A1"))
        either = len(tests) > 1 and not xml.is_on(column.find("{*}customFilters"), "and")
        if values or tests:
            criteria.append(
                s.Criterion(column=int(column.get("colId")), values=values, tests=tests, either=either)
            )
    return s.Filter(sheet=sheet, range=element.get("ref", "A1"), criteria=criteria)


def add_rule(document: Document, step: s.AddRule) -> None:
    root = document.page(step.sheet).root
    for other in root.iterfind(".//{*}cfRule[@priority]"):
        xml.update(other, priority=int(other.get("priority")) + 1)
    group = xml.add(root, "conditionalFormatting", sqref=step.box.address)
    rule = xml.add(group, "cfRule", type=_RULES[step.kind], priority=1)
    if step.kind in ("formula", "duplicates"):
        xml.update(rule, dxfId=document.styles.difference(step.look))
        if step.formula:
            xml.add(rule, "formula", stored_form(step.formula))
        return
    drawn = xml.add(rule, _RULES[step.kind])
    middle = [("percentile", 50)] * (len(step.colors) > 2)
    stops = (
        [("percent", n) for n in (0, 33, 67)]
        if step.kind == "icons"
        else [("min", None), *middle, ("max", None)]
    )
    for kind, value in stops:
        xml.add(drawn, "cfvo", type=kind, val=value)
    for color in step.colors if step.kind != "icons" else ():
        xml.add(drawn, "color", rgb="FF" + color[1:])


def rules_of(document: Document, sheet: str) -> Iterator[s.AddRule]:
    kinds = {stored: kind for kind, stored in _RULES.items()}
    rules = document.page(sheet).root.findall("{*}conditionalFormatting/{*}cfRule")
    for rule in sorted(rules, key=lambda own: int(own.get("priority", 0))):
        areas, texts = areas_of(rule.getparent()), [own.text or "" for own in rule.iterfind("{*}formula")]
        first = cells.around(areas or [Box(0, 0, 0, 0)])
        formula = texts[0] if texts else None
        if rule.get("type") == "cellIs" and texts:
            cell, operator = cell_address(*first[:2]), rule.get("operator")
            between = f"AND({cell}>={texts[0]},{cell}<={texts[-1]})"
            formula = (
                f"{cell}{_SIGNS[operator]}{texts[0]}"
                if operator in _SIGNS
                else between
                if operator == "between"
                else f"NOT({between})"
            )
        for box in areas[:20]:
            own = formula and restated(
                formula, partial(shifted, down=box.top - first.top, right=box.left - first.left)
            )
            yield s.AddRule(
                sheet=sheet,
                range=box.address,
                kind="formula" if own else kinds.get(rule.get("type"), "other"),
                formula=own and "=" + re.sub(r"_xl(?:fn|ws|pm)\.", "", own),
                **(
                    {"look": document.styles.difference_look(int(rule.get("dxfId")))}
                    if rule.get("dxfId")
                    else {}
                ),
                colors=[document.styles.color(own) or "#FFFFFF" for own in rule.iterfind("*/{*}color")],
            )


def clear(root: Element, name: str, box: Box) -> None:
    """Takes the box out of every rule or validation, and writes its formulas for the cell that is then
    first.
    """
    for element in list(root.iter(f"{{*}}{name}")):
        areas = areas_of(element)
        left = [rest for area in areas for rest in cells.outside_of(area, box)]
        if left and left != areas:
            old, new = cells.around(areas), cells.around(left)
            for own in element.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f"):
                own.text = own.text and restated(
                    own.text, partial(shifted, down=new.top - old.top, right=new.left - old.left)
                )
        if left != areas:
            set_areas(element, left)


def validate(document: Document, step: s.Validate) -> None:
    root = document.page(step.sheet).root
    clear(root, "dataValidation", step.box)
    if step.kind == "any":
        return
    ends = [f"{end:.15g}" for end in (step.low, step.high) if end is not None]
    typed = '"' + ",".join(step.choices).replace('"', '""') + '"'
    formulas = [stored_form(step.formula)] if step.formula else [typed] if step.kind == "list" else ends
    one_end = "lessThanOrEqual" if step.low is None else "greaterThanOrEqual"
    element = xml.add(
        xml.child(root, "dataValidations"),
        "dataValidation",
        type=_CHECKS[step.kind],
        operator=one_end if len(ends) == 1 else None,
        allowBlank=True,
        showErrorMessage=True,
        error=step.message and step.message[:225],
        sqref=step.box.address,
    )
    for number, formula in enumerate(formulas, 1):
        xml.add(element, f"formula{number}", formula)


def validations_of(sheet: str, root: Element) -> Iterator[s.Validate]:
    kinds = {stored: kind for kind, stored in _CHECKS.items()}
    for element in root.iter("{*}dataValidation"):
        texts = ["".join(own.itertext()) for own in element if xml.tag(own).startswith("formula")]
        said: dict[str, object] = {
            "kind": kinds.get(element.get("type"), "formula"),
            "message": element.get("error"),
        }
        if texts and all(re.fullmatch(r"-?[\d.]+", text) for text in texts):
            ends = ("high",) if element.get("operator", "").startswith("less") else ("low", "high")
            said |= dict(zip(ends, texts, strict=False))
        elif texts:
            typed = texts[0].startswith('"') and said["kind"] == "list"
            said |= {"choices": texts[0][1:-1].split(",")} if typed else {"formula": f"={texts[0]}"}
        for box in areas_of(element)[:20] if texts else ():
            yield s.Validate.model_validate({"sheet": sheet, "range": box.address, **said})
