import re
from typing import Literal

from geda.edits import cells, typed
from geda.edits.bench import Bench
from geda.edits.reshaping import changed_cells
from geda.scene import Scene
from geda.sheets import Cell
from geda.tables.text import shown
from geda_functions import Result, Unanswerable


def replace_text(
    scene: Scene,
    range: str,
    find: str,
    to: str,
    match: Literal["part", "cell", "word", "regex"] = "part",
    match_case: bool = False,
) -> Result:
    """Find and replace in cells. Formulas are left alone.

    Args:
        range: Like Sheet1[Header], Sheet1!B2:B90 or a sheet.
        find: What to look for.
        to: What takes its place; empty removes it. With `regex`, \\1 is the first group.
        match: Any part of a text, whole cells (numbers too), whole words, or a regular expression.
        match_case: Tell capitals from small letters.

    Examples:
        Replace every occurrence of one word with another
        Remove the dashes from this column
        Change that category's name throughout
    """
    if not find:
        raise Unanswerable("Say what to look for; fill_blanks fills empty cells.")
    bench, text = Bench(scene), re.escape(find)
    pattern = typed.Pattern({"regex": find, "word": rf"(?<!\w){text}(?!\w)"}.get(match, text), match_case)
    has_digits = any(map(str.isdigit, find))

    def new(cell: Cell) -> Cell:
        if match == "cell":
            if cells.is_number(cell) and not has_digits:
                return cell
            is_number = cells.is_number(cell) and re.fullmatch(r"-?\d+(\.\d+)?", to)
            return (float(to) if is_number else to) if pattern.whole(shown(cell)) else cell
        return pattern.replaced(cell, to, literal=match != "regex") if isinstance(cell, str) else cell

    verb = f"Replaces '{find}' with '{to}'" if to else f"Removes '{find}'"
    return changed_cells(bench, bench.areas(range), new, verb.replace("{}", "{ }") + " in {}.")
