from collections.abc import Sequence
from typing import Literal

from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.edits.colors import color_of
from geda.edits.ranges import named, used_part
from geda.scene import Scene
from geda_functions import Result


def add_color_scale(
    scene: Scene, range: str, kind: Literal["scale", "bar", "icons"] = "scale", colors: Sequence[str] = ()
) -> Result:
    """Show the size of numbers with a colour scale, data bars or traffic lights.

    Args:
        range: Like Sheet1[Header] or Sheet1!B2:M20.
        kind: Which of the three.
        colors: Two or three for a scale, lowest first; one for bars.

    Examples:
        Apply a red to green colour scale
        Add data bars to this column
        Turn these cells into a heat map
    """
    bench = Bench(scene)
    at = used_part(bench.cells(range))
    shades = [color_of(own, "fill") for own in colors[:3]] or ["#F8696B", "#FFEB84", "#63BE7B"]
    if kind == "scale":
        shades = ["#FFFFFF"] * (len(shades) == 1) + shades
    else:
        shades = [shades[0] if colors else "#638EC6"] * (kind == "bar")
    what = {"scale": "a colour scale", "bar": "data bars", "icons": "traffic lights"}[kind]
    step = s.AddRule(sheet=at.sheet.name, range=at.box.address, kind=kind, colors=shades)
    return bench.propose(at, f"Adds {what} to {named(at)}.", [step])
