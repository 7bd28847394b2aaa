"""Explaining a cell's formula, with what its inputs are called and hold."""

import re

from geda.answers import Answer, AnswerTable, Value
from geda.errors import GedaError
from geda.rules.commands.formula_words import in_words
from geda.rules.request import Request
from geda.scene import ADDRESS, SELECTED, Place, Scene
from geda.sheets import UNCALCULATED, Box, CellError
from geda.tables.text import fold
from geda_functions import Ambiguous
from geda_functions.engine import wording

_TARGET = (
    rf"(?:(?P<said>(?:the )?(?:formula|calculation) (?:in|of|at|behind) )?"
    rf"(?P<word>(?:the )?cell )?{ADDRESS}(?:'s formula)?"
    rf"(?: (?:on|in|of) (?P<scope>.+?))?|(?:the formula (?:in|of|behind) )?(?:{SELECTED}|the|my) "
    r"(?:formula|cell|calculation)(?:'s formula)?(?: here)?|(?:the formula (?:in|of) )the selection"
    r"|(?P<this>this)(?: number| figure| value)?)"
)
_ASKING = re.compile(
    r"(?i)(?:explain|describe|break down|walk me through|help me understand"
    r"|what does|what is|what's|how does|how is|how was|where does)"
    rf"(?: to me)?(?: what| how)? {_TARGET}"
    r"(?P<verb> do| does| doing| mean| means| work| works"
    r"| calculate| compute| calculated| computed| is calculated| come from)?"
    r"(?: to me| in plain (?:words|english)| in simple terms)?"
)
_ERRORS = {
    "#DIV/0!": "it divides by zero or by an empty cell",
    "#N/A": "a look-up finds no match",
    "#REF!": "it refers to cells that were deleted",
    "#NAME?": "it uses a name that Excel does not know",
    "#VALUE!": "it calculates with text",
    "#NUM!": "a number is out of range",
    "#SPILL!": "the cells that it would fill are in use",
}
_MOST_INPUTS = 40


def explain_formula(text: str, scene: Scene, last: Request | None) -> Answer | None:
    match = _ASKING.fullmatch(text)
    if match is None:
        return None
    if match["letters"]:
        name = match["letters"] + match["row"]
        marked = match["said"] or match["word"] or match["sheet"] or match["quoted"]
        if not marked and (
            match["scope"]
            or re.fullmatch(r"(?i)q[1-4]|h[12]|fy[0-9]+", name)
            or any(scene.holding(name, scene.sheets()))
        ):
            return None
        place = scene.at(match, match["scope"])
    else:
        selected = scene.selected()
        after_answer = last is not None and re.fullmatch(r"(?i)what(?: is|'s) th(?:e|at) formula", text)
        if after_answer or (match["this"] and not (selected and selected.formula)):
            return None
        if selected is None:
            raise Ambiguous(
                "Select the cell with the formula, or give its address, like 'explain the formula in D5'."
            )
        place = _first_formula(selected)
    return _explanation(place, scene)


def _first_formula(selected: Place) -> Place:
    box, formulas = selected.box, selected.sheet.formulas
    at = (
        box[:2] if box[:2] in formulas else min((own for own in formulas if box.holds(*own)), default=box[:2])
    )
    return Place(selected.workbook, selected.sheet, Box(*at, *at))


def _explanation(place: Place, scene: Scene) -> Answer:
    name, formula = scene.name_of(place), place.formula
    label, reading = f"{place} ({name})" if name else str(place), f"The formula in {place}"
    if formula is None:
        held = "is empty" if place.value is None else f"holds the value {wording.figure(place.value)}"
        text = f"{label} {held}, and no formula."
        return Answer(
            status="answered", text=text, value=place.value, sources=[place.source], reading=reading
        )
    inputs: dict[str, Place] = {}

    def spell(reference: str) -> str:
        found, short = _resolve(reference, place, scene), reference.replace("$", "")
        if found is None:
            return short
        inputs[short] = found
        own, single = scene.name_of(found), found.box.height == found.box.width == 1
        details = ", ".join([short] * bool(own) + [wording.figure(found.value)] * single)
        return f"{own or short} ({details})" if details else short

    words = in_words(formula, spell)
    text = f"{label} is {words}." if words else f"{label} holds {formula}, which I cannot put in words."
    if isinstance(place.cell, CellError) and place.cell != UNCALCULATED:
        text += f" It gives {place.cell.code}: {_ERRORS.get(place.cell.code, 'Excel cannot calculate it')}."
    elif place.cell != UNCALCULATED:
        text += f" It gives {wording.figure(place.value)}."
    shown = list(inputs.items())[:_MOST_INPUTS]
    rows: list[list[Value]] = [
        [
            short,
            scene.name_of(own),
            _holds(own),
            own.formula if own.box.height == own.box.width == 1 else None,
        ]
        for short, own in shown
    ]
    return Answer(
        status="answered",
        text=text,
        table=AnswerTable(columns=["Input", "Name", "Holds", "Its formula"], rows=rows) if rows else None,
        sources=[place.source, *(own.source for _, own in shown)],
        notes=[f"The formula is {formula}"],
        reading=reading,
    )


def _resolve(reference: str, home: Place, scene: Scene) -> Place | None:
    """An address, a named range, or a column of an Excel Table."""
    prefix, _, address = reference.rpartition("!")
    book_name, _, sheet_name = prefix.strip("'").replace("''", "'").rpartition("]")
    books = (
        [b for b in scene.workbooks if fold(b.name) == fold(book_name.rpartition("[")[2])]
        if book_name
        else [home.workbook]
    )
    sheets = [(b, s) for b in books for s in b.sheets if not prefix or fold(s.name) == fold(sheet_name)]
    name, _, inner = address.partition("[")
    for book, sheet in sheets:
        for region in sheet.regions:
            inside = (
                not name and sheet is home.sheet and region.kind == "table" and region.box.overlaps(home.box)
            )
            if not (inside or (name and fold(region.name) == fold(name))):
                continue
            box, header = region.box, fold(re.sub(r"\[#This Row\],|[\[\]@]", "", inner))
            at = [c for c in range(box.left, box.right + 1) if fold(str(sheet.cell(box.top, c))) == header]
            if not inner:
                return Place(book, sheet, box)
            if at:
                rows = (
                    (home.box.top,) * 2
                    if "@" in inner or "#This Row" in inner
                    else (box.top + 1, box.bottom - region.totals_rows)
                )
                return Place(book, sheet, Box(rows[0], at[0], rows[1], at[0]))
    if not sheets or not re.search(r"[0-9:]", address):
        return None
    try:
        return Place(*(sheets[0] if prefix else (home.workbook, home.sheet)), Box.parse(address))
    except GedaError:
        return None


def _holds(place: Place) -> Value:
    box = place.box
    if box.height == box.width == 1:
        return place.value
    cells = [
        c
        for row in place.sheet.rows[box.top : box.bottom + 1]
        for c in row[box.left : box.right + 1]
        if c not in (None, "")
    ]
    numbers = [cell for cell in cells if type(cell) in (int, float) and isinstance(cell, int | float)]
    if not numbers or len(numbers) < len(cells) - 1:
        return wording.counted(len(cells), "filled cell")
    low, high = wording.figure(min(numbers)), wording.figure(max(numbers))
    return f"{wording.counted(len(numbers), 'number')} from {low} to {high}"
