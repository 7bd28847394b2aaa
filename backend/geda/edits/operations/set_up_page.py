from typing import Literal

from geda.answers import steps as s
from geda.edits.bench import Bench
from geda.edits.ranges import ADDRESS
from geda.edits.wording import lines
from geda.scene import Scene
from geda_functions import Result, Unanswerable
from geda_functions.engine.wording import listing


def set_up_page(
    scene: Scene,
    sheet: str,
    landscape: bool | None = None,
    fit: Literal["width", "page"] | None = None,
    area: str | None = None,
    repeat_rows: str | None = None,
    page_numbers: bool = False,
) -> Result:
    """Set how a sheet prints.

    Args:
        sheet: The sheet's name.
        landscape: False is portrait.
        fit: On one page across, or on one page.
        area: The range to print, like A1:H40.
        repeat_rows: On every page, like 1:2.
        page_numbers: In the footer.

    Examples:
        Print this sheet in landscape on one page
        Set the print area and repeat the header row
    """
    bench = Bench(scene)
    at = bench.sheet(sheet)
    rows = bench.span(at, "rows", repeat_rows) if repeat_rows else None
    if area and not ADDRESS.fullmatch(area := area.rpartition("!")[2]):
        raise Unanswerable("Write the print area like A1:H40.")
    done = [
        *["in landscape" if landscape else "in portrait"] * (landscape is not None),
        *[f"on one page{' across' * (fit == 'width')}"] * bool(fit),
        *[f"only {area}"] * bool(area),
        *([f"with {lines('rows', [rows])} on every page"] if rows else []),
        *["with page numbers"] * page_numbers,
    ]
    if not done:
        raise Unanswerable("Say how the sheet should print.")
    step = s.SetPage(
        sheet=at.sheet.name, landscape=landscape, fit=(1, int(fit == "page")) if fit else None, area=area,
        title_rows=rows, footer="Page &P of &N" if page_numbers else None,
    )  # fmt: skip
    return bench.propose(at, f"Sets {at.sheet.name} to print {listing(done)}.", [step])
