from typing import Literal

from geda.answers import steps as s
from geda.answers.looks import Look
from geda.edits.bench import Bench
from geda.edits.colors import color_of, is_dark, is_light
from geda.edits.ranges import named
from geda.edits.wording import look_words
from geda.scene import Scene
from geda_functions import Result, Unanswerable


def format_cells(
    scene: Scene,
    range: str,
    bold: bool | None = None,
    italic: bool | None = None,
    underline: bool | None = None,
    color: str | None = None,
    fill: str | None = None,
    font: str | None = None,
    size: float | None = None,
    align: Literal["left", "center", "right", "top", "middle", "bottom"] | None = None,
    wrap: bool | None = None,
) -> Result:
    """Set the font, colours and alignment of cells. What is not given stays.

    Args:
        range: Like Sheet1!A1:D1, Sheet1[Header] or Sheet1[#Headers]; several with commas.
        bold: Bold.
        italic: Italic.
        underline: Underlined.
        color: Of the text: a name or #RRGGBB.
        fill: The background: #RRGGBB, "none", or a name: its pale shade, or the full colour under light text.
        font: Its name.
        size: In points.
        align: Across or down the cell.
        wrap: Wrap long text.

    Examples:
        Make the header row bold with a grey background
        Shade these cells yellow
        Change the font and its size
        Centre the text and wrap it
    """
    bench = Bench(scene)
    areas = bench.areas(range)
    ink = color_of(color) if color else None
    use: Literal["text", "fill"] = "text" if ink and is_light(ink) else "fill"  # white is lost on a pale fill
    shade = None if fill is None else "" if fill.lower() in ("", "none") else color_of(fill, use)
    if size is not None and not 1 <= size <= 409:
        raise Unanswerable("A font's size is 1 to 409 points.")
    look = Look(
        bold=bold, italic=italic, underline=underline, fill=shade, font=font, size=size, wrap=wrap,
        color=ink or ("#FFFFFF" if shade and is_dark(shade) else None),
        horizontal=align if align in ("left", "center", "right") else None,
        vertical="center" if align == "middle" else align if align in ("top", "bottom") else None,
    )  # fmt: skip
    if look == Look():
        raise Unanswerable("Say how the cells should look.")
    steps = [s.SetLook(sheet=own.sheet.name, range=own.box.address, look=look) for own in areas]
    return bench.propose(areas[0], f"Formats {named(*areas)}: {look_words(look)}.", steps)
