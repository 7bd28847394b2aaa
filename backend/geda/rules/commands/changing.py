"""Setting a cell by its address, and replacing a value wherever it stands."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from geda import limits
from geda.answers import Answer, CellChange, CellsEdit, Edit, Value
from geda.rules.request import Request
from geda.scene import ADDRESS, SELECTED, Place, Scene, unquoted
from geda.tables.text import fold, shown
from geda_functions import Ambiguous, Unanswerable
from geda_functions.engine import wording

_CELL = rf"(?:(?P<word>(?:the )?cell )?{ADDRESS}(?: (?:on|in|of) (?P<scope>.+?))?|{SELECTED} cell)"
_SETTING = (
    re.compile(
        rf"(?i)(?:set|change|update|overwrite|make) (?:the value (?:of|in) )?{_CELL} "
        r"(?:to|=|with|equal to) (?P<new>.+)"
    ),
    re.compile(rf"(?i)(?:put|write|enter|type) (?P<new>.+?) (?:in|into) {_CELL}"),
)
_TEXT = r"""(?:"[^"]*"|“[^”]*”|'[^']*'|.+?)"""
_REPLACING = re.compile(
    r"(?i)(?P<verb>(?:find and )?replace|rename|change|substitute) (?P<all>all |every )?"
    rf"(?:(?:occurrences?|instances?|mentions?) of )?(?:the (?:value|name|text|word) )?(?P<old>{_TEXT})"
    rf"(?: (?P<early>everywhere))? (?:with|by|to|as|into) (?P<new>{_TEXT})"
    r"(?: (?P<everywhere>everywhere|throughout|wherever it (?:appears|occurs))"
    r"| (?:in|across|on|throughout|for|where|if|when) (?P<scope>.+))?"
)
_ALL = re.compile(
    r"(?i)(?:(?:all|every|each|both)(?: of)?(?: the| my| our)?|the|my)(?: open)? "
    r"(?:workbook|file|sheet|table|tab)s?|all(?: of them)?"
)
_NUMBER = re.compile(r"[$€£]?(-?(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]*)(?:\.[0-9]+)?) ?(%?)")
_MOST_SOURCES = 50


def set_cell(text: str, scene: Scene, last: Request | None) -> Answer | None:
    match = next(filter(None, (pattern.fullmatch(text) for pattern in _SETTING)), None)
    if match is None:
        return None
    if match["letters"]:
        name = match["letters"] + match["row"]
        marked = match["word"] or match["sheet"] or match["quoted"]
        # P08 may be a product, and Q1 a quarter.
        if not marked and (
            re.fullmatch(r"(?i)q[1-4]|h[12]|fy[0-9]+", name) or any(scene.holding(name, scene.sheets()))
        ):
            return None
        if match["scope"] and not marked and not scene.within(match["scope"]):
            return None
        place = scene.at(match, match["scope"])
    elif (selected := scene.selected()) and selected.box.height == selected.box.width == 1:
        place = selected
    else:
        raise Ambiguous("Select one cell, or give its address, like B7.")
    if place.box.top >= limits.SHEET_ROWS or place.box.left >= limits.SHEET_COLUMNS:
        raise Unanswerable(f"A sheet has no cell {place.box.address}.")
    if place.formula:
        raise Unanswerable(
            f"{place} holds the formula {place.formula}, which I will not overwrite; change it in Excel."
        )
    if match["new"].startswith("="):
        raise Unanswerable(
            "I write values into single cells, not formulas; ask for a new column, or type it in Excel."
        )
    new, name = _typed(match["new"]), scene.name_of(place)
    if isinstance(new, str) and isinstance(place.cell, int | float | date) and not unquoted(match["new"])[1]:
        raise Unanswerable(
            f"{place} holds a number or date. Write the new one like 1234.5 or 2024-03-15, "
            "or put text in quotes."
        )
    label = f"{place} ({name})" if name else str(place)
    return _proposal(
        f"{label}: to change from {wording.figure(place.value)} to {wording.figure(new)}.", [place], new, []
    )


def replace_everywhere(text: str, scene: Scene, last: Request | None) -> Answer | None:
    match = _REPLACING.fullmatch(text)
    if match is None:
        return None
    (old, quoted), (new, _), scope = unquoted(match["old"]), unquoted(match["new"]), match["scope"]
    everywhere = bool(
        match["all"] or match["early"] or match["everywhere"] or (scope and _ALL.fullmatch(scope))
    )
    asked = {fold(str(value)) for item in (last.filters if last else ()) for value in item.values}
    among = scene.within(scope) if scope and not _ALL.fullmatch(scope) else scene.sheets()
    if (
        not among
        or not old.strip()
        or (fold(old) in asked and not everywhere and not scope and match["verb"].casefold() != "rename")
    ):
        return None  # a condition for the planner, or a change to the last question
    found = list(scene.holding(old, among))
    parts = [scene.table_at(place) for place in found[:_MOST_SOURCES]]
    headers = all(
        own and place.box.top < own[1].table.box.top + own[1].table.header_rows
        for place, own in zip(found, parts, strict=False)
    )
    if found and headers and not (quoted or everywhere or match["verb"].casefold() == "rename"):
        return None  # "change revenue to units" is about the last question too
    if not found:
        if quoted or (everywhere and not match["all"]):
            raise Unanswerable(f"No cell holds just the text '{old}', so there is nothing to replace.")
        return None
    fixed = [place for place in found if not place.formula]
    if not fixed:
        raise Unanswerable(f"'{old}' stands only in the results of formulas; change what they read.")
    if len(fixed) > limits.EDIT_CELLS:
        raise Unanswerable(f"That is more than {limits.EDIT_CELLS:,} cells; name one sheet at a time.")
    books = wording.listing(dict.fromkeys(place.workbook.name for place in fixed), most=4)
    notes = ["Only cells that hold just this text change; longer texts and formulas that contain it do not."]
    notes += [f"Left {wording.counted(len(found) - len(fixed), 'formula cell')} alone."] * (
        len(found) > len(fixed)
    )
    sentence = (
        f"'{shown(fixed[0].cell)}' to become '{new}' in {wording.counted(len(fixed), 'cell')} of {books}."
    )
    return _proposal(sentence, fixed, new, notes)


def _typed(text: str) -> Value:
    value, quoted = unquoted(text)
    if quoted:
        return value
    if match := _NUMBER.fullmatch(value):
        return wording.plain(float(match[1].replace(",", "")) / (100 if match[2] else 1))
    with suppress(ValueError):
        return (
            date.fromisoformat(value)
            if "-" in value
            else {"true": True, "false": False}.get(value.casefold(), value)
        )
    return value


def _proposal(text: str, places: Sequence[Place], new: Value, notes: list[str]) -> Answer:
    sheets: dict[tuple[str, str], list[Place]] = defaultdict(list)
    for place in places:
        sheets[place.workbook.id, place.sheet.name].append(place)
    edits: list[Edit] = [
        CellsEdit(
            workbook=own[0].workbook.name,
            workbook_id=workbook_id,
            sheet=sheet,
            changes=[CellChange(cell=place.box.address, old=place.value, new=new) for place in own],
        )
        for (workbook_id, sheet), own in sheets.items()
    ]
    sources = [
        place.source for own in sheets.values() for place in own[: max(_MOST_SOURCES // len(sheets), 1)]
    ]
    return Answer(
        status="answered", text=text, edits=edits, sources=sources, notes=notes, reading="Change cells"
    )
