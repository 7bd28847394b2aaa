from collections.abc import Sequence
from typing import Literal

from geda.answers import steps as s
from geda.edits import cells, typed
from geda.edits.bench import Bench
from geda.edits.charting import absolute
from geda.edits.ranges import named, used_part
from geda.scene import Scene
from geda.tables.text import shown
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def add_validation(
    scene: Scene,
    range: str,
    allow: Literal["list", "whole", "decimal", "date", "length", "formula"] = "list",
    choices: Sequence[str] = (),
    source: str | None = None,
    low: float | str | None = None,
    high: float | str | None = None,
    message: str | None = None,
) -> Result:
    """Add a drop-down list, or limit what can be typed into cells.

    Args:
        range: Like Sheet1[Header] or Sheet1!B2:B90.
        allow: What may be typed.
        choices: Of a list; by default the values that the cells have.
        source: Or the range with the choices; for `formula`, the formula.
        low: The least, or the first date.
        high: The most, or the last date.
        message: Shown on a wrong entry.

    Examples:
        Add a drop-down with Yes and No to this column
        Only allow whole numbers between 1 and 10
    """
    bench = Bench(scene)
    at, formula, ends = bench.cells(range), None, list[float | None]()
    for end in (low, high):
        entry = typed.entry(end)
        if isinstance(entry, str):
            entry = typed.numbers_or_texts([entry])[0]
        if isinstance(entry, str | s.Formula):
            raise Unanswerable(f"'{end}' is no number, and no date like 2024-03-15.")
        ends.append(cells.serial(entry.moment, at.sheet.date1904) if isinstance(entry, s.Moment) else entry)
    if source and allow == "list":
        listed = used_part(bench.cells(source))
        formula = "=" + absolute(listed.sheet.name, listed.box)
    elif source:
        formula = typed.formula_of(source, at.workbook, at.box.top, lambda: bench.table(range))
    elif allow == "list":
        choices = choices or sorted({shown(at.sheet.cell(*own)) for own in cells.filled(at.sheet, at.box)})
    elif allow == "date" and ends == [None, None]:
        ends[0] = 1
    if not (formula or choices or any(end is not None for end in ends)):
        raise Unanswerable("Say what is allowed: the choices, the least or most, or a formula.")
    step = s.Validate(
        sheet=at.sheet.name,
        range=at.box.address,
        kind=allow,
        choices=[] if formula else list(choices),
        formula=formula,
        low=ends[0],
        high=ends[1],
        message=message,
    )
    limits = "".join(
        f" {word} {shown(end)}" for word, end in (("from", low), ("up to", high)) if end is not None
    )
    what = {
        "whole": "whole numbers",
        "decimal": "numbers",
        "date": "dates",
        "length": "text of a length",
    }.get(allow, formula or listing(choices, "or"))
    return bench.propose(at, f"Allows only {what}{limits} in {named(at)}.", [step], [at])
