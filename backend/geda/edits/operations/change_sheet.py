from dataclasses import replace

from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.edits.colors import color_of
from geda.scene import Place, Scene
from geda.sheets import Box
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def change_sheet(
    scene: Scene,
    sheet: str,
    name: str | None = None,
    position: int | None = None,
    hidden: bool | None = None,
    tab_color: str | None = None,
    gridlines: bool | None = None,
) -> Result:
    """Rename, move, hide or show a sheet, colour its tab, or turn its gridlines off. References follow.

    Args:
        sheet: Its name now.
        name: Its new name.
        position: 1 is the first tab.
        hidden: Hide or show it.
        tab_color: A name or #RRGGBB.
        gridlines: Show or hide them.

    Examples:
        Rename the sheet to Summary
        Move this tab to the front
        Hide the lookup sheet
        Turn off the gridlines
    """
    bench = Bench(scene)
    at = bench.sheet(sheet)
    index = None if position is None else min(max(position, 1), len(at.workbook.sheets)) - 1
    done = [
        *[f"renames it {name}"] * (name is not None),
        *[f"makes it tab {(index or 0) + 1}"] * (index is not None),
        *["hides it" if hidden else "shows it"] * (hidden is not None),
        *[f"colours its tab {tab_color}"] * bool(tab_color),
        *[f"turns its gridlines {'on' if gridlines else 'off'}"] * (gridlines is not None),
    ]
    if not done:
        raise Unanswerable(f"Say what to change about {at.sheet.name}.")
    color = color_of(tab_color) if tab_color else None
    step = s.SetSheet(
        sheet=at.sheet.name, name=name, position=index, hidden=hidden, tab_color=color, gridlines=gridlines
    )
    after = Place(at.workbook, replace(at.sheet, name=name) if name else at.sheet, Box(0, 0, 0, 0))
    return bench.propose(after, f"The sheet {at.sheet.name}: {listing(done)}.", [step], [at])
