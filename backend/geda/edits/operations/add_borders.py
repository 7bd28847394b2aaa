from typing import Literal

from geda.answers import steps as s
from geda.answers.looks import Border, Edge, Line, Look
from geda.edits.bench import Bench
from geda.edits.colors import color_of
from geda.edits.ranges import named, used_part
from geda.edits.wording import look_words
from geda.scene import Scene
from geda_functions import Result

_EDGES: dict[str, tuple[Edge, ...]] = {
    "outside": ("top", "bottom", "left", "right"),
    "inside": ("inside_horizontal", "inside_vertical"),
    "all": ("top", "bottom", "left", "right", "inside_horizontal", "inside_vertical"),
    **{edge: (edge,) for edge in ("top", "bottom", "left", "right")},
}


def add_borders(
    scene: Scene,
    range: str,
    edges: Literal["all", "outside", "inside", "top", "bottom", "left", "right"] = "all",
    line: Line = "thin",
    color: str = "black",
) -> Result:
    """Draw borders on cells, or remove them.

    Args:
        range: Like Sheet1!A1:D9 or a sheet; several with commas.
        edges: Which of the range's.
        line: `none` removes them.
        color: A name or #RRGGBB.

    Examples:
        Put borders around all cells of the table
        Add a thick line under the header
    """
    bench = Bench(scene)
    areas = [used_part(own) for own in bench.areas(range)]
    look = Look(borders=tuple(Border(edge=edge, line=line, color=color_of(color)) for edge in _EDGES[edges]))
    steps = [s.SetLook(sheet=own.sheet.name, range=own.box.address, look=look) for own in areas]
    return bench.propose(areas[0], f"Gives {named(*areas)} {look_words(look)}.", steps)
