from dataclasses import replace

from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.edits.ranges import named
from geda.scene import Scene
from geda.sheets import Box
from geda_functions import Result


def add_comment(scene: Scene, cell: str, text: str) -> Result:
    """Put a comment on a cell, in place of any that it has.

    Args:
        cell: Like Sheet1!B7.
        text: The comment; empty removes it.

    Examples:
        Add a note to this cell
        Leave a comment on B7
    """
    bench = Bench(scene)
    at = bench.cells(cell)
    at = replace(at, box=Box(*at.box[:2], *at.box[:2]))
    step = s.SetComment(sheet=at.sheet.name, range=at.box.address, text=text[:32_000] or None)
    return bench.propose(
        at, f"{'Puts a comment on' if text else 'Removes the comment from'} {named(at)}.", [step]
    )
