from typing import Literal

from geda.edits.bench import Bench
from geda.edits.reshaping import changed_cells
from geda.scene import Scene
from geda.tables.text import tidy
from geda_functions import Result

_WAYS = {
    "trim": ("Trims the spaces in {}.", tidy),
    "upper": ("Turns {} into upper case.", str.upper),
    "lower": ("Turns {} into lower case.", str.lower),
    "proper": ("Capitalises each word in {}.", str.title),
    "sentence": ("Capitalises the first word in {}.", str.capitalize),
}


def clean_text(
    scene: Scene, range: str, how: Literal["trim", "upper", "lower", "proper", "sentence"]
) -> Result:
    """Trim stray spaces or change the case of text, in place.

    Args:
        range: Like Sheet1[Header], Sheet1!B2:B90 or a sheet.
        how: `trim` also joins doubled spaces; `proper` capitalises each word.

    Examples:
        Remove leading and trailing spaces
        Convert the column to upper case
        Make the names title case
    """
    bench, (verb, change) = Bench(scene), _WAYS[how]
    return changed_cells(
        bench, bench.areas(range), lambda cell: change(cell) if isinstance(cell, str) else cell, verb
    )
